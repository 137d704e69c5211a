package spell

import (
	"strconv"
	"strings"
	"unicode"
)

// Plain makes text from a user's file safe on one line of a terminal or a CI
// log. It spells out what could move the cursor, reorder the line, or start a
// workflow command.
func Plain(text string) string {
	if strings.ContainsFunc(text, isUnsafe) {
		var safe strings.Builder
		for _, r := range text {
			if isUnsafe(r) {
				safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
			} else {
				safe.WriteRune(r)
			}
		}
		text = safe.String()
	}
	// Runners obey ##[...] anywhere in a line, and :: at its start.
	text = strings.ReplaceAll(strings.ReplaceAll(text, "##[", `##\[`), "##vso[", `##vso\[`)
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = `\` + text
	}
	return text
}

func isUnsafe(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && (unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029')
}
