package sdk

import (
	"path"
	"slices"
	"strings"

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
		c.M.HandOut(c.Get(tool, "execute"))
		if name, known := c.Get(tool, "name").(value.String); known {
			s.remove(c, name) // a second tool of one name replaces the first
		}
		s.register(c, c.Get(tool, "name"), func(r *registration) {
			r.handler = ToolHandler{Function: c.Get(tool, "execute"), Schema: c.Get(tool, "parameters")}
			describe(c, r.definition, tool)
			c.Put(r.definition, "inputSchema", closed(c, zod.ToolSchema(c.M, c.Get(tool, "parameters"), sender, false, c.At), 0))
			c.Put(r.definition, "outputSchema", zod.ToolSchema(c.M, c.Get(tool, "outputSchema"), sender, true, c.At))
			if !interp.IsNullish(c.Get(tool, "canAccess")) || hasOtherFilter(c, tool) {
				r.enabled.Set(c.M.Heap, c.Unknownf("it depends on who is signed in"))
			}
		})
		return c.Undefined()
	})
}

// hasOtherFilter reports whether a tool has a test like canAccess, as a patched or newer fastmcp may know.
func hasOtherFilter(c *call, tool value.Value) bool {
	entries, _ := c.M.Entries(tool)
	return slices.ContainsFunc(entries, func(entry value.Entry) bool {
		return strings.HasPrefix(entry.Key.Text, "can") && slices.ContainsFunc(value.Options(entry.Value), isProjectCode)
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
	names := c.Arg(0)
	if _, isList := names.(*value.Array); !isList {
		names = c.Array(names)
	}
	items, rest := c.M.Items(names, c.At)
	c.M.ForEach(c.At, items, rest, func(name value.Value) { s.remove(c, name) })
	return c.Undefined()
}

// remove takes away the tools with a name, which may be unknown.
func (s *server) remove(c *call, name value.Value) {
	text, _ := name.(value.String)
	unknown := value.UnknownOf(name)
	s.eachRegistry(c, func(from *registry) {
		if _, has := from.names.Lookup(text.Text); !has && unknown == nil {
			return
		}
		for _, item := range from.tools.Items() {
			if r := item.Value.(*registration); unknown != nil || r.name == text.Text {
				c.M.When(unknown, func() { r.removed.Set(c.M.Heap, c.Bool(true)) })
			}
		}
	})
}

// closed forbids further properties in a fresh schema and the objects among its properties, as fastmcp does.
func closed(c *call, schema value.Value, depth int) value.Value {
	const maxDepth = 64
	for _, option := range value.Options(schema) {
		object, ok := option.(*value.Object)
		if !ok || depth > maxDepth || depth > 0 && !value.Same(c.Get(object, "type"), value.String{Text: "object"}) {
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
