package value

import "slices"

// Aside runs code that belongs before every open split, such as a module that
// is loaded on first use. What it makes exists on all paths.
func (h *Heap) Aside(run func()) {
	if h.splits == 0 {
		run()
		return
	}
	splits, trail, foreign, cause := h.splits, h.trail, h.foreign, h.cause
	h.splits, h.trail, h.foreign, h.cause = 0, nil, nil, nil
	h.epoch++
	first, outer := h.epoch, len(h.timeless)
	run()
	h.timeless = append(h.timeless[:outer], epochRange{first, h.epoch})
	h.epoch++
	h.splits, h.trail, h.foreign, h.cause = splits, trail, foreign, cause
}

// bornIn returns the epoch since which a value counts as existing.
func (h *Heap) bornIn(target mutable) int {
	born := target.life().born
	i, _ := slices.BinarySearchFunc(h.timeless, born, func(r epochRange, epoch int) int { return r.last - epoch })
	if i < len(h.timeless) && h.timeless[i].first <= born {
		return 0
	}
	return born
}
