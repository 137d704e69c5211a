package interp

import (
	"strings"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// A reference is a variable or a member, with the object and key already evaluated.
type reference struct {
	m           *Machine
	node        syntax.Node
	scope       *scope
	object, key Value
}

// unwrap looks through parentheses and the type syntax that has no effect on a value.
func unwrap(n syntax.Node) syntax.Node {
	for {
		switch n.Kind() {
		case "parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "instantiation_expression":
			n = n.FirstNamed()
		case "type_assertion":
			n = n.FirstNamed().NextNamed()
		default:
			return n
		}
	}
}

func (m *Machine) reference(n syntax.Node, s *scope) reference {
	r := reference{m: m, node: unwrap(n), scope: s}
	if kind := r.node.Kind(); kind == "member_expression" || kind == "subscript_expression" {
		r.object = m.eval(r.node.Field("object"), s)
		r.key = m.memberKey(r.node, s)
	}
	return r
}

func (r reference) get() Value {
	if r.object == nil {
		return r.m.eval(r.node, r.scope)
	}
	return r.m.Index(r.object, r.key, r.node.Span())
}

func (r reference) set(v Value) Value {
	if r.object != nil {
		r.m.Set(r.object, r.key, v)
	} else if cell := r.scope.lookup(r.node.Text()); cell == nil || cell.Get() == nil {
		r.m.write(r.node, v, r.scope)
	} else if cell.IsConstant() {
		r.m.TypeError(r.node.Span(), "the constant %s is assigned to", r.node.Text())
	} else if !r.m.Ended() {
		if cell.Set(r.m.Heap, v); r.m.Tracer != nil {
			r.m.Tracer.Overwrite(eval.Slot{Cell: cell})
		}
	}
	return v
}

// assignPattern is bind for an assignment, which unlike a declaration throws at a constant.
func (m *Machine) assignPattern(pattern syntax.Node, v Value, s *scope) {
	for _, name := range patternNames(pattern) {
		if cell := s.lookup(name); cell != nil && cell.IsConstant() {
			m.TypeError(pattern.Span(), "the constant %s is assigned to", name)
			return
		}
	}
	m.bind(pattern, v, s)
}

func (m *Machine) evalAssignment(n syntax.Node, s *scope) Value {
	left := n.Field("left")
	if kind := left.Kind(); kind == "object_pattern" || kind == "array_pattern" {
		v := m.eval(n.Field("right"), s)
		m.assignPattern(left, v, s)
		return v
	}
	return m.reference(left, s).set(m.eval(n.Field("right"), s))
}

func (m *Machine) evalCompoundAssignment(n syntax.Node, s *scope) Value {
	r := m.reference(n.Field("left"), s)
	operator, old := strings.TrimSuffix(n.Field("operator").Kind(), "="), r.get()
	if isLogical(operator) {
		return m.logical(operator, old, func() Value { return r.set(m.eval(n.Field("right"), s)) })
	}
	return r.set(m.Binary(operator, old, m.eval(n.Field("right"), s), n.Span()))
}

func (m *Machine) evalUpdate(n syntax.Node, s *scope) Value {
	r, operator := m.reference(n.Field("argument"), s), n.Field("operator")
	old := m.ToNumber(r.get(), n.Span())
	updated := r.set(m.Binary(operator.Kind()[:1], old, value.Number{Float: 1}, n.Span()))
	if n.First() == operator {
		return updated
	}
	return old
}

func (m *Machine) evalDelete(n syntax.Node, s *scope) Value {
	if r := m.reference(n, s); r.object != nil {
		m.Delete(r.object, r.key, n.Span())
	}
	return value.Bool{True: true, At: n.Span()}
}
