package value

import (
	"cmp"
	"slices"
)

// maxIterations bounds the search for a fixpoint.
const maxIterations = 8

// Repeat runs the body of a loop that iterates an unknown number of times,
// perhaps never. What the body adds is added once and is conditional. What it
// overwrites may differ in each iteration, so that becomes unknown first.
// The body returns false when its path ended.
func (h *Heap) Repeat(unknown *Unknown, body func() bool) {
	r := &repetition{h: h, unknown: unknown}
	for iteration := 1; ; iteration++ {
		mark := len(h.trail)
		r.base, r.changes, r.reassigned = h.epoch, nil, nil
		h.Fork(unknown, 2, func(branch int) Value {
			if branch == 1 {
				return Undefined{}
			}
			if !body() {
				return nil
			}
			if iteration < maxIterations && h.Budget.Spent() == nil {
				r.compare(h.capture(mark, nil, new([]write)).writes)
				r.testReassigned(body)
			}
			if len(r.changes) > 0 {
				return nil // not a fixpoint yet, so this iteration is discarded
			}
			return Undefined{}
		})
		if len(r.changes) == 0 {
			break
		}
		for _, widen := range r.changes {
			widen()
		}
	}
	for _, g := range r.grown {
		r.dropRepeatedItems(g)
	}
}

// A repetition widens the state before an iteration until it covers the state after it.
type repetition struct {
	h       *Heap
	unknown *Unknown
	// base is the epoch before the running iteration.
	base    int
	changes []func()
	grown   []*growth
	// reassigned holds the places that the running iteration gave a new container, and tested says that they were tested.
	reassigned []reassignment
	tested     bool
}

// A growth is the run of items that discarded iterations added to an array.
type growth struct {
	array      *Array
	start, end int
}

func (r *repetition) compare(writes []write) {
	for _, w := range writes {
		if r.h.bornIn(w.target) > r.base {
			continue
		}
		switch target := w.target.(type) {
		case *Cell:
			widen := func() { target.Set(r.h, r.widened(w.before.value, w.after.value)) }
			if r.needsWidening(w.before.value, w.after.value) {
				r.changes = append(r.changes, widen)
			} else if r.reassignsContainer(w.before.value, w.after.value) {
				r.reassigned = append(r.reassigned, reassignment{target.Get, widen})
			}
		case *Object:
			r.compareEntries(target, w.before, w.after)
		case *Array:
			r.compareItems(target, w.before, w.after)
		}
	}
}

func (r *repetition) widened(before, after Value) Value {
	return r.h.Either(r.h.Either(before, after, r.unknown), r.unknown, r.unknown)
}

func (r *repetition) compareEntries(object *Object, before, after state) {
	changed := before.Rest() != after.Rest() && before.Rest() == nil
	kept := 0
	var widened []Entry
	for _, old := range before.entries {
		now, found := object.Lookup(old.Key.Text)
		if found {
			kept++
		}
		changed = changed || old.If == nil && (!found || now.If != nil)
		if r.needsWidening(old.Value, now.Value) {
			widened = append(widened, Entry{Key: old.Key, Value: r.unknown, If: r.unknown})
		} else if r.reassignsContainer(old.Value, now.Value) {
			r.reassigned = append(r.reassigned, reassignment{
				read:  func() Value { entry, _ := object.Lookup(old.Key.Text); return entry.Value },
				widen: func() { object.Put(r.h, Entry{Key: old.Key, Value: r.unknown, If: r.unknown}) },
			})
		}
	}
	if changed || len(widened) > 0 || kept < len(after.entries) {
		r.changes = append(r.changes, func() {
			r.h.write(object)
			object.merge(r.h, after, r.unknown)
			for _, entry := range widened {
				object.Put(r.h, entry)
			}
		})
	}
}

func (r *repetition) compareItems(array *Array, before, after state) {
	old, now := before.items, after.items
	if before.escaped != nil {
		return
	}
	if after.escaped != nil || len(now) < len(old) || !slices.EqualFunc(old, now[:len(old)], func(a, b Item) bool {
		return Same(a.Value, b.Value) && (a.If == nil) == (b.If == nil)
	}) {
		r.changes = append(r.changes, func() { r.h.Escape(array, cmp.Or(after.escaped, r.unknown)) })
		return
	}
	i := slices.IndexFunc(r.grown, func(g *growth) bool { return g.array == array })
	if i < 0 {
		i, r.grown = len(r.grown), append(r.grown, &growth{array, len(old), len(old)})
	}
	g := r.grown[i]
	var novel []Item
	for _, item := range now[len(old):] {
		if r.h.Budget.Work((g.end - g.start) / 8); !hasCounterpart(old[g.start:], item) {
			novel = append(novel, Item{Value: item.Value, If: r.unknown})
		}
	}
	if len(novel) > 0 || before.rest == nil && after.rest != nil {
		r.changes = append(r.changes, func() {
			array.Open(r.h, after.rest)
			array.Append(r.h, novel...)
			g.end = len(array.items)
		})
	}
}

// dropRepeatedItems removes what the last iteration has added again.
func (r *repetition) dropRepeatedItems(g *growth) {
	items := g.array.items
	if g.array.escaped != nil || g.start == g.end || g.end > len(items) {
		return
	}
	// An unknown stands for anything, but a known item says more.
	again := slices.DeleteFunc(slices.Clone(items[g.end:]), func(item Item) bool { return isUnknown(item.Value) })
	earlier := slices.DeleteFunc(slices.Clone(items[g.start:g.end]), func(item Item) bool {
		return hasCounterpart(again, item) || isUnknown(item.Value) && len(again) < len(items[g.end:])
	})
	g.array.Replace(r.h, slices.Concat(items[:g.start], earlier, items[g.end:]))
}

// hasCounterpart reports whether a list has an item that stands for one, in another iteration.
func hasCounterpart(items []Item, item Item) bool {
	return slices.ContainsFunc(items, func(other Item) bool { return standsFor(other.Value, item.Value) })
}

func standsFor(a, b Value) bool {
	switch b := b.(type) {
	case *Choice:
		return !slices.ContainsFunc(b.Options, func(option Value) bool { return !standsFor(a, option) })
	case Undefined, Null, Bool, Integer, Number, String:
		return slices.ContainsFunc(Options(a), func(option Value) bool { return Same(option, b) || isUnknown(option) })
	}
	return slices.ContainsFunc(Options(a), func(option Value) bool { return isUnknown(option) || !isUnknown(b) && option.Span() == b.Span() })
}

func isUnknown(v Value) bool {
	_, unknown := v.(*Unknown)
	return unknown
}

// needsWidening reports whether an iteration left a value that the state before it does not cover.
// An array or object that the iteration made stands for those of all iterations.
func (r *repetition) needsWidening(before, after Value) bool {
	if before == nil || after == nil {
		return false
	}
	known := Options(before)
	return !slices.ContainsFunc(known, isUnknown) && slices.ContainsFunc(Options(after), func(v Value) bool {
		if made, ok := v.(mutable); ok && r.h.bornIn(made) > r.base {
			return false
		}
		return !slices.ContainsFunc(known, func(old Value) bool { return Same(old, v) })
	})
}
