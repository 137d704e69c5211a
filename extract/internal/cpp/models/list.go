package models

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
)

// listMethod models TArray, TSet, and the standard sequences and sets.
func (c *call) listMethod(list *value.Array) value.Value {
	if unknown := list.Escaped(); unknown != nil {
		return c.MethodOfUnknown(unknown)
	}
	if interp.TypeOf(list).Kind == interp.KindTuple {
		if index, ok := interp.IntegerOf((&interp.Type{Args: c.TypeArgs}).Arg(0).Given); ok && c.Name == "Get" {
			return c.TupleItem(c.Self, list, int(index), c.At)
		}
		// The pairs of json's items() have methods in place of fields.
		if i := slices.Index([]string{"key", "value"}, c.Name); i >= 0 {
			return c.TupleItem(c.Self, list, i, c.At)
		}
		return nil
	}
	if slices.Contains([]string{"push_front", "insert", "emplace", "erase", "remove", "remove_if", "sort"}, c.Name) {
		if unknown := c.ShiftItems(list); unknown != nil {
			return c.GiveUp(unknown)
		}
	}
	// A vector that grows copies or moves its items.
	if t, n := interp.TypeOf(list), len(list.Items()); n > 0 && t.Name == "vector" && t.Element().Class != nil &&
		slices.Contains([]string{"push_back", "emplace_back", "insert", "emplace", "resize", "reserve"}, c.Name) {
		if unknown := c.MayCopy(c.PlaceOf(list.Items()[n-1].Value), c.At); unknown != nil {
			return c.GiveUp(unknown)
		}
	}
	for _, model := range []func(*value.Array) value.Value{c.setMethod, c.listAdds, c.listReads, c.listRemoves, c.listResizes} {
		if result := model(list); result != nil {
			return result
		}
	}
	return c.sizeMethod(list)
}

func (c *call) listAdds(list *value.Array) value.Value {
	t := interp.TypeOf(list)
	switch c.Name {
	case "Add", "Push", "push_back", "AddUnique", "Add_GetRef", "Emplace", "emplace_back", "Emplace_GetRef", "AddDefaulted_GetRef":
		return c.add(list, c.Args)
	case "Append", "append_range":
		if len(c.Args) == 2 {
			if items := c.Between(c.Args[0], c.Args[1]); items != nil {
				return c.appendAll(list, items)
			}
		} else if len(c.Args) == 1 {
			return c.appendAll(list, c.ItemsIn(c.Args[0], c.At))
		}
	case "Insert":
		if index, ok := interp.IntegerOf(c.Arg(1)); ok && list.Inexact() == nil {
			return c.insert(list, int(index), c.inserted(t, c.Args[:1]))
		}
	case "push_front":
		return c.insert(list, 0, c.inserted(t, c.Args))
	case "insert", "emplace":
		position, ok := c.Arg(0).(interp.Iterator)
		switch {
		case t.Kind == interp.KindSet:
			c.appendAll(list, c.inserted(t, c.Args))
			return value.Unknownf(c.At, "the result of insert is not evaluated")
		case ok && position.AtEnd:
			return c.appendAll(list, c.inserted(t, c.Args[1:]))
		case ok && (position.Index == 0 || list.Inexact() == nil):
			return c.insert(list, position.Index, c.inserted(t, c.Args[1:]))
		}
	}
	return nil
}

func (c *call) appendAll(list *value.Array, items *interp.Sequence) value.Value {
	c.Fill(list, items)
	return interp.Void()
}

func (c *call) add(list *value.Array, args []value.Value) value.Value {
	t := interp.TypeOf(list)
	var item value.Value
	if len(args) == 1 && !strings.HasPrefix(strings.ToLower(c.Name), "emplace") {
		item = c.Convert(args[0], t.Element(), c.At)
	} else {
		item = c.Construct(t.Element(), args, c.At)
	}
	if unique := c.Name == "AddUnique" || t.Kind == interp.KindSet; unique {
		c.Each(item, func(item value.Value) value.Value {
			c.AddItem(list, value.Item{Value: item}, true)
			return interp.Void()
		})
		return value.Unknownf(c.At, "the result of %s is not evaluated", c.Name)
	}
	c.AddItem(list, value.Item{Value: item}, false)
	last := len(list.Items()) - 1
	if c.Name == "Add" || c.Name == "Emplace" {
		return cmp.Or(nonNil(list.Inexact()), c.Int(last))
	}
	return &interp.Ref{Array: list, Index: max(last, 0), Type: t.Element()}
}

