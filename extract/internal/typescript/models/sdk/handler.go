package sdk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/zod"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// A handler is a function, and the condition on which the server got it.
type handler struct {
	fn    value.Value
	setIf *value.Unknown
	// isSet tells on each path whether it has set the handler.
	isSet *value.Cell
}

func (s *server) newHandler(m *interp.Machine, fn value.Value) handler {
	h := handler{fn: fn, setIf: s.library.Later}
	if unknown := m.Heap.Cause(); unknown != s.madeIf {
		h.setIf = cmp.Or(h.setIf, unknown)
	}
	m.Heap.BeforeSplits(func() { h.isSet = m.Heap.NewCell(value.Bool{}) })
	h.isSet.Set(m.Heap, value.Bool{True: true})
	return h
}

func (s *server) setRequestHandler(c *call) value.Value {
	fn := c.Arg(max(len(c.Args)-1, 0))
	if !isListRequest(c) {
		s.library.noteCallHandler(c)
		c.M.HandOut(fn)
		return c.Undefined()
	}
	if c.M.Progress(); isUnset(c.M, s.offersTools) {
		s.fail(c, "the server does not declare that it has tools; pass {capabilities: {tools: {}}} to its constructor")
	}
	h := s.newHandler(c.M, fn)
	if s != s.library.standIn && h.setIf == nil {
		s.handlers = nil
	}
	if fn != s.ownHandler {
		s.handlers = append(s.handlers, h)
	}
	return c.Undefined()
}

func (s *server) removeRequestHandler(c *call) value.Value {
	if !isListRequest(c) {
		return c.Undefined()
	}
	removed := c.Unknownf("the handler of tools/list is removed here")
	return s.setRequestHandler(c.With(s, []value.Item{{Value: c.Arg(0)}, {Value: removed}}, nil))
}

// isListRequest knows the first argument of a call by its name, or by the look of a schema that is not the SDK's.
func isListRequest(c *call) bool {
	return slices.ContainsFunc(value.Options(c.Arg(0)), func(request value.Value) bool {
		if text, ok := request.(value.String); ok {
			return text.Text == listMethod
		}
		first, _, _ := strings.Cut(c.At.Text(), ",")
		_, unknown := request.(*value.Unknown)
		return strings.Contains(first, "ListToolsRequest") || strings.Contains(first, listMethod) ||
			!unknown && strings.Contains(request.Span().Text(), listMethod)
	})
}

func (s *server) setFallback(m *interp.Machine, fn value.Value) {
	if len(s.handlers)+len(s.first.tools.Items()) > 0 || !strings.Contains(fn.Span().Text(), listMethod) {
		return
	}
	s.handlers = append(s.handlers, s.newHandler(m, interp.Func(func(c *call) value.Value {
		return c.M.Call(fn.Span(), fn, s, c.Arg(0), c.Arg(1))
	})))
}

// requestHandlers returns the private Map through which programs wrap the SDK's own handlers.
func (s *server) requestHandlers() value.Value {
	handlers := interp.NewNamespace("_requestHandlers", members{
		"set":    interp.Func(s.setRequestHandler),
		"delete": interp.Func(s.removeRequestHandler),
		"get": interp.Func(func(c *call) value.Value {
			switch {
			case !isListRequest(c):
				return c.Unknownf("it is a handler of the SDK")
			case len(s.handlers) == 0:
				return s.ownHandler
			}
			var current value.Value
			for _, h := range s.handlers {
				current = c.M.Heap.Either(current, h.fn, cmp.Or(h.setIf, c.Unknownf("the handler is set in several ways")))
			}
			return current
		}),
	})
	return handlers
}

// listOwnTools answers tools/list as an McpServer does.
func (s *server) listOwnTools(c *call) value.Value {
	result := c.Object()
	c.Put(result, "tools", c.M.FromJSON(s.registered(c.M)))
	return result
}

// listRequest returns a request for the first page of the list.
func listRequest(m *interp.Machine, at source.Span) (request *value.Object, rest *value.Unknown) {
	request, rest = m.Heap.NewObject(at), value.Unknownf(at, "it depends on the request")
	request.Set(m.Heap, value.String{Text: "method", At: at}, value.String{Text: listMethod, At: at})
	request.Open(m.Heap, rest)
	return request, rest
}

// A runner evaluates some code, and returns an unknown if no path comes to its end.
type runner func(source.Span, func() value.Value) value.Value

