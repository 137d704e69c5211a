// Package handlers follows calls through Python: a server's tool handlers, what they send, and a far end.
// It runs the interpreter under an eval.Tracer, and reports the language's sends, loggers and JSON calls to it.
package handlers

import (
	"slices"
	"strings"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/follow"
	"audit/extract/internal/python/discover"
	"audit/extract/internal/python/interp"
	"audit/internal/dispatch"
	"audit/internal/source"
	"audit/internal/syntax"
)

// A watcher wraps the calls of a program while it is traced.
type watcher struct {
	*discover.Program
	follow.SendDetector
	// wrapped is the tool's own function, inside its decorators, or nil.
	wrapped value.Value
	// handlers holds the function of each tool that was asked for.
	handlers map[string]value.Value
	// interceptors holds the middleware before each of them, and effects what that does, by the innermost server.
	interceptors map[string][]value.Value
	effects      map[value.Value]*middlewareEffect
}

func watch(p *discover.Program, senders []dispatch.Sender) *watcher {
	w := &watcher{
		Program: p, SendDetector: follow.SendDetector{Senders: senders},
		handlers: map[string]value.Value{}, interceptors: map[string][]value.Value{}, effects: map[value.Value]*middlewareEffect{},
	}
	p.OnApply, p.OnEnter, p.OnUnknownCall, p.OnCall = w.apply, w.enter, w.callUnknown, nil
	return w
}

// trace follows a call. Run makes it, and returns the answer or a coroutine.
func (w *watcher) trace(call dispatch.Call, at source.Span, run func(t *eval.Tracer) value.Value) *dispatch.Trace {
	w.Entered = nil
	return w.Trace(call, at, func(t *eval.Tracer) value.Value { return w.finish(at, func() value.Value { return run(t) }) })
}

// finish awaits an answer, and then runs the tasks and closures that the call has left to unknown code.
func (w *watcher) finish(at source.Span, run func() value.Value) (answer value.Value) {
	const maxCallbacks = 256
	earlier, skipped := len(w.Callbacks), len(w.Skipped)
	w.Scope(func() {
		w.Defer(func() {
			var seen []value.Value
			for i := earlier; i < min(len(w.Callbacks), earlier+maxCallbacks); i++ {
				if callback := w.Callbacks[i]; !slices.Contains(seen, callback) {
					seen = append(seen, callback)
					w.callBack(callback)
				}
			}
			if len(w.Callbacks) > earlier+maxCallbacks {
				w.Tracer.Escape(at, "the call leaves too many callbacks to unknown code")
			}
			w.Callbacks = w.Callbacks[:earlier]
		})
		w.At = at
		answer = w.Each(w.Await(run()), func(answer value.Value) value.Value {
			if generator, ok := answer.(*interp.Generator); ok { // whoever sends the answer uses it up
				return w.drained(generator)
			}
			w.Tracer.Expose(answer, w.RunGetters)
			return answer
		})
	})
	w.Callbacks, w.Skipped = w.Callbacks[:earlier], w.Skipped[:skipped]
	return answer
}

func (w *watcher) callBack(callback value.Value) {
	_, isTask := callback.(*interp.Coroutine)
	if f, ok := callback.(*interp.Function); !isTask && (!ok || !f.IsClosure() || w.Tracer.PredatesCall(f.Attrs)) {
		return
	}
	unknown := w.Unknownf("it depends on the code that calls this function")
	w.Peek(func() {
		if !isTask {
			callback = w.Apply(callback, &interp.Call{Machine: w.Machine, Rest: unknown, MoreKeywords: unknown})
		}
		w.Await(callback)
	})
}

func functionOf(callee value.Value) *interp.Function {
	if method, ok := callee.(*interp.Method); ok {
		callee = method.Func
	}
	f, _ := callee.(*interp.Function)
	return f
}

// parameters lists those that a caller fills.
func parameters(callee value.Value) []interp.Param {
	f := functionOf(callee)
	if f == nil {
		return nil
	}
	if _, isBound := callee.(*interp.Method); isBound && len(f.Params) > 0 {
		return f.Params[1:]
	}
	return f.Params
}

