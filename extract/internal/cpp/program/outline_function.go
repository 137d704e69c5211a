package program

import (
	"slices"

	"audit/internal/lang/cppsource"
)

// functionOrVariables reads the rest of a declaration that begins with head.
func (o *outline) functionOrVariables(head []token, in scope, typeParams []string) {
	name, at, after := declarator(head)
	isFunction := at >= 0 && textAt(head, after) == "(" && textAt(head, 0) != "typedef" && !startsArguments(head, after, in)
	var decls []*Decl
	switch {
	case isFunction:
		decls = o.function(head, name, after, in)
	case at > 0:
		decls = o.variables(o.statement(head), at, in)
	default:
		if head[len(head)-1].text == "{" {
			o.block(head[len(head)-1])
		}
	}
	for _, d := range decls {
		d.TypeParams, d.Qualifier = typeParams, qualifier(head, at)
		d.Constrained = o.constrained || slices.ContainsFunc(head, isConstraint)
		for _, t := range head[:at] {
			d.Static = d.Static || t.text == "static"
			d.Virtual = d.Virtual || t.text == "virtual"
			d.Inline = d.Inline || t.text == "inline"
			d.Defined = d.Defined && (t.text != "extern" || isFunction || textAt(head, after) == "=")
			d.private = d.private || t.text == "static" && d.Owner == nil
		}
	}
}

// declarator finds the declared name in a head. It returns the name's index, or -1, and the index after it.
func declarator(head []token) (name token, at, after int) {
	for i := 0; i < len(head); i++ {
		switch head[i].text {
		case "operator":
			after = i + 2
			for after < len(head) && head[after].text != "(" {
				after++
			}
			after = min(after, len(head))
			return head[i].spelled(joined(head[i:after])), i, after
		case "decltype":
			i = closer(head, i+1)
		case "<":
			i = angleCloser(head, i)
		case "(", "=", "{", "[", ";", ",", ":":
			if head[i].text == "(" && textAt(head, i+1) == "*" && textAt(head, closer(head, i)+1) == "(" {
				// A pointer to a function, or an array of those.
				if at = i + 2; textAt(head, at) == "const" {
					at++
				}
				return head[at], at, at + 1
			}
			if at = beforeTemplateArguments(head, i-1); !isWordAt(head, at) {
				return token{}, -1, 0
			}
			if textAt(head, at-1) == "~" {
				return head[at].spelled("~"), at - 1, i
			}
			return head[at], at, i
		}
	}
	return token{}, -1, 0
}

// beforeTemplateArguments returns the index of the name whose last token is at end.
func beforeTemplateArguments(tokens []token, end int) int {
	for depth := 0; end >= 0; end-- {
		switch tokens[end].text {
		case ">":
			depth++
		case "<":
			depth--
		default:
			if depth <= 0 {
				return end
			}
		}
	}
	return -1
}

func qualifier(head []token, name int) []string {
	var scopes []string
	for textAt(head, name-1) == "::" {
		if name = beforeTemplateArguments(head, name-2); !isWordAt(head, name) {
			break
		}
		scopes = append(scopes, head[name].text)
	}
	slices.Reverse(scopes)
	return scopes
}

// startsArguments reports whether a parenthesis holds a variable's initializer rather than parameters.
func startsArguments(head []token, open int, in scope) bool {
	if in.owner != nil || head[len(head)-1].text == "{" {
		return false
	}
	for _, part := range splitList(head[open+1 : max(closer(head, open), open+1)]) {
		for i := 0; i < len(part) && part[i].text != "="; i++ {
			switch t := part[i]; {
			case t.text == "<":
				i = angleCloser(part, i)
			case t.text == "[" && i > 0, t.text == "(" && (textAt(part, i+1) == "*" || textAt(part, i-1) == ")"):
				i = closer(part, i)
			case t.kind != cppsource.Word && t.kind != cppsource.Punct, nesting(t.text) > 0, t.text == ".", t.text == "new",
				i == 0 && (t.text == "&" || t.text == "*"):
				return true
			}
		}
	}
	return false
}

func (o *outline) function(head []token, name token, open int, in scope) []*Decl {
	tokens, end := head, closer(head, open)
	hasInitializers := slices.ContainsFunc(head[end:], func(t token) bool { return t.text == ":" })
	defined := false
	for !defined && tokens[len(tokens)-1].text == "{" {
		last := len(tokens) - 1
		defined = !hasInitializers || !isWordAt(tokens, last-1) && tokens[last-1].text != ">"
		if tokens = append(tokens, o.block(tokens[last])...); !defined {
			tokens = append(tokens, o.head(o.next())...)
		}
	}
	pure := false
	if last := len(tokens) - 1; !defined {
		// With a body, a prototype cannot be mistaken for a call.
		if textAt(tokens, last-2) == "=" && last-2 > end {
			if tokens[last-1].text == "delete" || tokens[last-1].text == "default" && last > 0 && name.text == "operator=" {
				return nil
			}
			defined, pure = tokens[last-1].text == "default", true
			if defined && end > open+1 {
				return nil // a copy or a move, as the evaluator does them anyway
			}
			last -= 2
		}
		tokens = append(tokens[:last:last], tokens[last].spelled("{"), tokens[last].spelled("}"))
	}
	if head[0].text == "friend" {
		if !defined {
			return nil
		}
		in.owner = nil
	}
	d := o.add(Function, name, in, &code{tokens: tokens})
	d.Defined, d.Pure = defined, pure && !defined
	d.Virtual = d.Pure || slices.ContainsFunc(head[end:], func(t token) bool { return t.text == "override" || t.text == "final" })
	return []*Decl{d}
}

// statement reads on from a head to the semicolon that ends it.
func (o *outline) statement(tokens []token) []token {
	for tokens[len(tokens)-1].text == "{" {
		length := len(tokens)
		tokens = append(tokens, o.block(tokens[length-1])...)
		if tokens = append(tokens, o.head(o.next())...); len(tokens) == length {
			break
		}
	}
	return tokens
}

func (o *outline) variables(tokens []token, first int, in scope) []*Decl {
	kind, text := Variable, &code{tokens: tokens}
	if tokens[0].text == "typedef" {
		kind = Alias
	}
	if tokens[0].text == "friend" {
		return nil
	}
	decls := []*Decl{o.add(kind, tokens[first], in, text)}
	for _, part := range splitList(tokens[first:])[1:] {
		if name, at, _ := declarator(append(slices.Clip(part), tokens[0].spelled(";"))); at >= 0 && textAt(tokens, first+1) != ")" {
			decls = append(decls, o.add(kind, name, in, text))
		}
	}
	return decls
}

// recogniseVariable corrects `Type name(value);`, which looks like a prototype until it is known that the value is no type.
func (p *Program) recogniseVariable(d *Decl) {
	if d.Kind != Function || d.Defined || d.Owner != nil {
		return
	}
	tokens := d.code.tokens
	last := len(tokens) - 3 // before the body that a prototype is given
	if textAt(tokens, last) != ")" || !isWordAt(tokens, last-1) || !slices.Contains([]string{"(", ",", "::"}, textAt(tokens, last-2)) {
		return
	}
	named := p.Linkable("", tokens[last-1].text, d)
	if len(named) > 0 && !slices.ContainsFunc(named, func(other *Decl) bool { return other.Kind == Class || other.Kind == Enum || other.Kind == Alias }) {
		d.Kind, d.Defined, d.code.tokens = Variable, true, slices.Concat(tokens[:last+1], []token{tokens[last].spelled(";")})
	}
}
