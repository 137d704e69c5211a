// Package tssource prepares TypeScript and JavaScript source for reading. It resolves imports among
// the project's own files, with exact case, and overwrites what the grammar misreads or fails on.
// Repairs keep lengths, so positions hold, and a node's text is still read from the file.
package tssource

import (
	"regexp"
	"strings"
	"sync"

	"audit/internal/lang/mask"
)

// WithoutAssertions blanks the ! of "a && b!.c", which the grammar silently reads as "(a && b)!.c".
func WithoutAssertions(text string) string {
	var blanked []byte
	for at := 1; at < len(text)-1; at++ {
		skip := strings.IndexByte(text[at:len(text)-1], '!')
		if skip < 0 {
			break
		}
		if at += skip; strings.IndexByte(".[( ", text[at+1]) >= 0 && endsOperand(text[:at]) {
			if blanked == nil {
				blanked = []byte(text)
			}
			blanked[at] = ' '
		}
	}
	if blanked == nil {
		return text
	}
	return string(blanked)
}

func endsOperand(code string) bool {
	last := code[len(code)-1]
	return last == ')' || last == ']' || mask.IsWordByte(last) && !strings.HasSuffix(code, "return")
}

var faults = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`export type \*|<\s*\(-\d|[<,]\s*(?:in out|in|out) \w|typeof import\([^()\n]*\)|import\((?:'[^'\n]*'|"[^"\n]*")\)\.[A-Z]`)
})

// Repaired overwrites valid syntax that the grammar fails on. It is for a text whose tree has errors.
func Repaired(text string) string {
	return faults().ReplaceAllStringFunc(text, func(match string) string {
		last := len(match) - 1
		switch {
		case strings.HasPrefix(match, "export "):
			return "export      *"
		case strings.HasPrefix(match, "typeof "):
			return strings.Repeat("_", len(match))
		case strings.HasPrefix(match, "import("):
			return strings.Repeat("_", last) + match[last:]
		case strings.Contains(match, "(-"):
			// No type begins with ~, so this is not a list of type arguments.
			return strings.Replace(match, "-", "~", 1)
		}
		return strings.NewReplacer("in ", "   ", "out ", "    ").Replace(match)
	})
}
