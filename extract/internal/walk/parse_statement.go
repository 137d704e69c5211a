package walk

import (
	"slices"

	"audit/internal/lang/cppsource"
)

// scoped reads a statement whose variables end with it.
func (p *parser) scoped() *node {
	locals, next, hoisted, inArm := len(p.locals), p.next, p.hoisted, p.inArm
	p.hoisted, p.inArm = nil, false
	n := p.withHoisted(p.statement())
	p.locals, p.next, p.hoisted, p.inArm = p.locals[:locals], next, hoisted, inArm
	return n
}

func isArmMark(text string) bool { return text == armsNext || text == armsEnd || text == armsMayEnd }

// statements reads up to an index, or to the end of an arm. Label, if set, reads a case.
func (p *parser) statements(end int, label func() *node) *node {
	block := p.node(opBlock)
	for p.pos < end && (!p.inArm || !isArmMark(p.text())) {
		var n *node
		if label != nil {
			n = label()
		}
		if n == nil {
			n = p.statement()
		}
		if !p.inArm {
			block.list, p.hoisted = append(block.list, p.hoisted...), nil
		}
		if n.op != opBlock || len(n.list) > 0 {
			block.list, block.flags = append(block.list, n), n.flags&exits
		}
	}
	return block
}

func (p *parser) block(label func() *node) *node {
	end := int(p.partner[p.pos])
	locals, next, hoisted, inArm := len(p.locals), p.next, p.hoisted, p.inArm
	p.hoisted, p.inArm = nil, false
	at := p.place()
	p.pos++
	n := p.statements(end, label)
	n.at, p.pos = at, end+1
	p.locals, p.next, p.hoisted, p.inArm = p.locals[:locals], next, hoisted, inArm
	return n
}

func (p *parser) statement() *node {
	start, failed := p.pos, p.failed
	if start >= len(p.tokens) {
		return p.node(opBlock)
	}
	var n *node
	p.failed = p.nesting > maxNesting
	if p.nesting++; !p.failed {
		n = p.parseStatement()
	}
	if p.nesting--; p.failed || p.pos <= start {
		end := start
		for end < len(p.tokens) && p.textAt(end) != ";" && p.textAt(end) != "}" && p.textAt(end) != "{" && !isArmMark(p.textAt(end)) {
			end = p.after(end)
		}
		if text := p.textAt(end); text == ";" || text == "{" || end == start {
			end = p.after(end)
		}
		n = p.opaque(start, end)
	}
	p.failed = failed
	return n
}

func (p *parser) parseStatement() *node {
	switch text := p.text(); text {
	case "{":
		return p.block(nil)
	case ";":
		p.pos++
		return p.node(opBlock)
	case armsStart:
		return p.arms()
	case "if":
		return p.ifStatement()
	case "for", "foreach", "while", "do":
		return p.loop()
	case "switch":
		return p.switchStatement()
	case "try":
		return p.tryStatement()
	case "return", "co_return", "break", "continue":
		return p.jump(text)
	case "struct", "class", "enum", "union", "typedef", "namespace":
		if n := p.localType(); n != nil {
			return n
		}
	case "using", "lock", "yield", "checked", "unchecked", "unsafe":
		if n := p.prefixed(text); n != nil {
			return n
		}
	}
	if p.text() == "goto" || p.isWord(p.pos) && p.textAt(p.pos+1) == ":" {
		return p.gotoOrLabel()
	}
	if n := p.tryDeclaration(); n != nil {
		return n
	}
	n := p.commaExpression()
	n.flags |= discarded
	switch {
	case p.accept(";"):
	case p.text() == "{" && n.op == opCall:
		// A macro of the engine that heads a block, such as a loop.
		loop := p.unary(opLoop, n)
		loop.list = []*node{p.scoped()}
		return loop
	case n.op != opCall && n.op != opName || !cppsource.IsMacroName(calleeText(n)):
		p.failed = true
	}
	return n
}

// gotoOrLabel passes over both. Going straight on reaches all that the jump does, and more.
func (p *parser) gotoOrLabel() *node {
	for p.pos < len(p.tokens) && !p.accept(":") && !p.accept(";") {
		p.pos++
	}
	return p.node(opBlock)
}

func calleeText(n *node) string {
	if n.op == opCall {
		n = n.x
	}
	if n.name == nil {
		return ""
	}
	return n.name.text
}

func (p *parser) jump(word string) *node {
	n := p.node(opReturn)
	n.flags = exits
	switch p.pos++; word {
	case "break":
		n.op = opBreak
	case "continue":
		n.op = opContinue
	default:
		if p.returns++; p.text() != ";" {
			n.x = p.commaExpression()
		}
	}
	p.expect(";")
	return n
}

// prefixed reads the statements that only wrap another.
func (p *parser) prefixed(word string) *node {
	switch {
	case !p.IsCSharp && word == "using":
		return p.localType()
	case !p.IsCSharp:
		return nil
	case word == "yield":
		if p.pos++; p.accept("return") {
			return p.statement()
		}
		p.pos++
		return p.unary(opReturn, nil)
	case p.textAt(p.pos+1) == "(" && (word == "using" || word == "lock"):
		p.pos++
		n := p.node(opBlock)
		n.list = []*node{p.condition(), p.scoped()}
		return n
	case word == "using" || p.textAt(p.pos+1) == "{":
		p.pos++
		return p.statement()
	}
	return nil
}

