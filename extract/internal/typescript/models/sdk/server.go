package sdk

import (
	"slices"
	"strings"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/builtin"
	"audit/extract/internal/typescript/models/zod"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// A server is an McpServer with the Server inside it, or a FastMCP.
type server struct {
	library *Library
	at      source.Span
	sender  zod.Sender
	// madeIf is the unknown condition on which the server was made, or nil.
	madeIf *value.Unknown
	// madeIn is the iteration of a repeated callback that made the server, or nil.
	madeIn *eval.Iteration
	// isLate marks a server that code after start-up has made.
	isLate bool

	// registry holds the *registry that registrations go to. Each connect starts a new one, which the
	// paths that never got that far do not have. So a start-up guard makes nothing conditional.
	registry  *value.Cell
	first     *registry
	connected []*registry
	// connectedBy is the module whose top level first connected the server, or nil.
	connectedBy *interp.Module
	// These cells hold a boolean on each path.
	offersTools, listsOwnTools, isConnected *value.Cell

	// closedBy holds, on each path that has connected, null or the unknown of a close that came before any client could.
	closedBy *value.Cell
	// waitsAtConnect is the machine's count of awaits at the last connect.
	waitsAtConnect int

	handlers []handler
	// ownHandler is the handler of tools/list that an McpServer sets for itself.
	ownHandler value.Value
	// listedAtConnect holds what the handlers answered then, if paths had split.
	listedAtConnect *jsontree.Node
	onInitialized   []handler
	// middleware and transports may change the list on its way out.
	middleware, transports []value.Value

	// assigned holds the members that the project has set.
	assigned *value.Object
	// escapeSentinel escapes when unknown code gets the server.
	escapeSentinel *value.Object
}

func (l *Library) newServer(m *interp.Machine, at source.Span, sender zod.Sender) *server {
	s := &server{
		library: l, at: at, sender: sender, madeIf: m.Heap.Cause(), madeIn: m.Iteration(), isLate: l.Later != nil,
		first: newRegistry(m, at), assigned: m.Heap.NewObject(at),
		offersTools: m.Heap.NewCell(value.Bool{True: true}), listsOwnTools: m.Heap.NewCell(value.Bool{}), isConnected: m.Heap.NewCell(value.Bool{}),
	}
	s.closedBy = m.Heap.NewCell(value.Undefined{})
	s.registry, s.ownHandler = m.Heap.NewCell(s.first), interp.Func(s.listOwnTools)
	m.Heap.BeforeSplits(func() { s.escapeSentinel = m.Heap.NewObject(at) })
	m.Heap.Budget.Work(serverCost)
	m.Progress()
	l.servers = append(l.servers, s)
	return s
}

// serverCost is what a server counts in steps, since each is listed in the end.
const serverCost = 2000

// configure reads the options of the constructor.
func (s *server) configure(c *call, isLowLevel bool) {
	if s.sender >= zod.FastMCP || s.library.predatesCapabilities(c.M, s.at.File) {
		return
	}
	offers := optional(c, optional(c, c.Arg(1), "capabilities"), "tools")
	if s.offersTools.Set(c.M.Heap, offers); !isLowLevel && s.sender == zod.SDK2 {
		s.listsOwnTools.Set(c.M.Heap, offers)
	}
	if s.sender == zod.SDK2 {
		s.installExtensions(c, optional(c, c.Arg(1), "extensions"))
	}
}

// optional reads a member as "?." does.
func optional(c *call, v value.Value, key string) value.Value {
	return c.M.Each(v, func(v value.Value) value.Value {
		if interp.IsNullish(v) {
			return v
		}
		return c.Get(v, key)
	})
}

// isSet and isUnset report whether a flag is so on every path that leads here.
func isSet(m *interp.Machine, flag *value.Cell) bool { return interp.IsTruthy(m.Heap.ReadCell(flag)) }

func isUnset(m *interp.Machine, flag *value.Cell) bool {
	truth, unknown := interp.Truth(m.Heap.ReadCell(flag))
	return !truth && unknown == nil
}

// fail records that the SDK throws. Evaluation goes on, so that the tools can still be shown.
func (s *server) fail(c *call, message string) {
	if l := s.library; l.Fault == nil && l.Later == nil && s != l.standIn && s.sender < zod.FastMCP && !c.M.Ended() {
		l.Fault = listing.StartUpFails(c.At, "the SDK throws here, since "+message)
	}
}

func (s *server) Span() source.Span { return s.at }

// Held implements value.Holder.
func (s *server) Held() []value.Value { return []value.Value{s.escapeSentinel} }

// internals are the private members through which the SDK makes its list.
func internals() []string {
	return []string{"_registeredTools", "_createRegisteredTool", "setToolRequestHandlers", "_onrequest"}
}

// SetMember implements interp.Setter.
func (s *server) SetMember(m *interp.Machine, key value.String, v value.Value) {
	s.assigned.Set(m.Heap, key, v)
	switch {
	case key.Text == "oninitialized":
		s.onInitialized = append(s.onInitialized, s.newHandler(m, v))
	case key.Text == fallbackMember:
		s.setFallback(m, v)
	case slices.Contains(internals(), key.Text):
		s.markPatched(m, key)
	}
}

func (s *server) markPatched(m *interp.Machine, key value.String) {
	m.Escape(s, value.Unknownf(key.At, "the SDK's private %s is replaced here, which is not followed", key.Text))
}

// Member implements interp.Getter.
func (s *server) Member(m *interp.Machine, key value.String) value.Value {
	entry, assigned := s.assigned.Lookup(key.Text)
	if assigned && entry.If == nil {
		return entry.Value
	}
	shared, inherited := s.library.serverPrototype.Lookup(key.Text)
	var own value.Value
	switch name := key.Text; {
	case inherited && s.library.serverPrototype.Escaped() != nil:
		m.Escape(s, s.library.serverPrototype.Escaped())
		fallthrough
	case inherited:
		own = shared.Value
	case name == "server" || name == "experimental" || name == "tasks":
		own = s
	case name == "transport" && len(s.transports) == 1 && isSet(m, s.isConnected):
		own = s.transports[0]
	case name == "__proto__":
		own = s.library.serverPrototype
	case name == "constructor":
		own = s.library.serverClass("McpServer", s.sender)
	case name == "_requestHandlers":
		own = s.requestHandlers()
	case strings.HasPrefix(name, "_"):
		own = m.PartOf(s, value.Unknownf(key.At, "the private member %s of a server is not modelled", name))
	case name == "close" || name == "stop":
		own = interp.Func(s.close)
	case leavesToolsAlone(name):
		own = interp.Func(func(c *call) value.Value {
			c.M.HandOut(c.Args...)
			return c.Unknownf("it depends on the client or the session")
		})
	default:
		own = value.Unknownf(key.At, "the member %s of a server is not modelled", name)
	}
	return m.Heap.Either(own, entry.Value, entry.If)
}

// IsHarmless implements interp.Guarded. Code that registers tools is never skipped, so it need not be told apart here.
func (*server) IsHarmless(path []string) bool { return leavesToolsAlone(path[len(path)-1]) }

// leavesToolsAlone knows the other methods of the libraries' servers by their verbs.
func leavesToolsAlone(name string) bool {
	return slices.ContainsFunc([]string{
		"register", "resource", "prompt", "send", "set", "get", "create", "list", "request", "notif", "elicit",
		"ping", "is", "add", "remove", "assert", "close", "stop", "embedded",
	}, func(verb string) bool { return strings.HasPrefix(name, verb) })
}

// serverPrototype returns the methods that bear on the tools. Each finds its server as "this".
func serverPrototype(m *interp.Machine) *value.Object {
	prototype := m.Heap.NewObject(source.Span{})
	for _, name := range []string{
		"tool", "registerTool", "registerToolTask", "addTool", "addTools", "removeTool", "removeTools",
		"setRequestHandler", "removeRequestHandler", "registerCapabilities", "use", "connect", "start", "on", "once",
	} {
		prototype.Set(m.Heap, value.String{Text: name}, interp.Func(func(c *call) value.Value {
			return c.M.Each(c.This, func(this value.Value) value.Value {
				if s := serverBehind(c, this); s != nil {
					return s.method(name)(c)
				}
				return c.M.Apply(c.Unknownf("%s is called on a value that is not known to be a server", name), c)
			})
		}))
	}
	return prototype
}

// serverBehind returns the server that a value is, extends or stands for as a proxy, or nil.
func serverBehind(c *call, v value.Value) *server {
	s, ok := c.M.Base(v).(*server)
	if !ok && !interp.IsNullish(v) {
		s, _ = c.Get(v, "tasks").(*server)
	}
	return s
}

// method returns one of the methods of serverPrototype.
func (s *server) method(name string) func(*call) value.Value {
	switch name {
	case "tool":
		return s.tool
	case "registerTool":
		return func(c *call) value.Value { return s.registerTool(c, "forbidden") }
	case "registerToolTask":
		return func(c *call) value.Value { return s.registerTool(c, "required") }
	case "addTool":
		return func(c *call) value.Value { return s.addTool(c, c.Arg(0)) }
	case "addTools":
		return s.addTools
	case "removeTool", "removeTools":
		return s.removeTools
	case "setRequestHandler":
		return s.setRequestHandler
	case "removeRequestHandler":
		return s.removeRequestHandler
	case "registerCapabilities":
		return s.registerCapabilities
	case "use":
		return s.use
	case "connect", "start":
		return func(c *call) value.Value { return c.M.Apply(builtin.Async(s.connect), c) }
	}
	return func(c *call) value.Value {
		c.M.Later(c.Arg(1), c.Unknownf("whether this event occurs is not known"))
		return s
	}
}

func (s *server) registerCapabilities(c *call) value.Value {
	if offers := optional(c, c.Arg(0), "tools"); !interp.IsNullish(offers) {
		s.offersTools.Set(c.M.Heap, offers)
	}
	return c.Undefined()
}
