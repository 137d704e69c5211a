package cpp

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
)

// count returns the size of a container: each that it may have, if some parts are conditional.
func (c *call) count(container value.Value) value.Value {
	const mostOptions = 16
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
	if rest != nil || most-least > mostOptions {
		return atLeast{least: c.certain(container, least), cause: cmp.Or(rest, cause)}.orUnknown()
	}
	size := c.size(least)
	for n := least + 1; n <= most; n++ {
		size = c.Heap.Either(size, c.size(n), cause)
	}
	return size
}

func (c *call) certain(container value.Value, least int) int {
	if doubts, ok := container.(interface{ Escaped() *unknown }); ok && doubts.Escaped() != nil {
		return 0
	}
	return least
}

// atLeast is the size of a container that may have more than its known parts. It is enough to tell that one is not empty.
type atLeast struct {
	least int
	cause *unknown
}

func (v atLeast) Span() span        { return v.cause.At }
func (v atLeast) JSON() value.Value { return v.cause }

func isAtLeast(v value.Value) bool {
	_, ok := v.(atLeast)
	return ok
}

func (v atLeast) compare(operator string, other value.Value, at span) value.Value {
	if n, ok := integerOf(other); ok && n < int64(v.least) && (isComparison(operator) || operator == "==" || operator == "!=") {
		return value.Bool{True: operator[0] == '>' || operator == "!=", At: at}
	}
	return v.cause
}

func (v atLeast) orUnknown() value.Value {
	if v.least == 0 {
		return v.cause
	}
	return v
}

// sizeMethod answers the questions about size that all containers share.
func (c *call) sizeMethod(container value.Value) value.Value {
	switch c.name {
	case "Num", "size":
		return c.count(container)
	case "IsEmpty", "empty":
		return c.binary("==", c.count(container), c.int(0), c.at)
	case "Reserve", "reserve", "Shrink", "shrink_to_fit", "Compact":
		return void()
	case "begin", "cbegin", "GetData", "data":
		return iterator{over: container, readOnly: c.self.readOnly}
	case "end", "cend":
		return iterator{over: container, readOnly: c.self.readOnly, atEnd: true}
	case "CreateIterator", "CreateConstIterator":
		return iterator{over: container, readOnly: c.self.readOnly || c.name != "CreateIterator", stops: true}
	case "Empty", "Reset", "clear":
		c.overwrite(c.self, c.emptyLike(container))
		return void()
	}
	return nil
}

func (c *call) emptyLike(container value.Value) value.Value {
	if _, ok := container.(*value.Array); ok {
		return c.newArray(typeOf(container), container.Span())
	}
	return c.newObject(typeOf(container), container.Span())
}
