package walk

import "audit/internal/lang/cppsource"

func (p *parser) commaExpression() *node {
	n := p.expression()
	for !p.failed && !p.IsCSharp && p.accept(",") {
		n = p.binary(opSequence, 0, n, p.expression())
	}
	return n
}

// expression reads an assignment, or anything that binds more tightly.
func (p *parser) expression() *node {
	n := p.operation(1)
	if p.failed {
		return n
	}
	if p.accept("?") {
		choice := p.unary(opConditional, n)
		yes := p.expression()
		p.expect(":")
		choice.list = []*node{yes, p.expression()}
		return choice
	}
	switch length := p.assignmentLength(); {
	case length == 0:
		return n
	case p.text() == "??":
		p.pos += length
		return p.binary(opAssign, plainAssign, n, p.binary(opCoalesce, 0, n, p.expression()))
	default:
		_, _, operator := infixOf(p.text())
		if p.pos += length; length == 1 {
			operator = plainAssign
		}
		return p.binary(opAssign, operator, n, p.expression())
	}
}

// assignmentLength returns the number of tokens of the assignment operator that follows, or 0.
func (p *parser) assignmentLength() int {
	switch p.text() {
	case "=":
		return 1
	case "+", "-", "*", "/", "%", "|", "&", "^", "<<", "??":
		if p.joined(p.pos, "=") {
			return 2
		}
	case ">":
		if p.joined(p.pos, ">=") {
			return 2
		}
	}
	return 0
}

// The precedence of the relations, and of what a pattern's constant may hold.
const (
	relation = 8
	shift    = 9
)

func infixOf(text string) (precedence int, op op, operator operator) {
	switch text {
	case "??":
		return 1, opCoalesce, 0
	case "||", "or":
		return 2, opOr, 0
	case "&&", "and":
		return 3, opAnd, 0
	case "|", "^", "&":
		return 5, opBinary, otherOperator
	case "==":
		return 7, opBinary, equal
	case "!=":
		return 7, opBinary, notEqual
	case "<":
		return relation, opBinary, less
	case "<=":
		return relation, opBinary, lessEqual
	case ">":
		return relation, opBinary, greater
	case ">=":
		return relation, opBinary, greaterEqual
	case "<<":
		return shift, opBinary, otherOperator
	case "+":
		return 10, opBinary, plus
	case "-":
		return 10, opBinary, minus
	case "*", "/", "%", "..":
		return 11, opBinary, otherOperator
	}
	return 0, opUnknown, 0
}

func (p *parser) operation(lowest int) *node {
	n := p.prefix()
	for !p.failed {
		text := p.text()
		if p.IsCSharp && (text == "is" || text == "as" || text == "switch") && lowest <= relation {
			n = p.patternOperator(n)
			continue
		}
		precedence, op, operator := infixOf(text)
		if precedence < lowest || p.assignmentLength() > 0 {
			break
		}
		if text == ">" && p.joined(p.pos, ">") {
			operator = otherOperator
			p.pos++
		}
		p.pos++
		n = p.binary(op, operator, n, p.operation(precedence+1))
	}
	return n
}

func (p *parser) prefix() *node {
	p.nesting++
	defer func() { p.nesting-- }()
	if p.nesting > maxNesting {
		p.failed = true
		return p.node(opUnknown)
	}
	switch text := p.text(); text {
	case "!", "not":
		p.pos++
		return p.unary(opNot, p.prefix())
	case "*":
		p.pos++
		return p.unary(opDeref, p.prefix())
	case "&":
		p.pos++
		return p.unary(opAddress, p.prefix())
	case "await", "co_await":
		p.pos++
		return p.prefix()
	case "+", "-":
		if p.pos++; p.joined(p.pos-1, text) {
			p.pos++
			return p.step(p.prefix(), text)
		}
		_, _, operator := infixOf(text)
		return p.binary(opBinary, operator, p.constant(number(0)), p.prefix())
	case "~", "^", "..", "delete":
		if p.pos++; text == "delete" && p.text() == "[" {
			p.pos = p.after(p.pos)
		}
		n := p.node(opUnknown)
		n.list = []*node{p.prefix()}
		return n
	case "throw":
		n := p.node(opThrow)
		p.returns++
		if p.pos++; p.text() != ";" {
			n.x = p.expression()
		}
		n.flags = exits
		return n
	case "(":
		if p.skipCast() {
			return p.unary(opDeref, p.prefix())
		}
	}
	return p.postfix(p.primary())
}

func (p *parser) step(target *node, sign string) *node {
	_, _, operator := infixOf(sign)
	return p.binary(opAssign, operator, target, p.constant(number(1)))
}

func (p *parser) skipCast() bool {
	start, end := p.pos, int(p.partner[p.pos])
	next := p.textAt(end + 1)
	isOperand := p.kindAt(end+1) != cppsource.Punct && p.kindAt(end+1) != cppsource.End &&
		next != "is" && next != "as" && next != "switch" && next != "and" && next != "or" && next != "when"
	if isOperand = isOperand || next == "~"; !isOperand && next != "(" && next != "*" && next != "&" && next != "!" && next != "-" {
		return false
	}
	p.pos++
	if typ := p.tryType(); typ != nil && p.pos == end {
		isType := typ.shape != otherShape || p.textAt(end-1) == ">" || next == "(" && p.lookUp(p.textAt(end-1)) == nil
		if isOperand || isType {
			p.pos++
			return true
		}
	}
	p.pos = start
	return false
}

