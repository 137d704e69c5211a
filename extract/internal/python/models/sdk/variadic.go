package sdk

import (
	"slices"

	"audit/extract/internal/listing"
	"audit/internal/jsontree"
	"audit/internal/spell"
)

// markVariadic notes on a tool that the SDK publishes its function's *args or **kwargs as required parameters.
func markVariadic(tool *jsontree.Node) {
	var published []string
	properties := tool.Get("inputSchema", "properties")
	for _, name := range tool.Get("variadic").Elements() {
		// The project may have replaced the schema since.
		if slices.ContainsFunc(tool.Get("inputSchema", "required").Elements(), func(required *jsontree.Node) bool { return jsontree.Equal(required, name) }) {
			published = append(published, name.Text)
		}
	}
	if len(published) == 0 {
		return
	}
	remedy := "name each parameter"
	if len(published) == len(properties.Fields()) {
		remedy = "if the function is a decorator's wrapper, put @functools.wraps on it"
	}
	parameter, _ := properties.Member(published[0])
	listing.MarkSchemaNotListed(tool, false, parameter.At,
		"is listed as requiring "+spell.List(published, 2)+", since its function takes * or ** parameters; "+remedy)
}
