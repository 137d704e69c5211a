package walk

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"audit/internal/lang/cppsource"
)

func (p *parser) constant(v value) *node {
	n := p.node(opConstant)
	if v.kind == kindText {
		v.ref = n
	}
	n.constant = &v
	return n
}

func (p *parser) primary() *node {
	switch text := p.text(); p.kindAt(p.pos) {
	case cppsource.String:
		n := p.constant(textValue(""))
		for ; p.kindAt(p.pos) == cppsource.String; p.pos++ {
			n.constant.text += unquote(p.text())
		}
		return n
	case cppsource.Char:
		character, _ := utf8.DecodeRuneInString(unquote(text))
		p.pos++
		return p.constant(value{kind: kindNumber, flags: isCharacter, n: int(character)})
	case cppsource.Number:
		p.pos++
		if n, ok := cppsource.Integer(text); ok {
			return p.constant(number(int(n)))
		}
		return p.node(opUnknown)
	case cppsource.Word:
		return p.word(text)
	}
	switch p.text() {
	case "::":
		p.pos++
		return p.primary()
	case "{":
		return p.list()
	case "[":
		if p.IsCSharp {
			return p.list()
		}
		return p.cppLambda()
	case "(":
		return p.parenthesized()
	}
	p.failed = true
	return p.node(opUnknown)
}

// unquote returns the text of a string or character literal.
func unquote(literal string) string {
	start, end := strings.IndexAny(literal, `"'`), strings.LastIndexAny(literal, `"'`)
	if start < 0 || end <= start {
		return ""
	}
	inner := literal[start+1 : end]
	if open := strings.IndexByte(inner, '('); start > 0 && literal[start-1] == 'R' && open >= 0 && len(inner) >= 2*open+2 {
		return inner[open+1 : len(inner)-open-1]
	}
	if strings.Contains(inner, `\`) {
		if text, err := strconv.Unquote(literal[start : end+1]); err == nil {
			return text
		}
	}
	return inner
}

func (p *parser) parenthesized() *node {
	if p.IsCSharp && p.textAt(p.after(p.pos)) == "=>" {
		return p.lambda(p.parameters)
	}
	n := p.node(opList)
	if n.list = p.arguments(); len(n.list) == 1 {
		return n.list[0]
	}
	if !p.IsCSharp {
		n.op = opUnknown
	}
	return n
}

// list reads braces. One of constants is a constant itself, so that no walk builds it again.
func (p *parser) list() *node {
	n := p.node(opList)
	n.list = p.arguments()
	items := make([]value, 0, len(n.list))
	for i, item := range n.list {
		switch {
		case item.op == opConstant:
			items = append(items, *item.constant)
		case p.IsCSharp && item.op == opAssign && item.x.op == opList && len(item.x.list) == 1:
			n.list[i] = p.pair(item.x.list[0], item.y)
		case p.IsCSharp && item.op == opAssign && item.x.op == opConstant && len(item.x.constant.items()) == 1:
			n.list[i] = p.pair(p.constant(item.x.constant.items()[0]), item.y)
		case p.IsCSharp && item.op == opAssign && (item.x.op == opName || item.x.op == opLocal):
			item.op, item.name, item.x = opField, p.name(item.x.at.Text()), item.y
		}
	}
	if len(items) == len(n.list) && !slices.ContainsFunc(items, func(v value) bool { return v.kind == kindBool }) {
		n.op, n.constant = opConstant, new(listValue(items))
	}
	return n
}

func (p *parser) pair(key, item *node) *node {
	n := p.node(opList)
	n.at, n.list = key.at, []*node{key, item}
	return n
}

func (p *parser) cppLambda() *node {
	// A capture with an initializer is a variable of the function around it.
	var captures *node
	end := int(p.partner[p.pos])
	for p.pos++; p.pos < end && !p.failed; p.pos = p.after(p.pos) {
		if name := p.text(); p.isWord(p.pos) && p.textAt(p.pos+1) == "=" {
			p.pos += 2
			value := p.expression()
			capture := p.binary(opAssign, plainAssign, p.hoist(name, &typeInfo{}), value)
			if captures != nil {
				capture = p.binary(opSequence, 0, captures, capture)
			}
			captures = capture
		}
	}
	p.pos = end + 1
	if next := p.text(); next != "(" && next != "{" && next != "mutable" && next != "->" && next != "<" {
		p.failed = true
		return p.node(opUnknown)
	}
	n := p.lambda(p.parameters)
	if captures != nil {
		return p.binary(opSequence, 0, captures, n)
	}
	return n
}

func (p *parser) word(text string) *node {
	switch text {
	case "true", "false":
		p.pos++
		return p.constant(boolean(text == "true"))
	case "nullptr", "null":
		p.pos++
		return p.constant(null)
	case "this":
		p.pos++
		return p.node(opThis)
	case "new":
		return p.newExpression()
	case "sizeof", "alignof", "decltype", "typeid", "typeof", "nameof", "default":
		return p.typeOperator(text)
	case "async", "delegate", "static":
		if p.IsCSharp {
			if p.pos++; text == "delegate" {
				return p.lambda(p.parameters)
			}
			return p.primary()
		}
	}
	if isReserved(text) {
		p.failed = true
		return p.node(opUnknown)
	}
	if p.IsCSharp && p.textAt(p.pos+1) == "=>" {
		return p.lambda(func() {
			typ := &typeInfo{isGeneric: true}
			p.declare(text, typ)
			p.fn.params = []param{{name: text, typ: typ}}
			p.pos++
		})
	}
	if variable := p.lookUp(text); variable != nil && p.textAt(p.pos+1) != "::" {
		p.pos++
		return variable
	}
	return p.qualifiedName()
}

func (p *parser) typeOperator(word string) *node {
	n := p.node(opUnknown)
	if p.pos++; p.text() == "(" {
		if p.pos = p.after(p.pos); word == "nameof" {
			return p.constant(textValue(p.textAt(p.pos - 2)))
		}
	}
	return n
}

func (p *parser) qualifiedName() *node {
	start := p.pos
	var n *node
	for {
		scope := n
		n = p.node(opName)
		n.x, n.name = scope, p.name(p.text())
		p.pos++
		n.typ = p.templateArguments()
		if p.text() != "::" || !p.isWord(p.pos+1) {
			break
		}
		p.pos++
	}
	if p.IsCSharp {
		if n.name.text == "base" {
			n.name = p.baseClass()
		} else if p.text() == "(" && len(n.name.decls) == 0 {
			p.earlyCalls = append(p.earlyCalls, earlyCall{n, p.level})
		}
		return n
	}
	text := n.name.text
	isType := n.name.class != nil || shapeOf(text) != otherShape || isJSONType(text)
	if end := p.pos; p.text() == "{" && !cppsource.IsMacroName(text) || p.text() == "(" && isType && (n.x == nil || n.x.name.text != "json") {
		return p.construction(p.describeType(typeInfo{}, start, end))
	}
	return n
}

func (p *parser) newExpression() *node {
	at := p.place()
	p.pos++
	typ := &typeInfo{}
	if p.text() != "(" || p.isTuple(p.pos) {
		if named := p.tryType(); named != nil {
			typ = named
		}
	}
	n := p.construction(typ)
	n.at = at
	return n
}
