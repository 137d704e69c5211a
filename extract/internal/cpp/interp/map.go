package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// KeyOf returns the key under which a map has a value, or says why it cannot.
func (f *Frame) KeyOf(object *value.Object, v value.Value, at span) (value.String, *value.Unknown) {
	if t := TypeOf(object).Arg(0); t.isNumber() {
		v = f.Convert(v, t, at)
	} else if list, ok := v.(Braces); ok {
		v = f.FromBraces(list, StringType)
	}
	v = f.Load(v)
	if text, ok := TextOf(v); ok {
		return text, nil
	}
	if single, ok := v.(Single); ok {
		v = single.Number
	}
	if !IsKnownScalar(v) || TypeOf(object).Kind != KindMap {
		return value.String{}, UnknownOf(v, at)
	}
	return f.Heap.Key(v), nil
}

// KeyValue undoes KeyOf.
func (f *Frame) KeyValue(t *Type, key value.String) value.Value {
	if t.foldsKeys() {
		return FString{key}
	}
	return f.Heap.KeyValue(key)
}

// EntryPlace returns the place of a map's value.
func (f *Frame) EntryPlace(self *Ref, object *value.Object, key value.String) *Ref {
	return &Ref{Object: object, Key: key, Type: TypeOf(object).Element(), ReadOnly: self.ReadOnly}
}

// entriesOf returns the pairs of a map in the order of iteration, or the values of a JSON object.
func (f *Frame) entriesOf(self *Ref, object *value.Object) []value.Item {
	t := TypeOf(object)
	var items []value.Item
	pair := &Type{Kind: KindTuple, Name: "pair", Args: []*Type{t.Arg(0), t.Element()}}
	for _, entry := range f.OrderedEntries(object) {
		var item value.Value = f.EntryPlace(self, object, entry.Key)
		if t.Kind != KindJSON {
			item = f.NewArray(pair, entry.Key.At, f.KeyValue(t, entry.Key), item)
		}
		items = append(items, value.Item{Value: item, If: entry.If})
	}
	return items
}

// OrderedEntries returns the entries of a map in the order of iteration.
func (f *Frame) OrderedEntries(object *value.Object) []value.Entry {
	t := TypeOf(object)
	if !t.IsSorted() {
		return object.Entries()
	}
	return slices.SortedStableFunc(slices.Values(object.Entries()), func(a, b value.Entry) int {
		if t.isDescending() {
			a, b = b, a
		}
		order, _ := Compare(f.KeyValue(t, a.Key), f.KeyValue(t, b.Key))
		return order
	})
}

// SetEntry stores a value under a key. Without replace, an entry that is there stays.
func (f *Frame) SetEntry(object *value.Object, key, v value.Value, replace bool) {
	f.Each(f.Load(key), func(key value.Value) value.Value {
		text, unknown := f.KeyOf(object, key, object.At)
		switch old, exists := object.Lookup(text.Text); {
		case unknown != nil:
			object.Open(f.Heap, unknown)
		case replace || !exists:
			if f.Put(object, text, v); TypeOf(object).Element().isTextView() {
				f.noteViewer(f.EntryPlace(&Ref{}, object, text), v)
			}
		case old.If != nil:
			object.Set(f.Heap, old.Key, f.Heap.Either(old.Value, v, old.If))
		}
		return Void()
	})
}
