package cpp

import (
	"cmp"
	"slices"

	"audit/extract/internal/value"
)

// An iterator is a position among the known items of an array or object, or its end.
type iterator struct {
	over            value.Value
	index           int
	atEnd, readOnly bool
	// appends is set for std::back_inserter.
	appends bool
}

func (it iterator) Span() span { return it.over.Span() }

func (it iterator) inexact() *unknown {
	if doubts, ok := it.over.(interface{ Inexact() *unknown }); ok {
		return doubts.Inexact()
	}
	return doubt(it.over, it.Span())
}

func (it iterator) offset() int {
	if it.atEnd {
		return len(partsOf(it.over))
	}
	return it.index
}

func (it iterator) equals(other iterator) (bool, *unknown) {
	if it.atEnd && other.atEnd {
		return true, nil
	}
	// A search gives only an item that is certain to be there, which cannot be the first by mere position.
	if cause := it.inexact(); cause != nil && max(it.index, other.index) == 0 {
		return false, cause
	}
	return it.offset() == other.offset(), nil
}

func (f *frame) asIterator(v value.Value) value.Value {
	if array, ok := f.load(v).(*value.Array); ok {
		return iterator{over: array, readOnly: f.placeOf(v).readOnly}
	}
	return f.load(v)
}

func (f *frame) moveIterator(it iterator, operator string, operand value.Value, at span) value.Value {
	other, isIterator := operand.(iterator)
	n, isInteger := integerOf(operand)
	switch {
	case it.inexact() != nil:
		return it.inexact()
	case isIterator && operator == "-":
		return integer{n: int64(it.offset() - other.offset()), at: at}
	case isInteger && operator == "+":
		it.index, it.atEnd = it.offset()+int(n), false
	case isInteger && operator == "-":
		it.index, it.atEnd = it.offset()-int(n), false
	default:
		return doubt(operand, at)
	}
	return it
}

func (f *frame) allOf(it iterator) *sequence {
	return f.elements(&ref{readOnly: it.readOnly}, it.over, it.Span())
}

// pointee returns what an iterator stands at.
func (f *frame) pointee(it iterator, at span) value.Value {
	if items := f.allOf(it).items; !it.atEnd && it.index >= 0 && it.index < len(items) && items[it.index].If == nil {
		return items[it.index].Value
	}
	return cmp.Or(it.inexact(), doubt(void(), at))
}

// iteratorMethod models indexing, and the key and value that the iterators of nlohmann::json have.
func (c *call) iteratorMethod(it iterator) value.Value {
	if c.name == "operator[]" {
		return c.dereference(c.moveIterator(it, "+", c.arg(0), c.at), c.at)
	}
	item := c.pointee(it, c.at)
	place, ok := item.(*ref)
	switch {
	case !ok && isUnknown(item), c.name == "value":
		return item
	case ok && c.name == "key" && place.object != nil:
		return place.key
	}
	return nil
}

// between returns the items from one iterator to another, or nil if they are no such pair.
func (f *frame) between(first, last value.Value) *sequence {
	from, ok := f.asIterator(first).(iterator)
	to, alsoOK := f.load(last).(iterator)
	if u, isUnknown := f.load(first).(*unknown); isUnknown {
		return &sequence{rest: u, at: u.At}
	}
	if !ok || !alsoOK || from.over != to.over {
		return nil
	}
	all := f.allOf(from)
	if from.offset() == 0 && to.atEnd {
		return all
	}
	if from.inexact() != nil || from.offset() < 0 || from.offset() > to.offset() || to.offset() > len(all.items) {
		return nil
	}
	all.items = all.items[from.offset():to.offset()]
	return all
}

// sortItems sorts by a predicate or else by value. It returns why the order is not known, or nil.
func (f *frame) sortItems(items []value.Item, less value.Value, at span) (cause *unknown) {
	c := &call{frame: f, at: at}
	before := func(a, b value.Value) bool {
		verdict := f.binary("<", f.load(a), f.load(b), at)
		if less != nil {
			verdict = c.invoke(less, f.placeOf(a), f.placeOf(b))
		}
		truth, unsure := f.truth(verdict, at)
		cause = cmp.Or(cause, unsure, f.heap.Budget.Step(at))
		return truth
	}
	slices.SortStableFunc(items, func(a, b value.Item) int {
		if cause == nil && before(a.Value, b.Value) {
			return -1
		}
		return 0
	})
	return cause
}

func (c *call) sortList(list *value.Array, predicate []value.Value) value.Value {
	items := slices.Clone(list.Items())
	if cause := c.sortItems(items, append(slices.Clip(predicate), nil)[0], c.at); cause != nil && list.Inexact() == nil {
		return nil
	}
	list.Replace(c.heap, items)
	return void()
}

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
	case "sort", "stable_sort", "Sort":
		return c.sortList(list, c.args)
	case "reverse", "Reverse":
		items := slices.Clone(list.Items())
		slices.Reverse(items)
		list.Replace(c.heap, items)
		return void()
	case "remove", "remove_if", "erase", "erase_if":
		// What std::remove leaves behind is only ever erased, so it goes at once.
		c.removeAll(list, c.matcher(0, c.name == "remove_if" || c.name == "erase_if"))
		return iterator{over: list, atEnd: true}
	case "unique":
		if len(c.args) == 0 && list.Inexact() == nil {
			list.Replace(c.heap, slices.CompactFunc(slices.Clone(list.Items()), func(a, b value.Item) bool {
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
	case "for_each":
		c.forEach(items, func(item value.Value) { c.invoke(c.arg(0), item) })
		return void()
	case "copy", "copy_if", "transform":
		if !out.appends || len(c.args) > 2 {
			return nil
		}
		if c.name == "copy_if" {
			items = c.filter(items, c.matcher(1, true), true)
		}
		c.forEach(items, func(item value.Value) {
			if c.name == "transform" {
				item = c.invoke(c.arg(1), item)
			}
			c.fill(out.over, &sequence{items: []value.Item{{Value: c.placeOf(item)}}, at: c.at})
		})
		return out
	}
	return nil
}
