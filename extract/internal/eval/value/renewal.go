package value

import "slices"

// A renewal is a variable or entry whose container a round of a loop replaces with a new one, as in
// "list = [...list, x]". The new one stands for those of all rounds only if the next adds nothing to it.
type renewal struct {
	read  func() Value
	widen func()
}

func (r *repetition) renews(before, after Value) bool {
	if before == nil || after == nil || slices.ContainsFunc(Options(before), isUnknown) {
		return false
	}
	return slices.ContainsFunc(Options(after), func(v Value) bool {
		made, ok := v.(mutable)
		return ok && r.h.bornIn(made) > r.base
	}) && slices.ContainsFunc(Options(before), func(v Value) bool { _, ok := v.(mutable); return ok })
}

// probe turns a round with renewals into a trial, and runs a second one to see which of them drift.
func (r *repetition) probe(body func() bool) {
	if r.probed || len(r.changes) > 0 || len(r.renewals) == 0 {
		return
	}
	r.probed, r.changes = true, []func(){func() {}}
	first := make([]Value, len(r.renewals))
	for i, place := range r.renewals {
		first[i] = place.read()
	}
	if !body() {
		return
	}
	for i, place := range r.renewals {
		if slices.ContainsFunc(Options(place.read()), func(second Value) bool {
			return !slices.ContainsFunc(Options(first[i]), func(option Value) bool { return covers(option, second) })
		}) {
			r.changes = append(r.changes, place.widen)
		}
	}
}

// covers reports whether each part of b has a twin in a.
func covers(a, b Value) bool {
	switch b := b.(type) {
	case nil:
		return true
	case *Array:
		a, ok := a.(*Array)
		return ok && (b.Rest() == nil || a.Rest() != nil) && !slices.ContainsFunc(b.items, func(item Item) bool { return !hasTwin(a.items, item) })
	case *Object:
		a, ok := a.(*Object)
		return ok && (b.Rest() == nil || a.Rest() != nil) && !slices.ContainsFunc(b.entries, func(entry Entry) bool {
			twin, found := a.Lookup(entry.Key.Text)
			return !found || !standsFor(twin.Value, entry.Value)
		})
	}
	return standsFor(a, b)
}
