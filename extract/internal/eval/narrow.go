package eval

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// A Condition is an expression that decides a branch.
type Condition struct {
	// Test evaluates it, and gives the outcome or else why that is not known.
	Test func() (bool, *value.Unknown)
	// Variables returns the variables that it reads, or nil if evaluating it again could have side effects.
	Variables func() []*value.Cell
	// Members is Variables for those that are no cells. Set one of the two.
	Members func() []Variable
}

// A Variable is a place that holds a value on the heap.
type Variable interface {
	Get() Value
	Assume(h *value.Heap, v Value)
}

func (c Condition) variables() (all []Variable) {
	if c.Members != nil {
		return c.Members()
	}
	for _, cell := range c.Variables() {
		if _, isChoice := cell.Get().(*value.Choice); isChoice && !slices.Contains(all, Variable(cell)) {
			all = append(all, cell)
		}
	}
	return all
}

// Branch runs the side that a condition picks, or else both, each with its variables narrowed.
func (e *Engine) Branch(condition Condition, run func(outcome bool) Value) Value {
	if e.Tracer != nil {
		return e.Tracer.branch(condition, run)
	}
	outcome, unknown := condition.Test()
	return e.take(condition, outcome, unknown, run)
}

func (e *Engine) take(condition Condition, outcome bool, unknown *value.Unknown, run func(outcome bool) Value) Value {
	if unknown == nil {
		return run(outcome)
	}
	return e.Fork(unknown, 2, func(side int) Value {
		e.Narrow(condition, side == 0)
		return run(side == 0)
	})
}

// Narrow drops from the variables of a condition the options for which it would come out otherwise.
// That is what makes "if (tool) list.push(tool)" push no undefined.
func (e *Engine) Narrow(condition Condition, outcome bool) {
	if e.narrowing {
		return
	}
	outer := e.catcher
	e.narrowing, e.catcher = true, nil
	for _, cell := range condition.variables() {
		before, isChoice := cell.Get().(*value.Choice)
		if !isChoice {
			continue
		}
		kept := value.Keep(before, func(option Value) bool {
			cell.Assume(e.Heap, option)
			got, unknown := condition.Test()
			return e.ResumePath() || unknown != nil || got == outcome
		})
		if kept == nil {
			kept = before
		}
		cell.Assume(e.Heap, kept)
	}
	e.narrowing, e.catcher = false, outer
}
