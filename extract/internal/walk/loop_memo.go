package walk

import "slices"

// Dispatchers normalize the name and each of their literals in a loop over its characters, and do so again for every call.
// A loop that only computes with known strings and numbers is therefore walked once for each input.

// maxLoopVariables is how many outer variables such a loop may use.
const maxLoopVariables = 4

// A loopState is a loop, and the values of the outer variables that it uses.
type loopState struct {
	loop   *node
	values [maxLoopVariables]value
}

type loopOutcome struct {
	loopState
	steps int
}

// memoized walks a loop, or answers from an earlier walk.
func (w *walker) memoized(loop *node, walk func(*node)) {
	slots := w.outerSlots(loop)
	before, isPlain := w.stateOf(loop, slots)
	isPlain = isPlain && !w.dead && w.registry == nil && w.frame.self.kind != kindObject
	if !isPlain || w.replied != no || w.fallbackFor != 0 || w.missing != 0 {
		walk(loop)
		return
	}
	if known, ok := w.loopOutcomes.Load(before); ok {
		outcome := known.(*loopOutcome)
		for i, slot := range slots {
			w.set(&w.frame.cells[slot], outcome.values[i])
		}
		w.steps += outcome.steps
		return
	}
	flow, selection, steps := w.flow, w.selection, w.steps
	walk(loop)
	if after, isPlain := w.stateOf(loop, slots); isPlain && w.flow == flow && w.selection == selection && w.trace.Unresolved == nil {
		w.loopOutcomes.Store(before, &loopOutcome{after, w.steps - steps})
	}
}

// stateOf also reports whether all the values are known, and owe nothing to the payload.
func (w *walker) stateOf(loop *node, slots []int32) (state loopState, isPlain bool) {
	for i, slot := range slots {
		v := w.frame.cells[slot].value
		if v.kind != kindText && v.kind != kindNumber && v.kind != kindBool || v.read != 0 {
			return state, false
		}
		state.values[i] = v
	}
	state.loop = loop
	return state, len(slots) > 0
}

// outerSlots returns the variables of its function that a loop uses, or none if it may use anything else.
func (w *walker) outerSlots(loop *node) []int32 {
	if known, ok := w.loopSlots.Load(loop); ok {
		return known.([]int32)
	}
	var outer, inner []int32
	var isOpen func(n *node) bool
	isOpen = func(n *node) bool {
		if n == nil {
			return false
		}
		switch n.op {
		case opThis, opLambda, opNew, opList, opReturn, opThrow, opOpaque:
			return true
		case opDeclare, opEach:
			inner = append(inner, n.slot)
		case opLocal:
			if !slices.Contains(inner, n.slot) && !slices.Contains(outer, n.slot) {
				outer = append(outer, n.slot)
			}
			return n.depth > 0 || len(outer) > maxLoopVariables
		}
		if n.name != nil && (len(n.name.decls) > 0 || n.name.role == makesError || n.name.role == replies) {
			return true
		}
		return isOpen(n.x) || isOpen(n.y) || slices.ContainsFunc(n.list, isOpen)
	}
	if isOpen(loop) {
		outer = nil
	}
	w.loopSlots.Store(loop, outer)
	return outer
}
