package builtin

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
)

func listMethods() Natives {
	self := func(c *call) *value.Array { return c.Args[0].(*value.Array) }
	return Natives{
		"append": func(c *call) Value { self(c).Append(c.Heap, value.Item{Value: c.Arg(1)}); return c.None() },
		"extend": func(c *call) Value { c.Extend(self(c), c.Arg(1)); return c.None() },
		"insert": func(c *call) Value {
			list := self(c)
			if _, known := c.Arg(1).(value.Integer); known && list.Inexact() == nil {
				c.SetItem(list, c.Call(c.Types.Slice, c.Arg(1), c.Arg(1), c.None()), c.List(c.Arg(2)))
				return c.None()
			}
			list.Replace(c.Heap, slices.Insert(slices.Clone(list.Items()), 0, value.Item{Value: c.Arg(2)}))
			list.Shuffle(c.Heap, c.Unknownf("the position of an item in this list is not known"))
			return c.None()
		},
		"remove": remove,
	}
}

// remove takes the first equal item out of a list. Those that only may be it become conditional.
func remove(c *call) Value {
	list := c.Args[0].(*value.Array)
	items, firstUnknown := slices.Clone(list.Items()), list.Rest()
	for i, item := range items {
		equal, unknown := c.Equal(item.Value, c.Arg(1))
		switch {
		case equal && firstUnknown == nil:
			list.Replace(c.Heap, slices.Delete(items, i, i+1))
			return c.None()
		case equal, unknown != nil:
			firstUnknown = cmp.Or(firstUnknown, unknown)
			items[i].If = cmp.Or(item.If, firstUnknown)
		}
	}
	if firstUnknown == nil {
		return c.Raise("ValueError", "this item is not in the list")
	}
	list.Replace(c.Heap, items)
	return c.None()
}

func dictMethods() Natives {
	self := func(c *call) *value.Object { return c.Args[0].(*value.Object) }
	view := func(part func(c *call, key, v Value) Value) func(*call) Value {
		return func(c *call) Value {
			entries, rest := c.Entries(self(c))
			var last []value.Item
			if rest.InputKind() == value.Payload && c.Tracer != nil {
				for _, entry := range c.Tracer.Entries(rest, c.At) {
					last = append(last, value.Item{Value: part(c, entry.Key, entry.Value), If: entry.If})
				}
				rest = nil
			}
			if rest != nil {
				rest = c.PartOf(self(c), rest)
			}
			list := c.Sequence(c.Types.List, nil, rest)
			for _, entry := range entries {
				list.Append(c.Heap, value.Item{Value: part(c, c.KeyValue(entry.Key), entry.Value), If: entry.If})
			}
			list.Append(c.Heap, last...)
			return list
		}
	}
	return Natives{
		"keys":   view(func(_ *call, key, _ Value) Value { return key }),
		"values": view(func(_ *call, _, v Value) Value { return v }),
		"items":  view(func(c *call, key, v Value) Value { return c.Tuple(key, v) }),
		"update": update,
		"get": func(c *call) Value {
			return c.Or(c.Find(self(c), c.Arg(1)), func() Value { return c.Named(2, "default", c.None()) })
		},
		"setdefault": func(c *call) Value {
			v := c.Or(c.Find(self(c), c.Arg(1)), func() Value { return c.Named(2, "default", c.None()) })
			c.SetItem(self(c), c.Arg(1), v)
			return v
		},
		"pop": func(c *call) Value {
			found := c.Find(self(c), c.Arg(1))
			if len(c.Args) < 3 {
				found = c.OrRaise(found, "KeyError", "this key is missing")
			}
			discard(c)
			return c.Or(found, func() Value { return c.Arg(2) })
		},
	}
}

// discard removes a key from a dict or set, if it is there.
func discard(c *call) Value {
	object, ok := interp.Plain(c.Arg(0)).(*value.Object)
	if !ok || c.Ended() {
		return c.None()
	}
	return c.Each(c.Arg(1), func(key Value) Value {
		if text, unknown := c.Key(key); unknown != nil {
			object.Thin(c.Heap, unknown)
		} else {
			object.Delete(c.Heap, text.Text)
		}
		return c.None()
	})
}

// update is dict.update.
func update(c *call) Value {
	dict := c.Args[0].(*value.Object)
	c.Each(c.Arg(1), func(from Value) Value {
		switch {
		case interp.IsAbsent(from):
		case !interp.IsAbsent(c.Attr(from, "keys")):
			c.Update(dict, from)
		default:
			c.Iterate(from, func(pair Value) { c.SetItem(dict, c.GetItem(pair, c.Int(0)), c.GetItem(pair, c.Int(1))) })
		}
		return from
	})
	if !c.Ended() {
		c.Merge(dict, c.Keywords, c.MoreKeywords)
	}
	return c.None()
}
