package sdk

import (
	"slices"
	"strings"
	"unicode"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/zod"
)

// describe copies the members of a config that describe a tool.
func describe(c *call, definition *value.Object, config value.Value) {
	for _, key := range []string{"title", "description", "annotations", "icons", "_meta"} {
		if v := c.Get(config, key); interp.TypeOf(v) != "undefined" {
			c.Put(definition, key, c.M.Copy(v))
		}
	}
}

// execution says whether a tool may run as a task, where the SDK lists that.
func (s *server) execution(c *call, definition *value.Object, taskSupport string) {
	if s.sender == zod.SDK || taskSupport != "forbidden" {
		execution := c.Object()
		c.Put(execution, "taskSupport", c.String(taskSupport))
		c.Put(definition, "execution", execution)
	}
}

func (s *server) registerTool(c *call, taskSupport string) value.Value {
	config := c.Arg(1)
	if taskSupport != "forbidden" {
		if text, ok := optional(c, c.Get(config, "execution"), "taskSupport").(value.String); ok {
			taskSupport = text.Text
		}
	}
	c.M.HandOut(c.Arg(2))
	return s.register(c, c.Arg(0), func(r *registration) {
		if r.handler.Function = c.Arg(2); taskSupport != "forbidden" {
			r.handler.Function = optional(c, r.handler.Function, "createTask")
		}
		s.execution(c, r.definition, taskSupport)
		describe(c, r.definition, config)
		for _, key := range []string{"inputSchema", "outputSchema"} {
			r.setSchema(c, key, c.Get(config, key))
		}
	})
}

// tool takes a name, then an optional description, shape and annotations, and a callback.
func (s *server) tool(c *call) value.Value {
	c.M.HandOut(c.Args...)
	return s.register(c, c.Arg(0), func(r *registration) {
		r.handler.Function = c.Arg(max(len(c.Args)-1, 1))
		s.execution(c, r.definition, "forbidden")
		input := c.Undefined()
		var middle []value.Value
		if c.Rest != nil {
			input = c.Rest
		} else if len(c.Args) > 2 {
			middle = c.Args[1 : len(c.Args)-1]
		}
		if len(middle) > 0 && isDescription(c, middle) {
			c.Put(r.definition, "description", middle[0])
			middle = middle[1:]
		}
		if len(middle) > 0 && !isAnnotations(middle[0]) {
			input, middle = middle[0], middle[1:]
		}
		if len(middle) > 0 {
			c.Put(r.definition, "annotations", c.M.Copy(middle[0]))
		}
		if _, isSchema := input.(*zod.Schema); isSchema {
			input = listing.BrokenTool(c.At, "tool() takes a raw shape, and drops or refuses a zod schema; pass its .shape, or use registerTool")
		}
		r.setSchema(c, "inputSchema", input)
	})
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
