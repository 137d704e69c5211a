package zod

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
)

func (c *converter3) object(s *Schema, path string) value.Value {
	n := c.typed("object", s.at)
	outer := c.property
	c.properties(n, s, func(key string, part value.Value) value.Value {
		c.property = path + "/properties/" + key
		return c.either(part, func(v value.Value) value.Value {
			if isUndefined(v) {
				return v
			}
			return c.convert(v, path+"/properties/"+key, s.at)
		})
	}, c.optional3)
	c.property = outer
	if s.other != nil && !is(s.other, kindNever) {
		return n.set("additionalProperties", c.convert(s.other, path+"/additionalProperties", s.at)).Object
	}
	open := s.variant == "loose" || s.variant == "" && c.removeAdditionalStrategy == "strict"
	return n.flag("additionalProperties", open).Object
}

func (c *converter3) elements(s *Schema, path string) value.Value {
	n := c.typed("array", s.at)
	if s.kind == kindSet {
		n.flag("uniqueItems", true)
	}
	if s.kind == kindSet || !is(s.inner, kindAny) {
		n.set("items", c.convert(s.inner, path+"/items", s.at))
	}
	var exact value.Value
	for _, check := range s.checks {
		switch check.name {
		case "min":
			n.set("minItems", check.argument)
		case "max":
			n.set("maxItems", check.argument)
		case "length":
			exact = check.argument
		}
	}
	return n.set("minItems", exact).set("maxItems", exact).Object
}

func (c *converter3) tuple(s *Schema, path string) value.Value {
	if unknown := inexactTuple(s); unknown != nil {
		return unknown
	}
	length := float64(len(s.members().items))
	n := c.typed("array", s.at).number("minItems", length)
	if s.other == nil {
		n.number("maxItems", length)
	}
	n.set("items", c.array(c.all(s.members(), path+"/items")))
	if s.other != nil {
		n.set("additionalItems", c.convert(s.other, path+"/additionalItems", s.at))
	}
	return n.Object
}

func (c *converter3) record(s *Schema, path string) value.Value {
	key, ok := s.other.(*Schema)
	switch {
	case !ok:
		return notA("schema", s.other, s.at)
	case c.openAPI() && key.kind == kindEnum:
		return value.Unknownf(s.at, "a record with enum keys is not modelled for the target openApi3")
	}
	values := c.convert(s.inner, path+"/additionalProperties", s.at)
	if isUndefined(values) {
		values = value.Bool{True: true}
	}
	n := c.typed("object", s.at).set("additionalProperties", values)
	if branded, ok := key.inner.(*Schema); ok && key.kind == kindBranded && branded.kind == kindString {
		key = branded
	}
	switch {
	case c.openAPI():
	case key.kind == kindEnum:
		n.set("propertyNames", c.node(key.at).set("enum", c.array(key.members())).Object)
	case key.kind == kindString && len(key.checks) > 0:
		n.set("propertyNames", c.edit(c.string(key), func(n node) { n.remove("type") }))
	}
	return n.Object
}

// entries writes a map as a list of pairs.
func (c *converter3) entries(s *Schema, path string) value.Value {
	pair := c.typed("array", s.at).set("items", c.array(c.all(listOf(s.at, s.other, s.inner), path+"/items/items")))
	return c.typed("array", s.at).number("maxItems", 125).set("items", pair.number("minItems", 2).number("maxItems", 2).Object).Object
}

func (c *converter3) union(s *Schema, path string) value.Value {
	if !c.openAPI() && len(s.members().items) > 0 {
		if json := cmp.Or(c.unionOfTypes(s), c.unionOfValues(s)); json != nil {
			return json
		}
	}
	branches := c.all(s.members(), path+"/anyOf")
	branches.items = slices.DeleteFunc(branches.items, func(item value.Item) bool {
		object, ok := item.Value.(*value.Object)
		return ok && c.strictUnions && len(object.Entries()) == 0
	})
	if len(branches.items) == 0 && branches.rest == nil {
		return value.Undefined{}
	}
	return c.node(s.at).set("anyOf", c.array(branches)).Object
}

// unionOfTypes writes a union of bare scalars as a list of types, or returns nil.
func (c *converter3) unionOfTypes(s *Schema) value.Value {
	var names []string
	for _, item := range s.members().items {
		name := bareType(item.Value)
		if name == "" || !s.members().exact() {
			return nil
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return c.node(s.at).types(names).Object
}

// unionOfValues writes a union of literals, or one of enums, as one enum, or returns nil.
func (c *converter3) unionOfValues(s *Schema) value.Value {
	members := list{at: s.members().at, rest: s.members().rest}
	enums := is(s.members().items[0].Value, kindEnum)
	for _, item := range s.members().items {
		branch, ok := item.Value.(*Schema)
		switch {
		case !ok:
			return nil
		case enums && branch.kind == kindEnum:
		case enums || branch.kind != kindLiteral || branch.annotation("description") != nil || typeName(branch.argument) == "":
			return nil
		}
		members.rest = cmp.Or(members.rest, branch.members().rest)
		for _, member := range branch.members().items {
			if member.If = cmp.Or(member.If, item.If); !members.has(member.Value) {
				members.items = append(members.items, member)
			}
		}
	}
	names := []string{"string"}
	if !enums {
		names = memberTypes(members)
	}
	return c.node(s.at).types(names).set("enum", c.array(members)).Object
}

func (c *converter3) intersection(s *Schema, path string) value.Value {
	closed := c.target == "jsonSchema2019-09"
	merged := list{at: s.at}
	for _, item := range c.all(listOf(s.at, s.inner, s.other), path+"/allOf").items {
		if part, ok := item.Value.(*value.Object); ok {
			n := node{c.heap, part}
			if nested, ok := n.get("allOf").(*value.Array); ok && n.get("type") == nil {
				merged.items = append(merged.items, nested.Items()...)
				closed = closed && n.get("unevaluatedProperties") != nil
				continue
			}
		}
		c.edit(item.Value, func(n node) {
			if always(n.get("additionalProperties"), false) {
				n.remove("additionalProperties")
			} else {
				closed = false
			}
		})
		merged.items = append(merged.items, item)
	}
	n := c.node(s.at).set("allOf", c.array(merged))
	if closed {
		n.flag("unevaluatedProperties", false)
	}
	return n.Object
}
