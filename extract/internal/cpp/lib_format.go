package cpp

import (
	"strconv"
	"strings"

	"audit/extract/internal/value"
)

// printed returns a string or an integer as text.
func (f *frame) printed(v value.Value, at span) value.Value {
	return f.each(f.load(v), func(v value.Value) value.Value {
		if text, ok := pieceOf(v); ok {
			return text
		}
		if n, ok := v.(integer); ok {
			return value.String{Text: strconv.FormatInt(n.n, 10), At: n.at}
		}
		return doubt(v, at)
	})
}

// stringFunction models the free and static functions that make or compare strings.
func (c *call) stringFunction() value.Value {
	switch c.name {
	case "to_string":
		return c.printed(c.arg(0), c.at)
	case "FromInt", "LexToString", "FromString", "FromName":
		return c.convert(c.printed(c.arg(0), c.at), fstringType, c.at)
	case "Printf":
		return c.convert(c.format('%', "%s", "%d", "%i", "%u", "%lld", "%c"), fstringType, c.at)
	case "format":
		return c.format('{', "{}")
	case "Join":
		return c.join()
	case "strcmp", "Strcmp", "Stricmp":
		first := c.arg(0)
		if c.name == "Stricmp" {
			first = like(fstring{}, first)
		}
		if order, ok := compare(first, c.arg(1)); ok {
			return c.int(order)
		}
	}
	return nil
}

// format fills in a format string whose fields begin with a mark and are among the given ones.
func (c *call) format(mark byte, fields ...string) value.Value {
	pattern, ok := textOf(c.arg(0))
	if !ok {
		return doubt(c.arg(0), c.at)
	}
	var result value.Value = value.String{At: pattern.At}
	add := func(piece value.Value) { result = c.binary("+", result, piece, c.at) }
	literal := func(text string) {
		if mark == '{' {
			text = strings.ReplaceAll(text, "}}", "}")
		}
		add(value.String{Text: text, At: pattern.At})
	}
	for rest, next := pattern.Text, 1; c.heap.Budget.Step(c.at) == nil; {
		i := strings.IndexByte(rest, mark)
		if i < 0 {
			literal(rest)
			return result
		}
		literal(rest[:i])
		rest = rest[i:]
		length := 0
		for _, field := range fields {
			if strings.HasPrefix(rest, field) {
				length = len(field)
			}
		}
		switch {
		case length > 0:
			add(c.printed(c.arg(next), c.at))
			rest, next = rest[length:], next+1
		case len(rest) > 1 && rest[1] == mark:
			literal(rest[:1])
			rest = rest[2:]
		default:
			return value.Unknownf(pattern.At, "this format is not evaluated")
		}
	}
	return c.heap.Budget.Spent()
}

func (c *call) join() value.Value {
	if len(c.args) != 2 {
		return nil
	}
	items := c.itemsIn(c.args[0], c.at)
	if items.rest != nil {
		return items.rest
	}
	var result value.Value = fstring{value.String{At: c.at}}
	for i, item := range items.items {
		if item.If != nil {
			return item.If
		}
		if i > 0 {
			result = c.binary("+", result, c.arg(1), c.at)
		}
		result = c.binary("+", result, c.load(item.Value), c.at)
	}
	return result
}
