package cpp

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
)

// listMethod models TArray, TSet, and the standard sequences and sets.
func (c *call) listMethod(list *value.Array) value.Value {
	if cause := list.Escaped(); cause != nil {
		return c.methodOfUnknown(cause)
	}
	if typeOf(list).kind == kindTuple {
		if index, ok := integerOf((&ctype{args: c.typeArgs}).arg(0).given); ok && c.name == "Get" {
			return c.tupleItem(c.self, list, int(index), c.at)
		}
		// The pairs of json's items() have methods in place of fields.
		if i := slices.Index([]string{"key", "value"}, c.name); i >= 0 {
			return c.tupleItem(c.self, list, i, c.at)
		}
		return nil
	}
	for _, model := range []func(*value.Array) value.Value{c.setMethod, c.listAdds, c.listReads, c.listRemoves, c.listResizes} {
		if result := model(list); result != nil {
			return result
		}
	}
	return c.sizeMethod(list)
}

func (c *call) listAdds(list *value.Array) value.Value {
	t := typeOf(list)
	switch c.name {
	case "Add", "Push", "push_back", "AddUnique", "Add_GetRef", "Emplace", "emplace_back", "Emplace_GetRef", "AddDefaulted_GetRef":
		return c.add(list, c.args)
	case "Append", "append_range":
		if len(c.args) == 2 {
			if items := c.between(c.args[0], c.args[1]); items != nil {
				return c.appendAll(list, items)
			}
		} else if len(c.args) == 1 {
			return c.appendAll(list, c.itemsIn(c.args[0], c.at))
		}
	case "Insert":
		if index, ok := integerOf(c.arg(1)); ok && list.Inexact() == nil {
			return c.insert(list, int(index), c.inserted(t, c.args[:1]))
		}
	case "push_front":
		return c.insert(list, 0, c.inserted(t, c.args))
	case "insert", "emplace":
		position, ok := c.arg(0).(iterator)
		switch {
		case t.kind == kindSet:
			c.appendAll(list, c.inserted(t, c.args))
			return value.Unknownf(c.at, "the result of insert is not evaluated")
		case ok && position.atEnd:
			return c.appendAll(list, c.inserted(t, c.args[1:]))
		case ok && (position.index == 0 || list.Inexact() == nil):
			return c.insert(list, position.index, c.inserted(t, c.args[1:]))
		}
	}
	return nil
}

func (c *call) appendAll(list *value.Array, items *sequence) value.Value {
	c.fill(list, items)
	return void()
}

func (c *call) add(list *value.Array, args []value.Value) value.Value {
	t := typeOf(list)
	var item value.Value
	if len(args) == 1 {
		item = c.convert(args[0], t.element(), c.at)
	} else {
		item = c.construct(t.element(), args, c.at)
	}
	if unique := c.name == "AddUnique" || t.kind == kindSet; unique {
		c.Each(item, func(item value.Value) value.Value { c.addItem(list, value.Item{Value: item}, true); return void() })
		return value.Unknownf(c.at, "the result of %s is not evaluated", c.name)
	}
	c.addItem(list, value.Item{Value: item}, false)
	last := len(list.Items()) - 1
	if c.name == "Add" || c.name == "Emplace" {
		return cmp.Or(nonNil(list.Inexact()), c.int(last))
	}
	return &ref{array: list, index: max(last, 0), typ: t.element()}
}

// nonNil keeps a nil *unknown from becoming a value.
func nonNil(u *unknown) value.Value {
	if u == nil {
		return nil
	}
	return u
}

// inserted returns the items that the arguments of an insertion stand for: a range, a list or one item.
func (c *call) inserted(t *ctype, args []value.Value) *sequence {
	if len(args) == 2 {
		if items := c.between(args[0], args[1]); items != nil {
			return items
		}
	}
	if len(args) != 1 {
		return &sequence{rest: unknownOf(c.arg(len(c.args)-1), c.at), at: c.at}
	}
	_, isList := args[0].(braces)
	if element := t.element().kind; (isList || typeOf(c.load(args[0])).kind == kindList) && element != kindList && element != kindTuple &&
		element != kindClass && element != kindJSON {
		return c.itemsIn(args[0], c.at)
	}
	return &sequence{items: []value.Item{{Value: args[0]}}, at: c.at}
}

func (c *call) insert(list *value.Array, index int, items *sequence) value.Value {
	if index < 0 || index > len(list.Items()) {
		return nil
	}
	added := c.newArray(typeOf(list), c.at)
	c.fill(added, items)
	list.Replace(c.Heap, slices.Concat(list.Items()[:index], added.Items(), list.Items()[index:]))
	c.open(list, added.Rest())
	return void()
}

