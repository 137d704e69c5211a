package builtin

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
)

func stringMethods() Natives {
	mapped := func(change func(string) string) func(*call) Value {
		return pure(func(c *call) Value {
			if strings.ContainsAny(c.Text(0), "ßİΣ") {
				return c.Unknownf("the case of this text is not evaluated")
			}
			return c.NewText(len(c.Text(0)), func() string { return change(c.Text(0)) })
		})
	}
	trimmed := func(trim func(string, func(rune) bool) string) func(*call) Value {
		return pure(func(c *call) Value {
			if set, given := c.Arg(1).(value.String); given {
				return c.Str(trim(c.Text(0), func(r rune) bool { return strings.ContainsRune(set.Text, r) }))
			}
			return c.Str(trim(c.Text(0), unicode.IsSpace))
		})
	}
	every := func(tests ...func(rune) bool) func(*call) Value {
		return pure(func(c *call) Value {
			return c.Bool(c.Text(0) != "" && !strings.ContainsFunc(c.Text(0), func(r rune) bool {
				return !slices.ContainsFunc(tests, func(test func(rune) bool) bool { return test(r) })
			}), nil)
		})
	}
	return Natives{
		"lower": mapped(strings.ToLower), "upper": mapped(strings.ToUpper), "casefold": mapped(strings.ToLower), "title": mapped(Title),
		"strip": trimmed(strings.TrimFunc), "lstrip": trimmed(strings.TrimLeftFunc), "rstrip": trimmed(strings.TrimRightFunc),
		"isdigit": every(unicode.IsDigit), "isalpha": every(unicode.IsLetter), "isspace": every(unicode.IsSpace),
		"isalnum":    every(unicode.IsLetter, unicode.IsDigit),
		"startswith": affix(strings.HasPrefix), "endswith": affix(strings.HasSuffix),
		"find": search(strings.Index), "rfind": search(strings.LastIndex),
		"split":  pure(func(c *call) Value { return split(c, false) }),
		"rsplit": pure(func(c *call) Value { return split(c, true) }),
		"replace": pure(func(c *call) Value {
			count, _ := c.Named(3, "count", c.Int(-1)).(value.Integer)
			size := len(c.Text(0)) + strings.Count(c.Text(0), c.Text(1))*len(c.Text(2))
			return c.NewText(size, func() string { return strings.Replace(c.Text(0), c.Text(1), c.Text(2), int(count.Int)) })
		}),
		"join":   join,
		"format": format,
	}
}

// Title is str.title.
func Title(text string) string {
	inWord := false
	return strings.Map(func(r rune) rune {
		wasInWord := inWord
		if inWord = unicode.IsUpper(r) || unicode.IsLower(r); wasInWord {
			return unicode.ToLower(r)
		}
		return unicode.ToTitle(r)
	}, text)
}

// CleanDoc is inspect.cleandoc.
func CleanDoc(text string) string {
	first, rest, _ := strings.Cut(strings.ReplaceAll(text, "\t", "        "), "\n")
	return strings.Trim(strings.TrimLeft(first, " ")+"\n"+dedent(rest), "\n")
}

// dedent is textwrap.dedent.
func dedent(text string) string {
	lines, margin := strings.Split(text, "\n"), len(text)
	for i, line := range lines {
		if code := strings.TrimLeft(line, " \t"); code == "" {
			lines[i] = ""
		} else {
			margin = min(margin, len(line)-len(code))
		}
	}
	for i, line := range lines {
		lines[i] = line[min(margin, len(line)):]
	}
	return strings.Join(lines, "\n")
}

func affix(has func(text, affix string) bool) func(*call) Value {
	return pure(func(c *call) Value {
		options, unknown := []value.Item{{Value: c.Arg(1)}}, (*value.Unknown)(nil)
		if tuple, ok := c.Arg(1).(*value.Array); ok {
			options, unknown = c.Items(tuple)
		}
		for _, option := range options {
			text, known := interp.Plain(option.Value).(value.String)
			if !known || option.If != nil || len(c.Args) > 2 {
				unknown = c.Unknownf("this test of a string is not evaluated")
			} else if has(c.Text(0), text.Text) {
				return c.Bool(true, nil)
			}
		}
		return c.Bool(false, unknown)
	})
}

func search(index func(text, part string) int) func(*call) Value {
	return pure(func(c *call) Value {
		if len(c.Args) > 2 {
			return c.Unknownf("a search within bounds is not evaluated")
		}
		c.Heap.Budget.Work(len(c.Text(0)) / 64)
		if i := index(c.Text(0), c.Text(1)); i >= 0 {
			return c.Int(utf8.RuneCountInString(c.Text(0)[:i]))
		}
		return c.Int(-1)
	})
}

