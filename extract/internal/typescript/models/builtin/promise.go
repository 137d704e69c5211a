package builtin

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

// Async returns an async function.
func Async(run func(c *call) value.Value) value.Value {
	return interp.Func(func(c *call) value.Value { return c.M.Async(c.At, func() value.Value { return run(c) }) })
}

func promiseClass() value.Value {
	return &interp.Namespace{
		Name:        "Promise",
		New:         Async(execute),
		HasInstance: func(v value.Value) bool { _, ok := v.(*interp.Promise); return ok },
		Members: members{
			"resolve":    Async(func(c *call) value.Value { return c.Arg(0) }),
			"reject":     Async(func(c *call) value.Value { return c.M.Throw(c.At, c.Arg(0)) }),
			"all":        Async(awaitAll),
			"allSettled": Async(settleAll),
			"race":       interp.Func(unknownOutcome),
			"any":        interp.Func(unknownOutcome),
		},
	}
}

func unknownOutcome(c *call) value.Value {
	return c.M.PartOf(c.Arg(0), c.Unknownf("which of these promises settle, and when, is not known"))
}

// execute runs the function of "new Promise". A promise that it does not settle at once is unknown.
func execute(c *call) value.Value {
	m := c.M
	pending := c.Unknownf("this promise settles on a later event")
	outcome := m.Heap.NewCell(pending)
	resolve := interp.Func(func(inner *call) value.Value {
		outcome.Set(m.Heap, m.Each(outcome.Get(), func(old value.Value) value.Value {
			if old == value.Value(pending) {
				return inner.Arg(0)
			}
			return old
		}))
		return inner.Undefined()
	})
	m.Expect(func() { m.Call(c.At, c.Arg(0), nil, resolve, Nothing()) })
	if outcome.Get() == value.Value(pending) {
		m.MayThrow(pending)
	}
	return outcome.Get()
}

func awaitAll(c *call) value.Value {
	items, rest := c.M.Items(c.Arg(0), c.At)
	items = slices.Clone(items)
	for i, item := range items {
		c.M.When(item.If, func() { items[i].Value = c.M.Await(item.Value, c.At) })
	}
	return c.M.NewList(c.At, items, rest)
}

func settleAll(c *call) value.Value {
	outcome := func(status, key string) value.Value {
		return interp.Func(func(settled *call) value.Value {
			result := c.Object()
			c.Put(result, "status", c.String(status))
			c.Put(result, key, settled.Arg(0))
			return result
		})
	}
	items, rest := c.M.Items(c.Arg(0), c.At)
	items = slices.Clone(items)
	for i, item := range items {
		promise := c.M.Async(c.At, func() value.Value {
			if unknown, ok := item.Value.(*value.Unknown); ok {
				c.M.MayThrow(unknown)
			}
			return item.Value
		})
		items[i].Value = c.M.Await(c.M.Call(c.At, promiseMethod("then"), promise, outcome("fulfilled", "value"), outcome("rejected", "reason")), c.At)
	}
	return c.M.NewList(c.At, items, rest)
}

func promiseMethod(name string) value.Value {
	switch name {
	case "then":
		return interp.Func(func(c *call) value.Value { return chain(c, c.Arg(0), c.Arg(1)) })
	case "catch":
		return interp.Func(func(c *call) value.Value { return chain(c, c.Undefined(), c.Arg(0)) })
	case "finally":
		return interp.Func(func(c *call) value.Value {
			return c.M.Spawn(c.Arg(0), c, func() (result value.Value) {
				c.M.Heap.Suspend()
				c.M.Scope(func() {
					c.M.Defer(func() { c.M.Await(c.M.Call(c.At, c.Arg(0), nil), c.At) })
					result = c.M.Await(c.This, c.At)
				})
				return result
			})
		})
	}
	return nil
}

// chain evaluates "then", either of whose callbacks may be missing.
func chain(c *call, onResult, onFailure value.Value) value.Value {
	m := c.M
	callback := onResult
	if interp.IsNullish(callback) {
		callback = onFailure
	}
	return m.Spawn(callback, c, func() value.Value {
		m.Heap.Suspend()
		return m.Body(c.Undefined(), func() {
			var result value.Value
			await := func() { result = m.SuspendFor(c.This, c.At) }
			if interp.IsNullish(onFailure) {
				await()
			} else {
				m.Try(await, func(thrown value.Value) { m.Return(m.Call(c.At, onFailure, nil, thrown)) })
			}
			if !interp.IsNullish(onResult) {
				result = m.Call(c.At, onResult, nil, result)
			}
			m.Return(result)
		})
	})
}
