package schema

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
)

// A Pattern is a regular expression of JSON Schema, whose syntax is JavaScript's.
type Pattern struct {
	// Fault says why no engine compiles the pattern, or is empty.
	Fault string
	// These constructs compile in some engines only.
	Lookaround, BracketInClass, UnicodeProperty bool
	// NotUnicodeMode names a construct that JavaScript refuses under its u flag, or is empty.
	NotUnicodeMode string

	// Regexp and Tree are nil when Go's engine would not match as JavaScript's does.
	Regexp *regexp.Regexp
	Tree   *syntax.Regexp
}

// Servers repeat a few patterns, such as that of a UUID, many times.
var patterns sync.Map

// ParsePattern reads a pattern. The result is shared, and must not be changed.
func ParsePattern(text string) *Pattern {
	if known, ok := patterns.Load(text); ok {
		return known.(*Pattern)
	}
	t := &translation{exact: true}
	for rest := text; rest != ""; {
		rest = rest[t.token(rest):]
	}
	tree, err := syntax.Parse(t.out.String(), syntax.Perl)
	if failure, ok := errors.AsType[*syntax.Error](err); ok {
		switch failure.Code {
		case syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingBracket, syntax.ErrTrailingBackslash,
			syntax.ErrMissingRepeatArgument, syntax.ErrInvalidCharRange:
			if !t.ambiguous {
				t.Fault = failure.Code.String()
			}
		case syntax.ErrInvalidRepeatOp:
			t.NotUnicodeMode = "a repeated quantifier"
		}
	}
	if err == nil && t.exact {
		t.Tree = tree
		t.Regexp, _ = regexp.Compile(t.out.String()) // it parses, as above
	}
	patterns.Store(text, &t.Pattern)
	return &t.Pattern
}

// A translation rewrites a pattern in Go's syntax. What Go lacks becomes a
// placeholder, so that the rest can still be checked for faults.
type translation struct {
	Pattern
	out            strings.Builder
	exact, inClass bool
	// ambiguous is true when engines disagree on where a class or a literal text ends.
	ambiguous bool
}

func (t *translation) write(text string, consumed int) int {
	t.out.WriteString(text)
	return consumed
}

func (t *translation) placeholder(text string, consumed int) int {
	t.exact = false
	return t.write(text, consumed)
}

// token translates the start of a text, and returns how many bytes that took.
func (t *translation) token(text string) int {
	switch {
	case text[0] == '\\' && len(text) > 1:
		return t.escape(text)
	case t.inClass && text[0] == '[':
		// Other engines read a nested class, which is harmless where that is a POSIX one.
		t.BracketInClass = t.BracketInClass || !strings.HasPrefix(text, "[:")
		return t.write(`\[`, 1)
	case t.inClass:
		t.inClass = text[0] != ']'
	case strings.HasPrefix(text, "[^]"):
		t.ambiguous = true
		return t.write(`(?s:.)`, 3)
	case strings.HasPrefix(text, "[]"):
		// JavaScript reads an empty class, and other engines a class that starts with a bracket.
		t.ambiguous = true
		return t.placeholder("x", 2)
	case text[0] == '[':
		t.inClass = true
	case strings.HasPrefix(text, "(?") && !strings.HasPrefix(text, "(?:"):
		return t.group(text)
	}
	return t.write(text[:1], 1)
}

func (t *translation) group(text string) int {
	for _, opening := range []string{"(?=", "(?!", "(?<=", "(?<!"} {
		if strings.HasPrefix(text, opening) {
			t.Lookaround = true
			return t.placeholder("(?:", len(opening))
		}
	}
	if end := strings.IndexByte(text, '>'); strings.HasPrefix(text, "(?<") && end > 0 {
		return t.write("(?:", end+1)
	}
	t.NotUnicodeMode = "an inline flag or a group that JavaScript lacks"
	return t.placeholder("(?:x", 2)
}

func (t *translation) escape(text string) int {
	braced := strings.IndexByte(text, '}') + 1
	if len(text) < 3 || text[2] != '{' {
		braced = 0
	}
	switch letter := text[1]; {
	case (letter == 'p' || letter == 'P') && braced > 0:
		t.UnicodeProperty = true
		if _, err := syntax.Parse(text[:braced], syntax.Perl); err != nil {
			return t.placeholder(`\w`, braced)
		}
		return t.write(text[:braced], braced)
	case letter == 'u' && braced > 0:
		return t.write(`\x`+text[2:braced], braced)
	case letter == 'u' && len(text) >= 6 && strings.Trim(text[2:6], "0123456789abcdefABCDEF") == "":
		if isSurrogatePair := len(text) >= 12 && strings.EqualFold(text[2:3]+text[6:9], `d\ud`) && text[3] >= '8'; isSurrogatePair {
			return t.placeholder(`\x{10000}`, 12)
		}
		return t.write(`\x{`+text[2:6]+"}", 6)
	case letter == 'b' && t.inClass:
		return t.write(`\x08`, 2)
	case !t.inClass && (letter == 'k' || letter >= '1' && letter <= '9'):
		return t.placeholder("x", 2)
	case strings.IndexByte("AZzQEpPa", letter) >= 0:
		// JavaScript has no such escapes.
		t.NotUnicodeMode, t.ambiguous = "the escape "+text[:2], t.ambiguous || letter == 'Q'
		return t.placeholder(`\w`, 2)
	case strings.IndexByte(" !\"#%&',:;<=>@_`~", letter) >= 0, letter == '-' && !t.inClass:
		t.NotUnicodeMode = "the needless escape " + text[:2]
	}
	return t.write(text[:2], 2)
}
