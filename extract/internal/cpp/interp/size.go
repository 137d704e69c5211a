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
	var conditions []*unknown
	var rest *unknown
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
	most, cause := len(conditions), cmp.Or(conditions...)
	least := most - len(slices.DeleteFunc(conditions, func(u *unknown) bool { return u == nil }))
	if rest != nil || most-least > maxOptions {
		return AtLeast{least: c.certain(container, least), cause: cmp.Or(rest, cause)}.orUnknown()
	}
	size := c.Size(least)
	for n := least + 1; n <= most; n++ {
		size = c.Heap.Either(size, c.Size(n), cause)
	}
	return size
}

func (c *Call) certain(container value.Value, least int) int {
	if known, ok := container.(interface{ Escaped() *unknown }); ok && known.Escaped() != nil {
		return 0
	}
	return least
}

// AtLeast is the size of a container that may have more than its known parts. It is enough to tell that one is not empty.
type AtLeast struct {
	least int
	cause *unknown
}

// Span implements value.Value.
func (v AtLeast) Span() source.Span { return v.cause.At }

// JSON implements value.Exporter.
func (v AtLeast) JSON() value.Value { return v.cause }

func isAtLeast(v value.Value) bool {
	_, ok := v.(AtLeast)
	return ok
}

func (v AtLeast) compare(operator string, other value.Value, at span) value.Value {
	if n, ok := IntegerOf(other); ok && n < int64(v.least) && (isComparison(operator) || operator == "==" || operator == "!=") {
		return value.Bool{True: operator[0] == '>' || operator == "!=", At: at}
	}
	return v.cause
}

func (v AtLeast) orUnknown() value.Value {
	if v.least == 0 {
		return v.cause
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
