package csharp

import (
	"slices"
	"strings"

	"audit/extract/internal/walk"
	"audit/internal/fault"
	"audit/internal/lang/cppsource"
)

// An outline finds the declarations in a file's tokens. It passes over the bodies of members.
type outline struct {
	tokens []walk.Token
	// partner holds the index of each opening bracket's match.
	partner []int
	decls   []*walk.Decl
}

func outlineOf(tokens []walk.Token) ([]*walk.Decl, error) {
	o := &outline{tokens: tokens, partner: make([]int, len(tokens))}
	var open []int
	for i, t := range tokens {
		switch t.Text {
		case "(", "[", "{":
			open = append(open, i)
		case ")", "]", "}":
			last := len(open) - 1
			if last < 0 || !slices.Contains([]string{"()", "[]", "{}"}, tokens[open[last]].Text+t.Text) {
				return nil, fault.At(t.At.Position(), "this %s closes nothing; correct the file, give the symbols of its #if under `defines`, or exclude it", t.Text)
			}
			o.partner[open[last]], open = i, open[:last]
		}
	}
	if len(open) > 0 {
		t := tokens[open[len(open)-1]]
		return nil, fault.At(t.At.Position(), "this %s is never closed; correct the file, give the symbols of its #if under `defines`, or exclude it", t.Text)
	}
	o.members(0, len(tokens), "")
	return o.decls, nil
}

func (o *outline) text(i int) string {
	if i < 0 || i >= len(o.tokens) {
		return ""
	}
	return o.tokens[i].Text
}

func (o *outline) isWord(i int) bool { return o.text(i) != "" && o.tokens[i].Kind == cppsource.Word }

// after returns the index after a token, or after the brackets that it opens.
func (o *outline) after(i int) int { return max(i, o.partner[i]) + 1 }

// find returns the first of some texts from an index on, outside brackets, or the end.
func (o *outline) find(i, end int, texts ...string) int {
	for i < end && !slices.Contains(texts, o.text(i)) {
		i = o.after(i)
	}
	return min(i, end)
}

func (o *outline) members(i, end int, scope string) {
	for i < end {
		var attributes map[string]*walk.Decl
		for ; i < end && o.text(i) == "["; i = o.after(i) {
			attributes = o.attributes(i, scope, attributes)
		}
		first := len(o.decls)
		if i < end {
			i = o.member(i, end, scope)
		}
		if len(o.decls) > first {
			o.decls[first].Attributes = attributes
		}
	}
}

// attributes adds those in one pair of brackets, each with the argument that names a command.
func (o *outline) attributes(open int, scope string, all map[string]*walk.Decl) map[string]*walk.Decl {
	if all == nil {
		all = map[string]*walk.Decl{}
	}
	for i, end := open+1, o.partner[open]; i < end; i = o.find(i, end, ",") + 1 {
		stop := o.find(i, end, ",", "(")
		name := strings.TrimSuffix(o.text(stop-1), "Attribute")
		all[name] = nil
		for arg := stop + 1; o.text(stop) == "(" && arg < o.partner[stop]; {
			last := o.find(arg, o.partner[stop], ",")
			isNamed := o.text(arg+1) == "=" || o.text(arg+1) == ":"
			if isNamed && strings.HasSuffix(strings.ToLower(o.text(arg)), "name") {
				all[name] = o.constant(stop-1, scope, o.tokens[arg+2:last])
			} else if !isNamed && arg == stop+1 {
				all[name] = o.constant(stop-1, scope, o.tokens[arg:last])
			}
			arg = last + 1
		}
	}
	return all
}

func (o *outline) constant(name int, scope string, value []walk.Token) *walk.Decl {
	at := o.tokens[name]
	return declare(walk.Variable, at, scope, []walk.Token{spelled(at, "const"), spelled(at, "string"), at, spelled(at, "=")}, value)
}

func spelled(at walk.Token, text string) walk.Token {
	if at.Text, at.At.End = text, at.At.Start; !cppsource.IsWordByte(text[0]) {
		at.Kind = cppsource.Punct
	}
	return at
}

func declare(kind walk.DeclKind, name walk.Token, scope string, parts ...[]walk.Token) *walk.Decl {
	return &walk.Decl{Kind: kind, Name: name.Text, At: name.At, Scope: scope, Tokens: func(tokens []walk.Token) ([]walk.Token, error) {
		for _, part := range parts {
			tokens = append(tokens, part...)
		}
		return tokens, nil
	}}
}

func (o *outline) add(kind walk.DeclKind, name int, scope string, parts ...[]walk.Token) {
	if o.isWord(name) {
		o.decls = append(o.decls, declare(kind, o.tokens[name], scope, parts...))
	}
}

