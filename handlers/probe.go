package handlers

import (
	"slices"

	"audit/internal/dispatch"
	"audit/internal/jsontree"
)

// A probe is a call with a made-up name or action in place of the real one. It
// shows how a dispatch refuses, what it reads first, and which names it knows.
type probe struct {
	hop   *hop
	call  dispatch.Call
	trace *dispatch.Trace
	// keys hold the made-up action, and value the real one. There are none when the name is made up.
	keys  []string
	value string
}

func isText(key dispatch.Key) bool { return key.Value.Is(jsontree.String) }

// probeName makes up the strings in the payload too, since some dispatchers fall back on those.
func (h *hop) probeName(call dispatch.Call) probe {
	call.Name = dispatch.MadeUp
	p := probe{hop: h}
	p.call, p.trace = h.followOnce(call, isText)
	return p
}

// probeValue makes up every key that holds some string.
func (h *hop) probeValue(call dispatch.Call, value string) probe {
	p := probe{hop: h, value: value}
	holdsValue := func(key dispatch.Key) bool { return isText(key) && key.Value.Text == value }
	for _, key := range call.Payload.Keys {
		if holdsValue(key) {
			p.keys = append(p.keys, key.Name)
		}
	}
	p.call, p.trace = h.followOnce(call, holdsValue)
	return p
}

// try follows a real name in place of the made-up one.
func (p probe) try(name string) *dispatch.Trace {
	call := withText(p.call, func(key dispatch.Key) bool { return slices.Contains(p.keys, key.Name) }, name)
	if p.keys == nil {
		call.Name = name
	}
	_, trace := p.hop.followOnce(call, noKey)
	return trace
}

func hasEnd(trace *dispatch.Trace, end dispatch.End) bool {
	return slices.ContainsFunc(trace.Ends, func(other dispatch.End) bool { return other.At == end.At && other.Fails == end.Fails })
}

// covers reports whether every path of a trace ends as the made-up call does.
func (p probe) covers(trace *dispatch.Trace) bool {
	return p.trace.Unresolved == nil && trace.Unresolved == nil &&
		!slices.ContainsFunc(trace.Ends, func(end dispatch.End) bool { return !hasEnd(p.trace, end) })
}

// handledCases returns the traces of a few of the names that the dispatch does handle.
func (p probe) handledCases() []*dispatch.Trace {
	const samples = 4
	var handled []*dispatch.Trace
	for _, known := range p.trace.Cases[:min(len(p.trace.Cases), samples)] {
		if trace := p.try(known.Name); trace.Unresolved == nil && !p.covers(trace) {
			handled = append(handled, trace)
		}
	}
	return handled
}

// refusal returns the failure that the made-up call meets. There is none where a default works.
func (p probe) refusal() (dispatch.End, bool) {
	ends := p.trace.Ends
	if slices.ContainsFunc(ends, isSuccess) {
		// Code ahead of the dispatch may answer too, as when it queues a call. Real names share those ends.
		handled := slices.DeleteFunc(p.handledCases(), func(trace *dispatch.Trace) bool {
			return !slices.ContainsFunc(trace.Ends, func(end dispatch.End) bool { return isSuccess(end) && !hasEnd(p.trace, end) })
		})
		if len(handled) == 0 {
			return dispatch.End{}, false
		}
		ends = slices.DeleteFunc(slices.Clone(ends), func(end dispatch.End) bool {
			return !end.Fallback && !slices.ContainsFunc(handled, func(trace *dispatch.Trace) bool { return !hasEnd(trace, end) })
		})
	}
	if len(ends) == 0 || slices.ContainsFunc(ends, isSuccess) {
		return dispatch.End{}, false
	}
	return ends[len(ends)-1], true
}

func isSuccess(end dispatch.End) bool { return !end.Fails }

// isAhead reports whether a read lies before the dispatch that a probe meets.
func (p probe) isAhead(read dispatch.Read) bool {
	return (p.keys == nil || len(p.trace.Cases) > 0) &&
		slices.ContainsFunc(p.trace.Reads, func(other dispatch.Read) bool { return other.At == read.At })
}

// onlyRefuses reports whether a branch is there just to fail, as one that says where a command has moved.
func (p probe) onlyRefuses(trace *dispatch.Trace) bool {
	return !slices.ContainsFunc(trace.Ends, isSuccess) && !slices.ContainsFunc(trace.Reads, func(read dispatch.Read) bool { return !p.isAhead(read) })
}
