// Package builtin holds the part of Python's built-ins and standard library that is written in Go.
// The rest is written in Python, in the library folder, on top of the intrinsics that are declared here.
package builtin

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
)

type (
	// Value is short for the heap's value.
	Value = value.Value
	call  = interp.Call
	// Natives are functions by name.
	Natives map[string]func(*interp.Call) Value
)

// Declare puts functions into a namespace.
func (n Natives) Declare(m *interp.Machine, into *value.Object) {
	for _, name := range slices.Sorted(maps.Keys(n)) {
		m.Put(into, name, interp.Func(n[name]))
	}
}

// declareMethods gives a built-in class methods, which see the plain value even of an instance of a subclass.
func (n Natives) declareMethods(m *interp.Machine, class *interp.Class) {
	for name, run := range n {
		m.Put(class.Attrs, name, &interp.Native{Binds: true, Run: func(c *call) Value {
			self := interp.Plain(c.Arg(0))
			if kind := m.TypeOf(self); kind != class {
				return cmp.Or(value.UnknownOf(self), m.Unknownf("%s of this value is not evaluated", name))
			}
			if _, isSubclassed := c.Args[0].(*interp.Instance); isSubclassed {
				c = c.WithArgs(append([]Value{self}, c.Args[1:]...)...)
			}
			return run(c)
		}})
	}
}

func pure(run func(*call) Value) func(*call) Value { return interp.Pure(run).Run }

// Install declares the built-ins and the intrinsics.
func Install(m *interp.Machine, host Host) {
	functions().Declare(m, m.Builtins)
	intrinsics().Declare(m, m.Intrinsics)
	host.intrinsics().Declare(m, m.Intrinsics)
	stringMethods().declareMethods(m, m.Types.Str)
	listMethods().declareMethods(m, m.Types.List)
	dictMethods().declareMethods(m, m.Types.Dict)
	declareConversions(m)
}

func functions() Natives {
	return Natives{
		"len":    func(c *call) Value { return c.Len(c.Arg(0)) },
		"repr":   func(c *call) Value { return c.Repr(c.Arg(0)) },
		"format": pure(func(c *call) Value { return c.Format(c.Arg(0), c.Text(1)) }),
		"print":  func(c *call) Value { return c.None() },
		"isinstance": func(c *call) Value {
			return c.MapOptions(c.Arg(1), func(classes Value) Value { return c.Bool(c.IsInstance(c.Arg(0), classes)) })
		},
		"issubclass": pure(func(c *call) Value {
			if class, ok := c.Arg(0).(*interp.Class); ok {
				return c.Bool(c.IsSubclass(class, c.Arg(1)))
			}
			return c.Raise("TypeError", "this is no class")
		}),
		"callable": pure(func(c *call) Value {
			switch c.Arg(0).(type) {
			case *interp.Function, *interp.Native, *interp.Method, *interp.Alias:
				return c.Bool(true, nil)
			}
			return c.Bool(c.Special(c.Arg(0), "__call__") != nil, nil)
		}),
		"hasattr": func(c *call) Value { return c.Bool(interp.IsPresent(attribute(c))) },
		"getattr": func(c *call) Value {
			if len(c.Args) > 2 {
				return c.Or(attribute(c), func() Value { return c.Args[2] })
			}
			return c.OrRaise(attribute(c), "AttributeError", "this value has no attribute %q", c.Text(1))
		},
		"setattr": setAttribute,
		"delattr": setAttribute,
		"range":   pure(makeRange),
		"sorted":  sorted,
		"ord":     pure(func(c *call) Value { return c.Int(int([]rune(c.Text(0) + " ")[0])) }),
	}
}

// attribute looks up the name that is the second argument in the first.
func attribute(c *call) Value {
	return c.Each(c.Arg(1), func(name Value) Value {
		if text, ok := interp.Plain(name).(value.String); ok {
			return c.Attr(c.Arg(0), text.Text)
		}
		return c.MaybeAbsent(c.PartOf(c.Arg(0), cmp.Or(value.UnknownOf(name), c.Unknownf("this name is no string"))))
	})
}

func setAttribute(c *call) Value {
	return c.Each(c.Arg(1), func(name Value) Value {
		if text, ok := interp.Plain(name).(value.String); ok {
			c.SetAttr(c.Arg(0), text.Text, c.Arg(2))
		} else {
			c.SetItem(c.GetAttr(c.Arg(0), "__dict__"), name, c.Arg(2))
		}
		return c.None()
	})
}