func (w *watcher) apply(callee value.Value, c *interp.Call, run func() value.Value) value.Value {
	if w.Tracer == nil {
		return run()
	}
	var declared string
	if f := functionOf(callee); f != nil && !f.Scope.Module.IsModel {
		declared = f.Name.Text
	}
	if sender, ok := w.Sender(c.Written.Text(), declared); ok {
		for _, arg := range c.All() {
			w.Tracer.Expose(arg, w.RunGetters)
		}
		return follow.Send(w.Tracer, sender, w.At, positional(callee, c), func(v value.Value, name string) value.Value {
			if _, isInstance := v.(*interp.Instance); isInstance {
				return w.Attr(v, name)
			}
			return w.CallMethod(v, "get", w.Str(name))
		})
	}
	if f := functionOf(callee); f != nil && f.Scope.Module.Name == "inspect" && f.Name.Text == "bind" && c.MoreKeywords.InputKind() == value.Payload {
		arguments := w.Dict()
		w.Merge(arguments, c.Keywords, c.MoreKeywords)
		return &boundArguments{arguments}
	}
	if _, isCode := callee.(*interp.Function); !isCode && len(c.Args) > 0 && (c.Name == "join" || c.Name == "bytes") {
		if generator, ok := c.Args[0].(*interp.Generator); ok {
			c.Args[0] = w.drained(generator)
		}
		if w.Tracer.Holds(c.Args[0]) {
			return w.Tracer.Serialized(w.At)
		}
	}
	if instance, ok := c.Arg(0).(*interp.Instance); ok && (c.Name == "getattr" || c.Name == "hasattr") {
		w.Tracer.Search(c.Arg(1), func() (methods []value.Entry, rest *value.Unknown) {
			for _, class := range instance.Class.MRO {
				if !class.IsModel {
					methods = append(methods, class.Attrs.Entries()...)
				}
			}
			return slices.DeleteFunc(methods, func(entry value.Entry) bool { return strings.HasPrefix(entry.Key.Text, "__") }), nil
		})
	}
	if declared == "" {
		return w.callLibrary(c, run)
	}
	return run()
}

// callLibrary runs code that is not the project's. A lambda that a model had no known item for may still read the payload.
func (w *watcher) callLibrary(c *interp.Call, run func() value.Value) value.Value {
	before := len(w.Entered)
	result := run()
	for _, arg := range c.All() {
		if f, ok := arg.(*interp.Function); ok && f.Node.Kind() == "lambda" && !f.Scope.Module.IsModel && !slices.Contains(w.Entered[before:], f.Node.Span()) {
			w.Callbacks = append(w.Callbacks, f)
		}
	}
	return result
}

// boundArguments is what inspect.Signature.bind makes of a payload that is passed as keywords.
type boundArguments struct{ arguments *value.Object }

func (b *boundArguments) Span() source.Span { return b.arguments.At }

// Held implements value.Holder.
func (b *boundArguments) Held() []value.Value { return []value.Value{b.arguments} }

// Attr implements interp.Getter.
func (b *boundArguments) Attr(m *interp.Machine, name string) value.Value {
	switch name {
	case "arguments", "kwargs":
		return b.arguments
	case "args":
		return m.Tuple()
	case "apply_defaults":
		return interp.Func(func(*interp.Call) value.Value { return m.None() })
	}
	return value.Undefined{}
}

// positional returns the arguments of a call, with its keywords in the places of their parameters.
func positional(callee value.Value, c *interp.Call) []value.Value {
	args := slices.Clone(c.Args)
	if unknown := c.Unplaced(); unknown != nil {
		return append(args, unknown, unknown, unknown, unknown)
	}
	known := parameters(callee)
	for _, keyword := range c.Keywords {
		i := slices.IndexFunc(known, func(param interp.Param) bool { return param.Name.Text == keyword.Key.Text })
		if i < 0 && known == nil {
			i = len(args)
		}
		for len(args) <= i {
			args = append(args, c.None())
		}
		if i >= 0 {
			args[i] = keyword.Value
		}
	}
	return args
}

