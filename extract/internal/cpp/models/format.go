package models

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
)

// stringFunction models the free and static functions that make or compare strings.
func (c *call) stringFunction() value.Value {
	switch c.Name {
	case "to_string":
		return c.Printed(c.Unary("+", c.Arg(0), c.At), c.At)
	case "FromInt", "LexToString", "FromString", "FromName", "Chr":
		if truth, ok := c.Arg(0).(value.Bool); ok && c.Name == "LexToString" {
			return interp.FString{String: value.String{Text: strconv.FormatBool(truth.True), At: c.At}}
		}
		return c.Convert(c.Printed(c.Arg(0), c.At), interp.FStringType, c.At)
	case "Printf":
		return c.Convert(c.printf(), interp.FStringType, c.At)
	case "format":
		return c.format('{', c.nextField())
	case "Format":
		return c.Convert(c.format('{', c.numberedField), interp.FStringType, c.At)
	case "GetEmpty":
		return interp.FString{String: value.String{At: c.At}}
	case "SanitizeFloat":
		if number, ok := interp.NumberOf(c.Arg(0)); ok && len(c.Args) == 1 && number != 0 {
			text := strings.TrimRight(strconv.FormatFloat(number, 'f', 6, 64), "0")
			if strings.HasSuffix(text, ".") {
				text += "0"
			}
			return interp.FString{String: value.String{Text: text, At: c.At}}
		}
	case "ToUpper", "toupper", "ToLower", "tolower":
		if letter, ok := c.Arg(0).(value.Integer); ok && letter.Int <= unicode.MaxASCII {
			change := unicode.ToLower
			if strings.EqualFold(c.Name, "toupper") {
				change = unicode.ToUpper
			}
			if letter.Int = int64(change(rune(letter.Int))); !interp.IsUnrealName(c.Name) {
				letter.Tag = interp.IntType
			}
			return letter
		}
	case "Strlen", "strlen":
		if text, ok := interp.TextOf(c.Arg(0)); ok && interp.IsASCII(text.Text) {
			return c.Size(len(text.Text))
		}
	case "Atoi", "atoi", "stoi":
		text, _ := interp.TextOf(c.Arg(0))
		if n, err := strconv.ParseInt(text.Text, 10, 32); err == nil && len(c.Args) == 1 {
			return c.Int(int(n))
		}
	case "Join", "JoinBy":
		return c.join()
	case "strcmp", "Strcmp", "Stricmp":
		first := c.Arg(0)
		if c.Name == "Stricmp" {
			first = interp.Like(interp.FString{}, first)
		}
		if order, ok := interp.Compare(first, c.Arg(1)); ok {
			return c.Int(order)
		}
	}
	return nil
}

// A fieldReader takes the text from the start of a field, and returns the field's value and length. That is 0 if it is not understood.
type fieldReader func(text string) (value.Value, int)

// format fills in the format string that is the call's first argument, whose fields begin with a mark.
func (c *call) format(mark byte, read fieldReader) value.Value {
	pattern, ok := interp.TextOf(c.Arg(0))
	if !ok {
		return interp.UnknownOf(c.Arg(0), c.At)
	}
	var result value.Value = value.String{At: pattern.At}
	literal := func(text string) {
		if c.Name == "format" {
			text = strings.ReplaceAll(text, "}}", "}")
		}
		result = c.Binary("+", result, value.String{Text: text, At: pattern.At}, c.At)
	}
	for rest := pattern.Text; c.Heap.Budget.Step(c.At) == nil; {
		i := strings.IndexByte(rest, mark)
		if i < 0 {
			literal(rest)
			return result
		}
		literal(rest[:i])
		if rest = rest[i:]; len(rest) > 1 && rest[1] == mark && c.Name != "Format" {
			literal(rest[:1])
			rest = rest[2:]
			continue
		}
		field, length := read(rest)
		if length == 0 {
			return value.Unknownf(pattern.At, "this format is not evaluated")
		}
		result, rest = c.Binary("+", result, field, c.At), rest[length:]
	}
	return c.Heap.Budget.Spent()
}

// nextField reads the {} of std::format.
func (c *call) nextField() fieldReader {
	used := 0
	return func(text string) (value.Value, int) {
		if !strings.HasPrefix(text, "{}") {
			return nil, 0
		}
		used++
		return c.Printed(c.Arg(used), c.At), len("{}")
	}
}

// numberedField reads the {0} of FString::Format and FText::Format.
func (c *call) numberedField(text string) (value.Value, int) {
	fields := c.Args[1:]
	if len(fields) == 1 {
		fields = c.Spread(fields[0])
	}
	digits, _, closed := strings.Cut(text[1:], "}")
	i, err := strconv.Atoi(digits)
	if err != nil || !closed || i < 0 || i >= len(fields) {
		return nil, 0
	}
	// FText groups the digits of a longer number as the locale does.
	if n, ok := interp.IntegerOf(c.Load(fields[i])); ok && n > 999 && interp.IsFString(c.Arg(0)) {
		return nil, 0
	}
	return c.Printed(fields[i], c.At), len(digits) + len("{}")
}

func (c *call) printf() value.Value {
	const maxOptionsLength = 4
	used := 0
	return c.format('%', func(text string) (value.Value, int) {
		rest := strings.TrimLeft(text[1:], "-+.0123456789")
		options := text[:len(text)-len(rest)]
		if rest = strings.TrimLeft(rest, "lz"); rest == "" || len(options) > 1+maxOptionsLength {
			return nil, 0
		}
		used++
		field := c.MapOptions(c.Arg(used), func(v value.Value) value.Value { return c.printfField(options, rest[0], v) })
		return field, len(text) - len(rest) + 1
	})
}

func (c *call) printfField(options string, verb byte, v value.Value) value.Value {
	n, isInteger := interp.IntegerOf(v)
	number, isNumber := interp.NumberOf(v)
	_, isText := interp.PieceOf(v)
	text := ""
	switch {
	case isText && options == "%" && (verb == 's' || verb == 'c'):
		return c.Printed(v, c.At)
	case isInteger && (verb == 'd' || verb == 'i' || verb == 'u' && n >= 0):
		text = fmt.Sprintf(options+"d", n)
	case isNumber && !isInteger && (verb == 'f' || verb == 'g'):
		if !strings.Contains(options, ".") {
			options += ".6"
		}
		text = fmt.Sprintf(options+string(verb), number)
	default:
		return interp.UnknownOf(v, c.At)
	}
	return value.String{Text: text, At: v.Span()}
}

func (c *call) join() value.Value {
	projects := c.Name == "JoinBy"
	if len(c.Args) != 2 && !projects || len(c.Args) != 3 && projects {
		return nil
	}
	items := c.ItemsIn(c.Args[0], c.At)
	if items.Rest != nil {
		return items.Rest
	}
	var result value.Value = interp.FString{String: value.String{At: c.At}}
	for i, item := range items.Items {
		if item.If != nil {
			return item.If
		}
		if i > 0 {
			result = c.Binary("+", result, c.Arg(1), c.At)
		}
		if projects {
			item.Value = c.Invoke(c.Args[2], item.Value)
		}
		result = c.Binary("+", result, c.Load(item.Value), c.At)
	}
	return result
}
