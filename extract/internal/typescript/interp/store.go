package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// Set assigns to the member of any value that any key names.
func (m *Machine) Set(target, key, v Value) {
	m.Each(target, func(target Value) Value {
		return m.Each(m.ToKey(key, key.Span()), func(key Value) Value {
			if m.Ended() {
				return key
			}
			if text, ok := key.(value.String); ok {
				m.setMember(target, text, v)
			} else if object, ok := target.(*value.Object); ok {
				if m.Tracer == nil || !m.Tracer.Store(object, value.UnknownOf(key), v) {
					object.Overlay(m.Heap, m.PartOf(v, value.UnknownOf(key)))
				}
			} else {
				m.Escape(target, value.UnknownOf(key))
			}
			return key
		})
	})
}

func (m *Machine) setMember(target Value, key value.String, v Value) {
	if m.Refuses(target, key.At) {
		return
	}
	switch target := target.(type) {
	case *value.Object:
		m.setProperty(target, key, v)
	case *value.Array:
		m.setElement(target, key, v)
	case *Function:
		if _, own := m.properties(target).Lookup(key.Text); !own && (key.Text == "name" || key.Text == "length") {
			m.refuse(key.At, "a read-only property is assigned to")
			return
		}
		m.setProperty(m.properties(target), key, v)
	case *Namespace:
		m.patch(target, key, v)
	case Setter:
		target.SetMember(m, key, v)
	case *value.Unknown:
		unknown := value.Because(key.At, "it is changed or stored here through a value that is not known: ", target)
		m.Escape(target, unknown)
		m.Escape(v, unknown)
		m.Later(v, unknown)
	case value.Undefined, value.Null:
		m.TypeError(key.At, "%s is set on a value that is null or undefined", key.Text)
	}
}

func (m *Machine) setProperty(object *value.Object, key value.String, v Value) {
	for holder := object; holder != nil; holder, _ = holder.Tag.(*value.Object) {
		m.Heap.Budget.Work(1)
		entry, found := holder.Lookup(key.Text)
		if !found {
			continue
		}
		if a, ok := entry.Value.(*accessor); ok && a.set != nil {
			m.Call(key.At, a.set, object, v)
			return
		} else if ok || value.IsFrozen(holder) {
			m.refuse(key.At, "a read-only property is assigned to")
			return
		}
		if r := m.restrictions[holder]; r != nil && r.readOnly[key.Text] {
			unknown := m.mayRefuse(key, "this assigns to a property that is read-only")
			v = m.PartOf(m.Heap.Either(entry.Value, v, unknown), unknown)
		}
		if entry.If == nil {
			break
		}
	}
	if _, bare := object.Tag.(value.Null); key.Text == protoKey && !bare {
		m.Escape(object, value.Unknownf(key.At, "this sets its prototype instead of adding a key"))
	}
	if r := m.restrictions[object]; r != nil && r.isSealed {
		if _, exists := object.Lookup(key.Text); !exists {
			m.Escape(object, m.mayRefuse(key, "this adds a key to an object that is sealed"))
		}
	}
	if base, ok := m.bases[object].(Setter); ok {
		base.SetMember(m, key, v)
	}
	if unknown := object.Escaped(); unknown != nil {
		m.Escape(v, unknown)
	}
	m.hasToJSON = m.hasToJSON || key.Text == toJSONKey
	object.Put(m.Heap, newEntry(key, v))
}

func (m *Machine) setElement(array *value.Array, key value.String, v Value) {
	index, isIndex := arrayIndex(key.Text)
	length, isNumber := v.(value.Number)
	count := len(array.Items())
	switch {
	case key.Text == "length" && isNumber && length.Float == 0 && array.Rest() == nil:
		array.Replace(m.Heap, nil)
	case array.Inexact() != nil:
		m.Escape(array, array.Inexact())
	case isIndex && index < count:
		array.SetItem(m.Heap, index, v)
	case isIndex && m.Heap.Budget.Allocate((index-count)*64):
		array.Append(m.Heap, slices.Repeat([]value.Item{{Value: value.Undefined{Hole: true}}}, index-count)...)
		array.Append(m.Heap, value.Item{Value: v})
	case key.Text == "length" && isNumber && length.Float > 0 && length.Float <= float64(count):
		array.Replace(m.Heap, slices.Clone(array.Items()[:int(length.Float)]))
	default:
		m.Escape(array, value.Unknownf(key.At, "this assignment to an array is not modelled"))
	}
}

// Delete removes the member of any value that any key names.
func (m *Machine) Delete(target, key Value, at source.Span) {
	m.deletions++
	m.Each(target, func(object Value) Value {
		return m.Each(m.ToKey(key, at), func(key Value) Value {
			text, known := key.(value.String)
			plain, isObject := object.(*value.Object)
			switch r := m.restrictions[plain]; {
			case m.Ended(), m.Refuses(object, at):
			case known && r != nil && (r.isSealed || r.permanent[text.Text]):
				m.Escape(plain, m.mayRefuse(text, "this deletes a property that may not be deleted"))
			case known && isObject:
				plain.Delete(m.Heap, text.Text)
			case isObject:
				plain.Thin(m.Heap, value.UnknownOf(key))
			default:
				m.Escape(object, value.Unknownf(at, "a part of it is deleted here, and which one is not known"))
			}
			return key
		})
	})
}
