package builtin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

type textMethod func(c *call, text string) value.Value

func stringClass() value.Value {
	return &interp.Namespace{
		Name: "String",
		Call: interp.Func(func(c *call) value.Value {
			if len(c.Args) == 0 && c.Rest == nil {
				return c.String("")
			}
			return c.M.ToString(c.Arg(0), c.At)
		}),
		Members: members{
			"raw": interp.Func(func(c *call) value.Value {
				raw := c.Get(c.Arg(0), "raw")
				text := c.Get(raw, "0")
				for i := 1; i < len(c.Args); i++ {
					text = c.M.Binary("+", text, c.M.ToString(c.Args[i], c.At), c.At)
					text = c.M.Binary("+", text, c.Get(raw, fmt.Sprint(i)), c.At)
				}
				return text
			}),
			"fromCharCode": numeric(func(c *call, codes []float64) value.Value {
				units := make([]uint16, len(codes))
				for i, code := range codes {
					units[i] = uint16(int64(code))
				}
				return c.String(string(utf16.Decode(units)))
			}),
		},
	}
}

func stringMethod(name string) value.Value {
	method := textConversion(name)
	if method == nil {
		method = textPart(name)
	}
	if method == nil {
		method = textSearch(name)
	}
	if method == nil {
		return nil
	}
	return interp.Pure(func(c *call) value.Value {
		text, ok := c.This.(value.String)
		if !ok {
			return unmodelled(c)
		}
		c.M.Weigh(text.Text)
		c.M.Weigh(c.Text(0))
		return method(c, text.Text)
	})
}

func textConversion(name string) textMethod {
	var convert func(string) string
	switch name {
	case "toString", "valueOf":
		return func(c *call, _ string) value.Value { return c.This }
	case "toLowerCase", "toLocaleLowerCase":
		convert = strings.ToLower
	case "toUpperCase", "toLocaleUpperCase":
		convert = func(text string) string { return strings.ToUpper(strings.ReplaceAll(text, "ß", "SS")) }
	case "trim":
		convert = func(text string) string { return strings.TrimFunc(text, interp.IsSpace) }
	case "trimStart", "trimLeft":
		convert = func(text string) string { return strings.TrimLeftFunc(text, interp.IsSpace) }
	case "trimEnd", "trimRight":
		convert = func(text string) string { return strings.TrimRightFunc(text, interp.IsSpace) }
	case "concat":
		return func(c *call, _ string) value.Value {
			text := c.This
			for _, arg := range c.Args {
				text = c.M.Binary("+", text, c.M.ToString(arg, c.At), c.At)
			}
			return text
		}
	case "normalize":
		return func(c *call, text string) value.Value {
			if interp.Length(text) != len(text) {
				return c.Unknownf("normalizing text beyond ASCII is not modelled")
			}
			return c.This
		}
	case "repeat":
		return repeat
	case "padStart", "padEnd":
		return func(c *call, text string) value.Value { return pad(c, text, name == "padStart") }
	default:
		return nil
	}
	// The result stays at the literal, which is where a reader looks for a name.
	return func(c *call, text string) value.Value {
		placed := *c
		placed.At = c.This.Span().Or(c.At)
		return placed.String(convert(text))
	}
}

func repeat(c *call, text string) value.Value {
	count, unknown := integer(c, 0, 0)
	if unknown != nil {
		return unknown
	}
	if count < 0 {
		return c.M.TypeError(c.At, "a string is repeated a negative number of times")
	}
	return build(c, count*len(text), func() string { return strings.Repeat(text, count) })
}

// textArgument reads an argument as a string.
func textArgument(c *call, i int) (string, *value.Unknown) {
	v := c.M.ToString(c.Arg(i), c.At)
	text, _ := v.(value.String)
	return text.Text, value.UnknownOf(v)
}

func pad(c *call, text string, atStart bool) value.Value {
	width, unknownWidth := integer(c, 0, 0)
	filler, unknownFiller := textArgument(c, 1)
	if unknown := cmp.Or(unknownWidth, unknownFiller); unknown != nil {
		return unknown
	}
	if !c.Has(1) {
		filler = " "
	}
	missing := width - interp.Length(text)
	if missing <= 0 || filler == "" {
		return c.This
	}
	return build(c, 4*missing+len(text), func() string {
		padding := interp.Substring(strings.Repeat(filler, missing/interp.Length(filler)+1), 0, missing)
		if atStart {
			return padding + text
		}
		return text + padding
	})
}

