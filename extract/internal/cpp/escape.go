package cpp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// escape records that code which is not evaluated has been handed some values,
// and may have changed whatever they give it access to.
func (f *frame) escape(cause *unknown, values ...value.Value) {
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
		case *ref:
			reach(!v.readOnly, v.get())
			// An instance is only escaped, so that its class stays known.
			if !v.readOnly && typeOf(v.get()).kind != kindClass {
				f.store(v, cause)
			}
		case *value.Array, *value.Object:
			if reach(mutable, partsOf(v)...); mutable {
				changed = append(changed, v)
			}
		case pointer:
			reach(false, v.target.constant(v.owns && !mutable))
		case *closure:
			reach(false, v.reachable()...)
		case iterator:
			reach(!v.readOnly, v.over)
		default:
			reach(mutable, partsOf(v)...)
		}
	}
	for _, v := range changed {
		f.Heap.Escape(v, cause)
	}
}

func partsOf(v value.Value) []value.Value {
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
	case braces:
		// What is made from a braced list is made of copies.
		for _, item := range v.items.Items() {
			parts = append(parts, readOnly(item.Value))
		}
	case designated:
		return []value.Value{readOnly(v.value)}
	case jsonValue:
		return []value.Value{v.content}
	case *pack:
		return v.values
	}
	return parts
}

func readOnly(v value.Value) value.Value {
	if r, ok := v.(*ref); ok {
		return r.constant(true)
	}
	return v
}

// mentioned returns the variables that a piece of code names.
func (f *frame) mentioned(n *node) []value.Value {
	var places []value.Value
	n.Any(func(n *node) bool {
		if len(n.Kids) > 0 || n.Text == "" {
			return false
		}
		f.Heap.Budget.Work(1)
		place := f.local(n.Text)
		if place == nil && f.this != nil && (n.Text == "this" || len(f.membersOf(f.class, n.Text)) > 0) {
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
func (f *frame) skip(n *node, cause *unknown) *unknown {
	f.escape(cause, f.mentioned(n)...)
	if f.mayRegister(n) {
		f.noteGap(cause)
	}
	return cause
}

// skipStatement is skip for a statement, which may also have returned.
func (f *frame) skipStatement(n *node, cause *unknown) {
	f.skip(n, cause)
	if n.Any(func(n *node) bool { return n.Kind == "return_statement" || n.Kind == "ERROR" }) {
		f.When(cause, func() { f.Return(cause) })
	}
}
