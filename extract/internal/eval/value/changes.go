package value

import "slices"

// Changes runs code as a branch of a fork. It returns the arrays and objects from before the fork that the code has
// written to, and the new values that it has left in variables from there. A new scalar maps to true, and so does a
// container with a new scalar under a key or an old index: those may go on changing, as a count does.
func (h *Heap) Changes(run func()) map[Value]bool {
	mark := len(h.trail)
	run()
	changes, seen := map[Value]bool{}, map[mutable]bool{}
	for _, old := range h.trail[min(mark, len(h.trail)):] {
		if seen[old.target] || h.bornIn(old.target) > h.lastSplit {
			continue
		}
		seen[old.target] = true
		switch target := old.target.(type) {
		case *Cell:
			for _, option := range Options(target.value) {
				if !slices.Contains(Options(old.state.value), option) {
					changes[option] = hasNewScalar(old.state.value, option)
				}
			}
		case *Array:
			before := old.state.items
			changes[target] = !slices.EqualFunc(before, target.items[:min(len(before), len(target.items))], func(a, b Item) bool {
				return !hasNewScalar(a.Value, b.Value)
			})
		case *Object:
			before := Object{entries: old.state.entries}
			changes[target] = slices.ContainsFunc(target.entries, func(entry Entry) bool {
				was, _ := before.Lookup(entry.Key.Text)
				return hasNewScalar(was.Value, entry.Value)
			})
		}
	}
	return changes
}

func hasNewScalar(before, after Value) bool {
	return slices.ContainsFunc(Options(after), func(option Value) bool {
		isOld := slices.ContainsFunc(Options(before), func(old Value) bool { return Same(old, option) })
		switch option := option.(type) {
		case Bool, Number, String:
			return !isOld
		case *Object: // state may advance by replacing an object, as in last = {n: last.n + 1}
			return !isOld && slices.ContainsFunc(option.entries, func(entry Entry) bool { return replacesScalar(before, entry) })
		}
		return false
	})
}

// replacesScalar reports whether an entry has a scalar under its key that none of some earlier objects had, although one had the key.
func replacesScalar(objects Value, entry Entry) bool {
	var earlier []Value
	for _, option := range Options(objects) {
		if object, ok := option.(*Object); ok {
			if old, found := object.Lookup(entry.Key.Text); found {
				earlier = append(earlier, Options(old.Value)...)
			}
		}
	}
	return earlier != nil && slices.ContainsFunc(Options(entry.Value), func(v Value) bool {
		return IsScalar(v) && !slices.ContainsFunc(earlier, func(old Value) bool { return Same(old, v) })
	})
}
