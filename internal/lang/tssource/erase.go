package tssource

import (
	"path"
	"slices"
	"strings"

	"audit/internal/lang"
	"audit/internal/source"
	"audit/internal/syntax"
)

// KeepsUnusedImports reports whether a file runs the modules from which it uses no value,
// as JavaScript does, and TypeScript under verbatimModuleSyntax or its forerunners.
func (r *Resolver) KeepsUnusedImports(name string) bool {
	if lang.Of(name) != lang.TypeScript {
		return true
	}
	config := r.configOf(path.Dir(name))
	unused := config.option("importsNotUsedAsValues").Str()
	return config.option("verbatimModuleSyntax").IsTrue() || config.option("preserveValueImports").IsTrue() ||
		unused == "preserve" || unused == "error"
}

// IsErased reports whether the compiler leaves an import out, because it gives only types.
// It may parse the importing file, so ask only where the answer matters.
func (r *Resolver) IsErased(i Import) bool {
	file := i.At.File
	switch {
	case i.IsTypeOnly || IsDeclarationFile(file.Path):
		return true
	case i.IsBare, i.Kind != Static && len(i.Names) == 0, r.KeepsUnusedImports(file.Path):
		return false
	case len(i.Names) == 0:
		return true
	case i.IsExport:
		return false
	}
	uses, err := nameUses.Of(file)
	// These use names where the text shows none: as the factory of elements, and in metadata.
	hasHiddenUses := uses.hasJSX && strings.HasSuffix(i.Specifier, "react") ||
		uses.hasDecorator && r.configOf(path.Dir(file.Path)).option("emitDecoratorMetadata").IsTrue()
	return err == nil && !hasHiddenUses && !slices.ContainsFunc(i.Names, func(name string) bool { return uses.values[name] })
}

// IsDeclarationFile reports whether a file holds types alone, as a.d.ts does.
func IsDeclarationFile(name string) bool {
	return lang.Of(name) == lang.TypeScript && strings.Contains(path.Base(name), ".d.")
}

// uses holds the names that stand in a file's expressions. A local that shadows an import counts too.
type uses struct {
	values               map[string]bool
	hasJSX, hasDecorator bool
}

var nameUses = source.Derive(func(file *source.File) (uses, error) {
	tree, err := Parse(file)
	if err != nil {
		return uses{}, err
	}
	u := uses{values: map[string]bool{}}
	tree.Root().Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case "identifier", "shorthand_property_identifier":
			u.values[n.Text()] = true
		case "jsx_opening_element", "jsx_self_closing_element":
			u.hasJSX = true
		case "decorator":
			u.hasDecorator = true
		case "export_statement", "export_specifier":
			return !n.Child("type").Exists() && !n.Field("source").Exists()
		case "import_statement", "type_query", "nested_type_identifier", "type_annotation", "type_alias_declaration",
			"interface_declaration", "ambient_declaration":
			return false
		}
		return true
	})
	return u, nil
})
