package sdk

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/builtin"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// A transport is one of the SDK's. Only its send matters, which a program may wrap to change the list.
type transport struct {
	library  *Library
	at       source.Span
	assigned *value.Object
	isStdio  bool
	// output is the stream that one for stdio was given to write to, or undefined.
	output value.Value
	// servers are those that have connected to it.
	servers []*server
	// escapeSentinel escapes when unknown code gets the transport.
	escapeSentinel *value.Object
}

// wireKey is where a transport's own send leaves the message, on the prototype.
const wireKey = "*sent"

func transportPrototype(m *interp.Machine) *value.Object {
	prototype := m.Heap.NewObject(source.Span{})
	prototype.Set(m.Heap, value.String{Text: "send"}, builtin.Async(func(c *call) value.Value {
		if _, isListening := prototype.Lookup(wireKey); isListening {
			c.Put(prototype, wireKey, c.M.Copy(c.Arg(0)))
		}
		return c.Undefined()
	}))
	return prototype
}

func (l *Library) newTransport(c *call, isStdio bool) value.Value {
	l.lastTransport = &transport{library: l, at: c.At, assigned: c.Object(), isStdio: isStdio, output: c.Undefined(), escapeSentinel: c.Object()}
	if isStdio {
		l.lastTransport.output = c.Arg(1)
	}
	options, _ := c.M.Entries(c.Arg(0))
	for _, option := range options {
		c.M.Later(option.Value, c.Unknownf("whether this event occurs is not known"))
	}
	return l.lastTransport
}

func (t *transport) Span() source.Span { return t.at }

// Held implements value.Holder.
func (t *transport) Held() []value.Value { return []value.Value{t.escapeSentinel} }

// SetMember implements interp.Setter.
func (t *transport) SetMember(m *interp.Machine, key value.String, v value.Value) {
	if t.assigned.Set(m.Heap, key, v); strings.HasPrefix(key.Text, "on") {
		m.Later(v, value.Unknownf(key.At, "whether this event occurs is not known"))
	}
}

// Member implements interp.Getter.
func (t *transport) Member(m *interp.Machine, key value.String) value.Value {
	entry, assigned := t.assigned.Lookup(key.Text)
	if assigned && entry.If == nil {
		return entry.Value
	}
	shared, inherited := t.library.transportPrototype.Lookup(key.Text)
	switch {
	case inherited:
	case key.Text == "close":
		shared.Value = interp.Func(func(c *call) value.Value {
			for _, s := range t.servers {
				s.close(c)
			}
			return c.Undefined()
		})
	case slices.Contains([]string{"start", "handleRequest", "handlePostMessage"}, key.Text):
		shared.Value = interp.Func(func(c *call) value.Value { return c.Unknownf("it depends on the client or the session") })
	default:
		shared.Value = value.Unknownf(key.At, "it depends on the client or the session")
	}
	return m.Heap.Either(shared.Value, entry.Value, entry.If)
}

// attach notes the transport that a server connects to.
func (s *server) attach(c *call, v value.Value) {
	_, isUnknown := v.(*value.Unknown)
	if last := s.library.lastTransport; last != nil && last.escapeSentinel.Escaped() != nil && (isUnknown || v == value.Value(last)) {
		// Unknown code wraps it. That it is merely kept under an unknown key, as sessions are, does no harm.
		if unknown := last.escapeSentinel.Escaped(); unknown.Origin.Has(jsontree.HandedOver) {
			c.M.Escape(s, unknown.About("its transport"))
		}
	}
	for _, option := range value.Options(v) {
		if value.UnknownOf(option) == nil && !interp.IsNullish(option) && !slices.Contains(s.transports, option) {
			s.transports = append(s.transports, option)
			if t, ok := c.M.Base(option).(*transport); ok {
				t.servers = append(t.servers, s)
			}
		}
	}
}

// listReceiver returns the project's onmessage if that looks for the request of the list, and else nil. The transport may be nil.
func (t *transport) listReceiver() value.Value {
	if t == nil {
		return nil
	}
	if receiver, ok := t.assigned.Lookup("onmessage"); ok && source.ContainsAny(receiver.Value.Span().Text(), listMethod, "ListTools") {
		return receiver.Value
	}
	return nil
}
