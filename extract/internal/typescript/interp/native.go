package interp

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// A Getter is a native value with members.
type Getter interface {
	Value
	// Member returns a member, or nil for one that is not modelled, which reads as unknown.
	Member(m *Machine, key value.String) Value
}

// A Setter is a native value that takes assignments to its members. Others but a Namespace ignore them.
type Setter interface {
	Value
	SetMember(m *Machine, key value.String, v Value)
}

// A Callable is a function.
type Callable interface {
	Value
	Invoke(c *Call) Value
}

// A Constructor is a value that "new" applies to.
type Constructor interface {
	Value
	Construct(c *Call) Value
}

// An Iterable is a native value that can be spread into an array or looped over.
type Iterable interface {
	Value
	// Items returns the known items, and why there may be more.
	Items(m *Machine) (items []value.Item, rest *value.Unknown)
}

// A Walker is an Iterable that a loop may change as it goes.
type Walker interface {
	// Walk visits the known items, and returns why there may be more.
	Walk(m *Machine, visit func(Value)) (rest *value.Unknown)
}

// An Enumerable is a native value that can be spread into an object.
type Enumerable interface {
	Value
	// Entries returns the known entries, and why there may be more.
	Entries(m *Machine) (entries []value.Entry, rest *value.Unknown)
}

type nativeFunc struct{ run func(c *Call) Value }

func (*nativeFunc) Span() source.Span { return source.Span{} }

func (f *nativeFunc) Invoke(c *Call) Value { return f.run(c) }

// Func returns a native function that sees its arguments as they are, unknowns and choices included.
func Func(run func(c *Call) Value) Value { return &nativeFunc{run} }

// Pure returns a native function that sees no argument that is an unknown or a
// choice: it runs once per option, and an unknown argument is its result.
func Pure(run func(c *Call) Value) Value {
	return Func(func(c *Call) Value {
		return c.Each(func(c *Call) Value {
			if c.Rest != nil {
				return c.Rest
			}
			for _, arg := range c.Args {
				if unknown, ok := arg.(*value.Unknown); ok {
					return unknown
				}
			}
			return run(c)
		})
	})
}

// Members are the members of a namespace, by name.
type Members map[string]Value

// A Namespace is a native value with fixed members, such as a package or Math.
// It is its own default export.
type Namespace struct {
	Name    string
	Members Members
	// Call and New are the functions behind name(...) and new name(...), or nil.
	Call, New Value
	// Other gives the members that are not listed. It may be nil, or return nil.
	Other func(key value.String) Value
	// HasInstance answers "instanceof", and may be nil.
	HasInstance func(v Value) bool
	// Holds is what unknown code could change through the namespace.
	Holds []Value
}

// NewNamespace returns a namespace with members.
func NewNamespace(name string, members Members) *Namespace {
	return &Namespace{Name: name, Members: members}
}

// Span implements Value.
func (*Namespace) Span() source.Span { return source.Span{} }

// Held implements value.Holder.
func (n *Namespace) Held() []Value { return n.Holds }

// Member implements Getter.
func (n *Namespace) Member(_ *Machine, key value.String) Value {
	if member, ok := n.Members[key.Text]; ok {
		return member
	}
	if key.Text == "default" {
		return n
	}
	if n.Other != nil {
		if member := n.Other(key); member != nil {
			return member
		}
	}
	if key.Text == prototypeKey {
		return &Namespace{Name: n.Name + "." + prototypeKey}
	}
	return value.Unknownf(key.At, "%s.%s is not modelled", n.Name, key.Text)
}

// A Call is one call of a function.
type Call struct {
	M    *Machine
	At   source.Span
	This Value
	// Args holds the arguments whose position is certain. After a spread of an
	// inexact array, Rest says why the others are not; All has them all the same.
	Args []Value
	Rest *value.Unknown

	// uncertain holds the arguments past Args, and open says why there may be more.
	uncertain []value.Item
	open      *value.Unknown
	// isAwaited is set when the caller waits for the result at once, so that an async callee runs as part of it.
	isAwaited bool
}