func textPart(name string) textMethod {
	if !slices.Contains([]string{"slice", "substring", "substr", "charAt", "at", "charCodeAt"}, name) {
		return nil
	}
	return func(c *call, text string) value.Value {
		length := interp.Length(text)
		start, unknownStart := integer(c, 0, 0)
		end, unknownEnd := integer(c, 1, length)
		if unknown := cmp.Or(unknownStart, unknownEnd); unknown != nil {
			return unknown
		}
		switch name {
		case "slice":
			start, _ = position(c, 0, 0, length)
			end, _ = position(c, 1, length, length)
		case "substring":
			start, end = max(min(start, end), 0), max(start, end)
		case "substr":
			start, _ = position(c, 0, 0, length)
			end += start
		default:
			return character(c, text, name, start)
		}
		return c.String(interp.Substring(text, start, end))
	}
}

func character(c *call, text, method string, index int) value.Value {
	length := interp.Length(text)
	if method == "at" && index < 0 {
		index += length
	}
	switch outside := index < 0 || index >= length; {
	case outside && method == "charAt":
		return c.String("")
	case outside && method == "at":
		return c.Undefined()
	case outside:
		return c.M.ToNumber(c.Undefined(), c.At)
	case method == "charCodeAt":
		return c.Number(float64(utf16.Encode([]rune(text))[index]))
	}
	return c.String(interp.Substring(text, index, index+1))
}

func textSearch(name string) textMethod {
	var search func(c *call, text, part string) value.Value
	switch name {
	case "split":
		return split
	case "replace", "replaceAll":
		return func(c *call, text string) value.Value { return replace(c, text, name == "replaceAll") }
	case "match":
		return match
	case "matchAll":
		return func(c *call, text string) value.Value { return c.M.AsIterator(matchAll(c, text)) }
	case "includes":
		search = func(c *call, text, part string) value.Value { return c.Bool(strings.Contains(text, part)) }
	case "startsWith":
		search = func(c *call, text, part string) value.Value { return c.Bool(strings.HasPrefix(text, part)) }
	case "endsWith":
		search = func(c *call, text, part string) value.Value { return c.Bool(strings.HasSuffix(text, part)) }
	case "indexOf":
		search = func(c *call, text, part string) value.Value { return indexAt(c, text, strings.Index(text, part)) }
	case "lastIndexOf":
		search = func(c *call, text, part string) value.Value { return indexAt(c, text, strings.LastIndex(text, part)) }
	case "localeCompare":
		search = localeCompare
	default:
		return nil
	}
	return func(c *call, text string) value.Value {
		part, unknown := textArgument(c, 0)
		if unknown != nil {
			return unknown
		}
		if c.Has(2) || c.Has(1) && (name != "localeCompare" || !strings.HasPrefix(c.Text(1), "en")) {
			return c.Unknownf("a second argument of %s is not modelled", name)
		}
		return search(c, text, part)
	}
}

func indexAt(c *call, text string, offset int) value.Value {
	if offset < 0 {
		return c.Number(-1)
	}
	return c.Number(float64(interp.Length(text[:offset])))
}

// localeCompare orders plain names as Unicode's root collation does.
func localeCompare(c *call, a, b string) value.Value {
	const collation = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"
	weights := func(text string) (letters []int) {
		for _, char := range text {
			letters = append(letters, strings.IndexRune(collation, unicode.ToLower(char)))
		}
		return letters
	}
	left, right := weights(a), weights(b)
	if slices.Contains(left, -1) || slices.Contains(right, -1) {
		return c.Unknownf("the order of these strings depends on the locale")
	}
	// Of two spellings that differ only in case, the lower comes first.
	return c.Number(float64(cmp.Or(slices.Compare(left, right), cmp.Compare(b, a))))
}

func encodeURIComponent(c *call) value.Value {
	text, unknown := textArgument(c, 0)
	if unknown != nil {
		return unknown
	}
	return build(c, 3*len(text), func() string {
		var out []byte
		for _, b := range []byte(text) {
			if b < 0x80 && (unicode.IsLetter(rune(b)) || strings.IndexByte("0123456789-_.!~*'()", b) >= 0) {
				out = append(out, b)
			} else {
				out = fmt.Appendf(out, "%%%02X", b)
			}
		}
		return string(out)
	})
}
