package interp

import (
	"cmp"

	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// eval evaluates an expression.
func (m *Machine) eval(n syntax.Node, s *scope) Value {
	v, skipped := m.evalLink(n, s)
	if skipped != nil {
		return m.Heap.Either(v, value.Undefined{At: n.Span()}, skipped)
	}
	return v
}

// evalLink evaluates one link of an optional chain. Where a "?." may have cut the
// chain short, skipped says why; v is the value otherwise, or nil when it surely did.
func (m *Machine) evalLink(n syntax.Node, s *scope) (v Value, skipped *value.Unknown) {
	if m.Ended() {
		return m.Nothing(), nil
	}
	if spent := m.Heap.Budget.Enter(n.Span()); spent != nil {
		m.Heap.Budget.Leave()
		return spent, nil
	}
	switch kind := n.Kind(); kind {
	case "identifier", "shorthand_property_identifier":
		v = m.read(n, s)
	case "binary_expression":
		v = m.evalBinary(n, s)
	case "member_expression", "subscript_expression":
		_, v, skipped = m.evalMember(n, s)
	case "call_expression":
		v, skipped = m.evalCall(n, s)
	case "non_null_expression":
		v, skipped = m.evalLink(n.FirstNamed(), s)
	default:
		if v = m.literal(n, kind, s); v == nil {
			v = m.operation(n, kind, s)
		}
	}
	m.Heap.Budget.Leave()
	return v, skipped
}

// literal evaluates the expressions that write a value down, and returns nil for others.
func (m *Machine) literal(n syntax.Node, kind string, s *scope) Value {
	switch kind {
	case "string":
		return value.Box(m.Heap, stringOf(n))
	case "object":
		return m.evalObject(n, s)
	case "array":
		return m.evalArray(n, s)
	case "number":
		return numberOf(n)
	case "true", "false":
		return value.Box(m.Heap, value.Bool{True: kind == "true", At: n.Span()})
	case "null":
		return value.Box(m.Heap, value.Null{At: n.Span()})
	case "undefined":
		return value.Box(m.Heap, value.Undefined{At: n.Span()})
	case "template_string":
		return m.evalTemplate(n, s)
	case "regex":
		return &RegExp{At: n.Span(), Source: n.Field("pattern").Span().Text(), Flags: n.Field("flags").Text()}
	case "this", "super":
		return s.frame.this
	case "arrow_function", "function_expression", "generator_function":
		return m.evalFunction(n, s)
	case "class":
		return m.evalClass(n, s)
	}
	return nil
}

func (m *Machine) operation(n syntax.Node, kind string, s *scope) Value {
	switch kind {
	case "parenthesized_expression", "as_expression", "satisfies_expression", "type_assertion", "instantiation_expression":
		return m.eval(unwrap(n), s)
	case "unary_expression":
		// The file has the true operator, where the parsed text was repaired.
		if operator := n.First().Span().Text(); operator != "delete" {
			return m.unary(operator, m.eval(n.Field("argument"), s), n.Span())
		}
		return m.evalDelete(n.Field("argument"), s)
	case "ternary_expression":
		return m.branch(n.Field("condition"), s, func(truth bool) Value {
			if truth {
				return m.eval(n.Field("consequence"), s)
			}
			return m.eval(n.Field("alternative"), s)
		})
	case "assignment_expression":
		return m.evalAssignment(n, s)
	case "augmented_assignment_expression":
		return m.evalCompoundAssignment(n, s)
	case "update_expression":
		return m.evalUpdate(n, s)
	case "new_expression":
		return m.evalNew(n, s)
	case "await_expression":
		return m.SuspendFor(m.eval(n.FirstNamed(), s), n.Span())
	case "yield_expression":
		return m.evalYield(n, s)
	case "sequence_expression":
		var last Value = m.Nothing()
		for part := range n.Named() {
			last = m.eval(part, s)
		}
		return last
	case "internal_module":
		m.execNamespace(n, s)
		return value.Undefined{}
	case "private_property_identifier":
		return keyOf(n)
	case "import", "meta_property":
		if n.Text() != "new.target" {
			return s.frame.module.meta(m, kind == "import")
		}
	}
	return unsupported(n)
}

func (m *Machine) evalBinary(n syntax.Node, s *scope) Value {
	operator := n.Field("operator").Kind()
	if isLogical(operator) {
		return m.evalLogical(n, operator, s)
	}
	return m.Binary(operator, m.eval(n.Field("left"), s), m.eval(n.Field("right"), s), n.Span())
}

func (m *Machine) memberKey(n syntax.Node, s *scope) Value {
	if n.Kind() == "member_expression" {
		return value.Box(m.Heap, keyOf(n.Field("property")))
	}
	return m.eval(n.Field("index"), s)
}

// evalMember evaluates a.b or a[b], and returns the object too. See evalLink.
func (m *Machine) evalMember(n syntax.Node, s *scope) (object, member Value, skipped *value.Unknown) {
	left := n.First()
	object, skipped = m.evalLink(left, s)
	if object, skipped = m.optional(left, object, skipped); object == nil {
		return nil, nil, skipped
	}
	switch {
	case left.Kind() == "super":
		return object, m.superMember(m.memberKey(n, s), s), nil
	case n.Kind() == "member_expression":
		return object, m.Get(object, keyOf(n.Field("property"))), skipped
	}
	return object, m.Index(object, m.memberKey(n, s), n.Span()), skipped
}

// optional applies the "?." that follows a node, if there is one, to the node's value.
func (m *Machine) optional(n syntax.Node, v Value, skipped *value.Unknown) (Value, *value.Unknown) {
	if next := n.Next().Kind(); v == nil || next != "optional_chain" && next != "?." {
		return v, skipped
	}
	present := value.Keep(v, func(option Value) bool { return !IsNullish(option) })
	if len(value.Options(present)) < len(value.Options(v)) || present == nil {
		skipped = cmp.Or(skipped, value.UnknownOf(v), m.Nothing())
	}
	return present, skipped
}
