package value

import "slices"

// A path is one outcome of a split: its result, and what it wrote since a mark on the trail.
type path struct {
	result  Value
	writes  []write
	epoch   int
	foreign []epochRange
}

type write struct {
	target        mutable
	before, after state
}

// has reports whether a value born in an epoch existed on the path.
func (p *path) has(born int) bool {
	return born <= p.epoch && !slices.ContainsFunc(p.foreign, func(r epochRange) bool { return r.first <= born && born <= r.last })
}

// Fork runs each of several branches from the present state, and then merges
// those that came to their end. What only some of them add is conditional.
//
// A branch returns its result, or nil when its path ended: it threw, exited, or
// went to wait at a Join. Such a path makes nothing conditional here. Fork
// returns the merged result, or nil when every path ended.
func (h *Heap) Fork(unknown *Unknown, branches int, run func(branch int) Value) Value {
	mark, base, outerCause, outerForeign := len(h.trail), h.epoch, h.cause, len(h.foreign)
	h.splits++
	outerSplit := h.lastSplit
	h.cause = unknown
	var tasks []*Task
	paths, outerWrites := make([]path, 0, 2), len(h.writes)
	defer func() { h.writes = h.writes[:outerWrites] }()
	for branch := range branches {
		h.lastSplit = h.epoch
		h.epoch++
		first := h.epoch
		if result := run(branch); result != nil {
			paths = append(paths, h.capture(mark, result, &h.writes))
		}
		h.rewind(mark, base)
		tasks = append(tasks, h.takeTasksOfBranch()...)
		h.foreign = append(h.foreign, epochRange{first, h.epoch})
	}
	h.cause, h.foreign, h.lastSplit = outerCause, h.foreign[:outerForeign], outerSplit
	h.pending = append(h.pending, tasks...)
	h.endSplit()
	return h.merge(paths, unknown)
}

// A Join is a place that paths may jump to from inside a fork: the end of a
// function for return, of a loop for break, of its body for continue.
type Join struct {
	mark, opened int
	waitingRoom
	cause *Unknown
	// lastJump is the epoch in which the last of them came, and tasks holds those that only they have started.
	lastJump int
	tasks    []*Task
}

// A waitingRoom holds the paths at a join. Its memory goes on to another join once they have been merged.
type waitingRoom struct {
	waiting []path
	writes  []write
}

// NewJoin must be called before the code that may jump, and Resume after it.
func (h *Heap) NewJoin() Join { return Join{mark: len(h.trail), opened: h.epoch} }

// Jump leaves the current path waiting at a join, with its result. The caller
// must then treat the path as ended.
func (h *Heap) Jump(to *Join, result Value) {
	if len(to.waiting) == 0 {
		h.splits++
		h.joins = append(h.joins, to)
		if last := len(h.spareRooms) - 1; last >= 0 {
			to.waitingRoom, h.spareRooms = h.spareRooms[last], h.spareRooms[:last]
		}
	}
	if to.lastJump = h.epoch; to.opened <= h.lastSplit {
		to.tasks = append(to.tasks, h.takeTasksOfBranch()...)
	}
	if to.cause == nil {
		to.cause = h.cause
	}
	waiting := h.capture(to.mark, result, &to.writes)
	waiting.foreign = slices.Clone(waiting.foreign) // it outlives the running forks
	to.waiting = append(to.waiting, waiting)
	h.epoch++
}

// Resume merges the waiting paths with the current one, whose result is nil if
// it has ended. It returns the merged result, or nil when no path is left.
func (h *Heap) Resume(at *Join, result Value) Value {
	if len(at.waiting) == 0 {
		return result
	}
	if result != nil {
		at.waiting = append(at.waiting, h.capture(at.mark, result, &at.writes))
	}
	// A value that only an ended path wrote must go back as well.
	h.rewind(at.mark, h.epoch)
	room := at.waitingRoom
	defer h.reuse(room)
	h.close(at)
	return h.merge(room.waiting, at.cause)
}

func (h *Heap) reuse(room waitingRoom) {
	h.spareRooms = append(h.spareRooms, waitingRoom{room.waiting[:0], room.writes[:0]})
}

// close ends the wait at a join.
func (h *Heap) close(at *Join) {
	h.joins = slices.DeleteFunc(h.joins, func(join *Join) bool { return join == at })
	h.pending = append(h.pending, at.tasks...)
	at.waitingRoom, at.tasks = waitingRoom{}, nil
	h.endSplit()
}

func (h *Heap) endSplit() {
	h.epoch++
	if h.splits--; h.splits == 0 {
		h.trail = h.trail[:0]
	}
}

// capture returns the current path, with its writes added to a buffer.
func (h *Heap) capture(mark int, result Value, buffer *[]write) path {
	p := path{result: result, epoch: h.epoch, foreign: h.foreign}
	entries := h.trail[min(mark, len(h.trail)):]
	if len(entries) == 0 {
		return p
	}
	h.Budget.Work(len(entries))
	h.passes++
	first := len(*buffer)
	for i := range entries {
		entry := &entries[i]
		if life := entry.target.life(); life.seenIn != h.passes {
			life.seenIn = h.passes
			*buffer = append(*buffer, write{entry.target, entry.state, h.snapshot(entry.target)})
		}
	}
	p.writes = (*buffer)[first:]
	return p
}

// rewind undoes the writes since mark to values born up to an epoch. Younger
// values exist on one branch only, and keep the state that it left them in.
func (h *Heap) rewind(mark, epoch int) {
	mark = min(mark, len(h.trail))
	for _, entry := range slices.Backward(h.trail[mark:]) {
		if h.bornIn(entry.target) <= epoch {
			entry.target.restore(entry.state)
		}
	}
	clear(h.trail[mark:])
	h.trail = h.trail[:mark]
}

// merge makes the present state cover every path.
func (h *Heap) merge(paths []path, unknown *Unknown) Value {
	if unknown == nil && len(paths) > 1 {
		unknown = Unknownf(paths[0].result.Span(), "it depends on the path that leads here")
	}
	h.merging = true
	var result Value
	var targets []*write
	h.passes++
	for _, p := range paths {
		result = h.Either(result, p.result, unknown)
		for j := range p.writes {
			if life := p.writes[j].target.life(); life.seenIn != h.passes {
				life.seenIn, life.index = h.passes, int32(len(targets))
				targets = append(targets, &p.writes[j])
			}
		}
	}
	// after has a row for each target, with its state on each path that wrote it.
	after := make([]*state, len(targets)*len(paths))
	for i, p := range paths {
		for j := range p.writes {
			after[int(p.writes[j].target.life().index)*len(paths)+i] = &p.writes[j].after
		}
	}
	h.Budget.Work(len(after))
	for i, w := range targets {
		h.mergeTarget(w, paths, after[i*len(paths):][:len(paths)], unknown)
	}
	h.merging = false
	h.escapeLost()
	return result
}

func (h *Heap) mergeTarget(w *write, paths []path, after []*state, unknown *Unknown) {
	// The trail must hold the state from before the split, for paths that wait further out.
	w.target.restore(w.before)
	w.target.life().savedIn = -1
	h.write(w.target)
	started, tookBefore := false, false
	for i, s := range after {
		if s == nil {
			if tookBefore || !paths[i].has(h.bornIn(w.target)) {
				continue
			}
			s, tookBefore = &w.before, true
		}
		if started {
			w.target.merge(h, *s, unknown)
		} else {
			w.target.restore(*s)
			started = true
		}
	}
}
