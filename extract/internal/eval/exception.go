package eval

import (
	"cmp"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// maxPossibleThrows bounds the places in one try block from which unknown code is taken to throw.
const maxPossibleThrows = 8

// A handler receives what is thrown.
type handler struct {
	label
	// catches is set for a catch block, which goes on from the state of the paths
	// that threw. Other handlers only note the exception, and those paths are dropped.
	catches        bool
	thrown         *Exception
	possibleThrows int
}

// An Exception is what some code throws.
type Exception struct {
	Value Value
	At    source.Span
	// Certain is set when every path threw.
	Certain bool
}

// Throw ends the current path with an exception.
func (e *Engine) Throw(at source.Span, thrown Value) Value {
	to := e.handler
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
	return e.proceed(nil)
}

// MayThrow records that unknown code runs here, and may throw.
func (e *Engine) MayThrow(cause *value.Unknown) {
	e.counts.UnknownCalls++
	if to := e.handler; to != nil && to.possibleThrows < maxPossibleThrows && (to.catches || to.thrown == nil) {
		to.possibleThrows++
		e.When(cause, func() { e.Throw(cause.At, cause) })
	}
}

// Attempt runs code and returns what it throws on any path, or nil. The paths that threw are dropped.
func (e *Engine) Attempt(run func()) *Exception {
	outer, inner, exits := e.handler, &handler{label: label{cleanups: len(e.cleanups)}}, e.counts.Exits
	e.handler = inner
	run()
	e.handler = outer
	if inner.thrown != nil {
		inner.thrown.Certain = e.ended && e.counts.Exits == exits
	}
	return inner.thrown
}

// Try runs a block, and then the catch block on the paths that threw. That may throw again what it does not handle.
func (e *Engine) Try(block func(), catch func(thrown Value)) {
	end, outer := e.newLabel(), e.handler
	inner := &handler{label: e.newLabel(), catches: true}
	e.handler = inner
	block()
	e.handler = outer
	if !inner.waited {
		return
	}
	if !e.ended {
		e.wait(&end, value.Undefined{})
		e.ended = true
	}
	catch(e.arrive(&inner.label, nil))
	e.arrive(&end, value.Undefined{})
}
