package zod

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/source"
)

// IsSchemaOrShape reports whether a value is a zod schema or a raw shape, as the SDK decides it
// for the overloads of tool: a shape is an object that is empty or holds a schema.
func IsSchemaOrShape(v value.Value) bool {
	return slices.ContainsFunc(value.Options(v), func(v value.Value) bool {
		if object, ok := v.(*value.Object); ok {
			return len(object.Entries()) == 0 && object.Rest() == nil || firstSchema(object) != nil
		}
		_, ok := v.(*Schema)
		return ok
	})
}

func firstSchema(shape *value.Object) *Schema {
	for _, entry := range shape.Entries() {
		for _, option := range value.Options(entry.Value) {
			if s, ok := option.(*Schema); ok {
				return s
			}
		}
	}
	return nil
}

// A Sender is the library that converts a tool's schemas when it lists them.
type Sender int

// The senders.
const (
	// SDK is @modelcontextprotocol/sdk from 1.23 on.
	SDK Sender = iota
	// EarlySDK is an older one, which knows only zod 3.
	EarlySDK
	// SDK2 is @modelcontextprotocol/server.
	SDK2
	// FastMCP is fastmcp, before it closes the objects of an input schema.
	FastMCP
	// EarlyFastMCP is one before 3.34, which lists what a zod 4 schema gives rather than what it takes.
	EarlyFastMCP
)

// ToolSchema returns the JSON Schema that a sender lists for a raw shape or a zod
// schema, as a tool's input or as its output. It is Undefined where none is listed.
func ToolSchema(m *interp.Machine, v value.Value, sender Sender, output bool, at source.Span) value.Value {
	l := libraryOf(m)
	return l.either(v, func(v value.Value) value.Value {
		if shape, ok := v.(*value.Object); ok {
			v = l.fromShape(shape, sender)
		}
		s, ok := v.(*Schema)
		switch {
		case !ok && !isUndefined(v):
			return notA("schema or a shape", v, at)
		case ok && (s.kind == kindObject || sender >= SDK2):
			return l.send(s, sender, output)
		case output:
			return value.Undefined{At: at}
		}
		// The SDK lists nothing of a schema that is no plain object.
		return l.typed("object", at).set("properties", l.node(at).Object).Object
	})
}

// fromShape makes an object schema in the release of the shape's own schemas.
func (l *library) fromShape(shape *value.Object, sender Sender) *Schema {
	release := newest
	if first := firstSchema(shape); first != nil {
		release = first.release
	} else if sender == EarlySDK {
		release = zod3
	}
	return l.object(&Schema{release: release}, shape, shape.At)
}

// ObjectSchema is the SDK's normalizeObjectSchema: the object schema that a value is or describes, else Undefined.
func ObjectSchema(c *interp.Call) value.Value {
	l := libraryOf(c.M)
	return l.distribute(c, 0, func(v value.Value) value.Value {
		if shape, ok := v.(*value.Object); ok && (len(shape.Entries()) > 0 || shape.Rest() != nil) {
			return l.fromShape(shape, SDK)
		}
		if is(v, kindObject) || value.UnknownOf(v) != nil {
			return v
		}
		return c.Undefined()
	})
}

// Convert is the SDK's toJsonSchemaCompat, which converts any schema, not only that of an object.
func Convert(c *interp.Call, sender Sender, output bool) value.Value {
	w := &writer{library: libraryOf(c.M)}
	return w.each(c.Arg(0), c.At, func(s *Schema) value.Value { return w.send(s, sender, output) })
}

func (l *library) send(s *Schema, sender Sender, output bool) value.Value {
	switch {
	case s.release >= zod4 && sender == EarlySDK:
		return value.Unknownf(s.at, "this is zod 4, which the SDK converts only from its release 1.23 on")
	case s.release >= zod4:
		input := !output
		if sender >= FastMCP {
			input = sender == FastMCP && s.release >= firstWithStandardJSON
		}
		json := l.convert4(s, options4{draft7: sender != SDK2, input: input}, s.at)
		return l.edit(json, func(n node) {
			if sender == SDK2 && n.get("type") == nil && !output {
				n.text("type", "object")
			}
		})
	case sender == SDK2:
		return value.Unknownf(s.at, "this is zod 3, which version 2 of the SDK cannot convert")
	}
	options := defaults3()
	options.strictUnions = sender < FastMCP
	if sender == SDK {
		if options.pipeStrategy = "input"; output {
			options.pipeStrategy = "output"
		}
	}
	return l.convert3(s, options, s.at)
}

