// Package sdk models the libraries that MCP servers are built with: both
// versions of the official SDK, and fastmcp. It records the servers that a
// program makes, and tells what each would answer to tools/list.
package sdk

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/builtin"
	"audit/extract/internal/typescript/models/zod"
	"audit/internal/jsontree"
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
	// registrations and callHandlers are those of all servers.
	registrations []*registration
	callHandlers  []value.Value
	// connections counts the calls that connected one of them.
	connections int
	// standIn takes the registrations on values that are not known, but are used as servers.
	standIn *server
	// serverPrototype and transportPrototype hold the methods that the classes share, which a program may replace.
	serverPrototype, transportPrototype *value.Object
	lastTransport                       *transport
	// onlyConditional marks the places whose servers listed only conditional tools when they connected, and need not be asked again.
	onlyConditional map[source.Span]bool
	// conversions holds what schemas convert to, for the list that is being made.
	conversions map[conversion]*jsontree.Node

	// wire is set while a list is sent through the project's own output code.
	wire *wire
	// nativeStringify and nativeWrite are JSON.stringify and process.stdout.write before the program runs.
	nativeStringify, nativeWrite value.Value
	// Later, while it is set, says that the running code comes after start-up, if at all. What it registers is conditional.
	Later *value.Unknown
	// Fault is a use of the SDK at which it certainly throws.
	Fault *value.Unknown
	// LateRegistration is a registration at the top level of a module, on a server that an import of that module has connected.
	LateRegistration source.Span
}

// Install adds the models to a machine.
func Install(m *interp.Machine) *Library {
	l := &Library{onlyConditional: map[source.Span]bool{}, conversions: map[conversion]*jsontree.Node{}}
	l.serverPrototype, l.transportPrototype = serverPrototype(m), transportPrototype(m)
	c := &call{M: m}
	l.nativeStringify, l.nativeWrite = c.Get(m.Globals("JSON"), "stringify"), c.Get(c.Get(m.Globals("process"), "stdout"), "write")
	l.standIn = l.newServer(m, source.Span{}, zod.SDK)
	m.Packages[sdkPackage] = func(m *interp.Machine, from interp.Import) value.Value {
		if sender := l.sender(m, from.From); sender == zod.EarlySDK {
			return l.official(sender)
		}
		return l.official(zod.SDK)
	}
	for _, name := range []string{sdk2Package, "@modelcontextprotocol/core", "@modelcontextprotocol/node"} {
		m.Packages[name] = func(*interp.Machine, interp.Import) value.Value { return l.official(zod.SDK2) }
	}
	m.Packages[fastMCPPackage] = func(*interp.Machine, interp.Import) value.Value {
		return interp.NewNamespace(fastMCPPackage, members{"FastMCP": l.serverClass("FastMCP", zod.FastMCP)})
	}
	for _, name := range handlerPackages() {
		m.Packages[name] = func(*interp.Machine, interp.Import) value.Value {
			return interp.NewNamespace(name, members{"createMcpHandler": interp.Func(l.setUpServer)})
		}
	}
	m.Packages[appsPackage] = func(*interp.Machine, interp.Import) value.Value {
		return interp.NewNamespace("ext-apps", members{"registerAppResource": builtin.Nothing(), "registerAppTool": interp.Func(l.registerAppTool)})
	}
	m.OnUnknownCall = l.duckTyped
	return l
}

func (l *Library) official(sender zod.Sender) value.Value {
	sdk := interp.NewNamespace("the SDK", members{
		"McpServer":              l.serverClass("McpServer", sender),
		"Server":                 l.serverClass("Server", sender),
		"Protocol":               interp.NewNamespace("Protocol", members{"prototype": l.serverPrototype}),
		"serveStdio":             interp.Func(l.serve),
		"createMcpHandler":       interp.Func(l.serve),
		"ListToolsRequestSchema": value.String{Text: listMethod},
		"ToolSchema":             interp.NewNamespace("ToolSchema", members{"parse": interp.Func(func(c *call) value.Value { return c.M.Copy(c.Arg(0)) })}),
		"completable":            interp.Func(func(c *call) value.Value { return c.Arg(0) }),
		"fromJsonSchema":         interp.Func(func(c *call) value.Value { return &jsonSchema{c.M.Copy(c.Arg(0))} }),
		"normalizeObjectSchema":  interp.Func(zod.ObjectSchema),
		"toJsonSchemaCompat": interp.Func(func(c *call) value.Value {
			isOutput := c.Has(1) && value.Same(c.Get(c.Arg(1), "pipeStrategy"), value.String{Text: "output"})
			return zod.Convert(c, sender, isOutput)
		}),
	})
	sdk.Other = func(key value.String) value.Value {
		if !strings.HasSuffix(key.Text, "ServerTransport") {
			return nil
		}
		create := interp.Func(func(c *call) value.Value { return l.newTransport(c, strings.HasPrefix(key.Text, "Stdio")) })
		return &interp.Namespace{Name: key.Text, New: create, Members: members{"prototype": l.transportPrototype}}
	}
	return sdk
}

