package interp

import (
	"slices"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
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
