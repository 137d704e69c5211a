package interp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"audit/extract/internal/eval/value"
)

// Key returns the text under which a dict holds a key, or else why that is not known.
func (m *Machine) Key(v Value) (value.String, *value.Unknown) {
	equal := Plain(v)
	switch plain := equal.(type) {
	case *value.Unknown, *value.Choice:
		return value.String{}, value.UnknownOf(plain)
	case value.Bool:
		equal, _ = asInteger(plain)
	case Ellipsis:
		equal = m.Str("\xff...")
	case *value.Array:
		parts, unknown := m.Values(plain)
		text := []byte("\xff(")
		for _, part := range parts {
			if unknown = cmp.Or(unknown, m.Heap.Budget.Enter(m.At)); unknown == nil {
				var key value.String
				key, unknown = m.Key(part)
				text = strconv.AppendQuote(text, key.Text)
				m.Heap.Budget.Work(len(text) / 16)
			}
			m.Heap.Budget.Leave()
		}
		if equal = m.Str(string(text)); unknown != nil {
			return value.String{}, unknown
		}
	case *Instance:
		if _, custom := m.findInClass(plain.Class.MRO, "__hash__").(*Function); custom {
			return value.String{}, m.Unknownf("a key with its own __hash__ is not evaluated")
		}
	}
	key := m.Heap.Key(equal)
	if equal != v {
		key.At = v.Span()
		m.keys[key] = v
	}
	return key, nil
}

// KeyValue returns the value that Key made a key of.
func (m *Machine) KeyValue(key value.String) Value {
	if v := m.keys[key]; v != nil {
		return v
	}
	return m.Heap.KeyValue(key)
}

// Find returns what a dict has under a key. The result is, or may be, value.Undefined if it lacks the key.
func (m *Machine) Find(dict *value.Object, key Value) Value {
	return m.MapOptions(key, func(key Value) Value {
		if m.Tracer != nil {
			if found := m.tracedFind(dict, key); found != nil {
				return found
			}
		}
		text, unknown := m.Key(key)
		if unknown == nil {
			return m.Read(dict, text.Text)
		}
		const maxOptions = 24
		entries, rest := m.Entries(dict)
		if len(entries) > maxOptions {
			return m.MaybeAbsent(m.PartOf(dict, unknown))
		}
		found := m.Heap.Either(value.Undefined{}, unknownOrNil(rest), unknown)
		for _, entry := range entries {
			found = m.Heap.Either(found, entry.Value, unknown)
		}
		return found
	})
}

// GetItem is object[index].
func (m *Machine) GetItem(object, index Value) Value {
	switch object := object.(type) {
	case *value.Choice:
		return m.Each(present(object), func(option Value) Value { return m.GetItem(option, index) })
	case *value.Unknown:
		return object
	case *value.Object:
		found := m.Find(object, index)
		if key, ok := index.(value.String); ok && IsAbsent(found) && m.Tracer != nil && object.HoldsPayload() {
			m.Tracer.FailMissing(key)
		} else if IsAbsent(found) && m.Tracer != nil {
			m.Tracer.Fail(m.At)
		}
		return m.OrRaise(found, "KeyError", "this key is missing")
	case *value.Array, value.String:
		return m.Each(index, func(index Value) Value { return m.itemAt(object, index) })
	case *Alias:
		return m.subscriptAlias(object, index)
	case *Class:
		if hook := m.Special(object, "__getitem__"); hook != nil {
			return m.Call(hook, index)
		}
		switch hook := m.findInClass(object.MRO, "__class_getitem__").(type) {
		case *Function:
			return m.Call(hook, object, index)
		case *Instance:
			return m.Call(m.bindTo(hook, nil, object), index)
		}
		return m.NewAlias(object, index)
	}
	if method := m.Special(object, "__getitem__"); method != nil {
		return m.Call(method, index)
	}
	if plain := Plain(object); plain != object {
		return m.GetItem(plain, index)
	}
	return m.Raise("TypeError", "a %s has no items", m.TypeOf(object).Name.Text)
}

func (m *Machine) itemAt(sequence, index Value) Value {
	values, unknown := m.Values(sequence)
	if array, ok := sequence.(*value.Array); ok && m.isWhole(index) {
		items, rest := m.Items(array)
		return m.Sequence(array.Tag, items, rest)
	}
	if unknown != nil {
		return m.PartOf(sequence, unknown)
	}
	positions, isSlice, unknown := m.positions(index, len(values))
	switch {
	case unknown != nil:
		return m.PartOf(sequence, unknown)
	case !isSlice:
		return values[positions[0]]
	}
	picked, text := make([]Value, len(positions)), strings.Builder{}
	for i, position := range positions {
		picked[i] = values[position]
	}
	if array, ok := sequence.(*value.Array); ok {
		return m.Sequence(array.Tag, itemsOf(picked), nil)
	}
	for _, letter := range picked {
		text.WriteString(letter.(value.String).Text)
	}
	return value.String{Text: text.String(), At: sequence.Span()}
}

// bounds returns the start, stop and step of a slice, or nil for another value.
func (m *Machine) bounds(index Value) []Value {
	if slice, ok := index.(*Instance); ok && slice.Class == m.Types.Slice {
		return []Value{m.Read(slice.Attrs, "start"), m.Read(slice.Attrs, "stop"), m.Read(slice.Attrs, "step")}
	}
	return nil
}

