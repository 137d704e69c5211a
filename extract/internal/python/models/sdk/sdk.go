// Package sdk keeps track of the MCP servers that a program makes, and of what they serve.
// The servers themselves are modelled in Python.
package sdk

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/python/interp"
	"audit/extract/internal/python/models/builtin"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// Value is short for the heap's value.
type Value = value.Value

// Servers is the state of the models in one machine.
type Servers struct {
	// Created lists the servers in the order of their making.
	Created []*interp.Instance
	// Served holds the tool list of each path that has come to serve.
	Served []*jsontree.Node
	// Progress counts the registrations and the paths that came to serve.
	Progress int
	// RuntimeTools is the place where a lifespan tries to add tools whose names it learns at run time, or nil.
	RuntimeTools *value.Unknown
	// Refused is the fault of the first tool that a library refused, or nil.
	Refused *value.Unknown

	// OmitsSchemas leaves the schemas of tools unknown, for a reader that only needs their functions.
	OmitsSchemas bool

	// The hooks must be set before any code runs.

	// MayServe tells whether a function may lead to serving.
	MayServe func(function Value) bool
	// OnServe is given a function that lists the tools, and returns the list to record.
	OnServe func(list func() *jsontree.Node) *jsontree.Node
	// Block ends a path that serves, and is given a list of its servers.
	Block func(servers Value)

	m *interp.Machine
	// published holds the servers that are ready to serve once the program blocks.
	published *value.Array
	// concurrent counts the running groups of tasks. Serving waits for the rest of the group.
	concurrent int
	isStarting bool
}

// Install declares the intrinsics that the models of servers need.
func Install(m *interp.Machine) *Servers {
	s := &Servers{m: m, published: m.List()}
	builtin.Natives{
		"made_server": func(c *interp.Call) Value {
			if server, ok := c.Arg(0).(*interp.Instance); ok {
				s.Created = append(s.Created, server)
			}
			return m.None()
		},
		"publish":         func(c *interp.Call) Value { s.Publish(c.Arg(0)); return m.None() },
		"serve_published": func(*interp.Call) Value { s.ServePublished(); return m.None() },
		"may_serve":       func(c *interp.Call) Value { return m.Bool(s.MayServe(c.Arg(0)), nil) },
		"together":        s.together,
		"broken_tool":     func(c *interp.Call) Value { return listing.BrokenTool(m.At, c.Text(0)) },
		// may_be_name(v) tells the name of a tool, or None, from a function.
		"may_be_name": func(c *interp.Call) Value {
			return m.Bool(slices.ContainsFunc(value.Options(c.Arg(0)), func(v Value) bool {
				unknown, _ := v.(*value.Unknown)
				return value.IsScalar(interp.Plain(v)) || unknown != nil && unknown.IsSetting
			}), nil)
		},
		// escape_of(server) says why unknown code may have changed a server, or is None.
		"escape_of": func(c *interp.Call) Value {
			if server, ok := c.Arg(0).(*interp.Instance); ok && server.EscapeSentinel.Escaped() != nil {
				return server.EscapeSentinel.Escaped()
			}
			return m.None()
		},
		// is_optional_extra(name) tells whether a tool is one of the RuntimeTools, and notes it if so.
		"is_optional_extra": func(c *interp.Call) Value {
			name, isUnknown := c.Arg(0).(*value.Unknown)
			isExtra := isUnknown && s.isStarting && m.IsWithinTry()
			if isExtra && s.RuntimeTools == nil {
				s.RuntimeTools = name.MovedTo(m.At)
			}
			return m.Bool(isExtra, nil)
		},
		"registering": s.registering,
		// schema_from(f) calls f, if schemas are wanted.
		"schema_from": func(c *interp.Call) Value {
			if s.OmitsSchemas {
				return m.Unknownf("the schemas of tools are not evaluated here")
			}
			return m.Call(c.Arg(0))
		},
		// at(v, f) calls f as if that were written where v is.
		"at": func(c *interp.Call) Value {
			outer := m.At
			m.At = c.Arg(0).Span().Or(outer)
			defer func() { m.At = outer }()
			return m.Call(c.Arg(1))
		},
	}.Declare(m, m.Intrinsics)
	return s
}

// Publish makes a server one of those that serve once the program blocks.
func (s *Servers) Publish(server Value) {
	s.Progress++
	if !s.m.Ended() && !slices.Contains(s.published.Items(), value.Item{Value: server}) {
		s.published.Append(s.m.Heap, value.Item{Value: server})
	}
}

// registering(f) calls f, which makes a tool, and notes if that fails: the path may be dropped, or the exception caught.
func (s *Servers) registering(c *interp.Call) Value {
	m := s.m
	var tool Value
	s.Progress++
	thrown := m.Attempt(func() { tool = m.Call(c.Arg(0)) })
	if thrown != nil && thrown.Certain {
		s.Refused = cmp.Or(s.Refused, listing.BrokenTool(thrown.At, "registering this tool raises "+m.Describe(thrown)+"; correct its function"))
		m.ResumePath()
		return m.Throw(thrown.At, thrown.Value)
	}
	return tool
}

// together runs tasks that do not wait for each other, and returns their results.
func (s *Servers) together(c *interp.Call) Value {
	m, results := s.m, s.m.List()
	tasks, rest := m.Items(c.Arg(0))
	before := len(s.published.Items())
	s.concurrent++
	m.ForEach(m.At, tasks, rest, func(task Value) {
		var result Value = m.Unknownf("this task does not finish")
		thrown := m.Attempt(func() {
			if awaited := m.Await(task); !m.Ended() {
				result = awaited
			}
		})
		if m.ResumePath(); thrown != nil && thrown.Certain {
			m.Throw(thrown.At, thrown.Value)
		}
		results.Append(m.Heap, value.Item{Value: result})
	})
	if s.concurrent--; len(s.published.Items()) > before {
		s.ServePublished()
	}
	return results
}

