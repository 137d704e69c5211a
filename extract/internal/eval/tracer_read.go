package eval

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/dispatch"
	"audit/internal/source"
)

// A Slot is a variable: a cell, or the entry of an object under a name.
type Slot struct {
	Cell   *value.Cell
	Object *value.Object
	Name   string
}

// Unpack evaluates a value for a variable, as destructuring does. What that reads counts once the variable is used.
func (t *Tracer) Unpack(into Slot, evaluate func() Value) Value {
	before := len(t.trace.Reads)
	v := evaluate()
	if reads := t.trace.Reads[before:]; len(reads) > 0 {
		t.postponed[into], t.trace.Reads = slices.Clone(reads), t.trace.Reads[:before]
	}
	return v
}

// UnpackFields is Unpack for code that fills an object, which may be nil, with entries that are named as the keys.
func (t *Tracer) UnpackFields(fill func() (Value, *value.Object)) Value {
	before := len(t.trace.Reads)
	v, object := fill()
	kept := slices.DeleteFunc(t.trace.Reads[before:], func(read dispatch.Read) bool {
		if object == nil {
			return false
		}
		_, isField := object.Lookup(read.Key)
		if slot := (Slot{Object: object, Name: read.Key}); isField {
			t.postponed[slot] = append(t.postponed[slot], read)
		}
		return isField
	})
	t.trace.Reads = t.trace.Reads[:before+len(kept)]
	return v
}

// UseAll notes that all the entries of an object are read.
func (t *Tracer) UseAll(object *value.Object) {
	for _, entry := range object.Entries() {
		t.Use(Slot{Object: object, Name: entry.Key.Text}, nil)
	}
}

// StandsFor notes that a null which is made at a place stands for an Absent key.
func (t *Tracer) StandsFor(at source.Span, key string) { t.keyAt[at] = key }

// Use notes that a variable with some value is read.
func (t *Tracer) Use(slot Slot, v Value) {
	if reads, ok := t.postponed[slot]; ok {
		delete(t.postponed, slot)
		for _, read := range reads {
			t.record(read)
		}
	}
	switch v.(type) {
	case value.Undefined, value.Null:
		if key, ok := t.keyAt[v.Span()]; ok {
			t.tested = append(t.tested, dispatch.Read{Key: key, At: v.Span()})
		}
	}
}

// Validate runs an iteration of a loop that only validates or converts values, and so reads no key.
// The item is a key, a value, or a pair of them. A value that is not known is taken to be valid.
func (t *Tracer) Validate(item Value, usesValues bool, iterate func(item Value)) {
	last := item
	if pair, ok := item.(*value.Array); ok && len(pair.Items()) == 2 {
		last = pair.Items()[1].Value
	}
	unknown := unknownAmongScalars(last)
	switch key, isKey := item.(value.String); {
	case unknown.InputKind() == value.AnyKey && !usesValues:
		t.findRejected(unknown, iterate)
	case unknown.InputKind() > value.NoInput:
	case !isKey:
		iterate(item)
	case !usesValues || t.call.Payload.Key(key.Text).Presence == dispatch.Absent || t.call.Payload.Key(key.Text).Value != nil:
		outer := t.validated
		t.validated = key.At
		iterate(item)
		t.validated = outer
	}
}

// findRejected runs code for each key that arrives, and notes those for which it surely fails.
func (t *Tracer) findRejected(keys *value.Unknown, iterate func(key Value)) {
	for _, key := range t.call.Payload.Keys {
		if t.Presence(keys, key.Name) == dispatch.Absent {
			continue
		}
		t.e.When(keys.Computed(), func() {
			t.lastFailure = source.Span{}
			if iterate(value.String{Text: key.Name, At: key.At}); t.e.ended && t.lastFailure.File != nil {
				t.Reject(key.Name, t.lastFailure)
			}
		})
	}
}
