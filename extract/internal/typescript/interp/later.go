package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// Timers and listeners run after start-up. They may also run during it: a listener when the
// program emits its event, and a timer when the program waits for something that takes time.

// longDelay is that, in milliseconds, of a timer which start-up rarely meets, and which is too costly to run there.
const longDelay = 1000

// callbackCost is what a waiting callback counts in bytes: it keeps its scope alive, and will run with a budget of its own.
const callbackCost = 8 << 10

// A listener is a callback for an event, which is null for a timer.
type listener struct {
	event    Value
	callback *Function
	unknown  *value.Unknown
}

// Later notes a callback that an event or a timer may run after start-up.
func (m *Machine) Later(callback Value, unknown *value.Unknown) {
	for _, option := range value.Options(callback) {
		if fn, ok := option.(*Function); ok && m.Tracer != nil {
			m.callBack(fn, unknown)
		} else if ok && !fn.IsClass() && !m.Ended() {
			m.Heap.Budget.Allocate(callbackCost)
			m.later = append(m.later, func() { m.Run(fn.Span(), func() Value { m.handleEvent(fn, unknown); return unknown }) })
		}
	}
}

// handleEvent runs a callback any number of times. A request handler that builds a server is too
// costly to repeat, so it runs again only if it has changed something that it reads. The second run
// covers a cache or a flag. Only what goes on changing needs a fixpoint, which would blur a cache.
func (m *Machine) handleEvent(fn *Function, unknown *value.Unknown) {
	progress := m.progress
	for run := range 2 {
		isStale := false
		m.When(unknown, func() {
			m.called = map[site]bool{}
			changes := m.Heap.Changes(func() { m.callBackOnce(fn, unknown) })
			called := m.called
			m.called = nil
			isStale = m.progress > progress && m.readsAny(called, func(v Value) bool {
				goesOn, isChanged := changes[v]
				return goesOn || isChanged && run == 0
			})
		})
		if m.Heap.SettleTasks(); m.progress == progress {
			break
		} else if !isStale {
			return
		}
		m.sessions = map[syntax.Node][]session{}
	}
	m.callBack(fn, unknown)
}

// RunLater runs the callbacks that are noted so far, each on an unknown condition.
func (m *Machine) RunLater() {
	callbacks := m.later
	m.later, m.due, m.timers = nil, nil, nil
	for _, run := range callbacks {
		run()
	}
}

// Listen notes the callback of a call such as on(event, callback), for Emit.
func (m *Machine) Listen(c *Call, unknown *value.Unknown) {
	m.listeners = append(m.listeners, m.listenersIn(c.Arg(0), c.Arg(1), unknown)...)
}

func (m *Machine) listenersIn(event, callback Value, unknown *value.Unknown) (found []listener) {
	for _, option := range value.Options(callback) {
		if fn, ok := option.(*Function); ok && !fn.IsClass() && m.Tracer == nil && !m.Ended() {
			m.Heap.Budget.Allocate(callbackCost)
			found = append(found, listener{event, fn, unknown})
		}
	}
	return found
}

// Emit runs the listeners that a call such as emit(event, ...) may reach. Which
// emitter has them, and whether it still does, is not tracked, so each is conditional.
func (m *Machine) Emit(c *Call) {
	if m.Tracer != nil {
		return
	}
	args, rest := c.All(1)
	m.Heap.Budget.Work(len(m.listeners) / 8)
	var called []*Function
	for _, l := range m.listeners {
		mayMatch := !isPrimitive(l.event) || !isPrimitive(c.Arg(0)) || value.Same(l.event, c.Arg(0))
		if mayMatch && !slices.Contains(called, l.callback) && !m.isRunning(l.callback) {
			called = append(called, l.callback)
			m.When(l.unknown, func() { m.Apply(l.callback, c.With(c.This, args, rest)) })
		}
	}
}

// SetTimer is Later for a call such as setTimeout(callback, delay). An immediate one runs at the next await, however short that is.
func (m *Machine) SetTimer(c *Call, unknown *value.Unknown, isImmediate bool) {
	m.Later(c.Arg(0), unknown)
	timers := m.listenersIn(value.Null{}, c.Arg(0), unknown)
	for _, t := range timers {
		if m.running != nil && !slices.ContainsFunc(m.timers, func(other *timer) bool { return other.callback.node == t.callback.node }) {
			m.timers = append(m.timers, &timer{callback: t.callback, unknown: c.Unknownf("it depends on whether this timer fires during start-up")})
		}
	}
	if delay, ok := c.Arg(1).(value.Number); ok && delay.Float >= longDelay {
		m.listeners = append(m.listeners, timers...) // for Expect
		return
	}
	m.due = append(m.due, timers...)
	m.hasImmediate = m.hasImmediate || isImmediate
}

// Expect runs the function of "new Promise". The events that it listens for may be what settles the promise.
func (m *Machine) Expect(run func()) {
	before := len(m.listeners)
	run()
	m.due = append(m.due, m.listeners[before:]...)
}

// runDue runs the callbacks that may come before the end of an await, given what that has brought.
func (m *Machine) runDue(awaited Value) {
	takesTime := value.UnknownOf(awaited) != nil
	if m.Tracer != nil || m.Ended() || !m.hasImmediate && !takesTime {
		return
	}
	due := m.due
	m.due, m.hasImmediate = nil, false
	if takesTime {
		m.Waits++
		m.allowForTimers(due)
	}
	for _, l := range due {
		if !m.isRunning(l.callback) {
			m.When(l.unknown, func() { m.callBackOnce(l.callback, l.unknown) })
		}
	}
}
