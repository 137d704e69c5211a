package builtin

import (
	"slices"

	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/value"
)

func objectClass() *interp.Namespace {
	same := interp.Func(func(c *call) value.Value { return c.Arg(0) })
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
		"freeze":                   same,
		"seal":                     same,
		"preventExtensions":        same,
		"isFrozen":                 interp.Func(func(c *call) value.Value { return c.Unknownf("whether a value is frozen is not tracked") }),
		"getPrototypeOf":           interp.Func(func(c *call) value.Value { return c.Unknownf("Object.getPrototypeOf is not modelled") }),
		"setPrototypeOf": interp.Func(func(c *call) value.Value {
			// Subclasses of Error restate the prototype that they have.
			if object, ok := c.Arg(0).(*value.Object); ok && object.Tag == c.Arg(1) {
				return object
			}
			return unmodelled(c)
		}),
		"getOwnPropertyNames": interp.Pure(func(c *call) value.Value {
			if _, ok := c.Arg(0).(*value.Object); !ok {
				return c.Unknownf("the property names of this value are not modelled")
			}
			return c.M.Keys(c.Arg(0), c.At)
		}),
		"prototype": &interp.Namespace{Name: "Object.prototype", Other: func(key value.String) value.Value { return objectMethod(key.Text) }},
	}}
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
		entries, rest := m.Entries(from.Value)
		entries = slices.Clone(entries)
		m.When(from.If, func() {
			if object, ok := c.Arg(0).(*value.Object); ok {
				m.Assign(object, entries, rest)
				return
			}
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

func create(c *call) value.Value {
	if c.Has(1) {
		return unmodelled(c)
	}
	object := c.Object()
	if prototype, ok := c.Arg(0).(*value.Object); ok {
		object.Tag = prototype
	}
	return object
}

func defineProperty(c *call) value.Value {
	object, isObject := c.Arg(0).(*value.Object)
	key, isText := c.M.ToKey(c.Arg(1), c.At).(value.String)
	if !isObject || !isText {
		return unmodelled(c)
	}
	v := c.Get(c.Arg(2), "value")
	if get, ok := c.Get(c.Arg(2), "get").(*interp.Function); ok {
		v = c.M.Getter(object, get)
	}
	_, exists := object.Lookup(key.Text)
	object.Put(c.M.Heap, value.Entry{Key: key, Value: v, Hidden: !exists && !interp.IsTruthy(c.Get(c.Arg(2), "enumerable"))})
	return object
}

// describeProperty tells the value of a plain property. What else a descriptor says is not tracked.
func describeProperty(c *call) value.Value {
	unknown := c.M.PartOf(c.Arg(0), c.Unknownf("the descriptor of this property is not modelled"))
	object, isObject := c.Arg(0).(*value.Object)
	key, isText := c.Arg(1).(value.String)
	if !isObject || !isText {
		return unknown
	}
	entry, found := object.Lookup(key.Text)
	_, computed := entry.Value.(value.Exporter)
	switch {
	case !found && object.Rest() == nil:
		return c.Undefined()
	case !found || computed || entry.If != nil:
		return unknown
	}
	descriptor := c.Object()
	c.Put(descriptor, "value", c.M.Get(object, key))
	descriptor.Open(c.M.Heap, unknown)
	return descriptor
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

// objectMethod returns a method that every value has.
func objectMethod(name string) value.Value {
	switch name {
	case "hasOwnProperty":
		return interp.Func(hasOwn)
	case "valueOf":
		return interp.Func(func(c *call) value.Value { return c.This })
	case "toString":
		return interp.Func(func(c *call) value.Value {
			if truth, ok := c.This.(value.Bool); ok {
				return c.M.ToString(truth, c.At)
			}
			if object, ok := c.This.(*value.Object); ok && object.Tag == nil {
				return c.String("[object Object]")
			}
			return c.Unknownf("converting this value to text is not modelled")
		})
	}
	return nil
}