func (l *Library) serverClass(name string, sender zod.Sender) value.Value {
	return &interp.Namespace{
		Name:    name,
		Members: members{"prototype": l.serverPrototype},
		Holds:   []value.Value{l.serverPrototype},
		New: interp.Func(func(c *call) value.Value {
			s := l.newServer(c.M, c.At, sender)
			s.configure(c, name == "Server")
			return s
		}),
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

func (l *Library) registerAppTool(c *call) value.Value {
	args, rest := c.All(1)
	return c.M.Each(c.Arg(0), func(target value.Value) value.Value {
		if value.UnknownOf(target) != nil {
			target = l.standInAt(c)
		}
		return c.M.Apply(c.Get(target, "registerTool"), c.With(target, args, rest))
	})
}

// duckTyped takes an unknown value for a server when it is used as one.
func (l *Library) duckTyped(name string, c *call) value.Value {
	l.wire.noteUnknownCall(name, c)
	_, onUnknown := c.M.Base(c.This).(*value.Unknown)
	first, firstIsObject := c.Arg(0).(*value.Object)
	switch name {
	case "wrapMcpServerWithSentry": // it times the handlers, and returns the server
		return c.Arg(0)
	case "createMcpHandler":
		return l.serve(c)
	case "tool", "registerTool", "registerToolTask":
		onUnknown = onUnknown && !firstIsObject && (len(c.Args) >= 2 || c.Rest != nil)
	case "addTool":
		onUnknown = onUnknown && firstIsObject && !interp.IsNullish(c.Get(first, "execute"))
	case "setRequestHandler":
	default:
		// A function of a host, as in createHandler(server => server.tool(...)).
		if callback, ok := c.Arg(0).(*interp.Function); ok && !onUnknown && !c.M.Entered(callback) && Registers(callback.Span().Text()) &&
			!MakesServer(callback.Span().Text()) {
			return l.setUpServer(c)
		}
		return nil
	}
	if !onUnknown {
		return nil
	}
	// What such a library makes of its tools is not known, however familiar its methods look.
	if made := value.UnknownOf(c.M.Base(c.This)); made.Origin.Has(jsontree.FromPackage) {
		c.M.Escape(l.standIn, made)
	}
	return l.standInAt(c).method(name)(c)
}

// setUpServer makes a server, lets the callback register its tools, and serves it.
func (l *Library) setUpServer(c *call) value.Value {
	s := l.newServer(c.M, c.At, l.sender(c.M, c.At.File))
	c.M.Await(c.M.Call(c.At, c.Arg(0), nil, s), c.At)
	s.serve(c)
	return c.Unknownf("it is a handler of requests")
}

// serve connects a server, or the one that a factory makes.
func (l *Library) serve(c *call) value.Value {
	m, made := c.M, c.Arg(0)
	if interp.TypeOf(made) == "function" {
		made = m.Await(m.Call(c.At, made, nil, c.Unknownf("it depends on the request")), c.At)
	}
	m.Each(made, func(made value.Value) value.Value {
		if s, ok := m.Base(made).(*server); ok {
			s.serve(c)
		}
		return made
	})
	return c.Unknownf("it is a handler of requests")
}

func handlerPackages() []string { return []string{"mcp-handler", "@vercel/mcp-adapter"} }

// IsModelled reports whether a package that has to do with MCP is understood.
func IsModelled(name string) bool {
	return strings.HasPrefix(name, "@modelcontextprotocol/") || name == fastMCPPackage || slices.Contains(handlerPackages(), name)
}
