package sdk

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/zod"
	"audit/internal/jsontree"
)

func (s *server) connect(c *call) value.Value {
	// A subclass or the prototype may replace them too.
	for _, name := range internals() {
		if method, ok := c.Get(c.This, name).(*interp.Function); ok {
			s.markPatched(c.M, value.String{Text: name, At: method.Span()})
		}
	}
	if s.sender < zod.FastMCP {
		s.attach(c, c.Arg(0))
	}
	s.serve(c)
	return c.Undefined()
}

// serve records that clients can ask for the list from here on.
func (s *server) serve(c *call) {
	m := c.M
	if m.Ended() {
		return
	}
	m.Progress()
	if s.library.connections++; len(s.connected) == 0 {
		s.connectedBy = m.Running()
	}
	s.isConnected.Set(m.Heap, value.Bool{True: true})
	s.closedBy.Set(m.Heap, value.Null{})
	s.waitsAtConnect = m.Waits
	s.eachRegistry(c, func(before *registry) {
		now := before.clone(m)
		s.registry.Set(m.Heap, now)
		s.connected = append(s.connected, now)
	})
	// A condition that the connecting shares is a start-up guard.
	for _, handlers := range [][]handler{s.handlers, s.onInitialized} {
		for i, h := range handlers {
			if h.setIf != s.library.Later && interp.IsTruthy(h.isSet.Get()) {
				handlers[i].setIf = nil
			}
		}
	}
	if m.Split() && len(s.handlers) > 0 && !s.library.onlyConditional[s.at] {
		clear(s.library.conversions)
		m.Peek(func() { s.listedAtConnect = listing.Either(s.listedAtConnect, s.handled(m, m.Async), c.At) })
		tools := s.listedAtConnect.Elements()
		s.library.onlyConditional[s.at] = len(tools) > 0 && !slices.ContainsFunc(tools, isAlwaysServed)
	}
}

func isAlwaysServed(tool *jsontree.Node) bool { return !tool.Conditional }

// close notes a close that leaves a client no time, since nothing has been waited for after the connect.
func (s *server) close(c *call) value.Value {
	if c.M.Waits == s.waitsAtConnect && c.M.Tracer == nil && !c.M.Ended() && isSet(c.M, s.isConnected) {
		s.closedBy.Set(c.M.Heap, c.Unknownf("the server is closed here as soon as it is connected, so no client may get the list"))
	}
	return &interp.Promise{At: c.At, Result: c.Undefined()}
}

// closed returns the close that follows the connect on every path, or nil.
func (s *server) closed() (unknown *value.Unknown) {
	for _, option := range value.Options(s.closedBy.Get()) {
		if _, isOpen := option.(value.Null); isOpen {
			return nil
		}
		unknown = cmp.Or(unknown, value.UnknownOf(option))
	}
	return unknown
}
