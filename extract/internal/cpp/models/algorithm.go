package models

import (
	"slices"
	"strings"
	"unicode"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
)

// algorithm models <algorithm>, over a pair of iterators or a whole range.
func (c *call) algorithm() value.Value {
	if len(c.Args) == 0 {
		return nil
	}
	rest := *c
	var items *interp.Sequence
	start, _ := c.AsIterator(c.Args[0]).(interp.Iterator)
	if _, isRange := c.Arg(0).(interp.Iterator); isRange && len(c.Args) > 1 {
		items, rest.Args = c.Between(c.Args[0], c.Args[1]), c.Args[2:]
	} else if start.Over != nil {
		items, rest.Args = c.AllOf(start), c.Args[1:]
	}
	if items == nil {
		return nil
	}
	if list, ok := start.Over.(*value.Array); ok && len(items.Items) == len(list.Items()) {
		if result := rest.reorders(list); result != nil {
			return result
		}
	}
	return rest.scans(start, items)
}

func (c *call) reorders(list *value.Array) value.Value {
	switch c.Name {
	case "sort", "stable_sort":
		return c.sortList(list, orderIn(c.Args))
	case "reverse":
		items := slices.Clone(list.Items())
		slices.Reverse(items)
		list.Replace(c.Heap, items)
		return interp.Void()
	case "erase", "erase_if":
		return c.removeAll(list, c.matcher(0, c.Name == "erase_if"))
	case "remove", "remove_if":
		length := len(list.Items())
		c.removeAll(list, c.matcher(0, c.Name == "remove_if"))
		return c.withTail(list, length)
	case "unique":
		if len(c.Args) == 0 && list.Inexact() == nil {
			length := len(list.Items())
			list.Replace(c.Heap, slices.CompactFunc(slices.Clone(list.Items()), func(a, b value.Item) bool {
				same, _ := c.Truth(c.Operate("==", a.Value, b.Value, c.At), c.At)
				return same
			}))
			return c.withTail(list, length)
		}
	}
	return nil
}

func (c *call) scans(start interp.Iterator, items *interp.Sequence) value.Value {
	out, _ := c.Arg(0).(interp.Iterator)
	if len(c.Args) > 1 && !out.Appends {
		return nil // a projection
	}
	switch c.Name {
	case "find", "find_if":
		index, unknown := c.search(items, c.matcher(0, c.Name == "find_if"))
		if unknown != nil {
			c.Escape(unknown, interp.Iterator{Over: start.Over, ReadOnly: start.ReadOnly || c.Name == "find"})
			return unknown
		}
		return interp.Iterator{Over: start.Over, Index: start.Index + index, AtEnd: index < 0, ReadOnly: start.ReadOnly}
	case "any_of", "none_of", "all_of":
		index, unknown := c.search(items, func(item value.Value) (bool, *value.Unknown) {
			truth, unknown := c.matcher(0, true)(item)
			return unknown == nil && truth != (c.Name == "all_of"), unknown
		})
		if index >= 0 {
			unknown = nil
		}
		return c.Maybe(index >= 0 == (c.Name == "any_of"), unknown)
	case "count", "count_if":
		return c.Count(c.Fill(c.NewArray(interp.ListType, c.At), c.filter(items, c.matcher(0, c.Name == "count_if"), true)))
	case "for_each":
		c.ForEach(items.At, items.Items, items.Rest, func(item value.Value) { c.Invoke(c.Arg(0), item) })
		return interp.Void()
	case "copy", "copy_if", "transform":
		if !out.Appends || len(c.Args) > 2 {
			return nil
		}
		if c.Name == "copy_if" {
			items = c.filter(items, c.matcher(1, true), true)
		}
		c.ForEach(items.At, items.Items, items.Rest, func(item value.Value) {
			if c.Name == "transform" {
				item = c.Invoke(c.Arg(1), item)
			}
			c.Fill(out.Over, &interp.Sequence{Items: []value.Item{{Value: c.PlaceOf(item)}}, At: c.At})
		})
		return out
	}
	return nil
}

