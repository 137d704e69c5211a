package walk

import "audit/internal/lang/cppsource"

// patternOperator reads C#'s `is`, `as` or `switch` after an operand. Patterns become plain tests of a variable.
func (p *parser) patternOperator(operand *node) *node {
	word := p.text()
	if p.pos++; word == "as" {
		p.failed = p.tryType() == nil
		return p.unary(opDeref, operand)
	}
	subject := p.hoist("", &typeInfo{})
	keep := p.binary(opAssign, plainAssign, subject, operand)
	if word == "is" {
		return p.binary(opSequence, 0, keep, p.pattern(subject))
	}
	if p.text() != "{" {
		p.failed = true
		return operand
	}
	end := int(p.partner[p.pos])
	result := p.binary(opSequence, 0, keep, nil)
	rest := &result.y
	for p.pos++; p.pos < end && !p.failed; p.accept(",") {
		arm := p.unary(opConditional, p.guardedPattern(subject))
		p.expect("=>")
		arm.list = []*node{p.expression(), nil}
		*rest, rest = arm, &arm.list[1]
	}
	*rest, p.pos = p.unary(opThrow, nil), end+1
	return result
}

func (p *parser) guardedPattern(subject *node) *node {
	if !p.IsCSharp {
		return p.binary(opBinary, equal, subject, p.operation(1))
	}
	n := p.pattern(subject)
	if p.accept("when") {
		// The arrow after a guard does not begin a lambda.
		arrow := p.pos
		for arrow < len(p.tokens) && p.textAt(arrow) != "=>" && p.textAt(arrow) != ":" {
			arrow = p.after(arrow)
		}
		if p.textAt(arrow) == "=>" {
			p.tokens[arrow].Text = ";"
			defer func() { p.tokens[arrow].Text = "=>" }()
		}
		n = p.binary(opAnd, 0, n, p.operation(1))
	}
	return n
}

func (p *parser) pattern(subject *node) *node {
	n := p.simplePattern(subject)
	for !p.failed && (p.text() == "or" || p.text() == "and") {
		_, op, _ := infixOf(p.text())
		p.pos++
		n = p.binary(op, 0, n, p.simplePattern(subject))
	}
	return n
}

func (p *parser) simplePattern(subject *node) *node {
	text, start := p.text(), p.pos
	switch precedence, _, operator := infixOf(text); {
	case p.accept("not"):
		return p.unary(opNot, p.simplePattern(subject))
	case p.accept("_"):
		return p.constant(boolean(true))
	case precedence == relation:
		p.pos++
		return p.binary(opBinary, operator, subject, p.operation(shift))
	case text == "(" || text == "[":
		end := int(p.partner[p.pos])
		p.pos++
		if n := p.pattern(subject); text == "(" && !p.failed && p.pos == end {
			p.pos++
			return n
		}
		p.pos, p.failed = end+1, false
		return p.node(opUnknown)
	case p.kindAt(p.pos) != cppsource.Word && text != "{" || isReserved(text) || text == "nameof":
		return p.binary(opBinary, equal, subject, p.operation(shift))
	}
	test := p.unary(opIsType, subject)
	test.typ = p.tryType()
	hasParts := p.text() == "{" || p.text() == "("
	if hasParts {
		test, p.pos = p.binary(opAnd, 0, test, p.node(opUnknown)), p.after(p.pos)
	}
	if p.isWord(p.pos) && !isReserved(p.text()) {
		variable := p.hoist(p.text(), &typeInfo{})
		p.pos++
		return p.binary(opSequence, 0, p.binary(opAssign, plainAssign, variable, subject), test)
	}
	if hasParts || test.typ == nil || test.typ.last == nil || len(test.typ.last.decls) == 0 || test.typ.last.class != nil {
		return test
	}
	// The name is that of a constant.
	constant := p.node(opName)
	if constant.name = test.typ.last; p.pos-start > 2 {
		constant.x = p.node(opName)
		constant.x.name = p.name(p.textAt(p.pos - 3))
	}
	return p.binary(opBinary, equal, subject, constant)
}
