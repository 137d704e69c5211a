// Package follow holds what the interpreters' handler front ends share: the rules for the
// arguments of entries and senders, and the search for sends outside the tools.
package follow

import (
	"slices"

	"audit/internal/dispatch"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// Unresolved is the trace of a call whose handler cannot be found.
func Unresolved(at source.Span, reason string) *dispatch.Trace {
	return &dispatch.Trace{Unresolved: &jsontree.Unknown{At: at, Reason: reason}}
}

// Refused is the trace of a name that is not among the registered ones.
func Refused(at source.Span, registered []dispatch.Case) *dispatch.Trace {
	return &dispatch.Trace{Ends: []dispatch.End{{At: at, Fails: true}}, Cases: registered}
}

// PickTrace picks among the traces of a tool's call in each program that answers tools/call itself.
// A program that selects a handler for it is the one that lists it.
func PickTrace(call dispatch.Call, traces []*dispatch.Trace) *dispatch.Trace {
	switch i := slices.IndexFunc(traces, func(trace *dispatch.Trace) bool { return trace.Handler.File != nil }); {
	case i >= 0:
		return traces[i]
	case len(traces) > 0:
		return traces[0]
	case dispatch.IsMadeUp(call.Name):
		return Refused(source.Span{}, nil)
	}
	return Unresolved(source.Span{}, "no handler of tools/call was found; under `handlers` in the config, say with `through` where calls enter")
}
