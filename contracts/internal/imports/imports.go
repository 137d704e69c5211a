// Package imports lists what a file includes or imports, and finds it in the project.
package imports

import (
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"

	"audit/internal/fault"
	"audit/internal/lang/cppsource"
	"audit/internal/lang/mask"
	"audit/internal/lang/tssource"
	"audit/internal/source"
)

// An Import is one #include, import or require.
type Import struct {
	// Path is as it was written, and At is its place.
	Path string
	At   source.Span
	// IsLocal says that it is in quotes, in C, or relative, in TypeScript and Python.
	IsLocal bool
	// IsLazy says that nothing is loaded with the file itself: it imports types, or is a call of import().
	IsLazy bool
	// Module says more about an import in TypeScript or JavaScript.
	Module tssource.Import
}

// CanRead reports whether the imports of a file's language are known.
func CanRead(name string) bool {
	return HasPaths(name) || IsDotted(name) || mask.LanguageOf(name) == mask.Go
}

// HasPaths reports whether a file's includes or imports spell out the paths of files.
func HasPaths(name string) bool {
	language := mask.LanguageOf(name)
	return language == mask.C || language == mask.JavaScript || language == mask.JSX
}

var imports = source.Derive(func(file *source.File) ([]Import, error) {
	switch mask.LanguageOf(file.Path) {
	case mask.C:
		return includes(file), nil
	case mask.JavaScript, mask.JSX:
		return modules(file), nil
	case mask.Go:
		return packages(file)
	case mask.Python:
		return pythonImports(file), nil
	case mask.Java:
		return usings(file, dottedSyntax().java), nil
	case mask.CSharp:
		return usings(file, dottedSyntax().csharp), nil
	}
	return nil, nil
})

// Of returns a file's imports, in order.
func Of(file *source.File) ([]Import, error) { return imports.Of(file) }

// includes passes over those under `#if 0`. Any other branch is compiled somewhere.
func includes(file *source.File) []Import {
	var found []Import
	dead := 0 // the depth of conditions within dead code
	for _, d := range cppsource.Directives(file) {
		switch name, quoted := d.Include(); {
		case dead > 0 && strings.HasPrefix(d.Name, "if"):
			dead++
		case dead > 0 && d.Name == "endif", dead == 1 && strings.HasPrefix(d.Name, "el"):
			dead--
		case d.Name == "if" && d.Subject() == "0" && len(d.Tokens()) == 1:
			dead = 1
		case dead == 0 && name != "":
			start := int(d.Args.Start) + strings.Index(d.Args.Text(), name)
			found = append(found, Import{Path: name, At: file.Span(start, start+len(name)), IsLocal: quoted})
		}
	}
	return found
}

func modules(file *source.File) []Import {
	var found []Import
	for _, i := range tssource.Imports(file) {
		isLazy := i.IsTypeOnly || i.Kind == tssource.Dynamic
		found = append(found, Import{Path: i.Specifier, At: i.At, IsLocal: tssource.IsRelative(i.Specifier), IsLazy: isLazy, Module: i})
	}
	return found
}

func packages(file *source.File) ([]Import, error) {
	positions := token.NewFileSet()
	parsed, err := parser.ParseFile(positions, file.Path, file.Text, parser.ImportsOnly)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		at := file.Span(list[0].Pos.Offset, list[0].Pos.Offset)
		return nil, fault.At(at.Position(), "cannot read the imports: %s; correct the file, or exclude it", list[0].Msg)
	} else if err != nil {
		return nil, err
	}
	var found []Import
	for _, spec := range parsed.Imports {
		start := positions.Position(spec.Path.Pos()).Offset + 1
		at := file.Span(start, start+len(spec.Path.Value)-2)
		found = append(found, Import{Path: at.Text(), At: at})
	}
	return found, nil
}
