package value

import (
	"hash/maphash"

	"audit/internal/source"
)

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
		add := func(key string, index int, v Value, depth int) {
			sum += fingerprintOf(change{target: life, key: key, index: index}, v, depth)
		}
		switch now := before.target.(type) {
		case *Cell:
			// A scalar in a variable that is assigned to reads as unknown anyway.
			if !Same(now.value, before.state.value) {
				add("", 0, Keep(now.value, func(v Value) bool { return !IsScalar(v) }), 1)
			}
		case *Array:
			for i, item := range now.items {
				if i >= len(before.state.items) || !Same(item.Value, before.state.items[i].Value) {
					add("", i, item.Value, 0) // the items of a history differ in each call
				}
			}
			sum += uint64(max(len(before.state.items)-len(now.items), 0))
		case *Object:
			for i, entry := range now.entries {
				if i >= len(before.state.entries) || !Same(entry.Value, before.state.entries[i].Value) {
					add(entry.Key.Text, 0, entry.Value, 1)
				}
			}
			sum += uint64(max(len(before.state.entries)-len(now.entries), 0))
		}
	}
	return sum
}

type change struct {
	target *lifetime
	key    string
	index  int
	scalar Value
	made   source.Span
}

// fingerprintOf goes by the value of a scalar, and else by where it was made and by its parts, down to some depth. All unknowns are alike.
func fingerprintOf(at change, v Value, depth int) (sum uint64) {
	for _, option := range Options(v) {
		one := at
		switch {
		case option == nil:
			continue
		case isUnknown(option):
		case IsScalar(option):
			one.scalar = option
		default:
			one.made = option.Span()
		}
		sum += maphash.Comparable(fingerprintSeed, one)
		if object, ok := option.(*Object); ok && depth > 0 {
			for _, entry := range object.entries {
				sum += fingerprintOf(change{target: at.target, key: at.key + "." + entry.Key.Text}, entry.Value, depth-1)
			}
		} else if list, ok := option.(*Array); ok && depth > 0 {
			for i, item := range list.items {
				sum += fingerprintOf(change{target: at.target, key: at.key, index: i + 1}, item.Value, depth-1)
			}
		}
	}
	return sum
}
