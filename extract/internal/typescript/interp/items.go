package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// Items returns what iterating over any value gives, and why there may be more.
// The caller must not change the slice, and a later write may.
func (m *Machine) Items(v Value, at source.Span) (items []value.Item, rest *value.Unknown) {
	items, rest = m.Slots(v, at)
	if slices.ContainsFunc(items, func(item value.Item) bool { return IsHole(item.Value) }) {
		items = slices.Clone(items)
		for i := range items {
			items[i].Value = filled(items[i].Value)
		}
	}
	return items, rest
}

// Slots is Items, but keeps the holes of an array.
func (m *Machine) Slots(v Value, at source.Span) (items []value.Item, rest *value.Unknown) {
	switch v := v.(type) {
	case *value.Array:
		if it := iteratorOf(v); it != nil && v.Escaped() == nil {
			return m.drain(v, it, at)
		}
		v = m.Heap.ReadArray(v)
		if unknown := v.Escaped(); unknown != nil {
			return nil, unknown
		}
		m.Heap.Budget.Work(len(v.Items()) / 8)
		return v.Items(), v.Rest()
	case *value.Unknown:
		return nil, v
	case *value.Choice:
		all := m.Heap.NewArray(at)
		m.Each(v, func(option Value) Value {
			items, rest := m.Items(option, at)
			if all.Append(m.Heap, items...); rest != nil {
				all.Open(m.Heap, rest)
			}
			return all
		})
		return all.Items(), all.Rest()
	case value.String:
		if !m.Heap.Budget.Allocate(len(v.Text) * 64) {
			return nil, m.Heap.Budget.Step(at)
		}
		for _, char := range v.Text {
			items = append(items, value.Item{Value: value.String{Text: string(char), At: v.At}})
		}
		return items, nil
	case Iterable:
		return v.Items(m)
	case *value.Object:
		iterator, ok := m.Get(v, value.String{Text: hidden + "iterator", At: at}).(*Function)
		if collection, extends := m.bases[v].(Iterable); !ok && extends {
			return collection.Items(m)
		} else if !ok {
			break
		}
		if array, ok := m.Call(at, iterator, v).(*value.Array); ok {
			return m.Items(array, at)
		}
	case value.Undefined, value.Null:
		return nil, value.UnknownOf(m.TypeError(at, "this is %s, which is not iterable", TypeOf(v)))
	}
	return nil, m.PartOf(v, value.Unknownf(at, "iterating over this value is not modelled"))
}

// IsHole reports whether an item of an array is a slot that was never filled.
func IsHole(v Value) bool {
	slot, _ := v.(value.Undefined)
	return slot.Hole
}

// filled returns an item as it is read, when a hole is plainly undefined.
func filled(v Value) Value {
	if IsHole(v) {
		return value.Undefined{At: v.Span()}
	}
	return v
}
