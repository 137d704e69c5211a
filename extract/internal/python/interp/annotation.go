package interp

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/lang/pysource"
	"audit/internal/source"
	"audit/internal/syntax"
)

// annotation evaluates an annotation, or keeps its text where the module asks for that.
func (m *Machine) annotation(n syntax.Node, s *Scope) Value {
	if s.Module.defersAnnotations {
		m.deferred[n.Span()] = n
		return value.String{Text: n.Text(), At: n.Span()}
	}
	return m.evalType(n, s)
}

// evalType evaluates a type. Whether one that throws is a fault depends on the release of Python, so it is unknown.
func (m *Machine) evalType(n syntax.Node, s *Scope) Value {
	if unknown := syntaxError(n); unknown != nil {
		return unknown
	}
	if m.Ended() {
		return m.Nothing()
	}
	var v Value
	at, context := m.At, m.context
	m.tries = 0
	if thrown := m.Attempt(func() { v = m.eval(n, s) }); m.ResumePath() {
		v = value.Unknownf(m.span(n, s), "this annotation cannot be evaluated: %s", m.Describe(thrown))
	}
	m.At, m.context = at, context
	return v
}

// ResolveType evaluates a type that is written as a string, in a scope. Other values stay as they are.
func (m *Machine) ResolveType(v Value, s *Scope) Value {
	const maxDepth = 4
	for range maxDepth {
		text, isText := v.(value.String)
		if !isText {
			return v
		}
		if s == nil {
			break
		}
		if n := m.deferred[text.At]; n.Exists() && n.Text() == text.Text {
			v = m.evalType(n, s)
			continue
		}
		tree, err := pysource.Parse(&source.File{Text: "(" + strings.TrimSpace(text.Text) + "\n)"})
		if m.Heap.Budget.Work(100 + len(text.Text)); err != nil || tree.Root().HasError() {
			break
		}
		at, inner := m.At, *s
		m.At, inner.isPlaceless = text.At, true
		v = m.evalType(tree.Root().FirstNamed().FirstNamed(), &inner)
		m.At = at
	}
	return value.Unknownf(v.Span(), "this string is no type that can be looked up")
}

// withTypeParameters returns a scope in which the type parameters of a definition are declared.
func (m *Machine) withTypeParameters(definition syntax.Node, s *Scope) *Scope {
	parameters := definition.Field("type_parameters")
	if !parameters.Exists() {
		return s
	}
	s = m.newScope(comprehensionScope, s)
	for name := range parameters.Named() {
		for name.FirstNamed().Exists() {
			name = name.FirstNamed()
		}
		m.setName(name, value.Unknownf(name.Span(), "a type parameter is not evaluated"), s)
	}
	return s
}

// makesUnion reports whether a | b is a union of types.
func (m *Machine) makesUnion(a, b Value) bool {
	isType := func(v Value) bool {
		switch v := v.(type) {
		case *Class, *Alias:
			return true
		case *Instance:
			return !IsAbsent(m.findInClass(v.Class.MRO, "__is_type__"))
		}
		return false
	}
	return isType(a) || slices.ContainsFunc(value.Options(b), isType) || IsNone(a) != IsNone(b) && cmp.Or(value.UnknownOf(a), value.UnknownOf(b)) != nil
}

// NewAlias is origin[index]. It flattens nested unions, literals and Annotated, as typing does.
func (m *Machine) NewAlias(origin *Class, index Value) Value {
	t := &m.Types
	items := []value.Item{{Value: index}}
	var rest *value.Unknown
	if tuple, ok := index.(*value.Array); ok && tuple.Tag == t.Tuple {
		items, rest = m.Items(tuple)
	} else if choice, ok := index.(*value.Choice); ok && origin == t.Literal {
		return m.MapOptions(choice, func(option Value) Value { return m.NewAlias(origin, option) })
	}
	var args []value.Item
	isSet := origin == t.Union || origin == t.Literal
	for i, item := range items {
		parts := []value.Item{item}
		if inner, ok := item.Value.(*Alias); ok && inner.Origin == origin && inner.Args != nil && (isSet || origin == t.Annotated && i == 0) {
			parts, rest = inner.Args.Items(), cmp.Or(rest, inner.Args.Rest())
		}
		for _, part := range parts {
			if IsNone(part.Value) && origin == t.Union {
				part.Value = t.None
			}
			m.Heap.Budget.Work(len(args) / 16)
			if !isSet || !slices.ContainsFunc(args, func(arg value.Item) bool { return arg.If == nil && value.Same(arg.Value, part.Value) }) {
				args = append(args, value.Item{Value: part.Value, If: cmp.Or(item.If, part.If)})
			}
		}
	}
	if origin == t.Union && len(args) == 1 && rest == nil {
		return args[0].Value
	}
	return &Alias{At: m.At, Origin: origin, Args: m.Sequence(t.Tuple, args, rest)}
}

func (m *Machine) subscriptAlias(alias *Alias, index Value) Value {
	if alias.Args != nil {
		return m.Unknownf("an alias with type variables is not evaluated")
	}
	result := m.NewAlias(alias.Origin, index)
	if made, ok := result.(*Alias); ok {
		made.IsLegacy = true
	}
	return result
}
