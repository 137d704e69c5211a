package coverage

import (
	"fmt"
	"slices"

	"audit/internal/jsontree"
	"audit/internal/schema"
)

// deep reports the nested properties and enum members that no case uses.
func (t *toolCover) deep() {
	if len(t.ofUnknownTool) > 0 || slices.ContainsFunc(t.calls, func(c *call) bool { return c.parametersUnknown != nil }) {
		return
	}
	for _, property := range t.input.Properties().List {
		var sent []*jsontree.Node
		for _, c := range t.calls {
			if value := c.parameter(property.Name); value != nil && c.provesParameters {
				sent = append(sent, value)
			}
		}
		t.below(t.tool.Name+"."+property.Name, property.Schema(), sent)
	}
}

// below compares a schema with the values that were sent for it. It descends
// only where values were, so a recursive schema ends with them.
func (t *toolCover) below(subject string, s *schema.Schema, sent []*jsontree.Node) {
	// An unknown value is harmless, and may be just the one that is wanted.
	if len(sent) == 0 || slices.ContainsFunc(sent, func(value *jsontree.Node) bool { return value.Unknown != nil || isPlaceholder(value) }) {
		return
	}
	if enum := s.Enum(); enum != nil {
		for _, member := range enum.Members {
			if !slices.ContainsFunc(sent, func(value *jsontree.Node) bool { return jsontree.Equal(value, member) }) {
				t.untested("params/value-untested", subject+"="+schema.Label(member), member.At,
					fmt.Sprintf("%s sends %s for %s", t.noCase(), member, schema.Describe(t.tool.Name, subject)))
			}
		}
	}
	for _, property := range s.Properties().List {
		var parts []*jsontree.Node
		for _, value := range sent {
			if part := value.Get(property.Name); part != nil {
				parts = append(parts, part)
			}
		}
		path := subject + "." + property.Name
		if len(parts) == 0 {
			t.untested("params/nested-untested", path, property.At, fmt.Sprintf("%s sends %s", t.noCase(), schema.Describe(t.tool.Name, path)))
		}
		t.below(path, property.Schema(), parts)
	}
	var items []*jsontree.Node
	tuple := s.TupleLength()
	for _, value := range sent {
		items = append(items, value.Items[min(tuple, len(value.Items)):]...)
	}
	t.below(subject+"[]", s.Items(tuple), items)
}
