package eval

import "audit/extract/internal/eval/value"

// Fork runs each branch from the present state, and joins those that do not end.
func (e *Engine) Fork(unknown *value.Unknown, branches int, run func(branch int) Value) Value {
	if e.ended {
		return e.nothing
	}
	if spent := e.beginFork(unknown); spent != nil {
		return spent
	}
	result := e.Heap.Fork(unknown, branches, func(branch int) Value {
		e.ended = false
		if result := run(branch); !e.ended {
			return result
		}
		return nil
	})
	e.forks--
	return e.proceed(result)
}

// beginFork charges the budget for a fork, which costs more the deeper it lies. It returns nil if the fork may run.
func (e *Engine) beginFork(unknown *value.Unknown) *value.Unknown {
	e.Heap.Budget.Work(e.forks + e.waiting)
	if spent := e.Heap.Budget.Step(unknown.At); spent != nil {
		return spent
	}
	if e.Tracer != nil {
		e.Tracer.forks++
		e.Tracer.turnsOn(unknown)
	}
	e.counts.Forks++
	e.forks++
	return nil
}

// When runs code on an unknown condition, or plainly when the condition is nil.
func (e *Engine) When(condition *value.Unknown, run func()) {
	if condition == nil {
		run()
		return
	}
	e.Fork(condition, 2, func(branch int) Value {
		if branch == 0 {
			run()
		}
		return value.Undefined{}
	})
}

// Each applies an operation to each value that v may be, on a path of its own, and joins the results.
func (e *Engine) Each(v Value, operation func(Value) Value) Value {
	choice, ok := v.(*value.Choice)
	if !ok {
		return operation(v)
	}
	return e.Fork(choice.Cause, len(choice.Options), func(i int) Value { return operation(choice.Options[i]) })
}

// MapOptions is a cheaper Each, for an operation that changes nothing but the option that it is given.
func (e *Engine) MapOptions(v Value, operation func(Value) Value) Value {
	choice, ok := v.(*value.Choice)
	if !ok {
		return operation(v)
	}
	var result Value
	e.Heap.Budget.Work(len(choice.Options))
	for _, option := range choice.Options {
		result = e.Heap.Either(result, operation(option), choice.Cause)
	}
	return result
}

// Peek runs code and then undoes all that it changed.
func (e *Engine) Peek(run func()) {
	ended := e.ended
	e.forks++
	e.Heap.Fork(e.nothing, 1, func(int) Value {
		e.Attempt(run)
		return nil
	})
	e.forks--
	e.ended = ended
}