func makeRange(c *call) Value {
	bounds := []int64{0, 0, 1}
	for i, arg := range c.Args[:min(len(c.Args), 3)] {
		n, ok := interp.Plain(arg).(value.Integer)
		if !ok || i == 2 && n.Int == 0 {
			return c.Unknownf("this range is not evaluated")
		}
		bounds[i] = n.Int
	}
	if len(c.Args) == 1 {
		bounds[0], bounds[1] = 0, bounds[0]
	}
	numbers := c.Tuple()
	for n := bounds[0]; bounds[2] > 0 && n < bounds[1] || bounds[2] < 0 && n > bounds[1]; n += bounds[2] {
		if spent := c.Heap.Budget.Step(c.At); spent != nil {
			return spent
		}
		numbers.Append(c.Heap, value.Item{Value: value.Integer{Int: n, At: c.At}})
	}
	return numbers
}

// sorted keeps the items whatever their keys are. If those cannot be compared, only the order is unknown.
func sorted(c *call) Value {
	type keyed struct {
		value.Item
		key Value
	}
	items, rest := c.Items(c.Arg(0))
	reverse, unknown := c.Truth(c.Named(2, "reverse", c.Bool(false, nil)))
	list := make([]keyed, len(items))
	for i, item := range items {
		if list[i] = (keyed{item, item.Value}); !interp.IsNone(c.Named(1, "key", c.None())) {
			list[i].key = c.Call(c.Named(1, "key", nil), item.Value)
		}
	}
	less := func(a, b keyed) bool {
		truth, unless := c.Truth(c.Compare("<", a.key, b.key))
		unknown = cmp.Or(unknown, unless, c.Heap.Budget.Step(c.At))
		return truth
	}
	slices.SortStableFunc(list, func(a, b keyed) int {
		if reverse {
			a, b = b, a
		}
		switch {
		case unknown != nil:
		case less(a, b):
			return -1
		case less(b, a):
			return 1
		case c.Unordered(c.Arg(0)) != nil:
			unknown = c.Unordered(c.Arg(0))
		}
		return 0
	})
	result := c.Sequence(c.Types.List, nil, rest)
	for _, item := range list {
		result.Append(c.Heap, item.Item)
	}
	if unknown != nil {
		result.Shuffle(c.Heap, unknown)
	}
	return result
}

func declareConversions(m *interp.Machine) {
	t := &m.Types
	argument := func(c *call, fallback Value) Value { return c.Named(0, "object", fallback) }
	for _, class := range []*interp.Class{t.List, t.Tuple} {
		class.Convert = func(c *call) Value {
			array := m.Sequence(class, nil, nil)
			m.Extend(array, argument(c, m.Str("")))
			return array
		}
	}
	for _, class := range []*interp.Class{t.Set, t.FrozenSet} {
		class.Convert = func(c *call) Value { return m.NewSet(class, argument(c, m.Str(""))) }
	}
	t.Dict.Convert = func(c *call) Value {
		dict := m.Dict()
		update(c.WithArgs(append([]Value{dict}, c.Args...)...))
		return dict
	}
	t.Str.Convert = func(c *call) Value { return m.ToStr(argument(c, m.Str(""))) }
	t.Bool.Convert = func(c *call) Value { return m.Bool(m.Truth(c.Arg(0))) }
	t.Bytes.Convert = func(*call) Value { return m.Unknownf("bytes are not evaluated") }
	t.None.Convert = func(*call) Value { return m.None() }
	t.Int.Convert = pure(func(c *call) Value { return toNumber(c, true) })
	t.Float.Convert = pure(func(c *call) Value { return toNumber(c, false) })
}

func toNumber(c *call, isInteger bool) Value {
	var f float64
	switch v := interp.Plain(c.Arg(0)).(type) {
	case value.Undefined:
	case value.Bool:
		return toNumber(c.WithArgs(c.Binary("+", c.Int(0), v)), isInteger)
	case value.Integer:
		if f = float64(v.Int); isInteger {
			return v
		}
	case value.Number:
		f = v.Float
	case value.String:
		text := strings.ReplaceAll(strings.TrimSpace(v.Text), "_", "")
		n, err := strconv.ParseInt(text, 10, 64)
		if !isInteger {
			f, err = strconv.ParseFloat(text, 64)
		}
		switch {
		case len(c.Args)+len(c.Keywords) > 1, errors.Is(err, strconv.ErrRange):
			return c.Unknownf("this number is not evaluated")
		case err != nil:
			return c.Raise("ValueError", "%q is no number", v.Text)
		case isInteger:
			return value.Integer{Int: n, At: c.At}
		}
	case *interp.Instance:
		return c.Unknownf("this conversion is not evaluated")
	default:
		return c.Raise("TypeError", "this is no number")
	}
	switch {
	case !isInteger:
		return value.Number{Float: f, At: c.At}
	case math.Abs(f) < math.MaxInt64:
		return value.Integer{Int: int64(f), At: c.At}
	}
	return c.Unknownf("this number is not evaluated")
}
