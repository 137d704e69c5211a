// Package sdk models the libraries that MCP servers are built with: both
// versions of the official SDK, and fastmcp. It records the servers that a
// program makes, and tells what each would answer to tools/list.
package sdk

import (
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/builtin"
	"audit/extract/internal/typescript/models/zod"
	"audit/internal/source"
)

type (
	call    = interp.Call
	members = interp.Members
)

// listMethod is the protocol's name for the request. It also stands for ListToolsRequestSchema.
const listMethod = "tools/list"

// fallbackMember is the member of a server that answers the requests which have no handler.
const fallbackMember = "fallbackRequestHandler"

// A Library holds the servers of one machine.
type Library struct {
	Definer
	servers []*server
	// standIn takes the registrations on values that are not known, but are used as servers.
	standIn *server
	// nothingSure marks the places whose servers listed only conditional tools when they connected, and need not be asked again.
	nothingSure map[source.Span]bool
	// Unsure, while it is set, makes new servers and registrations conditional.
	Unsure *value.Unknown
}

// Install adds the models to a machine.
func Install(m *interp.Machine) *Library {
	l := &Library{nothingSure: map[source.Span]bool{}}
	l.standIn = l.newServer(m, source.Span{}, zod.SDK)
	m.Packages[sdkPackage] = func(m *interp.Machine, from interp.Import) value.Value {
		if sender := l.sender(m, from.From); sender == zod.EarlySDK {
			return l.official(sender)
		}
		return l.official(zod.SDK)
	}
	m.Packages[sdk2Package] = func(*interp.Machine, interp.Import) value.Value { return l.official(zod.SDK2) }
	m.Packages["@modelcontextprotocol/core"] = m.Packages[sdk2Package]
	m.Packages[fastMCPPackage] = func(*interp.Machine, interp.Import) value.Value {
		return interp.NewNamespace(fastMCPPackage, members{"FastMCP": l.serverClass("FastMCP", zod.FastMCP)})
	}
	m.Packages["@modelcontextprotocol/ext-apps"] = func(*interp.Machine, interp.Import) value.Value {
		return interp.NewNamespace("ext-apps", members{
			"registerAppResource": builtin.Nothing(),
			"registerAppTool": interp.Func(func(c *call) value.Value {
				args, rest := c.All(1)
				return c.M.Each(c.Arg(0), func(target value.Value) value.Value {
					if value.UnknownOf(target) != nil {
						target = l.standInAt(c)
					}
					return c.M.Apply(c.Get(target, "registerTool"), c.With(target, args, rest))
				})
			}),
		})
	}
	m.OnUnknownCall = l.duckTyped
	return l
}

func (l *Library) official(sender zod.Sender) value.Value {
	return interp.NewNamespace("the SDK", members{
		"McpServer":              l.serverClass("McpServer", sender),
		"Server":                 l.serverClass("Server", sender),
		"ListToolsRequestSchema": value.String{Text: listMethod},
		"ToolSchema":             interp.NewNamespace("ToolSchema", members{"parse": interp.Func(func(c *call) value.Value { return c.M.Copy(c.Arg(0)) })}),
		"completable":            interp.Func(func(c *call) value.Value { return c.Arg(0) }),
		"fromJsonSchema":         interp.Func(func(c *call) value.Value { return &jsonSchema{c.M.Copy(c.Arg(0))} }),
		"normalizeObjectSchema":  interp.Func(zod.ObjectSchema),
		"toJsonSchemaCompat": interp.Func(func(c *call) value.Value {
			return zod.Convert(c, sender, isOutput(c))
		}),
	})
}

func (l *Library) serverClass(name string, sender zod.Sender) value.Value {
	return &interp.Namespace{
		Name:        name,
		New:         interp.Func(func(c *call) value.Value { return l.newServer(c.M, c.At, sender) }),
		HasInstance: func(v value.Value) bool { _, ok := v.(*server); return ok },
	}
}

// A jsonSchema is a JSON Schema that was wrapped for the SDK.
type jsonSchema struct{ schema value.Value }

func (j *jsonSchema) Span() source.Span { return j.schema.Span() }

// JSON implements value.Exporter.
func (j *jsonSchema) JSON() value.Value { return j.schema }

func (l *Library) standInAt(c *call) *server {
	l.standIn.at, l.standIn.sender = l.standIn.at.Or(c.At), l.sender(c.M, c.At.File)
	return l.standIn
}

// duckTyped takes an unknown value for a server when it is used as one.
func (l *Library) duckTyped(name string, c *call) value.Value {
	_, onUnknown := c.M.Base(c.This).(*value.Unknown)
	first, firstIsObject := c.Arg(0).(*value.Object)
	switch name {
	case "wrapMcpServerWithSentry": // it times the handlers, and returns the server
		return c.Arg(0)
	case "createMcpHandler": // it serves a server as it is
		if _, isServer := c.M.Base(c.Arg(0)).(*server); isServer {
			return c.Unknownf("it is a handler of requests")
		}
		return l.setUp(c)
	case "tool", "registerTool", "registerToolTask":
		onUnknown = onUnknown && !firstIsObject && (len(c.Args) >= 2 || c.Rest != nil)
	case "addTool":
		onUnknown = onUnknown && firstIsObject && !interp.IsNullish(c.Get(first, "execute"))
	case "setRequestHandler":
	default:
		return l.setUp(c)
	}
	if !onUnknown {
		return nil
	}
	return c.M.Apply(l.standInAt(c).method(name), c)
}

// setUp answers a call such as createHandler(server => server.tool(...)), whose callback surely runs.
func (l *Library) setUp(c *call) value.Value {
	callback, ok := c.Arg(0).(*interp.Function)
	if !ok || !strings.Contains(strings.ToLower(callback.FirstParameter()), "server") || c.M.Entered(callback) {
		return nil
	}
	if _, isMethod := c.This.(*value.Unknown); isMethod {
		return nil
	}
	c.M.Call(c.At, callback, nil, c.Unknownf("it is what this function passes to its callback"))
	return c.Unknownf("it is the result of a function that is not modelled")
}

// Registers reports whether source text seems to give a server tools.
func Registers(text string) bool {
	return interp.ContainsAny(text, ".registerTool", ".tool(", ".tool<", ".addTool", "registerAppTool(") ||
		interp.ContainsAny(text, "setRequestHandler", fallbackMember) && interp.ContainsAny(text, "ListToolsRequestSchema", listMethod)
}

// MakesServer reports whether source text seems to make a server.
func MakesServer(text string) bool {
	// Capitals are rare, so the first search of each pair is quick.
	return strings.Contains(text, "McpServer") && interp.ContainsAny(text, "new McpServer", "extends McpServer", ".McpServer(") ||
		strings.Contains(text, "FastMCP") && interp.ContainsAny(text, "new FastMCP", "extends FastMCP") ||
		strings.Contains(text, "@modelcontextprotocol/") && interp.ContainsAny(text, "new Server", "extends Server")
}

// isOutput reports whether the options of toJsonSchemaCompat ask for the schema of a result.
func isOutput(c *call) bool {
	return c.Has(1) && value.Same(c.Get(c.Arg(1), "pipeStrategy"), value.String{Text: "output"})
}