// nonNil keeps a nil *unknown from becoming a value.
func nonNil(unknown *value.Unknown) value.Value {
	if unknown == nil {
		return nil
	}
	return unknown
}

// inserted returns the items that the arguments of an insertion stand for: a range, a list or one item.
func (c *call) inserted(t *interp.Type, args []value.Value) *interp.Sequence {
	if len(args) == 2 {
		if items := c.Between(args[0], args[1]); items != nil {
			return items
		}
	}
	if len(args) != 1 {
		return &interp.Sequence{Rest: interp.UnknownOf(c.Arg(len(c.Args)-1), c.At), At: c.At}
	}
	_, isList := args[0].(interp.Braces)
	if isList && t.Kind == interp.KindJSON {
		return c.ItemsIn(args[0], c.At)
	}
	if element := t.Element().Kind; (isList || interp.TypeOf(c.Load(args[0])).Kind == interp.KindList) &&
		element != interp.KindList && element != interp.KindTuple && element != interp.KindClass && element != interp.KindJSON {
		return c.ItemsIn(args[0], c.At)
	}
	return &interp.Sequence{Items: []value.Item{{Value: args[0]}}, At: c.At}
}

func (c *call) insert(list *value.Array, index int, items *interp.Sequence) value.Value {
	if index < 0 || index > len(list.Items()) {
		return nil
	}
	added := c.NewArray(interp.TypeOf(list), c.At)
	c.Fill(added, items)
	list.Replace(c.Heap, slices.Concat(list.Items()[:index], added.Items(), list.Items()[index:]))
	c.Open(list, added.Rest())
	return interp.Void()
}

