// Package typescript reads MCP tools and test suites from TypeScript and
// JavaScript source, without running it.
package typescript

import (
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/node"
	"audit/extract/internal/typescript/sdk"
)

// Tools returns the tools that the value named by req.Export holds, or else those that the files serve.
func Tools(req listing.Request) (listing.Result, error) {
	if req.Export == "" {
		return discover(req)
	}
	m, _ := newMachine(req.Files, node.Host{})
	sdk.Install(m)
	return exportedTools(m, req)
}
