package cpp

import (
	"audit/extract/internal/eval/value"
	"audit/internal/lang/cppsource"
)

// fork runs several branches from the present state, and merges those that do not end.
func (e *evaluator) fork(cause *unknown, branches int, run func(branch int) value.Value) value.Value {
	if e.ended || !e.affordsSplit(cause) {
		return cause
	}
	e.splits++
	result := e.heap.Fork(cause, branches, func(branch int) value.Value {
		e.ended = false
		if v := run(branch); !e.ended {
			return v
		}
		return nil
	})
	e.splits--
	e.threw = false
	if e.ended = result == nil; e.ended {
		return cause
	}
	return result
}

// affordsSplit charges the budget for a split, which costs more the deeper it lies.
func (e *evaluator) affordsSplit(cause *unknown) bool {
	const stepsPerSplit = 16
	e.heap.Budget.Work(stepsPerSplit * (1 + e.splits))
	return e.heap.Budget.Step(cause.At) == nil
}

// perhaps runs code on one of two paths, or plainly if there is no condition.
func (e *evaluator) perhaps(condition *unknown, run func()) {
	if condition == nil {
		run()
		return
	}
	e.fork(condition, 2, func(branch int) value.Value {
		if branch == 0 {
			run()
		}
		return void()
	})
}

// repeat runs the body of a loop that goes round an unknown number of times.
func (e *evaluator) repeat(cause *unknown, round func()) {
	if e.ended || !e.affordsSplit(cause) {
		return
	}
	e.splits++
	e.heap.Repeat(cause, func() bool {
		e.ended = false
		round()
		return !e.ended
	})
	e.splits--
	e.ended, e.threw = false, false
}

// distribute applies an operation to each value that v may be, each on a path of its own.
func (e *evaluator) distribute(v value.Value, operation func(value.Value) value.Value) value.Value {
	choice, ok := v.(*value.Choice)
	if !ok {
		return operation(v)
	}
	return e.fork(choice.Cause, len(choice.Options), func(i int) value.Value { return operation(choice.Options[i]) })
}

// each is distribute for an operation that changes nothing, or only the option that it is given.
func (e *evaluator) each(v value.Value, operation func(value.Value) value.Value) value.Value {
	choice, ok := v.(*value.Choice)
	if !ok {
		return operation(v)
	}
	var result value.Value
	for _, option := range choice.Options {
		e.heap.Budget.Work(1)
		result = e.heap.Either(result, operation(option), choice.Cause)
	}
	return result
}

// An exit is where return, break or continue leads.
type exit struct {
	join    value.Join
	splits  int
	waiting bool
	// cleanups counts those of the frame that lie outside.
	cleanups int
	// only is the result of a jump that no other path competes with, which needs no merge.
	only value.Value
}

func (f *frame) newExit() *exit {
	return &exit{join: f.heap.NewJoin(), splits: f.splits, cleanups: len(f.cleanups)}
}

func (e *evaluator) jump(to *exit, result value.Value) {
	switch {
	case e.ended || to == nil:
	case e.splits == to.splits:
		to.only = result
	default:
		if !to.waiting {
			to.waiting = true
			e.splits++
		}
		e.heap.Jump(&to.join, result)
	}
	e.ended = true
}

// arrive merges the paths that wait at an exit with the current one, whose result is given.
func (e *evaluator) arrive(at *exit, result value.Value) value.Value {
	if e.ended {
		result = at.only
	}
	if at.waiting {
		e.splits--
		result = e.heap.Resume(&at.join, result)
	}
	if e.ended = result == nil; e.ended {
		return void()
	}
	return result
}

// inactive returns the outermost undecided branch around a node that the running code is not known to be in.
func (f *frame) inactive(n *node) *cppsource.Branch {
	var outermost *cppsource.Branch
	for b := n.Branch; b != f.branch && !f.branch.Within(b); b = b.Group.Parent {
		outermost = b
	}
	return outermost
}

func undecided(group *cppsource.Group) *unknown {
	return value.Unknownf(group.At, "this #if is not decided; give its macros under `defines`")
}

// inOrder runs a sequence, such as statements or the items of a list, taking each
// undecided #if within it every way. It calls lost for an #if that it cannot follow.
func (f *frame) inOrder(nodes []*node, run func(*node), lost func(*node, *unknown)) {
	for len(nodes) > 0 && !f.ended {
		branch := f.inactive(nodes[0])
		if branch == nil {
			run(nodes[0])
			nodes = nodes[1:]
			continue
		}
		group := branch.Group
		if group.Partial {
			lost(nodes[0], undecided(group))
			nodes = nodes[1:]
			continue
		}
		arms, branches := make([][]*node, group.Branches+1), make([]*cppsource.Branch, group.Branches+1)
		for ; len(nodes) > 0; nodes = nodes[1:] {
			if branch = f.inactive(nodes[0]); branch == nil || branch.Group != group {
				break
			}
			arms[branch.Index], branches[branch.Index] = append(arms[branch.Index], nodes[0]), branch
		}
		if group.Exhaustive {
			arms = arms[:group.Branches]
		}
		outer := f.branch
		f.fork(undecided(group), len(arms), func(i int) value.Value {
			f.branch = branches[i]
			f.inOrder(arms[i], run, lost)
			return void()
		})
		f.branch = outer
	}
}