func (c *call) listRemoves(list *value.Array) value.Value {
	position, byPosition := c.arg(0).(iterator)
	switch c.name {
	case "Remove", "RemoveAll", "remove", "remove_if":
		return c.removeAll(list, c.matcher(0, c.name == "RemoveAll" || c.name == "remove_if"))
	case "RemoveSwap", "RemoveAllSwap":
		// Which item fills a gap differs between versions of the engine.
		removed := c.removeAll(list, c.matcher(0, c.name == "RemoveAllSwap"))
		list.Shuffle(c.Heap, value.Unknownf(c.at, "the order of the items after %s is not known", c.name))
		return removed
	case "RemoveSingle":
		index, cause := c.search(c.elements(c.self, list, c.at), c.matcher(0, false))
		if cause == nil {
			return c.removeRange(list, max(index, 0), index+1)
		}
	case "erase":
		end, hasEnd := c.arg(1).(iterator)
		switch {
		case !byPosition && typeOf(list).kind == kindSet:
			return c.removeAll(list, c.matcher(0, false))
		case byPosition && position.atEnd:
			return position
		case byPosition && list.Inexact() == nil && !typeOf(list).isSorted() && hasEnd:
			return c.removeRange(list, position.index, end.offset())
		case byPosition && list.Inexact() == nil && !typeOf(list).isSorted():
			return c.removeRange(list, position.index, position.index+1)
		}
	case "RemoveAt":
		count, hasCount := integerOf(c.arg(1))
		if index, ok := integerOf(c.arg(0)); ok && list.Inexact() == nil && (hasCount || len(c.args) == 1) {
			if !isInteger(c.arg(1)) {
				count = 1
			}
			return c.removeRange(list, int(index), int(index+count))
		}
	case "Pop", "pop_back":
		if last := len(list.Items()) - 1; last >= 0 && list.Inexact() == nil {
			item := list.Items()[last].Value
			c.removeRange(list, last, last+1)
			return item
		}
	case "Sort", "StableSort", "sort":
		return c.sortList(list, orderIn(c.args))
	}
	return nil
}

func (c *call) removeAll(list *value.Array, matches func(value.Value) (bool, *unknown)) value.Value {
	before, inexact := len(list.Items()), list.Inexact()
	list.Replace(c.Heap, c.filter(itemsOf(list), func(item value.Value) (bool, *unknown) { return matches(c.placeOf(item)) }, false).items)
	return cmp.Or(nonNil(inexact), nonNil(list.Inexact()), c.int(before-len(list.Items())))
}

func (c *call) removeRange(list *value.Array, start, end int) value.Value {
	if start < 0 || end < start || end > len(list.Items()) {
		return nil
	}
	list.Replace(c.Heap, slices.Delete(slices.Clone(list.Items()), start, end))
	if c.name == "erase" {
		return iterator{over: list, index: start}
	}
	return c.int(end - start)
}

// listResizes models the methods that set the length, or all of the items.
func (c *call) listResizes(list *value.Array) value.Value {
	n, hasCount := integerOf(c.arg(0))
	switch c.name {
	case "SetNum":
		return c.resize(list, c.arg(0), nil)
	case "resize":
		return c.resize(list, c.arg(0), c.args[min(1, len(c.args)):])
	case "AddDefaulted":
		if before := c.count(list); c.resize(list, c.binary("+", before, append(slices.Clip(c.args), c.int(1))[0], c.at), nil) != nil {
			return before
		}
	case "Init":
		if len(c.args) == 2 && c.resize(list, c.int(0), nil) != nil {
			return c.resize(list, c.arg(1), c.args[:1])
		}
	case "assign":
		c.overwrite(c.self, c.construct(typeOf(list), c.args, c.at))
		return void()
	case "Swap":
		if other, ok := integerOf(c.arg(1)); ok && hasCount && list.Inexact() == nil {
			return c.swap(c.tupleItem(c.self, list, int(n), c.at), c.tupleItem(c.self, list, int(other), c.at))
		}
	}
	return nil
}

// resize cuts a list to a length, or fills it with items that are made from some arguments.
func (c *call) resize(list *value.Array, length value.Value, filler []value.Value) value.Value {
	n, ok := integerOf(length)
	if !ok || n < 0 || list.Inexact() != nil {
		return nil
	}
	for int64(len(list.Items())) < n {
		if spent := c.Heap.Budget.Step(c.at); spent != nil {
			return c.giveUp(spent)
		}
		list.Append(c.Heap, value.Item{Value: c.copyOf(c.construct(typeOf(list).element(), filler, c.at))})
	}
	return c.removeRange(list, int(n), len(list.Items()))
}
