// Package handlers gives the declarations of C++ files to the walk that follows calls.
package handlers

import (
	"slices"
	"strings"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/walk"
	"audit/internal/dispatch"
	"audit/internal/lang/cppsource"
	"audit/internal/lang/mask"
	"audit/internal/source"
)

// FarEnd returns the receiver of a far end in C++.
func FarEnd(farEnd dispatch.FarEnd) (dispatch.Receiver, error) {
	loaded, err := program.Load(farEnd.Files, farEnd.Paths, program.Options{Defines: farEnd.Defines})
	if err != nil {
		return nil, err
	}
	from := walk.Source{IsLogging: program.IsLogging}
	converted := map[*program.Decl]*walk.Decl{}
	for _, d := range loaded.Decls() {
		if decl := convert(d); decl != nil {
			from.Decls, converted[d] = append(from.Decls, decl), decl
		}
	}
	from.Mentioning = func(word string) []*walk.Decl {
		var found []*walk.Decl
		for _, d := range loaded.Mentioning(word) {
			if decl := converted[d]; decl != nil && d.Listed() {
				found = append(found, decl)
			}
		}
		return found
	}
	const unrealObject = "<FJsonObject>"
	from.IsUnreal = slices.ContainsFunc(farEnd.Paths, func(path string) bool {
		file, err := farEnd.Files.Read(path)
		if err != nil || !strings.Contains(file.Text, unrealObject) {
			return false
		}
		code := mask.Code.Of(file)
		return strings.Contains(code, unrealObject)
	})
	return walk.New(from, farEnd)
}

func convert(d *program.Decl) *walk.Decl {
	decl := &walk.Decl{Name: d.Name, At: d.At, Scope: scopeOf(d), Private: d.Private()}
	switch d.Kind {
	case program.Function, program.Variable:
		if !d.Defined && (d.Kind == program.Function || d.Owner == nil) {
			return nil
		}
		if d.Kind == program.Variable {
			decl.Kind = walk.Variable
		}
		decl.Tokens = func(tokens []walk.Token) ([]walk.Token, error) {
			tokens = slices.Grow(tokens, d.EstimateTokens()) // append alone would copy a dispatcher of 100,000 tokens five times over
			err := d.EachToken(func(kind cppsource.Kind, text string, at source.Span, branch *cppsource.Branch) {
				tokens = append(tokens, walk.Token{Kind: kind, Text: text, At: at, Branch: branch})
			})
			return tokens, err
		}
	case program.Class, program.Enum:
		decl.Kind = walk.Class
		for _, base := range d.Bases {
			decl.Bases = append(decl.Bases, nameOfBase(base))
		}
		if d.Kind == program.Enum && !d.Scoped {
			return nil
		}
	case program.Enumerator:
		decl.Kind = walk.Enumerator
	default:
		return nil
	}
	return decl
}

// nameOfBase returns the name of a base class, without its scopes and template arguments.
func nameOfBase(base *program.Decl) (name string) {
	inArguments := false
	// An alias has no body, which alone can fail.
	_ = base.EachToken(func(kind cppsource.Kind, text string, _ source.Span, _ *cppsource.Branch) {
		if inArguments = inArguments || text == "<"; kind == cppsource.Word && !inArguments {
			name = text
		}
	})
	return name
}

func scopeOf(d *program.Decl) string {
	switch {
	case len(d.Qualifier) > 0:
		return d.Qualifier[len(d.Qualifier)-1]
	case d.Owner != nil:
		return d.Owner.Name
	}
	return d.Namespace[strings.LastIndexByte(d.Namespace, ':')+1:]
}
