// Package handlers follows calls through TypeScript and JavaScript: a server's
// tool handlers, what they send, and a far end that is written in a script.
// It runs the interpreter under an eval.Tracer, and reports the language's sends, loggers and JSON calls to it.
package handlers

import (
	"slices"
	"strings"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/follow"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/builtin"
	"audit/extract/internal/typescript/models/zod"
	"audit/internal/dispatch"
	"audit/internal/source"
	"audit/internal/syntax"
)

// A watcher wraps the calls of a machine while it is traced.
type watcher struct {
	m *interp.Machine
	follow.SendDetector
	// builtins replaces those that must tell the payload from other objects.
	builtins map[value.Value]func(c *interp.Call, run func() value.Value) value.Value
	// written is the callee of the call that is being made.
	written syntax.Node
	// loggers tells which callees are named as one.
	loggers map[syntax.Node]bool
}

func watch(m *interp.Machine, senders []dispatch.Sender) *watcher {
	w := &watcher{m: m, loggers: map[syntax.Node]bool{}, SendDetector: follow.SendDetector{Senders: senders}}
	member := func(global, name string) value.Value { return m.Get(m.Globals(global), value.String{Text: name}) }
	w.builtins = map[value.Value]func(*interp.Call, func() value.Value) value.Value{
		member("Object", "entries"): listEntries(func(c *interp.Call, key, v value.Value) value.Value { return c.Array(key, v) }),
		member("Object", "values"):  listEntries(func(_ *interp.Call, _, v value.Value) value.Value { return v }),
		member("JSON", "stringify"): w.stringify,
		member("JSON", "parse"):     w.parse,
	}
	m.OnApply, m.OnCall, m.OnUnknownCall = w.apply, w.enter, nil
	return w
}

// trace follows a call. Run makes it, and returns the answer or a promise of it.
func (w *watcher) trace(call dispatch.Call, at source.Span, run func(t *eval.Tracer) value.Value) *dispatch.Trace {
	w.Entered, w.written = w.Entered[:0], syntax.Node{}
	return w.m.Trace(call, at, func(t *eval.Tracer) value.Value { return w.answer(run(t), at) })
}

// answer awaits what a handler has returned, and reads it as the code that sends it would.
func (w *watcher) answer(returned value.Value, at source.Span) value.Value {
	answer := w.m.Await(returned, at)
	w.expose(answer)
	return answer
}

func (w *watcher) expose(values ...value.Value) {
	for _, v := range values {
		w.m.Tracer.Expose(v, w.m.RunGetters)
	}
}

func (w *watcher) apply(callee value.Value, c *interp.Call, written syntax.Node) value.Value {
	t, run := w.m.Tracer, func() value.Value { return w.m.ApplyPlainly(callee, c, written) }
	if t == nil {
		return run()
	}
	fn, _ := callee.(*interp.Function)
	if len(w.Senders) > 0 {
		if sender, ok := w.Sender(written.Text(), nameOf(fn)); ok {
			return w.send(sender, c)
		}
	}
	switch callee := callee.(type) {
	case *interp.Function:
		w.written = written
		return run()
	case *value.Unknown:
		return w.callUnknown(callee, c, written, run)
	case value.Undefined:
		if t.Unmatched(callee, c.At); w.m.Ended() {
			return w.m.Nothing()
		}
	}
	if replace := w.builtins[callee]; replace != nil {
		return replace(c, func() value.Value { return w.m.ApplyPlainly(callee, c, written) })
	}
	// These models would lose the values of the payload.
	switch name := interp.CalleeName(written); name {
	case "join", "inspect", "format":
		if t.Holds(c.This) || slices.ContainsFunc(c.Args, t.Holds) {
			return t.Serialized(c.At)
		}
	case "write", "writeFile", "writeFileSync", "appendFile", "appendFileSync", "Map":
		if slices.ContainsFunc(c.Args, t.Holds) && !strings.Contains(written.Text(), "stderr") && !w.logs(written, c.Args) {
			t.Escape(c.At, "the arguments are handed to "+name+", and what reads them there is not known")
		}
	}
	switch this := c.This.(type) {
	case *value.Array, value.String:
		return w.callMethod(c, run)
	case *zod.Schema:
		if name := interp.CalleeName(written); strings.Contains(strings.ToLower(name), "parse") {
			return zod.ParseTraced(this, name, c)
		}
	case *builtin.Collection:
		if name := interp.CalleeName(written); len(c.Args) == 1 && (name == "get" || name == "has") {
			t.Search(c.Args[0], func() ([]value.Entry, *value.Unknown) { return w.m.Entries(this.Held()[0]) })
		}
	}
	return run()
}

func nameOf(fn *interp.Function) string {
	if fn == nil {
		return ""
	}
	return fn.Name()
}

func (w *watcher) send(sender dispatch.Sender, c *interp.Call) value.Value {
	args := c.Args
	w.expose(args...)
	if c.Rest != nil {
		args = append(slices.Clip(args), c.Rest, c.Rest)
	}
	return follow.Send(w.m.Tracer, sender, c.At, args, c.Get)
}

