package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// PartOf returns an unknown that may be v or any part of it. Whatever changes
// the unknown, or hands it to unknown code, makes v untrusted.
func (m *Machine) PartOf(v Value, cause *value.Unknown) *value.Unknown {
	if isPrimitive(v) {
		return cause
	}
	part := *cause
	m.parts[&part] = m.Heap.Either(v, m.parts[cause], cause)
	return &part
}

// Escape records that unknown code may change a value and all that it holds.
func (m *Machine) Escape(v Value, cause *value.Unknown) {
	if m.Ended() {
		return
	}
	m.Heap.Escape(v, cause)
	for _, option := range value.Options(v) {
		if unknown, ok := option.(*value.Unknown); ok && m.parts[unknown] != nil {
			m.Escape(m.parts[unknown], cause)
		}
	}
}

func (m *Machine) escapeArguments(c *Call, cause *value.Unknown) {
	args, _ := c.All(0)
	for _, arg := range args {
		m.Escape(arg.Value, cause)
	}
}

// rootReason shortens a reason that is built on another, so that chains of them stay readable.
func rootReason(unknown *value.Unknown) string {
	const separator = "not known: "
	if i := strings.LastIndex(unknown.Reason, separator); i >= 0 {
		return unknown.Reason[i+len(separator):]
	}
	return unknown.Reason
}

// callUnknown does what can be told of a call of unknown code.
func (m *Machine) callUnknown(callee *value.Unknown, c *Call, node syntax.Node) Value {
	name := calleeName(node)
	if m.OnUnknownCall != nil {
		if result := m.OnUnknownCall(name, c); result != nil {
			return result
		}
	}
	if isLogging(node, name) || m.callAnyOf(callee, c, node) {
		return callee
	}
	if m.readers[callee] {
		m.MayThrow(callee)
		return callee
	}
	switch name {
	case "then", "finally":
		if callback, ok := c.Arg(0).(*Function); ok {
			m.Async(c.At, func() Value { return m.Call(c.At, callback, nil, callee) })
		}
		return callee
	case "catch":
		return callee
	case "startActiveSpan", "startSpan": // tracing runs the work once, and hands on its result
		if work, ok := c.Arg(max(len(c.Args)-1, 0)).(*Function); ok {
			return m.Call(c.At, work, nil, callee)
		}
	case "includes", "has", "indexOf", "join", "test", "json", "send", "write", "end", "stringify", "inspect":
		return callee
	case "bind":
		// Binding changes nothing. What the call of the result may change is told then.
		if len(c.Args) == 1 && !isPrimitive(c.Args[0]) && value.UnknownOf(c.Args[0]) == nil {
			return Func(func(later *Call) Value { return m.Apply(callee, later.After(c.With(c.Args[0], nil, nil))) })
		}
	case "concat":
		args, _ := c.All(0)
		return m.PartOf(m.NewList(c.At, args, nil), callee)
	}
	cause := c.Unknownf("it is handed to %s, which may change it and is not known: %s", name, rootReason(callee))
	if _, unknown := c.This.(*value.Unknown); !unknown && m.Base(c.This) == c.This || isMutator(name) {
		m.Escape(c.This, cause)
	}
	m.escapeArguments(c, cause)
	for _, arg := range c.Args {
		if isListener(name) {
			m.Later(arg, callee)
		} else if callback, ok := arg.(*Function); ok {
			m.callBack(callback, callee)
		}
	}
	m.MayThrow(callee)
	return callee
}

// callBack runs a function as unknown code might: with any arguments, any number of times.
func (m *Machine) callBack(callback *Function, cause *value.Unknown) {
	for frame := m.Frame(); frame != nil; frame = frame.Caller {
		if m.Heap.Budget.Work(1); frame.Code == Value(callback.node) {
			return
		}
	}
	if !callback.IsClass() {
		m.Repeat(cause, func() { m.Attempt(func() { m.Apply(callback, m.UnknownCall(callback, cause)) }) })
	}
}

// UnknownCall returns a call of a function in which nothing is known.
func (m *Machine) UnknownCall(fn *Function, cause *value.Unknown) *Call {
	return &Call{M: m, At: fn.Span(), This: cause, Rest: cause, open: cause}
}

func isLogging(callee syntax.Node, name string) bool {
	if slices.Contains([]string{"log", "debug", "info", "warn", "warning", "error", "trace", "fatal", "verbose", "logger"}, name) {
		return true
	}
	owner := strings.ToLower(calleeName(callee.Field("object")))
	return owner == "log" || owner == "console" || strings.HasSuffix(owner, "logger")
}

func isMutator(name string) bool {
	return slices.Contains([]string{"push", "pop", "shift", "unshift", "splice", "fill", "set", "add", "delete", "clear"}, name)
}

// isListener reports whether a method keeps its callback for an event or a request.
func isListener(name string) bool {
	return slices.Contains([]string{"on", "once", "addListener", "addEventListener", "get", "post", "put", "delete", "all", "use"}, name)
}
