package eval

import (
	"cmp"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// maxPossibleThrows bounds the places in one try block from which unknown code is taken to throw.
const maxPossibleThrows = 8

// A catcher receives what is thrown.
type catcher struct {
	label
	// catches is set for a catch block, which goes on from the state of the paths
	// that threw. Other catchers only note the exception, and those paths are dropped.
	catches bool
	// postpones is set when the dropped paths are kept, for a catch block that may come later.
	postpones      bool
	thrown         *Exception
	possibleThrows int
}

// An Exception is what some code throws.
type Exception struct {
	Value Value
	At    source.Span
	// Certain is set when every path threw.
	Certain bool

	// paths holds the state in which the program itself threw, if that was postponed.
	paths *value.DroppedPaths
}

// Throw ends the current path with an exception.
func (e *Engine) Throw(at source.Span, thrown Value) Value { return e.throw(at, thrown, true) }

// throw is Throw, also for what unknown code only may throw. The state in which that happens is not
// postponed: hardly any code after an unknown call would be certain to have run.
func (e *Engine) throw(at source.Span, thrown Value, explicit bool) Value {
	to := e.catcher
	if e.ended || to == nil {
		return e.proceed(nil)
	}
	switch e.runCleanups(to.cleanups); {
	case e.ended:
	case to.catches:
		e.wait(&to.label, thrown)
	case to.thrown == nil:
		to.thrown = &Exception{Value: thrown, At: at}
	default:
		to.thrown.Value = e.Heap.Either(to.thrown.Value, thrown, cmp.Or(e.Heap.Cause(), e.nothing))
		to.thrown.At = at
	}
	if explicit && to.postpones && !e.ended && e.splits != to.splits {
		e.Heap.Jump(&to.join, thrown)
	}
	return e.proceed(nil)
}

// MayThrow records that unknown code runs here, and may throw.
func (e *Engine) MayThrow(unknown *value.Unknown) {
	e.counts.UnknownCalls++
	limit := maxPossibleThrows
	if e.Tracer != nil {
		limit = 1 // a trace only needs to see the catch block
	}
	if to := e.catcher; to != nil && to.possibleThrows < limit && (to.catches || to.thrown == nil) {
		to.possibleThrows++
		e.When(unknown, func() { e.throw(unknown.At, unknown.Computed(), false) })
	}
}

// MayRethrow throws a postponed exception on an unknown condition.
func (e *Engine) MayRethrow(thrown *Exception, unknown *value.Unknown) {
	e.When(unknown, func() {
		if thrown.paths != nil && e.catcher != nil {
			e.Heap.JoinDropped(thrown.paths, unknown)
		}
		e.throw(thrown.At, thrown.Value, thrown.paths != nil)
	})
}

// Attempt runs code and returns what it throws on any path, or nil. The paths that threw are dropped.
func (e *Engine) Attempt(run func()) *Exception { return e.attempt(&catcher{label: e.newLabel()}, run) }

// Postpone is Attempt for an exception that is handled later, if at all, as that of a promise is. See MayRethrow.
func (e *Engine) Postpone(run func()) *Exception {
	return e.attempt(&catcher{label: e.newLabel(), postpones: true}, run)
}

func (e *Engine) attempt(inner *catcher, run func()) *Exception {
	outer, exits := e.catcher, e.counts.Exits
	e.catcher = inner
	run()
	e.catcher = outer
	if inner.thrown != nil {
		inner.thrown.Certain, inner.thrown.paths = e.ended && e.counts.Exits == exits, e.Heap.Drop(&inner.join)
	}
	return inner.thrown
}

// Try runs a block, and then the catch block on the paths that threw. That may throw again what it does not handle.
func (e *Engine) Try(block func(), catch func(thrown Value)) {
	end, outer := e.newLabel(), e.catcher
	inner := &catcher{label: e.newLabel(), catches: true}
	e.catcher = inner
	block()
	e.catcher = outer
	if !inner.waited {
		return
	}
	if !e.ended {
		e.wait(&end, value.Undefined{})
		e.ended = true
	}
	if thrown := e.arrive(&inner.label, nil); e.Tracer != nil {
		e.Tracer.catch(func() { catch(e.Tracer.widened(thrown)) })
	} else {
		catch(thrown)
	}
	e.arrive(&end, value.Undefined{})
}
