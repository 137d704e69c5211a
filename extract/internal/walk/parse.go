package walk

import (
	"slices"

	"audit/internal/lang/cppsource"
	"audit/internal/source"
)

// maxNesting bounds the depth of statements and expressions. An else-if counts as one level.
const maxNesting = 12_000

// A parser turns the tokens of one declaration into nodes. It knows no types, so
// it tells a declaration by its look. What it cannot parse becomes an opaque statement.
type parser struct {
	*program
	decl   *Decl
	spare  *scratch
	tokens []Token
	// partner holds the index of the matching bracket.
	partner []int32
	pos     int
	failed  bool
	nesting int

	fn     *function
	level  int
	locals []local
	// next is the first free slot of fn.
	next int
	// hoisted holds the declarations that an expression made, to go before its statement.
	hoisted []*node
	// inArm says that the statements lie directly in an arm of an #if, which is no scope.
	inArm bool
	// fields gives the index of each field of the function's own structs.
	fields map[string]int
	// earlyCalls are the callees that may be a local function which is declared further down.
	earlyCalls []earlyCall
	// returns counts the returns and throws so far, and lookups the uses of a variable as an index.
	returns, lookups int
}

type earlyCall struct {
	callee *node
	level  int
}

type local struct {
	name        string
	level, slot int
	typ         *typeInfo
}

func parse(from *program, d *Decl, s *scratch) *function {
	p := &parser{program: from, decl: d, spare: s, tokens: markArms(s), fn: &function{decl: d, at: d.At}}
	s.partner = slices.Grow(s.partner[:0], len(p.tokens))
	p.partner = s.partner[:len(p.tokens)]
	p.pairBrackets()
	at := slices.IndexFunc(p.tokens, func(t Token) bool { return t.At == d.At && t.Text == d.Name })
	if p.fn.returns = p.leadingType(at); at < 0 {
		p.fn.body = p.opaque(0, len(p.tokens))
		return p.fn
	}
	if p.pos = at + 1; d.Kind == Variable {
		value := p.initializer(p.fn.returns)
		if p.failed || value == nil {
			value = p.node(opUnknown)
		}
		p.fn.body = p.withHoisted(p.unary(opReturn, value))
		return p.fn
	}
	if p.text() == "<" {
		p.pos = max(p.angleEnd(p.pos), p.pos)
	}
	if d.Kind == Function {
		p.parameters()
	}
	p.fn.body = p.functionBody()
	return p.fn
}

func (p *parser) name(text string) *name {
	n := p.spare.names[text]
	if n == nil {
		n = p.program.name(text)
		p.spare.names[text] = n
	}
	return n
}

func (p *parser) leadingType(name int) *typeInfo {
	for p.pos = 0; p.pos < name; p.pos++ {
		if p.text() == "template" {
			p.pos = max(p.angleEnd(p.pos+1)-1, p.pos)
		} else if typ := p.tryType(); typ != nil {
			return typ
		}
	}
	return &typeInfo{}
}

func (p *parser) pairBrackets() {
	var open []int32
	for i, t := range p.tokens {
		if t.Kind != cppsource.Punct || len(t.Text) != 1 {
			continue
		}
		switch t.Text[0] {
		case '(', '[', '{':
			open, p.partner[i] = append(open, int32(i)), int32(len(p.tokens)-1)
		case ')', ']', '}':
			if last := len(open) - 1; last >= 0 {
				p.partner[open[last]], open = int32(i), open[:last]
			}
		}
	}
}

func (p *parser) textAt(i int) string {
	if i < 0 || i >= len(p.tokens) {
		return ""
	}
	return p.tokens[i].Text
}

func (p *parser) text() string { return p.textAt(p.pos) }

func (p *parser) kindAt(i int) cppsource.Kind {
	if i >= len(p.tokens) {
		return cppsource.End
	}
	return p.tokens[i].Kind
}

func (p *parser) isWord(i int) bool { return p.kindAt(i) == cppsource.Word }

// joined reports whether the token after i is some text, with no space before it.
func (p *parser) joined(i int, text string) bool {
	return p.textAt(i+1) == text && p.tokens[i].At.End == p.tokens[i+1].At.Start
}

func (p *parser) accept(text string) bool {
	if p.text() != text {
		return false
	}
	p.pos++
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.failed = true
	}
}

func isOpener(text string) bool { return text == "(" || text == "[" || text == "{" }

// after returns the index after a token, or after the brackets that it opens.
func (p *parser) after(i int) int {
	if isOpener(p.textAt(i)) {
		return int(p.partner[i]) + 1
	}
	return i + 1
}

func (p *parser) place() source.Span {
	if len(p.tokens) == 0 {
		return p.decl.At
	}
	return p.tokens[min(p.pos, len(p.tokens)-1)].At
}

func (p *parser) node(op op) *node {
	if len(p.spare.nodes) == 0 {
		const perBlock = 256
		p.spare.nodes = make([]node, perBlock)
	}
	n := &p.spare.nodes[0]
	p.spare.nodes, n.op, n.at = p.spare.nodes[1:], op, p.place()
	return n
}

func (p *parser) unary(op op, x *node) *node {
	n := p.node(op)
	if n.x = x; x != nil {
		n.at = x.at
	}
	return n
}

func (p *parser) binary(op op, operator operator, x, y *node) *node {
	n := p.unary(op, x)
	n.operator, n.y = operator, y
	return n
}

// declare gives a name a slot, and returns the node that reads it.
func (p *parser) declare(name string, typ *typeInfo) *node {
	p.locals = append(p.locals, local{name, p.level, p.next, typ})
	n := p.node(opLocal)
	n.slot, n.typ = int32(p.next), typ
	p.next++
	p.fn.slots = max(p.fn.slots, p.next)
	return n
}

