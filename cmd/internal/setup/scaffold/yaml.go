package scaffold

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// scalar spells text for YAML, with quotes only where it could be read as something else.
func scalar(text string) string {
	plain := text != "" && unicode.IsLetter(rune(text[0])) && !strings.ContainsFunc(text, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./", r)
	})
	if plain && !slices.Contains([]string{"true", "false", "null", "yes", "no", "on", "off", "y", "n"}, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(text)
}

// list spells the value of a key at an indent: on its line if that is short, else an item a line.
func list(indent string, texts []string) string {
	const longLine = 100
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = scalar(text)
	}
	if flow := strings.Join(items, ", "); len(items) < 2 || len(flow) < longLine {
		return " [" + flow + "]"
	}
	separator := "\n" + indent + "  - "
	return separator + strings.Join(items, separator)
}
