package cpp

import (
	"cmp"

	"audit/extract/internal/eval/value"
)

// An iterator is a position among the known items of an array or object, or its end.
type iterator struct {
	over            value.Value
	index           int
	atEnd, readOnly bool
	// appends is set for std::back_inserter.
	appends bool
	// stops is set for Unreal's iterators, which are false at the end.
	stops bool
}

func (it iterator) Span() span { return it.over.Span() }

func (it iterator) inexact() *unknown {
	if doubts, ok := it.over.(interface{ Inexact() *unknown }); ok {
		return doubts.Inexact()
	}
	return unknownOf(it.over, it.Span())
}

func (it iterator) offset() int {
	if it.atEnd {
		return len(partsOf(it.over))
	}
	return it.index
}

func (it iterator) isValid() (bool, *unknown) {
	if !it.stops {
		return true, nil
	}
	return it.inexact() == nil && it.offset() < len(partsOf(it.over)), it.inexact()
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
		return unknownOf(operand, at)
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
	return cmp.Or(it.inexact(), unknownOf(void(), at))
}

// iteratorMethod models indexing, and what the iterators of Unreal and of nlohmann::json add.
func (c *call) iteratorMethod(it iterator) value.Value {
	if c.name == "operator[]" {
		return c.dereference(c.moveIterator(it, "+", c.arg(0), c.at), c.at)
	}
	item := c.pointee(it, c.at)
	if cause, lost := item.(*unknown); lost && c.name == "RemoveCurrent" {
		return c.giveUp(cause)
	}
	place, ok := item.(*ref)
	switch {
	case !ok && isUnknown(item), c.name == "value":
		return item
	case ok && c.name == "key" && place.object != nil:
		return place.key
	case c.name == "Key" || c.name == "Value":
		return c.member(c.placeOf(item), c.name, member{}, c.at)
	case c.name == "GetIndex":
		return c.int(it.index)
	case c.name == "RemoveCurrent":
		if list, ok := it.over.(*value.Array); ok {
			c.removeRange(list, it.index, it.index+1)
		} else if object, ok := it.over.(*value.Object); ok {
			object.Delete(c.Heap, orderedEntries(object)[it.index].Key.Text)
		}
		it.index--
		c.store(c.self, it)
		return void()
	}
	return nil
}

// between returns the items from an iterator up to another or to a count, or nil if they are no such pair.
func (f *frame) between(first, last value.Value) *sequence {
	from, ok := f.asIterator(first).(iterator)
	if ok && isInteger(f.load(last)) {
		last = f.moveIterator(from, "+", f.load(last), from.Span())
	}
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
