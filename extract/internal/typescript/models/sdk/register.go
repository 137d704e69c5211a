package sdk

import (
	"slices"
	"strings"
	"unicode"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/zod"
	"audit/internal/source"
)

// A registration is a tool of a server, and the handle that registering returns.
type registration struct {
	server     *server
	definition *value.Object
	// enabled is true, false, or null once the tool is removed.
	enabled *value.Cell
	// unsure marks a tool that only code which may be dead has registered.
	unsure bool
}

func (s *server) register(c *call, definition *value.Object) *registration {
	r := &registration{server: s, definition: definition, enabled: c.M.Heap.NewCell(c.Bool(true)), unsure: s.library.Unsure != nil}
	c.M.Progress()
	for _, option := range value.Options(s.current.Get()) {
		if list, ok := option.(*value.Array); ok {
			list.Append(c.M.Heap, value.Item{Value: r})
		} else {
			c.M.Escape(s, value.UnknownOf(option))
		}
	}
	return r
}

// schema converts a tool's input or output as the server's library does.
func (s *server) schema(c *call, v value.Value, output bool) value.Value {
	return c.M.Each(v, func(v value.Value) value.Value {
		if _, plain := v.(*jsonSchema); plain {
			return v
		}
		return zod.ToolSchema(c.M, v, s.sender, output, c.At)
	})
}

// describe copies the members of a config that describe a tool.
func describe(c *call, definition *value.Object, config value.Value) {
	for _, key := range []string{"title", "description", "annotations", "icons", "_meta"} {
		if v := c.Get(config, key); interp.TypeOf(v) != "undefined" {
			c.Put(definition, key, c.M.Copy(v))
		}
	}
}

func (s *server) newDefinition(c *call, taskSupport string) *value.Object {
	definition := c.Object()
	c.Put(definition, "name", c.Arg(0))
	if s.sender == zod.SDK || taskSupport != "forbidden" {
		execution := c.Object()
		c.Put(execution, "taskSupport", c.String(taskSupport))
		c.Put(definition, "execution", execution)
	}
	return definition
}

func (s *server) registerTool(c *call, taskSupport string) value.Value {
	config := c.Arg(1)
	if taskSupport != "forbidden" {
		if execution, ok := c.Get(config, "execution").(*value.Object); ok {
			if text, ok := c.Get(execution, "taskSupport").(value.String); ok {
				taskSupport = text.Text
			}
		}
	}
	definition := s.newDefinition(c, taskSupport)
	describe(c, definition, config)
	c.Put(definition, "inputSchema", s.schema(c, c.Get(config, "inputSchema"), false))
	c.Put(definition, "outputSchema", s.schema(c, c.Get(config, "outputSchema"), true))
	return s.register(c, definition)
}

// tool takes a name, then an optional description, shape and annotations, and a callback.
func (s *server) tool(c *call) value.Value {
	definition, input := s.newDefinition(c, "forbidden"), c.Undefined()
	var middle []value.Value
	if c.Rest != nil {
		input = c.Rest
	} else if len(c.Args) > 2 {
		middle = c.Args[1 : len(c.Args)-1]
	}
	if len(middle) > 0 && isDescription(c, middle) {
		c.Put(definition, "description", middle[0])
		middle = middle[1:]
	}
	if len(middle) > 0 && !isAnnotations(middle[0]) {
		input, middle = middle[0], middle[1:]
	}
	if len(middle) > 0 {
		c.Put(definition, "annotations", c.M.Copy(middle[0]))
	}
	c.Put(definition, "inputSchema", s.schema(c, input, false))
	return s.register(c, definition)
}

// isDescription reports whether the first of the optional arguments is text. An unknown is,
// if a shape follows it or it is written as a template.
func isDescription(c *call, args []value.Value) bool {
	for _, option := range value.Options(args[0]) {
		if _, ok := option.(value.String); ok {
			return true
		}
	}
	_, unknown := args[0].(*value.Unknown)
	return unknown && (len(args) > 1 && !isAnnotations(args[1]) || startsWithText(c))
}

// startsWithText reports whether a call's second argument is written starting with a quote, or as a tagged template.
func startsWithText(c *call) bool {
	_, second, _ := strings.Cut(c.At.Text(), ",")
	second = strings.TrimLeftFunc(strings.TrimSpace(second), unicode.IsLetter)
	return strings.IndexAny(second, "`'\"") == 0 && !strings.Contains(c.Text(0), ",")
}

func isAnnotations(v value.Value) bool {
	object, ok := v.(*value.Object)
	return ok && len(object.Entries()) > 0 && !zod.IsSchemaOrShape(v) && object.Rest() == nil &&
		!slices.ContainsFunc(object.Entries(), func(entry value.Entry) bool {
			isHint := slices.Contains([]string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"}, entry.Key.Text)
			return !isHint && interp.TypeOf(entry.Value) == "object"
		})
}

func (r *registration) Span() source.Span { return r.definition.At }

// Member implements interp.Getter.
func (r *registration) Member(_ *interp.Machine, key value.String) value.Value {
	setter := func(state value.Value) value.Value {
		return interp.Func(func(c *call) value.Value {
			r.enabled.Set(c.M.Heap, state)
			return c.Undefined()
		})
	}
	switch key.Text {
	case "enable", "disable":
		return setter(value.Bool{True: key.Text == "enable"})
	case "remove":
		return setter(value.Null{})
	case "enabled":
		return r.enabled.Get()
	case "update":
		return interp.Func(r.update)
	}
	return nil
}

// SetMember implements interp.Setter.
func (r *registration) SetMember(m *interp.Machine, key value.String, v value.Value) {
	c := &call{M: m, At: key.At}
	switch key.Text {
	case "enabled":
		r.enabled.Set(m.Heap, v)
	case "inputSchema", "paramsSchema":
		c.Put(r.definition, "inputSchema", r.server.schema(c, v, false))
	case "outputSchema":
		c.Put(r.definition, key.Text, r.server.schema(c, v, true))
	case "name", "title", "description", "annotations", "_meta":
		if _, removes := v.(value.Null); removes && key.Text == "name" {
			r.enabled.Set(m.Heap, v)
		} else {
			c.Put(r.definition, key.Text, m.Copy(v))
		}
	}
}

func (r *registration) update(c *call) value.Value {
	entries, rest := c.M.Entries(c.Arg(0))
	for _, entry := range slices.Clone(entries) {
		if interp.TypeOf(entry.Value) != "undefined" {
			c.M.When(entry.If, func() { r.SetMember(c.M, entry.Key, entry.Value) })
		}
	}
	if rest != nil {
		c.Put(r.definition, "inputSchema", rest)
		r.enabled.Set(c.M.Heap, rest)
	}
	return c.Undefined()
}
