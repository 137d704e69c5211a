// Package markdown finds the links of a Markdown or HTML file, and the anchors that they can lead to.
package markdown

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"audit/internal/source"
)

type syntax struct{ hidden, link, heading, id, markup *regexp.Regexp }

var patterns = sync.OnceValue(func() syntax {
	return syntax{
		hidden: regexp.MustCompile("(?s:<!--.*?-->)|``[^\n]+?``|`[^`\n]+`"),
		link: regexp.MustCompile(`\]\(\s*(?:<([^<>\n]+)>|((?:[^\s()]|\([^\s()]*\))+))(?:\s+["'(][^\n]*?)?\s*\)` +
			`|(?m:^ {0,3}\[[^^\]][^\]]*\]:[ \t]*<?([^\s<>]+)>?(?:[ \t]+["'(].*)?[ \t]*$)` +
			`|<\w[^<>]*?\s(?:href|src)=["']([^"'\n]+)`),
		heading: regexp.MustCompile(`(?m)^[ >]*#{1,6}[ \t]+(.+?)(?:[ \t]+#+)?[ \t]*$|^(.+)\n(?:=+|-+)[ \t]*$|<h[1-6][^>]*>(.+?)</h`),
		id:      regexp.MustCompile(`\s(?:id|name)=["']([^"']+)|\{#([^\s}]+)\}`),
		markup:  regexp.MustCompile(`\]\([^)]*\)|</?(?:a|b|i|img|code|em|strong|span|sup|sub|kbd|br)\b[^>]*>`),
	}
})

// Links returns the targets of a file's links and images. Those in code or comments do not count.
func Links(file *source.File) (targets []source.Span) {
	text := patterns().hidden.ReplaceAllStringFunc(withoutFences(file.Text), blank)
	for _, groups := range patterns().link.FindAllStringSubmatchIndex(text, -1) {
		i := 2 + slices.IndexFunc(groups[2:], func(offset int) bool { return offset >= 0 })
		targets = append(targets, file.Span(groups[i], groups[i+1]))
	}
	return targets
}

var anchors = source.Derive(func(file *source.File) ([]string, error) {
	names, text, seen := []string{"top", "readme"}, withoutFences(file.Text), map[string]int{}
	for _, groups := range patterns().heading.FindAllStringSubmatch(text, -1) {
		name := slug(cmp.Or(groups[1:]...))
		if seen[name]++; seen[name] > 1 {
			name = fmt.Sprintf("%s-%d", name, seen[name]-1)
		}
		names = append(names, name)
	}
	for _, groups := range patterns().id.FindAllStringSubmatch(text, -1) {
		names = append(names, strings.ToLower(cmp.Or(groups[1:]...)))
	}
	return names, nil
})

// Anchors returns what may follow # in a link to a file, in lower case. Headings are named as GitHub does.
func Anchors(file *source.File) []string {
	names, _ := anchors.Of(file)
	return names
}

func slug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			return unicode.ToLower(r)
		}
		return -1
	}, strings.TrimSpace(patterns().markup.ReplaceAllString(heading, "")))
}

// withoutFences blanks the blocks of code.
func withoutFences(text string) string {
	var out strings.Builder
	fence := ""
	for line := range strings.Lines(text) {
		trimmed := strings.TrimLeft(line, " \t>")
		marks := trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, "`~"))]
		switch {
		case fence == "" && len(marks) >= 3 && !strings.Contains(trimmed[len(marks):], "`"):
			fence, line = marks, blank(line)
		case fence != "" && strings.HasPrefix(marks, fence) && strings.TrimSpace(trimmed) == marks:
			fence, line = "", blank(line)
		case fence != "":
			line = blank(line)
		}
		out.WriteString(line)
	}
	return out.String()
}

func blank(text string) string {
	spaces := []byte(text)
	for i, c := range spaces {
		if c != '\n' {
			spaces[i] = ' '
		}
	}
	return string(spaces)
}