// member reads one declaration, and returns the index after it.
func (o *outline) member(start, end int, scope string) int {
	for i, angles := start, 0; i < end; i = o.after(i) {
		switch text := o.text(i); text {
		case "namespace":
			// The members of a namespace are read as those of the file.
			return o.find(i, end, "{", ";") + 1
		case "}":
			return i + 1
		case "using", "delegate", "event", "operator":
			return o.endOf(i, end)
		case "class", "struct", "interface", "enum", "record":
			if o.isWord(i+1) && o.text(i+1) != "class" && o.text(i+1) != "struct" {
				return o.typeDeclaration(i, end, scope)
			}
		case "<", ">":
			angles += strings.Count(text, "<") - strings.Count(text, ">")
		case "(":
			if name := o.nameBefore(i); angles == 0 && i > start && !isModifier(o.text(name)) {
				last := o.endOf(i, end)
				if o.find(i, last, "{", "=>") < last {
					o.add(walk.Function, name, scope, o.tokens[start:last])
				}
				return last
			}
		case "{", "=>":
			return o.property(start, i, end, scope)
		case "=", ";", ",":
			if angles == 0 {
				return o.fields(start, i, end, scope)
			}
		}
	}
	return end
}

func isModifier(word string) bool {
	return slices.Contains([]string{"public", "private", "protected", "internal", "static", "readonly", "async", "virtual", "override", "abstract", "new"}, word)
}

// nameBefore returns the index of the name before a parenthesis, and before any type parameters.
func (o *outline) nameBefore(open int) int {
	i := open - 1
	for angles := 0; i > 0 && (angles > 0 || o.text(i) == ">"); i-- {
		angles += strings.Count(o.text(i), ">") - strings.Count(o.text(i), "<")
	}
	return i
}

// endOf returns the index after a member's body, or after its semicolon.
func (o *outline) endOf(i, end int) int {
	if i = o.find(i, end, "{", "=>", "=", ";"); i < end && o.text(i) == "{" {
		return o.after(i)
	}
	return min(o.find(i, end, ";")+1, end)
}

func (o *outline) typeDeclaration(keyword, end int, scope string) int {
	name, body := o.tokens[keyword+1], o.find(keyword, end, "{", ";")
	class := &walk.Decl{Kind: walk.Class, Name: name.Text, At: name.At, Scope: scope}
	o.decls = append(o.decls, class)
	last := o.find(keyword, body, "where")
	for i, angles := o.find(keyword, last, ":")+1, 0; i < last; i = o.after(i) {
		if angles += strings.Count(o.text(i), "<") - strings.Count(o.text(i), ">"); angles == 0 && o.isWord(i) && o.text(i+1) != "." {
			class.Bases = append(class.Bases, o.text(i))
		}
	}
	if o.text(body) != "{" || body == end {
		return body + 1
	}
	if o.text(keyword) != "enum" {
		o.members(body+1, o.partner[body], name.Text)
		return o.after(body)
	}
	for i := body + 1; i < o.partner[body]; i = o.find(i, o.partner[body], ",") + 1 {
		for o.text(i) == "[" {
			i = o.after(i)
		}
		o.add(walk.Enumerator, i, name.Text)
	}
	return o.after(body)
}

// property reads a property or an indexer, whose body starts at an index.
func (o *outline) property(start, body, end int, scope string) int {
	last := o.endOf(body, end)
	kind, name, head, getter := walk.Property, body-1, o.tokens[start:body], o.tokens[body:last]
	if indexer := o.find(start, body, "this"); o.text(indexer+1) == "[" && indexer < body {
		at := o.tokens[indexer]
		kind, name = walk.Function, indexer
		head = slices.Concat(o.tokens[start:indexer+1], []walk.Token{spelled(at, "(")}, o.tokens[indexer+2:body-1], []walk.Token{spelled(at, ")")})
	}
	if o.text(body) == "{" {
		get := o.find(body+1, last-1, "get") + 1
		if getter = nil; get < last && o.text(get) != ";" {
			getter = o.tokens[get:o.endOf(get, last-1)]
		}
	}
	if getter != nil {
		o.add(kind, name, scope, head, getter)
		return last
	}
	initializer := last
	if o.text(last) == "=" {
		last = o.find(last, end, ";")
	}
	o.add(walk.Variable, name, scope, head, o.tokens[initializer:last])
	return last
}

func (o *outline) fields(start, afterName, end int, scope string) int {
	last := o.find(afterName, end, ";")
	if afterName > start {
		o.add(walk.Variable, afterName-1, scope, o.tokens[start:last])
	}
	for i := o.find(afterName, last, ","); i < last; i = o.find(i+1, last, ",") {
		if next := o.text(i + 2); next == "=" || next == ";" {
			o.add(walk.Variable, i+1, scope, o.tokens[start:afterName-1], o.tokens[i+1:last])
		}
	}
	return last + 1
}
