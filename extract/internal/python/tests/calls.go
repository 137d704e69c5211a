package tests

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
	"audit/extract/internal/testcalls"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// installServerMethods gives the models of servers and of their tools the methods that only tests call.
func (s *session) installServerMethods() {
	callTool := &interp.Native{Binds: true, Run: func(c *interp.Call) value.Value { return s.callTool(c.Arg(0), c.WithArgs(c.Args[1:]...)) }}
	runTool := &interp.Native{Binds: true, Run: func(c *interp.Call) value.Value {
		return s.callServed(s.Attr(c.Arg(0), "fn"), s.Attr(c.Arg(0), "name"), c.Named(1, "arguments", s.None()))
	}}
	for _, module := range []string{"mcp.server.fastmcp", "fastmcp"} {
		if class, ok := s.Model(module, "FastMCP").(*interp.Class); ok {
			for _, name := range []string{"call_tool", "_call_tool", "_call_tool_mcp", "_mcp_call_tool"} {
				s.Put(class.Attrs, name, callTool)
			}
		}
		if class, ok := s.Model(module, "Tool").(*interp.Class); ok {
			s.Put(class.Attrs, "run", runTool)
		}
	}
}

func (s *session) isServer(v value.Value) bool {
	instance, ok := v.(*interp.Instance)
	return ok && slices.ContainsFunc(instance.Class.MRO, func(class *interp.Class) bool {
		_, servesTools := class.Attrs.Lookup("_handler")
		return class.IsModel && servesTools
	})
}

// A client is whatever the libraries make around a server in the same process: a transport, a client or a session.
type client struct {
	*session
	server value.Value
}

func (*client) Span() source.Span { return source.Span{} }

// Attr implements interp.Getter.
func (k *client) Attr(m *interp.Machine, name string) value.Value {
	switch name {
	case "call_tool", "call_tool_mcp":
		return interp.Func(func(c *interp.Call) value.Value { return k.callTool(k.server, c) })
	case "__aenter__", "__enter__":
		return interp.Func(func(*interp.Call) value.Value { return k })
	case "__aexit__", "__exit__", "__await__":
		return value.Undefined{}
	}
	return m.Unknownf("%s of a client is not modelled", name)
}

func (s *session) onUnknownCall(callee *value.Unknown, name string, c *interp.Call) value.Value {
	origin := s.Origin(callee)
	if result := s.framework(origin, c); result != nil {
		return result
	}
	if result := s.mocking(origin, name, c); result != nil {
		return result
	}
	switch {
	case name == "call_tool" || name == "call_tool_mcp":
		if len(c.All()) > 0 && !strings.Contains(origin, "Mock") && !c.IsDecoration {
			return s.callTool(nil, c)
		}
	case name == "fn" && s.recorder.IsTestCode(s.At):
		s.recorder.Lost(s.At, callee)
		return s.outcome()
	}
	for _, arg := range c.All() {
		if result := s.sendMessage(arg); result != nil {
			return result
		}
		if inner, ok := arg.(*client); ok && strings.Contains(origin, "mcp") {
			return inner
		}
		// The low-level server inside a FastMCP does not know the tools.
		if s.isServer(arg) && strings.Contains(origin, "mcp") {
			return &client{s, arg}
		}
	}
	return nil
}

// sendMessage records a tools/call request that is written by hand, and gives nil for any other value.
func (s *session) sendMessage(v value.Value) value.Value {
	message, ok := v.(*value.Object)
	if !ok || !value.Same(s.Read(message, "method"), value.String{Text: testcalls.CallMethod}) {
		return nil
	}
	params, ok := s.Read(message, "params").(*value.Object)
	if ok && !interp.IsAbsent(s.Read(params, "name")) {
		s.recorder.Record(s.At, s.Read(params, "name"), value.Export(s.Read(params, "arguments")))
	}
	return s.outcome()
}

// callTool answers call_tool(name, arguments). The server is nil if it is not in view.
func (s *session) callTool(server value.Value, c *interp.Call) value.Value {
	arguments := c.Named(1, "arguments", s.None())
	return s.Each(c.Named(0, "name", c.Named(0, "key", s.None())), func(name value.Value) value.Value {
		var handler value.Value
		if known, ok := name.(value.String); ok && server != nil {
			handler = s.finder.Handler(server, known)
		}
		// A server that the test has made, and has not given the tool, refuses the call.
		if handler != nil && interp.IsNone(handler) && s.recorder.IsTestCode(server.Span()) {
			return s.outcome()
		}
		return s.callServed(handler, name, arguments)
	})
}

