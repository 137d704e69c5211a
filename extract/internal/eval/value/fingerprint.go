package value

import "hash/maphash"

var fingerprintSeed = maphash.MakeSeed()

// ChangesSince returns a fingerprint of what the current path has assigned to the values that predate a moment.
// It is 0 if there is nothing. The moment must lie before a split that is still open.
func (h *Heap) ChangesSince(moment int) (sum uint64) {
	h.passes++
	for i := range h.trail {
		before, life := &h.trail[i], h.trail[i].target.life()
		if life.seenIn == h.passes || h.bornIn(before.target) > moment {
			continue
		}
		life.seenIn = h.passes
		add := func(key string, index int, v Value) {
			for _, option := range Options(v) {
				sum += maphash.Comparable(fingerprintSeed, change{life, key, index, contentOf(option, moment)})
			}
		}
		switch now := before.target.(type) {
		case *Cell:
			if !Same(now.value, before.state.value) {
				add("", 0, now.value)
			}
		case *Array:
			for i, item := range now.items {
				if i >= len(before.state.items) || !Same(item.Value, before.state.items[i].Value) {
					add("", i, item.Value)
				}
			}
			sum += uint64(max(len(before.state.items)-len(now.items), 0))
		case *Object:
			for i, entry := range now.entries {
				if i >= len(before.state.entries) || !Same(entry.Value, before.state.entries[i].Value) {
					add(entry.Key.Text, 0, entry.Value)
				}
			}
			sum += uint64(max(len(before.state.entries)-len(now.entries), 0))
		}
	}
	return sum
}

type change struct {
	target  *lifetime
	key     string
	index   int
	content Value
}

// contentOf makes all unknowns alike. An object is like none from another moment, which may have had its address.
func contentOf(v Value, moment int) Value {
	switch _, isUnknown := v.(*Unknown); {
	case isUnknown:
		return nil
	case IsScalar(v):
		return v
	}
	return Integer{Int: int64(moment), Tag: v}
}
