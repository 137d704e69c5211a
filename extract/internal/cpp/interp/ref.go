package interp

import (
	"slices"

	"audit/internal/source"

	"audit/extract/internal/eval/value"
)

// A Ref is an lvalue: a variable, an entry of an object or an item of an array.
type Ref struct {
	cell   *value.Cell
	Object *value.Object
	Key    value.String
	Array  *value.Array
	Index  int

	Type     *Type
	ReadOnly bool
	// Moves is set on the result of std::move.
	Moves bool
	// isTemporary is set when nothing else refers to the place, and WasMoved on a T&& that was given an rvalue.
	isTemporary, WasMoved bool
	// NoCopy says why a copy of what the place holds is not known, as for the result of std::ref. A reference to it is.
	NoCopy *value.Unknown
}

// A Slot is an entry of an object.
type Slot struct {
	Object *value.Object
	Key    string
}

// Span implements value.Value.
func (r *Ref) Span() source.Span {
	if r.cell != nil {
		return span{}
	}
	return r.Key.At
}

// JSON implements value.Exporter.
func (r *Ref) JSON() value.Value { return r.Get() }

// Held implements value.Holder.
func (r *Ref) Held() []value.Value { return []value.Value{r.Get()} }

// Get returns what the place holds. Unlike Load, it does not count as reading an entry.
func (r *Ref) Get() value.Value {
	switch {
	case r.cell != nil:
		return r.cell.Get()
	case r.Object != nil:
		if unknown := r.Object.Escaped(); unknown != nil {
			return unknown
		}
		if entry, ok := r.Object.Lookup(r.Key.Text); ok {
			return entry.Value
		}
		return value.Unknownf(r.Key.At.Or(r.Object.At), "%q has no value here", r.Key.Text)
	case r.Array.Escaped() != nil:
		return r.Array.Escaped()
	case r.Index < len(r.Array.Items()):
		return r.Array.Items()[r.Index].Value
	}
	return value.Unknownf(r.Array.At, "an item is used after it was removed from this list")
}

func (r *Ref) samePlace(other *Ref) bool {
	return r.cell == other.cell && r.Object == other.Object && r.Key.Text == other.Key.Text && r.Array == other.Array && r.Index == other.Index
}

// SameAs implements value.Scalar.
func (r *Ref) SameAs(other value.Value) bool {
	o, ok := other.(*Ref)
	return ok && r.samePlace(o)
}

// as returns the place as it is seen through a reference or pointer to a type.
func (r *Ref) as(t *Type) *Ref {
	if !r.Moves && r.NoCopy == nil && (t.Class == nil || t.Class == r.Type.Class) {
		return r
	}
	view := *r
	if view.WasMoved, view.Moves, view.isTemporary, view.NoCopy = r.Moves && t.rvalue, false, false, nil; t.Class != nil {
		view.Type = t.Class.Type
	}
	return &view
}

// Constant returns the place as const if readOnly is set, and else as it is.
func (r *Ref) Constant(readOnly bool) *Ref {
	if !readOnly || r.ReadOnly {
		return r
	}
	view := *r
	view.ReadOnly = true
	return &view
}

// Temporary returns a new place.
func (m *Machine) Temporary(v value.Value, t *Type) *Ref {
	m.Heap.Budget.Allocate(128)
	both := &struct {
		place Ref
		cell  value.Cell
	}{cell: *m.Heap.NewCell(v)}
	both.place.cell, both.place.Type = &both.cell, t
	m.noteViewer(&both.place, v)
	return &both.place
}

// PlaceOf returns an lvalue as it is, and gives a temporary a place.
func (m *Machine) PlaceOf(v value.Value) *Ref {
	if r, ok := v.(*Ref); ok {
		return r
	}
	return m.Temporary(v, TypeOf(v))
}

// Load returns the value that an lvalue holds, without copying it.
func (m *Machine) Load(v value.Value) value.Value {
	switch v := v.(type) {
	case *Ref:
		if v.Object != nil && v.Type.Kind != KindClass && TypeOf(v.Object).Kind != KindClass {
			m.Consulted[Slot{v.Object, v.Key.Text}] = true
		}
		if m.isLogging {
			m.noteAccess(v.key(), v, reads)
		}
		return v.Get()
	case *value.Choice:
		if slices.ContainsFunc(v.Options, IsRef) {
			return m.MapOptions(v, m.Load)
		}
	}
	return v
}

// IsRef reports whether a value is a place.
func IsRef(v value.Value) bool {
	_, ok := v.(*Ref)
	return ok
}

// Store writes to a place, without any conversion.
func (m *Machine) Store(r *Ref, v value.Value) {
	if m.isLogging && r.Object == nil {
		m.noteAccess(r.key(), r, writes)
	}
	if len(m.views) > 0 {
		m.spoilViews(r, v)
		m.noteViewer(r, v)
	}
	switch {
	case m.Ended():
	case r.cell != nil:
		r.cell.Set(m.Heap, v)
	case r.Object != nil:
		m.Put(r.Object, r.Key, v)
	case r.Index < len(r.Array.Items()):
		r.Array.SetItem(m.Heap, r.Index, v)
	}
}

// Put sets an entry, and notes a key that it displaces by mistake.
func (m *Machine) Put(object *value.Object, key value.String, v value.Value) {
	entry := value.Entry{Key: key, Value: v}
	if m.isLogging {
		place := &Ref{Object: object, Key: key, Type: AutoType}
		m.noteAccess(place.key(), place, writes)
		m.noteAccess(placeKey{holder: object}, place, adds)
	}
	if old, ok := object.Lookup(key.Text); ok && TypeOf(object).Kind != KindClass {
		entry.Replaces = old.Replaces
		if old.Key.Text != key.Text || m.declaresAgain(object, old, key) {
			entry.Replaces = append(slices.Clip(old.Replaces), old.Key)
		}
		delete(m.Consulted, Slot{object, key.Text})
	}
	object.Put(m.Heap, entry)
}

// declaresAgain tells a property that is declared twice from one that is updated
// on purpose: after reading it, on a condition, or over what a helper has set.
func (m *Machine) declaresAgain(object *value.Object, old value.Entry, key value.String) bool {
	if old.If != nil || m.Split() || old.Key.At == key.At || m.Consulted[Slot{object, key.Text}] {
		return false
	}
	schema, ok := JSONContent(old.Value).(*value.Object)
	if !ok || len(schema.Entries()) == 0 {
		return false
	}
	writer := m.Program.Enclosing(key.At)
	return writer != nil && writer.Covers(old.Key.At)
}
