package sdk

import (
	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/zod"
	"audit/internal/jsontree"
)

// markDropped notes on a listed tool the schemas that the SDK checks calls against, and never lists.
func (r *registration) markDropped(m *interp.Machine, tool *jsontree.Node) {
	for _, source := range r.sources.Entries() {
		m.Run(r.Span(), func() value.Value {
			output := source.Key.Text == "outputSchema"
			switch at, unknown := zod.Dropped(m, source.Value, r.server.sender, output); {
			case unknown == "":
			case output:
				listing.MarkSchemaNotListed(tool, true, at, "is listed without its output schema, since that is "+unknown)
			default:
				listing.MarkSchemaNotListed(tool, false, at, "is listed with no parameters, since its schema is "+unknown)
			}
			return r
		})
	}
}
