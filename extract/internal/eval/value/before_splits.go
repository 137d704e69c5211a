package value

import "slices"

// BeforeSplits runs code that belongs before every open split, such as a module that
// is loaded on first use. What it makes exists on all paths.
func (h *Heap) BeforeSplits(run func()) {
	if h.splits == 0 {
		run()
		return
	}
	splits, trail, foreign, unknown := h.splits, h.trail, h.foreign, h.cause
	h.splits, h.trail, h.foreign, h.cause = 0, nil, nil, nil
	h.epoch++
	first, outer := h.epoch, len(h.unconditionalEpochs)
	run()
	h.unconditionalEpochs = append(h.unconditionalEpochs[:outer], epochRange{first, h.epoch})
	h.epoch++
	h.splits, h.trail, h.foreign, h.cause = splits, trail, foreign, unknown
}

// bornIn returns the epoch since which a value counts as existing.
func (h *Heap) bornIn(target mutable) int {
	born := target.life().born
	if count := len(h.unconditionalEpochs); count == 0 || born > h.unconditionalEpochs[count-1].last {
		return born
	}
	i, _ := slices.BinarySearchFunc(h.unconditionalEpochs, born, func(r epochRange, epoch int) int { return r.last - epoch })
	if i < len(h.unconditionalEpochs) && h.unconditionalEpochs[i].first <= born {
		return 0
	}
	return born
}

// Hoist runs code on the current path. If that changes nothing older than itself, and its paths all meet
// again, it counts as having run aside: what it made exists on all paths. Run returns false to forbid that.
func (h *Heap) Hoist(run func() bool) (hoisted bool) {
	if h.splits == 0 {
		run()
		return h.splits == 0
	}
	h.epoch++
	mark, splits, first, outer := len(h.trail), h.splits, h.epoch, len(h.unconditionalEpochs)
	if !run() || h.splits != splits || slices.ContainsFunc(h.trail[mark:], func(s saved) bool { return h.bornIn(s.target) < first }) {
		return false
	}
	h.trail = h.trail[:mark]
	h.unconditionalEpochs = append(h.unconditionalEpochs[:outer], epochRange{first, h.epoch})
	h.epoch++
	return true
}
