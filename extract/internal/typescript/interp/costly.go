package interp

import (
	"slices"

	"audit/extract/internal/eval"
	"audit/internal/source"
)

// Progress tells the machine that the running functions bear on the result, so that none is ever skipped.
func (m *Machine) Progress() { m.progress++ }

// invokeOrSkip runs a call and counts its cost, or skips it.
func (m *Machine) invokeOrSkip(f *Function, c *Call) Value {
	stats := m.callStats[f.node]
	if stats == nil {
		stats = &eval.CallStats{Needed: isConstructor(f.node) || !m.Skipping.MaySkip(f.Span().File)}
		m.callStats[f.node] = stats
	}
	if stats.IsCostly() {
		if result := m.skipCall(f, c); result != nil {
			return result
		}
		stats.Needed = true
	}
	progress := m.progress
	result := m.Count(stats, func() Value { return m.invokeOnce(f, c) })
	stats.Needed = stats.Needed || m.progress > progress || isDefinite(result)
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
	unknown := eval.SkippedCall(c.At)
	r.forget(unknown)
	m.MayThrow(unknown)
	return unknown
}

// Skipping lets a machine skip costly calls that repeat. Whatever such a call could return or change becomes unknown.
type Skipping struct {
	// MaySkip tells whether the functions of a file are unlikely to bear on the result.
	MaySkip func(file *source.File) bool
	// MustRun tells whether some code does what no unknown could stand for. No call that may lead to it is skipped.
	MustRun func(code source.Span) bool
	// Servers counts the servers that have been made, and the times that one was connected.
	Servers func() (made, connected int)
}
