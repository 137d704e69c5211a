// Package pysource prepares Python source for reading: it parses around the faults of the grammar,
// resolves imports among a project's own files, and reads the project's manifests.
package pysource

import (
	"regexp"
	"strings"
	"sync"

	"audit/internal/parallel"
	"audit/internal/source"
	"audit/internal/syntax"
)

var trees = source.Derive(func(file *source.File) (*syntax.Tree, error) {
	tree, err := syntax.Python.Parse(file, file.Text)
	if err == nil && tree.Root().HasError() {
		if text := repaired(file.Text); text != file.Text {
			return syntax.Python.Parse(file, text)
		}
	}
	return tree, err
})

// Parse returns the tree of a file. It parses each file once.
func Parse(file *source.File) (*syntax.Tree, error) { return trees.Of(file) }

// Prefetch starts to parse files that are about to run, beside the caller. Parse reports whatever goes wrong.
func Prefetch(files []*source.File) {
	go func() {
		defer func() { _ = recover() }() // Parse raises it again
		_, _ = parallel.Map(files, Parse)
	}()
}

var (
	bareExceptions = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ \t]*except [\w.]+(, *[\w.]+)+:`) })
	typeDefaults   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^[ \t]*(?:async def|def|class|type) \w+\[[^\[\]\n]*=[^\[\]\n]*\]`)
	})
)

// repaired overwrites valid syntax that the grammar fails on. It keeps the length, so positions hold.
func repaired(text string) string {
	text = bareExceptions().ReplaceAllStringFunc(joinLines(text), func(clause string) string { return strings.ReplaceAll(clause, ",", "|") })
	return typeDefaults().ReplaceAllStringFunc(text, func(head string) string { return strings.ReplaceAll(head, "=", ":") })
}

// joinLines blanks comments, and the line ends within brackets, whose indentation confuses the grammar.
func joinLines(text string) string {
	out, depth := []byte(text), 0
	for i := 0; i < len(out); i++ {
		switch c := out[i]; c {
		case '#':
			for ; i < len(out) && out[i] != '\n'; i++ {
				out[i] = ' '
			}
			i--
		case '"', '\'':
			if i > 1 && out[i-1] == 't' && strings.IndexByte(" =([,", out[i-2]) >= 0 {
				out[i-1] = 'f' // a template string; the file's own text still tells it from an f-string
			}
			i = endOfString(text, i)
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		case '\n':
			if depth > 0 && out[i-1] != '\\' {
				out[i] = ' '
			}
		}
	}
	if depth != 0 {
		return text // a real error, which joining would spread over the rest of the file
	}
	return string(out)
}

// endOfString returns the offset of the last byte of the string that opens at an offset.
func endOfString(text string, start int) int {
	quote := text[start : start+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text[start:], triple) {
		quote = triple
	}
	for i := start + len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case strings.HasPrefix(text[i:], quote), text[i] == '\n' && len(quote) == 1:
			return i + len(quote) - 1
		}
	}
	return len(text)
}
