package builtin

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"audit/extract/internal/typescript/interp"
	"audit/internal/source"
)

// A lookaround tests the one character before or after a position.
type lookaround struct {
	behind, negated bool
	// class is a character class, or nil for the start of the text.
	class *regexp.Regexp
}

var leadingLookaround = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\(\?(<?)([=!])(\^|\[[^\]\\]+\]|\\[dDwW]|\w)\)`)
})

// cutLookarounds takes from the start of a pattern the lookarounds with which code splits names
// such as "fadeOut" into words. Go's engine has none.
func cutLookarounds(pattern *interp.RegExp) (looks []lookaround, rest *interp.RegExp) {
	rest = new(*pattern)
	// With these, what is left would not mean the same from each position.
	if strings.ContainsAny(pattern.Flags, "im") || source.ContainsAny(pattern.Source, "|", `\b`, `\B`) {
		return nil, pattern
	}
	for strings.HasPrefix(rest.Source, "(?") {
		parts := leadingLookaround().FindStringSubmatch(rest.Source)
		if parts == nil {
			break
		}
		look := lookaround{behind: parts[1] == "<", negated: parts[2] == "!"}
		if parts[3] != "^" {
			var err error
			if look.class, err = regexp.Compile(parts[3]); err != nil {
				return nil, pattern
			}
		}
		looks, rest.Source = append(looks, look), rest.Source[len(parts[0]):]
	}
	if strings.Contains(strings.ReplaceAll(rest.Source, "[^", ""), "^") {
		return nil, pattern
	}
	return looks, rest
}

func (l lookaround) holds(text string, at int) bool {
	if l.class == nil {
		return (at == 0) != l.negated
	}
	_, size := utf8.DecodeRuneInString(text[at:])
	char := text[at : at+size]
	if l.behind {
		_, size = utf8.DecodeLastRuneInString(text[:at])
		char = text[at-size : at]
	}
	return l.class.MatchString(char) != l.negated
}

// findWhere is FindAllStringSubmatchIndex for matches that start where some lookarounds hold.
func findWhere(c *call, compiled *regexp.Regexp, looks []lookaround, text string, limit int) (found [][]int) {
	for at := 0; at <= len(text) && len(found) < limit; {
		c.M.Heap.Budget.Work(len(text) - at) // each search may go to the end
		offsets := compiled.FindStringSubmatchIndex(text[at:])
		if offsets == nil || c.M.Heap.Budget.Step(c.At) != nil {
			break
		}
		for i := range offsets {
			if offsets[i] >= 0 {
				offsets[i] += at
			}
		}
		_, size := utf8.DecodeRuneInString(text[offsets[0]:])
		at = offsets[0] + max(size, 1)
		if !slices.ContainsFunc(looks, func(look lookaround) bool { return !look.holds(text, offsets[0]) }) {
			found, at = append(found, offsets), max(at, offsets[1])
		}
	}
	return found
}
