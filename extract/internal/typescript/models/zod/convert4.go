package zod

import (
	"fmt"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

const draft7 = "http://json-schema.org/draft-07/schema#"

// options4 are the options of z.toJSONSchema.
type options4 struct {
	// draft7 is false for draft 2020-12.
	draft7, input bool
	// anyForUnrepresentable is false when a date or a transform makes the conversion throw.
	anyForUnrepresentable bool
}

// A converter4 does what z.toJSONSchema does.
type converter4 struct {
	writer
	options4
	root value.Value
	// open has the schemas that are being written, and refs those that are referred to.
	open        map[*Schema]bool
	refs        map[*Schema]string
	definitions node
	unnamed     int
	lazies      map[*Schema]value.Value
}

func (l *library) convert4(s *Schema, options options4, at source.Span) value.Value {
	c := &converter4{
		writer: writer{library: l}, options4: options, root: s, definitions: l.node(at),
		open: map[*Schema]bool{}, refs: map[*Schema]string{}, lazies: map[*Schema]value.Value{},
	}
	return l.either(c.convert(s, at), func(json value.Value) value.Value {
		object, ok := json.(*value.Object)
		if !ok {
			return json
		}
		n := l.node(object.At).text("$schema", "https://json-schema.org/draft/2020-12/schema")
		if options.draft7 {
			n.text("$schema", draft7)
		}
		if n.assign(object); len(c.definitions.Entries()) > 0 {
			n.set(c.definitionsKey(), c.definitions.Object)
		}
		return n.Object
	})
}

func (c *converter4) definitionsKey() string {
	if c.draft7 {
		return "definitions"
	}
	return "$defs"
}

func (c *converter4) convert(part value.Value, at source.Span) value.Value {
	return c.each(part, at, func(s *Schema) value.Value {
		id, named := s.annotation("id").(value.String)
		switch {
		case s.release < zod4:
			return value.Unknownf(s.at, "a zod 3 schema cannot be converted as part of a zod 4 schema")
		case c.open[s] && s == c.root:
			return c.node(s.at).text("$ref", "#").Object
		case c.refs[s] != "":
			return c.ref(s)
		case c.open[s]:
			c.refs[s] = fmt.Sprintf("__schema%d", c.unnamed)
			c.unnamed++
			return c.ref(s)
		case named && s != c.root:
			c.refs[s] = id.Text
		}
		c.open[s] = true
		json := c.annotated(s)
		delete(c.open, s)
		if c.refs[s] == "" {
			return json
		}
		c.definitions.set(c.refs[s], json)
		return c.ref(s)
	})
}

func (c *converter4) ref(s *Schema) value.Value {
	return c.node(s.at).text("$ref", "#/"+c.definitionsKey()+"/"+c.refs[s]).Object
}

// through converts the schema that a wrapper stands for, ready to take more keywords.
func (c *converter4) through(part value.Value, at source.Span) value.Value {
	json := c.convert(part, at)
	if c.draft7 {
		c.edit(json, c.nestRef)
	}
	return json
}

func (c *converter4) annotated(s *Schema) value.Value {
	var json value.Value
	if s.parent != nil && s.release < 403 {
		json = c.through(s.parent, s.at)
	} else {
		json = c.body(s)
	}
	return c.edit(json, func(n node) {
		for _, entry := range s.meta {
			if entry.Key.Text != "id" || s.release < 404 {
				n.Put(c.heap, entry)
			}
		}
		if s.metaRest != nil {
			n.Open(c.heap, s.metaRest)
		}
		if s.release >= 403 {
			c.referToNamedParent(n, s)
		}
		if c.input && (s.annotation("examples") != nil || s.annotation("default") != nil) && c.transforms(s) {
			n.remove("examples")
			n.remove("default")
		}
	})
}

// referToNamedParent leaves a copy of a schema with an id only the keywords that it adds.
func (c *converter4) referToNamedParent(n node, s *Schema) {
	parent := s.parent
	for parent != nil && parent.annotation("id") == nil {
		parent = parent.parent
	}
	if parent == nil || parent == c.root {
		return
	}
	ref, ok := c.through(parent, s.at).(*value.Object)
	if !ok {
		return
	}
	if definition, ok := c.definitions.get(c.refs[parent]).(*value.Object); ok {
		for _, entry := range definition.Entries() {
			if sameJSON(entry.Value, n.get(entry.Key.Text)) {
				n.remove(entry.Key.Text)
			}
		}
	}
	n.assign(ref)
}

func (c *converter4) body(s *Schema) value.Value {
	switch s.kind {
	case kindString:
		return c.string(s)
	case kindNumber:
		return c.number(s)
	case kindBoolean, kindNull:
		return c.typed(string(s.kind), s.at).Object
	case kindAny, kindUnknown:
		return c.node(s.at).Object
	case kindNever:
		return c.never(s.at)
	case kindEnum, kindLiteral:
		return c.members(s)
	case kindObject:
		return c.object(s)
	case kindArray:
		n := c.node(s.at)
		c.lengths(n, s, "minItems", "maxItems")
		return n.text("type", "array").set("items", c.convert(s.inner, s.at)).Object
	case kindTuple:
		return c.tuple(s)
	case kindRecord:
		return c.record(s)
	case kindUnion:
		exclusive := s.variant == "xor" || s.variant == "discriminatedUnion" && s.release >= 401
		return c.union(s, c.all(s.list), exclusive)
	case kindNullable:
		return c.union(s, listOf(s.at, c.convert(s.inner, s.at), c.typed("null", s.at).Object), false)
	case kindIntersection:
		return c.intersection(s)
	case kindOptional, kindNonOptional, kindPromise, kindDefault, kindPrefault, kindCatch, kindReadonly, kindLazy, kindPipe:
		return c.wrapper(s)
	}
	if c.anyForUnrepresentable {
		return c.node(s.at).Object
	}
	return value.Unknownf(s.at, "zod 4 throws when it converts a %s schema to JSON Schema", s.kind)
}

func (c *converter4) all(parts list) list {
	return mapList(parts, func(_ int, part value.Value) value.Value { return c.convert(part, parts.at) })
}

// target returns the schema behind a lazy one. Its function runs once.
func (c *converter4) target(s *Schema) value.Value {
	if c.lazies[s] == nil {
		c.lazies[s] = c.resolve(s)
	}
	return c.lazies[s]
}

func (c *converter4) wrapper(s *Schema) value.Value {
	inner := s.inner
	switch {
	case s.kind == kindLazy:
		inner = c.target(s)
	case s.kind == kindPipe && (!c.input || is(s.inner, kindTransform)):
		inner = s.other
	}
	return c.edit(c.through(inner, s.at), func(n node) {
		switch {
		case s.kind == kindReadonly:
			n.flag("readOnly", true)
		case s.kind == kindPrefault && c.input,
			s.kind == kindCatch && (s.release < 405 || !c.input || !c.transforms(s)),
			s.kind == kindDefault && (!c.input || !c.transforms(s)):
			n.set("default", c.resolve(s))
		}
	})
}

// transforms reports whether a schema holds a transform, so that its default need be no valid input.
func (c *converter4) transforms(s *Schema) bool {
	seen := map[*Schema]bool{}
	var visit func(part value.Value) bool
	visit = func(part value.Value) bool {
		if choice, ok := part.(*value.Choice); ok {
			return slices.ContainsFunc(choice.Options, visit)
		}
		s, ok := part.(*Schema)
		if !ok || seen[s] || len(seen) > 100*maxNesting || c.heap.Budget.Step(s.at) != nil {
			return false
		}
		seen[s] = true
		switch s.kind {
		case kindTransform:
			return true
		case kindLazy:
			return visit(c.target(s))
		case kindObject:
			return slices.ContainsFunc(c.fields(s), func(entry value.Entry) bool { return visit(entry.Value) })
		}
		return s.variant == "codec" || visit(s.inner) || visit(s.other) ||
			slices.ContainsFunc(s.list.items, func(item value.Item) bool { return visit(item.Value) })
	}
	return visit(s)
}

func (c *converter4) members(s *Schema) value.Value {
	n, names := c.node(s.at), memberTypes(s.list)
	switch {
	case s.list.has(value.Undefined{}) && !c.anyForUnrepresentable:
		return value.Unknownf(s.at, "zod 4 throws when it converts undefined to JSON Schema")
	case len(s.list.items) == 0 && s.list.rest == nil && s.release >= 405:
		return c.never(s.at)
	case len(names) == 0 && s.kind == kindEnum:
		n.text("type", "string")
	case len(names) == 0 && len(s.list.items) > 0:
		return notA("literal", s.list.items[0].Value, s.at)
	case len(names) == 1:
		n.text("type", names[0])
	}
	if s.kind == kindLiteral && len(s.list.items) == 1 && s.list.exact() {
		return n.set("const", s.list.items[0].Value).Object
	}
	return n.set("enum", c.array(s.list)).Object
}
