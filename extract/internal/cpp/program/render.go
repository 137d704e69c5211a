package program

import (
	"slices"
	"strings"

	"audit/internal/lang/cppsource"
)

// Names that rendering makes up, to steer the grammar.
const (
	// ListType stands before a braced default argument, where the grammar allows none.
	ListType = "__list"
	// ScopeExit is assigned the body of Unreal's ON_SCOPE_EXIT, as a lambda.
	ScopeExit = "__scope_exit"
	// argumentMark is put first in `Type name(...)`, so that it is not read as a prototype.
	argumentMark = "__arguments"
)

// prepare rewrites the tokens of a declaration into ones that the grammar reads as they are meant.
func (d *Decl) prepare(tokens []token) []token {
	switch d.Kind {
	case Invocation:
		at := tokens[0]
		return slices.Concat([]token{at.spelled("void"), at.spelled("invocation"), at.spelled("("), at.spelled(")"), at.spelled("{")},
			tokens, []token{at.spelled(";"), at.spelled("}")})
	case Function, Variable:
	default:
		return tokens
	}
	out := make([]token, 0, len(tokens)+len(tokens)/8)
	var open []string
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		switch {
		case t.kind == cppsource.Word && len(open) > 0:
			if end, rest := d.localType(tokens, i); end > i {
				out, i = append(out, rest...), end
				continue
			}
		case t.text == "{" && textAt(tokens, i-1) == "=" && len(open) > 0 && open[len(open)-1] == "(":
			out = append(out, t.spelled(ListType))
		case t.text == ":" && d.Kind == Variable && d.Owner != nil && len(open) == 0 && i > 0 && tokens[i-1].at == d.At:
			d.code.isBitField = true
			i++ // the width of a bit-field
			continue
		}
		out = append(out, t)
		mayDeclare := len(open) == 0 && d.Kind == Variable || len(open) > 0 && open[len(open)-1] == "{"
		if t.text == "(" && mayDeclare && declaresVariable(tokens, i) {
			out = append(out, token{kind: cppsource.Number, text: argumentMark, at: t.at, branch: t.branch}, t.spelled(","))
		}
		if change := nesting(t.text); change > 0 {
			open = append(open, t.text)
		} else if change < 0 && len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	return out
}

// declaresVariable reports whether a parenthesis may follow a type and a name.
func declaresVariable(tokens []token, open int) bool {
	if !isWordAt(tokens, open-1) || textAt(tokens, open+1) == ")" || isKeyword(tokens[open-1].text) {
		return false
	}
	before := open - 2
	for textAt(tokens, before) == "::" && isWordAt(tokens, before-1) {
		before -= 2
	}
	switch textAt(tokens, before) {
	case ">", "&", "*":
		return true
	}
	return isWordAt(tokens, before) && !isKeyword(tokens[before].text)
}

func isKeyword(word string) bool {
	switch word {
	case "if", "else", "for", "while", "do", "switch", "case", "catch", "return", "new", "delete", "throw", "sizeof",
		"alignof", "decltype", "noexcept", "constexpr", "typeid", "operator", "not", "and", "or", "co_await", "co_return":
		return true
	}
	return false
}

// localType outlines a class, enum or alias that a function declares at an index.
// It returns the index of its last token, and what is left in its place.
func (d *Decl) localType(tokens []token, start int) (end int, rest []token) {
	word := tokens[start].text
	isAlias := word == "using" || word == "typedef" || word == "namespace"
	if !isAlias && word != "struct" && word != "class" && word != "enum" {
		return start, nil
	}
	end = start
	for end < len(tokens)-1 && tokens[end].text != ";" && (isAlias || nesting(tokens[end].text) == 0 && tokens[end].text != "=") {
		end++
	}
	if !isAlias {
		if tokens[end].text != "{" || textAt(tokens, start-1) == "enum" {
			return start, nil
		}
		name, _ := typeHead(tokens[start:end+1], 0)
		if end = closer(tokens, end); textAt(tokens, end+1) != ";" {
			rest = []token{name}
		}
	}
	o := &outline{reader: &reader{cursors: []cursor{{unit: d.unit}}}, unit: d.unit}
	o.push(tokens[start : end+1]...)
	o.declarations(scope{namespace: d.Namespace, owner: d})
	for _, directive := range o.usings {
		directive.Name = "namespace " + directive.Name
	}
	block, closing := tokens[start].at, start
	for depth := 0; depth >= 0 && closing < len(tokens)-1; depth += nesting(tokens[closing].text) {
		closing++
	}
	if last := tokens[closing].at; last.File == block.File {
		block.End = last.End
	}
	for _, local := range slices.Concat(o.decls, o.usings) {
		if local.block = block; local.Owner == d {
			d.code.locals = append(d.code.locals, local)
		}
	}
	return end, rest
}

// render returns text for the parser, and the index of the token at each of its
// bytes. Literals are shortened, since only their kind matters to the grammar.
func render(tokens []token) (string, []int32) {
	var text strings.Builder
	owners := make([]int32, 0, 5*len(tokens))
	for i, t := range tokens {
		switch t.kind {
		case cppsource.String:
			text.WriteString(`""`)
		case cppsource.Number, cppsource.Char:
			text.WriteByte('0')
		default:
			text.WriteString(t.text)
		}
		if next := i + 1; next < len(tokens) && (t.kind != cppsource.Punct || tokens[next].kind != cppsource.Punct || !adjacent(t, tokens[next])) {
			text.WriteByte(' ')
		}
		for len(owners) < text.Len() {
			owners = append(owners, int32(i))
		}
	}
	return text.String(), append(owners, int32(len(tokens)-1))
}
