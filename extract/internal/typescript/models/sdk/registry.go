package sdk

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/zod"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// A registry holds the registrations of a server.
type registry struct {
	tools *value.Array
	// names has an entry per registered name. It is unconditional when every path registers the name, in whatever way.
	names *value.Object
}

func newRegistry(m *interp.Machine, at source.Span) *registry {
	return &registry{m.Heap.NewArray(at), m.Heap.NewObject(at)}
}

func (r *registry) Span() source.Span { return r.tools.At }

func (r *registry) clone(m *interp.Machine) *registry {
	items, rest := m.Items(r.tools, r.Span())
	clone := &registry{m.NewList(r.Span(), slices.Clone(items), rest), m.Heap.NewObject(r.Span())}
	m.Assign(clone.names, r.names.Entries(), nil)
	return clone
}

// eachRegistry visits the registry of each path that leads here.
func (s *server) eachRegistry(c *call, visit func(*registry)) {
	for _, option := range value.Options(s.registry.Get()) {
		if r, ok := option.(*registry); ok {
			visit(r)
		} else if len(s.connected) == 0 {
			c.M.Escape(s, value.UnknownOf(option))
		}
	}
}

// A registration is a tool of a server, and the handle that registering returns.
type registration struct {
	server *server
	// name is the one that it was registered under.
	name       string
	definition *value.Object
	// sources holds the zod schemas or shapes behind inputSchema and outputSchema, which the SDK converts only when it lists them.
	sources *value.Object
	handler ToolHandler
	// enabled and removed hold booleans.
	enabled, removed *value.Cell
	// isLate marks a tool that code after start-up has registered.
	isLate bool
}

// register adds a tool under each name that it may have, and returns the handle.
func (s *server) register(c *call, name value.Value, define func(r *registration)) value.Value {
	m := c.M
	m.Progress()
	s.startListing(c)
	if s.connectedBy != nil && s.connectedBy.IsDone && m.Running() != nil {
		s.library.LateRegistration = c.At
	}
	return m.Each(name, func(option value.Value) value.Value {
		text, _ := option.(value.String)
		r := &registration{
			server: s, name: text.Text, definition: c.Object(), sources: c.Object(),
			enabled: m.Heap.NewCell(c.Bool(true)), removed: m.Heap.NewCell(c.Bool(false)), isLate: s.library.Later != nil,
		}
		if listing.IsOverride(option, name) {
			return r
		}
		c.Put(r.definition, "name", option)
		define(r)
		s.library.registrations = append(s.library.registrations, r)
		s.eachRegistry(c, func(into *registry) {
			if into.tools.Append(m.Heap, value.Item{Value: r}); !r.isLate {
				c.Put(into.names, r.name, value.Bool{True: true})
			}
		})
		return r
	})
}

// startListing does what an McpServer does for its first tool: it sets its own handler of tools/list.
func (s *server) startListing(c *call) {
	m := c.M
	if isSet(m, s.listsOwnTools) || s.sender >= zod.FastMCP {
		return
	}
	if isUnset(m, s.listsOwnTools) && isSet(m, s.isConnected) {
		s.fail(c, "a server's first tool is registered after it is connected; register one before")
	} else if isUnset(m, s.listsOwnTools) && len(s.handlers) > 0 && s.handlers[0].setIf == nil {
		s.fail(c, "the server already has a handler of tools/list; set that handler after the first tool, or list this tool in it")
	}
	s.listsOwnTools.Set(m.Heap, value.Bool{True: true})
	s.offersTools.Set(m.Heap, value.Bool{True: true})
	if set := c.Get(s, "setRequestHandler"); len(s.handlers) == 0 && slices.ContainsFunc(value.Options(set), isProjectCode) {
		m.Call(c.At, set, s, c.String(listMethod), s.ownHandler)
	}
}

// setSchema gives a tool its input or output schema.
func (r *registration) setSchema(c *call, key string, v value.Value) {
	if key == "inputSchema" {
		r.handler.Schema = v
	}
	c.Put(r.sources, key, v)
	c.Put(r.definition, key, r.server.convert(c, key, v))
}

// convert turns a tool's input or output into JSON Schema as the server's library does.
func (s *server) convert(c *call, key string, v value.Value) value.Value {
	return c.M.Each(v, func(v value.Value) value.Value {
		switch v := v.(type) {
		case *jsonSchema:
			return v
		case *value.Object:
			if entry, _ := v.Lookup("type"); value.Same(entry.Value, value.String{Text: "object"}) && !zod.IsSchemaOrShape(v) {
				return listing.BrokenTool(v.At,
					"this is JSON Schema, which the SDK drops or refuses here; pass a zod schema, or send it from a tools/list handler")
			}
		}
		return zod.ToolSchema(c.M, v, s.sender, key == "outputSchema", c.At)
	})
}

func (r *registration) Span() source.Span { return r.definition.At }

// Member implements interp.Getter.
func (r *registration) Member(m *interp.Machine, key value.String) value.Value {
	setter := func(flag *value.Cell, state bool) value.Value {
		return interp.Func(func(c *call) value.Value {
			flag.Set(m.Heap, value.Bool{True: state})
			m.Progress()
			return c.Undefined()
		})
	}
	switch key.Text {
	case "enable", "disable":
		return setter(r.enabled, key.Text == "enable")
	case "remove":
		return setter(r.removed, true)
	case "enabled":
		return r.enabled.Get()
	case "update":
		return interp.Func(r.update)
	case "title", "description", "annotations", "_meta":
		return m.Get(r.definition, key)
	case "inputSchema", "outputSchema":
		return m.Call(key.At, interp.Func(zod.ObjectSchema), nil, m.Get(r.sources, key))
	}
	return nil
}

