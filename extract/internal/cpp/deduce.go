package cpp

import (
	"slices"
	"strings"
)

// deduced returns the arguments of a function template, as far as they are plain scalars. The others are auto.
func (c *call) deduced(fn *function) []*ctype {
	types := slices.Repeat([]*ctype{autoType}, len(fn.decl.TypeParams))
	for i, p := range fn.params[:min(len(fn.params), len(c.args))] {
		which := slices.Index(fn.decl.TypeParams, nameOf(p.declaration.Field("type")).last)
		declarator := p.declaration.Field("declarator")
		// Through T&& the type may be a reference.
		if which >= 0 && !p.isPack && (declarator == nil || declarator.Is("identifier") || p.typ.reference && p.typ.constant && declarator.Last().Is("identifier")) {
			types[which] = c.scalarTypeOf(i)
		}
	}
	return types
}

func (c *call) scalarTypeOf(arg int) *ctype {
	switch t := declaredType(c.args[arg]); t.kind {
	case kindBool, kindInteger, kindFloat, kindString, kindFString:
		return t
	}
	switch written := c.written(arg); {
	case written.Is("true"), written.Is("false"):
		return &ctype{kind: kindBool, name: "bool"}
	case written.Is("number_literal") && strings.Trim(written.Text, "0123456789.f") == "":
		word := c.typeNameOf(arg)
		return &ctype{kind: libraryKind(word), name: word}
	}
	return autoType
}

// deduceLength gives N its value in a parameter such as `T (&items)[N]`.
func (f *frame) deduceLength(p param) {
	p.declaration.Any(func(n *node) bool {
		isLength := n.Role == "size" && slices.Contains(f.decl.TypeParams, n.Text)
		if isLength {
			f.bind(n.Text, f.ask(f.placeOf(f.local(p.name)), "Num"))
		}
		return isLength
	})
}
