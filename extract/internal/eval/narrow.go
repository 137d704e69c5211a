package eval

import (
	"cmp"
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
	n := e.newNarrowing(condition)
	return e.Fork(unknown, 2, func(side int) Value {
		e.narrow(&n, condition, side == 0)
		return run(side == 0)
	})
}

// Narrow drops from the variables of a condition the options for which it would come out otherwise.
// That is what makes "if (tool) list.push(tool)" push no undefined.
func (e *Engine) Narrow(condition Condition, outcome bool) {
	n := e.newNarrowing(condition)
	e.narrow(&n, condition, outcome)
}

// A narrowing is what the two sides of a condition share.
type narrowing struct {
	variables []Variable
	// first is the partition of the first variable, once it is known. Those of the others depend on the side.
	first partition
}

// A partition holds the options of a variable for which a test may hold, and those for which it may fail. One of them may be nil.
type partition struct{ ifTrue, ifFalse Value }

func (e *Engine) newNarrowing(condition Condition) narrowing {
	if e.narrowing {
		return narrowing{}
	}
	return narrowing{variables: condition.variables()}
}

func (e *Engine) narrow(n *narrowing, condition Condition, outcome bool) {
	for i, variable := range n.variables {
		before, isChoice := variable.Get().(*value.Choice)
		if !isChoice {
			continue
		}
		parts := n.first
		if i > 0 || parts.ifTrue == nil && parts.ifFalse == nil {
			parts = e.partition(variable, before, condition.Test)
		}
		if i == 0 {
			n.first = parts
		}
		kept := parts.ifFalse
		if outcome {
			kept = parts.ifTrue
		}
		variable.Assume(e.Heap, cmp.Or[Value](kept, before))
	}
}

func (e *Engine) partition(variable Variable, options *value.Choice, test func() (bool, *value.Unknown)) partition {
	outer := e.catcher
	e.narrowing, e.catcher = true, nil
	var mayFail []bool
	ifTrue := value.Keep(options, func(option Value) bool {
		variable.Assume(e.Heap, option)
		holds, unknown := test()
		isOpen := e.ResumePath() || unknown != nil
		mayFail = append(mayFail, isOpen || !holds)
		return isOpen || holds
	})
	e.narrowing, e.catcher = false, outer
	next := -1
	return partition{ifTrue, value.Keep(options, func(Value) bool { next++; return mayFail[next] })}
}