func (p *parser) postfix(n *node) *node {
	for !p.failed {
		var flags nodeFlags
		if p.IsCSharp && p.text() == "?" && (p.joined(p.pos, "[") || p.joined(p.pos-1, "?") && p.textAt(p.pos+1) == "[") {
			flags = nullSafe
			p.pos++
		}
		if p.IsCSharp && p.text() == "?" && p.textAt(p.pos+1) == "." {
			p.pos++
			p.tokens[p.pos].Text = "?."
		}
		switch text := p.text(); text {
		case ".", "->", "?.":
			n = p.member(n)
		case "(":
			n = p.call(n)
		case "[":
			n = p.unary(opIndex, n)
			if keys := p.arguments(); len(keys) > 0 {
				if n.y, n.flags = keys[0], flags; n.y.op == opLocal {
					p.lookups++
				}
			} else {
				n.y = p.node(opUnknown)
			}
		case "+", "-":
			if !p.joined(p.pos, text) {
				return n
			}
			p.pos += 2
			n = p.step(n, text)
		case "!", "...":
			p.pos++
		default:
			return n
		}
	}
	return n
}

func (p *parser) member(object *node) *node {
	var flags nodeFlags
	if p.text() == "?." {
		flags = nullSafe
	}
	p.pos++
	if p.accept("*") {
		// A pointer to a member function is called as the function itself.
		return p.prefix()
	}
	if !p.IsCSharp {
		p.accept("template")
	}
	for p.textAt(p.pos+1) == "::" {
		p.pos += 2
	}
	n := p.node(opMember)
	if p.accept("~"); !p.isWord(p.pos) {
		p.failed = true
		return n
	}
	n.x, n.name, n.flags, n.slot = object, p.name(p.text()), flags, int32(p.fields[p.text()])
	p.pos++
	n.typ = p.templateArguments()
	return n
}

// templateArguments passes over any, and returns the first as a type.
func (p *parser) templateArguments() *typeInfo {
	if p.text() != "<" {
		return nil
	}
	end := p.angleEnd(p.pos)
	if next := p.textAt(end); end < 0 || next != "(" && next != "::" && next != "{" && next != ")" && next != ";" && (next != "." || !p.IsCSharp) {
		return nil
	}
	p.pos++
	typ := p.tryType()
	p.pos = end
	return typ
}

func (p *parser) call(callee *node) *node {
	n := p.unary(opCall, callee)
	if callee.name != nil && (callee.name.role == logs || callee.x != nil && callee.x.op == opName && isLogger(callee.x.name.text)) {
		return p.logCall()
	}
	n.list = p.arguments()
	return n
}

// logCall keeps of a log's arguments only what may read a key.
func (p *parser) logCall() *node {
	p.fn.lastLog = p.place()
	n, end := p.node(opUnknown), p.after(p.pos)
	for i := p.pos + 2; i < end; i++ {
		if p.kindAt(i) == cppsource.String && (isOpener(p.textAt(i-1)) || p.textAt(i+1) == ")" && i+2 < end) {
			n.list = p.arguments()
			break
		}
	}
	p.pos, p.failed = end, false
	if p.text() != ";" && p.isWord(p.pos) && !p.IsCSharp {
		// A macro may bring its own semicolon.
		n.op, n.name = opName, p.name("LOG")
	}
	return n
}

// arguments reads the expressions between the brackets that open here.
func (p *parser) arguments() []*node {
	end, count := int(p.partner[p.pos]), 0
	for i := p.pos + 1; i < end; i = p.after(i) {
		if count == 0 || p.textAt(i) == "," {
			count++
		}
	}
	list := make([]*node, 0, count)
	for p.pos++; p.pos < end && !p.failed; p.pos++ {
		start := p.pos
		n := p.argument()
		if p.failed || p.pos != end && p.text() != "," {
			// A macro of the engine takes types and the like.
			stop := start
			for stop < end && p.textAt(stop) != "," {
				stop = p.after(stop)
			}
			n = p.opaque(start, stop)
		}
		list = append(list, n)
	}
	p.pos = end + 1
	return list
}

func (p *parser) argument() *node {
	switch text, next := p.text(), p.textAt(p.pos+1); {
	case !p.IsCSharp && text == "." && p.textAt(p.pos+2) == "=":
		p.pos++
		return p.field()
	case !p.IsCSharp:
	case p.isWord(p.pos) && next == ":":
		return p.field()
	case (text == "out" || text == "ref" || text == "in") && p.isWord(p.pos+1):
		p.pos++
		start := p.pos
		var n *node
		if typ := p.tryType(); typ != nil && p.isWord(p.pos) {
			n = p.hoist(p.text(), typ)
			p.pos++
		} else {
			p.pos = start
			n = p.expression()
		}
		n.flags |= byReference
		return n
	}
	return p.expression()
}

// field reads a name, the mark after it and a value.
func (p *parser) field() *node {
	n := p.node(opField)
	n.name = p.name(p.text())
	p.pos += 2
	n.x = p.argument()
	return n
}
