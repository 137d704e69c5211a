package walk

import (
	"cmp"
	"slices"

	"audit/internal/jsontree"
)

// A cell is a variable or a field.
type cell struct {
	value
	// born is the clock when the variable was declared. It is 0 for a field, which may outlive any branch.
	born int32
}

type write struct {
	cell  *cell
	value value
}

// A flow is what is known of a path, apart from its variables.
type flow struct {
	// dead says that the path has jumped or ended.
	dead bool
	// replied says whether the caller has been answered. It is no at first.
	replied truth
	// missed says that the last test of the name failed, and selected that one has held.
	missed, selected bool
	// fallbackFor is the key whose absence leads to the next read, and missing the absent key that decided the last branch.
	fallbackFor, missing int32
	// escaped is where the payload went to unknown code before the name was matched.
	escaped *jsontree.Unknown
}

// A joinPoint is where paths meet. Between opening and merging it, the walker
// keeps a trail of the values that writes replaced, so that it can undo one
// branch and walk the next.
type joinPoint struct {
	mark         int
	epoch, outer int32
	start        flow

	// arrived is true once a path has come. Writes and flow are the join of all that have.
	arrived bool
	writes  []write
	flow    flow
}

func (w *walker) open() joinPoint {
	w.clock++
	j := joinPoint{mark: len(w.trail), epoch: w.clock, outer: w.epoch, start: w.flow}
	w.epoch = w.clock
	return j
}

func (w *walker) set(c *cell, v value) {
	if w.dead || c.value == v {
		return
	}
	if c.born < w.epoch {
		w.trail = append(w.trail, write{c, c.value})
	}
	c.value = v
}

// leave ends the current path at a join point.
func (w *walker) leave(j *joinPoint) {
	if w.dead {
		return
	}
	for i := range j.writes {
		j.writes[i].value = w.join(j.writes[i].value, j.writes[i].cell.value)
	}
	w.steps += len(w.trail) - j.mark
	for _, old := range w.trail[j.mark:] {
		if old.cell.born >= j.epoch || slices.ContainsFunc(j.writes, func(known write) bool { return known.cell == old.cell }) {
			continue
		}
		w.steps += len(j.writes)
		now := old.cell.value
		if j.arrived {
			now = w.join(old.value, now)
		}
		j.writes = append(j.writes, write{old.cell, now})
	}
	if j.arrived {
		j.flow = j.flow.join(w.flow)
	} else {
		j.arrived, j.flow = true, w.flow
	}
	w.dead = true
}

func (f flow) join(other flow) flow {
	if f.replied != other.replied {
		f.replied = maybe
	}
	f.missed, f.selected = f.missed || other.missed, f.selected || other.selected
	f.fallbackFor, f.escaped = max(f.fallbackFor, other.fallbackFor), cmp.Or(f.escaped, other.escaped)
	if f.missing != other.missing {
		f.missing = 0
	}
	return f
}

// rewind goes back to the state in which a join point was opened.
func (w *walker) rewind(j *joinPoint) {
	for _, old := range slices.Backward(w.trail[j.mark:]) {
		old.cell.value = old.value
	}
	w.trail, w.flow = w.trail[:j.mark], j.start
}

// merge closes a join point, and goes on with the join of the current path and those that left for it.
func (w *walker) merge(j *joinPoint) {
	if !j.arrived {
		w.epoch = j.outer
		kept := w.trail[:j.mark]
		for _, old := range w.trail[j.mark:] {
			if old.cell.born < w.epoch {
				kept = append(kept, old)
			}
		}
		w.trail = kept
		return
	}
	w.leave(j)
	w.rewind(j)
	w.epoch, w.flow = j.outer, j.flow
	for _, joined := range j.writes {
		w.set(joined.cell, joined.value)
	}
}

// conditionally walks some code as one that may not run.
func (w *walker) conditionally(code func()) {
	j := w.open()
	w.leave(&j)
	w.rewind(&j)
	code()
	w.merge(&j)
}

// peek walks some code for its reads alone, and undoes the rest.
func (w *walker) peek(code func()) {
	j, muted, handler := w.open(), w.muted, w.handler
	w.muted = true
	code()
	w.rewind(&j)
	w.epoch, w.muted, w.handler = j.outer, muted, handler
}
