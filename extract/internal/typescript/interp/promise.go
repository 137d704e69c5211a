package interp

import (
	"cmp"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// A Promise has always settled: async code is evaluated to its end when it is called. Where
// that differs from the order in which it really runs, the heap sees a race: see value.Task.
type Promise struct {
	At source.Span
	// Result is what it is fulfilled with, or nil if it never is.
	Result Value

	failure *eval.Exception
	task    *value.Task
}

// Span implements Value.
func (p *Promise) Span() source.Span { return p.At }

// Held implements value.Holder.
func (p *Promise) Held() []Value { return []Value{p.Result} }

// Async runs a library's code as the body of an async function that has settled when it returns.
func (m *Machine) Async(at source.Span, run func() Value) Value {
	if m.Ended() {
		return m.Nothing()
	}
	promise := &Promise{At: at}
	promise.failure = m.Postpone(func() {
		result := run()
		if result = m.Await(result, at); !m.Ended() {
			promise.Result = result
		}
	})
	if thrown := promise.failure; thrown != nil && m.ResumePath() {
		promise.At = thrown.At
		if thrown.Certain {
			failure := m.failure(thrown)
			if m.rejections = append(m.rejections, failure); !m.Forked() {
				m.CertainRejection = cmp.Or(m.CertainRejection, failure)
			}
		}
	}
	return promise
}

// Spawn is Async for a call of the project's code, which may be overtaken from its first suspension on.
func (m *Machine) Spawn(callee Value, c *Call, run func() Value) Value {
	fn, ours := callee.(*Function)
	if !ours || m.Tracer != nil && !fn.isGenerator() { // the order of a call's reads does not matter
		return m.Async(c.At, run)
	}
	task := &value.Task{Code: fn.node, Lazy: fn.isGenerator()}
	task.Cause = c.Unknownf("it depends on whether this call has finished, and nothing waits for it here; add an `await`")
	if task.Lazy {
		task.Cause = c.Unknownf("it depends on how far this generator has run")
	}
	var result Value
	m.Heap.RunTask(task, func() { result = m.Async(c.At, run) })
	if promise, ok := result.(*Promise); ok {
		promise.task = task
		task.OnStale = func() {
			promise.Result = m.PartOf(cmp.Or[Value](promise.Result, task.Cause), task.Cause)
			m.skip(fn.node, fn.scope, task.Cause)
		}
	}
	return result
}

// SuspendFor evaluates an await.
func (m *Machine) SuspendFor(v Value, at source.Span) Value {
	m.Heap.Suspend()
	v = m.Await(v, at)
	m.runDue(v)
	return v
}

// Await returns what a promise is fulfilled with, or throws its failure. Other values stay as they are.
func (m *Machine) Await(v Value, at source.Span) Value {
	return m.Each(v, func(v Value) Value {
		promise, ok := v.(*Promise)
		if !ok {
			return v
		}
		if promise.task != nil && promise.task.WasSuspended() {
			m.Heap.Suspend()
			m.Heap.JoinTask(promise.task)
		}
		if thrown := promise.failure; thrown != nil && thrown.Certain {
			return m.Throw(thrown.At, thrown.Value)
		} else if thrown != nil {
			m.MayRethrow(thrown, cmp.Or(value.UnknownOf(thrown.Value), value.Unknownf(at, "whether this promise is rejected is not known")))
		}
		if promise.Result == nil {
			return m.Exit()
		}
		return promise.Result
	})
}

// Rejections says where async functions threw on every path, whether or not that was handled.
func (m *Machine) Rejections() []*value.Unknown { return m.rejections }