// handled returns what the handlers of tools/list answer, or nil when there is none.
func (s *server) handled(m *interp.Machine, run runner) (all *jsontree.Node) {
	for _, h := range s.handlers {
		at := h.fn.Span().Or(s.at)
		list := sentBy(m, run, at, func() value.Value {
			request, extra := listRequest(m, at)
			return m.Await(m.Call(at, h.fn, nil, request, extra), at)
		})
		isLate := h.setIf != nil && h.setIf == s.library.Later
		if isLate {
			list.Unknown = nil
			list.Items = slices.DeleteFunc(list.Items, func(tool *jsontree.Node) bool { return listing.KeyOf(tool).Name == "" })
		}
		for _, tool := range list.Items {
			tool.Conditional = tool.Conditional || isLate || h.setIf != nil && len(s.handlers) == 1
		}
		if s == s.library.standIn && all != nil {
			listing.Unite(all, list)
		} else {
			all = listing.Either(all, list, at)
		}
	}
	return all
}

// sentBy returns the list in the result of tools/list that some code computes.
func sentBy(m *interp.Machine, run runner, at source.Span, compute func() value.Value) (list *jsontree.Node) {
	outcome := run(at, func() value.Value {
		options := value.Options(m.Get(compute(), value.String{Text: "tools", At: at}))
		for _, option := range options {
			items, rest := m.Items(option, at)
			// An empty list from a catch block is a failure, not a way to serve.
			if m.Ended() || len(items) == 0 && rest == nil && len(options) > 1 && strings.Contains(at.Text(), "catch") {
				continue
			}
			items = slices.Clone(items)
			for i, item := range items {
				items[i].Value = m.Each(item.Value, func(tool value.Value) value.Value { return asSent(m, tool) })
				if definition, ok := items[i].Value.(*value.Object); ok {
					items[i].If = cmp.Or(UseDefaultName(m, definition), item.If)
				}
			}
			list = listing.Either(list, value.Export(m.NewList(option.Span().Or(at), items, rest)), at)
		}
		return value.Undefined{}
	})
	if unknown := value.UnknownOf(outcome); unknown != nil || list == nil {
		unknown = cmp.Or(unknown, value.Unknownf(at, "this handler does not return a list"))
		list = &jsontree.Node{Kind: jsontree.Array, At: at, Unknown: unknown.Export()}
	}
	return list
}

// asSent returns a tool of a hand-written list as it goes over the wire, where nothing is converted or renamed.
func asSent(m *interp.Machine, v value.Value) value.Value {
	tool, ok := v.(*value.Object)
	if !ok {
		return v
	}
	tool = serialized(m, tool)
	definition := protocolMembers(m, tool)
	for _, key := range SchemaKeys()[1:] {
		_, has := definition.Lookup("inputSchema")
		if entry, ok := member(m, tool, key); ok && !has {
			definition.Set(m.Heap, value.String{Text: "inputSchema", At: entry.Key.At}, listing.BrokenTool(entry.Key.At,
				fmt.Sprintf("this tool is sent with `%s` and no `inputSchema`, so clients refuse it; rename the key", key)))
		}
	}
	for _, key := range []string{"inputSchema", "outputSchema"} {
		entry, ok := definition.Lookup(key)
		if !ok {
			continue
		}
		if holdsZod(entry.Value, map[value.Value]bool{}) {
			entry.Value = listing.BrokenTool(entry.Key.At,
				fmt.Sprintf("this `%s` is sent as zod's internals, since a list handler converts nothing; convert it with z.toJSONSchema or zodToJsonSchema",
					key))
		} else {
			entry.Value = m.Sent(entry.Value)
		}
		definition.Delete(m.Heap, key)
		definition.Put(m.Heap, entry)
	}
	return definition
}

// holdsZod reports whether a value certainly is a zod schema, or has one in it.
func holdsZod(v value.Value, seen map[value.Value]bool) bool {
	switch v := v.(type) {
	case *zod.Schema:
		return true
	case *value.Choice:
		return !slices.ContainsFunc(v.Options, func(option value.Value) bool { return !holdsZod(option, seen) })
	case *value.Array:
		return firstVisit(seen, v) && slices.ContainsFunc(v.Items(), func(item value.Item) bool { return holdsZod(item.Value, seen) })
	case *value.Object:
		return firstVisit(seen, v) && v.Escaped() == nil &&
			slices.ContainsFunc(v.Entries(), func(entry value.Entry) bool { return !entry.Hidden && holdsZod(entry.Value, seen) })
	}
	return false
}

func firstVisit(seen map[value.Value]bool, v value.Value) bool {
	isFirst := !seen[v]
	seen[v] = true
	return isFirst
}
