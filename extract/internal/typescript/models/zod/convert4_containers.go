package zod

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/jsontree"
)

func sameJSON(a, b value.Value) bool { return jsontree.Equal(value.Export(a), value.Export(b)) }

func (c *converter4) object(s *Schema) value.Value {
	n := c.typed("object", s.at)
	c.properties(n, s, func(_ string, part value.Value) value.Value { return c.convert(part, s.at) }, c.optional)
	switch {
	case s.variant == "strict", is(s.other, kindNever), s.variant == "" && s.other == nil && !c.input:
		n.flag("additionalProperties", false)
	case s.variant == "loose":
		n.set("additionalProperties", c.node(s.at).Object)
	case s.other != nil:
		n.set("additionalProperties", c.convert(s.other, s.at))
	}
	return n.Object
}

// optional answers whether a key with this schema may be left out. Zod 4 reads that from the types alone.
// From 4.5 on, the converter looks past an outer catch or preprocess, which the types count as optional.
func (c *converter4) optional(part value.Value) value.Value {
	return c.each(part, c.root.Span(), func(s *Schema) value.Value {
		switch {
		case !c.input:
		case s.kind == kindCatch && s.release >= 4_05_00:
			return c.optional(s.inner)
		case s.kind == kindPipe && is(s.inner, kindTransform) && (s.release >= 4_05_00 || s.release == 4_04_02):
			return c.optional(s.other)
		}
		return c.optionalByType(s)
	})
}

func (c *converter4) optionalByType(part value.Value) value.Value {
	return c.each(part, c.root.Span(), func(s *Schema) value.Value {
		switch s.kind {
		case kindOptional:
			return value.Bool{True: true}
		case kindDefault, kindPrefault:
			return value.Bool{True: c.input}
		case kindTransform:
			return value.Bool{True: c.input && s.release >= 4_04_03}
		case kindCatch:
			if c.input && (s.release < 4_00_08 || s.release >= 4_04_03) {
				return value.Bool{True: true}
			}
			return c.optionalByType(s.inner)
		case kindNullable, kindReadonly:
			return c.optionalByType(s.inner)
		case kindLazy:
			return c.optionalByType(c.target(s))
		case kindPipe:
			if !c.input {
				return c.optionalByType(s.other)
			}
			return c.optionalByType(s.inner)
		case kindUnion:
			return c.some(s.members(), c.optionalByType, false)
		}
		return value.Bool{}
	})
}

func (c *converter4) tuple(s *Schema) value.Value {
	if unknown := inexactTuple(s); unknown != nil {
		return unknown
	}
	firstKey, restKey := "prefixItems", "items"
	if c.draft7 {
		firstKey, restKey = "items", "additionalItems"
	}
	n := c.typed("array", s.at).set(firstKey, c.array(c.all(s.members())))
	if s.other != nil {
		n.set(restKey, c.convert(s.other, s.at))
		if s.release < 4_01_02 {
			n.set("items", c.convert(s.other, s.at))
		}
	}
	if s.release >= 4_05_00 {
		least := len(s.members().items)
		for least > 0 && always(c.optional(s.members().items[least-1].Value), true) {
			least--
		}
		if least > 0 {
			n.number("minItems", float64(least))
		}
		if s.other == nil {
			n.flag(restKey, false).number("maxItems", float64(len(s.members().items)))
		}
	}
	return n.Object
}

func (c *converter4) record(s *Schema) value.Value {
	key, ok := s.other.(*Schema)
	if !ok {
		return notA("schema", s.other, s.at)
	}
	names := c.convert(key, s.at)
	switch {
	case s.variant == "partialRecord" && s.release < 4_00_08:
		names = c.union(s, listOf(s.at, names, c.never(s.at)), false)
	case key.inner != nil && s.release >= 4_03_00, slices.Contains(memberTypes(key.members()), "number") && s.release >= 4_05_00:
		return value.Unknownf(key.at, "these keys of a record are not modelled")
	case key.kind == kindNumber && s.release >= 4_05_03:
		pattern := `^-?\d+(?:\.\d+)?$`
		if slices.ContainsFunc(key.checks, func(c check) bool { return c.name == "int" }) {
			pattern = `^-?\d+$`
		}
		names = c.typed("string", key.at).text("pattern", pattern).Object
	}
	n := c.typed("object", s.at).set("propertyNames", names).set("additionalProperties", c.convert(s.inner, s.at))
	omittable := s.variant == "partialRecord" || s.release < 4_03_00 || s.release >= 4_05_00 && c.input && always(c.optional(s.inner), true)
	if s.release >= 4_03_00 && s.release < 4_03_04 { // these look at an enum alone
		omittable = key.kind != kindEnum
	}
	if keys, finite := valuesOf(key); finite && !omittable {
		n.set("required", c.array(keys))
	}
	return n.Object
}

// valuesOf returns all that a schema accepts, if it lists that.
func valuesOf(s *Schema) (values list, finite bool) {
	if s.kind != kindUnion {
		return s.members(), s.kind == kindEnum || s.kind == kindLiteral
	}
	values = list{at: s.at, rest: s.members().rest}
	for _, item := range s.members().items {
		branch, ok := item.Value.(*Schema)
		if !ok {
			return list{}, false
		}
		more, finite := valuesOf(branch)
		if !finite {
			return list{}, false
		}
		values.items = append(values.items, more.items...)
	}
	return values, true
}

