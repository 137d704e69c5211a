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

// postponedReads count once a variable is used, unless it has been overwritten on every path that leads there.
type postponedReads struct {
	reads       []dispatch.Read
	overwritten *value.Cell
}

func (t *Tracer) postpone(slot Slot, reads ...dispatch.Read) {
	t.postponed[slot] = postponedReads{slices.Concat(t.postponed[slot].reads, reads), t.e.Heap.NewCell(value.Bool{})}
}

// Overwrite notes an assignment to a variable.
func (t *Tracer) Overwrite(slot Slot) {
	if postponed, ok := t.postponed[slot]; ok {
		postponed.overwritten.Assume(t.e.Heap, value.Bool{True: true})
	}
}

// Unpack evaluates a value for a variable, as destructuring does. What that reads counts once the variable is used.
func (t *Tracer) Unpack(into Slot, evaluate func() Value) Value {
	before := len(t.trace.Reads)
	v := evaluate()
	if reads := t.trace.Reads[before:]; len(reads) > 0 {
		t.postpone(into, reads...)
		t.trace.Reads = t.trace.Reads[:before]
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
		if isField {
			t.postpone(Slot{Object: object, Name: read.Key}, read)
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
	if postponed, ok := t.postponed[slot]; ok && !value.Same(postponed.overwritten.Get(), value.Bool{True: true}) {
		delete(t.postponed, slot)
		for _, read := range postponed.reads {
			t.record(read)
		}
	}
	switch v.(type) {
	case *value.Unknown:
		t.useListed(v)
	case value.Undefined, value.Null:
		if key, ok := t.keyAt[v.Span()]; ok {
			t.tested = append(t.tested, dispatch.Read{Key: key, At: v.Span()})
		}
	}
}

// MayRead reports whether using a variable with some value may read a key.
func (t *Tracer) MayRead(slot Slot, v Value) bool {
	_, isPostponed := t.postponed[slot]
	return isPostponed || t.Holds(v)
}

// A Validation describes a loop that only validates or converts values.
type Validation struct {
	// UsesValues is false for a loop that only looks at keys.
	UsesValues bool
	// ReadsOthers is set if it may also read a key by its name, such as a limit for the values.
	ReadsOthers bool
}

// Validate runs an iteration of such a loop, which is no read of its item.
// The item is a key, a value, or a pair of them. A value that is not known is taken to be valid.
func (t *Tracer) Validate(item Value, loop Validation, iterate func(item Value)) {
	first, last := item, item
	if pair, ok := item.(*value.Array); ok && len(pair.Items()) == 2 {
		first, last = pair.Items()[0].Value, pair.Items()[1].Value
	}
	switch key, isKey := item.(value.String); {
	case t.isListed(first):
		if t.sure != nil {
			iterate(item)
		}
	case unknownAmongScalars(first).InputKind() == value.AnyKey:
		// This only finds out whether the loop refuses some keys as such. A plain value keeps it out of the checks of values.
		t.muted++
		t.e.Peek(func() {
			if pair, ok := item.(*value.Array); ok && !loop.ReadsOthers {
				pair.SetItem(t.e.Heap, 1, value.Bool{True: true})
			}
			t.e.Body(item, func() { t.e.Breakable("", func() { iterate(item) }) })
		})
		t.muted--
	case unknownAmongScalars(last) != nil && loop.UsesValues && !loop.ReadsOthers:
	case !isKey:
		iterate(item)
	case !loop.UsesValues || t.call.Payload.Key(key.Text).Presence == dispatch.Absent || t.call.Payload.Key(key.Text).Value != nil:
		outer := t.validated
		t.validated = key.At
		iterate(item)
		t.validated = outer
	}
}