// unrealAlgorithm models the namespace Algo, mostly through the standard algorithm that does the same.
func (c *call) unrealAlgorithm() value.Value {
	if len(c.Args) == 0 {
		return nil
	}
	standard := *c
	standard.Args = slices.Clone(c.Args)
	switch c.Name {
	case "Sort", "StableSort", "Reverse", "AnyOf", "AllOf", "NoneOf", "Count", "CountIf", "ForEach":
		standard.Name = snakeCase(c.Name)
	case "Unique":
		standard.Name = "unique"
		if tail, ok := standard.algorithm().(interp.Iterator); ok {
			return c.Int(tail.Index)
		}
		return nil
	case "SortBy", "StableSortBy":
		by := orderIn(c.Args[1:])
		standard.Name, standard.Args = "sort", []value.Value{c.Args[0], by.Projection, by.Less}
	case "Transform", "Copy", "CopyIf":
		out, ok := c.Arg(1).(*value.Array)
		if !ok {
			return nil
		}
		standard.Name, standard.Args[1] = snakeCase(c.Name), interp.Iterator{Over: out, AtEnd: true, Appends: true}
	case "Find", "FindByPredicate":
		if standard.Self, standard.Args = c.PlaceOf(c.Args[0]), c.Args[1:]; c.Name == "Find" {
			standard.Name = "FindByKey"
		}
		return standard.CallMethod()
	default:
		return nil
	}
	return standard.algorithm()
}

func snakeCase(word string) string {
	var text strings.Builder
	for i, letter := range word {
		if i > 0 && unicode.IsUpper(letter) {
			text.WriteByte('_')
		}
		text.WriteRune(unicode.ToLower(letter))
	}
	return text.String()
}

// smallObject makes a comparator, an exception or a lock.
func (c *call) smallObject(name string) value.Value {
	switch name {
	case "less", "TLess", "FNameLexicalLess":
		return interp.Ordering{Operator: "<", At: c.At}
	case "greater", "TGreater":
		return interp.Ordering{Operator: ">", At: c.At}
	case "mutex", "recursive_mutex", "shared_mutex", "lock_guard", "unique_lock", "scoped_lock", "shared_lock", "FCriticalSection", "FScopeLock":
		return value.Unknownf(c.At, "locks are not evaluated")
	}
	if interp.BaseOfException(name) != "" {
		return &interp.Exception{Type: name, What: c.Arg(0), At: c.At}
	}
	return nil
}

// orderIn reads the arguments of a sort, which are a predicate and a projection, or fewer.
func orderIn(args []value.Value) interp.Order {
	args = append(slices.Clip(args), nil, nil)
	return interp.Order{Less: args[0], Projection: args[1]}
}

func (c *call) sortList(list *value.Array, by interp.Order) value.Value {
	items := slices.Clone(list.Items())
	if unknown := c.SortItems(items, by, c.At); unknown != nil && list.Inexact() == nil {
		return nil
	}
	list.Replace(c.Heap, items)
	return interp.Void()
}

// sortMap models KeySort and ValueSort.
func (c *call) sortMap(object *value.Object) value.Value {
	entries := map[value.Value]value.Entry{}
	var items []value.Item
	for _, entry := range object.Entries() {
		subject := c.PlaceOf(entry.Value)
		if strings.HasPrefix(c.Name, "Key") {
			subject = c.PlaceOf(c.KeyValue(interp.TypeOf(object), entry.Key))
		}
		entries[subject], items = entry, append(items, value.Item{Value: subject})
	}
	if c.SortItems(items, orderIn(c.Args), c.At) != nil {
		return nil
	}
	for _, item := range items {
		object.Delete(c.Heap, entries[item.Value].Key.Text)
		object.Put(c.Heap, entries[item.Value])
	}
	return interp.Void()
}

// withTail gives a list its length back, as std::remove only moves the kept items to the front. It returns where they end.
func (c *call) withTail(list *value.Array, length int) value.Value {
	kept, left := len(list.Items()), value.Unknownf(c.At, "what %s leaves behind is not known; erase it", c.Name)
	list.Append(c.Heap, slices.Repeat([]value.Item{{Value: left}}, length-kept)...)
	if unknown := list.Inexact(); unknown != nil {
		list.Append(c.Heap, value.Item{Value: left, If: unknown})
	}
	return interp.Iterator{Over: list, Index: kept, IsTail: true}
}
