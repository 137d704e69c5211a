package discover

import (
	"path"

	"audit/internal/jsontree"
	"audit/internal/source"
)

// patchedSDK returns an unknown if the project patches the part of the official SDK that makes the list,
// with a file such as patch-package, pnpm and Yarn apply when they install it.
func patchedSDK(files *source.Set) *jsontree.Unknown {
	paths, _ := files.Glob("{patches,.yarn/patches}/*modelcontextprotocol*.patch", nil)
	for _, name := range paths {
		file, err := files.Read(name)
		if err != nil {
			return &jsontree.Unknown{Reason: name + " may change how the SDK lists tools, and cannot be read"}
		}
		if source.ContainsAny(file.Text, "_registeredTools", "ListToolsRequestSchema", "tools/list", "toolDefinition", "inputSchema") {
			return &jsontree.Unknown{At: file.Span(0, 0), Reason: path.Base(name) +
				" changes how the SDK lists tools, and is not applied to its model; save its tools/list answer and use that as a `json` surface"}
		}
	}
	return nil
}
