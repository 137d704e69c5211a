// Package csharp gives the declarations of C# files to the walk that follows calls.
//
// It has a lexer of its own, since the grammar fails at an #if within an expression.
package csharp

import (
	"slices"
	"strings"

	"audit/extract/internal/walk"
	"audit/internal/dispatch"
	"audit/internal/parallel"
)

// FarEnd returns the receiver of a far end in C#.
func FarEnd(farEnd dispatch.FarEnd) (dispatch.Receiver, error) {
	byFile, err := parallel.Map(farEnd.Paths, func(path string) ([]*walk.Decl, error) {
		file, err := farEnd.Files.Read(path)
		if err != nil {
			return nil, err
		}
		return outlineOf(tokenize(file, farEnd.Defines))
	})
	if err != nil {
		return nil, err
	}
	return walk.New(walk.Source{
		Decls:      slices.Concat(byFile...),
		Mentioning: func(word string) []*walk.Decl { return mentioning(byFile, word) },
		IsLogging:  func(string) bool { return false },
		IsCSharp:   true,
	}, farEnd)
}

func mentioning(byFile [][]*walk.Decl, word string) []*walk.Decl {
	var found []*walk.Decl
	var tokens []walk.Token
	for _, decls := range byFile {
		if len(decls) == 0 || !strings.Contains(decls[0].At.File.Text, word) {
			continue
		}
		for _, d := range decls {
			if d.Tokens == nil {
				continue
			}
			tokens, _ = d.Tokens(tokens[:0])
			if slices.ContainsFunc(tokens, func(t walk.Token) bool { return t.Text == word && t.At != d.At }) {
				found = append(found, d)
			}
		}
	}
	return found
}
