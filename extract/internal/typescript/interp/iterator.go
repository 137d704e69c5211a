package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// An iterator tags an array of the items that an iterator has left. Reading them empties it.
type iterator struct {
	m *Machine
	// body is the run of the generator that yields the items, or nil.
	body *Promise
}

func (*iterator) Span() source.Span { return source.Span{} }

// JSONOf implements value.TagExporter.
func (it *iterator) JSONOf(items Value) Value { return it.m.Heap.NewObject(items.Span()) }

// AsIterator turns a fresh array into an iterator over its items. Other values stay as they are.
func (m *Machine) AsIterator(v Value) Value {
	if items, ok := v.(*value.Array); ok {
		items.Tag = &iterator{m: m}
	}
	return v
}

// IsIterator reports whether a value is an iterator, which only looks like an array.
func IsIterator(v Value) bool { return iteratorOf(v) != nil }

func iteratorOf(v Value) *iterator {
	if array, ok := v.(*value.Array); ok {
		it, _ := array.Tag.(*iterator)
		return it
	}
	return nil
}

// startGenerator evaluates a generator's body to its end, as a task that runs when its items are read.
func (m *Machine) startGenerator(f *Function, c *Call, s *scope, body func() Value) Value {
	items := m.Heap.NewArray(c.At)
	run, _ := m.Spawn(f, c, func() Value {
		m.Heap.Suspend()
		s.frame.yields = m.Heap.NewArray(c.At)
		body()
		return s.frame.yields
	}).(*Promise)
	if run == nil || m.Stopped() {
		return items
	}
	items.Tag = &iterator{m: m, body: run}
	if items.Replace(m.Heap, slices.Clone(s.frame.yields.Items())); s.frame.yields.Rest() != nil {
		items.Open(m.Heap, s.frame.yields.Rest())
	}
	stale := run.task.OnStale
	run.task.OnStale = func() { m.Escape(items, run.task.Cause); stale() }
	return items
}

// evalYield adds to a generator's items.
func (m *Machine) evalYield(n syntax.Node, s *scope) Value {
	yields := s.frame.yields
	if yields == nil {
		return unsupported(n)
	}
	var v Value = value.Undefined{At: n.Span()}
	if argument := n.FirstNamed(); argument.Exists() {
		v = m.eval(argument, s)
	}
	items, rest := []value.Item{{Value: v}}, (*value.Unknown)(nil)
	if n.Child("*").Exists() {
		items, rest = m.Items(v, n.Span())
	}
	if m.Ended() {
		return v
	}
	if yields.Append(m.Heap, items...); rest != nil {
		yields.Open(m.Heap, rest)
	}
	return value.Unknownf(n.Span(), "what a generator is sent is not evaluated")
}

// drain reads all that an iterator has left.
func (m *Machine) drain(array *value.Array, it *iterator, at source.Span) ([]value.Item, *value.Unknown) {
	items, rest := array.Items(), array.Rest()
	if it.body != nil {
		// Reading a generator is no suspension, so this is not quite an await.
		m.Heap.JoinTask(it.body.task)
		m.Await(&Promise{Result: it.body.Result, failure: it.body.failure}, at)
	}
	array.Replace(m.Heap, nil)
	return items, rest
}

// stepThrough visits an iterator's items for a loop, whose body takes turns with the generator. It returns why there may be more.
func (m *Machine) stepThrough(items *value.Array, body syntax.Node, visit func(Value)) *value.Unknown {
	m.ForEach(body.Span(), items.Items(), nil, func(item Value) {
		if items.Escaped() == nil {
			visit(item)
		}
	})
	if m.Ended() || source.ContainsAny(body.Text(), "break", "return", "continue") {
		m.mayStopEarly(items)
	}
	_, rest := m.drain(items, iteratorOf(items), body.Span())
	return rest
}

// mayStopEarly records that a value may be read only in part, so that a generator may not run to its end.
func (m *Machine) mayStopEarly(v Value) {
	if it := iteratorOf(v); it != nil && it.body != nil {
		m.Heap.AbandonTask(it.body.task)
	}
}

// iteratorMember returns a member of an iterator. Its helper methods work as those of an array do.
func (m *Machine) iteratorMember(array *value.Array, key value.String) Value {
	switch key.Text {
	case "toArray", "forEach", "reduce":
		return m.Methods(array, key.Text)
	case "map", "filter", "flatMap":
		return Func(func(c *Call) Value { return m.AsIterator(m.Apply(m.Methods(array, key.Text), c)) })
	case "some", "every", "find", "next", "return", "throw", "take", "drop", hidden + "iterator", hidden + "asyncIterator":
		m.mayStopEarly(array)
		unknown := value.Unknownf(key.At, "reading an iterator with %s is not modelled", key.Text)
		part := m.PartOf(m.NewList(array.At, slices.Clone(array.Items()), nil), unknown)
		array.Replace(m.Heap, nil)
		array.Open(m.Heap, part)
		return part
	}
	return value.Undefined{At: key.At}
}
