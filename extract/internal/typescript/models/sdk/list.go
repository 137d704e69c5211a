package sdk

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// Initialize runs the callbacks that the first client of each server sets off.
func (l *Library) Initialize(m *interp.Machine) {
	for _, s := range slices.Clone(l.servers) {
		callbacks := s.onInitialized
		s.onInitialized = nil
		for _, h := range callbacks {
			m.Run(h.fn.Span(), func() value.Value {
				m.When(h.setIf, func() { m.Call(h.fn.Span(), h.fn, s) })
				return s
			})
		}
	}
}

func (s *server) hasTools() bool {
	return len(s.handlers) > 0 || slices.ContainsFunc(append(slices.Clip(s.connected), s.first), func(r *registry) bool { return len(r.tools.Items()) > 0 })
}

// HasServer reports whether the program has made a server and given it tools.
func (l *Library) HasServer() bool { return slices.ContainsFunc(l.servers[1:], (*server).hasTools) }

// Serves reports whether a server with tools has been connected.
func (l *Library) Serves() bool {
	return slices.ContainsFunc(l.servers, func(s *server) bool { return len(s.connected) > 0 && s.hasTools() })
}

// Connected reports whether any server has been connected, even one without tools.
func (l *Library) Connected() bool {
	return slices.ContainsFunc(l.servers, func(s *server) bool { return len(s.connected) > 0 })
}

// Count returns how many servers have been made, and how often one was connected.
func (l *Library) Count() (made, connected int) { return len(l.servers) - 1, l.connections }

// ConnectedEmpty returns the place of a connected server that has no tools and that unknown code never got, if all are such.
func (l *Library) ConnectedEmpty() (at source.Span) {
	for _, s := range l.servers {
		if s.escapeSentinel.Escaped() != nil || s.hasTools() && (len(s.connected) > 0 || s == l.standIn) {
			return source.Span{}
		}
		if len(s.connected) > 0 {
			at = s.at
		}
	}
	return at
}

// Idle returns the servers with tools that were made outside any callback, and that unknown code never got.
func (l *Library) Idle() (servers []value.Value) {
	for _, s := range l.servers[1:] {
		if s.hasTools() && len(s.connected) == 0 && s.madeIn == nil && s.escapeSentinel.Escaped() == nil {
			servers = append(servers, s)
		}
	}
	return servers
}

// Tools returns the tools of all servers as one list. Servers that are built alike, once per transport, give
// each tool once. Beside a server that is connected, one that is not serves nothing.
func (l *Library) Tools(m *interp.Machine) *jsontree.Node {
	// Of the servers that are made on a condition one is taken to run, so they merge as alternatives.
	var alternatives *jsontree.Node
	var lists []*jsontree.Node
	connected := l.Connected()
	l.conversions = map[conversion]*jsontree.Node{}
	for _, s := range slices.Concat(l.servers[1:], l.servers[:1]) { // the stand-in goes last
		if s.madeIn.Superseded() || connected && s != l.standIn && len(s.connected) == 0 && s.escapeSentinel.Escaped() == nil {
			continue
		}
		switch list := s.list(m); {
		case len(list.Items) == 0 && list.Unknown == nil:
		case s.madeIf != nil && !s.isLate:
			alternatives = listing.Either(alternatives, list, s.at)
		default:
			lists = append(lists, list)
		}
	}
	if alternatives != nil {
		isOptional := slices.ContainsFunc(lists, func(list *jsontree.Node) bool { return slices.ContainsFunc(list.Items, isAlwaysServed) })
		for _, tool := range alternatives.Items {
			tool.Conditional = tool.Conditional || isOptional
		}
		lists = append(lists, alternatives)
	}
	all := &jsontree.Node{Kind: jsontree.Array}
	for _, list := range lists {
		listing.Unite(all, list)
	}
	return all
}

// list returns what the server answers to tools/list.
func (s *server) list(m *interp.Machine) *jsontree.Node {
	list := s.handled(m, m.Run)
	if list != nil {
		settleMarks(list, s.listedAtConnect)
	}
	// A handler replaces the list of registered tools, but one that is not fully known may read it.
	switch {
	case list == nil:
		list = s.registered(m)
	case list.Unknown != nil || s == s.library.standIn || s.handlers[0].setIf != nil:
		listing.Unite(list, s.registered(m))
	}
	list = s.delivered(m, list)
	list.Unknown = cmp.Or(list.Unknown, s.closed().Export())
	if unknown := s.escapeSentinel.Escaped(); unknown != nil && !s.isLate && list.Unknown == nil {
		list.Unknown = unknown.About("the server").Export()
	}
	return list
}

// settleMarks clears the marks of the parts that an earlier state, which may be nil, certainly had.
// The final state joins all paths, even those that a guard ended before they served anything.
func settleMarks(final, earlier *jsontree.Node) {
	if earlier == nil || final.Kind != earlier.Kind || !hasMarks(final) {
		return
	}
	final.Conditional = final.Conditional && earlier.Conditional
	for _, member := range final.Members {
		settleMarks(member.Value, earlier.Get(member.Key))
	}
	twins := make(map[string]*jsontree.Node, len(earlier.Items))
	for _, item := range earlier.Items {
		twins[value.ItemKey(item)] = item
	}
	for _, item := range final.Items {
		settleMarks(item, twins[value.ItemKey(item)])
	}
}

func hasMarks(node *jsontree.Node) bool {
	return node.Conditional || slices.ContainsFunc(node.Items, hasMarks) ||
		slices.ContainsFunc(node.Members, func(member jsontree.Member) bool { return hasMarks(member.Value) })
}
