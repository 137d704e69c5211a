package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// An Integer is any integral value, a character or an enumerator.
type Integer struct {
	N      int64
	IsChar bool
	// unsigned is set for a size, for which -1 is the largest value.
	Unsigned bool
	Enum     *decl
	At       span
}

// An FString is an FString, FName or FText, which compare without case.
type FString struct{ value.String }

// A Pointer is a raw or smart pointer that is not null, or an optional that is set.
type Pointer struct {
	Target *Ref
	// owns says that a copy of the pointer copies its target, as with an optional.
	Owns bool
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

func (v Integer) Span() span { return v.At }

func (v Pointer) Span() span { return v.Target.Span() }

func (v Braces) Span() span { return v.Items.At }

func (v designated) Span() span { return v.value.Span() }

func (v *pack) Span() span { return v.at }

func (v Integer) JSON() value.Value {
	if v.Unsigned && v.N < 0 {
		return value.Unknownf(v.At, "this unsigned number has wrapped around")
	}
	return value.Number{Float: float64(v.N), At: v.At}
}

func (v FString) JSON() value.Value { return v.String }

func (v Pointer) JSON() value.Value { return v.Target.Get() }

func (v Pointer) Held() []value.Value { return []value.Value{v.Target.Get()} }

func (v Integer) SameAs(other value.Value) bool {
	o, ok := other.(Integer)
	return ok && v.N == o.N
}

func (v FString) SameAs(other value.Value) bool {
	o, ok := other.(FString)
	return ok && v.Text == o.Text
}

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

func NumberOf(v value.Value) (float64, bool) {
	if n, ok := v.(value.Number); ok {
		return n.Float, true
	}
	n, ok := IntegerOf(v)
	return float64(n), ok
}

func IntegerOf(v value.Value) (int64, bool) {
	switch v := v.(type) {
	case Integer:
		return v.N, true
	case value.Bool:
		if v.True {
			return 1, true
		}
		return 0, true
	}
	return 0, false
}

func IsInteger(v value.Value) bool {
	_, ok := v.(Integer)
	return ok
}

// UnknownOf returns why a value is not the known one that was expected.
func UnknownOf(v value.Value, at span) *unknown {
	switch v := v.(type) {
	case *unknown:
		return v
	case AtLeast:
		return v.cause
	case *value.Choice:
		for _, option := range v.Options {
			if u, ok := option.(*unknown); ok {
				return u
			}
		}
		return v.Cause
	}
	return value.Unknownf(at, "this operation on a value of this type is not evaluated; write it more plainly")
}

func IsUnknown(v value.Value) bool {
	_, ok := v.(*unknown)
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

func (e *Machine) NewArray(t *Type, at span, values ...value.Value) *value.Array {
	array := e.Heap.NewArray(at, values...)
	array.Tag = t
	return array
}

func (e *Machine) NewObject(t *Type, at span) *value.Object {
	object := e.Heap.NewObject(at)
	object.Tag, object.FoldCase = t, t.foldsKeys()
	return object
}

// NewText returns a string that evaluation has made, if the budget allows it.
func (e *Machine) NewText(size int, at span, text func() string) value.Value {
	if !e.Heap.Budget.Allocate(size) {
		return e.Heap.Budget.Step(at)
	}
	return value.String{Text: text(), At: at}
}

// CopyOf copies a value as C++ does: in depth, up to pointers and references.
func (f *Frame) CopyOf(v value.Value) value.Value {
	switch v.(type) {
	case *value.Choice, *value.Array, *value.Object, Pointer:
	default:
		return v
	}
	defer f.Heap.Budget.Leave()
	if spent := f.Heap.Budget.Enter(v.Span()); spent != nil {
		return spent
	}
	switch v := v.(type) {
	case *value.Choice:
		return f.MapOptions(v, f.CopyOf)
	case *value.Array:
		return f.MapArray(v, TypeOf(v), f.CopyOf)
	case *value.Object:
		if copied := f.copyConstruct(v); copied != nil {
			return copied
		}
		return f.MapObject(v, TypeOf(v), f.CopyOf)
	case Pointer:
		if v.Owns {
			return Pointer{Target: f.Temporary(f.CopyOf(v.Target.Get()), v.Target.Type), Owns: true}
		}
	}
	return v
}

// MapArray returns a new array with the same doubts as another.
func (f *Frame) MapArray(from *value.Array, t *Type, change func(value.Value) value.Value) value.Value {
	if cause := from.Escaped(); cause != nil {
		return cause
	}
	items := slices.Clone(from.Items())
	f.Heap.Budget.Work(len(items) / 4)
	for i := range items {
		items[i].Value = change(items[i].Value)
	}
	array := f.NewArray(t, from.At)
	array.Replace(f.Heap, items)
	f.Open(array, from.Rest())
	return array
}

// MapObject returns a new object with the same doubts as another.
func (f *Frame) MapObject(from *value.Object, t *Type, change func(value.Value) value.Value) value.Value {
	object := f.NewObject(t, from.At)
	if cause := from.Escaped(); cause != nil {
		f.Heap.Escape(object, cause)
		return object
	}
	f.Heap.Budget.Work(len(from.Entries()) / 4)
	for _, entry := range from.Entries() {
		entry.Value = change(entry.Value)
		object.Put(f.Heap, entry)
	}
	f.Open(object, from.Rest())
	return object
}
