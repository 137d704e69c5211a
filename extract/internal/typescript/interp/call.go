package interp

import (
	"cmp"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// Call calls any value with a receiver, which may be nil, and arguments.
func (m *Machine) Call(at source.Span, callee, this Value, args ...Value) Value {
	return m.Apply(callee, &Call{M: m, At: at, This: this, Args: args})
}

// Apply calls any value as a call describes.
func (m *Machine) Apply(callee Value, c *Call) Value { return m.apply(callee, c, syntax.Node{}) }

// apply is Apply with the expression that named the callee.
func (m *Machine) apply(callee Value, c *Call, name syntax.Node) Value {
	if m.Ended() {
		return m.Nothing()
	}
	spent := m.Heap.Budget.Enter(c.At)
	defer m.Heap.Budget.Leave()
	if spent != nil {
		return spent
	}
	if c.This == nil {
		c.This = value.Undefined{}
	}
	if m.OnApply != nil {
		return m.OnApply(callee, c, name)
	}
	return m.ApplyPlainly(callee, c, name)
}

// ApplyPlainly makes a call that OnApply lets pass.
func (m *Machine) ApplyPlainly(callee Value, c *Call, name syntax.Node) Value {
	switch callee := callee.(type) {
	case *value.Choice:
		return m.Each(m.present(callee), func(option Value) Value { return m.apply(option, c, name) })
	case *value.Unknown:
		return m.callUnknown(callee, c, name)
	case Callable:
		return callee.Invoke(c)
	case *Namespace:
		if callee.Call != nil {
			return m.apply(callee.Call, c, name)
		}
	}
	unknown := value.UnknownOf(m.TypeError(c.At, "%s is not a function", calleeName(name)))
	return m.apply(unknown, c, name)
}

// calleeName returns the last name in a callee, such as "push".
func calleeName(callee syntax.Node) string {
	switch callee = unwrap(callee); callee.Kind() {
	case "member_expression":
		return callee.Field("property").Text()
	case "identifier":
		return callee.Text()
	}
	return "this value"
}

// callSpan places a call. For a method it starts at the name, so that each call of a chain has its own place.
func callSpan(n, callee syntax.Node) source.Span {
	span := n.Span()
	if callee.Kind() == "member_expression" {
		span.Start = max(span.Start, callee.Field("property").Span().Start)
	}
	return span
}

// evalCall evaluates a call. See evalLink.
func (m *Machine) evalCall(n syntax.Node, s *scope) (Value, *value.Unknown) {
	callee := n.First()
	// The grammar reads "await f<T>()" as "(await f)<T>()", and "!f<T>()" likewise.
	if kind := callee.Kind(); kind == "await_expression" || kind == "unary_expression" {
		result, skipped := m.callWith(n, callee.FirstNamed(), s)
		if skipped != nil {
			result = m.Heap.Either(result, value.Undefined{}, skipped)
		}
		if kind == "await_expression" {
			return m.SuspendFor(result, n.Span()), nil
		}
		return m.unary(callee.First().Kind(), result, n.Span()), nil
	}
	return m.callWith(n, callee, s)
}

func (m *Machine) callWith(n, calleeNode syntax.Node, s *scope) (result Value, skipped *value.Unknown) {
	var this, callee Value
	switch inner := unwrap(calleeNode); inner.Kind() {
	case "member_expression", "subscript_expression":
		this, callee, skipped = m.evalMember(inner, s)
	case "super":
		return m.callSuper(m.arguments(n, calleeNode, s), s), nil
	case "import":
		return m.dynamicImport(m.arguments(n, calleeNode, s), s.frame.module), nil
	default:
		if inner.Text() == "eval" && s.lookup("eval") == nil {
			return m.skipEval(n, s), nil
		}
		callee, skipped = m.evalLink(calleeNode, s)
	}
	if callee, skipped = m.optional(calleeNode, callee, skipped); callee == nil {
		return nil, skipped
	}
	m.When(skipped, func() {
		c := m.arguments(n, calleeNode, s)
		c.isAwaited = n.Parent().Kind() == "await_expression"
		if _, ok := this.(*value.Choice); !ok {
			c.This = this
			result = m.apply(callee, c, calleeNode)
			return
		}
		result = m.callOnEach(this.(*value.Choice), callee, c, calleeNode)
	})
	return cmp.Or[Value](result, m.Nothing()), skipped
}

// callOnEach calls a method on a choice, pairing each receiver with its own method.
func (m *Machine) callOnEach(receivers *value.Choice, callee Value, c *Call, name syntax.Node) Value {
	property := unwrap(name).Field("property")
	present := m.present(receivers)
	if visitsItems(property.Text()) {
		present = m.asOneList(present)
	}
	return m.Each(present, func(this Value) Value {
		one, method := *c, callee
		if one.This = this; property.Exists() {
			method = m.Get(this, keyOf(property))
		} else if _, known := callee.(*Function); !known && value.UnknownOf(callee) != nil {
			method = m.PartOf(this, value.UnknownOf(callee))
		}
		return m.apply(method, &one, name)
	})
}

func (m *Machine) arguments(n, callee syntax.Node, s *scope) *Call {
	// Most calls have few arguments, which then share the call's allocation.
	call := &struct {
		Call
		args [3]Value
	}{Call: Call{M: m, At: callSpan(n, callee)}}
	c, list := &call.Call, n.Field("arguments")
	if list.Kind() == "template_string" {
		c.Args = m.templateArguments(list, s)
		return c
	}
	c.Args = call.args[:0]
	for argument := range list.Named() {
		if argument.Kind() != "spread_element" {
			c.addItem(value.Item{Value: m.eval(argument, s)})
			continue
		}
		items, rest := m.Items(m.eval(argument.FirstNamed(), s), argument.Span())
		if m.Heap.Budget.Allocate(len(items) * 16) {
			c.add(items, rest)
		}
	}
	return c
}

func (m *Machine) evalNew(n syntax.Node, s *scope) Value {
	name := n.Field("constructor")
	class := m.eval(name, s)
	c := m.arguments(n, syntax.Node{}, s)
	return m.Each(class, func(class Value) Value { return m.construct(class, c, name) })
}

func (m *Machine) construct(class Value, c *Call, name syntax.Node) Value {
	if m.Stopped() {
		return cmp.Or(m.Heap.Budget.Spent(), m.Nothing())
	}
	switch class := class.(type) {
	case Constructor:
		return class.Construct(c)
	case *value.Unknown:
		return m.apply(class, c, name)
	case *Namespace:
		if class.New != nil {
			return m.apply(class.New, c, name)
		}
	}
	return m.apply(c.Unknownf("constructing this value is not modelled"), c, name)
}
