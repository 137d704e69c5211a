package builtin

import (
	"slices"
	"sync"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

// objectClass is made once, since code compares it with the constructor of a value.
var objectClass = sync.OnceValue(func() *interp.Namespace {
	seal := interp.Func(func(c *call) value.Value { c.M.Seal(c.Arg(0)); return c.Arg(0) })
	keys := interp.Func(func(c *call) value.Value { return c.M.Keys(c.Arg(0), c.At) })
	return &interp.Namespace{Name: "Object", HasInstance: func(value.Value) bool { return true }, Members: members{
		"keys":   keys,
		"values": listEntries(func(_ *call, entry value.Entry) value.Value { return entry.Value }),
		"entries": listEntries(func(c *call, entry value.Entry) value.Value {
			return c.M.Heap.NewArray(entry.Key.At, entry.Key, entry.Value)
		}),
		"assign":                   interp.Func(assign),
		"fromEntries":              interp.Func(fromEntries),
		"create":                   interp.Pure(create),
		"defineProperty":           interp.Func(defineProperty),
		"getOwnPropertyDescriptor": interp.Pure(describeProperty),
		"hasOwn":                   interp.Func(func(c *call) value.Value { return hasOwn(shifted(c)) }),
		"setPrototypeOf": interp.Func(func(c *call) value.Value {
			// Subclasses of Error restate the prototype that they have.
			if object, ok := c.Arg(0).(*value.Object); ok && object.Tag == c.Arg(1) {
				return object
			}
			return unmodelled(c)
		}),
		"freeze":              interp.Pure(freeze),
		"seal":                seal,
		"preventExtensions":   seal,
		"is":                  interp.Pure(func(c *call) value.Value { return c.Bool(isSame(c.Arg(0), c.Arg(1))) }),
		"isFrozen":            interp.Pure(func(c *call) value.Value { return c.Bool(value.IsFrozen(c.Arg(0)) || !isContainer(c.Arg(0))) }),
		"groupBy":             interp.Func(groupBy),
		"defineProperties":    interp.Func(defineProperties),
		"getOwnPropertyNames": interp.Pure(propertyNames),
		"getPrototypeOf":      interp.Pure(prototypeOf),
		"prototype":           objectPrototype(),
	}}
})

func isSame(a, b value.Value) bool {
	x, isSymbol := a.(interp.Symbol)
	y, _ := b.(interp.Symbol)
	return isSymbol && x.ID == y.ID || value.Same(a, b) || isNaN(a) && isNaN(b)
}

func isContainer(v value.Value) bool {
	switch v.(type) {
	case *value.Array, *value.Object:
		return true
	}
	return false
}

func freeze(c *call) value.Value {
	if !c.M.Stopped() {
		c.M.Heap.Freeze(c.Arg(0))
	}
	return c.Arg(0)
}

func groupBy(c *call) value.Value {
	groups := c.Object()
	items, rest := c.M.Items(c.Arg(0), c.At)
	add := interp.Func(func(visit *call) value.Value {
		key := c.M.Call(c.At, c.Arg(1), nil, visit.Arg(0), visit.Arg(1))
		return c.M.Each(c.M.ToKey(key, c.At), func(key value.Value) value.Value {
			name, known := key.(value.String)
			if !known {
				return c.M.Apply(key, c.With(nil, []value.Item{{Value: groups}, {Value: visit.Arg(0)}}, nil))
			}
			return c.M.Each(c.M.Get(groups, name), func(group value.Value) value.Value {
				if interp.TypeOf(group) != "object" {
					group = c.Array()
					groups.Set(c.M.Heap, name, group)
				}
				return c.M.Call(c.At, interp.Func(push), group, visit.Arg(0))
			})
		})
	})
	c.M.Call(c.At, arrayMethod("forEach"), c.M.NewList(c.At, slices.Clone(items), rest), add)
	return groups
}

func listEntries(pick func(c *call, entry value.Entry) value.Value) value.Value {
	return interp.Func(func(c *call) value.Value {
		entries, rest := c.M.Entries(c.Arg(0))
		items := make([]value.Item, len(entries))
		for i, entry := range entries {
			items[i] = value.Item{Value: pick(c, entry), If: entry.If}
		}
		return c.M.NewList(c.At, items, rest)
	})
}

func assign(c *call) value.Value {
	m := c.M
	sources, open := c.All(1)
	if open != nil {
		sources = append(sources, value.Item{Value: open})
	}
	for _, from := range sources {
		m.When(from.If, func() {
			if object, ok := c.Arg(0).(*value.Object); ok && m.IsPlainTarget(object) {
				m.Spread(object, from.Value)
				return
			}
			entries, rest := m.Entries(from.Value)
			entries = slices.Clone(entries)
			if rest != nil {
				m.Set(c.Arg(0), rest, rest)
			}
			for _, entry := range entries {
				m.When(entry.If, func() { m.Set(c.Arg(0), entry.Key, entry.Value) })
			}
		})
	}
	return c.Arg(0)
}

// eachPair runs code for each [key, value] of an iterable, and with unknowns for those that are not known.
func eachPair(c *call, pairs value.Value, run func(key, v value.Value)) {
	items, rest := c.M.Items(pairs, c.At)
	for _, item := range slices.Clone(items) {
		c.M.When(item.If, func() {
			c.M.Each(item.Value, func(pair value.Value) value.Value {
				run(c.Get(pair, "0"), c.Get(pair, "1"))
				return pair
			})
		})
	}
	if rest != nil {
		run(rest, rest)
	}
}

func fromEntries(c *call) value.Value {
	object := c.Object()
	eachPair(c, c.Arg(0), func(key, v value.Value) { c.M.Set(object, key, v) })
	return object
}

func hasOwn(c *call) value.Value {
	return c.M.Each(c.This, func(this value.Value) value.Value {
		return c.M.Each(c.M.ToKey(c.Arg(0), c.At), func(key value.Value) value.Value {
			if text, ok := key.(value.String); ok {
				return c.M.Has(this, text, true)
			}
			return key
		})
	})
}
