package interp

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// A Generator runs its code when it is iterated over, and the loop's body at each yield.
type Generator struct {
	At  source.Span
	run func(yield func(Value))
	// state is absent before the start, None after the end, and otherwise says why the position is not known.
	state *value.Cell
}

// Span implements value.Value.
func (g *Generator) Span() source.Span { return g.At }

// NewGenerator returns a generator that has not started.
func (m *Machine) NewGenerator(run func(yield func(Value))) *Generator {
	return &Generator{At: m.At, run: run, state: m.Heap.NewCell(value.Undefined{})}
}

func (m *Machine) drain(g *Generator, visit func(Value)) {
	switch state := g.state.Get(); {
	case IsNone(state):
	case !IsAbsent(state):
		m.ForEach(m.At, nil, value.UnknownOf(state), visit)
	default:
		g.state.Set(m.Heap, value.Unknownf(g.At, "an iterator that is resumed is not evaluated"))
		outside := m.resumable()
		g.run(func(item Value) {
			if !m.Ended() {
				outside(func() { visit(item) })
			}
		})
		if !m.Ended() {
			g.state.Set(m.Heap, m.None())
		}
	}
}

func (m *Machine) evalYield(n syntax.Node, s *Scope) Value {
	v := m.evalOrNone(n.FirstNamed(), s)
	switch {
	case m.Ended():
	case s.yield == nil:
		return m.Unknownf("this yield is not evaluated")
	case n.Child("from").Exists():
		m.Iterate(v, s.yield)
		return m.Unknownf("the result of yield from is not evaluated")
	default:
		s.yield(v)
	}
	return m.None()
}

// Iterate visits the items of any value, each on the paths that have it.
func (m *Machine) Iterate(v Value, visit func(Value)) {
	if m.Stopped() {
		return
	}
	switch v := v.(type) {
	case *value.Choice:
		m.Each(present(v), func(option Value) Value { m.Iterate(option, visit); return option })
	case *Generator:
		m.drain(v, visit)
	case *value.Array:
		done := 0
		// A list may change under the loop, as a work list does.
		for ; v.Inexact() == nil && done < len(v.Items()) && !m.Stopped(); done++ {
			m.Heap.Budget.Step(m.At)
			visit(v.Items()[done].Value)
		}
		if !m.Stopped() {
			items, rest := m.Items(v)
			m.ForEach(m.At, items[min(done, len(items)):], rest, visit)
		}
	case *value.Object, value.String, *value.Unknown:
		items, rest := m.Items(v)
		m.ForEach(m.At, items, rest, visit)
	default:
		m.iterateObject(v, visit)
	}
}

func (m *Machine) iterateObject(v Value, visit func(Value)) {
	method := cmp.Or(m.Special(v, "__iter__"), m.Special(v, "__aiter__"))
	switch {
	case method != nil:
		iterator := m.Call(method)
		if _, isInstance := iterator.(*Instance); isInstance && m.Special(iterator, "__next__") != nil || iterator == v {
			unknown := m.Unknownf("an iterator that is written as a class is not evaluated")
			m.Escape(iterator, unknown)
			iterator = unknown
		}
		m.Iterate(iterator, visit)
	case Plain(v) != v:
		m.Iterate(Plain(v), visit)
	case m.Special(v, "__getitem__") != nil:
		m.Iterate(m.Unknownf("iteration through __getitem__ is not evaluated"), visit)
	default:
		m.Raise("TypeError", "a %s is not iterable", m.TypeOf(v).Name.Text)
	}
}

// Items returns the known items of any iterable, and why there may be more. The caller must not change the slice.
func (m *Machine) Items(v Value) (items []value.Item, rest *value.Unknown) {
	switch v := v.(type) {
	case *value.Unknown:
		return nil, v
	case *value.Array:
		switch escaped := v.Escaped(); {
		case escaped == nil:
			return v.Items(), v.Rest()
		case v.Tag == m.Types.Tuple: // nothing can change a tuple
			return v.Items(), v.Opened()
		}
		return nil, v.Escaped()
	case *value.Object:
		entries, rest := m.Entries(v)
		for _, entry := range entries {
			items = append(items, value.Item{Value: m.KeyValue(entry.Key), If: entry.If})
		}
		if rest.InputKind() == value.Payload && m.Tracer != nil {
			for _, entry := range m.Tracer.Entries(rest, m.At) {
				items = append(items, value.Item{Value: entry.Key, If: entry.If})
			}
			return items, nil
		}
		return items, rest
	case value.String:
		m.Heap.Budget.Work(len(v.Text))
		for _, r := range v.Text[:min(len(v.Text), value.MaxSteps)] {
			items = append(items, value.Item{Value: value.String{Text: string(r), At: v.At}})
		}
		return items, m.Heap.Budget.Step(m.At)
	}
	list := m.List()
	m.Iterate(v, func(item Value) { list.Append(m.Heap, value.Item{Value: item}) })
	return list.Items(), cmp.Or(list.Rest(), m.Heap.Budget.Spent())
}