// Arg returns an argument, which is undefined when it was not given.
func (c *Call) Arg(i int) Value {
	switch {
	case i < len(c.Args):
		return c.Args[i]
	case c.Rest != nil:
		return c.Rest
	}
	return value.Undefined{At: c.At}
}

// Has reports whether an argument was given and is not undefined.
func (c *Call) Has(i int) bool {
	_, undefined := c.Arg(i).(value.Undefined)
	return !undefined
}

// All returns the arguments from an index on, and why there may be more.
func (c *Call) All(from int) (items []value.Item, rest *value.Unknown) {
	if from > len(c.Args) && c.Rest != nil {
		return nil, c.Rest
	}
	for _, arg := range c.Args[min(from, len(c.Args)):] {
		items = append(items, value.Item{Value: arg})
	}
	return append(items, c.uncertain...), c.open
}

// With returns the same call with another receiver and other arguments.
func (c *Call) With(this Value, items []value.Item, rest *value.Unknown) *Call {
	call := &Call{M: c.M, At: c.At, This: this}
	call.add(items, rest)
	return call
}

// After returns the call with the receiver and the arguments of another before its own, as bind arranges.
func (c *Call) After(bound *Call) *Call {
	items, rest := bound.All(0)
	call := c.With(bound.This, items, rest)
	call.add(c.All(0))
	return call
}

func (c *Call) add(items []value.Item, rest *value.Unknown) {
	if c.Rest == nil {
		c.Rest = rest
	}
	if c.open == nil {
		c.open = rest
	}
	for _, item := range items {
		c.addItem(item)
	}
}

func (c *Call) addItem(item value.Item) {
	if c.Rest == nil && item.If == nil {
		c.Args = append(c.Args, item.Value)
	} else {
		c.Rest, c.uncertain = cmp.Or(c.Rest, item.If), append(c.uncertain, item)
	}
}

// Each runs the call once for each combination of the options of its arguments.
func (c *Call) Each(run func(c *Call) Value) Value {
	for i, arg := range c.Args {
		if _, ok := arg.(*value.Choice); ok {
			return c.M.Each(arg, func(option Value) Value {
				one := *c
				one.Args = slices.Clone(c.Args)
				one.Args[i] = option
				return one.Each(run)
			})
		}
	}
	return run(c)
}

// Text returns an argument that is a string, and "" for any other.
func (c *Call) Text(i int) string {
	text, _ := c.Arg(i).(value.String)
	return text.Text
}

// String returns a string made by the call.
func (c *Call) String(text string) Value {
	if !c.M.Heap.Budget.Allocate(len(text)) {
		return c.M.Heap.Budget.Step(c.At)
	}
	return value.String{Text: text, At: c.At}
}

// Number returns a number made by the call.
func (c *Call) Number(number float64) Value { return value.Number{Float: number, At: c.At} }

// Bool returns a boolean made by the call.
func (c *Call) Bool(truth bool) Value { return value.Box(c.M.Heap, value.Bool{True: truth, At: c.At}) }

// Undefined returns the result of a call that has none.
func (c *Call) Undefined() Value { return value.Box(c.M.Heap, value.Undefined{At: c.At}) }

// Array returns a fresh array.
func (c *Call) Array(values ...Value) *value.Array { return c.M.Heap.NewArray(c.At, values...) }

// Object returns a fresh, empty object. Fill it with Call.Put.
func (c *Call) Object() *value.Object { return c.M.Heap.NewObject(c.At) }

// Key returns a key that is placed at the call.
func (c *Call) Key(text string) value.String { return value.String{Text: text, At: c.At} }

// Put sets an entry of an object.
func (c *Call) Put(object *value.Object, key string, v Value) { object.Set(c.M.Heap, c.Key(key), v) }

// Get reads a member of any value.
func (c *Call) Get(v Value, key string) Value { return c.M.Get(v, c.Key(key)) }

// Unknownf returns an unknown at the call. The reason is a clause that follows "cannot tell X: ".
func (c *Call) Unknownf(format string, args ...any) *value.Unknown {
	return value.Unknownf(c.At, format, args...)
}
