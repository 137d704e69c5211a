package value

import (
	"cmp"
	"slices"
)

// maxRounds bounds the trial runs of one Repeat.
const maxRounds = 8

// Repeat runs the body of a loop that goes round an unknown number of times,
// perhaps never. What the body adds is added once and is conditional. What it
// overwrites may differ in each round, so that becomes unknown first.
// The body returns false when its path ended.
func (h *Heap) Repeat(cause *Unknown, body func() bool) {
	r := &repetition{h: h, cause: cause}
	for round := 1; ; round++ {
		mark := len(h.trail)
		r.base, r.changes, r.renewals = h.epoch, nil, nil
		h.Fork(cause, 2, func(branch int) Value {
			if branch == 1 {
				return Undefined{}
			}
			if !body() {
				return nil
			}
			if round < maxRounds && h.Budget.Spent() == nil {
				r.compare(h.capture(mark, nil).writes)
				r.probe(body)
			}
			if len(r.changes) > 0 {
				return nil // this was a trial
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
		r.dropTrialItems(g)
	}
}

// A repetition widens the state before a round until it covers the state after it.
type repetition struct {
	h     *Heap
	cause *Unknown
	// base is the epoch before the running round.
	base    int
	changes []func()
	grown   []*growth
	// renewals holds the places that the running round gave a new container, and probed says that they were tried.
	renewals []renewal
	probed   bool
}

// A growth is the run of items that trial rounds added to an array.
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
			if r.drifts(w.before.value, w.after.value) {
				r.changes = append(r.changes, widen)
			} else if r.renews(w.before.value, w.after.value) {
				r.renewals = append(r.renewals, renewal{target.Get, widen})
			}
		case *Object:
			r.compareEntries(target, w.before, w.after)
		case *Array:
			r.compareItems(target, w.before, w.after)
		}
	}
}

func (r *repetition) widened(before, after Value) Value {
	return r.h.Either(r.h.Either(before, after, r.cause), r.cause, r.cause)
}

func (r *repetition) compareEntries(object *Object, before, after state) {
	changed := before.Rest() != after.Rest() && before.Rest() == nil
	kept := 0
	var drifted []Entry
	for _, old := range before.entries {
		now, found := object.Lookup(old.Key.Text)
		if found {
			kept++
		}
		changed = changed || old.If == nil && (!found || now.If != nil)
		if r.drifts(old.Value, now.Value) {
			drifted = append(drifted, Entry{Key: old.Key, Value: r.cause, If: r.cause})
		} else if r.renews(old.Value, now.Value) {
			r.renewals = append(r.renewals, renewal{
				read:  func() Value { entry, _ := object.Lookup(old.Key.Text); return entry.Value },
				widen: func() { object.Put(r.h, Entry{Key: old.Key, Value: r.cause, If: r.cause}) },
			})
		}
	}
	if changed || len(drifted) > 0 || kept < len(after.entries) {
		r.changes = append(r.changes, func() {
			r.h.write(object)
			object.merge(r.h, after, r.cause)
			for _, entry := range drifted {
				object.Put(r.h, entry)
			}
		})
	}
}

func (r *repetition) compareItems(array *Array, before, after state) {
	old, now := before.items, after.items
	if before.distrusted != nil {
		return
	}
	if after.distrusted != nil || len(now) < len(old) || !slices.EqualFunc(old, now[:len(old)], func(a, b Item) bool {
		return Same(a.Value, b.Value) && (a.If == nil) == (b.If == nil)
	}) {
		r.changes = append(r.changes, func() { r.h.Distrust(array, cmp.Or(after.distrusted, r.cause)) })
		return
	}
	i := slices.IndexFunc(r.grown, func(g *growth) bool { return g.array == array })
	if i < 0 {
		i, r.grown = len(r.grown), append(r.grown, &growth{array, len(old), len(old)})
	}
	g := r.grown[i]
	var novel []Item
	for _, item := range now[len(old):] {
		if r.h.Budget.Work((g.end - g.start) / 8); !hasTwin(old[g.start:], item) {
			novel = append(novel, Item{Value: item.Value, If: r.cause})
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

// dropTrialItems removes what the last round has added again.
func (r *repetition) dropTrialItems(g *growth) {
	items := g.array.items
	if g.array.distrusted != nil || g.start == g.end || g.end > len(items) {
		return
	}
	// An unknown stands for anything, but a known item says more.
	again := slices.DeleteFunc(slices.Clone(items[g.end:]), func(item Item) bool { return isUnknown(item.Value) })
	trial := slices.DeleteFunc(slices.Clone(items[g.start:g.end]), func(item Item) bool {
		return hasTwin(again, item) || isUnknown(item.Value) && len(again) < len(items[g.end:])
	})
	g.array.Replace(r.h, slices.Concat(items[:g.start], trial, items[g.end:]))
}

// hasTwin reports whether a list has an item that another round would make in the place of one.
func hasTwin(items []Item, item Item) bool {
	return slices.ContainsFunc(items, func(other Item) bool { return standsFor(other.Value, item.Value) })
}

func standsFor(a, b Value) bool {
	switch b := b.(type) {
	case *Choice:
		return !slices.ContainsFunc(b.Options, func(option Value) bool { return !standsFor(a, option) })
	case Undefined, Null, Bool, Number, String:
		return slices.ContainsFunc(Options(a), func(option Value) bool { return Same(option, b) || isUnknown(option) })
	}
	return slices.ContainsFunc(Options(a), func(option Value) bool { return isUnknown(option) || !isUnknown(b) && option.Span() == b.Span() })
}

func isUnknown(v Value) bool {
	_, unknown := v.(*Unknown)
	return unknown
}

// drifts reports whether a round left a value that the state before it does not cover.
// An array or object that the round made stands for those of all rounds.
func (r *repetition) drifts(before, after Value) bool {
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