// Values returns the items of an iterable, or else why their number or order is not certain.
func (m *Machine) Values(v Value) (values []Value, unknown *value.Unknown) {
	items, unknown := m.Items(v)
	for _, item := range items {
		values, unknown = append(values, item.Value), cmp.Or(unknown, item.If)
	}
	if unknown == nil && len(items) > 1 {
		unknown = m.Unordered(v)
	}
	return values, unknown
}

// Unordered says why the order of a value's items is not certain, or is nil.
func (m *Machine) Unordered(v Value) *value.Unknown {
	switch v := Plain(v).(type) {
	case *value.Array:
		if v.Escaped() == nil {
			return v.Inexact()
		}
	case *value.Object:
		if m.IsSet(v) && len(v.Entries()) > 1 {
			return m.Unknownf("the order of a set differs from run to run")
		}
	case *value.Choice:
		return v.Cause
	}
	return nil
}

// Extend appends the items of an iterable to a list.
func (m *Machine) Extend(list *value.Array, v Value) {
	items, rest := m.Items(v)
	if m.Ended() {
		return
	}
	if list.Append(m.Heap, items...); rest != nil {
		list.Open(m.Heap, rest)
	}
	if unknown := m.Unordered(v); unknown != nil {
		list.Shuffle(m.Heap, unknown)
	}
}

// Entries returns a copy of the known entries of a mapping, and why there may be more.
func (m *Machine) Entries(v Value) (entries []value.Entry, rest *value.Unknown) {
	switch object := Plain(v).(type) {
	case *value.Unknown:
		return nil, object
	case *value.Object:
		if object.Escaped() != nil {
			return nil, object.Escaped()
		}
		m.Heap.Budget.Work(len(object.Entries()) / 4)
		entries = slices.DeleteFunc(slices.Clone(object.Entries()), func(entry value.Entry) bool { return entry.Hidden })
		for i, entry := range entries {
			if entry.Unless.InputKind() == value.Payload {
				continue
			}
			entries[i].Value, entries[i].Unless = m.Heap.Either(entry.Value, unknownOrNil(entry.Unless), entry.Unless), nil
		}
		return entries, object.Rest()
	}
	dict := m.Dict()
	m.Each(present(v), func(v Value) Value {
		if _, isDict := Plain(v).(*value.Object); isDict || value.UnknownOf(v) != nil {
			m.Update(dict, v)
		} else {
			m.Iterate(m.CallMethod(v, "keys"), func(key Value) { m.SetItem(dict, key, m.GetItem(v, key)) })
		}
		return v
	})
	return m.Entries(dict)
}

// Update copies the entries of a mapping into a dict.
func (m *Machine) Update(dict *value.Object, from Value) {
	if entries, rest := m.Entries(from); !m.Ended() {
		m.Merge(dict, entries, rest)
	}
}

// Merge writes entries into a dict, and perhaps more of them.
func (m *Machine) Merge(dict *value.Object, entries []value.Entry, rest *value.Unknown) {
	if rest != nil {
		dict.Overlay(m.Heap, rest)
	}
	for _, entry := range entries {
		dict.Put(m.Heap, entry)
	}
}

// IsSet reports whether an object is a set or a frozenset.
func (m *Machine) IsSet(object *value.Object) bool {
	return object.Tag == m.Types.Set || object.Tag == m.Types.FrozenSet
}

// NewSet returns a set or frozenset of the items of an iterable.
func (m *Machine) NewSet(class *Class, from Value) *value.Object {
	set := m.Dict()
	set.Tag = class
	items, rest := m.Items(from)
	m.ForEach(m.At, items, nil, func(item Value) { m.SetItem(set, item, item) })
	if rest != nil {
		set.Open(m.Heap, rest)
	}
	return set
}
