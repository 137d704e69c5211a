package interp

import (
	"cmp"

	"audit/internal/source"

	"audit/extract/internal/eval/value"
)

// An Iterator is a position among the known items of an array or object, or its end.
type Iterator struct {
	Over            value.Value
	Index           int
	AtEnd, ReadOnly bool
	// Appends is set for std::back_inserter.
	Appends bool
	// Entry is set for what a map's find returns, which stays with its entry whatever is added.
	Entry *Ref
	// IsTail is set for what std::remove returns. It keeps its meaning among conditional items.
	IsTail bool
	// Stops is set for Unreal's iterators, which are false at the end.
	Stops bool
}

// Span implements value.Value.
func (it Iterator) Span() source.Span { return it.Over.Span() }

func (it Iterator) inexact() *value.Unknown {
	if known, ok := it.Over.(interface{ Inexact() *value.Unknown }); ok {
		return known.Inexact()
	}
	return UnknownOf(it.Over, it.Span())
}

// Offset returns the index, which for the end is the number of known items.
func (it Iterator) Offset() int {
	if it.AtEnd {
		return len(PartsOf(it.Over))
	}
	return it.Index
}

func (it Iterator) isValid() (bool, *value.Unknown) {
	if !it.Stops {
		return true, nil
	}
	return it.inexact() == nil && it.Offset() < len(PartsOf(it.Over)), it.inexact()
}

func (it Iterator) equals(other Iterator) (bool, *value.Unknown) {
	if it.AtEnd && other.AtEnd {
		return true, nil
	}
	if it.Entry != nil && other.AtEnd || other.Entry != nil && it.AtEnd {
		return false, nil
	}
	if it.Entry != nil || other.Entry != nil {
		return false, UnknownOf(it, it.Span())
	}
	// A search gives only an item that is certain to be there, which cannot be the first by mere position.
	if unknown := it.inexact(); unknown != nil && max(it.Index, other.Index) == 0 {
		return false, unknown
	}
	return it.Offset() == other.Offset(), nil
}

// AsIterator lets an array decay to a pointer to its first item.
func (f *Frame) AsIterator(v value.Value) value.Value {
	if array, ok := f.Load(v).(*value.Array); ok {
		return Iterator{Over: array, ReadOnly: f.PlaceOf(v).ReadOnly}
	}
	return f.Load(v)
}

// MoveIterator adds or subtracts a number, or subtracts another iterator.
func (f *Frame) MoveIterator(it Iterator, operator string, operand value.Value, at span) value.Value {
	other, isIterator := operand.(Iterator)
	n, isInteger := IntegerOf(operand)
	switch {
	case it.inexact() != nil:
		return it.inexact()
	case it.Entry != nil:
		return UnknownOf(it, at)
	case isIterator && operator == "-":
		return NewInteger(int64(it.Offset()-other.Offset()), integerType(64, false), at)
	case isInteger && operator == "+":
		it.Index, it.AtEnd = it.Offset()+int(n), false
	case isInteger && operator == "-":
		it.Index, it.AtEnd = it.Offset()-int(n), false
	default:
		return UnknownOf(operand, at)
	}
	return it
}

// AllOf returns the items of an iterator's whole container.
func (f *Frame) AllOf(it Iterator) *Sequence {
	return f.Elements(&Ref{ReadOnly: it.ReadOnly}, it.Over, it.Span())
}

// Pointee returns what an iterator stands at.
func (f *Frame) Pointee(it Iterator, at span) value.Value {
	switch t := TypeOf(it.Over); {
	case it.Entry != nil && t.Kind == KindJSON:
		return it.Entry
	case it.Entry != nil:
		return f.NewArray(TupleType, at, f.KeyValue(t, it.Entry.Key), it.Entry)
	case t.isHashed() && len(PartsOf(it.Over)) > 1:
		return hashOrder(at)
	}
	if items := f.AllOf(it).Items; !it.AtEnd && it.Index >= 0 && it.Index < len(items) && items[it.Index].If == nil {
		return items[it.Index].Value
	}
	return cmp.Or(it.inexact(), UnknownOf(Void(), at))
}

// Between returns the items from an iterator up to another or to a count, or nil if they are no such pair.
func (f *Frame) Between(first, last value.Value) *Sequence {
	from, ok := f.AsIterator(first).(Iterator)
	if ok && IsInteger(f.Load(last)) {
		last = f.MoveIterator(from, "+", f.Load(last), from.Span())
	}
	to, alsoOK := f.Load(last).(Iterator)
	if unknown, isUnknown := f.Load(first).(*value.Unknown); isUnknown {
		return &Sequence{Rest: unknown, At: unknown.At}
	}
	if !ok || !alsoOK || from.Over != to.Over || from.Entry != nil || to.Entry != nil {
		return nil
	}
	all := f.AllOf(from)
	if from.Offset() == 0 && to.AtEnd {
		return all
	}
	if from.inexact() != nil || from.Offset() < 0 || from.Offset() > to.Offset() || to.Offset() > len(all.Items) {
		return nil
	}
	all.Items = all.Items[from.Offset():to.Offset()]
	return all
}

func hashOrder(at span) *value.Unknown {
	return value.Unknownf(at, "this depends on the order of a hashed container; use std::map or std::set")
}
