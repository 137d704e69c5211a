package handlers

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/follow"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/discover"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/sdk"
	"audit/extract/internal/typescript/models/zod"
	"audit/internal/dispatch"
	"audit/internal/fault"
	"audit/internal/source"
)

// Server returns the handlers of the tools that a request lists.
func Server(req listing.Request, server dispatch.Server) (dispatch.Receiver, error) {
	return follow.Pool(func() (follow.Program, error) { return startServer(req, server) })
}

func startServer(req listing.Request, server dispatch.Server) (follow.Program, error) {
	through := server.Through
	if through != nil && through.Function != "" {
		return throughFunction(req, server)
	}
	if req.Export != "" {
		program, tools, err := discover.StartExport(req)
		switch {
		case err != nil:
			return nil, err
		case through == nil && len(program.Servers.CallHandlers())+len(program.Servers.ToolHandlers()) > 0:
			return sdkServers([]discover.Started{program}, server.Senders), nil
		}
		return throughMember(req, program.Machine, tools, server)
	}
	if through != nil {
		return nil, fault.At(through.At, "`member` needs a surface with `export`; drop `through`, since the handlers of this one are found with its tools")
	}
	programs, err := discover.Start(req)
	return sdkServers(programs, server.Senders), err
}

// An sdkServer calls handlers as the SDK does.
type sdkServer struct {
	*watcher
	tools       map[string][]sdk.ToolHandler
	dispatchers []value.Value
	// served counts the tools of each handler's code.
	served map[source.Span]int
}

func sdkServers(programs []discover.Started, senders []dispatch.Sender) follow.Program {
	var servers []*sdkServer
	for _, program := range programs {
		s := &sdkServer{watch(program.Machine, senders), program.Servers.ToolHandlers(), program.Servers.CallHandlers(), map[source.Span]int{}}
		for _, tool := range s.tools {
			s.served[tool[0].Function.Span()]++
		}
		servers = append(servers, s)
	}
	return func(call dispatch.Call) *dispatch.Trace {
		var traces []*dispatch.Trace
		for _, s := range servers {
			if tool, isRegistered := s.tools[call.Name]; isRegistered {
				return s.followTool(call, tool)
			}
		}
		for _, s := range servers {
			if len(s.dispatchers) > 0 {
				traces = append(traces, s.followRequest(call))
			}
		}
		return follow.PickTrace(call, traces)
	}
}

func (s *sdkServer) followTool(call dispatch.Call, tools []sdk.ToolHandler) *dispatch.Trace {
	at := tools[0].Function.Span()
	if trace := notCallable(tools[0].Function); trace != nil {
		return trace
	}
	trace := s.trace(call, at, func(t *eval.Tracer) value.Value {
		if t.Select(at); s.served[at] > 1 {
			t.InWrapper()
		}
		extra := value.Unknownf(at, "it depends on the request")
		return s.m.Fork(value.Unknownf(at, "several servers have this tool"), len(tools), func(i int) value.Value {
			args := []value.Value{extra}
			if schema := tools[i].Schema; schema != nil {
				args = []value.Value{zod.ParseArguments(schema, t.Payload(), &interp.Call{M: s.m, At: at}), extra}
			}
			return t.Unmatched(s.m.Await(s.m.Call(at, tools[i].Function, nil, args...), at), at)
		})
	})
	trace.Strips = tools[0].Strips()
	return trace
}

// notCallable returns the trace for a handler that is no known function, or nil.
func notCallable(handler value.Value) *dispatch.Trace {
	for _, option := range value.Options(handler) {
		if _, ok := option.(interp.Callable); ok {
			return nil
		}
	}
	unknown := cmp.Or(value.UnknownOf(handler), value.Unknownf(handler.Span(), "it is no function"))
	return follow.Unresolved(unknown.At, "its handler is not known: "+unknown.Reason)
}

func (s *sdkServer) followRequest(call dispatch.Call) *dispatch.Trace {
	at := s.dispatchers[0].Span()
	if trace := notCallable(s.dispatchers[0]); trace != nil {
		return trace
	}
	request := dispatch.Arguments{
		Name:    &dispatch.Argument{Path: []string{"params", "name"}},
		Payload: &dispatch.Argument{Path: []string{"params", "arguments"}},
	}
	return s.trace(call, at, func(t *eval.Tracer) value.Value {
		return s.m.Fork(value.Unknownf(at, "the program has several servers"), len(s.dispatchers), func(i int) value.Value {
			return t.Unmatched(s.m.Await(s.m.Call(at, s.dispatchers[i], nil, t.Arguments(2, request)...), at), at)
		})
	})
}

func throughFunction(req listing.Request, server dispatch.Server) (follow.Program, error) {
	through := server.Through
	m := newMachine(req.Files, req.Assume)
	to, err := dispatcherNamed(m, through.Paths, through.Function, through.At)
	if err != nil {
		return nil, err
	}
	if to == nil {
		return nil, fault.At(through.At, "no function named %q is defined in these files; name the one that is given each tool's name and arguments",
			through.Function)
	}
	m.RunLater()
	w := watch(m, server.Senders)
	return func(call dispatch.Call) *dispatch.Trace {
		return w.trace(call, to.function.Span(), func(*eval.Tracer) value.Value { return w.call(*to, through.Arguments, true) })
	}, nil
}

func throughMember(req listing.Request, m *interp.Machine, tools map[string]*value.Object, server dispatch.Server) (follow.Program, error) {
	through, members := server.Through, sdk.HandlerMembers()
	if through == nil {
		through = &dispatch.Through{At: req.Place("export")}
	} else {
		members = []string{through.Member}
	}
	targets, served, strips := map[string]target{}, map[source.Span]int{}, map[string]bool{}
	for name, tool := range tools {
		get := func(key string) value.Value {
			return m.Run(tool.At, func() value.Value { return m.Get(tool, value.String{Text: key, At: tool.At}) })
		}
		if i := slices.IndexFunc(members, func(key string) bool { return !interp.IsNullish(get(key)) }); i >= 0 {
			targets[name] = target{get(members[i]), tool}
			served[targets[name].function.Span()]++
		}
		strips[name] = slices.ContainsFunc(sdk.SchemaKeys(), func(key string) bool { return sdk.IsZod(get(key)) && zod.Strips(get(key)) })
	}
	if len(targets) == 0 {
		return nil, fault.At(through.At, "no tool in %q has a member named %s; under `handlers` in the config, say with `through` where calls enter",
			req.Export, strings.Join(members, " or "))
	}
	w := watch(m, server.Senders)
	return func(call dispatch.Call) *dispatch.Trace {
		to, found := targets[call.Name]
		switch {
		case dispatch.IsMadeUp(call.Name):
			return follow.Refused(source.Span{}, nil)
		case !found:
			return follow.Unresolved(source.Span{}, "it has no member named "+strings.Join(members, " or "))
		case notCallable(to.function) != nil:
			return notCallable(to.function)
		}
		at := to.function.Span()
		trace := w.trace(call, at, func(t *eval.Tracer) value.Value {
			if t.Select(at); served[at] > 1 {
				t.InWrapper()
			}
			return w.call(to, through.Arguments, false)
		})
		trace.Strips = strips[call.Name]
		return trace
	}, nil
}
