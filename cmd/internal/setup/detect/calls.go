package detect

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"audit/internal/lang/mask"
	"audit/internal/source"
)

// A call is what looks like one, or like the head of a function, outside comments and strings.
type call struct {
	// callee is the name before the parenthesis, with its dots.
	callee string
	// start is the offset of the arguments, and arguments their text without comments.
	start     int
	arguments string
	// literal is the first string among the arguments, unless a nested call comes before it.
	literal string
}

var callsByFile = source.Derive(func(file *source.File) (calls []call, _ error) {
	code, text := mask.Code.Of(file), mask.NoComments.Of(file)
	var open []int // indexes of calls, and -1 for other parentheses
	for i := range len(code) {
		if code[i] == '(' {
			start := i
			for start > 0 && (mask.IsWordByte(code[start-1]) || code[start-1] == '.') {
				start--
			}
			if open = append(open, -1); start < i {
				open[len(open)-1], calls = len(calls), append(calls, call{callee: code[start:i], start: i + 1})
			}
		} else if last := len(open) - 1; code[i] == ')' && last >= 0 {
			if open[last] >= 0 {
				c := &calls[open[last]]
				c.arguments, c.literal = strings.TrimSpace(text[c.start:i]), firstLiteral(code[c.start:i], text[c.start:i])
			}
			open = open[:last]
		}
	}
	return calls, nil
})

// firstLiteral takes two views of some arguments: one in which strings are blank, and one in which they are not.
func firstLiteral(code, text string) string {
	start := strings.IndexAny(code, `"'(`)
	if start < 0 || code[start] == '(' {
		return ""
	}
	length := strings.IndexByte(code[start+1:], code[start])
	return text[start+1 : start+1+max(length, 0)]
}

// name returns the last part of the callee.
func (c call) name() string { return c.callee[strings.LastIndexByte(c.callee, '.')+1:] }

func (c call) startsWithText() bool {
	first := strings.TrimPrefix(c.arguments, "TEXT(")
	return strings.HasPrefix(first, `"`) || strings.HasPrefix(first, "'")
}

func (c call) startsWithNewObject() bool {
	first := strings.TrimPrefix(c.arguments, "std::")
	return slices.ContainsFunc([]string{"new ", "MakeShare", "MakeUnique", "make_shared", "make_unique"}, func(start string) bool {
		return strings.HasPrefix(first, start)
	})
}

// callsIn lists the calls of a file in order. One that cannot be read has none.
func callsIn(files *source.Set, name string) []call {
	file, err := files.Read(name)
	if err != nil {
		return nil
	}
	calls, _ := callsByFile.Of(file)
	return calls
}

// codeOf returns the text of a file without comments, or "" if it cannot be read.
func codeOf(files *source.Set, name string) string {
	file, err := files.Read(name)
	if err != nil {
		return ""
	}
	return mask.NoComments.Of(file)
}

// A tally counts how often names are seen.
type tally map[string]int

func (t tally) commonest(count int) []string {
	names := slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], cmp.Compare(a, b)) })
	return names[:min(count, len(names))]
}
