package discover

import (
	"slices"
	"strings"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/sdk"
	"audit/internal/jsontree"
	"audit/internal/lang"
	"audit/internal/lang/tssource"
	"audit/internal/source"
)

// bundleStub treats a large script that makes no server as the installed package that it was built from.
func bundleStub(file *source.File) value.Value {
	const largest, functions = 512 << 10, 100
	if len(file.Text) < largest || lang.Of(file.Path) != lang.JavaScript || strings.Count(file.Text[:largest], "function") < functions ||
		interp.ContainsAny(file.Text, "ListTools", "McpServer", "FastMCP") && traitsOf(file).isSeed {
		return nil
	}
	return value.Unknownf(file.Span(0, 0), "it comes from this bundle, which is too large to evaluate")
}

// bundleGap returns a place where a bundle that was not evaluated imports a module that ran, and may have changed it.
func bundleGap(m *interp.Machine) *jsontree.Gap {
	for _, name := range m.Replaced() {
		file, _ := m.Files.Read(name)
		for _, i := range tssource.Imports(file) {
			target := m.Resolver.Resolve(name, i.Specifier, i.Kind).Path
			if slices.ContainsFunc(m.Modules(), func(mod *interp.Module) bool { return mod.File.Path == target }) {
				return &jsontree.Gap{At: i.At, Reason: "this bundle may change what it imports, and is too large to evaluate"}
			}
		}
	}
	return nil
}

// isUnrelated reports whether a file is unlikely to bear on the tools. Should it do so
// after all, the result shows it, and discovery runs again without skipping any call.
func isUnrelated(file *source.File) bool {
	traits := traitsOf(file)
	return !traits.isSeed && !traits.definesTools && !slices.ContainsFunc(tssource.Imports(file), func(i tssource.Import) bool {
		return interp.PackageName(i.Specifier) == "zod"
	})
}

// changesTools returns a test for the code that may make a server or register a tool.
func changesTools() func(source.Span) bool {
	known := map[source.Span]bool{}
	return func(code source.Span) bool {
		changes, asked := known[code]
		if !asked {
			changes = traitsOf(code.File).isSeed && (sdk.Registers(code.Text()) || sdk.MakesServer(code.Text()))
			known[code] = changes
		}
		return changes
	}
}

// dependsOnSkippedCall reports whether a skipped call has left anything but a description unknown.
func dependsOnSkippedCall(node *jsontree.Node) bool {
	return node.Gap != nil && strings.Contains(node.Gap.Reason, eval.SkippedCall) ||
		slices.ContainsFunc(node.Items, dependsOnSkippedCall) ||
		slices.ContainsFunc(node.Members, func(member jsontree.Member) bool {
			harmless := member.Value.Is(jsontree.Unknown) && (member.Key == "description" || member.Key == "_meta")
			return !harmless && dependsOnSkippedCall(member.Value)
		})
}
