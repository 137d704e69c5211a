package value

import "slices"

// A reassignment is a variable or entry whose container an iteration of a loop replaces with a new one, as in
// "list = [...list, x]". The new one stands for those of all iterations only if the next adds nothing to it.
type reassignment struct {
	read  func() Value
	widen func()
}

func (r *repetition) reassignsContainer(before, after Value) bool {
	if before == nil || after == nil || slices.ContainsFunc(Options(before), isUnknown) {
		return false
	}
	return slices.ContainsFunc(Options(after), func(v Value) bool {
		made, ok := v.(mutable)
		return ok && r.h.bornIn(made) > r.base
	}) && slices.ContainsFunc(Options(before), func(v Value) bool { _, ok := v.(mutable); return ok })
}

// testReassigned runs a second iteration to test whether reassigned containers have reached a fixpoint, and widens those that have not.
func (r *repetition) testReassigned(body func() bool) {
	if r.tested || len(r.changes) > 0 || len(r.reassigned) == 0 {
		return
	}
	r.tested, r.changes = true, []func(){func() {}}
	first := make([]Value, len(r.reassigned))
	for i, place := range r.reassigned {
		first[i] = place.read()
	}
	if !body() {
		return
	}
	for i, place := range r.reassigned {
		if slices.ContainsFunc(Options(place.read()), func(second Value) bool {
			return !slices.ContainsFunc(Options(first[i]), func(option Value) bool { return covers(option, second) })
		}) {
			r.changes = append(r.changes, place.widen)
		}
	}
}

// covers reports whether each part of b has a counterpart in a.
func covers(a, b Value) bool {
	switch b := b.(type) {
	case nil:
		return true
	case *Array:
		a, ok := a.(*Array)
		return ok && (b.Rest() == nil || a.Rest() != nil) && !slices.ContainsFunc(b.items, func(item Item) bool { return !hasCounterpart(a.items, item) })
	case *Object:
		a, ok := a.(*Object)
		return ok && (b.Rest() == nil || a.Rest() != nil) && !slices.ContainsFunc(b.entries, func(entry Entry) bool {
			counterpart, found := a.Lookup(entry.Key.Text)
			return !found || !standsFor(counterpart.Value, entry.Value)
		})
	}
	return standsFor(a, b)
}
