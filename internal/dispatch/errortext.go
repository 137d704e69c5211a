package dispatch

import (
	"slices"
	"strings"
)

// IsErrorText reports whether an answer's text is a refusal, though nothing else marks it as one.
func IsErrorText(text string) bool {
	text = strings.TrimLeftFunc(text, func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' })
	for _, start := range [...]string{"error", "unknown ", "unsupported ", "unrecognized ", "unrecognised ", "invalid ", "missing ", "failed "} {
		if len(text) >= len(start) && strings.EqualFold(text[:len(start)], start) {
			return true
		}
	}
	// A longer text may only mention a failure.
	const maxLength = 120
	if _, rest, denies := strings.Cut(text, " not "); denies && len(text) <= maxLength {
		return slices.ContainsFunc([]string{"found", "implemented", "supported", "recogni"}, func(word string) bool { return strings.HasPrefix(rest, word) })
	}
	return false
}
