package tssource

import (
	"strings"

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

// withoutTypeStars overwrites "export type *", which must pass on no values, with an import of the same length.
func withoutTypeStars(text string) string {
	return strings.NewReplacer("export type * as ", "import type * as ", "export type * ", "import type _ ").Replace(text)
}
