package discover

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/jsontree"
	"audit/internal/lang"
	"audit/internal/lang/tssource"
	"audit/internal/source"
)

// BundleStub treats a large script that makes no server as the installed package that it was built from.
func BundleStub(file *source.File) value.Value {
	const maxSize, functions = 512 << 10, 100
	if len(file.Text) < maxSize || lang.Of(file.Path) != lang.JavaScript || strings.Count(file.Text[:maxSize], "function") < functions ||
		source.ContainsAny(file.Text, "ListTools", "McpServer", "FastMCP") && traitsOf(file).isServerFile {
		return nil
	}
	return value.Unknownf(file.Span(0, 0), "it comes from this bundle, which is too large to evaluate")
}

// changedByBundle returns a place where a bundle that was not evaluated imports a module that ran, and may have changed it.
func changedByBundle(m *interp.Machine) *jsontree.Unknown {
	for _, name := range m.Replaced() {
		file, _ := m.Files.Read(name)
		for _, i := range tssource.Imports(file) {
			target := m.Resolver.Resolve(name, i.Specifier, i.Kind).Path
			if slices.ContainsFunc(m.Modules(), func(mod *interp.Module) bool { return mod.File.Path == target }) {
				return &jsontree.Unknown{At: i.At, Reason: "this bundle may change what it imports, and is too large to evaluate"}
			}
		}
	}
	return nil
}