func (c *call) listRemoves(list *value.Array) value.Value {
	position, byPosition := c.Arg(0).(interp.Iterator)
	switch c.Name {
	case "Remove", "RemoveAll", "remove", "remove_if":
		return c.removeAll(list, c.matcher(0, c.Name == "RemoveAll" || c.Name == "remove_if"))
	case "RemoveSwap", "RemoveAllSwap":
		// Which item fills an unknown differs between versions of the engine.
		removed := c.removeAll(list, c.matcher(0, c.Name == "RemoveAllSwap"))
		list.Shuffle(c.Heap, value.Unknownf(c.At, "the order of the items after %s is not known", c.Name))
		return removed
	case "RemoveSingle":
		index, unknown := c.search(c.Elements(c.Self, list, c.At), c.matcher(0, false))
		if unknown == nil {
			return c.removeRange(list, max(index, 0), index+1)
		}
	case "erase":
		end, hasEnd := c.Arg(1).(interp.Iterator)
		switch {
		case !byPosition && interp.TypeOf(list).Kind == interp.KindSet:
			return c.removeAll(list, c.matcher(0, false))
		case interp.IsInteger(c.Arg(0)) && list.Inexact() == nil:
			index, _ := interp.IntegerOf(c.Arg(0))
			return c.removeRange(list, int(index), int(index)+1)
		case byPosition && position.AtEnd:
			return position
		case byPosition && hasEnd && (list.Inexact() == nil || position.IsTail && end.AtEnd):
			return c.removeRange(list, position.Index, end.Offset())
		case byPosition && list.Inexact() == nil:
			return c.removeRange(list, position.Index, position.Index+1)
		}
	case "RemoveAt":
		count, hasCount := interp.IntegerOf(c.Arg(1))
		if index, ok := interp.IntegerOf(c.Arg(0)); ok && list.Inexact() == nil && (hasCount || len(c.Args) == 1) {
			if !interp.IsInteger(c.Arg(1)) {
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
		return c.sortList(list, orderIn(c.Args))
	}
	return nil
}

func (c *call) removeAll(list *value.Array, matches func(value.Value) (bool, *value.Unknown)) value.Value {
	before, inexact := len(list.Items()), list.Inexact()
	list.Replace(c.Heap, c.filter(interp.ItemsOf(list), func(item value.Value) (bool, *value.Unknown) { return matches(c.PlaceOf(item)) }, false).Items)
	return cmp.Or(nonNil(inexact), nonNil(list.Inexact()), c.Size(before-len(list.Items())))
}

func (c *call) removeRange(list *value.Array, start, end int) value.Value {
	if start < 0 || end < start || end > len(list.Items()) {
		return nil
	}
	list.Replace(c.Heap, slices.Delete(slices.Clone(list.Items()), start, end))
	if c.Name == "erase" {
		return interp.Iterator{Over: list, Index: start}
	}
	return c.Int(end - start)
}

// listResizes models the methods that set the length, or all of the items.
func (c *call) listResizes(list *value.Array) value.Value {
	n, hasCount := interp.IntegerOf(c.Arg(0))
	switch c.Name {
	case "SetNum":
		return c.resize(list, c.Arg(0), nil)
	case "resize":
		return c.resize(list, c.Arg(0), c.Args[min(1, len(c.Args)):])
	case "AddDefaulted":
		if before := c.Count(list); c.resize(list, c.Binary("+", before, append(slices.Clip(c.Args), c.Int(1))[0], c.At), nil) != nil {
			return before
		}
	case "Init":
		if len(c.Args) == 2 && c.resize(list, c.Int(0), nil) != nil {
			return c.resize(list, c.Arg(1), c.Args[:1])
		}
	case "assign":
		c.Overwrite(c.Self, c.Construct(interp.TypeOf(list), c.Args, c.At))
		return interp.Void()
	case "Swap":
		if other, ok := interp.IntegerOf(c.Arg(1)); ok && hasCount && list.Inexact() == nil {
			return c.swap(c.TupleItem(c.Self, list, int(n), c.At), c.TupleItem(c.Self, list, int(other), c.At))
		}
	}
	return nil
}

// resize cuts a list to a length, or fills it with items that are made from some arguments.
func (c *call) resize(list *value.Array, length value.Value, filler []value.Value) value.Value {
	n, ok := interp.IntegerOf(length)
	if !ok || n < 0 || list.Inexact() != nil {
		return nil
	}
	for int64(len(list.Items())) < n {
		if spent := c.Heap.Budget.Step(c.At); spent != nil {
			return c.GiveUp(spent)
		}
		list.Append(c.Heap, value.Item{Value: c.CopyOf(c.Construct(interp.TypeOf(list).Element(), filler, c.At))})
	}
	return c.removeRange(list, int(n), len(list.Items()))
}

// setMethod models what TSet and the standard sets do not share with lists.
func (c *call) setMethod(set *value.Array) value.Value {
	t := interp.TypeOf(set)
	if t.Kind != interp.KindSet || len(c.Args) == 0 {
		return nil
	}
	switch c.Name {
	case "Add", "Emplace":
		if len(c.Args) == 2 {
			item := c.Convert(c.Args[0], t.Element(), c.At)
			c.Assign(c.Dereference(c.Args[1], c.At), "=", c.holds(c.Self, item), c.At)
			return c.add(set, []value.Value{item})
		}
	case "insert", "emplace":
		if _, isList := c.Args[0].(interp.Braces); len(c.Args) == 1 && !isList {
			item := c.Convert(c.Args[0], t.Element(), c.At)
			isNew := c.Unary("!", c.holds(c.Self, item), c.At)
			return c.NewTuple(interp.TupleType, []value.Value{c.add(set, []value.Value{item}), isNew}, c.At)
		} else if c.Name == "emplace" {
			return c.add(set, c.Args)
		}
	case "Union":
		return c.Fill(c.CopyOf(set), c.ItemsIn(c.Args[0], c.At))
	case "Intersect", "Difference":
		inOther := func(item value.Value) (bool, *value.Unknown) {
			return c.Truth(c.holds(c.PlaceOf(c.Args[0]), item), c.At)
		}
		return c.Fill(c.EmptyLike(set), c.filter(c.Elements(c.Self, set, c.At), inOther, c.Name == "Intersect"))
	}
	return nil
}

// holds evaluates whether a container has an item.
func (c *call) holds(container *interp.Ref, item value.Value) value.Value {
	return c.Ask(container, "Contains", item)
}

// sizeMethod answers the questions about size that all containers share.
func (c *call) sizeMethod(container value.Value) value.Value {
	switch c.Name {
	case "Num", "size":
		return c.Count(container)
	case "IsEmpty", "empty":
		return c.Binary("==", c.Count(container), c.Int(0), c.At)
	case "Reserve", "reserve", "Shrink", "shrink_to_fit", "Compact":
		return interp.Void()
	case "begin", "cbegin", "GetData", "data":
		return interp.Iterator{Over: container, ReadOnly: c.Self.ReadOnly}
	case "end", "cend":
		return interp.Iterator{Over: container, ReadOnly: c.Self.ReadOnly, AtEnd: true}
	case "CreateIterator", "CreateConstIterator":
		return interp.Iterator{Over: container, ReadOnly: c.Self.ReadOnly || c.Name != "CreateIterator", Stops: true}
	case "Empty", "Reset", "clear":
		c.Overwrite(c.Self, c.EmptyLike(container))
		return interp.Void()
	}
	return nil
}
