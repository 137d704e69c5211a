package sdk

import (
	"cmp"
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
	// madeIn is the round of a repeated callback that made the server, or nil.
	madeIn *eval.Iteration
	// unsure marks a server that only code which may be dead has made.
	unsure bool

	// current holds the array of tools that registrations go to. Each connect
	// starts a new one, which the paths that never got that far do not have.
	// So a start-up guard makes nothing conditional.
	current   *value.Cell
	first     *value.Array
	connected []*value.Array

	handlers []handler
	// listedAtConnect holds what the handlers answered then, if paths had split.
	listedAtConnect *jsontree.Node
	onInitialized   []handler

	// added holds the names that addTool was given, on any path.
	added map[string]bool
	// assigned holds the members that the project has set.
	assigned *value.Object
	// witness loses its trust when unknown code gets the server.
	witness *value.Object
}

// A handler is a function, and the condition on which the server got it.
type handler struct {
	fn    value.Value
	setIf *value.Unknown
	// isSet tells on each path whether it has set the handler.
	isSet *value.Cell
}

func (l *Library) newServer(m *interp.Machine, at source.Span, sender zod.Sender) *server {
	s := &server{
		library: l, at: at, sender: sender, madeIf: m.Heap.Cause(), madeIn: m.Iteration(), unsure: l.Unsure != nil,
		first: m.Heap.NewArray(at), assigned: m.Heap.NewObject(at), added: map[string]bool{},
	}
	s.current = m.Heap.NewCell(s.first)
	m.Heap.Aside(func() { s.witness = m.Heap.NewObject(at) })
	m.Heap.Budget.Work(serverCost)
	m.Progress()
	l.servers = append(l.servers, s)
	return s
}

// serverCost is what a server counts in steps, since each is listed in the end.
const serverCost = 2000

func (s *server) Span() source.Span { return s.at }

// Held implements value.Holder.
func (s *server) Held() []value.Value { return []value.Value{s.witness} }

// SetMember implements interp.Setter.
func (s *server) SetMember(m *interp.Machine, key value.String, v value.Value) {
	s.assigned.Set(m.Heap, key, v)
	switch {
	case key.Text == "oninitialized":
		s.onInitialized = append(s.onInitialized, s.handler(m, v))
	case key.Text == fallbackMember && len(s.handlers)+len(s.first.Items()) == 0 && strings.Contains(v.Span().Text(), listMethod):
		s.handlers = append(s.handlers, s.handler(m, interp.Func(func(c *call) value.Value {
			request := c.Object()
			c.Put(request, "method", c.String(listMethod))
			request.Open(c.M.Heap, value.UnknownOf(c.Arg(0)))
			return c.M.Call(v.Span(), v, s, request, c.Arg(1))
		})))
	}
}

func (s *server) handler(m *interp.Machine, fn value.Value) handler {
	h := handler{fn: fn, setIf: s.library.Unsure}
	if cause := m.Heap.Cause(); cause != s.madeIf {
		h.setIf = cmp.Or(h.setIf, cause)
	}
	m.Heap.Aside(func() { h.isSet = m.Heap.NewCell(value.Bool{}) })
	h.isSet.Set(m.Heap, value.Bool{True: true})
	return h
}

// Member implements interp.Getter.
func (s *server) Member(m *interp.Machine, key value.String) value.Value {
	entry, assigned := s.assigned.Lookup(key.Text)
	if assigned && entry.If == nil {
		return entry.Value
	}
	own := s.method(key.Text)
	switch {
	case own != nil:
	case key.Text == "server" || key.Text == "experimental" || key.Text == "tasks":
		own = s
	case strings.HasPrefix(key.Text, "_"):
		own = m.PartOf(s, value.Unknownf(key.At, "the inner member %s of a server is not modelled", key.Text))
	case isHarmless(key.Text):
		own = interp.Func(func(c *call) value.Value { return c.Unknownf("it depends on the client or the session") })
	default:
		own = value.Unknownf(key.At, "the member %s of a server is not modelled", key.Text)
	}
	return m.Heap.Either(own, entry.Value, entry.If)
}

// isHarmless reports whether a name is that of a method which leaves the tools alone.
func isHarmless(name string) bool {
	return slices.ContainsFunc([]string{
		"register", "resource", "prompt", "send", "set", "get", "create", "list", "request", "notif", "elicit",
		"ping", "is", "add", "remove", "assert", "close", "stop", "embedded",
	}, func(verb string) bool { return strings.HasPrefix(name, verb) })
}

// method returns a method that bears on the tools, or nil.
func (s *server) method(name string) value.Value {
	switch name {
	case "tool":
		return interp.Func(s.tool)
	case "registerTool":
		return interp.Func(func(c *call) value.Value { return s.registerTool(c, "forbidden") })
	case "registerToolTask":
		return interp.Func(func(c *call) value.Value { return s.registerTool(c, "required") })
	case "addTool":
		return interp.Func(func(c *call) value.Value { return s.addTool(c, c.Arg(0)) })
	case "addTools":
		return interp.Func(s.addTools)
	case "removeTool", "removeTools":
		return interp.Func(s.removeTools)
	case "setRequestHandler":
		return interp.Func(s.setRequestHandler)
	case "connect", "start":
		return builtin.Async(s.connect)
	case "on", "once":
		return interp.Func(func(c *call) value.Value {
			c.M.Later(c.Arg(1), c.Unknownf("whether this event occurs is not known"))
			return s
		})
	}
	return nil
}

func (s *server) setRequestHandler(c *call) value.Value {
	if !slices.ContainsFunc(value.Options(c.Arg(0)), func(request value.Value) bool { return isListRequest(c, request) }) {
		return c.Undefined()
	}
	c.M.Progress()
	h := s.handler(c.M, c.Arg(len(c.Args)-1))
	if s != s.library.standIn && h.setIf == nil {
		s.handlers = nil
	}
	s.handlers = append(s.handlers, h)
	return c.Undefined()
}

// isListRequest knows the request by its name, or by the look of a schema that is not the SDK's.
func isListRequest(c *call, request value.Value) bool {
	if text, ok := request.(value.String); ok {
		return text.Text == listMethod
	}
	first, _, _ := strings.Cut(c.At.Text(), ",")
	_, unknown := request.(*value.Unknown)
	return strings.Contains(first, "ListToolsRequest") || strings.Contains(first, listMethod) || !unknown && strings.Contains(request.Span().Text(), listMethod)
}

func (s *server) connect(c *call) value.Value {
	m := c.M
	items, rest := m.Items(s.current.Get(), s.at)
	list := m.NewList(s.at, slices.Clone(items), rest)
	s.current.Set(m.Heap, list)
	s.connected = append(s.connected, list)
	// A condition that the connecting shares is a start-up guard.
	for _, handlers := range [][]handler{s.handlers, s.onInitialized} {
		for i, h := range handlers {
			if h.setIf != s.library.Unsure && interp.IsTruthy(h.isSet.Get()) {
				handlers[i].setIf = nil
			}
		}
	}
	if m.Split() && len(s.handlers) > 0 && !s.library.nothingSure[s.at] {
		m.Peek(func() { s.listedAtConnect = listing.Either(s.listedAtConnect, s.handled(m, m.Async), c.At) })
		tools := s.listedAtConnect.Elements()
		s.library.nothingSure[s.at] = len(tools) > 0 && !slices.ContainsFunc(tools, func(tool *jsontree.Node) bool { return !tool.Conditional })
	}
	return c.Undefined()
}