// localType passes over a type that a function declares, and notes the order of its fields.
func (p *parser) localType() *node {
	end, body := p.pos, 0
	for ; end < len(p.tokens) && p.textAt(end) != ";"; end = p.after(end) {
		if p.textAt(end) == "{" && body == 0 {
			body = end
		}
	}
	if word := p.text(); word == "struct" || word == "class" {
		if body == 0 || p.textAt(body-1) == "=" {
			return nil
		}
		if p.fields == nil {
			p.fields = map[string]int{}
		}
		for i, index := body+1, 0; i < p.after(body); i = p.after(i) {
			if next := p.textAt(i + 1); p.isWord(i) && (next == ";" || next == "=") && p.textAt(i-1) != "=" {
				index++
				p.fields[p.textAt(i)] = index
			}
		}
	}
	p.pos = end + 1
	return p.node(opBlock)
}

func (p *parser) arms() *node {
	n, inArm := p.node(opArms), p.inArm
	p.inArm = true
	for p.accept(armsStart) || p.accept(armsNext) {
		end := p.pos
		for depth := 0; end < len(p.tokens) && (depth > 0 || !isArmMark(p.textAt(end))); end = p.after(end) {
			if text := p.textAt(end); text == armsStart {
				depth++
			} else if text == armsEnd || text == armsMayEnd {
				depth--
			}
		}
		n.list = append(n.list, p.statements(end, nil))
		if p.pos = end; p.text() != armsNext {
			break
		}
	}
	if p.inArm = inArm; p.text() == armsEnd {
		n.flags = exhaustive
	}
	p.pos++
	return n
}

// condition reads a test in parentheses, which may declare a variable.
func (p *parser) condition() *node {
	if p.text() != "(" {
		p.failed = true
		return p.node(opUnknown)
	}
	start, end := p.pos, int(p.partner[p.pos])
	var test *node
	for p.pos++; p.pos < end && !p.failed; p.accept(";") {
		var part *node
		at := p.pos
		if typ := p.tryType(); typ != nil && p.isWord(p.pos) && !isReserved(p.text()) && slices.Contains([]string{"=", "{", ";"}, p.textAt(p.pos+1)) {
			name := p.text()
			p.pos++
			value := p.initialValue(typ)
			part = p.binary(opAssign, plainAssign, p.hoist(name, typ), value)
		} else {
			p.pos = at
			part = p.commaExpression()
		}
		if p.failed = p.failed || p.pos != end && p.text() != ";"; test != nil {
			part = p.binary(opSequence, 0, test, part)
		}
		test = part
	}
	if p.failed || test == nil {
		return p.opaque(start, end+1)
	}
	p.pos = end + 1
	return test
}

func (p *parser) ifStatement() *node {
	n, locals := p.node(opIf), len(p.locals)
	p.pos++
	p.accept("constexpr")
	n.x = p.condition()
	n.list = []*node{p.scoped(), nil}
	if only := soleStatement(n.list[0]); only.op == opReturn && passesOn(n.x, only.x) {
		only.flags |= givesUp
	}
	if p.accept("else") {
		n.list[1] = p.scoped()
		n.flags = n.list[0].flags & n.list[1].flags & exits
	}
	if !p.IsCSharp {
		p.locals = p.locals[:locals]
	}
	return n
}

// passesOn reports whether a test and a result are those of `if (!x) return y;` or `if (x) return x;`.
func passesOn(test, result *node) bool {
	if test.op == opAssign {
		test = test.x
	}
	if test.op == opLocal {
		return result != nil && result.op == opLocal && result.slot == test.slot
	}
	return test.op == opNot && (result == nil || result.op == opConstant || result.op == opLocal)
}

func soleStatement(n *node) *node {
	for n.op == opBlock && len(n.list) == 1 {
		n = n.list[0]
	}
	return n
}

func (p *parser) switchStatement() *node {
	n := p.node(opSwitch)
	p.pos++
	test := p.condition()
	subject := p.hoist("", &typeInfo{})
	if n.x = p.binary(opAssign, plainAssign, subject, test); p.text() != "{" {
		p.failed = true
		return n
	}
	n.list = p.block(func() *node {
		label := p.node(opCase)
		switch {
		case p.text() == "default" && p.textAt(p.pos+1) == ":":
			p.pos++
		case p.accept("case"):
			label.x = p.guardedPattern(subject)
		default:
			return nil
		}
		for p.pos < len(p.tokens) && !p.accept(":") {
			label.x, p.pos = p.node(opUnknown), p.after(p.pos)
		}
		p.failed = false
		return label
	}).list
	return n
}

func (p *parser) tryStatement() *node {
	n := p.node(opTry)
	p.pos++
	n.x = p.scoped()
	for p.accept("catch") {
		clause := p.node(opBlock)
		for p.pos < len(p.tokens) && p.text() != "{" {
			if p.accept("when") {
				clause.list = append(clause.list, p.condition())
			} else {
				p.pos = p.after(p.pos)
			}
		}
		clause.list = append(clause.list, p.scoped())
		n.list = append(n.list, clause)
	}
	if p.accept("finally") {
		n.y = p.scoped()
	}
	return n
}
