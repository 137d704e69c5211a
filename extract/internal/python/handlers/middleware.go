package handlers

import (
	"slices"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
	"audit/internal/dispatch"
	"audit/internal/source"
)

// A middlewareEffect is what the middleware of fastmcp does to any call. Most only looks after a session or
// writes a log, at great length. So it is followed once by itself, and then only in the calls that it bears on.
type middlewareEffect struct {
	reads []dispatch.Read
	// keys holds those that it reads, sets or takes out.
	keys []string
	// isGeneral is set when it may bear on a call with any keys.
	isGeneral bool
}

// callThrough makes the traced call through some middleware. Serve gets the arguments that come out of it.
func (w *watcher) callThrough(interceptors []value.Value, serve func(arguments value.Value) value.Value) value.Value {
	t := w.Tracer
	var name value.Value = t.Name()
	if t.Call().Name == "" {
		name = w.Unknownf("it depends on the call")
	}
	t.InWrapper()
	return w.Await(w.Call(w.Model("fastmcp", "_call_through"), w.Tuple(interceptors...), name, t.Payload(), interp.Func(func(c *interp.Call) value.Value {
		if !value.Same(c.Arg(0), name) {
			t.Escape(c.At, "middleware may pass the call on to another tool here")
		}
		return serve(c.Arg(1))
	})))
}

// effectOf follows some middleware with any name, once with any keys and once with none, and then with a made-up name.
// It returns nil if there is none.
func (w *watcher) effectOf(interceptors []value.Value) *middlewareEffect {
	if len(interceptors) == 0 {
		return nil
	}
	server := interceptors[0].(*interp.Method).Self
	if w.effects[server] != nil {
		return w.effects[server]
	}
	effect := &middlewareEffect{}
	var ends [][]dispatch.End
	for _, call := range []dispatch.Call{{Payload: dispatch.Payload{Open: true}}, {}, {Name: dispatch.MadeUp}} {
		trace := w.trace(call, server.Span(), func(*eval.Tracer) value.Value {
			return w.callThrough(interceptors, func(arguments value.Value) value.Value {
				effect.addChanges(arguments)
				reply := w.Unknownf("it is the tool's answer")
				w.MayRaise(reply)
				return reply
			})
		})
		effect.reads, ends = append(effect.reads, trace.Reads...), append(ends, trace.Ends)
		effect.isGeneral = effect.isGeneral || trace.Unresolved != nil || trace.Escape != nil ||
			slices.ContainsFunc(trace.Ends, func(end dispatch.End) bool { return len(end.Missing) > 0 })
	}
	// If one name does not end as any may, the middleware tells tools apart.
	effect.isGeneral = effect.isGeneral || !slices.EqualFunc(ends[1], ends[2], func(a, b dispatch.End) bool { return a.At == b.At && a.Fails == b.Fails })
	for _, read := range effect.reads {
		effect.keys = append(effect.keys, read.Key)
	}
	w.effects[server] = effect
	return effect
}

// addChanges notes how the arguments that come out of the middleware differ from those that went in.
func (e *middlewareEffect) addChanges(arguments value.Value) {
	object, ok := arguments.(*value.Object)
	if !ok || !object.HoldsPayload() || object.Rest().Input.Only != nil || object.Rest().Input.Mixed || len(object.Entries()) > 0 {
		e.isGeneral = true
		return
	}
	e.keys = append(e.keys, object.Rest().Input.Without...)
}

func (e *middlewareEffect) bearsOn(call dispatch.Call) bool {
	return e != nil && (e.isGeneral || slices.ContainsFunc(e.keys, func(key string) bool { return isListed(call, key) }))
}

// dropOwnReads takes out of a trace what the middleware reads for itself and can do without. It gets the keys that the tool does not declare too.
func (e *middlewareEffect) dropOwnReads(call dispatch.Call, trace *dispatch.Trace) {
	if e == nil {
		return
	}
	isOwn := func(at source.Span) bool {
		return slices.ContainsFunc(e.reads, func(read dispatch.Read) bool { return read.At == at })
	}
	trace.Reads = slices.DeleteFunc(trace.Reads, func(read dispatch.Read) bool {
		return isOwn(read.At) && !isListed(call, read.Key) &&
			!slices.ContainsFunc(trace.Ends, func(end dispatch.End) bool { return slices.Contains(end.Missing, read.Key) })
	})
}
