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

// readsAny reports whether some code reads a value that passes a test, or a container that holds one.
func (m *Machine) readsAny(sites map[site]bool, test func(Value) bool) (reads bool) {
	r := m.newReach(true)
	for s := range sites {
		for _, use := range m.mentionsOf(s.code).outer {
			if use.isOnlyWritten() || use.isInFunctionOf(s.code) { // if that function has run, it is a site itself
				continue
			}
			m.resolveMention(s, use, func(owner, v Value, rest []string) {
				_, isObject := v.(*value.Object)
				_, isFunction := v.(*Function)
				reads = reads || test(v) || test(m.OwnMembers(v)) || !isFunction && test(m.OwnMembers(owner))
				if !isObject || len(rest) == 0 {
					r.expose(v)
				}
			})
		}
	}
	return reads || slices.ContainsFunc(r.exposed, test)
}

// isOnlyWritten reports whether a statement does nothing with a mention but change it.
func (use mention) isOnlyWritten() bool {
	target := use.node
	if target.Parent().Kind() == "subscript_expression" {
		target = target.Parent()
	}
	return (use.isAssigned() || use.changesContainer()) && target.Parent().Parent().Kind() == "expression_statement"
}

func (use mention) isInFunctionOf(code syntax.Node) bool {
	for n := use.node; n != code; n = n.Parent() {
		if isFunction(n.Kind()) {
			return true
		}
	}
	return false
}
