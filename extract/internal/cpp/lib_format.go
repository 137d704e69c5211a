package cpp

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"audit/extract/internal/eval/value"
)

// printed returns a string or an integer as text.
func (f *frame) printed(v value.Value, at span) value.Value {
	return f.MapOptions(f.load(v), func(v value.Value) value.Value {
		if text, ok := pieceOf(v); ok {
			return text
		}
		if n, ok := v.(integer); ok {
			return value.String{Text: strconv.FormatInt(n.n, 10), At: n.at}
		}
		return unknownOf(v, at)
	})
}

// stringFunction models the free and static functions that make or compare strings.
func (c *call) stringFunction() value.Value {
	switch c.name {
	case "to_string":
		return c.printed(c.arg(0), c.at)
	case "FromInt", "LexToString", "FromString", "FromName", "Chr":
		if truth, ok := c.arg(0).(value.Bool); ok && c.name == "LexToString" {
			return fstring{value.String{Text: strconv.FormatBool(truth.True), At: c.at}}
		}
		return c.convert(c.printed(c.arg(0), c.at), fstringType, c.at)
	case "Printf":
		return c.convert(c.printf(), fstringType, c.at)
	case "format":
		return c.format('{', c.nextField())
	case "Format":
		return c.convert(c.format('{', c.numberedField), fstringType, c.at)
	case "GetEmpty":
		return fstring{value.String{At: c.at}}
	case "SanitizeFloat":
		if number, ok := numberOf(c.arg(0)); ok && len(c.args) == 1 && number != 0 {
			text := strings.TrimRight(strconv.FormatFloat(number, 'f', 6, 64), "0")
			if strings.HasSuffix(text, ".") {
				text += "0"
			}
			return fstring{value.String{Text: text, At: c.at}}
		}
	case "ToUpper", "toupper", "ToLower", "tolower":
		if letter, ok := c.arg(0).(integer); ok && letter.n <= unicode.MaxASCII {
			change := unicode.ToLower
			if strings.EqualFold(c.name, "toupper") {
				change = unicode.ToUpper
			}
			return integer{n: int64(change(rune(letter.n))), isChar: isUnrealName(c.name), at: c.at}
		}
	case "Strlen", "strlen":
		if text, ok := textOf(c.arg(0)); ok && isASCII(text.Text) {
			return c.size(len(text.Text))
		}
	case "Atoi", "atoi", "stoi":
		text, _ := textOf(c.arg(0))
		if n, err := strconv.ParseInt(text.Text, 10, 32); err == nil && len(c.args) == 1 {
			return c.int(int(n))
		}
	case "Join", "JoinBy":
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

// A fieldReader takes the text from the start of a field, and returns the field's value and length. That is 0 if it is not understood.
type fieldReader func(text string) (value.Value, int)

// format fills in the format string that is the call's first argument, whose fields begin with a mark.
func (c *call) format(mark byte, read fieldReader) value.Value {
	pattern, ok := textOf(c.arg(0))
	if !ok {
		return unknownOf(c.arg(0), c.at)
	}
	var result value.Value = value.String{At: pattern.At}
	literal := func(text string) {
		if c.name == "format" {
			text = strings.ReplaceAll(text, "}}", "}")
		}
		result = c.binary("+", result, value.String{Text: text, At: pattern.At}, c.at)
	}
	for rest := pattern.Text; c.Heap.Budget.Step(c.at) == nil; {
		i := strings.IndexByte(rest, mark)
		if i < 0 {
			literal(rest)
			return result
		}
		literal(rest[:i])
		if rest = rest[i:]; len(rest) > 1 && rest[1] == mark && c.name != "Format" {
			literal(rest[:1])
			rest = rest[2:]
			continue
		}
		field, length := read(rest)
		if length == 0 {
			return value.Unknownf(pattern.At, "this format is not evaluated")
		}
		result, rest = c.binary("+", result, field, c.at), rest[length:]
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
		return c.printed(c.arg(used), c.at), len("{}")
	}
}

// numberedField reads the {0} of FString::Format and FText::Format.
func (c *call) numberedField(text string) (value.Value, int) {
	fields := c.args[1:]
	if len(fields) == 1 {
		fields = c.spread(fields[0])
	}
	digits, _, closed := strings.Cut(text[1:], "}")
	i, err := strconv.Atoi(digits)
	if err != nil || !closed || i < 0 || i >= len(fields) {
		return nil, 0
	}
	// FText groups the digits of a longer number as the locale does.
	if n, ok := integerOf(c.load(fields[i])); ok && n > 999 && isFString(c.arg(0)) {
		return nil, 0
	}
	return c.printed(fields[i], c.at), len(digits) + len("{}")
}

func (c *call) printf() value.Value {
	const longestOptions = 4
	used := 0
	return c.format('%', func(text string) (value.Value, int) {
		rest := strings.TrimLeft(text[1:], "-+.0123456789")
		options := text[:len(text)-len(rest)]
		if rest = strings.TrimLeft(rest, "lz"); rest == "" || len(options) > 1+longestOptions {
			return nil, 0
		}
		used++
		field := c.MapOptions(c.arg(used), func(v value.Value) value.Value { return c.printfField(options, rest[0], v) })
		return field, len(text) - len(rest) + 1
	})
}

func (c *call) printfField(options string, verb byte, v value.Value) value.Value {
	n, isInteger := integerOf(v)
	number, isFloat := v.(value.Number)
	_, isText := pieceOf(v)
	text := ""
	switch {
	case isText && options == "%" && (verb == 's' || verb == 'c'):
		return c.printed(v, c.at)
	case isInteger && (verb == 'd' || verb == 'i' || verb == 'u' && n >= 0):
		text = fmt.Sprintf(options+"d", n)
	case isFloat && (verb == 'f' || verb == 'g'):
		if !strings.Contains(options, ".") {
			options += ".6"
		}
		text = fmt.Sprintf(options+string(verb), number.Float)
	default:
		return unknownOf(v, c.at)
	}
	return value.String{Text: text, At: v.Span()}
}

func (c *call) join() value.Value {
	projects := c.name == "JoinBy"
	if len(c.args) != 2 && !projects || len(c.args) != 3 && projects {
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
		if projects {
			item.Value = c.invoke(c.args[2], item.Value)
		}
		result = c.binary("+", result, c.load(item.Value), c.at)
	}
	return result
}
