package sdk

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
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
	// output is the stream that it was given to write to.
	output value.Value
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

func (l *Library) newTransport(c *call) value.Value {
	l.lastTransport = &transport{library: l, at: c.At, assigned: c.Object(), output: c.Arg(1), escapeSentinel: c.Object()}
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
	case slices.Contains([]string{"start", "close", "handleRequest", "handlePostMessage"}, key.Text):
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
		if cause := last.escapeSentinel.Escaped(); strings.HasPrefix(cause.Reason, interp.HandedTo) {
			c.M.Escape(s, value.Unknownf(cause.At, "its transport is%s", strings.TrimPrefix(cause.Reason, "it is")))
		}
	}
	for _, option := range value.Options(v) {
		if value.UnknownOf(option) == nil && !interp.IsNullish(option) && !slices.Contains(s.transports, option) {
			s.transports = append(s.transports, option)
		}
	}
}

// installExtensions sets up the extensions of version 2 of the SDK.
func (s *server) installExtensions(c *call, extensions value.Value) {
	if extensions = value.Keep(extensions, func(v value.Value) bool { return !interp.IsNullish(v) }); extensions == nil {
		return
	}
	context := interp.NewNamespace("the context of an extension", members{"use": interp.Func(s.use), "server": s, "mcp": s})
	items, rest := c.M.Items(extensions, c.At)
	for _, item := range items {
		c.M.When(item.If, func() { c.M.Call(c.At, c.Get(item.Value, "setup"), item.Value, context, s) })
	}
	// Options that are unknown as a whole are those of a library's caller, whose extensions are not this server's.
	if _, isList := extensions.(*value.Array); isList && rest != nil {
		c.M.Escape(s, rest)
	}
}

// use adds middleware for the requests of one method.
func (s *server) use(c *call) value.Value {
	if method, known := c.Arg(0).(value.String); !known || method.Text == listMethod || method.Text == "*" {
		middleware := c.Arg(max(len(c.Args)-1, 0))
		if h := s.newHandler(c.M, middleware); h.setIf != nil {
			middleware = c.M.Heap.Either(middleware, interp.Func(func(c *call) value.Value { return c.M.Call(c.At, c.Arg(2), nil) }), h.setIf)
		}
		s.middleware = append(s.middleware, middleware)
	}
	return c.Undefined()
}

// delivered returns a list as it reaches the client, through the project's middleware and transports.
func (s *server) delivered(m *interp.Machine, list *jsontree.Node) *jsontree.Node {
	result := func(at source.Span) value.Value {
		object := m.Heap.NewObject(at)
		object.Set(m.Heap, value.String{Text: "tools", At: at}, m.FromJSON(list))
		return object
	}
	for _, middleware := range slices.Backward(s.middleware) {
		at := middleware.Span().Or(s.at)
		list = sentBy(m, m.Run, at, func() value.Value {
			request, context := listRequest(m, at)
			next := builtin.Async(func(*call) value.Value { return result(at) })
			return m.Await(m.Call(at, middleware, nil, request, context, next), at)
		})
	}
	var all *jsontree.Node
	for _, t := range s.transports {
		sent, send := list, m.Get(t, value.String{Text: "send", At: s.at})
		switch at, filter := send.Span(), filterOf(m, t); {
		case filter != nil:
			sent = list.Clone()
			sent.Unknown = &jsontree.Unknown{At: filter.Span().Or(s.at), Reason: "this may change the list on its way to the client, which is not followed"}
		case !slices.ContainsFunc(value.Options(send), isProjectCode):
		case !m.Reaches(t, isTransport):
			// It writes to a wire of its own.
			if sent = list.Clone(); MentionsTools(m, send) {
				sent.Unknown = &jsontree.Unknown{At: at, Reason: "this transport may change the list, and what it writes is not followed"}
			}
		default:
			m.Peek(func() {
				sent = sentBy(m, m.Run, at, func() value.Value { return s.library.transmit(&call{M: m, At: at}, t, send, result(at)) })
			})
		}
		all = listing.Either(all, sent.Clone(), s.at)
	}
	return cmp.Or(all, list)
}

// MentionsTools reports whether code that stands between a server and its client, or a function that it names, looks at the list.
func MentionsTools(m *interp.Machine, code value.Value) bool {
	return slices.ContainsFunc(m.CodeBehind(code), func(at source.Span) bool {
		return source.ContainsAny(at.Text(), ".tools", `"tools"`, `'tools'`, "tools }", "tools}", "inputSchema")
	}) || source.ContainsAny(code.Span().Text(), "tools")
}

// filterOf returns the stream or the receiver of requests through which a program changes the list, or nil.
func filterOf(m *interp.Machine, v value.Value) value.Value {
	t, ok := m.Base(v).(*transport)
	if !ok {
		return nil
	}
	if receiver, ok := t.assigned.Lookup("onmessage"); ok && source.ContainsAny(receiver.Value.Span().Text(), listMethod, "ListTools") {
		return receiver.Value
	}
	if MentionsTools(m, t.output) {
		return t.output
	}
	return nil
}

func isTransport(v value.Value) bool { _, ok := v.(*transport); return ok }

func isProjectCode(v value.Value) bool { _, ok := v.(*interp.Function); return ok }

// transmit sends a result through the project's own send, and returns what reaches the wire.
func (l *Library) transmit(c *call, t, send, result value.Value) value.Value {
	message, unsent := c.Object(), c.M.Copy(result)
	c.Put(message, "jsonrpc", c.String("2.0"))
	c.Put(message, "id", c.Number(1))
	c.Put(message, "result", result)
	c.Put(l.transportPrototype, wireKey, value.Null{})
	c.M.Await(c.M.Call(c.At, send, t, message), c.At)
	if sent := value.Keep(c.Get(l.transportPrototype, wireKey), func(v value.Value) bool { return !interp.IsNullish(v) }); sent != nil {
		return c.Get(sent, "result")
	}
	// It has found a way around the SDK's send.
	if MentionsTools(c.M, send) {
		return c.Unknownf("this transport may change the list, and what it writes is not followed")
	}
	return unsent
}
