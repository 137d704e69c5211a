package builtin

import (
	"hash/crc32"
	"regexp"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/source"
)

// maxMatches bounds the matches of one pattern in one string.
const maxMatches = 200_000

// compiledPatterns holds recent ones, since a handler that is followed for each action uses the same few.
var compiledPatterns [256]atomic.Pointer[regexp.Regexp]

func compile(expression string) (*regexp.Regexp, error) {
	slot := &compiledPatterns[crc32.ChecksumIEEE([]byte(expression))%uint32(len(compiledPatterns))]
	if known := slot.Load(); known != nil && known.String() == expression {
		return known, nil
	}
	compiled, err := regexp.Compile(expression)
	slot.Store(compiled)
	return compiled, err
}

func regExpClass() value.Value {
	create := interp.Pure(func(c *call) value.Value {
		pattern := &interp.RegExp{At: c.At, Source: c.Text(0), Flags: c.Text(1)}
		if other, ok := c.Arg(0).(*interp.RegExp); ok {
			if pattern.Source = other.Source; !c.Has(1) {
				pattern.Flags = other.Flags
			}
		}
		return pattern
	})
	return &interp.Namespace{Name: "RegExp", Call: create, New: create, HasInstance: func(v value.Value) bool {
		_, ok := v.(*interp.RegExp)
		return ok
	}}
}

func regExpMember(pattern *interp.RegExp, name string) value.Value {
	switch name {
	case "source":
		return value.String{Text: pattern.Source, At: pattern.At}
	case "flags":
		return value.String{Text: pattern.Flags, At: pattern.At}
	case "test", "exec":
		return interp.Pure(func(c *call) value.Value {
			text, unknown := textArgument(c, 0)
			if unknown != nil {
				return unknown
			}
			if strings.Contains(pattern.Flags, "g") {
				return c.Unknownf("the position of a global regular expression is not tracked")
			}
			found := match(c.With(c.This, []value.Item{{Value: pattern}}, nil), text)
			if name == "test" {
				return truthOf(c, found)
			}
			return found
		})
	}
	return nil
}

// matches finds a string or a regular expression in text: once, or everywhere if all is set or the pattern is global.
// Each match holds the offsets of the whole and of each group.
func matches(c *call, text string, all bool) (found [][]int, global bool, unknown *value.Unknown) {
	var expression string
	var looks []lookaround
	if pattern, ok := c.Arg(0).(*interp.RegExp); ok {
		if strings.Contains(pattern.Flags, "y") {
			return nil, false, c.Unknownf("sticky regular expressions are not modelled")
		}
		if classesDiffer(pattern, text) {
			return nil, false, c.Unknownf("how this regular expression treats unusual spaces and emoji is not modelled")
		}
		all = all || strings.Contains(pattern.Flags, "g")
		looks, pattern = cutLookarounds(pattern)
		expression = translate(pattern)
	} else if expression, unknown = textArgument(c, 0); unknown == nil {
		expression = regexp.QuoteMeta(expression)
	} else {
		return nil, false, unknown
	}
	c.M.Heap.Budget.Work(20 + len(expression) + len(text)*len(expression)>>6)
	if spent := c.M.Heap.Budget.Step(c.At); spent != nil {
		return nil, false, spent
	}
	compiled, err := compile(expression)
	if err != nil {
		return nil, false, c.Unknownf("this regular expression uses a feature that is not modelled, such as a lookaround")
	}
	limit := 1
	if all {
		limit = maxMatches
	}
	if len(looks) > 0 {
		found = findWhere(c, compiled, looks, text, limit)
	} else {
		found = compiled.FindAllStringSubmatchIndex(text, limit)
	}
	if spent := c.M.Heap.Budget.Spent(); spent != nil {
		return nil, false, spent
	}
	if c.M.Heap.Budget.Work(len(found)); len(found) == maxMatches {
		return nil, false, c.Unknownf("this pattern matches over %d times", maxMatches)
	}
	// Go passes over an empty match right after another match, which JavaScript finds.
	if all && compiled.MatchString("") {
		for _, m := range found {
			if m[1] > m[0] {
				return nil, false, c.Unknownf("a global pattern that may match nothing is not modelled")
			}
		}
	}
	return found, all, nil
}

// classesDiffer reports whether a text has a character that Go's classes, such as \s and the dot, judge otherwise than JavaScript's.
func classesDiffer(pattern *interp.RegExp, text string) bool {
	return source.ContainsAny(pattern.Source, `\s`, `\S`, `\W`, `\D`, ".", "[^", "$") && strings.ContainsFunc(text, func(char rune) bool {
		return char == '\r' || char == '\v' || char >= utf8.RuneSelf && interp.IsSpace(char) || char > 0xFFFF && !strings.ContainsAny(pattern.Flags, "uv")
	})
}

func translate(pattern *interp.RegExp) string {
	flags := strings.Map(func(flag rune) rune {
		if strings.ContainsRune("ims", flag) {
			return flag
		}
		return -1
	}, pattern.Flags)
	return "(?" + flags + ":" + strings.ReplaceAll(pattern.Source, "[^]", `[\s\S]`) + ")"
}

