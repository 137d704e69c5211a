package scaffold

import (
	"cmp"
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
	if short := flow(texts); len(texts) < 2 || len(short) < longLine+len("[]") {
		return " " + cmp.Or(short, "[]")
	}
	var lines strings.Builder
	for _, text := range texts {
		lines.WriteString("\n" + indent + "  - " + scalar(text))
	}
	return lines.String()
}

// flow spells a list on one line, and an empty one not at all.
func flow(texts []string) string {
	if len(texts) == 0 {
		return ""
	}
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = scalar(text)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// oneOrMore is flow, but spells a single text without brackets, and an empty one not at all.
func oneOrMore(texts ...string) string {
	switch {
	case len(texts) != 1:
		return flow(texts)
	case texts[0] == "":
		return ""
	}
	return scalar(texts[0])
}

// mapping spells keys, each followed by its value in YAML, on one line. It leaves out those with no value.
func mapping(pairs ...string) string {
	var members []string
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			members = append(members, pair[0]+": "+pair[1])
		}
	}
	return "{" + strings.Join(members, ", ") + "}"
}
