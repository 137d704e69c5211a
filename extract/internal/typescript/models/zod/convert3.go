package zod

import (
	"slices"
	"strconv"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// options3 are the options of the package zod-to-json-schema.
type options3 struct {
	// release is that of the package.
	release                            version
	name, nameStrategy, definitionPath string
	target, refStrategy                string
	pipeStrategy, effectStrategy       string
	removeAdditionalStrategy           string
	strictUnions                       bool
	errorMessages, markdownDescription bool
}

func defaults3() options3 {
	return options3{
		release: zod3, nameStrategy: "ref", definitionPath: "definitions", target: "jsonSchema7", refStrategy: "root",
		pipeStrategy: "all", effectStrategy: "input", removeAdditionalStrategy: "passthrough",
	}
}

// A converter3 does what zod-to-json-schema does. It gives Undefined for a schema that has no JSON form.
type converter3 struct {
	writer
	options3
	// seen has the path at which each schema was first written, for $ref.
	seen map[*Schema]string
	// property is the path of the property that is being written.
	property string
}

func (l *library) convert3(v value.Value, options options3, at source.Span) value.Value {
	c := &converter3{writer: writer{library: l}, options3: options, seen: map[*Schema]string{}}
	path, named := "#", options.name != "" && options.nameStrategy != "title"
	if named {
		path = "#/" + options.definitionPath + "/" + options.name
	}
	json := c.orAny(c.convert(v, path, at), at)
	if named {
		json = l.node(at).text("$ref", path).set(options.definitionPath, l.node(at).set(options.name, json).Object).Object
	}
	return l.edit(json, func(n node) {
		if s, ok := v.(*Schema); ok && min(s.release, options.release) < oldest {
			n.Open(l.heap, value.Unknownf(at, "zod or zod-to-json-schema is older than %s, the first release that audit knows; upgrade it", oldest))
		}
		if options.name != "" && !named {
			n.text("title", options.name)
		}
		switch options.target {
		case "jsonSchema7":
			n.text("$schema", draft7)
		case "jsonSchema2019-09":
			n.text("$schema", "https://json-schema.org/draft/2019-09/schema#")
		}
	})
}

func (c *converter3) orAny(json value.Value, at source.Span) value.Value {
	if isUndefined(json) {
		return c.node(at).Object
	}
	return json
}

func (c *converter3) openAPI() bool { return c.target == "openApi3" }

func (c *converter3) convert(part value.Value, path string, at source.Span) value.Value {
	return c.each(part, at, func(s *Schema) value.Value {
		if s.release >= zod4 {
			return value.Undefined{} // the converter knows none of its types
		}
		// The options of a choice meet at one path, and none refers to another.
		if first, ok := c.seen[s]; ok && first != path {
			switch {
			case c.refStrategy == "root":
				return c.node(s.at).text("$ref", first).Object
			case c.refStrategy == "seen" || strings.HasPrefix(path, first+"/"):
				return c.node(s.at).Object
			}
		}
		c.seen[s] = path
		return c.edit(c.body(s, path), func(n node) {
			if text := s.annotation("description"); !isUndefined(text) && !value.Same(text, value.String{}) {
				if n.set("description", text); c.markdownDescription {
					n.set("markdownDescription", text)
				}
			}
			if c.errorMessages && slices.ContainsFunc(s.checks, func(c check) bool { return c.hasMessage }) {
				n.set("errorMessage", value.Unknownf(s.at, "the option `errorMessages` is not modelled"))
			}
		})
	})
}

func (c *converter3) body(s *Schema, path string) value.Value {
	switch s.kind {
	case kindString:
		return c.string(s)
	case kindNumber, kindBigInt:
		return c.number(s)
	case kindBoolean:
		return c.typed("boolean", s.at).Object
	case kindDate:
		return c.typed("string", s.at).text("format", "date-time").Object
	case kindNull:
		if c.openAPI() {
			return c.node(s.at).set("enum", c.heap.NewArray(s.at, value.String{Text: "null"})).flag("nullable", true).Object
		}
		return c.typed("null", s.at).Object
	case kindAny, kindUnknown:
		return c.node(s.at).Object
	case kindNever, kindUndefined:
		return c.never(s.at)
	case kindEnum:
		return c.typed("string", s.at).set("enum", c.array(s.members())).Object
	case kindNativeEnum:
		return c.nativeEnum(s)
	case kindLiteral:
		return c.either(s.argument, func(v value.Value) value.Value { return c.literal(v, s.at) })
	case kindObject:
		return c.object(s, path)
	case kindArray, kindSet:
		return c.elements(s, path)
	case kindTuple:
		return c.tuple(s, path)
	case kindRecord:
		return c.record(s, path)
	case kindMap:
		return c.entries(s, path)
	case kindUnion:
		return c.union(s, path)
	case kindIntersection:
		return c.intersection(s, path)
	case kindVoid:
		return value.Undefined{}
	}
	return c.wrapper(s, path)
}

func (l *library) never(at source.Span) value.Value {
	return l.node(at).set("not", l.node(at).Object).Object
}

func (c *converter3) wrapper(s *Schema, path string) value.Value {
	switch {
	case s.kind == kindOptional && path != c.property:
		inner := c.convert(s.inner, path+"/anyOf/1", s.at)
		if isUndefined(inner) {
			return c.node(s.at).Object
		}
		return c.node(s.at).set("anyOf", c.heap.NewArray(s.at, c.never(s.at), inner)).Object
	case s.kind == kindNullable:
		return c.nullable(s, path)
	case s.kind == kindDefault:
		return c.edit(c.orAny(c.convert(s.inner, path, s.at), s.at), func(n node) { n.set("default", c.resolve(s)) })
	case s.kind == kindLazy:
		return c.convert(c.resolve(s), path, s.at)
	case s.kind == kindEffects && c.effectStrategy != "input":
		return c.node(s.at).Object
	case s.kind == kindPipe && c.pipeStrategy == "output":
		return c.convert(s.other, path, s.at)
	case s.kind == kindPipe && c.pipeStrategy == "all":
		return c.node(s.at).set("allOf", c.array(c.all(listOf(s.at, s.inner, s.other), path+"/allOf"))).Object
	}
	return c.convert(s.inner, path, s.at)
}

func (c *converter3) all(parts list, path string) list {
	return mapList(parts, func(i int, part value.Value) value.Value {
		return c.convert(part, path+"/"+strconv.Itoa(i), parts.at)
	})
}

// bareType returns the JSON type of a scalar schema with no checks, or "".
func bareType(part value.Value) string {
	s, ok := part.(*Schema)
	switch {
	case !ok || len(s.checks) > 0 || s.changed() != nil:
	case s.kind == kindBigInt:
		return "integer"
	case slices.Contains([]kind{kindString, kindNumber, kindBoolean, kindNull}, s.kind):
		return string(s.kind)
	}
	return ""
}

func (c *converter3) nullable(s *Schema, path string) value.Value {
	name := bareType(s.inner)
	switch {
	case name != "" && c.openAPI():
		return c.typed(name, s.at).flag("nullable", true).Object
	case name != "":
		return c.node(s.at).types([]string{name, "null"}).Object
	case c.openAPI():
		return c.edit(c.convert(s.inner, path, s.at), func(n node) {
			c.nestRef(n)
			n.flag("nullable", true)
		})
	}
	inner := c.convert(s.inner, path+"/anyOf/0", s.at)
	if isUndefined(inner) {
		return inner
	}
	return c.node(s.at).set("anyOf", c.heap.NewArray(s.at, inner, c.typed("null", s.at).Object)).Object
}

// nestRef moves a $ref into allOf, for the drafts in which it hides the keywords beside it.
func (l *library) nestRef(n node) {
	if ref := n.get("$ref"); ref != nil {
		n.remove("$ref")
		n.set("allOf", l.heap.NewArray(n.At, l.node(n.At).set("$ref", ref).Object))
	}
}

func (c *converter3) nativeEnum(s *Schema) value.Value {
	names := memberTypes(s.members())
	switch {
	case len(names) == 0 && s.members().rest != nil:
		return s.members().rest
	case len(names) != 1:
		names = []string{"string", "number"}
	}
	return c.node(s.at).types(names).set("enum", c.array(s.members())).Object
}

func (c *converter3) literal(v value.Value, at source.Span) value.Value {
	switch v.(type) {
	case *value.Unknown:
		return v
	case *value.Array:
		return c.typed("array", at).Object
	case value.String, value.Number, value.Bool:
		if c.openAPI() {
			return c.typed(typeName(v), at).set("enum", c.heap.NewArray(at, v)).Object
		}
		return c.typed(typeName(v), at).set("const", v).Object
	}
	return c.typed("object", at).Object
}