// callServed records the call of a tool by its name. One for a stand-in goes to that, which may pass it on to a real tool.
func (s *session) callServed(handler, name, arguments value.Value) value.Value {
	at := s.At
	if fn, ok := handler.(*interp.Function); ok {
		code := fn.Unwrapped().Span()
		if s.recorder.IsTestCode(code) {
			call := &interp.Call{Machine: s.Machine, MoreKeywords: s.Unknownf("it is given by the server")}
			if dict, ok := arguments.(*value.Object); ok {
				call.Keywords, _ = s.Entries(dict)
			}
			s.When(call.MoreKeywords, func() { s.Catch(func() { s.Await(s.Apply(fn, call)) }, func(value.Value) {}) })
			return s.outcome()
		}
		// A test may mount a real tool under another name.
		if tools := s.server.tools[code]; len(tools) == 1 && !s.server.dispatchers[code] {
			name = value.String{Text: tools[0], At: name.Span()}
		}
	}
	s.recorder.Record(at, name, value.Export(arguments))
	return s.outcome()
}

// onApply sees each call, and answers for those of the tools' functions.
func (s *session) onApply(callee value.Value, c *interp.Call, run func() value.Value) value.Value {
	fn, ok := callee.(*interp.Function)
	if !ok || fn.Scope.Module.IsModel && fn.Name.Text != "dumps" && fn.Wrapped() == nil {
		return run()
	}
	inner := fn.Unwrapped()
	code := inner.Span()
	if len(c.Args) > 0 && fn.Name.Text == "dumps" {
		if result := s.sendMessage(c.Args[0]); result != nil {
			return result
		}
	}
	switch tools := s.server.tools[code]; {
	case fn.Scope.Module.IsModel || s.recorder.IsTestCode(fn.Span()):
		return run()
	case s.server.dispatchers[code]:
		args := slices.DeleteFunc(c.All(), func(arg value.Value) bool { _, isSelf := arg.(*interp.Instance); return isSelf })
		args = append(args, s.None(), s.None())
		s.recorder.Record(s.At, args[0], value.Export(args[1]))
	case len(tools) == 1:
		s.recorder.Record(s.At, s.Str(tools[0]), s.bind(inner, c, s.recorder.Parameters[tools[0]]))
	case len(tools) > 1:
		s.recorder.Record(s.At, s.Unknownf("this function serves several tools"), s.bind(inner, c, nil))
	default:
		return s.recorder.Bounded(code, s.server.files[code.File.Path], run, func(unknown *value.Unknown) value.Value {
			for _, arg := range c.All() {
				if !s.isServer(arg) {
					s.Escape(arg, unknown)
				}
			}
			return unknown
		})
	}
	return s.outcome()
}

// bind names a direct call's arguments by the signature. A parameter that the tool does not declare, such as its context, is no key.
func (s *session) bind(fn *interp.Function, c *interp.Call, declared []string) *jsontree.Node {
	arguments := s.Dict()
	isHidden := func(name string) bool {
		return declared != nil && !slices.Contains(declared, name) && slices.ContainsFunc(fn.Params, func(p interp.Param) bool { return p.Name.Text == name })
	}
	for i, arg := range c.Args {
		if i < len(fn.Params) && fn.Params[i].Kind <= interp.PositionalOrKeyword && !isHidden(fn.Params[i].Name.Text) {
			arguments.Set(s.Heap, value.String{Text: fn.Params[i].Name.Text, At: s.At}, arg)
		}
	}
	keywords := slices.DeleteFunc(slices.Clone(c.Keywords), func(keyword value.Entry) bool { return isHidden(keyword.Key.Text) })
	s.Merge(arguments, keywords, cmp.Or(c.MoreKeywords, c.Unplaced()))
	return value.Export(arguments)
}

// outcome stands for what a tool answers. It may be an exception, so that the test's own handlers are followed too.
func (s *session) outcome() value.Value {
	outcome := s.Unknownf("it is the answer of a tool")
	s.MayRaise(outcome)
	return outcome
}
