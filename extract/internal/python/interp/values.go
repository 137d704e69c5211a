package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// Types holds the classes that the language itself needs.
type Types struct {
	Object, Type, None, Bool, Int, Float, Str, Bytes, List, Tuple, Dict, Set, FrozenSet *Class
	Slice, Ellipsis, Function, Method, Module, Generator, Coroutine, Alias              *Class
	// The special forms of typing that have arguments which are not types, or that an operator makes.
	Union, Literal, Annotated *Class
}

func (m *Machine) declareTypes() {
	t := &m.Types
	for _, row := range []struct {
		class **Class
		name  string
		in    *value.Object
	}{
		{&t.Object, "object", m.Builtins}, {&t.Type, "type", m.Builtins}, {&t.Int, "int", m.Builtins}, {&t.Bool, "bool", m.Builtins},
		{&t.Float, "float", m.Builtins}, {&t.Str, "str", m.Builtins}, {&t.Bytes, "bytes", m.Builtins}, {&t.List, "list", m.Builtins},
		{&t.Tuple, "tuple", m.Builtins}, {&t.Dict, "dict", m.Builtins}, {&t.Set, "set", m.Builtins}, {&t.FrozenSet, "frozenset", m.Builtins},
		{&t.Slice, "slice", m.Builtins}, {&t.None, "NoneType", m.Intrinsics}, {&t.Ellipsis, "ellipsis", m.Intrinsics},
		{&t.Function, "function", m.Intrinsics}, {&t.Method, "method", m.Intrinsics}, {&t.Module, "module", m.Intrinsics},
		{&t.Generator, "generator", m.Intrinsics}, {&t.Coroutine, "coroutine", m.Intrinsics}, {&t.Alias, "GenericAlias", m.Intrinsics},
		{&t.Union, "Union", m.Intrinsics}, {&t.Literal, "Literal", m.Intrinsics}, {&t.Annotated, "Annotated", m.Intrinsics},
	} {
		class := &Class{Name: m.Str(row.name), Attrs: m.Heap.NewObject(m.At), IsModel: true}
		*row.class = class
		class.MRO = slices.Compact([]*Class{class, t.Object})
		m.Put(class.Attrs, "__module__", m.Str("builtins"))
		m.Put(row.in, row.name, class)
	}
	t.Bool.MRO = []*Class{t.Bool, t.Int, t.Object}
	m.declareObjectModel()
}

// A Class is a Python class.
type Class struct {
	Name value.String
	// MRO is the class and then its known ancestors, in the order of lookup.
	MRO, Bases []*Class
	// Meta is nil for a plain class.
	Meta  *Class
	Attrs *value.Object
	// Scope is where the class was written, if it was.
	Scope *Scope
	// Unknown is a base, metaclass or decorator that is not known, and may have added anything.
	Unknown *value.Unknown
	// IsModel is set for the class of a library.
	IsModel bool
	// Convert makes a value of a built-in class from the arguments of its call.
	Convert func(*Call) Value
}

// Span implements value.Value.
func (c *Class) Span() source.Span { return c.Name.At }

// Extends reports whether a class is another, or is known to descend from it.
func (c *Class) Extends(other *Class) bool { return slices.Contains(c.MRO, other) }

// IsListClass implements eval.ListClass.
func (*Class) IsListClass() {}

// JSONOf makes a set a JSON array.
func (c *Class) JSONOf(tagged Value) Value {
	set, ok := tagged.(*value.Object)
	if !ok || c.Name.Text == "dict" {
		return tagged
	}
	heap := &value.Heap{}
	array := heap.NewArray(set.At)
	for _, entry := range set.Entries() {
		array.Append(heap, value.Item{Value: entry.Value, If: entry.If})
	}
	array.Open(heap, set.Rest())
	return array
}

// An Instance is an object of a class that is written in Python.
type Instance struct {
	At    source.Span
	Class *Class
	Attrs *value.Object
	// Base is the string, dict or the like that this is, if its class extends such a type.
	Base Value
	// EscapeSentinel, if set, escapes in place of the attributes. A model asks for that with __sealed__.
	EscapeSentinel *value.Object
}

// Span implements value.Value.
func (i *Instance) Span() source.Span { return i.At }

// Members implements value.Record.
func (i *Instance) Members() *value.Object { return i.Attrs }

// Held implements value.Holder.
func (i *Instance) Held() []Value {
	if i.EscapeSentinel != nil {
		return []Value{i.EscapeSentinel}
	}
	return []Value{i.Attrs, i.Base}
}

// JSON implements value.Exporter.
func (i *Instance) JSON() Value {
	if member, ok := i.Attrs.Lookup("_value_"); ok {
		return member.Value
	}
	if i.Base != nil {
		return i.Base
	}
	return value.Unknownf(i.At, "this %s is not JSON", i.Class.Name.Text)
}

// Plain returns the built-in value that an instance of a subclass is, or else v.
func Plain(v Value) Value {
	if instance, ok := v.(*Instance); ok && instance.Base != nil {
		return instance.Base
	}
	return v
}

// A Method is a function with its receiver.
type Method struct{ Self, Func Value }

// Span implements value.Value.
func (b *Method) Span() source.Span { return b.Func.Span() }

// An Alias is a type with arguments, such as list[int] or str | None.
type Alias struct {
	At     source.Span
	Origin *Class
	// Args is a tuple, and nil for a bare alias such as typing.List.
	Args *value.Array
	// IsLegacy is set for the aliases of typing, such as List[int].
	IsLegacy bool
}

// Span implements value.Value.
func (a *Alias) Span() source.Span { return a.At }

// Ellipsis is "...".
type Ellipsis struct{ At source.Span }

// Span implements value.Value.
func (e Ellipsis) Span() source.Span { return e.At }

// SameAs implements value.Scalar.
func (Ellipsis) SameAs(other Value) bool { _, same := other.(Ellipsis); return same }

// A Getter is a native object.
type Getter interface {
	Value
	// Attr returns an attribute, with a method already bound, or value.Undefined.
	Attr(m *Machine, name string) Value
}

// TypeOf returns the class of a known value, or nil.
func (m *Machine) TypeOf(v Value) *Class {
	t := &m.Types
	switch v := v.(type) {
	case *Instance:
		return v.Class
	case value.String:
		return t.Str
	case *value.Array:
		return v.Tag.(*Class)
	case *value.Object:
		if class, ok := v.Tag.(*Class); ok {
			return class
		}
		return t.Dict
	case value.Null:
		return t.None
	case value.Bool:
		return t.Bool
	case value.Integer:
		return t.Int
	case value.Number:
		return t.Float
	case Ellipsis:
		return t.Ellipsis
	case *Class:
		if v.Meta != nil {
			return v.Meta
		}
		return t.Type
	case *Function, *Native:
		return t.Function
	case *Method:
		return t.Method
	case *Module:
		return t.Module
	case *Generator:
		return t.Generator
	case *Coroutine:
		return t.Coroutine
	case *Alias:
		return t.Alias
	case *value.Unknown, *value.Choice:
		return nil
	case Getter:
		if class, ok := v.Attr(m, "__class__").(*Class); ok {
			return class
		}
	}
	return t.Object
}

// IsNone reports whether a value is certainly None.
func IsNone(v Value) bool { _, is := v.(value.Null); return is }

// IsAbsent reports whether a value certainly stands for a missing attribute or key.
func IsAbsent(v Value) bool { _, is := v.(value.Undefined); return is }