func (p *parser) declaration(variable, value *node) *node {
	n := p.node(opDeclare)
	n.slot, n.typ, n.x = variable.slot, variable.typ, value
	return n
}

// hoist declares a variable ahead of the statement that is being parsed.
func (p *parser) hoist(name string, typ *typeInfo) *node {
	variable := p.declare(name, typ)
	p.hoisted = append(p.hoisted, p.declaration(variable, p.node(opUnknown)))
	return variable
}

func (p *parser) withHoisted(statement *node) *node {
	if len(p.hoisted) == 0 {
		return statement
	}
	block := p.node(opBlock)
	block.list, block.flags, p.hoisted = p.hoisted, statement.flags&exits, nil
	block.list = append(block.list, statement)
	return block
}

func (p *parser) lookUp(name string) *node {
	for i := len(p.locals) - 1; i >= 0; i-- {
		if l := &p.locals[i]; l.name == name && p.level-l.level < 256 {
			n := p.node(opLocal)
			n.depth, n.slot, n.typ = uint8(p.level-l.level), int32(l.slot), l.typ
			return n
		}
	}
	return nil
}

// parameters reads a list in parentheses.
func (p *parser) parameters() {
	if p.text() != "(" {
		return
	}
	end := int(p.partner[p.pos])
	for p.pos++; p.pos < end && (p.text() != "void" || p.pos+1 != end); p.pos++ {
		for p.text() == "[" {
			p.pos = p.after(p.pos)
		}
		var one param
		start := p.pos
		if one.typ = p.tryType(); one.typ == nil || p.IsCSharp && !p.isWord(p.pos) {
			one.typ, p.pos = &typeInfo{isGeneric: true}, start
		}
		if p.isWord(p.pos) {
			one.name = p.text()
		} else if p.text() == "(" && p.isWord(p.pos+2) {
			one.name = p.textAt(p.pos + 2) // a pointer to a function
		}
		for p.pos < end && p.text() != "," {
			if one.typ.isVariadic = one.typ.isVariadic || p.text() == "..."; p.accept("=") {
				one.fallback = p.expression()
			} else {
				p.pos = p.after(p.pos)
			}
		}
		one.takesError = one.typ.isRef && !one.typ.isConst && one.typ.shape == textShape && isErrorName(one.name)
		p.declare(one.name, one.typ)
		p.fn.params = append(p.fn.params, one)
	}
	p.pos, p.failed = end+1, false
}

// functionBody reads what follows the parameters, with the member initializers of a constructor.
func (p *parser) functionBody() *node {
	body := p.node(opBlock)
	for inInitializers := false; p.pos < len(p.tokens); {
		switch text := p.text(); {
		case text == "{", text == "try":
			body.list = append(body.list, p.scoped())
			return body
		case text == "=>" && p.textAt(p.pos+1) != "{":
			p.pos++
			start := p.pos
			result := p.withHoisted(p.unary(opReturn, p.expression()))
			if p.failed && p.level == 0 {
				result = p.opaque(start, len(p.tokens))
			}
			body.list = append(body.list, result)
			return body
		case inInitializers && p.isWord(p.pos) && isOpener(p.textAt(p.pos+1)):
			body.list, p.failed = append(body.list, p.memberInitializer()), false
		default:
			inInitializers = inInitializers || text == ":" && p.level == 0 && p.decl.Name == p.decl.Scope
			p.pos = p.after(p.pos)
		}
	}
	return body
}

// memberInitializer reads what sets a field or calls another constructor, before a constructor's body.
func (p *parser) memberInitializer() *node {
	target := p.node(opName)
	switch target.name = p.name(p.text()); {
	case p.text() == "this":
		target.name = p.name(p.decl.Scope)
	case p.text() == "base" && p.IsCSharp:
		target.name = p.baseClass()
	}
	if p.pos++; target.name.class != nil {
		return p.call(target)
	}
	return p.binary(opAssign, plainAssign, target, p.initializer(&typeInfo{}))
}

func (p *parser) baseClass() *name {
	if class := p.name(p.decl.Scope).class; class != nil && len(class.Bases) > 0 {
		return p.name(class.Bases[0])
	}
	return p.name("base")
}

// lambda reads parameters and a body. Head reads the former.
func (p *parser) lambda(head func()) *node {
	n := p.node(opLambda)
	outer, locals, next, hoisted, inArm, returns := p.fn, len(p.locals), p.next, p.hoisted, p.inArm, p.returns
	n.fn = &function{decl: p.decl, at: n.at, returns: &typeInfo{}}
	p.fn, p.next, p.hoisted, p.inArm = n.fn, 0, nil, false
	p.level++
	failed := p.failed
	head()
	n.fn.body = p.functionBody()
	p.level--
	p.failed = p.failed || failed
	p.fn, p.locals, p.next, p.hoisted, p.inArm, p.returns = outer, p.locals[:locals], next, hoisted, inArm, returns
	return n
}

// opaque stands for some tokens that could not be parsed, by the variables that they name.
func (p *parser) opaque(start, end int) *node {
	p.pos = start
	n := p.node(opOpaque)
	for ; p.pos < min(end, len(p.tokens)); p.pos++ {
		if text := p.text(); p.pos == start && (text == "}" || text == ")" || text == "else" || isArmMark(text)) {
			n.flags = unbalanced
		}
		if !p.isWord(p.pos) {
			continue
		}
		if variable := p.lookUp(p.text()); variable != nil {
			n.list = append(n.list, variable)
		}
	}
	p.pos, p.failed = end, false
	return n
}
