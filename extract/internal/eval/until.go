package eval

import "audit/extract/internal/eval/value"

// Until runs code, and goes on from the paths that came to its end or called stop, however deep in calls.
// Those run no cleanups: it is for a driver that wants the state at some point of a program.
func (e *Engine) Until(run func(stop func())) {
	end := e.newLabel()
	run(func() {
		end.cleanups = len(e.cleanups)
		e.jump(&end, value.Undefined{})
	})
	e.arrive(&end, value.Undefined{})
}
