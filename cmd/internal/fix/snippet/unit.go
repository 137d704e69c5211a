package snippet

import (
	"slices"
	"strings"

	"audit/internal/source"
)

// A Kind is a way in which pieces of source stand in a row.
type Kind uint8

// The kinds of unit.
const (
	// None is the kind of the zero Unit.
	None Kind = iota
	// An Element stands between commas.
	Element
	// A Link is a call in a chain, such as `.Field("gain")`, or in a row of macros, such as `X(gain)`.
	Link
	// A Statement stands in a block.
	Statement
)

// A Unit is a run of tokens that can be repeated beside itself.
type Unit struct {
	Kind        Kind
	group       *Token
	first, last int
}

// Enclosing returns the units around the start of a span, from the innermost outward.
func Enclosing(at source.Span) (units []Unit) {
	for t := tokenAt(at); t != nil && t.parent != nil; t = t.parent {
		if link, ok := linkAt(t); ok {
			units = append(units, link)
		}
		units = append(units, unitAt(t))
	}
	return units
}

// Parameters returns the brackets that follow a function's name, and the first unit in them. Either may be zero.
func Parameters(name source.Span) (source.Span, Unit) {
	t := tokenAt(name)
	if !t.is(Word) || t.parent.child(t.index-1).Text() != "def" || !t.parent.child(t.index+1).opens('(') {
		return source.Span{}, Unit{}
	}
	group := t.parent.child(t.index + 1)
	if len(group.children) == 0 {
		return group.At, Unit{}
	}
	return group.At, unitAt(group.children[0])
}

// linkAt returns the link that a token is the name or the arguments of.
func linkAt(t *Token) (Unit, bool) {
	group, last := t.parent, t.index
	if t.is(Word) {
		last++
	}
	isCall := func(arguments int) bool {
		return group.child(arguments).opens('(') && group.child(arguments-1).is(Word)
	}
	name := last - 1
	if group.child(name).Text() == ">" { // type arguments
		for name > 0 && group.child(name+1).Text() != "<" {
			name--
		}
	}
	switch dot := group.child(name - 1).Text(); {
	case !group.child(last).opens('(') || !group.child(name).is(Word):
		return Unit{}, false
	case dot == "." || dot == "->":
		return Unit{Link, group, name - 1, last}, true
	}
	isRepeated := func(other int) bool {
		return isCall(other) && strings.ToUpper(group.child(other-1).Text()) == group.child(other-1).Text()
	}
	return Unit{Link, group, name, last}, isCall(last) && (isRepeated(last-2) || isRepeated(last+2) && !group.child(last+1).is(Punct))
}

// unitAt returns the element or statement that a token is part of.
func unitAt(t *Token) Unit {
	u := Unit{Element, t.parent, t.index, t.index}
	if u.group.isBlock {
		u.Kind = Statement
		for u.first > 0 && !u.group.children[u.first-1].endsStatement {
			u.first--
		}
		for u.last < len(u.group.children)-1 && !u.group.children[u.last].endsStatement {
			u.last++
		}
		return u
	}
	for u.first > 0 && u.group.children[u.first-1].Text() != "," {
		u.first--
	}
	for u.last < len(u.group.children)-1 && u.group.children[u.last+1].Text() != "," {
		u.last++
	}
	return u
}

// Span returns the source that a unit covers.
func (u Unit) Span() source.Span {
	if u.Kind == None {
		return source.Span{}
	}
	at := u.group.children[u.first].At
	at.End = u.group.children[u.last].At.End
	return at
}

// Contains reports whether a span starts within a unit.
func (u Unit) Contains(at source.Span) bool {
	at.End = at.Start + 1
	return u.Span().Contains(at)
}

// Tokens returns a unit's tokens, without those inside its brackets.
func (u Unit) Tokens() []*Token { return u.group.children[u.first : u.last+1] }

// Row returns the group that a unit stands in.
func (u Unit) Row() source.Span { return u.group.At }

// IsArgument reports whether a unit stands in round brackets, as an argument or a parameter does.
func (u Unit) IsArgument() bool { return u.Kind == Element && u.group.opens('(') }

// Neighbour returns the unit of the same kind that follows (+1) or precedes (-1) one, if there is one.
func (u Unit) Neighbour(direction int) (Unit, bool) {
	index := u.first - 1
	if direction > 0 {
		index = u.last + 1
	}
	if next := u.group.child(index); next.is(Punct) && (u.Kind == Element || u.Kind == Link && direction > 0) {
		index += direction
	}
	switch next := u.group.child(index); {
	case next == nil:
		return Unit{}, false
	case u.Kind != Link:
		return unitAt(next), true
	default:
		link, ok := linkAt(next)
		return link, ok && (link.first == u.last+1 || link.last == u.first-1)
	}
}

// Through returns the run from one unit to another in the same row, and false if they are in different ones.
func (u Unit) Through(other Unit) (Unit, bool) {
	return Unit{u.Kind, u.group, min(u.first, other.first), max(u.last, other.last)}, u.group == other.group && u.Kind == other.Kind
}

// IsLiteral reports whether a unit is one word or string, perhaps wrapped as in TEXT("gain").
func (u Unit) IsLiteral() bool {
	tokens := u.Tokens()
	for len(tokens) == 2 && tokens[0].is(Word) && tokens[1].opens('(') {
		tokens = tokens[1].children
	}
	return len(tokens) == 1 && tokens[0].Kind != Group ||
		len(tokens) > 1 && !slices.ContainsFunc(tokens, func(t *Token) bool { return t.Kind != String && t.Text() != "+" && t.Text() != "-" && !isNumber(t) })
}

func isNumber(t *Token) bool { return t.is(Word) && t.Text()[0] >= '0' && t.Text()[0] <= '9' }

// Assigned returns the name that a unit gives a value, as `name = value` or `Type name = value` do, or nil.
func (u Unit) Assigned() *Token {
	tokens := u.Tokens()
	i := slices.IndexFunc(tokens, func(t *Token) bool { return t.Text() == "=" })
	if i < 1 || !tokens[i-1].is(Word) || i > 1 && (tokens[i-2].Text() == "." || tokens[i-2].Text() == "->") {
		return nil
	}
	return tokens[i-1]
}

// Declared returns the variable that a statement declares, as `Type name;`, `const name = value` and `name = value` do, or nil.
func (u Unit) Declared() *Token {
	tokens := u.Tokens()
	end := slices.IndexFunc(tokens, func(t *Token) bool {
		return t.Kind == Group || t.Text() == "=" || t.Text() == ";" || t.Text() == "." || t.Text() == "->"
	})
	if end > 1 && tokens[end-1].is(Word) && tokens[end].Text()[0] != '[' && tokens[0].Text() != "return" {
		if before := tokens[end-2]; before.is(Word) || slices.Contains([]string{">", "*", "&"}, before.Text()) {
			return tokens[end-1]
		}
	}
	return u.Assigned()
}

// HasDefault reports whether a unit has an `=` outside its brackets.
func (u Unit) HasDefault() bool {
	return slices.ContainsFunc(u.Tokens(), func(t *Token) bool { return t.Text() == "=" })
}

// HasDefault is Unit.HasDefault for a Python parameter that is in no file yet.
func HasDefault(parameter string) bool {
	root := tokenize(&source.File{Path: "parameter.py", Text: parameter})
	return Unit{Element, root, 0, len(root.children) - 1}.HasDefault()
}
