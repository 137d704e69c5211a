package sdk

import (
	"cmp"
	"slices"
	"strings"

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

// Serves reports whether a server has been connected, and has a source of tools.
func (l *Library) Serves() bool {
	return slices.ContainsFunc(l.servers, func(s *server) bool {
		return slices.ContainsFunc(s.connected, func(list *value.Array) bool { return len(s.handlers)+len(list.Items()) > 0 })
	})
}

// Tools returns the tools of all servers as one list. Servers that are built
// alike, once per transport, give each tool once.
func (l *Library) Tools(m *interp.Machine) *jsontree.Node {
	all := &jsontree.Node{Kind: jsontree.Array}
	// Of the servers that are made on a condition one is taken to run, so they merge as alternatives.
	var alternatives *jsontree.Node
	var lists []*jsontree.Node
	for _, s := range slices.Concat(l.servers[1:], l.servers[:1]) { // the stand-in goes last
		if s.madeIn.Superseded() {
			continue
		}
		switch list := s.list(m); {
		case len(list.Items) == 0 && list.Gap == nil:
		case s.madeIf != nil && !s.unsure:
			alternatives = listing.Either(alternatives, list, s.at)
		default:
			lists = append(lists, list)
		}
	}
	if alternatives != nil {
		isOptional := slices.ContainsFunc(lists, func(list *jsontree.Node) bool {
			return slices.ContainsFunc(list.Items, func(tool *jsontree.Node) bool { return !tool.Conditional })
		})
		for _, tool := range alternatives.Items {
			tool.Conditional = tool.Conditional || isOptional
		}
		lists = append(lists, alternatives)
	}
	for _, list := range lists {
		listing.Unite(all, list)
	}
	return all
}

// list returns what the server answers to tools/list.
func (s *server) list(m *interp.Machine) *jsontree.Node {
	var list *jsontree.Node
	lists := s.connected
	if len(lists) == 0 {
		lists = []*value.Array{s.first}
	}
	for _, registered := range lists {
		list = listing.Either(list, s.registered(m, registered), s.at)
	}
	if cause := s.witness.Escaped(); cause != nil && !s.unsure {
		list.Gap = &jsontree.Gap{At: cause.At, Reason: strings.Replace(cause.Reason, "it is handed", "the server is handed", 1)}
	}
	handled := s.handled(m, m.Run)
	if handled == nil {
		return list
	}
	for _, sure := range s.listedAtConnect.Elements() {
		for _, tool := range handled.Items {
			tool.Conditional = tool.Conditional && (sure.Conditional || listing.KeyOf(sure) != listing.KeyOf(tool))
		}
	}
	// A handler replaces the list of registered tools, but one that is not fully known may read it.
	if handled.Gap != nil || s == s.library.standIn || s.handlers[0].setIf != nil {
		listing.Unite(handled, list)
	}
	return handled
}

func (s *server) registered(m *interp.Machine, registrations *value.Array) *jsontree.Node {
	list := &jsontree.Node{Kind: jsontree.Array, At: s.at}
	type site struct {
		key listing.ToolKey
		at  source.Span
	}
	seen := map[site]int{}
	for _, item := range registrations.Items() {
		r := item.Value.(*registration)
		tool := m.Export(r.definition)
		name := cmp.Or(tool.Get("name"), tool)
		if _, removed := r.enabled.Get().(value.Null); removed || r.unsure && !name.Is(jsontree.String) {
			continue
		}
		// A tool that is disabled at start-up is there to be enabled later.
		tool.Conditional = item.If != nil || r.unsure || !interp.IsTruthy(r.enabled.Get())
		// One definition that several entry points reach is one tool.
		if i, repeated := seen[site{listing.KeyOf(tool), name.At}]; repeated {
			list.Items[i] = listing.OneTool(list.Items[i], tool)
			continue
		}
		seen[site{listing.KeyOf(tool), name.At}] = len(list.Items)
		list.Items = append(list.Items, tool)
	}
	return list
}

// handled returns what the handlers of tools/list answer, or nil when there is none.
func (s *server) handled(m *interp.Machine, run func(source.Span, func() value.Value) value.Value) (all *jsontree.Node) {
	for _, h := range s.handlers {
		at := h.fn.Span().Or(s.at)
		var list *jsontree.Node
		outcome := run(at, func() value.Value {
			request := value.Unknownf(at, "it depends on the request")
			list = s.answer(m, m.Await(m.Call(at, h.fn, nil, request, request), at), h)
			return s
		})
		if doubt := value.UnknownOf(outcome); doubt != nil || list == nil {
			doubt = cmp.Or(doubt, value.Unknownf(at, "this handler gives no list"))
			list = &jsontree.Node{Kind: jsontree.Array, At: at, Gap: doubt.Gap()}
		}
		if h.setIf != nil && h.setIf == s.library.Unsure {
			list.Gap = nil
			list.Items = slices.DeleteFunc(list.Items, func(tool *jsontree.Node) bool { return listing.KeyOf(tool).Name == "" })
		}
		for _, tool := range list.Items {
			tool.Conditional = tool.Conditional || h.setIf != nil && (len(s.handlers) == 1 || h.setIf == s.library.Unsure)
		}
		if s == s.library.standIn && all != nil {
			listing.Unite(all, list)
		} else {
			all = listing.Either(all, list, at)
		}
	}
	return all
}

// answer turns the result of a handler into a list.
func (s *server) answer(m *interp.Machine, result value.Value, h handler) (list *jsontree.Node) {
	at := h.fn.Span().Or(s.at)
	options := value.Options(m.Get(result, value.String{Text: "tools", At: at}))
	for _, option := range options {
		items, rest := m.Items(option, at)
		// An empty list from a catch block is a failure, not a way to serve.
		if len(items) == 0 && rest == nil && len(options) > 1 && strings.Contains(at.Text(), "catch") {
			continue
		}
		items = slices.Clone(items)
		for i, item := range items {
			items[i].Value = m.Each(item.Value, func(tool value.Value) value.Value {
				if object, ok := tool.(*value.Object); ok {
					return s.library.Definition(m, object)
				}
				return tool
			})
		}
		list = listing.Either(list, value.Export(m.NewList(option.Span().Or(at), items, rest)), at)
	}
	return list
}
