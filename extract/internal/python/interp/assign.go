package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

func (m *Machine) evalAssignment(n syntax.Node, s *Scope) Value {
	var targets []syntax.Node
	right := n
	for ; right.Kind() == "assignment"; right = right.Field("right") {
		targets = append(targets, right.First())
	}
	var v Value = m.None()
	if right.Exists() {
		v = m.eval(right, s)
		for _, target := range targets {
			m.assign(target, v, s)
		}
	}
	if annotation := n.Field("type"); annotation.Exists() && s.kind == classScope && n.First().Kind() == "identifier" {
		if annotations, ok := m.Read(s.Vars, "__annotations__").(*value.Object); ok {
			annotations.Set(m.Heap, value.String{Text: n.First().Text(), At: m.span(n.First(), s)}, m.annotation(annotation, s))
		}
	}
	return v
}

func (m *Machine) assign(target syntax.Node, v Value, s *Scope) {
	if m.Ended() {
		return
	}
	switch kind := target.Kind(); {
	case kind == "identifier":
		m.setName(target, v, s)
	case kind == "attribute" || kind == "subscript":
		_, write := m.place(target, s)
		write(v)
	case kind == "as_pattern_target", kind == "list_splat_pattern", kind == "list_splat", kind == "parenthesized_expression",
		kind == "tuple_pattern" && target.NamedCount() == 1 && !target.Child(",").Exists():
		m.assign(target.FirstNamed(), v, s)
	default:
		m.Each(present(v), func(v Value) Value { m.unpack(slices.Collect(target.Named()), v, s); return v })
	}
}

// place evaluates the parts of a target once, and returns how to read and write it.
func (m *Machine) place(target syntax.Node, s *Scope) (read func() Value, write func(Value)) {
	switch target.Kind() {
	case "attribute":
		object, name := m.eval(target.First(), s), target.Field("attribute").Text()
		m.At = m.span(target, s)
		return func() Value { return m.GetAttr(object, name) }, func(v Value) { m.SetAttr(object, name, v) }
	case "subscript":
		object := m.eval(target.First(), s)
		index := m.evalIndex(target, s)
		m.At = m.span(target, s)
		return func() Value { return m.GetItem(object, index) }, func(v Value) { m.SetItem(object, index, v) }
	}
	return func() Value { return m.eval(target, s) }, func(v Value) { m.assign(target, v, s) }
}

func (m *Machine) unpack(targets []syntax.Node, v Value, s *Scope) {
	values, unknown := m.Values(v)
	parts, fits := m.spread(values, len(targets), slices.IndexFunc(targets, isSplat))
	if unknown == nil && !fits {
		m.Raise("ValueError", "%d values do not unpack into %d targets", len(values), len(targets))
		return
	}
	for i, target := range targets {
		if unknown != nil {
			m.assign(target, m.PartOf(v, unknown), s)
		} else {
			m.assign(target, parts[i], s)
		}
	}
}

// spread deals values out to some targets. The one at star, unless that is -1, takes a list of those left over.
func (m *Machine) spread(values []Value, targets, star int) (parts []Value, fits bool) {
	if star < 0 || len(values) < targets-1 {
		return values, star < 0 && len(values) == targets
	}
	end := len(values) - (targets - 1 - star)
	return slices.Concat(values[:star], []Value{m.List(values[star:end]...)}, values[end:]), true
}

func (m *Machine) evalAugmented(n syntax.Node, s *Scope) Value {
	read, write := m.place(n.First(), s)
	left := read()
	right, operator := m.eval(n.Field("right"), s), strings.TrimSuffix(n.Field("operator").Kind(), "=")
	m.At = m.span(n, s)
	result := m.Each(left, func(left Value) Value {
		if method := m.Special(left, "__i"+operatorName(operator)+"__"); method != nil {
			return m.Call(method, right)
		}
		if unknown, ok := left.(*value.Unknown); ok && m.parts[unknown] != nil {
			m.Escape(unknown, unknown)
		}
		return m.Binary(operator, left, right)
	})
	write(result)
	return result
}

func (m *Machine) delete(target syntax.Node, s *Scope) {
	switch target.Kind() {
	case "identifier":
		s.target(target.Text()).Delete(m.Heap, target.Text())
	case "attribute", "subscript":
		_, write := m.place(target, s)
		write(value.Undefined{})
	default:
		for part := range target.Named() {
			m.delete(part, s)
		}
	}
}