func (w *watcher) callUnknown(callee *value.Unknown, c *interp.Call, written syntax.Node, run func() value.Value) value.Value {
	if w.logs(written, c.Args) {
		return callee.Computed()
	}
	w.expose(c.Args...)
	result := run()
	// Functions that it got inside an object may be called too, and may see the payload.
	for _, v := range w.m.Tracer.HandedOver() {
		if fn, ok := v.(*interp.Function); ok && fn.IsClosure() && !slices.Contains(c.Args, v) && w.isInRunningCode(fn) {
			w.m.CallBack(fn, callee.Computed())
		}
	}
	return result
}

// callMethod runs a built-in method. A callback that its model had no known item for may still read the payload.
func (w *watcher) callMethod(c *interp.Call, run func() value.Value) value.Value {
	before := len(w.Entered)
	result := run()
	for _, arg := range c.Args {
		fn, ok := arg.(*interp.Function)
		if ok && (value.UnknownOf(result) != nil || isInexact(c.This)) && !slices.Contains(w.Entered[before:], fn.Span()) && w.isInRunningCode(fn) {
			w.m.CallBack(fn, c.Unknownf("it is an item that is not known"))
		}
	}
	return result
}

func isInexact(v value.Value) bool {
	array, ok := v.(*value.Array)
	return ok && array.Inexact() != nil
}

func (w *watcher) isInRunningCode(fn *interp.Function) bool {
	inner := fn.Span()
	for frame := w.m.Frame(); frame != nil; frame = frame.Caller {
		if outer := frame.Code.Span(); outer.File == inner.File && outer.Start < inner.Start && inner.End <= outer.End {
			return true
		}
	}
	return false
}

// logs reports whether a call only records what it is given: it is named so, and its result is not used.
func (w *watcher) logs(callee syntax.Node, args []value.Value) bool {
	if !isDiscarded(callee.Parent()) {
		return false
	}
	is, known := w.loggers[callee]
	if !known {
		const maxLength = 80
		is = len(callee.Text()) < maxLength && follow.IsLogger(callee.Text())
		w.loggers[callee] = is
	}
	return is && !slices.ContainsFunc(args, isFunction)
}

// isDiscarded reports whether the result of a call is not used.
func isDiscarded(call syntax.Node) bool {
	user := call.Parent()
	for user.Kind() == "await_expression" || user.Kind() == "unary_expression" ||
		user.Kind() == "member_expression" && user.Field("property").Text() == "catch" {
		if user = user.Parent(); user.Kind() == "call_expression" {
			user = user.Parent()
		}
	}
	return user.Kind() == "expression_statement"
}

func makesLogger(fn *interp.Function) bool {
	return strings.HasSuffix(fn.Name(), "Logger") && fn.Code().Field("name").Text() == "constructor"
}

func isFunction(v value.Value) bool {
	_, ok := v.(*interp.Function)
	return ok
}

func (w *watcher) enter(call *eval.Frame, run func() value.Value) value.Value {
	t, written := w.m.Tracer, w.written
	if t == nil {
		return run()
	}
	w.written = syntax.Node{}
	fn := call.Callee.(*interp.Function)
	return w.Enter(t, call, eval.Callee{
		IsClosure: fn.IsClosure(),
		// A wrapper of a sender is asynchronous, as the sender is.
		MaySend: len(w.Senders) > 0 && (fn.IsAsync() || w.MentionsSender(fn.Span()) || strings.Contains(fn.Code().Field("return_type").Text(), "Promise")),
		Logs:    w.logs(written, call.Args) || makesLogger(fn),
		IsWrapped: written.Exists() && (written.Kind() != "identifier" || written.Text() != fn.Name()) &&
			!fn.IsInheritedBy(call.This) && slices.ContainsFunc(call.Args, t.Holds),
	}, isFunction, run)
}

// listEntries lists the entries of the payload as the tracer does.
func listEntries(pick func(c *interp.Call, key, v value.Value) value.Value) func(*interp.Call, func() value.Value) value.Value {
	return func(c *interp.Call, run func() value.Value) value.Value {
		list, ok := run().(*value.Array)
		if !ok {
			return c.M.Nothing()
		}
		if list.Rest().InputKind() != value.Payload {
			return list
		}
		items := slices.Clip(list.Items())
		for _, entry := range c.M.Tracer.Entries(list.Rest(), c.At) {
			items = append(items, value.Item{Value: pick(c, entry.Key, entry.Value), If: entry.If})
		}
		return c.M.NewList(c.At, items, nil)
	}
}

// stringify gives text that stands for all the values of the payload, so that it escapes where the text does.
func (w *watcher) stringify(c *interp.Call, run func() value.Value) value.Value {
	if object, ok := c.Arg(0).(*value.Object); ok && object.HoldsPayload() && len(object.Entries()) == 0 {
		return object.Rest()
	}
	w.expose(c.Arg(0))
	switch t := w.m.Tracer; {
	case t.IsError(c.Arg(0)):
		return eval.ErrorText(c.At)
	case t.Holds(c.Arg(0)):
		return t.Serialized(c.At)
	}
	return run()
}

func (w *watcher) parse(c *interp.Call, run func() value.Value) value.Value {
	text, _ := c.Arg(0).(*value.Unknown)
	if text.InputKind() != value.Payload {
		return run()
	}
	object := c.Object()
	object.Open(w.m.Heap, text)
	return object
}
