package eval

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

const (
	// maxUncertainRecursion is how deep a function may recur past unknown conditions.
	maxUncertainRecursion = 10
	// recursionHorizon is how far down the stack an earlier call of a function is looked for.
	recursionHorizon = 64
)

// A Frame is a call of a function of the project.
type Frame struct {
	// Code is the same for all closures of one function, and Callee tells them apart.
	Code, Callee Value
	At           source.Span
	// This may be nil.
	This Value
	Args []Value

	// Caller is the frame below this one, or nil.
	Caller *Frame
	// forks is the count of forks when the call began.
	forks int
}

// Frame returns the innermost running call, or nil.
func (e *Engine) Frame() *Frame { return e.frame }

// Enter runs a call. If that recurs with only unknown conditions to stop it, skip stands
// for it instead, and must account for whatever the function could have changed.
func (e *Engine) Enter(call *Frame, run func() Value, skip func(unknown *value.Unknown) Value) Value {
	call.Caller, call.forks = e.frame, e.counts.Forks
	if call.recursWithoutProgress() {
		if t := e.Tracer; t != nil { // the outer calls have shown what the function does with the payload
			t.muted++
			defer func() { t.muted-- }()
		}
		return skip(value.Unknownf(call.At, "it is not known when this recursion ends"))
	}
	e.frame = call
	var result Value
	if e.OnCall != nil {
		result = e.OnCall(call, run)
	} else {
		result = run()
	}
	e.frame = call.Caller
	return result
}

func (f *Frame) recursWithoutProgress() bool {
	depth, forks := 0, f.forks
	for outer, steps := f.Caller, 0; outer != nil && steps < recursionHorizon; outer, steps = outer.Caller, steps+1 {
		if outer.forks == forks || outer.Code != f.Code {
			continue
		}
		depth, forks = depth+1, outer.forks
		repeats := outer.Callee == f.Callee && alike(outer.This, f.This) && slices.EqualFunc(outer.Args, f.Args, alike)
		// A walk over an unknown differs only in its counters, and learns nothing on the way down.
		walks := slices.ContainsFunc(f.Args, func(arg Value) bool { return value.UnknownOf(arg) != nil }) &&
			slices.EqualFunc(outer.Args, f.Args, func(a, b Value) bool { return alike(a, b) || value.IsScalar(a) && value.IsScalar(b) })
		if repeats || walks && depth > 1 || depth > maxUncertainRecursion {
			return true
		}
	}
	return false
}

func alike(a, b Value) bool {
	return value.Same(a, b) || value.UnknownOf(a) != nil && value.UnknownOf(b) != nil
}
