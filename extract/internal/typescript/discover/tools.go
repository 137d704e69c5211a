// Package discover reads MCP tools and test suites from TypeScript and
// JavaScript source, without running it.
package discover

import (
	"slices"

	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/models"
	"audit/extract/internal/typescript/models/builtin"
	"audit/extract/internal/typescript/models/node"
	"audit/extract/internal/typescript/models/sdk"
)

// Tools returns the tools that the value named by req.Export holds, or else those that the files serve.
func Tools(req listing.Request) (listing.Result, error) {
	result, err := evaluateTools(req)
	if err == nil {
		for _, tree := range append(slices.Clip(result.Guesses), result.Tools) {
			builtin.MarkCheckout(tree)
		}
		result.Findings = append(result.Findings, unpinnedZod(req, result.Tools)...)
	}
	return result, err
}

func evaluateTools(req listing.Request) (listing.Result, error) {
	if req.Export == "" {
		return discoverTools(req)
	}
	m, _ := models.NewMachine(req.Files, node.Host{Assume: req.Assume, ZodMajor: req.ZodMajor})
	sdk.Install(m)
	return exportedTools(m, req)
}
