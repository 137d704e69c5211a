package tests

import (
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/testcalls"
	"audit/extract/internal/typescript/interp"
	"audit/internal/source"
)

// installLibraries adds models of the SDKs and of zod that keep the handlers, and nothing of
// the schemas. A file may build its server once per test, and the surface has the schemas already.
func (r *run) installLibraries() {
	class := &interp.Namespace{Name: "a server", New: interp.Func(func(c *call) value.Value {
		s := &server{c.At, c.Object(), c.Object(), map[string]value.Value{}}
		s.handlers.Open(c.M.Heap, c.Unknownf("it is one of the SDK's own request handlers"))
		return s
	})}
	sdk := interp.NewNamespace("the SDK", members{
		"McpServer": class, "Server": class, "FastMCP": class, "CallToolRequestSchema": value.String{Text: testcalls.CallMethod},
	})
	sdk.Other = func(key value.String) value.Value {
		if strings.HasSuffix(key.Text, "RequestSchema") {
			return key
		}
		return nil
	}
	for _, name := range []string{"@modelcontextprotocol/sdk", "@modelcontextprotocol/server", "@modelcontextprotocol/core", "fastmcp"} {
		r.m.Packages[name] = func(*interp.Machine, interp.Import) value.Value { return sdk }
	}
	r.m.Packages["zod"] = func(*interp.Machine, interp.Import) value.Value { return anySchema{} }
}

// A server keeps what is registered on it where the SDK's does, since tests look there.
type server struct {
	at              source.Span
	tools, handlers *value.Object
	assigned        map[string]value.Value
}

func (s *server) Span() source.Span { return s.at }

// SetMember implements interp.Setter.
func (s *server) SetMember(_ *interp.Machine, key value.String, v value.Value) {
	s.assigned[key.Text] = v
}

// Member implements interp.Getter.
func (s *server) Member(_ *interp.Machine, key value.String) value.Value {
	if s.assigned[key.Text] != nil {
		return s.assigned[key.Text]
	}
	switch key.Text {
	case "server":
		return s
	case "_registeredTools":
		return s.tools
	case "_requestHandlers":
		return interp.NewNamespace("the request handlers",
			members{"get": interp.Func(func(c *call) value.Value { return c.M.Index(s.handlers, c.Arg(0), c.At) })})
	case "tool", "registerTool":
		return interp.Func(s.register)
	case "setRequestHandler":
		return interp.Func(func(c *call) value.Value {
			if _, isKnown := c.Arg(0).(value.String); isKnown {
				c.M.Set(s.handlers, c.Arg(0), c.Arg(1))
			}
			return c.Undefined()
		})
	case "then":
		return value.Undefined{}
	}
	if strings.HasPrefix(key.Text, "_") {
		return nil
	}
	return interp.Func(func(c *call) value.Value { return c.Unknownf("it depends on the client or the session") })
}

func (s *server) register(c *call) value.Value {
	tool := c.Object()
	tool.Open(c.M.Heap, c.Unknownf("of a registered tool, only the handler is followed in tests"))
	for _, key := range []string{"handler", "callback"} {
		c.Put(tool, key, c.Arg(max(len(c.Args)-1, 1)))
	}
	c.M.Set(s.tools, c.Arg(0), tool)
	return tool
}

// anySchema stands for zod and all that is made with it. Parsing gives the input, since a default is not sent by the test.
type anySchema struct{}

func (anySchema) Span() source.Span { return source.Span{} }

// Invoke implements interp.Callable.
func (s anySchema) Invoke(*call) value.Value { return s }

// Member implements interp.Getter.
func (s anySchema) Member(_ *interp.Machine, key value.String) value.Value {
	switch key.Text {
	case "parse", "parseAsync":
		return interp.Func(func(c *call) value.Value { return c.Arg(0) })
	case "safeParse", "safeParseAsync":
		return interp.Func(func(c *call) value.Value {
			result := c.Object()
			result.Open(c.M.Heap, c.Unknownf("whether this value is valid is not evaluated"))
			c.Put(result, "data", c.Arg(0))
			return result
		})
	case "options", "_def", "_zod", "def", "description":
		return value.Unknownf(key.At, "the parts of a schema are not followed in tests")
	case "then":
		return value.Undefined{}
	}
	return s
}
