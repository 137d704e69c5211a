package handlers

import (
	"slices"
	"strings"
	"sync/atomic"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/follow"
	"audit/extract/internal/listing"
	"audit/extract/internal/python/discover"
	"audit/extract/internal/python/interp"
	"audit/internal/dispatch"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// Tools lists the tools that the servers in some files serve, with the way to their handlers.
func Tools(req listing.Request) (listing.Result, error) {
	programs, err := discover.Start(req)
	if err != nil {
		return listing.Result{}, err
	}
	// Following calls changes a program, so only the first to ask gets those that have run.
	var isTaken atomic.Bool
	start := func() ([]*discover.Program, error) {
		if isTaken.Swap(true) {
			return discover.Start(req)
		}
		return programs, nil
	}
	result := discover.Tools(programs)
	result.Handlers = func(server dispatch.Server) (dispatch.Receiver, error) { return serve(req, server, start) }
	return result, nil
}

func serve(req listing.Request, server dispatch.Server, start func() ([]*discover.Program, error)) (dispatch.Receiver, error) {
	return follow.Single(func() (follow.Program, error) {
		if through := server.Through; through != nil && through.Function == "" {
			return nil, fault.At(through.At, "`member` is for TypeScript; drop `through`, or name a `function`")
		} else if through != nil {
			entry := dispatch.Entry{Functions: []string{through.Function}, Arguments: through.Arguments, At: through.At}
			return startFarEnd(dispatch.FarEnd{Files: req.Files, Paths: through.Paths, Entries: []dispatch.Entry{entry}}, server.Senders)
		}
		programs, err := start()
		var watchers []*watcher
		for _, program := range programs {
			if program.Servers != nil {
				watchers = append(watchers, watch(program, server.Senders))
			}
		}
		return func(call dispatch.Call) *dispatch.Trace { return followTool(watchers, call) }, err
	})
}

func followTool(watchers []*watcher, call dispatch.Call) *dispatch.Trace {
	var traces []*dispatch.Trace
	for _, w := range watchers {
		switch handler := w.handler(call.Name); {
		case interp.IsNone(handler):
		case handler != w.handler(dispatch.MadeUp):
			return w.followFunction(call, handler)
		default:
			traces = append(traces, w.trace(call, handler.Span(), func(t *eval.Tracer) value.Value {
				return t.Unmatched(w.Await(w.Call(handler, t.Name(), t.Payload())), handler.Span())
			}))
		}
	}
	return follow.PickTrace(call, traces)
}

// handler returns the function that serves a tool, or None.
func (w *watcher) handler(name string) value.Value {
	if w.handlers[name] == nil {
		var found value.Value = w.None()
		w.Run(source.Span{}, func() { found, w.interceptors[name] = w.Handler(name) })
		if known := value.Keep(found, func(option value.Value) bool { return !interp.IsNone(option) }); known != nil {
			found = known
		}
		w.handlers[name] = found
	}
	return w.handlers[name]
}

// followFunction follows a call of a tool's function, which may be a choice.
func (w *watcher) followFunction(call dispatch.Call, handler value.Value) *dispatch.Trace {
	var places []source.Span
	for _, option := range value.Options(handler) {
		if unknown := value.UnknownOf(option); unknown != nil {
			return follow.Unresolved(unknown.At, "its function is not known: "+unknown.Reason)
		}
		places = append(places, unwrapped(option).Span())
	}
	effect := w.effectOf(w.interceptors[call.Name])
	trace := w.trace(call, places[0], func(t *eval.Tracer) value.Value {
		serve := func(arguments value.Value) value.Value {
			t.Select(places[0])
			return w.Each(handler, func(option value.Value) value.Value {
				answer := w.Await(w.callWithKeywords(option, arguments))
				if mustAnswer(functionOf(unwrapped(option))) {
					return t.Unmatched(answer, places[0])
				}
				return answer
			})
		}
		if effect.bearsOn(call) {
			return w.callThrough(w.interceptors[call.Name], serve)
		}
		return serve(t.Payload())
	})
	effect.dropOwnReads(call, trace)
	w.Run(source.Span{}, func() {
		if method := w.OverriddenCall(); method != nil && trace.Escape == nil {
			trace.Escape = &jsontree.Unknown{At: method.Span(), Reason: "this method gets the arguments before the tool does, and is not followed"}
		}
	})
	// The library passes only what the function takes.
	trace.Rejected = slices.DeleteFunc(trace.Rejected, func(rejection dispatch.Rejection) bool { return slices.Contains(places, rejection.At) })
	trace.Strips = true
	return trace
}

// callWithKeywords calls a tool's function with a dict as its keywords, as FastMCP does.
func (w *watcher) callWithKeywords(handler, arguments value.Value) value.Value {
	t := w.Tracer
	if w.wrapped = unwrapped(handler); w.wrapped != handler {
		t.InWrapper()
	}
	c, known := &interp.Call{Machine: w.Machine}, parameters(w.wrapped)
	c.Keywords, c.MoreKeywords = w.Entries(arguments)
	for _, param := range known {
		isGiven := isListed(t.Call(), param.Name.Text) || slices.ContainsFunc(c.Keywords, func(given value.Entry) bool { return given.Key.Text == param.Name.Text })
		if param.Kind != interp.VarPositional && param.Kind != interp.VarKeyword && !isGiven {
			c.Keywords = append(c.Keywords, value.Entry{Key: param.Name, Value: value.Unknownf(param.Name.At, "the library passes it")})
		}
	}
	// A declared key that no parameter is named for is an alias of one, and so it is taken as read.
	for _, key := range t.Call().Payload.Keys {
		if key.At.File != nil && !slices.ContainsFunc(known, func(param interp.Param) bool { return param.Name.Text == key.Name }) {
			w.CallMethod(arguments, "get", value.String{Text: key.Name, At: key.At})
		}
	}
	return w.Apply(handler, c)
}

// mustAnswer reports whether a function's annotation rules None out.
func mustAnswer(f *interp.Function) bool {
	if f == nil {
		return false
	}
	annotation := f.Node.Field("return_type").Text()
	returns, _, _ := strings.Cut(annotation, "[")
	return returns != "" && !strings.HasSuffix(returns, "Any") && !strings.HasSuffix(returns, "Optional") && !strings.Contains(annotation, "None")
}

func isListed(call dispatch.Call, name string) bool {
	return slices.ContainsFunc(call.Payload.Keys, func(key dispatch.Key) bool { return key.Name == name })
}

// unwrapped returns the function whose signature a decorated one shows.
func unwrapped(callee value.Value) value.Value {
	f := functionOf(callee)
	if f == nil || f.Wrapped() == nil {
		return callee
	}
	if method, ok := callee.(*interp.Method); ok {
		return &interp.Method{Self: method.Self, Func: f.Unwrapped()}
	}
	return f.Unwrapped()
}
