package value

import "slices"

// maxRounds bounds the trial runs of one Repeat.
const maxRounds = 8

// Repeat runs the body of a loop that goes round an unknown number of times,
// perhaps never. What the body adds is added once and is conditional. What it
// overwrites may differ in each round, so that becomes unknown first.
// The body returns false when its path ended.
func (h *Heap) Repeat(cause *Unknown, body func() bool) {
	for round := 1; ; round++ {
		var widenings []func()
		mark, base := len(h.trail), h.epoch
		h.Fork(cause, 2, func(branch int) Value {
			if branch == 1 {
				return Undefined{}
			}
			if !body() {
				return nil
			}
			if round < maxRounds && h.Budget.Spent() == nil {
				widenings = h.widenings(h.capture(mark, nil).writes, base, cause)
			}
			if len(widenings) > 0 {
				return nil
			}
			return Undefined{}
		})
		if len(widenings) == 0 {
			return
		}
		for _, widen := range widenings {
			widen()
		}
	}
}

// widenings returns the changes that make the state before a round cover the next round too.
func (h *Heap) widenings(writes []write, base int, cause *Unknown) (changes []func()) {
	widened := func(before, after Value) Value { return h.Either(h.Either(before, after, cause), cause, cause) }
	for _, w := range writes {
		if h.bornIn(w.target) > base {
			continue
		}
		switch target := w.target.(type) {
		case *Cell:
			if h.drifts(w.before.value, w.after.value, base) {
				changes = append(changes, func() { target.Set(h, widened(w.before.value, w.after.value)) })
			}
		case *Object:
			for _, old := range w.before.entries {
				now, kept := target.Lookup(old.Key.Text)
				if !kept && old.If == nil || kept && h.drifts(old.Value, now.Value, base) {
					if !kept {
						old.If = cause
					}
					changes = append(changes, func() {
						target.Delete(h, old.Key.Text)
						old.Value = widened(old.Value, now.Value)
						target.Put(h, old)
					})
				}
			}
		case *Array:
			old, now := w.before.items, w.after.items
			grew := len(now) >= len(old) && slices.EqualFunc(old, now[:len(old)], func(a, b Item) bool { return Same(a.Value, b.Value) })
			switch {
			case !grew && w.before.distrusted == nil:
				changes = append(changes, func() { h.Distrust(target, cause) })
			case len(now) > len(old) && w.before.Inexact() == nil:
				changes = append(changes, func() { target.Shuffle(h, cause) })
			}
		}
	}
	return changes
}

// drifts reports whether a round left a value that the state before it does not cover.
// An array or object that the round made stands for those of all rounds.
func (h *Heap) drifts(before, after Value, base int) bool {
	if before == nil || after == nil {
		return false
	}
	known := Options(before)
	if slices.ContainsFunc(known, func(v Value) bool { _, unknown := v.(*Unknown); return unknown }) {
		return false
	}
	return slices.ContainsFunc(Options(after), func(v Value) bool {
		if made, ok := v.(mutable); ok && h.bornIn(made) > base {
			return false
		}
		return !slices.ContainsFunc(known, func(old Value) bool { return Same(old, v) })
	})
}
