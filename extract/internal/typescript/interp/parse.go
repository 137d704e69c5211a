package interp

import (
	"strings"

	"audit/internal/lang/tssource"
	"audit/internal/source"
	"audit/internal/syntax"
)

// parse parses a script, around the faults of the TypeScript grammar.
func parse(file *source.File) (*syntax.Tree, error) {
	language := syntax.LanguageOf(file.Path)
	if language != syntax.TypeScript && language != syntax.TSX {
		return syntax.JavaScript.ParseScript(file, file.Text)
	}
	text := tssource.WithoutAssertions(file.Text)
	tree, err := language.ParseScript(file, text)
	if err == nil && tree.Root().HasError() {
		if repaired := tssource.Repaired(withoutTypeStars(text)); repaired != text {
			return language.Parse(file, repaired)
		}
	}
	return tree, err
}

// withoutTypeStars overwrites "export type *", which must pass on no values, with an import of the same length.
func withoutTypeStars(text string) string {
	return strings.NewReplacer("export type * as ", "import type * as ", "export type * ", "import type _ ").Replace(text)
}
