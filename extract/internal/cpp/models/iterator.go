package models

import (
	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
)

// iteratorMethod models indexing, and what the iterators of Unreal and of nlohmann::json add.
func (c *call) iteratorMethod(it interp.Iterator) value.Value {
	if c.Name == "operator[]" {
		return c.Dereference(c.MoveIterator(it, "+", c.Arg(0), c.At), c.At)
	}
	item := c.Pointee(it, c.At)
	if unknown, lost := item.(*value.Unknown); lost && c.Name == "RemoveCurrent" {
		return c.GiveUp(unknown)
	}
	place, ok := item.(*interp.Ref)
	switch {
	case !ok && interp.IsUnknown(item), c.Name == "value":
		return item
	case ok && c.Name == "key" && place.Object != nil:
		return place.Key
	case c.Name == "Key" || c.Name == "Value":
		return c.Select(c.PlaceOf(item), c.Name, interp.Member{}, c.At)
	case c.Name == "GetIndex":
		return c.Int(it.Index)
	case c.Name == "RemoveCurrent":
		if list, ok := it.Over.(*value.Array); ok {
			c.removeRange(list, it.Index, it.Index+1)
		} else if object, ok := it.Over.(*value.Object); ok {
			object.Delete(c.Heap, c.OrderedEntries(object)[it.Index].Key.Text)
		}
		it.Index--
		c.Store(c.Self, it)
		return interp.Void()
	}
	return nil
}
