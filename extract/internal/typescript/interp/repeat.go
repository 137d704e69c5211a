package interp

import "audit/extract/internal/eval/value"

// A Round is one evaluation of code that runs an unknown number of times.
type Round struct {
	outer *Round
	// wasTrial is set once the code is evaluated again, from a state that covers this round's.
	wasTrial bool
}

// Round returns the innermost running round, or nil.
func (m *Machine) Round() *Round { return m.inRound }

// WasTrial reports whether a later round stands for this one, which may be nil.
func (r *Round) WasTrial() bool { return r != nil && (r.wasTrial || r.outer.WasTrial()) }

// Visit is When for the condition of an item. One that an unknown loop added may be there many times.
func (m *Machine) Visit(condition *value.Unknown, run func()) {
	if m.repeated[condition] {
		m.Repeat(condition, run)
	} else {
		m.When(condition, run)
	}
}

// Repeat runs code an unknown number of times, perhaps never.
func (m *Machine) Repeat(cause *value.Unknown, run func()) {
	if m.Stopped() {
		return
	}
	if !m.repeated[cause] {
		cause = new(*cause)
		m.repeated[cause] = true
	}
	m.forks++
	m.forkDepth++
	outer, last := m.inRound, &Round{}
	m.Heap.Repeat(cause, func() bool {
		last.wasTrial = true
		last = &Round{outer: outer}
		m.inRound = last
		m.ended = false
		run()
		return !m.ended
	})
	m.inRound = outer
	m.forkDepth--
	m.ended = false
}
