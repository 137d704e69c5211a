package interp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// hidden begins the keys of symbols and private names, which nothing lists.
const hidden = "\x00"

const protoKey = "__proto__"

// A Symbol is a key that no string equals.
type Symbol struct {
	At source.Span
	// ID tells symbols apart.
	ID string
}

// Span implements Value.
func (s Symbol) Span() source.Span { return s.At }

// KeyText implements value.Keyer.
func (s Symbol) KeyText(*value.Heap) string { return s.ID }

func keyOf(name syntax.Node) value.String {
	if name.Kind() == "private_property_identifier" {
		return value.String{Text: hidden + name.Text(), At: name.Span()}
	}
	return value.String{Text: name.Text(), At: name.Span()}
}

// propertyKey evaluates the name of a property or method to a string, an unknown or a choice.
func (m *Machine) propertyKey(n syntax.Node, s *scope) Value {
	switch n.Kind() {
	case "computed_property_name":
		return m.ToKey(m.eval(n.FirstNamed(), s), n.Span())
	case "string":
		return stringOf(n)
	case "number":
		return m.ToKey(numberOf(n), n.Span())
	}
	return value.Box(m.Heap, keyOf(n))
}

func (m *Machine) evalObject(n syntax.Node, s *scope) Value {
	if broken := syntaxError(n); broken != nil {
		return m.skip(n, s, broken)
	}
	object := m.Heap.NewObject(n.Span())
	object.Reserve(n.NamedCount())
	for part := range n.Named() {
		switch part.Kind() {
		case "pair":
			name := part.First()
			key, v := m.propertyKey(name, s), m.eval(name.NextNamed(), s)
			if text, _ := key.(value.String); text.Text == protoKey && name.Kind() != "computed_property_name" {
				m.inheritFrom(object, v)
			} else {
				m.define(object, key, v, name)
			}
		case "shorthand_property_identifier":
			m.define(object, keyOf(part), m.read(part, s), part)
		case "spread_element":
			m.Spread(object, m.eval(part.FirstNamed(), s))
		case "method_definition":
			m.defineMethod(object, part, s, nil)
		default:
			object.Overlay(m.Heap, unsupported(part))
		}
	}
	if m.Tracer != nil {
		m.Tracer.NoteObject(object)
	}
	if m.OnObject != nil && !m.Ended() {
		m.OnObject(object)
	}
	return object
}

// inheritFrom applies "__proto__: parent" in a literal, which makes no key.
func (m *Machine) inheritFrom(object *value.Object, parent Value) {
	switch parent.(type) {
	case *value.Object, value.Null:
		object.Tag = parent
	case *value.Unknown, *value.Choice:
		object.Open(m.Heap, value.UnknownOf(parent))
	}
}

// define adds an entry to an object that is being made.
func (m *Machine) define(object *value.Object, key, v Value, name syntax.Node) {
	text, known := key.(value.String)
	if !known {
		m.Set(object, key, v)
		return
	}
	entry := newEntry(text, v)
	m.hasToJSON = m.hasToJSON || text.Text == toJSONKey
	// Overriding a spread is meant; the same key written twice in one literal is not.
	if old, repeated := object.Lookup(text.Text); repeated && writtenIn(name.Parent(), old.Key.At) {
		entry.Replaces = append(slices.Clip(old.Replaces), old.Key)
	}
	object.Put(m.Heap, entry)
}

// IsSymbolic reports whether a key stands for a symbol or a private name.
func IsSymbolic(key value.String) bool { return strings.HasPrefix(key.Text, hidden) }

func newEntry(key value.String, v Value) value.Entry {
	return value.Entry{Key: key, Value: v, Hidden: IsSymbolic(key)}
}

// writtenIn reports whether a key stands directly in the literal that a node is or is part of.
func writtenIn(literal syntax.Node, key source.Span) bool {
	if literal.Kind() == "pair" {
		literal = literal.Parent()
	}
	for part := range literal.Named() {
		if at := part.Span(); at.Start >= key.Start {
			return at.Start == key.Start && at.File == key.File && literal.Kind() == "object"
		}
	}
	return false
}

// Spread copies the own members of any value into an object, those under symbols too.
func (m *Machine) Spread(into *value.Object, from Value) {
	entries, rest := m.Entries(from)
	m.Assign(into, entries, rest)
	for _, option := range value.Options(from) {
		object, ok := option.(*value.Object)
		if !ok || object.Escaped() != nil {
			continue
		}
		for _, entry := range object.Entries() {
			if entry.Hidden && IsSymbolic(entry.Key) && !strings.HasPrefix(entry.Key.Text, hidden+"#") {
				entry.If = cmp.Or(entry.If, value.UnknownOf(from))
				into.Put(m.Heap, entry)
			}
		}
	}
}