// only returns the value of a keyword if a converted schema has no other, or else nil.
func only(json value.Value, key string) value.Value {
	if object, ok := json.(*value.Object); ok && len(object.Entries()) == 1 && object.Rest() == nil {
		entry, _ := object.Lookup(key)
		return entry.Value
	}
	return nil
}

func (c *converter4) union(s *Schema, branches list, exclusive bool) value.Value {
	if exclusive {
		return c.node(s.at).set("oneOf", c.array(branches)).Object
	}
	if names := bareTypes(branches); len(names) > 0 && s.release >= 4_05_00 {
		return c.node(s.at).types(names).Object
	}
	return c.node(s.at).set("anyOf", c.array(branches)).Object
}

// bareTypes returns the types of branches that have nothing but a type, or nil.
func bareTypes(branches list) (names []string) {
	for _, branch := range branches.items {
		types := listOf(branches.at, only(branch.Value, "type"))
		if array, ok := types.items[0].Value.(*value.Array); ok {
			types.items = array.Items()
		}
		for _, item := range types.items {
			name, ok := item.Value.(value.String)
			if !ok || !branches.exact() {
				return nil
			}
			if !slices.Contains(names, name.Text) {
				names = append(names, name.Text)
			}
		}
	}
	return names
}

func (c *converter4) intersection(s *Schema) value.Value {
	var parts []value.Value
	for _, item := range c.all(listOf(s.at, s.inner, s.other)).items {
		nested, ok := only(item.Value, "allOf").(*value.Array)
		if !ok {
			parts = append(parts, item.Value)
			continue
		}
		for _, item := range nested.Items() {
			parts = append(parts, item.Value)
		}
	}
	if s.release >= 4_05_00 {
		if folded := c.fold(s, parts); folded != nil {
			return folded
		}
	}
	return c.node(s.at).set("allOf", c.heap.NewArray(s.at, parts...)).Object
}

// fold writes an intersection of plain objects, one of which may be a union of them, without allOf. Else it returns nil.
func (c *converter4) fold(s *Schema, parts []value.Value) value.Value {
	for i, part := range parts {
		for _, key := range []string{"oneOf", "anyOf"} {
			union, ok := only(part, key).(*value.Array)
			if !ok {
				continue
			}
			branches := mapList(readList(union, s.at), func(_ int, branch value.Value) value.Value {
				return c.foldObjects(s, slices.Concat(parts[:i], parts[i+1:], []value.Value{branch}))
			})
			if len(branches.items) < len(union.Items()) {
				return nil
			}
			return c.node(s.at).set(key, c.array(branches)).Object
		}
	}
	return c.foldObjects(s, parts)
}

func (c *converter4) foldObjects(s *Schema, parts []value.Value) value.Value {
	properties, required, closed := c.node(s.at), list{at: s.at}, true
	for _, part := range parts {
		if object, ok := part.(*value.Object); ok {
			if extra, ok := (node{c.heap, object}).get("additionalProperties").(*value.Object); ok && len(extra.Entries()) > 0 {
				return value.Unknownf(s.at, "an intersection of objects with a catchall or a record is not modelled")
			}
		}
		n, ok := c.plainObject(part)
		if !ok {
			return nil
		}
		own := n.get("properties").(*value.Object)
		for _, entry := range own.Entries() {
			if old := properties.get(entry.Key.Text); old != nil && !sameJSON(old, entry.Value) {
				both := []value.Value{old, entry.Value}
				if entry.Value = c.foldObjects(s, both); entry.Value == nil {
					entry.Value = c.node(s.at).set("allOf", c.heap.NewArray(s.at, both...)).Object
				}
			}
			properties.Put(c.heap, entry)
		}
		if names, ok := n.get("required").(*value.Array); ok {
			required.items = append(required.items,
				slices.DeleteFunc(slices.Clone(names.Items()), func(name value.Item) bool { return required.has(name.Value) })...)
		}
		closed = closed && always(n.get("additionalProperties"), false)
	}
	n := c.typed("object", s.at).set("properties", properties.Object)
	if len(required.items) > 0 {
		n.set("required", c.array(required))
	}
	if closed {
		n.flag("additionalProperties", false)
	}
	return n.Object
}

// plainObject returns a converted schema if it is an object that says only which properties it has, and is known whole.
func (c *converter4) plainObject(json value.Value) (node, bool) {
	object, ok := json.(*value.Object)
	if !ok || object.Rest() != nil {
		return node{}, false
	}
	for _, entry := range object.Entries() {
		switch part := entry.Value.(type) {
		case *value.Array:
			ok = ok && entry.Key.Text == "required" && part.Rest() == nil
		case *value.Object:
			ok = ok && part.Rest() == nil && (entry.Key.Text == "properties" || entry.Key.Text == "additionalProperties" && len(part.Entries()) == 0)
		default:
			ok = ok && (entry.Key.Text == "type" || entry.Key.Text == "additionalProperties")
		}
	}
	n := node{c.heap, object}
	_, hasProperties := n.get("properties").(*value.Object)
	return n, ok && hasProperties
}
