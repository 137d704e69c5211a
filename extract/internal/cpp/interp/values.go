package interp

import (
	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// Beside the kinds below, a value.String is a C string or a std::string, and value.Null is a null
// pointer, an empty optional or JSON's null. Arrays and objects have their *Type as their Tag.
//
// A value that is not a *Ref is a temporary that nothing else holds, so it may
// be stored without being copied.

// An FString is an FString, FName or FText, which compare without case.
type FString struct{ value.String }

// A Pointer is a raw or smart pointer that is not null, or an optional that is set.
type Pointer struct {
	Target *Ref
	// Owns says that a copy of the pointer copies its target, as with an optional.
	Owns bool
	// isUnique is set on a new pointer until it is copied.
	isUnique bool
}

// Braces is a braced list, which has no type until it is converted to one.
type Braces struct {
	Items *value.Array
}

// designated is an item such as `.gain = 1`.
type designated struct {
	name  string
	value value.Value
}

// A pack holds the arguments of a variadic template.
type pack struct {
	values []value.Value
	at     span
}

// Span implements value.Value.
func (v Pointer) Span() source.Span { return v.Target.Span() }

// Span implements value.Value.
func (v Braces) Span() source.Span { return v.Items.At }

func (v designated) Span() source.Span { return v.value.Span() }

func (v *pack) Span() source.Span { return v.at }

// JSON implements value.Exporter.
func (v FString) JSON() value.Value { return v.String }

// JSON implements value.Exporter.
func (v Pointer) JSON() value.Value { return v.Target.Get() }

// Held implements value.Holder.
func (v Pointer) Held() []value.Value { return []value.Value{v.Target.Get()} }

// SameAs implements value.Scalar.
func (v FString) SameAs(other value.Value) bool {
	o, ok := other.(FString)
	return ok && v.Text == o.Text
}

// SameAs implements value.Scalar.
func (v Pointer) SameAs(other value.Value) bool {
	o, ok := other.(Pointer)
	return ok && v.Target.samePlace(o.Target)
}

// TextOf returns the content of any kind of string.
func TextOf(v value.Value) (value.String, bool) {
	switch v := v.(type) {
	case value.String:
		return v, true
	case FString:
		return v.String, true
	}
	return value.String{}, false
}

// UnknownOf returns why a value is not the known one that was expected.
func UnknownOf(v value.Value, at span) *value.Unknown {
	switch v := v.(type) {
	case *value.Unknown:
		return v
	case AtLeast:
		return v.unknown
	case *value.Choice:
		for _, option := range v.Options {
			if unknown, ok := option.(*value.Unknown); ok {
				return unknown
			}
		}
		return v.Cause
	}
	return value.Unknownf(at, "this operation on a value of this type is not evaluated; write it more plainly")
}

// IsUnknown reports whether a value is wholly unknown, unlike a choice.
func IsUnknown(v value.Value) bool {
	_, ok := v.(*value.Unknown)
	return ok
}

// TypeOf returns the type of an array or object, and auto for anything else.
func TypeOf(v value.Value) *Type {
	switch v := v.(type) {
	case *value.Array:
		if t, ok := v.Tag.(*Type); ok {
			return t
		}
	case *value.Object:
		if t, ok := v.Tag.(*Type); ok {
			return t
		}
	}
	return AutoType
}

// NewArray returns an array of a type.
func (m *Machine) NewArray(t *Type, at span, values ...value.Value) *value.Array {
	array := m.Heap.NewArray(at, values...)
	array.Tag = t
	return array
}

// NewObject returns an empty object of a type.
func (m *Machine) NewObject(t *Type, at span) *value.Object {
	object := m.Heap.NewObject(at)
	object.Tag, object.FoldCase = t, t.foldsKeys()
	return object
}

// NewText returns a string that evaluation has made, if the budget allows it.
func (m *Machine) NewText(size int, at span, text func() string) value.Value {
	if !m.Heap.Budget.Allocate(size) {
		return m.Heap.Budget.Step(at)
	}
	return value.String{Text: text(), At: at}
}
