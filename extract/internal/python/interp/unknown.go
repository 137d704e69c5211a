package interp

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/lang/pysource"
)

// Origin returns the dotted name of an unknown that comes from an installed package, or "".
// What a call of it gives has "()" added, as in "boto3.client().put_object".
func (m *Machine) Origin(unknown *value.Unknown) string { return m.origins[unknown] }

// Package returns the top-level package that an unknown comes from, or "".
func (m *Machine) Package(unknown *value.Unknown) string {
	origin := m.origins[unknown]
	return origin[:max(strings.IndexAny(origin+".", ".("), 0)]
}

func (m *Machine) isStandard(unknown *value.Unknown) bool {
	name := m.Package(unknown)
	return name != "" && pysource.IsStandard(name)
}

func (m *Machine) unknownAttr(unknown *value.Unknown, name string) Value {
	const maxLength = 200
	switch origin := m.origins[unknown]; {
	case origin == "" || len(origin) > maxLength:
		return unknown.Part()
	case !strings.Contains(origin, "("):
		return m.External(origin + "." + name)
	default:
		return m.derived(unknown, "."+name)
	}
}

// derived returns an unknown that comes from the same package as another, by one more step.
func (m *Machine) derived(from *value.Unknown, step string) *value.Unknown {
	unknown := from.MovedTo(m.At)
	m.origins[unknown] = m.origins[from] + step
	if whole := m.parts[from]; whole != nil {
		m.parts[unknown] = whole
	}
	return unknown
}

// PartOf returns an unknown that may be v or any part of it. Whatever changes the unknown changes v.
func (m *Machine) PartOf(v Value, unknown *value.Unknown) *value.Unknown {
	if value.IsScalar(v) {
		return unknown
	}
	part := *unknown
	m.parts[&part] = m.Heap.Either(v, m.parts[unknown], unknown)
	return &part
}

// summarize stands for a variable that may hold any of many values, as one does after a loop with a continue.
func (m *Machine) summarize(options []Value, unknown *value.Unknown) *value.Unknown {
	summary := unknown.MovedTo(unknown.At)
	m.parts[summary] = &value.Choice{Options: options, Cause: unknown}
	return summary
}

// Escape records that unknown code may change a value and all that it holds.
func (m *Machine) Escape(v Value, unknown *value.Unknown) {
	if m.Ended() {
		return
	}
	m.Heap.Escape(v, unknown)
	for _, option := range value.Options(v) {
		if part, ok := option.(*value.Unknown); ok && m.parts[part] != nil {
			whole := m.parts[part]
			delete(m.parts, part) // against cycles
			m.Escape(whole, unknown)
			m.parts[part] = whole
		}
	}
}

// storeInUnknown accounts for a write to an attribute or item of an unknown.
func (m *Machine) storeInUnknown(target *value.Unknown, v Value) {
	m.Escape(target, value.Because(m.At, "this assignment may change it, and its target is not known: ", target))
	m.handOver(v)
}

// handOver notes the code in a value that unknown code receives, and may run.
func (m *Machine) handOver(v Value) {
	for _, option := range value.Options(v) {
		switch option := option.(type) {
		case *Function, *Method, *Coroutine:
			m.Callbacks = append(m.Callbacks, option)
		case *Instance:
			if _, isPartial := option.Attrs.Lookup("func"); isPartial && option.Class.IsModel {
				m.Callbacks = append(m.Callbacks, option)
			}
		case *value.Array:
			for _, item := range option.Items() {
				if _, nested := item.Value.(*value.Array); !nested && value.UnknownOf(item.Value) == nil {
					m.handOver(item.Value)
				}
			}
		}
	}
}

// CallUnknown does what can be told of a call of unknown code.
func (m *Machine) CallUnknown(callee *value.Unknown, c *Call) Value {
	if m.OnUnknownCall != nil {
		if result := m.OnUnknownCall(callee, c.Name, c); result != nil {
			return result
		}
	}
	pkg, result := m.Package(callee), callee
	if pkg != "" {
		result = m.derived(callee, "()")
	}
	if _, isFunction := c.Arg(0).(*Function); (c.IsDecoration || isFunction && len(c.Args) == 1) && keepsSignature(m.origins[callee], pkg) {
		return c.Args[0]
	}
	if c.IsDecoration {
		return m.decorateUnknown(callee, c)
	}
	if isLogging(pkg, c.Name) || isPureMethod(c.Name) && !slices.ContainsFunc(c.All(), isObject) {
		return result
	}
	unknown := value.HandedTo(m.At, "it", cmp.Or(c.Name, "code"), callee)
	if !keepsReceiver(c.Name) {
		m.Escape(callee, unknown)
	}
	for _, arg := range c.All() {
		m.handOver(arg)
		switch {
		case callee.IsSetting, m.isStandard(callee) && !changesArguments(pkg) && !sharesArguments(pkg):
		case sharesArguments(pkg) && !value.IsScalar(arg):
			m.parts[result] = m.Heap.Either(m.parts[result], arg, callee)
		default:
			m.Escape(arg, unknown)
		}
	}
	m.MayRaise(result)
	return result
}

// decorateUnknown keeps what is known of a definition that an unknown decorator may have changed or replaced.
func (m *Machine) decorateUnknown(decorator *value.Unknown, c *Call) Value {
	unknown := value.Because(m.At, "this decorator may change it, and is not known: ", decorator)
	switch target := c.Args[0].(type) {
	case *Function:
		m.handOver(target)
		wrapped := *target
		wrapped.Unknown = cmp.Or(target.Unknown, unknown)
		return &wrapped
	case *Class:
		target.Unknown = cmp.Or(target.Unknown, unknown)
		return target
	}
	if slices.ContainsFunc(value.Options(c.Args[0]), isCode) {
		m.handOver(c.Args[0])
	}
	return unknown
}

// isObject reports whether a value is an instance that is more than a string or a number, so that no method of those would take it.
func isObject(v Value) bool {
	_, isInstance := Plain(v).(*Instance)
	return isInstance
}
