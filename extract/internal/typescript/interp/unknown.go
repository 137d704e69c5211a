package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// PartOf returns an unknown that may be v or any part of it. Whatever changes
// the unknown, or hands it to unknown code, makes v untrusted.
func (m *Machine) PartOf(v Value, unknown *value.Unknown) *value.Unknown {
	if isPrimitive(v) {
		return unknown
	}
	part := *unknown
	if m.Tracer != nil {
		m.Tracer.OnDone(func() { delete(m.parts, &part) })
	}
	m.parts[&part] = m.Heap.Either(v, m.parts[unknown], unknown)
	return &part
}

// Escape records that unknown code may change a value and all that it holds.
func (m *Machine) Escape(v Value, unknown *value.Unknown) {
	if m.Ended() {
		return
	}
	m.Heap.Escape(v, unknown)
	for _, option := range value.Options(v) {
		if part, ok := option.(*value.Unknown); ok && m.parts[part] != nil {
			m.Escape(m.parts[part], unknown)
		}
	}
}

func (m *Machine) escapeArguments(c *Call, unknown *value.Unknown) {
	for _, arg := range c.Args {
		m.Escape(arg, unknown)
	}
	for _, arg := range c.uncertain {
		m.Escape(arg.Value, unknown)
	}
}

// callUnknown does what can be told of a call of unknown code.
func (m *Machine) callUnknown(callee *value.Unknown, c *Call, node syntax.Node) Value {
	name := calleeName(node)
	if m.OnUnknownCall != nil {
		if result := m.OnUnknownCall(name, c); result != nil {
			return result
		}
	}
	trust := trustIn(node)
	if trust == logs || m.callAnyOf(callee, c, node) {
		return callee
	}
	switch work, isWork := c.Arg(max(len(c.Args)-1, 0)).(*Function); {
	case trust == traces && isWork:
		return m.Call(c.At, work, nil, callee)
	case trust == chains && isWork:
		m.chainUnknown(name, callee, c)
		return callee
	case trust == binds && len(c.Args) == 1 && !isPrimitive(c.Args[0]) && value.UnknownOf(c.Args[0]) == nil:
		// Binding changes nothing. What the call of the result may change is told then.
		return Func(func(later *Call) Value { return m.Apply(callee, later.After(c.With(c.Args[0], nil, nil))) })
	}
	if !m.readers[callee] {
		m.handOver(c, name, callee)
	}
	switch trust {
	case listens:
		m.Listen(c, callee)
	case emits:
		m.Emit(c)
	}
	for _, arg := range c.Args {
		if trust == listens || trust == routes {
			m.Later(arg, callee)
		} else if callback, ok := arg.(*Function); ok {
			m.callBack(callback, callee)
		}
	}
	m.MayThrow(callee)
	return callee
}

// handOver records that unknown code may change the receiver and the arguments of a call.
func (m *Machine) handOver(c *Call, name string, callee *value.Unknown) {
	this, isUnknown := c.This.(*value.Unknown)
	getsThis := !isUnknown && m.Base(c.This) == c.This || m.parts[this] != nil && m.mayChangeReceiver(name)
	if !getsThis && len(c.Args)+len(c.uncertain) == 0 {
		return
	}
	unknown := value.HandedTo(c.At, "it", name, callee)
	if getsThis {
		m.Escape(c.This, unknown)
	}
	m.escapeArguments(c, unknown)
}

// chainUnknown runs the callbacks that are given to then, catch or finally of an unknown promise.
func (m *Machine) chainUnknown(method string, promise *value.Unknown, c *Call) {
	for i, callback := range c.Args {
		var condition *value.Unknown
		if method == "catch" || i > 0 {
			condition = promise
		}
		if _, ours := callback.(*Function); ours {
			m.When(condition, func() {
				m.Spawn(callback, c, func() Value { return m.Call(c.At, callback, nil, m.SuspendFor(promise, c.At)) })
			})
		}
	}
}

// callBack runs a function as unknown code might: with any arguments, any number of times.
func (m *Machine) callBack(callback *Function, unknown *value.Unknown) {
	if !m.isRunning(callback) && !callback.IsClass() {
		m.Repeat(unknown, func() { m.callBackOnce(callback, unknown) })
	}
}

func (m *Machine) isRunning(fn *Function) bool {
	for frame := m.Frame(); frame != nil; frame = frame.Caller {
		if m.Heap.Budget.Work(1); frame.Code == Value(fn.node) {
			return true
		}
	}
	return false
}

// callBackOnce takes an async callback to finish, since the code that calls it decides what waits for it.
func (m *Machine) callBackOnce(callback *Function, unknown *value.Unknown) {
	m.Attempt(func() {
		for _, result := range value.Options(m.Apply(callback, m.UnknownCall(callback, unknown))) {
			if promise, ok := result.(*Promise); ok {
				m.Heap.JoinTask(promise.task)
			}
		}
	})
}

// UnknownCall returns a call of a function in which nothing is known.
func (m *Machine) UnknownCall(fn *Function, unknown *value.Unknown) *Call {
	return &Call{M: m, At: fn.Span(), This: unknown, Rest: unknown, open: unknown}
}

// mayChangeReceiver reports whether a method with some name may change the value that it is called on.
func (m *Machine) mayChangeReceiver(name string) bool {
	if changesReceiver(name) {
		return true
	}
	m.Heap.Budget.Work(len(m.functions) / 64)
	return slices.ContainsFunc(m.functions, func(f *Function) bool {
		return f.home != nil && f.node.Field("name").Text() == name && changesThis(f.node)
	})
}

// changesThis reports whether a method assigns to a member of "this", or adds to or removes from one.
func changesThis(method syntax.Node) (changes bool) {
	method.Walk(func(n syntax.Node) bool {
		target := assigned(n)
		if n.Kind() == "call_expression" && changesReceiver(calleeName(n.First())) {
			target = n.First().Field("object")
		}
		changes = changes || strings.HasPrefix(target.Text(), "this.")
		return !changes
	})
	return changes
}
