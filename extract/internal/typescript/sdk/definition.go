// Package sdk models the libraries that MCP servers are built with.
package sdk

import (
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/value"
)

// Definition copies the members that the protocol knows from a project's own tool object.
func Definition(m *interp.Machine, tool *value.Object) *value.Object {
	definition := m.Heap.NewObject(tool.At)
	if rest := tool.Rest(); rest != nil {
		definition.Open(m.Heap, rest)
	}
	for _, key := range []string{"name", "title", "description", "inputSchema", "outputSchema", "annotations", "execution", "icons", "_meta"} {
		entry, own := tool.Lookup(key)
		if !own {
			entry.Key = value.String{Text: key, At: tool.At}
		}
		// Of an entry that an unknown spread may have replaced, the written value is the better answer.
		if entry.Unless == nil {
			entry.Value = m.Get(tool, entry.Key)
		}
		if _, unknown := entry.Value.(*value.Unknown); own || !unknown || key == "name" || key == "inputSchema" {
			definition.Put(m.Heap, entry)
		}
	}
	return definition
}
