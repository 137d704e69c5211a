package interp

import (
	"cmp"
	"slices"

	"audit/internal/source"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// An Ordering is a library's function object that compares, such as std::greater.
type Ordering struct {
	Operator string
	At       span
}

// A fieldName is a pointer to a data member, which algorithms take as a projection.
type fieldName struct {
	word string
	at   span
}

// Span implements value.Value.
func (v Ordering) Span() source.Span { return v.At }

func (v fieldName) Span() source.Span { return v.at }

// fieldNamedBy returns the value of `&Class::field`, or nil for any other expression.
func (f *Frame) fieldNamedBy(n *node) value.Value {
	if operand := n.Field("argument"); n.Text == "&" && operand.Is("qualified_identifier") {
		if found := f.lookup(NameOf(operand)); len(found) == 1 && found[0].Class != nil && found[0].Decl.Kind == program.Variable && !found[0].Decl.Static {
			return fieldName{found[0].Decl.Name, n.At}
		}
	}
	return nil
}

// project reads a field of the call's only argument.
func (c *Call) project(field fieldName) value.Value {
	if len(c.Args) != 1 {
		return c.GiveUp(UnknownOf(field, c.At))
	}
	return c.Select(c.PlaceOf(c.Args[0]), field.word, Member{}, c.At)
}

// An Order is what a sort is given. Either part may be nil.
type Order struct{ Less, Projection value.Value }

func (c *Call) isBefore(a, b value.Value, by Order) value.Value {
	a, b = c.PlaceOf(a), c.PlaceOf(b)
	if by.Projection != nil {
		a, b = c.Invoke(by.Projection, a), c.Invoke(by.Projection, b)
	}
	if by.Less != nil && !IsEmptyBraces(by.Less) {
		return c.Invoke(by.Less, a, b)
	}
	return c.Operate("<", a, b, c.At)
}

// SortItems returns why the order is not known, or nil.
func (f *Frame) SortItems(items []value.Item, by Order, at span) (unknown *value.Unknown) {
	c := &Call{Frame: f, At: at}
	slices.SortStableFunc(items, func(a, b value.Item) int {
		if unknown != nil {
			return 0
		}
		before, another := f.Truth(c.isBefore(a.Value, b.Value, by), at)
		if unknown = cmp.Or(another, f.Heap.Budget.Step(at)); before {
			return -1
		}
		return 0
	})
	return unknown
}
