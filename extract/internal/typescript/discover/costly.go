package discover

import (
	"slices"

	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/sdk"
	"audit/internal/lang/tssource"
	"audit/internal/source"
)

// isUnrelated reports whether a file is unlikely to bear on the tools. Should it do so
// after all, the result shows it, and discovery runs again without skipping any call.
func isUnrelated(file *source.File) bool {
	traits := traitsOf(file)
	return !traits.isServerFile && !traits.definesTools && !slices.ContainsFunc(tssource.Imports(file), func(i tssource.Import) bool {
		return interp.PackageName(i.Specifier) == "zod"
	})
}

// changesTools returns a test for the code that may make a server or register a tool.
func changesTools() func(source.Span) bool {
	known := map[source.Span]bool{}
	return func(code source.Span) bool {
		changes, asked := known[code]
		if !asked {
			changes = traitsOf(code.File).isServerFile && (sdk.Registers(code.Text()) || sdk.MakesServer(code.Text()))
			known[code] = changes
		}
		return changes
	}
}
