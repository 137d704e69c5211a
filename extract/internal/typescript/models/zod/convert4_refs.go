package zod

import (
	"fmt"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// convert writes a schema, or a reference to its place among the definitions.
func (c *converter4) convert(part value.Value, at source.Span) value.Value {
	return c.each(part, at, func(s *Schema) value.Value {
		if s.release < zod4 {
			return value.Unknownf(s.at, "a zod 3 schema cannot be converted as part of a zod 4 schema")
		}
		if c.uses[s]++; c.uses[s] == 1 {
			c.order = append(c.order, s)
		}
		id, hasID := s.annotation("id").(value.String)
		switch {
		case hasID && (s != c.root || s.release >= 4_05_00):
			c.names[s] = id.Text
		case c.open[s] && s == c.root:
			return c.node(s.at).text("$ref", "#").Object
		case c.names[s] == "" && (c.open[s] || c.reused && c.uses[s] > 1):
			c.names[s] = fmt.Sprintf("__schema%d", len(c.unnamed))
			c.unnamed = append(c.unnamed, s)
		}
		if c.open[s] || c.names[s] != "" && c.uses[s] > 1 {
			return c.ref(s)
		}
		c.open[s] = true
		json := c.annotated(s)
		if c.reused && s.parent != nil && s.release >= 4_03_00 && !c.isSecondPass {
			c.convert(s.parent, at) // zod visits it too, which counts as a use of its parts
		}
		delete(c.open, s)
		if c.names[s] == "" {
			return json
		}
		c.definitions.set(c.names[s], json)
		return c.ref(s)
	})
}

// secondPass returns a converter that knows which schemas are referred to. Zod numbers them in the order of their first use.
func (c *converter4) secondPass() *converter4 {
	second := c.newConverter4(c.root, c.options4, c.definitions.At)
	second.writer, second.lazies, second.isSecondPass, second.reused = c.writer, c.lazies, true, false
	for _, s := range c.order {
		if slices.Contains(c.unnamed, s) {
			second.names[s] = fmt.Sprintf("__schema%d", len(second.unnamed))
			second.unnamed = append(second.unnamed, s)
		}
	}
	return second
}

// isCertain reports whether JSON has no unknown or conditional part, so that uses can be counted.
func isCertain(n *jsontree.Node) bool {
	return n.Unknown == nil && !n.Conditional &&
		!slices.ContainsFunc(n.Items, func(item *jsontree.Node) bool { return !isCertain(item) }) &&
		!slices.ContainsFunc(n.Members, func(m jsontree.Member) bool { return m.Key != "description" && !isCertain(m.Value) })
}

func (c *converter4) ref(s *Schema) value.Value {
	name := c.names[s]
	if s.release >= 4_05_00 {
		name = strings.NewReplacer("~", "~0", "/", "~1").Replace(name)
	}
	return c.node(s.at).text("$ref", "#/"+c.definitionsKey()+"/"+name).Object
}

// referToParent leaves a copy of a schema that is among the definitions only the keywords that it adds.
func (c *converter4) referToParent(n node, s *Schema) {
	parent := s.parent
	for parent != nil && parent.annotation("id") == nil && (!c.isSecondPass || c.names[parent] == "") {
		parent = parent.parent
	}
	if parent == nil || parent == c.root {
		return
	}
	ref, ok := c.through(parent, s.at).(*value.Object)
	if !ok {
		return
	}
	if definition, ok := c.definitions.get(c.names[parent]).(*value.Object); ok && parent == s.parent {
		for _, entry := range definition.Entries() {
			if sameJSON(entry.Value, n.get(entry.Key.Text)) {
				n.remove(entry.Key.Text)
			}
		}
	}
	n.assign(ref)
}
