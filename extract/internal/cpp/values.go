package cpp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// Beside the kinds below, a value.String is a C string or a std::string, a
// value.Number is floating, and value.Null is a null pointer, an empty optional
// or JSON's null. Arrays and objects have their *ctype as their Tag.
//
// A value that is not a *ref is a temporary that nothing else holds, so it may
// be stored without being copied.

// An integer is any integral value, a character or an enumerator.
type integer struct {
	n      int64
	isChar bool
	// unsigned is set for a size, for which -1 is the largest value.
	unsigned bool
	enum     *decl
	at       span
}

// An fstring is an FString, FName or FText, which compare without case.
type fstring struct{ value.String }

// A pointer is a raw or smart pointer that is not null, or an optional that is set.
type pointer struct {
	target *ref
	// owns says that a copy of the pointer copies its target, as with an optional.
	owns bool
}

// braces is a braced list, which has no type until it is converted to one.
type braces struct {
	items *value.Array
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

func (v integer) Span() span    { return v.at }
func (v pointer) Span() span    { return v.target.Span() }
func (v braces) Span() span     { return v.items.At }
func (v designated) Span() span { return v.value.Span() }
func (v *pack) Span() span      { return v.at }

func (v integer) JSON() value.Value {
	if v.unsigned && v.n < 0 {
		return value.Unknownf(v.at, "this unsigned number has wrapped around")
	}
	return value.Number{Float: float64(v.n), At: v.at}
}

func (v fstring) JSON() value.Value { return v.String }
func (v pointer) JSON() value.Value { return v.target.get() }

func (v pointer) Held() []value.Value { return []value.Value{v.target.get()} }

func (v integer) SameAs(other value.Value) bool {
	o, ok := other.(integer)
	return ok && v.n == o.n
}

func (v fstring) SameAs(other value.Value) bool {
	o, ok := other.(fstring)
	return ok && v.Text == o.Text
}

func (v pointer) SameAs(other value.Value) bool {
	o, ok := other.(pointer)
	return ok && v.target.samePlace(o.target)
}

// textOf returns the content of any kind of string.
func textOf(v value.Value) (value.String, bool) {
	switch v := v.(type) {
	case value.String:
		return v, true
	case fstring:
		return v.String, true
	}
	return value.String{}, false
}

func numberOf(v value.Value) (float64, bool) {
	if n, ok := v.(value.Number); ok {
		return n.Float, true
	}
	n, ok := integerOf(v)
	return float64(n), ok
}

func integerOf(v value.Value) (int64, bool) {
	switch v := v.(type) {
	case integer:
		return v.n, true
	case value.Bool:
		if v.True {
			return 1, true
		}
		return 0, true
	}
	return 0, false
}

func isInteger(v value.Value) bool {
	_, ok := v.(integer)
	return ok
}

// unknownOf returns why a value is not the known one that was expected.
func unknownOf(v value.Value, at span) *unknown {
	switch v := v.(type) {
	case *unknown:
		return v
	case atLeast:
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

func isUnknown(v value.Value) bool {
	_, ok := v.(*unknown)
	return ok
}

// typeOf returns the type of an array or object, and auto for anything else.
func typeOf(v value.Value) *ctype {
	switch v := v.(type) {
	case *value.Array:
		if t, ok := v.Tag.(*ctype); ok {
			return t
		}
	case *value.Object:
		if t, ok := v.Tag.(*ctype); ok {
			return t
		}
	}
	return autoType
}

func (e *evaluator) newArray(t *ctype, at span, values ...value.Value) *value.Array {
	array := e.Heap.NewArray(at, values...)
	array.Tag = t
	return array
}

func (e *evaluator) newObject(t *ctype, at span) *value.Object {
	object := e.Heap.NewObject(at)
	object.Tag, object.FoldCase = t, t.foldsKeys()
	return object
}

// newText returns a string that evaluation has made, if the budget allows it.
func (e *evaluator) newText(size int, at span, text func() string) value.Value {
	if !e.Heap.Budget.Allocate(size) {
		return e.Heap.Budget.Step(at)
	}
	return value.String{Text: text(), At: at}
}

// copyOf copies a value as C++ does: in depth, up to pointers and references.
func (f *frame) copyOf(v value.Value) value.Value {
	switch v.(type) {
	case *value.Choice, *value.Array, *value.Object, pointer:
	default:
		return v
	}
	defer f.Heap.Budget.Leave()
	if spent := f.Heap.Budget.Enter(v.Span()); spent != nil {
		return spent
	}
	switch v := v.(type) {
	case *value.Choice:
		return f.MapOptions(v, f.copyOf)
	case *value.Array:
		return f.mapArray(v, typeOf(v), f.copyOf)
	case *value.Object:
		if copied := f.copyConstruct(v); copied != nil {
			return copied
		}
		return f.mapObject(v, typeOf(v), f.copyOf)
	case pointer:
		if v.owns {
			return pointer{target: f.temporary(f.copyOf(v.target.get()), v.target.typ), owns: true}
		}
	}
	return v
}

// mapArray returns a new array with the same doubts as another.
func (f *frame) mapArray(from *value.Array, t *ctype, change func(value.Value) value.Value) value.Value {
	if cause := from.Escaped(); cause != nil {
		return cause
	}
	items := slices.Clone(from.Items())
	f.Heap.Budget.Work(len(items) / 4)
	for i := range items {
		items[i].Value = change(items[i].Value)
	}
	array := f.newArray(t, from.At)
	array.Replace(f.Heap, items)
	f.open(array, from.Rest())
	return array
}

// mapObject returns a new object with the same doubts as another.
func (f *frame) mapObject(from *value.Object, t *ctype, change func(value.Value) value.Value) value.Value {
	object := f.newObject(t, from.At)
	if cause := from.Escaped(); cause != nil {
		f.Heap.Escape(object, cause)
		return object
	}
	f.Heap.Budget.Work(len(from.Entries()) / 4)
	for _, entry := range from.Entries() {
		entry.Value = change(entry.Value)
		object.Put(f.Heap, entry)
	}
	f.open(object, from.Rest())
	return object
}
