package value

// A DroppedPaths holds the states of paths that were dropped at a join, such as those on which an
// async function threw. Code that turns out to go on from them takes them up with Divert.
type DroppedPaths struct {
	targets []mutable
	states  map[mutable][]state
}

// Drop ends a join without the paths that wait at it, and returns them, or nil if there are none.
func (h *Heap) Drop(at *Join) *DroppedPaths {
	if len(at.waiting) == 0 {
		return nil
	}
	d := &DroppedPaths{states: map[mutable][]state{}}
	current := h.capture(at.mark, nil, &at.writes).writes
	for _, p := range at.waiting {
		h.Budget.Work(len(current))
		written := make(map[mutable]bool, len(p.writes))
		for _, w := range p.writes {
			written[w.target] = true
			d.add(w.target, w.after)
		}
		for _, w := range current {
			if !written[w.target] && p.has(h.bornIn(w.target)) {
				d.add(w.target, w.before)
			}
		}
	}
	h.reuse(at.waitingRoom)
	h.close(at)
	return d
}

func (d *DroppedPaths) add(target mutable, s state) {
	if d.states[target] == nil {
		d.targets = append(d.targets, target)
	}
	d.states[target] = append(d.states[target], s)
}

// JoinDropped makes the present state cover that of some dropped paths too.
func (h *Heap) JoinDropped(d *DroppedPaths, unknown *Unknown) {
	h.merging = true
	for _, target := range d.targets {
		h.Budget.Work(len(d.states[target]))
		h.write(target)
		for _, s := range d.states[target] {
			target.merge(h, s, unknown)
		}
	}
	h.merging = false
	h.escapeLost()
}
