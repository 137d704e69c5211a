// Package typescript reads MCP tools and test suites from TypeScript and
// JavaScript source, without running it.
package typescript

import (
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/node"
	"audit/internal/fault"
)

// Tools returns the tools that the value named by req.Export holds.
func Tools(req listing.Request) (listing.Result, error) {
	m, _ := newMachine(req.Files, node.Host{})
	if req.Export == "" {
		return listing.Result{}, fault.At(req.Place("files"), "name the value that holds the tools with `export`")
	}
	return exportedTools(m, req)
}
