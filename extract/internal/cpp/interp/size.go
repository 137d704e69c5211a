package interp

import (
	"cmp"
	"slices"

	"audit/internal/source"

	"audit/extract/internal/eval/value"
)

// Count returns the size of a container: each that it may have, if some parts are conditional.
func (c *Call) Count(container value.Value) value.Value {
	const maxOptions = 16
	var conditions []*value.Unknown
	var rest *value.Unknown
	switch v := container.(type) {
	case *value.Array:
		rest = v.Rest()
		for _, item := range v.Items() {
			conditions = append(conditions, item.If)
		}
	case *value.Object:
		rest = v.Rest()
		for _, entry := range v.Entries() {
			conditions = append(conditions, entry.If)
		}
	}
	c.Heap.Budget.Work(len(conditions) / 16)
	most, unknown := len(conditions), cmp.Or(conditions...)
	least := most - len(slices.DeleteFunc(conditions, func(unknown *value.Unknown) bool { return unknown == nil }))
	if rest != nil || most-least > maxOptions {
		return AtLeast{least: c.certain(container, least), unknown: cmp.Or(rest, unknown)}.orUnknown()
	}
	size := c.Size(least)
	for n := least + 1; n <= most; n++ {
		size = c.Heap.Either(size, c.Size(n), unknown)
	}
	return size
}

func (c *Call) certain(container value.Value, least int) int {
	if known, ok := container.(interface{ Escaped() *value.Unknown }); ok && known.Escaped() != nil {
		return 0
	}
	return least
}

// AtLeast is the size of a container that may have more than its known parts. It is enough to tell that one is not empty.
type AtLeast struct {
	least   int
	unknown *value.Unknown
}

// Span implements value.Value.
func (v AtLeast) Span() source.Span { return v.unknown.At }

// JSON implements value.Exporter.
func (v AtLeast) JSON() value.Value { return v.unknown }

func isAtLeast(v value.Value) bool {
	_, ok := v.(AtLeast)
	return ok
}

func (v AtLeast) compare(operator string, other value.Value, at span) value.Value {
	if n, ok := IntegerOf(other); ok && n < int64(v.least) && (isComparison(operator) || operator == "==" || operator == "!=") {
		return value.Bool{True: operator[0] == '>' || operator == "!=", At: at}
	}
	return v.unknown
}

func (v AtLeast) orUnknown() value.Value {
	if v.least == 0 {
		return v.unknown
	}
	return v
}

// EmptyLike returns an empty container of another's type.
func (c *Call) EmptyLike(container value.Value) value.Value {
	if _, ok := container.(*value.Array); ok {
		return c.NewArray(TypeOf(container), container.Span())
	}
	return c.NewObject(TypeOf(container), container.Span())
}