// settings reads the options of a converter.
type settings struct {
	object  value.Value
	at      source.Span
	unknown *value.Unknown
}

func readSettings(object value.Value, at source.Span) *settings {
	s := &settings{object: object, at: at, unknown: value.UnknownOf(object)}
	if object, ok := object.(*value.Object); ok {
		s.unknown = object.Rest()
	}
	return s
}

// text returns a setting. Unless any text will do, the first allowed one is the default.
func (s *settings) text(key string, allowed ...string) string {
	v := option(s.object, key)
	text, ok := v.(value.String)
	switch {
	case ok && (len(allowed) == 0 || slices.Contains(allowed, text.Text)):
		return text.Text
	case v != nil:
		s.refuse(key)
	}
	return append(allowed, "")[0]
}

func (s *settings) flag(key string) bool {
	v := option(s.object, key)
	if _, ok := v.(value.Bool); v != nil && !ok {
		s.refuse(key)
	}
	return always(v, true)
}

// refuse makes the result unknown if any of these settings is given.
func (s *settings) refuse(keys ...string) {
	for _, key := range keys {
		if v := option(s.object, key); v != nil {
			s.unknown = cmp.Or(s.unknown, value.UnknownOf(v), value.Unknownf(v.Span().Or(s.at), "this value of the option `%s` is not modelled", key))
		}
	}
}

// zodToJSONSchema is the function of the package zod-to-json-schema.
func (l *library) zodToJSONSchema(c *call, release version) value.Value {
	s, options := readSettings(c.Arg(1), c.At), defaults3()
	options.release, options.name = cmp.Or(release, options.release), s.text("name")
	if name, ok := c.Arg(1).(value.String); ok {
		options.name = name.Text
	}
	if options.release >= 3_23_00 {
		options.nameStrategy = s.text("nameStrategy", "ref", "title")
	}
	options.definitionPath = cmp.Or(s.text("definitionPath"), options.definitionPath)
	options.target = s.text("target", "jsonSchema7", "jsonSchema2019-09", "openApi3")
	options.refStrategy = s.text("$refStrategy", "root", "none", "seen")
	options.pipeStrategy = s.text("pipeStrategy", "all", "input", "output")
	options.effectStrategy = s.text("effectStrategy", "input", "any")
	options.removeAdditionalStrategy = s.text("removeAdditionalStrategy", "passthrough", "strict")
	options.strictUnions = s.flag("strictUnions")
	options.errorMessages, options.markdownDescription = s.flag("errorMessages"), s.flag("markdownDescription")
	s.text("dateStrategy", "format:date-time", "string")
	s.text("emailStrategy", "format:email")
	s.text("mapStrategy", "entries")
	s.refuse("basePath", "definitions", "override", "postProcess", "base64Strategy", "patternStrategy",
		"allowedAdditionalProperties", "rejectedAdditionalProperties")
	if s.flag("applyRegexFlags") {
		s.refuse("applyRegexFlags")
	}
	if s.unknown != nil {
		return s.unknown
	}
	return l.convert3(c.Arg(0), options, c.At)
}

func (l *library) toJSONSchema(schema *Schema, c *call) value.Value {
	s := readSettings(c.Arg(0), c.At)
	options := options4{
		draft7:                s.text("target", "draft-2020-12", "draft-7", "draft-07") != "draft-2020-12",
		input:                 s.text("io", "output", "input") == "input",
		anyForUnrepresentable: s.text("unrepresentable", "throw", "any") == "any",
	}
	options.reused = s.text("reused", "inline", "ref") == "ref"
	s.text("cycles", "ref")
	s.refuse("override", "metadata")
	if s.unknown != nil {
		return s.unknown
	}
	return l.convert4(schema, options, c.At)
}
