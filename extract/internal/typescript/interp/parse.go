package interp

import (
	"regexp"
	"strings"
	"sync"

	"audit/internal/source"
	"audit/internal/syntax"
)

// parse parses a script, around the faults of the TypeScript grammar.
func parse(file *source.File) (*syntax.Tree, error) {
	language := syntax.LanguageOf(file.Path)
	if language != syntax.TypeScript && language != syntax.TSX {
		return syntax.JavaScript.Parse(file, file.Text)
	}
	text := blankAssertions(file.Text)
	tree, err := language.Parse(file, text)
	if err == nil && tree.Root().HasError() {
		if repaired := repair(text); repaired != text {
			return language.Parse(file, repaired)
		}
	}
	return tree, err
}

// blankAssertions overwrites the ! of "a && b!.c", which the grammar silently reads as "(a && b)!.c".
func blankAssertions(text string) string {
	var blanked []byte
	for at := 0; ; at++ {
		skip := strings.IndexByte(text[at:], '!')
		if at += skip; skip < 0 || at+1 == len(text) {
			break
		}
		if at == 0 || !endsOperand(text[at-1]) || strings.IndexByte(".[( ", text[at+1]) < 0 || strings.HasSuffix(text[:at], "return") {
			continue
		}
		if blanked == nil {
			blanked = []byte(text)
		}
		blanked[at] = ' '
	}
	if blanked == nil {
		return text
	}
	return string(blanked)
}

func endsOperand(b byte) bool {
	return b == ')' || b == ']' || b == '_' || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}

var grammarFaults = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`export type \* (?:as )?|[<,]\s*(?:in out|in|out) \w|typeof import\([^()\n]*\)|import\((?:'[^'\n]*'|"[^"\n]*")\)\.[A-Z]`)
})

// repair overwrites the type syntax that the grammar fails on. Strings are read from the file, so they stay true.
func repair(text string) string {
	return grammarFaults().ReplaceAllStringFunc(text, func(match string) string {
		last := len(match) - 1
		switch {
		case match == "export type * as ":
			return "import type * as "
		case match == "export type * ":
			return "import type _ "
		case strings.HasPrefix(match, "typeof "):
			return strings.Repeat("_", len(match))
		case strings.HasPrefix(match, "import("):
			return strings.Repeat("_", last) + match[last:]
		}
		return strings.NewReplacer("in ", "   ", "out ", "    ").Replace(match)
	})
}
