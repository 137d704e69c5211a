package cpp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// A ref is an lvalue: a variable, an entry of an object or an item of an array.
type ref struct {
	cell   *value.Cell
	object *value.Object
	key    value.String
	array  *value.Array
	index  int

	typ      *ctype
	readOnly bool
	// moves is set on the result of std::move.
	moves bool
}

type slot struct {
	object *value.Object
	key    string
}

func (r *ref) Span() span {
	if r.cell != nil {
		return span{}
	}
	return r.key.At
}

func (r *ref) JSON() value.Value   { return r.get() }
func (r *ref) Held() []value.Value { return []value.Value{r.get()} }

func (r *ref) get() value.Value {
	switch {
	case r.cell != nil:
		return r.cell.Get()
	case r.object != nil:
		if cause := r.object.Escaped(); cause != nil {
			return cause
		}
		if entry, ok := r.object.Lookup(r.key.Text); ok {
			return entry.Value
		}
		return value.Unknownf(r.key.At.Or(r.object.At), "%q has no value here", r.key.Text)
	case r.array.Escaped() != nil:
		return r.array.Escaped()
	case r.index < len(r.array.Items()):
		return r.array.Items()[r.index].Value
	}
	return value.Unknownf(r.array.At, "an item is used after it has left this list")
}

func (r *ref) samePlace(other *ref) bool {
	return r.cell == other.cell && r.object == other.object && r.key.Text == other.key.Text && r.array == other.array && r.index == other.index
}

func (r *ref) SameAs(other value.Value) bool {
	o, ok := other.(*ref)
	return ok && r.samePlace(o)
}

// as returns the place as it is seen through a reference or pointer to a type.
func (r *ref) as(t *ctype) *ref {
	if !r.moves && (t.class == nil || t.class == r.typ.class) {
		return r
	}
	view := *r
	if view.moves = false; t.class != nil {
		view.typ = t.class.typ
	}
	return &view
}

func (r *ref) constant(readOnly bool) *ref {
	if !readOnly || r.readOnly {
		return r
	}
	view := *r
	view.readOnly = true
	return &view
}

func (e *evaluator) temporary(v value.Value, t *ctype) *ref {
	e.Heap.Budget.Allocate(128)
	return &ref{cell: e.Heap.NewCell(v), typ: t}
}

// placeOf returns an lvalue as it is, and gives a temporary a place.
func (e *evaluator) placeOf(v value.Value) *ref {
	if r, ok := v.(*ref); ok {
		return r
	}
	return e.temporary(v, typeOf(v))
}

// load returns the value that an lvalue holds, without copying it.
func (e *evaluator) load(v value.Value) value.Value {
	switch v := v.(type) {
	case *ref:
		if v.object != nil && v.typ.kind != kindClass && typeOf(v.object).kind != kindClass {
			e.consulted[slot{v.object, v.key.Text}] = true
		}
		return v.get()
	case *value.Choice:
		if slices.ContainsFunc(v.Options, isRef) {
			return e.MapOptions(v, e.load)
		}
	}
	return v
}

func isRef(v value.Value) bool {
	_, ok := v.(*ref)
	return ok
}

func (e *evaluator) store(r *ref, v value.Value) {
	switch {
	case e.Ended():
	case r.cell != nil:
		r.cell.Set(e.Heap, v)
	case r.object != nil:
		e.put(r.object, r.key, v)
	case r.index < len(r.array.Items()):
		r.array.SetItem(e.Heap, r.index, v)
	}
}

// put sets an entry, and notes a key that it displaces by mistake.
func (e *evaluator) put(object *value.Object, key value.String, v value.Value) {
	entry := value.Entry{Key: key, Value: v}
	if old, ok := object.Lookup(key.Text); ok && typeOf(object).kind != kindClass {
		entry.Replaces = old.Replaces
		if old.Key.Text != key.Text || e.declaresAgain(object, old, key) {
			entry.Replaces = append(slices.Clip(old.Replaces), old.Key)
		}
		delete(e.consulted, slot{object, key.Text})
	}
	object.Put(e.Heap, entry)
}

// declaresAgain tells a property that is declared twice from one that is updated
// on purpose: after reading it, on a condition, or over what a helper has set.
func (e *evaluator) declaresAgain(object *value.Object, old value.Entry, key value.String) bool {
	if old.If != nil || e.Split() || old.Key.At == key.At || e.consulted[slot{object, key.Text}] {
		return false
	}
	schema, ok := jsonContent(old.Value).(*value.Object)
	if !ok || len(schema.Entries()) == 0 {
		return false
	}
	writer := e.program.Enclosing(key.At)
	return writer != nil && writer.Covers(old.Key.At)
}
