package tssource

import (
	"slices"
	"strings"

	"audit/internal/lang/mask"
	"audit/internal/source"
	"audit/internal/syntax"
)

// Parse parses a script, around the faults of the TypeScript grammar.
func Parse(file *source.File) (*syntax.Tree, error) {
	language := syntax.LanguageOf(file.Path)
	if language != syntax.TypeScript && language != syntax.TSX {
		return syntax.JavaScript.ParseScript(file, file.Text)
	}
	text := WithoutAssertions(file.Text)
	tree, err := language.ParseScript(file, text)
	if err == nil && tree.Root().HasError() {
		if repaired := Repaired(withoutTypeStars(text)); repaired != text {
			return language.Parse(file, repaired)
		}
	}
	return tree, err
}

// ParseUses is Parse for a reader that wants only the code around some names. It leaves out what
// stands between braces that hold none of them, which is most of a file. The tree's places mean nothing.
func ParseUses(file *source.File, names []string) (*syntax.Tree, error) {
	// A block begins at an offset in the file, and at one in what is kept.
	type block struct{ start, kept int }
	var open []block
	var startsName [256]bool
	for _, name := range names {
		startsName[(name + " ")[0]] = true
	}
	code, kept, lastUse := mask.Code.Of(file), make([]byte, 0, len(file.Text)/4), -1
	for i := range len(code) {
		if last := len(open) - 1; code[i] == '{' {
			open = append(open, block{i, len(kept)})
		} else if code[i] == '}' && last >= 0 {
			if b := open[last]; lastUse < b.start && (b.start == 0 || file.Text[b.start-1] != '$') {
				kept = kept[:b.kept+1]
			}
			open = open[:last]
		} else if startsName[code[i]] && (i == 0 || !isNameByte(code[i-1])) &&
			slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(code[i:], name) }) {
			lastUse = i
		}
		kept = append(kept, file.Text[i])
	}
	if tree, err := Parse(&source.File{Path: file.Path, Text: string(kept)}); err == nil && !tree.Root().HasError() {
		return tree, nil
	}
	return Parse(file)
}

// withoutTypeStars overwrites "export type *", which must pass on no values, with an import of the same length.
func withoutTypeStars(text string) string {
	return strings.NewReplacer("export type * as ", "import type * as ", "export type * ", "import type _ ").Replace(text)
}