// Assign copies entries into an object.
func (m *Machine) Assign(object *value.Object, entries []value.Entry, rest *value.Unknown) {
	if rest != nil {
		object.Overlay(m.Heap, rest)
	}
	m.Heap.Budget.Work(len(entries) / 4)
	for _, entry := range entries {
		object.Put(m.Heap, entry)
	}
}

// Entries returns the own entries of any value in JavaScript's order, and why there
// may be more. The caller must not change the slice, and a later write may.
func (m *Machine) Entries(v Value) (entries []value.Entry, rest *value.Unknown) {
	switch v := v.(type) {
	case *value.Unknown:
		return nil, v
	case *value.Choice:
		all := m.Heap.NewObject(v.Span())
		m.Each(v, func(option Value) Value {
			entries, rest := m.Entries(option)
			m.Assign(all, entries, rest)
			return all
		})
		return all.Entries(), all.Rest()
	case *value.Object:
		m.Heap.Budget.Work(len(v.Entries()) / 8)
		return m.ownEntries(m.Heap.ReadObject(v))
	case *value.Array, value.String:
		if IsIterator(v) {
			return nil, nil
		}
		list := &Call{}
		list.add(m.Slots(v, v.Span()))
		for i, item := range list.Args {
			if IsHole(item) {
				continue
			}
			entries = append(entries, value.Entry{Key: value.String{Text: strconv.Itoa(i), At: item.Span()}, Value: item})
		}
		if list.Rest != nil {
			return entries, m.PartOf(v, list.Rest)
		}
		return entries, nil
	case *Function:
		return m.ownEntries(m.properties(v))
	case Enumerable:
		return v.Entries(m)
	case Getter:
		return nil, value.Unknownf(v.Span(), "the members of this library value are not modelled")
	}
	return nil, nil
}

func (m *Machine) ownEntries(object *value.Object) ([]value.Entry, *value.Unknown) {
	if unknown := object.Escaped(); unknown != nil {
		return nil, unknown
	}
	if !slices.ContainsFunc(object.Entries(), isSpecial) {
		return object.Entries(), object.Rest()
	}
	var entries []value.Entry
	for _, entry := range slices.Clone(object.Entries()) {
		if !entry.Hidden {
			entry.Value = m.fetch(entry.Value, object)
			entries = append(entries, entry)
		}
	}
	slices.SortStableFunc(entries, func(a, b value.Entry) int { return cmp.Compare(keyRank(a.Key.Text), keyRank(b.Key.Text)) })
	return entries, object.Rest()
}

func isSpecial(entry value.Entry) bool {
	_, computed := entry.Value.(*accessor)
	return computed || entry.Hidden || entry.Key.Text != "" && entry.Key.Text[0] <= '9'
}

// keyRank orders keys: those that are indexes come first.
func keyRank(key string) int64 {
	if index, ok := arrayIndex(key); ok {
		return int64(index)
	}
	return 1 << 32
}

func arrayIndex(key string) (int, bool) {
	if key == "" || key[0] > '9' || key[0] < '1' && key != "0" {
		return 0, false
	}
	index, err := strconv.ParseUint(key, 10, 31)
	return int(index), err == nil
}

// withInherited returns a value whose own keys are those that for...in visits.
func (m *Machine) withInherited(v Value) Value {
	object, ok := v.(*value.Object)
	if !ok || object.Tag == nil {
		return v
	}
	all := m.Heap.NewObject(object.At)
	for holder := object; holder != nil; holder, _ = holder.Tag.(*value.Object) {
		entries, rest := m.Entries(holder)
		m.Assign(all, entries, rest)
	}
	return all
}

// Keys returns the own keys of a value as an array.
func (m *Machine) Keys(v Value, at source.Span) *value.Array {
	entries, rest := m.Entries(v)
	items := make([]value.Item, len(entries))
	for i, entry := range entries {
		items[i] = value.Item{Value: entry.Key, If: entry.If}
	}
	if rest.InputKind() == value.Payload && m.Tracer != nil {
		for _, entry := range m.Tracer.Entries(rest, at) {
			items = append(items, value.Item{Value: entry.Key, If: entry.If})
		}
		rest = nil
	}
	return m.NewList(at, items, rest)
}