// groups returns the texts of a match and its groups.
func groups(c *call, text string, offsets []int) (parts []value.Value) {
	for i := 0; i < len(offsets); i += 2 {
		if offsets[i] < 0 {
			parts = append(parts, c.Undefined())
		} else {
			parts = append(parts, c.String(text[offsets[i]:offsets[i+1]]))
		}
	}
	return parts
}

func match(c *call, text string) value.Value {
	if _, ok := c.Arg(0).(*interp.RegExp); !ok {
		return unmodelled(c)
	}
	found, global, unknown := matches(c, text, false)
	switch {
	case unknown != nil:
		return unknown
	case len(found) == 0:
		return value.Null{At: c.At}
	case !global:
		return matchResult(c, text, found[0])
	}
	result := c.Array()
	for _, offsets := range found {
		result.Append(c.M.Heap, value.Item{Value: c.String(text[offsets[0]:offsets[1]])})
	}
	return result
}

func matchResult(c *call, text string, offsets []int) value.Value {
	result, extras := c.Array(groups(c, text, offsets)...), c.Object()
	c.Put(extras, "index", indexAt(c, text, offsets[0]))
	c.Put(extras, "groups", c.Unknownf("named groups are not modelled"))
	result.Tag = extras
	return result
}

func matchAll(c *call, text string) value.Value {
	if _, ok := c.Arg(0).(*interp.RegExp); !ok {
		return unmodelled(c)
	}
	found, _, unknown := matches(c, text, true)
	if unknown != nil {
		return unknown
	}
	results := c.Array()
	for _, offsets := range found {
		results.Append(c.M.Heap, value.Item{Value: matchResult(c, text, offsets)})
	}
	return results
}

func split(c *call, text string) value.Value {
	if !c.Has(0) {
		return c.Array(c.This)
	}
	found, _, unknown := matches(c, text, true)
	if unknown != nil {
		return unknown
	}
	if text == "" && len(found) > 0 {
		return c.Array()
	}
	var parts []value.Value
	start := 0
	for _, offsets := range found {
		if empty := offsets[0] == offsets[1]; !empty || offsets[0] > 0 && offsets[0] < len(text) {
			parts = append(append(parts, piece(c, text, start, offsets[0])), groups(c, text, offsets)[1:]...)
			start = offsets[1]
		}
	}
	parts = append(parts, piece(c, text, start, len(text)))
	if limit, _ := integer(c, 1, -1); limit >= 0 {
		parts = parts[:min(limit, len(parts))]
	}
	return c.Array(parts...)
}

// piece cuts a part from the receiver, and places it within the literal if that is spelled plainly.
func piece(c *call, text string, start, end int) value.Value {
	at := c.This.Span()
	if int(at.End-at.Start) == len(text)+2 && utf8.RuneStart(at.Text()[1+start]) {
		at = at.File.Span(int(at.Start)+1+start, int(at.Start)+1+end)
	}
	return PathPart(text[start:end], at.Or(c.At))
}

func replace(c *call, text string, all bool) value.Value {
	found, _, unknown := matches(c, text, all)
	if unknown != nil {
		return unknown
	}
	var out strings.Builder
	start := 0
	for _, offsets := range found {
		parts := groups(c, text, offsets)
		var replacement value.Value
		if interp.TypeOf(c.Arg(1)) == "function" {
			replacement = c.M.Call(c.At, c.Arg(1), nil, append(parts, indexAt(c, text, offsets[0]), c.This)...)
		} else {
			replacement = expand(c, parts)
		}
		replacement = c.M.ToString(replacement, c.At)
		if unknown := value.UnknownOf(replacement); unknown != nil {
			return unknown
		}
		out.WriteString(text[start:offsets[0]])
		out.WriteString(replacement.(value.String).Text)
		if start = offsets[1]; !c.M.Heap.Budget.Allocate(len(replacement.(value.String).Text)) {
			return c.M.Heap.Budget.Step(c.At)
		}
	}
	return c.String(out.String() + text[start:])
}

// expand fills the $ references of a replacement string.
func expand(c *call, parts []value.Value) value.Value {
	template, unknown := textArgument(c, 1)
	if unknown != nil {
		return unknown
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(template, "$")
		if out.WriteString(before); !found {
			return c.String(out.String())
		}
		next := append([]byte(after[:min(len(after), 1)]), ' ')[0]
		group := int(next) - '0'
		switch template = after[min(len(after), 1):]; {
		case next == '&' || group >= 1 && group < min(len(parts), 10):
			part, _ := parts[max(group, 0)].(value.String)
			if out.WriteString(part.Text); out.Len() > value.MaxBytes {
				return c.String(out.String())
			}
		case next == '$':
			out.WriteByte('$')
		case strings.IndexByte("`'<0", next) >= 0:
			return c.Unknownf("this kind of replacement is not modelled")
		default:
			out.WriteByte('$')
			template = after
		}
	}
}
