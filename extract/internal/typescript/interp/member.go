package interp

import (
	"cmp"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// An accessor is a property with a getter or a setter.
type accessor struct {
	get, set *Function
	m        *Machine
	owner    *value.Object
}

func (a *accessor) Span() source.Span { return cmp.Or(a.get, a.set).Span() }

// JSON implements value.Exporter.
func (a *accessor) JSON() Value { return a.m.fetch(a, a.owner) }

func (m *Machine) defineMethod(object *value.Object, n syntax.Node, s *scope, class *Function) {
	key := m.propertyKey(n.Field("name"), s)
	method := m.newFunction(Function{node: n, scope: s, home: object, class: class})
	isGetter := n.Child("get").Exists()
	text, known := key.(value.String)
	put := func(member Value) {
		entry := newEntry(text, member)
		entry.Hidden = entry.Hidden || class != nil // the methods of a class are not enumerable
		object.Put(m.Heap, entry)
	}
	switch isMethod := !isGetter && !n.Child("set").Exists(); {
	case !known || isMethod && class == nil:
		m.define(object, key, method, n)
		return
	case isMethod:
		m.hasToJSON = m.hasToJSON || text.Text == toJSONKey
		put(method)
		return
	}
	pair := accessor{m: m, owner: object}
	entry, _ := object.Lookup(text.Text)
	if old, ok := entry.Value.(*accessor); ok {
		pair = *old
	}
	if isGetter {
		pair.get = method
	} else {
		pair.set = method
	}
	put(&pair)
}

// Getter returns a property that calls a function when it is read.
func (m *Machine) Getter(owner *value.Object, get *Function) Value {
	return &accessor{get: get, m: m, owner: owner}
}

// fetch returns the value of a property, which may take a call.
func (m *Machine) fetch(property, receiver Value) Value {
	a, computed := property.(*accessor)
	switch {
	case !computed:
		return property
	case a.get == nil:
		return value.Undefined{}
	}
	return m.Call(a.get.Span(), a.get, receiver)
}

// Index reads the member of any value that any key names.
func (m *Machine) Index(v, key Value, at source.Span) Value {
	if m.Tracer != nil {
		return m.tracedIndex(v, key, at)
	}
	return m.index(v, key, at)
}

func (m *Machine) index(v, key Value, at source.Span) Value {
	if text, ok := key.(value.String); ok {
		m.Weigh(text.Text)
		return m.Get(v, text)
	}
	return m.Each(m.ToKey(key, at), func(key Value) Value {
		if text, ok := key.(value.String); ok {
			return m.Get(v, text)
		}
		return m.PartOf(v, value.UnknownOf(key))
	})
}

// Get reads a member of any value.
func (m *Machine) Get(v Value, key value.String) Value {
	if m.patches != nil {
		if member := m.patched(v, key.Text); member != nil {
			return member
		}
	}
	switch v := v.(type) {
	case *value.Object:
		if m.Tracer != nil {
			return m.tracedMember(v, key)
		}
		return m.getFrom(v, key, v)
	case *value.Unknown:
		return v.Part()
	case *value.Choice:
		return m.Each(m.present(v), func(option Value) Value { return m.Get(option, key) })
	case value.Undefined, value.Null:
		return m.TypeError(key.At, "%s is read from a value that is null or undefined", strings.TrimPrefix(key.Text, hidden))
	case *value.Array:
		if IsIterator(v) {
			return m.iteratorMember(v, key)
		}
		if member := m.arrayMember(v, key); member != nil {
			return member
		}
	case value.String:
		if member := stringMember(v, key); member != nil {
			m.Weigh(v.Text)
			return member
		}
	case *Function:
		return m.functionMember(v, key, v)
	case Getter:
		if member := v.Member(m, key); member != nil {
			return member
		}
		return value.Unknownf(key.At, "the member %s of this library value is not modelled", key.Text)
	}
	if method := m.Methods(v, key.Text); method != nil {
		return method
	}
	return value.Undefined{At: key.At}
}

// present drops the options on which reading a member would throw, unless that is all of them.
func (m *Machine) present(choice *value.Choice) Value {
	kept := value.Keep(choice, func(option Value) bool { return !IsNullish(option) })
	if kept == nil {
		return choice.Options[0]
	}
	if len(value.Options(kept)) < len(choice.Options) {
		m.MayThrow(choice.Cause)
	}
	return kept
}

// Own reads a member that an object has itself, and is undefined for one that it would inherit.
func (m *Machine) Own(object *value.Object, key value.String) Value {
	object = m.Heap.ReadEntry(object, key.Text)
	entry, found := object.Lookup(key.Text)
	absent := cmp.Or[Value](Or(nil, object.Rest()), value.Undefined{At: key.At})
	switch {
	case !found || object.Escaped() != nil && !isCode(entry.Value):
		return absent
	case entry.If != nil:
		entry.Value = m.Heap.Either(entry.Value, absent, entry.If)
	}
	return m.Heap.Either(entry.Value, Or(nil, entry.Unless), entry.Unless)
}

// getFrom looks for a member in an object and its prototypes.
func (m *Machine) getFrom(object *value.Object, key value.String, receiver Value) Value {
	object = m.Heap.ReadEntry(object, key.Text)
	entry, found := object.Lookup(key.Text)
	if !found {
		return m.inherited(object, key, receiver)
	}
	if unknown := object.Escaped(); unknown != nil && !isCode(entry.Value) {
		return unknown
	}
	v := m.fetch(entry.Value, receiver)
	if entry.If != nil {
		v = m.Heap.Either(v, m.inherited(object, key, receiver), entry.If)
	}
	if entry.Unless != nil {
		v = m.Heap.Either(v, entry.Unless, entry.Unless)
	}
	return v
}

// isCode reports whether a member is a function or a library value, which unknown code is not taken to replace.
func isCode(v Value) bool {
	switch v.(type) {
	case Callable, Getter, *accessor:
		return true
	}
	return false
}

func (m *Machine) inherited(object *value.Object, key value.String, receiver Value) Value {
	var v Value
	instance, _ := receiver.(*value.Object)
	if prototype, ok := object.Tag.(*value.Object); ok {
		m.Heap.Budget.Work(1)
		v = m.getFrom(prototype, key, receiver)
	} else if base, ok := m.bases[instance]; ok {
		v = m.Get(base, key)
	} else {
		v = m.Methods(object, key.Text)
	}
	switch rest := object.Rest(); {
	case rest != nil && !isCode(v):
		return rest
	case v == nil:
		return value.Undefined{At: key.At}
	}
	return v
}

func (m *Machine) arrayMember(array *value.Array, key value.String) Value {
	index, isIndex := arrayIndex(key.Text)
	// The tag of an array holds its named members, such as the index of a match.
	if extras, ok := array.Tag.(*value.Object); ok {
		if entry, found := extras.Lookup(key.Text); found {
			return entry.Value
		}
	}
	if !isIndex && key.Text != "length" {
		return nil
	}
	switch array = m.Heap.ReadArray(array); {
	case array.Inexact() != nil && isIndex:
		return m.PartOf(array, array.Inexact())
	case array.Inexact() != nil:
		return array.Inexact()
	case !isIndex:
		return value.Number{Float: float64(len(array.Items())), At: key.At}
	case index < len(array.Items()):
		return filled(array.Items()[index].Value)
	}
	return value.Undefined{At: key.At}
}

func stringMember(text value.String, key value.String) Value {
	index, isIndex := arrayIndex(key.Text)
	switch {
	case key.Text == "length":
		return value.Number{Float: float64(Length(text.Text)), At: key.At}
	case isIndex && index < Length(text.Text):
		return value.String{Text: Substring(text.Text, index, index+1), At: key.At}
	}
	return nil
}

// Has answers the "in" operator, or hasOwnProperty when own is set.
func (m *Machine) Has(v Value, key value.String, own bool) Value {
	object, ok := v.(*value.Object)
	if !ok {
		return m.MapOptions(m.Get(v, key), func(member Value) Value {
			if unknown, ok := member.(*value.Unknown); ok {
				return unknown
			}
			return value.Bool{True: TypeOf(member) != "undefined", At: key.At}
		})
	}
	if m.Tracer != nil {
		if answer := m.tracedHas(object, key); answer != nil {
			return answer
		}
	}
	object = m.Heap.ReadEntry(object, key.Text)
	entry, found := object.Lookup(key.Text)
	switch unknown := cmp.Or(object.Escaped(), entry.If); {
	case unknown != nil:
		return unknown
	case found:
		return value.Bool{True: true, At: key.At}
	case object.Rest() != nil:
		return object.Rest()
	case own:
		return value.Bool{At: key.At}
	}
	inherited := m.inherited(object, key, object)
	if unknown := value.UnknownOf(inherited); unknown != nil {
		return unknown
	}
	return value.Bool{True: TypeOf(inherited) != "undefined", At: key.At}
}
