package models

import (
	"cmp"
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
)

// matcher returns the test that a search applies: equality with an argument, or a predicate.
func (c *call) matcher(arg int, byPredicate bool) func(value.Value) (bool, *value.Unknown) {
	if arg >= len(c.Args) {
		return func(value.Value) (bool, *value.Unknown) { return false, interp.UnknownOf(interp.Void(), c.At) }
	}
	return func(item value.Value) (bool, *value.Unknown) {
		if byPredicate {
			return c.Truth(c.Invoke(c.Args[arg], item), c.At)
		}
		return c.Truth(c.Operate("==", item, c.Args[arg], c.At), c.At)
	}
}

// search returns the index of an item that is certain to match, or -1. The unknown
// says why an earlier one, or any if there is none, may match as well.
func (c *call) search(items *interp.Sequence, matches func(value.Value) (bool, *value.Unknown)) (int, *value.Unknown) {
	var earlier *value.Unknown
	c.Heap.Budget.Work(len(items.Items) / 4)
	for i, item := range items.Items {
		found, unknown := matches(item.Value)
		if found && item.If == nil {
			return i, earlier
		}
		if found || unknown != nil {
			earlier = cmp.Or(earlier, unknown, item.If)
		}
	}
	return -1, cmp.Or(earlier, items.Rest)
}

func (c *call) listReads(list *value.Array) value.Value {
	switch c.Name {
	case "operator[]", "at":
		index, ok := interp.IntegerOf(c.Arg(0))
		if ok && index >= int64(len(list.Items())) && interp.TypeOf(list).Kind == interp.KindJSON && c.Name != "at" && !c.Self.ReadOnly {
			c.resize(list, c.Int(int(index)+1), nil)
		}
		if ok && list.Inexact() == nil && c.Name == "at" && index >= int64(len(list.Items())) {
			return c.fail("out_of_range")
		}
		if ok && list.Inexact() == nil {
			return c.TupleItem(c.Self, list, int(index), c.At)
		}
		return c.anyItem(cmp.Or(list.Inexact(), interp.UnknownOf(c.Arg(0), c.At)))
	case "front":
		return c.TupleItem(c.Self, list, 0, c.At)
	case "back", "Last", "Top":
		offset, _ := interp.IntegerOf(c.Arg(0))
		if list.Inexact() != nil {
			return c.anyItem(list.Inexact())
		}
		return c.TupleItem(c.Self, list, len(list.Items())-1-int(offset), c.At)
	case "Contains", "contains", "ContainsByPredicate", "count":
		index, unknown := c.search(c.Elements(c.Self, list, c.At), c.matcher(0, c.Name == "ContainsByPredicate"))
		if index >= 0 {
			unknown = nil
		}
		return c.counted(c.Maybe(index >= 0, unknown))
	case "Find", "IndexOfByKey", "IndexOfByPredicate", "FindByPredicate", "FindByKey", "find":
		return c.findInList(list)
	case "IsValidIndex":
		if index, ok := interp.IntegerOf(c.Arg(0)); ok {
			return c.Maybe(index >= 0 && int(index) < len(list.Items()), list.Inexact())
		}
	case "Array":
		return c.Fill(c.NewArray(&interp.Type{Kind: interp.KindList, Args: interp.TypeOf(list).Args}, list.At), c.Elements(c.Self, list, c.At))
	case "FilterByPredicate":
		kept := c.NewArray(interp.TypeOf(list), list.At)
		return c.Fill(kept, c.filter(c.Elements(c.Self, list, c.At), c.matcher(0, true), true))
	}
	return nil
}

// anyItem stands for an item that cannot be picked out. Whoever gets it may change any of them.
func (c *call) anyItem(unknown *value.Unknown) value.Value {
	c.Escape(unknown, c.Self)
	return unknown
}

func (c *call) findInList(list *value.Array) value.Value {
	items := c.Elements(c.Self, list, c.At)
	index, unknown := c.search(items, c.matcher(0, c.Name == "IndexOfByPredicate" || c.Name == "FindByPredicate"))
	givesPointer := strings.HasPrefix(c.Name, "FindBy") || interp.TypeOf(list).Kind == interp.KindSet
	switch {
	case len(c.Args) == 2 && c.Name == "Find" && unknown == nil && list.Inexact() == nil:
		c.Assign(c.Args[1], "=", c.Int(index), c.At)
		return c.Bool(index >= 0)
	case len(c.Args) != 1:
		return nil
	case unknown != nil && givesPointer && interp.TypeOf(list).Kind != interp.KindSet:
		return c.anyItem(unknown)
	case unknown != nil:
		return unknown
	case c.Name == "find":
		return interp.Iterator{Over: list, Index: index, AtEnd: index < 0, ReadOnly: true}
	case givesPointer && index < 0:
		return value.Null{At: c.At}
	case givesPointer:
		return interp.Pointer{Target: c.PlaceOf(items.Items[index].Value)}
	}
	return cmp.Or(nonNil(list.Inexact()), c.Int(index))
}

// filter returns the items that pass a test, or those that fail it. One that may do either is conditional.
func (c *call) filter(items *interp.Sequence, matches func(value.Value) (bool, *value.Unknown), keep bool) *interp.Sequence {
	kept := &interp.Sequence{Rest: items.Rest, At: items.At}
	for _, item := range items.Items {
		if found, unknown := matches(item.Value); unknown != nil || found == keep {
			kept.Items = append(kept.Items, value.Item{Value: c.Load(item.Value), If: cmp.Or(item.If, unknown)})
		}
	}
	return kept
}
