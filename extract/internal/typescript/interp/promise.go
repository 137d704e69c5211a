package interp

import (
	"cmp"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// A Promise has always settled: async code runs to its end when it is called.
type Promise struct {
	At source.Span
	// Result and Failure are what it is fulfilled and rejected with. One of them may be nil.
	Result, Failure Value
	// exits is set when the paths that did not throw have exited.
	exits bool
}

// Span implements Value.
func (p *Promise) Span() source.Span { return p.At }

// Held implements value.Holder.
func (p *Promise) Held() []Value { return []Value{p.Result} }

// Rejected returns the promise as it is on the paths where it failed.
func (p *Promise) Rejected() *Promise { return &Promise{At: p.At, Failure: p.Failure, exits: p.exits} }

// Async runs code as the body of an async function.
func (m *Machine) Async(at source.Span, run func() Value) Value {
	if m.Ended() {
		return m.Nothing()
	}
	promise := &Promise{At: at}
	var result Value
	thrown := m.Attempt(func() { result = m.Await(run(), at) })
	if !m.Ended() {
		promise.Result = result
	}
	if thrown != nil {
		promise.Failure = thrown.Value
		if m.Revive() {
			promise.At = thrown.At
			promise.exits = !thrown.Certain
		}
		if thrown.Certain {
			m.rejections = append(m.rejections, m.failure(thrown))
		}
	}
	return promise
}

// Await returns what a promise is fulfilled with, or throws its failure. Other values stay as they are.
func (m *Machine) Await(v Value, at source.Span) Value {
	return m.Each(v, func(v Value) Value {
		promise, ok := v.(*Promise)
		switch {
		case !ok:
			return v
		case promise.exits:
			m.When(m.Nothing(), func() { m.Throw(promise.At, promise.Failure) })
			return m.Exit()
		case promise.Result == nil:
			return m.Throw(promise.At, promise.Failure)
		case promise.Failure != nil:
			cause := cmp.Or(value.UnknownOf(promise.Failure), value.Unknownf(at, "whether this promise is rejected is not known"))
			m.When(cause, func() { m.Throw(at, promise.Failure) })
		}
		return promise.Result
	})
}

// Rejections says where async functions threw on every path, whether or not that was handled.
func (m *Machine) Rejections() []*value.Unknown { return m.rejections }
