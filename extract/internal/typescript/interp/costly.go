package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// SkippedCall is the reason of the unknowns that stem from a call which was skipped for its cost.
const SkippedCall = "this call was skipped to save time"

// Start-up code calls logging, telemetry and the like again and again, and each call forks on much
// that is unknown. A function is costly once it has forked this often in all and per call.
const (
	costlyForks        = 100
	costlyForksPerCall = 6
)

// callStats counts a function's calls and forks, so that costly calls unrelated to tools can be skipped.
type callStats struct {
	calls, forks int
	// needed is set once the function is known to bear on the result, or to give definite answers.
	needed bool
}

// Progress tells the machine that the running functions bear on the result, so that none is ever skipped.
func (m *Machine) Progress() { m.progress++ }

// invokeOrSkip runs a call and counts its cost, or skips it.
func (m *Machine) invokeOrSkip(f *Function, c *Call) Value {
	stats := m.callStats[f.node]
	if stats == nil {
		stats = &callStats{needed: isConstructor(f.node) || !m.Skipping.MaySkip(f.Span().File)}
		m.callStats[f.node] = stats
	}
	if !stats.needed && stats.forks > costlyForks && stats.forks > stats.calls*costlyForksPerCall {
		if result := m.skipCall(f, c); result != nil {
			return result
		}
		stats.needed = true
	}
	forks, progress := m.Counts().Forks, m.progress
	result := m.invoke(f, c)
	stats.calls, stats.forks = stats.calls+1, stats.forks+m.Counts().Forks-forks
	stats.needed = stats.needed || m.progress > progress || isDefinite(result)
	return result
}

// isDefinite reports whether a result is a known boolean, number or string, which an unknown would be worse than.
func isDefinite(result Value) bool {
	if promise, ok := result.(*Promise); ok {
		result = promise.Result
	}
	return result != nil && isPrimitive(result) && !IsNullish(result)
}

// skipCall makes all that a call could change unknown, and returns its result. It returns nil if the call must run.
func (m *Machine) skipCall(f *Function, c *Call) Value {
	r := m.newReach(true)
	args, _ := c.All(0)
	for _, arg := range args {
		r.expose(arg.Value)
	}
	if slices.ContainsFunc(r.add(f.site(c.This)).code, m.Skipping.MustRun) {
		return nil
	}
	cause := &value.Unknown{At: c.At, Reason: SkippedCall}
	r.forget(cause)
	m.MayThrow(cause)
	return cause
}

// Skipping lets a machine skip costly calls that repeat. Whatever such a call could return or change becomes unknown.
type Skipping struct {
	// MaySkip tells whether the functions of a file are unlikely to bear on the result.
	MaySkip func(file *source.File) bool
	// MustRun tells whether some code does what no unknown could stand for. No call that may lead to it is skipped.
	MustRun func(code source.Span) bool
}