func split(c *call, fromRight bool) Value {
	turn := func(text string) string {
		runes := []rune(text)
		if fromRight {
			slices.Reverse(runes)
		}
		return string(runes)
	}
	separator, isGiven := interp.Plain(c.Named(1, "sep", c.None())).(value.String)
	limit, _ := c.Named(2, "maxsplit", c.Int(-1)).(value.Integer)
	if isGiven && separator.Text == "" {
		return c.Raise("ValueError", "the separator is empty")
	}
	var parts []Value
	for text, mark := turn(c.Text(0)), turn(separator.Text); c.Heap.Budget.Step(c.At) == nil; {
		end := strings.Index(text, mark)
		if !isGiven {
			if text = strings.TrimLeftFunc(text, unicode.IsSpace); text == "" {
				break
			}
			end = strings.IndexFunc(text, unicode.IsSpace)
		}
		if end < 0 || int64(len(parts)) == limit.Int {
			parts = append(parts, c.Str(turn(text)))
			break
		}
		parts, text = append(parts, c.Str(turn(text[:end]))), text[end+len(mark):]
	}
	if fromRight {
		slices.Reverse(parts)
	}
	return c.List(parts...)
}

func join(c *call) Value {
	values, unknown := c.Values(c.Arg(1))
	if unknown != nil {
		return unknown
	}
	parts, size := make([]string, len(values)), 0
	for i, v := range values {
		text, known := interp.Plain(v).(value.String)
		if !known {
			if unknown := value.UnknownOf(interp.Plain(v)); unknown != nil {
				return unknown
			}
			return c.Raise("TypeError", "only strings can be joined")
		}
		parts[i], size = text.Text, size+len(text.Text)+len(c.Text(0))
	}
	return c.NewText(size, func() string { return strings.Join(parts, c.Text(0)) })
}

var formatField = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{|\}\}|\{(\w*)(![rs])?(?::([^{}]*))?\}|[{}]`)
})

// format is str.format.
func format(c *call) Value {
	template, next, done := c.Text(0), 0, 0
	var text Value = c.Str("")
	for _, match := range formatField().FindAllStringSubmatchIndex(template, -1) {
		group := func(i int) string { return template[max(match[2*i], 0):max(match[2*i+1], 0)] }
		var field Value
		switch position, err := strconv.Atoi(cmp.Or(group(1), strconv.Itoa(next))); {
		case group(0) == "{{" || group(0) == "}}":
			field = c.Str(group(0)[1:])
		case match[2] < 0:
			return c.Unknownf("this format is not evaluated")
		case err == nil:
			field, next = c.OrRaise(c.Arg(position+1), "IndexError", "this format lacks arguments"), next+1
		default:
			field = c.OrRaise(c.Named(len(c.Args), group(1), value.Undefined{}), "KeyError", "this format lacks %q", group(1))
		}
		switch group(2) {
		case "!r":
			field = c.Repr(field)
		case "!s":
			field = c.ToStr(field)
		}
		text, done = c.Binary("+", c.Binary("+", text, c.Str(template[done:match[0]])), c.Format(field, group(3))), match[1]
	}
	return c.Binary("+", text, c.Str(template[done:]))
}

// findMatches gives the spans of the groups of each match of a pattern, where Go's engine agrees with Python's.
func findMatches(c *call) Value {
	text := c.Text(1)
	pattern, err := regexp.Compile(strings.ReplaceAll(c.Text(0), `\Z`, `\z`))
	c.Heap.Budget.Work(100 + len(c.Text(0))*(1+len(text)/16))
	if err != nil || utf8.RuneCountInString(text) != len(text) || strings.HasSuffix(text, "\n") && strings.Contains(c.Text(0), "$") || c.Stopped() {
		return c.Unknownf("this regular expression is not evaluated")
	}
	matches := c.List()
	for _, offsets := range pattern.FindAllStringSubmatchIndex(text, -1) {
		spans := c.Dict()
		for i, name := range pattern.SubexpNames() {
			span := c.Tuple(c.Int(offsets[2*i]), c.Int(offsets[2*i+1]))
			if c.SetItem(spans, c.Int(i), span); name != "" {
				c.Put(spans, name, span)
			}
		}
		matches.Append(c.Heap, value.Item{Value: spans})
	}
	return matches
}
