package zod

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/dispatch"
)

// Strips reports whether a schema or a raw shape drops the keys that it does not list.
func Strips(v value.Value) bool {
	s, ok := v.(*Schema)
	for ok && s.kind != kindObject && s.inner != nil {
		s, ok = s.inner.(*Schema)
	}
	return IsSchemaOrShape(v) && (!ok || !s.keepsUnknownKeys())
}

func (s *Schema) keepsUnknownKeys() bool { return s.variant == "loose" || s.other != nil }

// ParseTraced answers a schema's parse or safeParse while the engine has a tracer. Parsing reads no
// key: it gives a view of the payload. Values are taken to be valid, and only absent keys surely fail.
func ParseTraced(s *Schema, method string, c *call) value.Value {
	m, invalid := c.M, c.Unknownf("it is the error of a parse")
	parse := func() value.Value {
		return m.Each(c.Arg(0), func(v value.Value) value.Value {
			parsed := parser{libraryOf(m), c}.parse(s, v)
			if parsed == nil {
				return m.Throw(c.At, invalid)
			}
			m.MayThrow(invalid)
			return parsed
		})
	}
	run := parse
	if strings.HasPrefix(method, "safe") {
		run = func() value.Value {
			answer := func(success bool, key string, v value.Value) {
				result := c.Object()
				c.Put(result, "success", c.Bool(success))
				c.Put(result, key, v)
				m.Return(result)
			}
			return m.Body(c.Undefined(), func() {
				m.Try(func() { answer(true, "data", parse()) }, func(value.Value) { answer(false, "error", invalid) })
			})
		}
	}
	if strings.HasSuffix(method, "Async") {
		return m.Async(c.At, run)
	}
	return run()
}

// ParseArguments gives what a tool's handler gets from its schema, if that does more than check and strip.
func ParseArguments(schema value.Value, payload *value.Object, c *call) value.Value {
	if s, ok := schema.(*Schema); ok && (s.kind == kindPipe || s.kind == kindEffects) {
		if parsed := (parser{libraryOf(c.M), c}).parse(s, payload); parsed != nil {
			return parsed
		}
	}
	return payload
}

type parser struct {
	*library
	c *call
}

// parse returns nil for a value that surely fails.
func (p parser) parse(part, v value.Value) value.Value {
	s, known := part.(*Schema)
	object, isObject := v.(*value.Object)
	switch {
	case !known:
		return v
	case isUndefined(v) && hasDefault(s):
		return p.c.Unknownf("it is a default of this schema")
	case isUndefined(v) && isRequired(s):
		return nil
	case !isObject:
		return v
	}
	switch s.kind {
	case kindObject:
		return p.object(s, object)
	case kindUnion:
		return p.union(s, object)
	case kindTransform, kindEffects:
		return p.effect(s, object)
	case kindPipe:
		if v = p.parse(s.inner, v); v == nil {
			return nil
		}
		return p.parse(s.other, v)
	case kindOptional, kindNullable, kindDefault, kindPrefault, kindBranded, kindReadonly, kindNonOptional:
		return p.parse(s.inner, v)
	default:
		return v
	}
}

func (p parser) effect(s *Schema, v value.Value) value.Value {
	run := func(v value.Value) value.Value {
		unknown := p.c.Unknownf("a function of this schema is not evaluated")
		if s.argument == nil {
			return p.c.M.Call(p.c.At, unknown, nil, v)
		}
		return p.c.M.Call(p.c.At, s.argument, nil, v, unknown)
	}
	if s.variant == "preprocess" || s.kind == kindTransform {
		return p.parse(s.inner, run(v))
	}
	if v = p.parse(s.inner, v); v != nil && s.variant == "transform" {
		return run(v)
	}
	return v
}

// union leaves the value whole, unless a literal picks one option.
func (p parser) union(s *Schema, object *value.Object) value.Value {
	for _, item := range s.list.items {
		option, ok := item.Value.(*Schema)
		if !ok || option.kind != kindObject || !object.HoldsPayload() {
			break
		}
		for _, field := range p.fields(option) {
			literal, _ := field.Value.(*Schema)
			given := p.c.M.Tracer.Call().Payload.Key(field.Key.Text)
			if is(field.Value, kindLiteral) && given.Value != nil && literal.list.has(value.String{Text: given.Value.Text}) &&
				s.variant == "discriminatedUnion" {
				return p.object(option, object)
			}
		}
	}
	return object
}

func (p parser) object(s *Schema, object *value.Object) value.Value {
	m, rest := p.c.M, object.Rest()
	if !object.HoldsPayload() || s.shape.Rest() != nil {
		return object
	}
	view, fails := *rest.Input, false
	keys := []string{}
	for _, field := range p.fields(s) {
		keys = append(keys, field.Key.Text)
		schema, _ := field.Value.(*Schema)
		_, isSet := object.Lookup(field.Key.Text)
		switch {
		case schema == nil:
		case hasDefault(schema):
			view.Defaults = append(slices.Clip(view.Defaults), field.Key.Text)
		case isRequired(schema) && field.If == nil && !isSet && !view.Mixed && !slices.Contains(view.Defaults, field.Key.Text) &&
			m.Tracer.Presence(rest, field.Key.Text) == dispatch.Absent:
			m.Tracer.FailMissing(field.Key)
			fails = true
		}
	}
	if fails {
		return nil
	}
	for _, key := range m.Tracer.Call().Payload.Keys {
		if s.variant == "strict" && !slices.Contains(keys, key.Name) && m.Tracer.Presence(rest, key.Name) != dispatch.Absent {
			m.Tracer.Reject(key.Name, p.c.At)
		}
	}
	if !s.keepsUnknownKeys() {
		view.Only = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !rest.Input.Keeps(key) })
	}
	parsed := p.c.Object()
	m.Assign(parsed, slices.DeleteFunc(slices.Clone(object.Entries()), func(entry value.Entry) bool {
		return !s.keepsUnknownKeys() && !slices.Contains(keys, entry.Key.Text)
	}), rest.WithInput(&view))
	return parsed
}

func hasDefault(s *Schema) bool {
	if s.kind == kindDefault || s.kind == kindPrefault || s.kind == kindCatch {
		return true
	}
	inner, ok := s.inner.(*Schema)
	return ok && s.kind != kindArray && hasDefault(inner)
}

// isRequired reports whether a schema surely refuses undefined.
func isRequired(s *Schema) bool {
	switch s.kind {
	case kindString, kindNumber, kindBoolean, kindEnum, kindNativeEnum, kindObject, kindArray, kindRecord, kindTuple:
		return s.variant != "coerce"
	case kindNullable, kindBranded, kindReadonly, kindPipe, kindEffects:
		inner, ok := s.inner.(*Schema)
		return ok && s.variant != "preprocess" && isRequired(inner)
	default:
		return false
	}
}
