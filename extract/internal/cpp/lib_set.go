package cpp

import (
	"audit/extract/internal/eval/value"
)

// setMethod models what TSet and the standard sets do not share with lists.
func (c *call) setMethod(set *value.Array) value.Value {
	t := typeOf(set)
	if t.kind != kindSet || len(c.args) == 0 {
		return nil
	}
	switch c.name {
	case "Add", "Emplace":
		if len(c.args) == 2 {
			item := c.convert(c.args[0], t.element(), c.at)
			c.assign(c.dereference(c.args[1], c.at), "=", c.holds(c.self, item), c.at)
			return c.add(set, []value.Value{item})
		}
	case "insert", "emplace":
		if _, isList := c.args[0].(braces); len(c.args) == 1 && !isList {
			item := c.convert(c.args[0], t.element(), c.at)
			isNew := c.unary("!", c.holds(c.self, item), c.at)
			return c.newTuple(tupleType, []value.Value{c.add(set, []value.Value{item}), isNew}, c.at)
		} else if c.name == "emplace" {
			return c.add(set, c.args)
		}
	case "Union":
		return c.fill(c.copyOf(set), c.itemsIn(c.args[0], c.at))
	case "Intersect", "Difference":
		inOther := func(item value.Value) (bool, *unknown) { return c.truth(c.holds(c.placeOf(c.args[0]), item), c.at) }
		return c.fill(c.emptyLike(set), c.filter(c.elements(c.self, set, c.at), inOther, c.name == "Intersect"))
	}
	return nil
}

// holds evaluates whether a container has an item.
func (c *call) holds(container *ref, item value.Value) value.Value {
	return (&call{frame: c.frame, name: "Contains", self: container, args: []value.Value{item}, at: c.at}).method()
}
