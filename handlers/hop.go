package handlers

import (
	"slices"
	"strings"
	"sync"

	"audit/internal/dispatch"
	"audit/internal/jsontree"
	"audit/internal/source"
)

type send = dispatch.Send

// A hop is a receiver, and the transport before it.
type hop struct {
	receiver dispatch.Receiver
	copies   map[string]string
	local    []string

	mu     sync.Mutex
	traces map[string]func() (dispatch.Call, *dispatch.Trace)
	err    error
}

// follow asks the receiver about a call. After an error, which failure reports, every trace is unresolved.
func (h *hop) follow(call dispatch.Call) *dispatch.Trace {
	if h.failure() == nil {
		call.Payload = h.delivered(call.Payload)
		trace, err := h.receiver.Follow(call)
		if err == nil {
			return trace
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.err == nil {
			h.err = err
		}
	}
	return &dispatch.Trace{Unresolved: &jsontree.Gap{}}
}

// followOnce is follow for a call that many visits ask about, with the values of some keys made up.
func (h *hop) followOnce(call dispatch.Call, isMadeUp func(dispatch.Key) bool) (dispatch.Call, *dispatch.Trace) {
	id := signatureWith(call, isMadeUp)
	h.mu.Lock()
	get := h.traces[id]
	if get == nil {
		if h.traces == nil {
			h.traces = map[string]func() (dispatch.Call, *dispatch.Trace){}
		}
		get = sync.OnceValues(func() (dispatch.Call, *dispatch.Trace) {
			call.Payload.Keys = slices.Clone(call.Payload.Keys)
			for i, key := range call.Payload.Keys {
				if isMadeUp(key) {
					call.Payload.Keys[i].Value = jsontree.NewString(dispatch.MadeUp, source.Span{})
				}
			}
			return call, h.follow(call)
		})
		h.traces[id] = get
	}
	h.mu.Unlock()
	return get()
}

func noKey(dispatch.Key) bool { return false }

func (h *hop) failure() error {
	if h == nil {
		return nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.err
}

// delivered adds the keys that the transport copies. It replaces none that is sure to be there.
func (h *hop) delivered(payload dispatch.Payload) dispatch.Payload {
	for to, from := range h.copies {
		if key := payload.Key(from); key.Presence != dispatch.Absent && payload.Key(to).Value == nil {
			key.Name = to
			payload = payload.With(key)
		}
	}
	return payload
}

func signature(call dispatch.Call) string { return signatureWith(call, noKey) }

func signatureWith(call dispatch.Call, isMadeUp func(dispatch.Key) bool) string {
	var text strings.Builder
	text.Grow(16 * (len(call.Payload.Keys) + 2))
	text.WriteString(call.Name)
	if call.Payload.Open {
		text.WriteByte(1)
	}
	for _, key := range call.Payload.Keys {
		text.WriteByte(0)
		text.WriteString(key.Name)
		text.WriteByte(byte(key.Presence))
		if key.Value != nil && isMadeUp(key) {
			text.WriteString(dispatch.MadeUp)
		} else if key.Value != nil {
			text.WriteString(key.Value.String())
		}
	}
	return text.String()
}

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
	call := p.call
	if p.keys == nil {
		call.Name = name
	}
	for _, keyName := range p.keys {
		key := call.Payload.Key(keyName)
		key.Value = jsontree.NewString(name, source.Span{})
		call.Payload = call.Payload.With(key)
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
	if slices.ContainsFunc(ends, succeeds) {
		// Code ahead of the dispatch may answer too, as when it queues a call. Real names share those ends.
		handled := slices.DeleteFunc(p.handledCases(), func(trace *dispatch.Trace) bool {
			return !slices.ContainsFunc(trace.Ends, func(end dispatch.End) bool { return succeeds(end) && !hasEnd(p.trace, end) })
		})
		if len(handled) == 0 {
			return dispatch.End{}, false
		}
		ends = slices.DeleteFunc(slices.Clone(ends), func(end dispatch.End) bool {
			return !end.Fallback && !slices.ContainsFunc(handled, func(trace *dispatch.Trace) bool { return !hasEnd(trace, end) })
		})
	}
	if len(ends) == 0 || slices.ContainsFunc(ends, succeeds) {
		return dispatch.End{}, false
	}
	return ends[len(ends)-1], true
}

func succeeds(end dispatch.End) bool { return !end.Fails }
