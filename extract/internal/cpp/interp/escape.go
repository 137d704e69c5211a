package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// Escape records that code which is not evaluated has been handed some values,
// and may have changed whatever they give it access to.
func (f *Frame) Escape(unknown *value.Unknown, values ...value.Value) {
	type reached struct {
		value   value.Value
		mutable bool
	}
	var pending []reached
	var changed []value.Value
	seen := map[reached]bool{}
	reach := func(mutable bool, values ...value.Value) {
		for _, v := range values {
			if r := (reached{v, mutable}); !seen[r] {
				seen[r], pending = true, append(pending, r)
			}
		}
	}
	reach(false, values...)
	for ; len(pending) > 0 && !f.Ended(); pending = pending[1:] {
		f.Heap.Budget.Work(1)
		switch mutable := pending[0].mutable; v := pending[0].value.(type) {
		case *Ref:
			reach(!v.ReadOnly, v.Get())
			// An instance is only escaped, so that its class stays known.
			if !v.ReadOnly && TypeOf(v.Get()).Kind != KindClass {
				f.Store(v, unknown)
			}
		case *value.Array, *value.Object:
			if reach(mutable, PartsOf(v)...); mutable {
				changed = append(changed, v)
			}
		case Pointer:
			reach(false, v.Target.Constant(v.Owns && !mutable))
		case *Closure:
			reach(false, v.reachable()...)
		case Iterator:
			reach(!v.ReadOnly, v.Over)
		default:
			reach(mutable, PartsOf(v)...)
		}
	}
	for _, v := range changed {
		f.Heap.Escape(v, unknown)
	}
}

// PartsOf returns the values that another holds.
func PartsOf(v value.Value) []value.Value {
	var parts []value.Value
	switch v := v.(type) {
	case *value.Array:
		for _, item := range v.Items() {
			parts = append(parts, item.Value)
		}
	case *value.Object:
		for _, entry := range v.Entries() {
			parts = append(parts, entry.Value)
		}
	case *value.Choice:
		return v.Options
	case Braces:
		// What is made from a braced list is made of copies.
		for _, item := range v.Items.Items() {
			parts = append(parts, ReadOnly(item.Value))
		}
	case designated:
		return []value.Value{ReadOnly(v.value)}
	case JSONValue:
		return []value.Value{v.Content}
	case *pack:
		return v.values
	}
	return parts
}

// ReadOnly returns a place as const, and any other value as it is.
func ReadOnly(v value.Value) value.Value {
	if r, ok := v.(*Ref); ok {
		return r.Constant(true)
	}
	return v
}

// mentioned returns the variables that a piece of code names.
func (f *Frame) mentioned(n *node) []value.Value {
	var places []value.Value
	n.Any(func(n *node) bool {
		if len(n.Kids) > 0 || n.Text == "" {
			return false
		}
		f.Heap.Budget.Work(1)
		place := f.Local(n.Text)
		if place == nil && f.this != nil && (n.Text == "this" || len(f.MembersOf(f.class, n.Text)) > 0) {
			place = f.this
		}
		if place != nil && !slices.Contains(places, place) {
			places = append(places, place)
		}
		return false
	})
	return places
}

// skip stands for code that cannot be evaluated: it may have done anything to what it names.
func (f *Frame) skip(n *node, unknown *value.Unknown) *value.Unknown {
	f.Escape(unknown, f.mentioned(n)...)
	f.observer.Skipped(n, unknown)
	f.MayThrow(unknown)
	return unknown
}

// skipStatement is skip for a statement, which may also have returned.
func (f *Frame) skipStatement(n *node, unknown *value.Unknown) {
	f.skip(n, unknown)
	if n.Any(func(n *node) bool { return n.Kind == "return_statement" || n.Kind == "ERROR" }) {
		f.When(unknown, func() { f.Return(unknown) })
	}
}

// HandOver records that code which is not evaluated has been given some arguments.
func (c *Call) HandOver(unknown *value.Unknown, args []value.Value) {
	given := *c
	given.Args = args
	c.Escape(unknown, c.observer.HandOver(&given, unknown)...)
	c.MayThrow(unknown)
}
