package cpp

import (
	"slices"
	"strings"
	"unicode"

	"audit/extract/internal/eval/value"
)

// algorithm models <algorithm>, over a pair of iterators or a whole range.
func (c *call) algorithm() value.Value {
	if len(c.args) == 0 {
		return nil
	}
	rest := *c
	var items *sequence
	start, _ := c.asIterator(c.args[0]).(iterator)
	if _, isRange := c.arg(0).(iterator); isRange && len(c.args) > 1 {
		items, rest.args = c.between(c.args[0], c.args[1]), c.args[2:]
	} else if start.over != nil {
		items, rest.args = c.allOf(start), c.args[1:]
	}
	if items == nil {
		return nil
	}
	if list, ok := start.over.(*value.Array); ok && len(items.items) == len(list.Items()) {
		if result := rest.reorders(list); result != nil {
			return result
		}
	}
	return rest.scans(start, items)
}

func (c *call) reorders(list *value.Array) value.Value {
	switch c.name {
	case "sort", "stable_sort":
		return c.sortList(list, orderIn(c.args))
	case "reverse":
		items := slices.Clone(list.Items())
		slices.Reverse(items)
		list.Replace(c.Heap, items)
		return void()
	case "remove", "remove_if", "erase", "erase_if":
		// What std::remove leaves behind is only ever erased, so it goes at once.
		c.removeAll(list, c.matcher(0, c.name == "remove_if" || c.name == "erase_if"))
		return iterator{over: list, atEnd: true}
	case "unique":
		if len(c.args) == 0 && list.Inexact() == nil {
			list.Replace(c.Heap, slices.CompactFunc(slices.Clone(list.Items()), func(a, b value.Item) bool {
				same, _ := c.equal(a.Value, b.Value, c.at)
				return same
			}))
			return iterator{over: list, atEnd: true}
		}
	}
	return nil
}

func (c *call) scans(start iterator, items *sequence) value.Value {
	out, _ := c.arg(0).(iterator)
	if len(c.args) > 1 && !out.appends {
		return nil // a projection
	}
	switch c.name {
	case "find", "find_if":
		index, cause := c.search(items, c.matcher(0, c.name == "find_if"))
		if cause != nil {
			c.escape(cause, iterator{over: start.over, readOnly: start.readOnly || c.name == "find"})
			return cause
		}
		return iterator{over: start.over, index: start.index + index, atEnd: index < 0, readOnly: start.readOnly}
	case "any_of", "none_of", "all_of":
		index, cause := c.search(items, func(item value.Value) (bool, *unknown) {
			truth, cause := c.matcher(0, true)(item)
			return cause == nil && truth != (c.name == "all_of"), cause
		})
		if index >= 0 {
			cause = nil
		}
		return c.maybe(index >= 0 == (c.name == "any_of"), cause)
	case "count", "count_if":
		return c.count(c.fill(c.newArray(listType, c.at), c.filter(items, c.matcher(0, c.name == "count_if"), true)))
	case "for_each":
		c.ForEach(items.at, items.items, items.rest, func(item value.Value) { c.invoke(c.arg(0), item) })
		return void()
	case "copy", "copy_if", "transform":
		if !out.appends || len(c.args) > 2 {
			return nil
		}
		if c.name == "copy_if" {
			items = c.filter(items, c.matcher(1, true), true)
		}
		c.ForEach(items.at, items.items, items.rest, func(item value.Value) {
			if c.name == "transform" {
				item = c.invoke(c.arg(1), item)
			}
			c.fill(out.over, &sequence{items: []value.Item{{Value: c.placeOf(item)}}, at: c.at})
		})
		return out
	}
	return nil
}

// unrealAlgorithm models the namespace Algo, mostly through the standard algorithm that does the same.
func (c *call) unrealAlgorithm() value.Value {
	if len(c.args) == 0 {
		return nil
	}
	standard := *c
	standard.args = slices.Clone(c.args)
	switch c.name {
	case "Sort", "StableSort", "Reverse", "AnyOf", "AllOf", "NoneOf", "Count", "CountIf", "ForEach":
		standard.name = snakeCase(c.name)
	case "Unique":
		if standard.name = "unique"; standard.algorithm() == nil {
			return nil
		}
		return c.count(c.arg(0))
	case "SortBy", "StableSortBy":
		by := orderIn(c.args[1:])
		standard.name, standard.args = "sort", []value.Value{c.args[0], by.projection, by.less}
	case "Transform", "Copy", "CopyIf":
		out, ok := c.arg(1).(*value.Array)
		if !ok {
			return nil
		}
		standard.name, standard.args[1] = snakeCase(c.name), iterator{over: out, atEnd: true, appends: true}
	case "Find", "FindByPredicate":
		if standard.self, standard.args = c.placeOf(c.args[0]), c.args[1:]; c.name == "Find" {
			standard.name = "FindByKey"
		}
		return standard.method()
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
