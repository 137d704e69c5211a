package interp

import (
	"slices"
	"strconv"

	"audit/extract/internal/eval/value"
)

// KeyOf spells a key of a map, or says why it cannot.
func (f *Frame) KeyOf(v value.Value, at span) (value.String, *unknown) {
	if list, ok := v.(Braces); ok {
		v = f.FromBraces(list, StringType)
	}
	v = f.Load(v)
	if text, ok := TextOf(v); ok {
		return text, nil
	}
	if n, ok := IntegerOf(v); ok {
		return value.String{Text: strconv.FormatInt(n, 10), At: v.Span()}, nil
	}
	return value.String{}, UnknownOf(v, at)
}

// KeyValue undoes keyOf.
func KeyValue(t *Type, key value.String) value.Value {
	if n, err := strconv.ParseInt(key.Text, 10, 64); err == nil && t.Kind == KindMap && t.Arg(0).Kind == KindInteger {
		return Integer{N: n, At: key.At}
	}
	if t.foldsKeys() {
		return FString{key}
	}
	return key
}

func (f *Frame) EntryPlace(self *Ref, object *value.Object, key value.String) *Ref {
	return &Ref{Object: object, Key: key, Type: TypeOf(object).Element(), ReadOnly: self.ReadOnly}
}

// entriesOf returns the pairs of a map in the order of iteration, or the values of a JSON object.
func (f *Frame) entriesOf(self *Ref, object *value.Object) []value.Item {
	t := TypeOf(object)
	var items []value.Item
	for _, entry := range OrderedEntries(object) {
		var item value.Value = f.EntryPlace(self, object, entry.Key)
		if t.Kind != KindJSON {
			item = f.NewArray(TupleType, entry.Key.At, KeyValue(t, entry.Key), item)
		}
		items = append(items, value.Item{Value: item, If: entry.If})
	}
	return items
}

func OrderedEntries(object *value.Object) []value.Entry {
	t := TypeOf(object)
	if !t.IsSorted() {
		return object.Entries()
	}
	return slices.SortedStableFunc(slices.Values(object.Entries()), func(a, b value.Entry) int {
		order, _ := Compare(KeyValue(t, a.Key), KeyValue(t, b.Key))
		return order
	})
}

// SetEntry stores a value under a key. Without replace, an entry that is there stays.
func (f *Frame) SetEntry(object *value.Object, key, v value.Value, replace bool) {
	f.Each(f.Load(key), func(key value.Value) value.Value {
		text, cause := f.KeyOf(key, object.At)
		switch old, exists := object.Lookup(text.Text); {
		case cause != nil:
			object.Open(f.Heap, cause)
		case replace || !exists:
			f.Put(object, text, v)
		case old.If != nil:
			object.Set(f.Heap, old.Key, f.Heap.Either(old.Value, v, old.If))
		}
		return Void()
	})
}