func (m *Machine) isWhole(index Value) bool {
	bounds := m.bounds(index)
	return bounds != nil && !slices.ContainsFunc(bounds, func(v Value) bool { return !IsNone(v) })
}

// positions returns what an index or a slice picks from a sequence of some length. It throws for a bad index.
func (m *Machine) positions(index Value, length int) (positions []int, isSlice bool, unknown *value.Unknown) {
	bounds := m.bounds(index)
	if bounds == nil {
		n, isInteger := asInteger(index)
		switch i := int(n.Int); {
		case value.UnknownOf(index) != nil:
			return nil, false, value.UnknownOf(index)
		case !isInteger:
			m.Raise("TypeError", "this is no index")
		case i < -length || i >= length:
			m.Raise("IndexError", "this index is out of range")
		default:
			return []int{(i + length) % length}, false, nil
		}
		return nil, false, m.Nothing()
	}
	start, stop, step, unknown := m.resolveBounds(bounds, length)
	for i := start; unknown == nil && (step > 0 && i < stop || step < 0 && i > stop); i += step {
		positions = append(positions, i)
	}
	return positions, true, unknown
}

func (m *Machine) resolveBounds(bounds []Value, length int) (start, stop, step int, unknown *value.Unknown) {
	number := func(v Value, fallback int, clamp func(int) int) int {
		n, isInteger := asInteger(v)
		if isInteger {
			return clamp(int(n.Int))
		}
		if !IsNone(v) {
			unknown = cmp.Or(value.UnknownOf(v), m.Unknownf("this bound is no integer"))
		}
		return fallback
	}
	step = number(bounds[2], 1, func(n int) int { return min(max(n, -length-1), length+1) })
	low, high := 0, length
	if step < 0 {
		low, high = -1, length-1
	} else if step == 0 {
		m.Raise("ValueError", "the step of a slice is zero")
		unknown = m.Nothing()
	}
	clamp := func(n int) int {
		if n < 0 {
			n += length
		}
		return min(max(n, low), high)
	}
	if start, stop = low, high; step < 0 {
		start, stop = high, low
	}
	start, stop = number(bounds[0], start, clamp), number(bounds[1], stop, clamp)
	return start, stop, step, unknown
}

// SetItem is object[index] = v, or with value.Undefined "del object[index]". For a set, it adds or removes the index.
func (m *Machine) SetItem(object, index, v Value) {
	if m.Ended() {
		return
	}
	switch object := object.(type) {
	case *value.Choice:
		m.Each(present(object), func(option Value) Value { m.SetItem(option, index, v); return option })
	case *value.Unknown:
		m.storeInUnknown(object, v)
	case *value.Object:
		m.Each(index, func(index Value) Value { m.setEntry(object, index, v); return index })
	case *value.Array:
		m.setElement(object, index, v)
	default:
		name, args := "__setitem__", []Value{index, v}
		if IsAbsent(v) {
			name, args = "__delitem__", args[:1]
		}
		if method := m.Special(object, name); method != nil {
			m.Call(method, args...)
		} else {
			m.Raise("TypeError", "the items of a %s cannot be changed", m.TypeOf(object).Name.Text)
		}
	}
}

func (m *Machine) setEntry(dict *value.Object, index, v Value) {
	key, unknown := m.Key(index)
	switch {
	case unknown != nil && IsAbsent(v):
		dict.Thin(m.Heap, unknown)
	case unknown != nil && m.IsSet(dict):
		dict.Open(m.Heap, unknown)
	case unknown != nil && m.Tracer != nil && m.Tracer.Store(dict, unknown, v):
	case unknown != nil:
		dict.Overlay(m.Heap, m.PartOf(v, unknown))
	case IsAbsent(v):
		m.OrRaise(m.Read(dict, key.Text), "KeyError", "this key is missing")
		if !m.Ended() {
			dict.Delete(m.Heap, key.Text)
		}
	case m.IsSet(dict):
		dict.Set(m.Heap, key, index)
	default:
		dict.Set(m.Heap, key, v)
	}
}

func (m *Machine) setElement(list *value.Array, index, v Value) {
	if list.Tag == m.Types.Tuple {
		m.Raise("TypeError", "a tuple cannot be changed")
		return
	}
	var added []value.Item
	var rest *value.Unknown
	bounds := m.bounds(index)
	if bounds != nil && !IsAbsent(v) {
		added, rest = m.Items(v)
	}
	if m.isWhole(index) && list.Rest() == nil {
		list.Replace(m.Heap, slices.Clone(added))
		list.Open(m.Heap, rest)
		return
	}
	unknown := cmp.Or(list.Inexact(), rest)
	var positions []int
	if unknown == nil {
		positions, _, unknown = m.positions(index, len(list.Items()))
	}
	switch {
	case m.Ended():
	case unknown != nil:
		m.Escape(list, unknown)
	case IsAbsent(v):
		items := slices.Clone(list.Items())
		slices.Sort(positions)
		for _, position := range slices.Backward(positions) {
			items = slices.Delete(items, position, position+1)
			m.Heap.Budget.Work(len(items) / 64)
		}
		list.Replace(m.Heap, items)
	case bounds == nil:
		list.SetItem(m.Heap, positions[0], v)
	case IsNone(bounds[2]):
		start, stop, _, _ := m.resolveBounds(bounds, len(list.Items()))
		list.Replace(m.Heap, slices.Concat(list.Items()[:start], added, list.Items()[max(start, stop):]))
	default:
		m.Escape(list, m.Unknownf("assigning to a slice with a step is not evaluated"))
	}
}
