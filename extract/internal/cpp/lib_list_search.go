package cpp

import (
	"cmp"
	"strings"

	"audit/extract/internal/eval/value"
)

// matcher returns the test that a search applies: equality with an argument, or a predicate.
func (c *call) matcher(arg int, byPredicate bool) func(value.Value) (bool, *unknown) {
	if arg >= len(c.args) {
		return func(value.Value) (bool, *unknown) { return false, unknownOf(void(), c.at) }
	}
	return func(item value.Value) (bool, *unknown) {
		if byPredicate {
			return c.truth(c.invoke(c.args[arg], item), c.at)
		}
		return c.truth(c.operate("==", item, c.args[arg], c.at), c.at)
	}
}

// search returns the index of an item that is certain to match, or -1. The unknown
// says why an earlier one, or any if there is none, may match as well.
func (c *call) search(items *sequence, matches func(value.Value) (bool, *unknown)) (int, *unknown) {
	var earlier *unknown
	c.Heap.Budget.Work(len(items.items) / 4)
	for i, item := range items.items {
		found, cause := matches(item.Value)
		if found && item.If == nil {
			return i, earlier
		}
		if found || cause != nil {
			earlier = cmp.Or(earlier, cause, item.If)
		}
	}
	return -1, cmp.Or(earlier, items.rest)
}

func (c *call) listReads(list *value.Array) value.Value {
	switch c.name {
	case "operator[]", "at":
		index, ok := integerOf(c.arg(0))
		if ok && index >= int64(len(list.Items())) && typeOf(list).kind == kindJSON && c.name != "at" && !c.self.readOnly {
			c.resize(list, c.int(int(index)+1), nil)
		}
		if ok && list.Inexact() == nil {
			return c.tupleItem(c.self, list, int(index), c.at)
		}
		return c.anyItem(cmp.Or(list.Inexact(), unknownOf(c.arg(0), c.at)))
	case "front":
		return c.tupleItem(c.self, list, 0, c.at)
	case "back", "Last", "Top":
		offset, _ := integerOf(c.arg(0))
		if list.Inexact() != nil {
			return c.anyItem(list.Inexact())
		}
		return c.tupleItem(c.self, list, len(list.Items())-1-int(offset), c.at)
	case "Contains", "contains", "ContainsByPredicate", "count":
		index, cause := c.search(c.elements(c.self, list, c.at), c.matcher(0, c.name == "ContainsByPredicate"))
		if index >= 0 {
			cause = nil
		}
		return c.maybe(index >= 0, cause)
	case "Find", "IndexOfByKey", "IndexOfByPredicate", "FindByPredicate", "FindByKey", "find":
		return c.findInList(list)
	case "IsValidIndex":
		if index, ok := integerOf(c.arg(0)); ok {
			return c.maybe(index >= 0 && int(index) < len(list.Items()), list.Inexact())
		}
	case "Array":
		return c.fill(c.newArray(&ctype{kind: kindList, args: typeOf(list).args}, list.At), c.elements(c.self, list, c.at))
	case "FilterByPredicate":
		kept := c.newArray(typeOf(list), list.At)
		return c.fill(kept, c.filter(c.elements(c.self, list, c.at), c.matcher(0, true), true))
	}
	return nil
}

// anyItem stands for an item that cannot be picked out. Whoever gets it may change any of them.
func (c *call) anyItem(cause *unknown) value.Value {
	c.escape(cause, c.self)
	return cause
}

func (c *call) findInList(list *value.Array) value.Value {
	items := c.elements(c.self, list, c.at)
	index, cause := c.search(items, c.matcher(0, c.name == "IndexOfByPredicate" || c.name == "FindByPredicate"))
	givesPointer := strings.HasPrefix(c.name, "FindBy") || typeOf(list).kind == kindSet
	switch {
	case len(c.args) == 2 && c.name == "Find" && cause == nil && list.Inexact() == nil:
		c.assign(c.args[1], "=", c.int(index), c.at)
		return c.bool(index >= 0)
	case len(c.args) != 1:
		return nil
	case cause != nil && givesPointer && typeOf(list).kind != kindSet:
		return c.anyItem(cause)
	case cause != nil:
		return cause
	case c.name == "find":
		return iterator{over: list, index: index, atEnd: index < 0, readOnly: true}
	case givesPointer && index < 0:
		return value.Null{At: c.at}
	case givesPointer:
		return pointer{target: c.placeOf(items.items[index].Value)}
	}
	return cmp.Or(nonNil(list.Inexact()), c.int(index))
}

// filter returns the items that pass a test, or those that fail it. One that may do either is conditional.
func (c *call) filter(items *sequence, matches func(value.Value) (bool, *unknown), keep bool) *sequence {
	kept := &sequence{rest: items.rest, at: items.at}
	for _, item := range items.items {
		if found, cause := matches(item.Value); cause != nil || found == keep {
			kept.items = append(kept.items, value.Item{Value: c.load(item.Value), If: cmp.Or(item.If, cause)})
		}
	}
	return kept
}