// ServePublished lists the tools of the published servers, if there are any, and ends the path.
func (s *Servers) ServePublished() {
	m := s.m
	servers := slices.Clone(s.published.Items())
	if len(servers) == 0 || s.concurrent > 0 || m.Ended() {
		return
	}
	// The paths that have published nothing do not serve, and make nothing conditional.
	if !slices.ContainsFunc(servers, func(server value.Item) bool { return server.If == nil }) && len(servers) == 1 {
		m.When(servers[0].If, func() { s.serve([]value.Item{{Value: servers[0].Value}}) })
		return
	}
	s.serve(servers)
}

func (s *Servers) serve(servers []value.Item) {
	m := s.m
	s.concurrent++
	s.isStarting = true
	m.OutsideTry(func() { m.ForEach(m.At, servers, nil, func(server Value) { m.Await(m.CallMethod(server, "_start")) }) })
	s.isStarting = false
	if !m.Ended() {
		s.Served = append(s.Served, s.OnServe(func() *jsontree.Node { return s.list(servers) }))
	}
	s.concurrent--
	if !m.Ended() {
		s.Block(m.Sequence(m.Types.List, servers, nil))
	}
}

// list returns what some servers answer to tools/list.
func (s *Servers) list(servers []value.Item) *jsontree.Node {
	all := &jsontree.Node{Kind: jsontree.Array}
	var alternatives *jsontree.Node
	for _, server := range servers {
		var list *jsontree.Node
		for _, option := range value.Options(server.Value) {
			list = listing.Either(list, s.answer(option), option.Span())
		}
		if server.If != nil {
			alternatives = listing.Either(alternatives, list, list.At)
		} else {
			listing.Unite(all, list)
		}
	}
	if alternatives != nil {
		for _, tool := range alternatives.Items {
			tool.Conditional = tool.Conditional || len(all.Items) > 0
		}
		listing.Unite(all, alternatives)
	}
	return all
}

func (s *Servers) answer(server Value) (list *jsontree.Node) {
	m, at := s.m, server.Span()
	m.Peek(func() {
		m.Heap.Budget.Renew()
		m.At = at
		thrown := m.Attempt(func() {
			var answer Value
			m.OutsideTry(func() { answer = m.Await(m.CallMethod(server, "_answer")) })
			for _, option := range value.Options(answer) {
				if !m.Ended() {
					list = listing.Either(list, s.export(option, at), at)
				}
			}
		})
		if spent := m.Heap.Budget.Spent(); spent != nil {
			list = &jsontree.Node{Kind: jsontree.Array, At: at, Unknown: spent.Export()}
		} else if list == nil {
			list = &jsontree.Node{Kind: jsontree.Array, At: at, Unknown: &jsontree.Unknown{At: at, Reason: "listing the tools fails: " + m.Describe(thrown)}}
			if thrown != nil {
				list.Unknown.At = thrown.At.Or(at)
			}
		}
	})
	return list
}

// export turns a list of mcp.types.Tool into JSON.
func (s *Servers) export(tools Value, at source.Span) *jsontree.Node {
	items, rest := s.m.Items(tools)
	list := &jsontree.Node{Kind: jsontree.Array, At: at, Unknown: rest.Export()}
	for _, item := range items {
		var one *jsontree.Node
		for _, tool := range value.Options(item.Value) {
			one = listing.Either(one, s.exportTool(tool), at)
		}
		for _, tool := range one.Items {
			tool.Conditional = tool.Conditional || item.If != nil
		}
		list.Items = append(list.Items, one.Items...)
	}
	return list
}

// exportTool returns a list with the tool under each name that it may have. A name that a
// setting may override is listed with its default.
func (s *Servers) exportTool(tool Value) *jsontree.Node {
	m, list := s.m, &jsontree.Node{Kind: jsontree.Array}
	definition, ok := s.wire(tool).(*value.Object)
	if !ok {
		list.Items = append(list.Items, value.Export(cmp.Or(value.UnknownOf(tool), value.Unknownf(tool.Span(), "this is not a tool"))))
		return list
	}
	entry, _ := definition.Lookup("name")
	names := value.Options(cmp.Or(entry.Value, Value(value.Undefined{})))
	for _, name := range names {
		if listing.IsOverride(name, entry.Value) {
			continue
		}
		if !interp.IsAbsent(name) {
			definition.Set(m.Heap, entry.Key, name)
		}
		node := value.Export(definition)
		node.Conditional = len(names) > 1
		markVariadic(node)
		list.Items = append(list.Items, node)
	}
	return list
}

// wire returns a dict of the members of a record that are sent, and any other value as it is.
func (s *Servers) wire(v Value) Value {
	m := s.m
	record, isRecord := v.(*interp.Instance)
	attrs, isDict := v.(*value.Object)
	if isRecord {
		attrs = record.Attrs
	} else if !isDict {
		return v
	}
	entries, rest := m.Entries(attrs)
	sent := m.Dict()
	sent.At = v.Span()
	for _, entry := range entries {
		if entry.Key.Text == "meta" {
			entry.Key.Text = "_meta"
		}
		if entry.Value = value.Keep(entry.Value, func(v Value) bool { return !interp.IsNone(v) }); entry.Value == nil {
			continue
		}
		if entry.Key.Text == "annotations" {
			entry.Value = m.MapOptions(entry.Value, s.wire)
		}
		sent.Put(m.Heap, entry)
	}
	if rest != nil {
		sent.Open(m.Heap, rest)
	}
	return sent
}
