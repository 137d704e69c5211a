package value

import "slices"

// Hoist runs code on the current path. If that changes nothing older than itself, and its paths all meet
// again, it counts as having run aside: what it made exists on all paths. Run returns false to forbid that.
func (h *Heap) Hoist(run func() bool) (hoisted bool) {
	if h.splits == 0 {
		run()
		return h.splits == 0
	}
	h.epoch++
	mark, splits, first, outer := len(h.trail), h.splits, h.epoch, len(h.timeless)
	if !run() || h.splits != splits || slices.ContainsFunc(h.trail[mark:], func(s saved) bool { return h.bornIn(s.target) < first }) {
		return false
	}
	h.trail = h.trail[:mark]
	h.timeless = append(h.timeless[:outer], epochRange{first, h.epoch})
	h.epoch++
	return true
}
