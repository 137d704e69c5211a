package eval

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// A label is a place that paths jump to: the end of a function, a loop or an iteration, or a catch block.
type label struct {
	join value.Join
	// splits and cleanups are those that lie outside.
	splits   splits
	cleanups int
	// waited is set once a path waits here for the others.
	waited bool
	// leavers counts the paths that left a loop or function for it on an unknown condition.
	leavers int
	// only is the result of a jump that no other path competes with, which needs no join.
	only Value
}

func (e *Engine) newLabel() label {
	return label{join: e.Heap.NewJoin(), splits: e.splits, cleanups: len(e.cleanups)}
}

// jump ends the current path, to be taken up again at a label.
func (e *Engine) jump(to *label, result Value) {
	e.runCleanups(to.cleanups)
	switch {
	case e.ended:
	case e.splits == to.splits:
		to.only = result
	default:
		e.wait(to, result)
	}
	e.ended = true
}

// leave is jump for the end of a loop or function.
func (e *Engine) leave(to *label, result Value) {
	if e.jump(to, result); to.waited {
		to.leavers++
	}
}

func (e *Engine) wait(at *label, result Value) {
	if !at.waited {
		at.waited = true
		e.waiting++
	}
	e.Heap.Jump(&at.join, result)
}

// arrive joins the paths that jumped to a label with the current one, which has a result.
func (e *Engine) arrive(at *label, result Value) Value {
	if e.ended {
		result = at.only
	}
	if at.waited {
		e.waiting--
		result = e.Heap.Resume(&at.join, result)
	}
	return e.proceed(result)
}

// Body runs the body of a function, and returns what its paths return. Those that reach its end give the fallback.
func (e *Engine) Body(fallback Value, run func()) Value {
	end, returnTo, outer := e.labels.New(e.newLabel()), e.returnTo, e.breakable
	defer e.labels.Free(end)
	e.returnTo, e.breakable = end, nil
	run()
	e.returnTo, e.breakable = returnTo, outer
	return e.arrive(end, fallback)
}

// Return leaves the running body. Outside any, it exits.
func (e *Engine) Return(result Value) {
	if e.returnTo == nil {
		e.Exit()
		return
	}
	e.leave(e.returnTo, result)
}

// SplitInBody reports whether the paths have split since the running body began.
func (e *Engine) SplitInBody() bool { return e.returnTo != nil && e.splits != e.returnTo.splits }

// A breakable is a statement that break or continue may name: a loop, a switch or a labelled statement.
type breakable struct {
	outer *breakable
	name  string
	end   label
	// next is the end of the running iteration, if this is a loop.
	next *label
}

// Breakable runs a loop or a switch, or with a name a labelled statement.
func (e *Engine) Breakable(name string, run func()) {
	b := e.breakables.New(breakable{outer: e.breakable, name: name, end: e.newLabel()})
	defer e.breakables.Free(b)
	e.breakable = b
	run()
	e.breakable = b.outer
	e.arrive(&b.end, value.Undefined{})
}

// Continuable runs the body of the innermost breakable statement once, as that of a loop.
func (e *Engine) Continuable(run func()) {
	if e.ended {
		return
	}
	next, outer := e.labels.New(e.newLabel()), e.breakable.next
	defer e.labels.Free(next)
	e.breakable.next = next
	run()
	e.breakable.next = outer
	e.arrive(next, value.Undefined{})
}

// Break leaves the innermost breakable statement with a name, which is "" for a loop or a switch.
func (e *Engine) Break(name string) {
	for b := e.breakable; b != nil; b = b.outer {
		if b.name == name {
			e.leave(&b.end, value.Undefined{})
			return
		}
	}
}

// Continue ends the iteration of the innermost loop, or of the one with a label.
func (e *Engine) Continue(name string) {
	var next *label
	for b := e.breakable; b != nil; b = b.outer {
		if b.next != nil {
			next = b.next
		}
		if b.name == name && next != nil {
			e.jump(next, value.Undefined{})
			return
		}
	}
}

// A cleanup is a finally block or a destructor, with the place where it was written.
type cleanup struct {
	run func()
	at  control
}

// Defer puts off some code until a path leaves the running scope, in whatever way but an exit.
func (e *Engine) Defer(run func()) {
	e.cleanups = append(slices.Clip(e.cleanups), cleanup{run, e.control})
}

// Scope runs code, and then what it has deferred.
func (e *Engine) Scope(run func()) {
	outside := len(e.cleanups)
	run()
	e.runCleanups(outside)
	e.cleanups = e.cleanups[:outside]
}

// runCleanups runs on the current path those that came after the first so many.
func (e *Engine) runCleanups(keep int) {
	for i := len(e.cleanups) - 1; i >= keep && !e.ended; i-- {
		inner := e.control
		e.control = inner.cleanups[i].at
		inner.cleanups[i].run()
		e.control = inner
	}
}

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

// A Place is where some code stands, and so where its jumps and exceptions lead.
type Place struct{ control control }

// Here returns the place of the running code.
func (e *Engine) Here() Place { return Place{e.control} }

// RunAt runs code as if it stood at an outer place, as the body of a loop does when a generator yields to it.
func (e *Engine) RunAt(place Place, run func()) {
	inner := e.control
	e.control = place.control
	e.iteration = inner.iteration
	run()
	e.control = inner
}
