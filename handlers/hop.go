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
	return &dispatch.Trace{Unresolved: &jsontree.Unknown{}}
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
