package walk

import "slices"

// tryDeclaration reads a statement that declares variables, or returns nil and stays where it was.
func (p *parser) tryDeclaration() *node {
	if !p.looksLikeDeclaration() {
		return nil
	}
	start := p.pos
	typ := p.tryType()
	if typ == nil {
		return nil
	}
	if names := p.bindings(typ); names != nil {
		whole := p.declare("", typ)
		n := p.node(opBlock)
		n.list = append([]*node{p.declaration(whole, p.initializer(typ))}, p.unpack(whole, names)...)
		p.expect(";")
		return n
	}
	if next := p.textAt(p.pos + 1); !p.isWord(p.pos) || isReserved(p.text()) || next != "=" && next != ";" && next != "," && !isOpener(next) {
		p.pos = start
		return nil
	}
	if p.IsCSharp && p.textAt(p.pos+1) == "(" {
		return p.localFunction()
	}
	n := p.variable(typ)
	for p.accept(",") && !p.failed {
		for p.text() == "*" || p.text() == "&" {
			p.pos++
		}
		both := p.node(opBlock)
		both.list = []*node{n, p.variable(typ)}
		n = both
	}
	p.expect(";")
	return n
}

// looksLikeDeclaration rules out most other statements cheaply.
func (p *parser) looksLikeDeclaration() bool {
	end := p.typeNameEnd(p.pos)
	switch text := p.textAt(end); text {
	case "*", "&", "&&", "?", "[", "::":
		return true
	case "(":
		return p.text() == "var"
	}
	return end >= 0 && p.isWord(end)
}

func (p *parser) variable(typ *typeInfo) *node {
	name := p.text()
	for p.pos++; p.text() == "["; p.pos = p.after(p.pos) {
		array := *typ
		array.shape, typ = listShape, &array
		if p.textAt(p.after(p.pos)) == ";" {
			array.shape = otherShape
		}
	}
	if p.inArm {
		// The arms of an #if declare the same variable, which outlives them.
		variable := p.lookUp(name)
		if variable == nil || !slices.ContainsFunc(p.hoisted, func(d *node) bool { return d.slot == variable.slot && variable.depth == 0 }) {
			variable = p.hoist(name, typ)
		}
		value := p.initialValue(typ)
		return p.binary(opAssign, plainAssign, variable, value)
	}
	// A lambda may call the variable that holds it.
	variable := p.declare(name, typ)
	return p.declaration(variable, p.initializer(typ))
}

// initialValue is initializer, with the type's default for nothing.
func (p *parser) initialValue(typ *typeInfo) *node {
	if value := p.initializer(typ); value != nil {
		return value
	}
	return p.constant(defaultOf(typ, p.IsCSharp))
}

// initializer reads what follows a variable's name. It is nil if there is nothing.
func (p *parser) initializer(typ *typeInfo) *node {
	switch text := p.text(); text {
	case "[":
		p.pos = p.after(p.pos)
		typ.shape = listShape
		return p.initializer(typ)
	case "=":
		if p.pos++; p.text() != "{" {
			value := p.expression()
			if value.op == opNew && value.typ.last == nil && value.typ.shape != listShape {
				value.typ = typ
			}
			return value
		}
		fallthrough
	case "(", "{":
		return p.construction(typ)
	}
	return nil
}

// construction reads the arguments and the braces that make a value of a type.
func (p *parser) construction(typ *typeInfo) *node {
	n := p.node(opNew)
	if n.typ = typ; p.text() == "[" {
		array := *typ
		array.shape, n.typ = listShape, &array
		if p.pos = p.after(p.pos); p.text() != "{" {
			return p.node(opUnknown)
		}
	}
	if p.text() == "(" {
		n.list = p.arguments()
	}
	if p.text() == "{" && (p.IsCSharp || n.list == nil) {
		n.y = p.list()
	}
	return n
}

// bindings reads the names of `auto [a, b]` or `var (a, b)`.
func (p *parser) bindings(typ *typeInfo) []string {
	if !typ.isGeneric || p.text() != "[" && p.text() != "(" {
		return nil
	}
	names := []string{}
	for end := p.after(p.pos); p.pos < end; p.pos++ {
		if p.isWord(p.pos) {
			names = append(names, p.text())
		}
	}
	return names
}

func (p *parser) unpack(whole *node, names []string) []*node {
	var declarations []*node
	for i, name := range names {
		part := p.unary(opMember, whole)
		part.name, part.slot = p.name(""), int32(i+1)
		declarations = append(declarations, p.declaration(p.declare(name, &typeInfo{}), part))
	}
	return declarations
}

// localFunction reads a function within a C# method. A call may come before it.
func (p *parser) localFunction() *node {
	name := p.text()
	variable := p.declare(name, &typeInfo{isConst: true})
	p.pos++
	n := p.declaration(variable, p.lambda(p.parameters))
	for _, early := range p.earlyCalls {
		if callee := early.callee; callee.op == opName && callee.name.text == name && early.level >= p.level {
			callee.op, callee.fn, callee.depth = opLambda, n.x.fn, uint8(early.level-p.level)
		}
	}
	p.accept(";")
	return n
}

func (p *parser) loop() *node {
	locals, hoisted, inArm, returns := len(p.locals), p.hoisted, p.inArm, p.returns
	lookups := p.lookups
	p.hoisted, p.inArm = nil, false
	n, word := p.node(opLoop), p.text()
	var setUp *node
	switch p.pos++; {
	case word == "do":
		n.list, n.flags = []*node{p.scoped()}, exhaustive
		p.expect("while")
		n.x = p.condition()
		p.accept(";")
	case word == "while":
		n.x = p.condition()
		n.list = []*node{p.scoped()}
	case p.text() != "(":
		p.failed = true
	case !p.each(n):
		setUp = p.counted(n)
	}
	if p.returns > returns {
		n.flags |= mayReturn
	}
	if p.lookups > lookups {
		n.flags |= indexes
	}
	if setUp != nil {
		p.hoisted = append(p.hoisted, setUp)
	}
	n = p.withHoisted(n)
	p.locals, p.hoisted, p.inArm = p.locals[:locals], hoisted, inArm
	return n
}

// each reads a loop over a range, if that is what follows.
func (p *parser) each(n *node) bool {
	start, end := p.pos, int(p.partner[p.pos])
	p.pos++
	typ := p.tryType()
	if typ == nil {
		p.pos = start
		return false
	}
	name, names := "", p.bindings(typ)
	if names == nil {
		name = p.text()
		p.pos++
	}
	if !p.accept(":") && !p.accept("in") {
		p.pos = start
		return false
	}
	if n.op, n.x = opEach, p.expression(); p.failed || p.pos != end {
		n.x = p.opaque(start, end)
	}
	p.pos = end + 1
	item, body := p.declare(name, typ), p.node(opBlock)
	body.list = p.unpack(item, names)
	body.list = append(body.list, p.scoped())
	n.slot, n.list = item.slot, []*node{body}
	return true
}

// counted reads a loop with three clauses, and returns the first.
func (p *parser) counted(n *node) *node {
	start, end := p.pos, int(p.partner[p.pos])
	p.pos++
	setUp := p.statement()
	if p.text() != ";" {
		n.x = p.commaExpression()
	}
	if p.expect(";"); p.pos < end {
		n.y = p.commaExpression()
	}
	if p.failed || p.pos != end {
		n.x, n.y = p.opaque(start, end), nil
	}
	p.pos = end + 1
	n.list = []*node{p.scoped()}
	return setUp
}