// logs reports whether a call only records what it is given: it is named so, and its result is not used.
func logs(c *interp.Call) bool {
	user := c.Written.Parent().Parent()
	if user.Kind() == "await" {
		user = user.Parent()
	}
	return user.Kind() == "expression_statement" && (c.Name == "print" || follow.IsLogger(c.Written.Text())) && !slices.ContainsFunc(c.All(), isFunction)
}

func isFunction(v value.Value) bool { return functionOf(v) != nil }

func (w *watcher) enter(f *interp.Function, c *interp.Call, call *eval.Frame, run func() value.Value) value.Value {
	return w.Enter(w.Tracer, call, eval.Callee{
		IsClosure: f.IsClosure(),
		IsLazy:    f.IsGenerator,
		MaySend:   len(w.Senders) > 0 && (f.IsAsync || w.MentionsSender(f.Node.Span())),
		Logs:      logs(c),
		IsWrapped: w.wrapped != nil && functionOf(w.wrapped) == f,
	}, isFunction, run)
}

// callUnknown tells what becomes of the payload where the interpreter trusts a call to change nothing.
func (w *watcher) callUnknown(callee *value.Unknown, name string, c *interp.Call) value.Value {
	t := w.Tracer
	if t == nil || c.IsDecoration {
		return nil
	}
	// Unknown code is taken to use up a generator.
	for i, arg := range c.Args {
		if generator, ok := arg.(*interp.Generator); ok {
			c.Args[i] = w.drained(generator)
		}
	}
	pkg := w.Package(callee)
	if !logs(c) && pkg != "logging" {
		for _, arg := range c.All() {
			w.Tracer.Expose(arg, w.RunGetters)
		}
	}
	switch {
	case logs(c), pkg == "logging", pkg == "jsonschema":
		return callee.Computed()
	case pkg == "json" && t.IsError(c.Arg(0)):
		return eval.ErrorText(w.At)
	case c.MoreKeywords.InputKind() != value.Payload && !slices.ContainsFunc(c.All(), t.Holds):
		return nil
	case pkg == "json" && name != "dump", pkg == "pprint", name == "format", name == "join":
		return t.Serialized(w.At)
	}
	t.Escape(w.At, "the arguments are handed to "+describe(name)+", and what that code reads is not known")
	return nil
}

func (w *watcher) drained(generator *interp.Generator) value.Value {
	items := w.List()
	w.Extend(items, generator)
	return items
}

func describe(name string) string {
	if name == "" {
		return "a function"
	}
	return name
}

// call makes the traced call of a function that takes a payload.
func (w *watcher) call(callee value.Value, at dispatch.Arguments, dispatches bool) value.Value {
	var known []follow.Parameter
	for _, param := range parameters(callee) {
		if param.Kind <= interp.PositionalOrKeyword {
			known = append(known, follow.Parameter{Name: param.Name.Text, Type: annotationOf(functionOf(callee).Node, param)})
		}
	}
	// A registered function without a parameter for the payload takes its keys as keywords.
	if !dispatches && at.Payload == nil && len(parameters(callee)) > 0 && !slices.ContainsFunc(known, follow.Parameter.IsPayload) &&
		(len(known) != 1 || !w.isUsedAsPayload(functionOf(callee), known[0].Name)) {
		return w.Apply(callee, &interp.Call{Machine: w.Machine, MoreKeywords: w.Tracer.Payload().Rest()})
	}
	return w.Call(callee, w.Tracer.Arguments(len(known), follow.Positions(at, known, dispatches))...)
}

// isUsedAsPayload reports whether a function looks keys up in a parameter that is no key itself.
func (w *watcher) isUsedAsPayload(f *interp.Function, parameter string) bool {
	return !isListed(w.Tracer.Call(), parameter) && slices.ContainsFunc([]string{`["`, `['`, ".get("}, func(lookup string) bool {
		return strings.Contains(f.Node.Text(), parameter+lookup)
	})
}

func annotationOf(definition syntax.Node, param interp.Param) string {
	for node := range definition.Field("parameters").Named() {
		if node.Span().Start == param.Name.At.Start {
			return node.Field("type").Text()
		}
	}
	return ""
}
