// Package extract reads a server's tools, and a project's test cases, from
// source that it does not run. All that it returns keeps its position, and what
// it cannot evaluate becomes a finding rather than a guess.
package extract

import (
	"slices"

	"audit/extract/internal/listing"
	"audit/internal/dispatch"
	"audit/internal/jsontree"
	"audit/rules"
)

// A Surface is the list of tools that one side of a server offers.
type Surface struct {
	Name string
	// At is where the tools are listed, and so where a new one belongs.
	At rules.Position
	// Tools have distinct names, and are in their order of declaration.
	Tools []*Tool
	// Partial is true when there may be further tools, which could not be read.
	Partial bool
	// IsSnapshot is true for a list that was read from JSON rather than from source.
	IsSnapshot bool
	// Findings are those of reading the surface.
	Findings []rules.Finding

	// The tools' handlers are read as the tools were.
	spec      Spec
	request   listing.Request
	functions func() []listing.Function
	servedBy
}

// servedBy hides the name of the embedded field.
type servedBy = dispatch.Served

// A Tool is one entry of a tools/list result.
type Tool struct {
	Name string
	// At is the place of the name.
	At rules.Position
	// Conditional is true when the tool is served only on some condition.
	Conditional bool
	// Guessed is true when the tool was recognised by its shape, and may not be served as it is, or at all.
	Guessed bool
	// Definition is the whole entry. It marshals as JSON; the rest of its type is not public.
	Definition *jsontree.Node

	unresolved, conditionalParts []string
}

// Tool returns the tool with a name, or nil.
func (s *Surface) Tool(name string) *Tool {
	if i := slices.IndexFunc(s.Tools, func(tool *Tool) bool { return tool.Name == name }); i >= 0 {
		return s.Tools[i]
	}
	return nil
}

// Names returns the names of the tools.
func (s *Surface) Names() []string {
	names := make([]string, len(s.Tools))
	for i, tool := range s.Tools {
		names[i] = tool.Name
	}
	return names
}
