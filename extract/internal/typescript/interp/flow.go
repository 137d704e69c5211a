package interp

import (
	"audit/extract/internal/eval/value"
)

// flow is the state of the path that is being evaluated.
type flow struct {
	// ended is set once the path has thrown, exited or jumped. Until it is taken
	// up again, statements do nothing and expressions give nothing.
	ended   bool
	nothing *value.Unknown

	returnTo   *target
	loops      *loop
	catcher    *catcher
	finalizers []func()

	forkDepth int
	// waiting counts the targets at which paths wait.
	waiting int
	// forks only grows: it shows whether some code met an unknown condition.
	forks int
	// So do exited, for the paths that exit or never end, and unknownCalls.
	exited, unknownCalls int
}

// A target is a place that paths jump to.
type target struct {
	join                           value.Join
	forkDepth, waiting, finalizers int
	waited                         bool
	// exits counts the paths that left for it on an unknown condition.
	exits int
	// direct is the result of the only path, which needed no merging.
	direct Value
}

func (m *Machine) newTarget() target {
	return target{join: m.Heap.NewJoin(), forkDepth: m.forkDepth, waiting: m.waiting, finalizers: len(m.finalizers)}
}

// jump ends the current path, to be resumed at a target.
func (m *Machine) jump(to *target, result Value) {
	m.finalize(to.finalizers)
	switch {
	case m.ended:
	case m.forkDepth == to.forkDepth && m.waiting == to.waiting:
		to.direct = result
	default:
		m.wait(to, result)
	}
	m.ended = true
}

func (m *Machine) wait(at *target, result Value) {
	if !at.waited {
		at.waited = true
		m.waiting++
	}
	m.Heap.Jump(&at.join, result)
}

// finalize runs the finally blocks that a jump leaves.
func (m *Machine) finalize(keep int) {
	all := m.finalizers
	for i := len(all) - 1; i >= keep && !m.ended; i-- {
		m.finalizers = all[:i:i]
		all[i]()
	}
	m.finalizers = all
}

// resume merges the paths that jumped to a target with the current one, which has a result.
func (m *Machine) resume(at *target, result Value) Value {
	if m.ended {
		result = at.direct
	}
	if at.waited {
		m.waiting--
		result = m.Heap.Resume(&at.join, result)
	}
	return m.proceed(result)
}

func (m *Machine) proceed(result Value) Value {
	if m.ended = result == nil; m.ended {
		return m.nothing
	}
	return result
}

// Stopped reports whether the path has ended or the budget is spent. Long loops in models check it.
func (m *Machine) Stopped() bool { return m.ended || m.Heap.Budget.Spent() != nil }

// Split reports whether other paths than the current one may still go on.
func (m *Machine) Split() bool { return m.forkDepth > 0 || m.waiting > 0 }

// Exit ends the current path for good.
func (m *Machine) Exit() Value {
	if !m.ended {
		m.exited++
	}
	return m.proceed(nil)
}

// Fork runs each branch from the present state, and merges the outcomes.
func (m *Machine) Fork(cause *value.Unknown, branches int, run func(branch int) Value) Value {
	if m.ended {
		return m.nothing
	}
	if spent := m.Heap.Budget.Step(cause.At); spent != nil {
		return spent
	}
	m.forks++
	m.forkDepth++
	result := m.Heap.Fork(cause, branches, func(branch int) Value {
		m.ended = false
		if result := run(branch); !m.ended {
			return result
		}
		return nil
	})
	m.forkDepth--
	return m.proceed(result)
}

// Each applies an operation to each value that v may be, and merges the results.
func (m *Machine) Each(v Value, operation func(Value) Value) Value {
	choice, ok := v.(*value.Choice)
	if !ok {
		return operation(v)
	}
	return m.Fork(choice.Cause, len(choice.Options), func(i int) Value { return operation(choice.Options[i]) })
}

// When runs code on an unknown condition, or plainly when the condition is nil.
func (m *Machine) When(condition *value.Unknown, run func()) {
	if condition == nil {
		run()
		return
	}
	m.Fork(condition, 2, func(branch int) Value {
		if branch == 0 {
			run()
		}
		return value.Undefined{}
	})
}
