package discover

import (
	"slices"

	"audit/internal/jsontree"
)

// placeSchemas moves what a builder wrote to where a maintainer would change it.
// A builder's own literals, such as "type", are of no help in a finding.
func (s *search) placeSchemas(tool *jsontree.Node) {
	for _, key := range []string{"inputSchema", "outputSchema"} {
		if schema := tool.Get(key); schema != nil {
			anchor := tool.At
			for _, property := range schema.Get("properties").Fields() {
				if property.At.File == anchor.File {
					anchor = property.At
					break
				}
			}
			s.placeSchema(schema, anchor, s.Program.Enclosing(anchor))
		}
	}
}

// placeSchema puts the parts of a schema that were written outside its home at the anchor, which lies within it.
func (s *search) placeSchema(schema *jsontree.Node, anchor span, home *decl) {
	move := func(at *span) {
		if home == nil || !home.Covers(*at) {
			*at = anchor
		}
	}
	move(&schema.At)
	// A keyword that is set twice is a default that was overridden.
	schema.Replaced = slices.DeleteFunc(schema.Replaced, func(m jsontree.Member) bool { return schema.Get(m.Key) != nil })
	for _, item := range schema.Items {
		s.placeSchema(item, anchor, home)
	}
	for i := range schema.Members {
		keyword := &schema.Members[i]
		move(&keyword.At)
		switch part := keyword.Value; keyword.Key {
		case "enum", "required":
			if len(part.Items) > 0 && (home == nil || !home.Covers(part.At) || !home.Covers(part.Items[0].At)) {
				part.At = part.Items[0].At
			} else {
				move(&part.At)
			}
		case "properties", "$defs", "definitions":
			move(&part.At)
			for _, property := range part.Members {
				own := home
				if own == nil || !own.Covers(property.At) {
					own = s.Program.Enclosing(property.At)
				}
				s.placeSchema(property.Value, property.At, own)
			}
		default:
			s.placeSchema(part, anchor, home)
		}
	}
}
