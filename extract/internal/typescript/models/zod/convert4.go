package zod

import (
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
	// reused moves a schema that is used twice to the definitions.
	reused bool
}

// A converter4 does what z.toJSONSchema does.
type converter4 struct {
	writer
	options4
	root *Schema
	// open has the schemas that are being written, and order all that were met.
	open  map[*Schema]bool
	order []*Schema
	uses  map[*Schema]int
	// names has the schemas that go to the definitions, and unnamed those of them that have no id.
	names        map[*Schema]string
	unnamed      []*Schema
	definitions  node
	lazies       map[*Schema]value.Value
	isSecondPass bool
}

func (l *library) newConverter4(root *Schema, options options4, at source.Span) *converter4 {
	return &converter4{
		writer: writer{library: l}, options4: options, root: root, definitions: l.node(at),
		open: map[*Schema]bool{}, uses: map[*Schema]int{}, names: map[*Schema]string{}, lazies: map[*Schema]value.Value{},
	}
}

func (l *library) convert4(s *Schema, options options4, at source.Span) value.Value {
	c := l.newConverter4(s, options, at)
	json := c.convert(s, at)
	if options.reused && !isCertain(value.Export(json)) {
		return value.Unknownf(at, "which schemas are reused is not known, since some parts of this one are not")
	}
	if len(c.unnamed) > 0 {
		c = c.secondPass()
		json = c.convert(s, at)
	}
	return l.either(json, func(json value.Value) value.Value {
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
		if s.release > newest {
			n.Open(l.heap, value.Unknownf(at, "zod %s is newer than the releases that audit knows; upgrade audit", s.release))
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
	if s.parent != nil && s.release < 4_03_00 {
		json = c.through(s.parent, s.at)
	} else {
		json = c.body(s)
	}
	return c.edit(json, func(n node) {
		for _, entry := range s.meta {
			if entry.Key.Text != "id" || s.release < 4_04_00 {
				n.Put(c.heap, entry)
			}
		}
		if s.metaRest != nil {
			n.Open(c.heap, s.metaRest)
		}
		if s.release >= 4_03_00 {
			c.referToParent(n, s)
		}
		if c.input && (s.annotation("examples") != nil || s.annotation("default") != nil) && c.transforms(s) {
			n.remove("examples")
			n.remove("default")
		}
	})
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
		exclusive := s.variant == "xor" || s.variant == "discriminatedUnion" && s.release >= 4_01_13
		return c.union(s, c.all(s.members()), exclusive)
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
			s.kind == kindCatch && (s.release < 4_05_00 || !c.input || !c.transforms(s)),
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
			slices.ContainsFunc(s.members().items, func(item value.Item) bool { return visit(item.Value) })
	}
	return visit(s)
}

func (c *converter4) members(s *Schema) value.Value {
	n, names := c.node(s.at), memberTypes(s.members())
	switch {
	case s.members().has(value.Undefined{}) && !c.anyForUnrepresentable:
		return value.Unknownf(s.at, "zod 4 throws when it converts undefined to JSON Schema")
	case len(s.members().items) == 0 && s.members().rest == nil && s.release >= 4_05_00:
		return c.never(s.at)
	case len(names) == 0 && s.kind == kindEnum:
		n.text("type", "string")
	case len(names) == 0 && len(s.members().items) > 0:
		return notA("literal", s.members().items[0].Value, s.at)
	case len(names) == 1:
		n.text("type", names[0])
	}
	if s.kind == kindLiteral && len(s.members().items) == 1 && s.members().exact() {
		return n.set("const", s.members().items[0].Value).Object
	}
	return n.set("enum", c.array(s.members())).Object
}
