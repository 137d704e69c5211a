package interp

import (
	"slices"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// A session is a call that made a server and connected it.
type session struct {
	inputs    []Value
	iteration *eval.Iteration
}

// invokeOnce runs a call, unless it would only repeat an earlier session. The routes of
// an HTTP server all lead to one function that builds the server, and that is most of the work.
func (m *Machine) invokeOnce(f *Function, c *Call) Value {
	if m.running != nil {
		return m.invoke(f, c) // this is start-up
	}
	for _, earlier := range m.sessions[f.node] {
		if !earlier.iteration.Superseded() && slices.EqualFunc(earlier.inputs, m.inputsOf(f, c), isAlike) {
			return c.Unknownf("it comes from a call that was evaluated for an earlier request")
		}
	}
	made, connected := m.Skipping.Servers()
	result := m.invoke(f, c)
	if madeNow, connectedNow := m.Skipping.Servers(); madeNow > made && connectedNow > connected {
		m.sessions[f.node] = append(m.sessions[f.node], session{m.inputsOf(f, c), m.Iteration()})
	}
	return result
}

// inputsOf returns the receiver and the arguments of a call, and the variables around the function that it names.
func (m *Machine) inputsOf(f *Function, c *Call) []Value {
	s := f.site(c.This)
	inputs := append([]Value{s.this}, c.Args...)
	for _, use := range m.mentionsOf(s.code).outer {
		if cell := s.scope.lookup(use.root.Text()); cell != nil {
			inputs = append(inputs, cell.Get())
		}
	}
	return inputs
}

func isAlike(a, b Value) bool {
	_, aIsUnknown := a.(*value.Unknown)
	_, bIsUnknown := b.(*value.Unknown)
	return value.Same(a, b) || aIsUnknown && bIsUnknown
}

// readsWhatChanged reports whether some code reads a scalar, or the size of a container, that depends on a condition.
func (m *Machine) readsWhatChanged(s site, condition *value.Unknown) bool {
	return slices.ContainsFunc(m.mentionsOf(s.code).outer, func(use mention) (isChanged bool) {
		if use.isAssigned() && use.node.Parent().Parent().Kind() == "expression_statement" {
			return false
		}
		for n := use.node; n != s.code; n = n.Parent() {
			if isFunction(n.Kind()) { // if that bears on the server, it is a builder itself
				return false
			}
		}
		var first Value
		m.resolveMention(s, use, func(_, v Value, rest []string) {
			if _, isObject := v.(*value.Object); len(rest) == 1 && !isObject && !IsNullish(v) && (rest[0] == "length" || rest[0] == "size") {
				isChanged = isChanged || value.UnknownOf(v) == nil && value.UnknownOf(m.Get(v, value.String{Text: rest[0]})) == condition
			} else if isPrimitive(v) {
				isChanged = isChanged || first != nil && !value.Same(first, v) && isAssignedIn(s.code, use)
				first = v
			}
		})
		return isChanged
	})
}

// isAssignedIn reports whether any function of the file of some code assigns to what a mention names.
func isAssignedIn(code syntax.Node, use mention) bool {
	name := use.root.Text()
	if len(use.keys) > 0 {
		name = "." + use.keys[len(use.keys)-1]
	}
	return changesIn(code.Span().File)[name]&eval.Assigned != 0
}
