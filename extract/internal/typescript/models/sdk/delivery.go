package sdk

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/builtin"
	"audit/internal/jsontree"
	"audit/internal/source"
)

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
		all = listing.Either(all, s.sentThrough(m, t, list, result).Clone(), s.at)
	}
	if all == nil && s != s.library.standIn && len(list.Items) > 0 {
		return s.marked(list, s.library.outputChange(&call{M: m, At: s.at}, nil, list))
	}
	return cmp.Or(all, list)
}

// sentThrough returns a list as one transport delivers it. Result makes the list a value.
func (s *server) sentThrough(m *interp.Machine, t value.Value, list *jsontree.Node, result func(source.Span) value.Value) *jsontree.Node {
	l, send := s.library, m.Get(t, value.String{Text: "send", At: s.at})
	c := &call{M: m, At: send.Span().Or(s.at)}
	native, _ := m.Base(t).(*transport)
	if receiver := native.listReceiver(); receiver != nil {
		return s.marked(list, receiver)
	}
	if slices.ContainsFunc(value.Options(send), isProjectCode) {
		var sent *jsontree.Node
		if m.Reaches(t, isTransport) {
			m.Peek(func() {
				isSent := true
				sent = sentBy(m, m.Run, c.At, func() (v value.Value) { v, isSent = l.transmit(c, t, send, result(c.At)); return v })
				if !isSent {
					sent = nil
				}
			})
		}
		switch {
		case sent != nil:
			list = sent
		case l.sendsUnchanged(c, list, false, func(message value.Value) { m.Await(m.Call(c.At, send, t, message), c.At) }):
			return list // it writes to a wire of its own
		default:
			return s.marked(list, send)
		}
	}
	if native == nil && l.lastTransport != nil && m.Reaches(t, func(v value.Value) bool { return v == value.Value(l.lastTransport) }) {
		native = l.lastTransport
	}
	if native == nil {
		return list
	}
	return s.marked(list, l.outputChange(c, native, list))
}

// marked returns a list as some code that may change it leaves it. The code may be nil.
func (s *server) marked(list *jsontree.Node, code value.Value) *jsontree.Node {
	if code != nil && list.Unknown == nil {
		list = list.Clone()
		list.Unknown = &jsontree.Unknown{At: code.Span().Or(s.at), Reason: "this may change the list on its way to the client, which is not followed"}
	}
	return list
}

func isTransport(v value.Value) bool { _, ok := v.(*transport); return ok }

func isProjectCode(v value.Value) bool { _, ok := v.(*interp.Function); return ok }

// transmit sends a result through the project's own send, and returns what reaches the SDK's, if anything does.
func (l *Library) transmit(c *call, t, send, result value.Value) (sent value.Value, isSent bool) {
	c.Put(l.transportPrototype, wireKey, value.Null{})
	c.M.Await(c.M.Call(c.At, send, t, response(c, result)), c.At)
	message := value.Keep(c.Get(l.transportPrototype, wireKey), func(v value.Value) bool { return !interp.IsNullish(v) })
	if message == nil {
		return result, false
	}
	return c.Get(message, "result"), true
}