// Held implements value.Holder.
func (r *registration) Held() []value.Value { return []value.Value{r.sources} }

// SetMember implements interp.Setter.
func (r *registration) SetMember(m *interp.Machine, key value.String, v value.Value) {
	switch c := (&call{M: m, At: key.At}); key.Text {
	case "callback", "handler":
		r.handler.Function = v
	case "enabled":
		r.enabled.Set(m.Heap, v)
	case "inputSchema", "outputSchema":
		r.setSchema(c, key.Text, v)
	case "title", "description", "annotations", "_meta":
		c.Put(r.definition, key.Text, m.Copy(v))
	}
}

func (r *registration) update(c *call) value.Value {
	m := c.M
	m.Progress()
	entries, rest := m.Entries(c.Arg(0))
	for _, entry := range slices.Clone(entries) {
		m.When(entry.If, func() {
			switch _, isNull := entry.Value.(value.Null); {
			case interp.TypeOf(entry.Value) == "undefined", entry.Key.Text == "inputSchema": // it knows no such key
			case entry.Key.Text == "paramsSchema":
				r.setSchema(c, "inputSchema", entry.Value)
			case entry.Key.Text != "name":
				r.SetMember(m, entry.Key, entry.Value)
			case isNull:
				r.removed.Set(m.Heap, c.Bool(true))
			default:
				r.definition.Put(m.Heap, value.Entry{Key: entry.Key, Value: entry.Value})
			}
		})
	}
	if rest != nil {
		r.setSchema(c, "inputSchema", rest)
		r.enabled.Set(m.Heap, rest)
	}
	return c.Undefined()
}

// listed returns the tool as the SDK lists it. A shape that has changed since it was registered counts as it is now.
func (r *registration) listed(m *interp.Machine) *jsontree.Node {
	tool := m.Export(r.definition)
	if unknown := r.sources.Escaped(); unknown != nil {
		tool.Set("inputSchema", value.Export(unknown))
		return tool
	}
	r.markDropped(m, tool)
	for _, source := range r.sources.Entries() {
		registered := tool.Get(source.Key.Text)
		if registered == nil || registered.FirstUnknown() != nil {
			continue
		}
		if now := r.server.convertAgain(m, source).Clone(); now != nil {
			settleMarks(now, registered)
			tool.Set(source.Key.Text, now)
		}
	}
	return tool
}

// A conversion is a schema or a shape, and the way in which it is sent.
type conversion struct {
	source value.Value
	key    string
	sender zod.Sender
}

// convertAgain converts a source of a registration as it is now. Servers that are built alike share the result.
func (s *server) convertAgain(m *interp.Machine, source value.Entry) *jsontree.Node {
	known, key := s.library.conversions, conversion{source.Value, source.Key.Text, s.sender}
	if known[key] == nil {
		m.Run(source.Key.At, func() value.Value {
			known[key] = m.Export(s.convert(&call{M: m, At: source.Key.At}, key.key, key.source))
			return s
		})
	}
	return known[key]
}

// registered lists the registered tools, on the paths that connected the server if any did.
func (s *server) registered(m *interp.Machine) (list *jsontree.Node) {
	registries := s.connected
	if len(registries) == 0 {
		registries = []*registry{s.first}
	}
	for _, r := range registries {
		list = listing.Either(list, r.list(m), s.at)
	}
	return list
}

func (r *registry) list(m *interp.Machine) *jsontree.Node {
	list := &jsontree.Node{Kind: jsontree.Array, At: r.Span(), Unknown: r.tools.Rest().Export()}
	// mayLack marks the names that some path has disabled or removed. What is disabled is there to be enabled later.
	mayLack := map[string]bool{}
	for _, item := range r.tools.Items() {
		reg := item.Value.(*registration)
		removed, unknown := interp.Truth(reg.removed.Get())
		mayLack[reg.name] = mayLack[reg.name] || removed && item.If != nil || !removed && (unknown != nil || !interp.IsTruthy(reg.enabled.Get()))
	}
	type earlier struct {
		index     int
		at        source.Span
		isCertain bool
	}
	seen := map[listing.ToolKey]earlier{}
	for _, item := range r.tools.Items() {
		reg := item.Value.(*registration)
		if interp.IsTruthy(reg.removed.Get()) {
			continue
		}
		tool := reg.listed(m)
		name, key := cmp.Or(tool.Get("name"), tool), listing.KeyOf(tool)
		if reg.isLate && key.Name == "" {
			continue
		}
		entry, registered := r.names.Lookup(reg.name)
		isCertain := item.If == nil && !reg.isLate
		tool.Conditional = mayLack[reg.name] || reg.isLate || !isCertain && (!registered || entry.If != nil || key.Name != reg.name)
		// Two registrations that both certainly happen are a duplicate. Others are alternatives.
		if first, repeated := seen[key]; repeated && (first.at == name.At || !first.isCertain || !isCertain) {
			list.Items[first.index] = listing.OneTool(list.Items[first.index], tool)
			continue
		}
		seen[key], list.Items = earlier{len(list.Items), name.At, isCertain}, append(list.Items, tool)
	}
	return list
}
