package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// patternNames lists the variables that a pattern binds.
func patternNames(pattern syntax.Node) (names []string) {
	pattern.Walk(func(n syntax.Node) bool {
		if n != pattern && (n.FieldName() == "key" || n.FieldName() == "right") {
			return false
		}
		if kind := n.Kind(); kind == "identifier" || kind == "shorthand_property_identifier_pattern" {
			names = append(names, n.Text())
		} else if kind == "member_expression" || kind == "subscript_expression" {
			return false
		}
		return true
	})
	return names
}

// bind assigns a value to a pattern, a variable or a member.
func (m *Machine) bind(pattern syntax.Node, v Value, s *scope) {
	spent := m.Heap.Budget.Enter(pattern.Span())
	defer m.Heap.Budget.Leave()
	switch kind := pattern.Kind(); {
	case kind == "identifier", kind == "shorthand_property_identifier_pattern":
		m.write(pattern, v, s)
	case spent != nil, m.Ended():
	case kind == "assignment_pattern", kind == "object_assignment_pattern":
		m.bind(pattern.Field("left"), m.orDefault(v, pattern.Field("right"), s), s)
	case kind == "object_pattern":
		m.bindObject(pattern, v, s)
	case kind == "array_pattern":
		m.bindArray(pattern, v, s)
	default:
		m.reference(pattern, s).set(v)
	}
}

func (m *Machine) orDefault(v Value, fallback syntax.Node, s *scope) Value {
	if !fallback.Exists() {
		return v
	}
	return m.Each(v, func(option Value) Value {
		switch option := option.(type) {
		case value.Undefined:
			return m.eval(fallback, s)
		case *value.Unknown:
			return m.logical("??", option, func() Value { return m.eval(fallback, s) })
		}
		return option
	})
}

func (m *Machine) bindObject(pattern syntax.Node, from Value, s *scope) {
	var taken []string
	var unknown *value.Unknown
	for part := range pattern.Named() {
		var key Value
		target := part
		switch part.Kind() {
		case "rest_pattern":
			m.bind(part.FirstNamed(), m.restObject(part, from, taken, unknown), s)
			continue
		case "pair_pattern":
			key, target = m.propertyKey(part.Field("key"), s), part.Field("value")
		case "object_assignment_pattern":
			key = keyOf(part.Field("left"))
		default:
			key = keyOf(part)
		}
		if text, ok := key.(value.String); ok {
			taken = append(taken, text.Text)
		} else {
			unknown = value.UnknownOf(key)
		}
		m.bind(target, m.unpack(from, key, part, target, s), s)
	}
}

func (m *Machine) restObject(n syntax.Node, from Value, taken []string, unknown *value.Unknown) Value {
	if unknown != nil {
		return m.PartOf(from, unknown)
	}
	return m.Each(from, func(from Value) Value {
		entries, rest := m.Entries(from)
		object := m.Heap.NewObject(n.Span())
		m.Assign(object, slices.DeleteFunc(slices.Clone(entries), func(e value.Entry) bool {
			return slices.Contains(taken, e.Key.Text)
		}), rest.Without(taken...))
		return object
	})
}

func (m *Machine) bindArray(pattern syntax.Node, from Value, s *scope) {
	m.Each(from, func(from Value) Value {
		m.mayStopEarly(from)
		list := &Call{M: m, At: pattern.Span(), Args: make([]Value, 0, pattern.NamedCount())}
		if list.add(m.Items(from, pattern.Span())); list.Rest != nil {
			list.Rest = m.PartOf(from, list.Rest)
		}
		position := 0
		for part := range pattern.Children() {
			switch {
			case part.Kind() == ",":
				position++
			case part.Kind() == "rest_pattern":
				items, rest := list.All(position)
				m.bind(part.FirstNamed(), m.NewList(part.Span(), items, rest), s)
			case part.IsNamed():
				m.bind(part, list.Arg(position), s)
			}
		}
		return value.Undefined{}
	})
}
