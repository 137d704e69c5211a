package sdk

import (
	"path"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/zod"
	"audit/internal/source"
)

// firstWithInputs is the release of fastmcp that lists a zod 4 schema by what it takes.
const firstWithInputs = 334

// fastMCPSender returns the release of fastmcp that code in a file gets.
func (d *Definer) fastMCPSender(m *interp.Machine, file *source.File) zod.Sender {
	if file == nil {
		return zod.FastMCP
	}
	if release := d.releases.Of(m.Files, path.Dir(file.Path), fastMCPPackage); release != 0 && release < firstWithInputs {
		return zod.EarlyFastMCP
	}
	return zod.FastMCP
}

func (s *server) addTool(c *call, tool value.Value) value.Value {
	sender := s.library.fastMCPSender(c.M, s.at.Or(c.At).File)
	return c.M.Each(tool, func(tool value.Value) value.Value {
		definition := c.Object()
		c.Put(definition, "name", c.Get(tool, "name"))
		describe(c, definition, tool)
		c.Put(definition, "inputSchema", closed(c, zod.ToolSchema(c.M, c.Get(tool, "parameters"), sender, false, c.At), 0))
		c.Put(definition, "outputSchema", zod.ToolSchema(c.M, c.Get(tool, "outputSchema"), sender, true, c.At))
		if name, known := c.Get(tool, "name").(value.String); known {
			if s.added[name.Text] {
				s.remove(c, c.Array(name)) // a second tool of one name replaces the first
			}
			s.added[name.Text] = true
		}
		r := s.register(c, definition)
		if !interp.IsNullish(c.Get(tool, "canAccess")) {
			r.enabled.Set(c.M.Heap, c.Unknownf("it depends on who is signed in"))
		}
		return c.Undefined()
	})
}

func (s *server) addTools(c *call) value.Value {
	items, rest := c.M.Items(c.Arg(0), c.At)
	for _, item := range slices.Clone(items) {
		c.M.When(item.If, func() { s.addTool(c, item.Value) })
	}
	if rest != nil {
		s.addTool(c, rest)
	}
	return c.Undefined()
}

func (s *server) removeTools(c *call) value.Value {
	removed := c.Arg(0)
	if _, one := removed.(value.String); one {
		removed = c.Array(removed)
	}
	s.remove(c, removed)
	return c.Undefined()
}

// remove takes away the tools whose names are in a list.
func (s *server) remove(c *call, removed value.Value) {
	items, _ := c.M.Items(s.current.Get(), c.At)
	for _, item := range slices.Clone(items) {
		r := item.Value.(*registration)
		named, doubt := interp.Truth(c.M.Call(c.At, c.Get(removed, "includes"), removed, c.Get(r.definition, "name")))
		if named || doubt != nil {
			c.M.When(doubt, func() { r.enabled.Set(c.M.Heap, value.Null{}) })
		}
	}
}

// closed forbids further properties in a fresh schema and the objects among its properties, as fastmcp does.
func closed(c *call, schema value.Value, depth int) value.Value {
	const deepest = 64
	for _, option := range value.Options(schema) {
		object, ok := option.(*value.Object)
		if !ok || depth > deepest || depth > 0 && !value.Same(c.Get(object, "type"), value.String{Text: "object"}) {
			continue
		}
		c.Put(object, "additionalProperties", c.Bool(false))
		properties, _ := c.M.Entries(c.Get(object, "properties"))
		for _, property := range properties {
			closed(c, property.Value, depth+1)
		}
	}
	return schema
}
