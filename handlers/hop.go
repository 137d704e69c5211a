package handlers

import (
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
	const usualSize = 4 << 10 // this much stays on the stack
	id := appendSignature(make([]byte, 0, usualSize), call, isMadeUp)
	h.mu.Lock()
	get := h.traces[string(id)]
	if get == nil {
		if h.traces == nil {
			h.traces = map[string]func() (dispatch.Call, *dispatch.Trace){}
		}
		get = sync.OnceValues(func() (dispatch.Call, *dispatch.Trace) {
			madeUp := withText(call, isMadeUp, dispatch.MadeUp)
			return madeUp, h.follow(madeUp)
		})
		h.traces[string(id)] = get
	}
	h.mu.Unlock()
	return get()
}

// withText returns a call in which some keys hold a string.
func withText(call dispatch.Call, isChosen func(dispatch.Key) bool, text string) dispatch.Call {
	call.Payload = call.Payload.Map(func(key dispatch.Key) dispatch.Key {
		if isChosen(key) {
			key.Value = jsontree.NewString(text, source.Span{})
		}
		return key
	})
	return call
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

func signature(call dispatch.Call) string { return string(appendSignature(nil, call, noKey)) }

func appendSignature(text []byte, call dispatch.Call, isMadeUp func(dispatch.Key) bool) []byte {
	if text = append(text, call.Name...); call.Payload.Open {
		text = append(text, 1)
	}
	for i := range call.Payload.Keys {
		key := &call.Payload.Keys[i]
		text = append(append(append(text, 0), key.Name...), byte(key.Presence))
		if key.Value != nil && isMadeUp(*key) {
			text = append(text, dispatch.MadeUp...)
		} else if key.Value != nil {
			text = append(text, key.Value.String()...)
		}
	}
	return text
}
