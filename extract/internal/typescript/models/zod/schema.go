// Package zod models the zod library, and the converters that turn its schemas
// into JSON Schema, as each release behaves. A method returns a new schema; what
// a converter returns is plain data that the project's code may go on to change.
package zod

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// A kind is a type of schema, named as zod 4 names it.
type kind string

const (
	kindString       kind = "string"
	kindNumber       kind = "number"
	kindBigInt       kind = "bigint"
	kindBoolean      kind = "boolean"
	kindDate         kind = "date"
	kindNull         kind = "null"
	kindUndefined    kind = "undefined"
	kindVoid         kind = "void"
	kindAny          kind = "any"
	kindUnknown      kind = "unknown"
	kindNever        kind = "never"
	kindCustom       kind = "custom"
	kindEnum         kind = "enum"
	kindNativeEnum   kind = "nativeEnum"
	kindLiteral      kind = "literal"
	kindObject       kind = "object"
	kindArray        kind = "array"
	kindSet          kind = "set"
	kindTuple        kind = "tuple"
	kindRecord       kind = "record"
	kindMap          kind = "map"
	kindUnion        kind = "union"
	kindIntersection kind = "intersection"
	kindOptional     kind = "optional"
	kindNonOptional  kind = "nonoptional"
	kindNullable     kind = "nullable"
	kindDefault      kind = "default"
	kindPrefault     kind = "prefault"
	kindCatch        kind = "catch"
	kindReadonly     kind = "readonly"
	kindPromise      kind = "promise"
	kindLazy         kind = "lazy"
	kindPipe         kind = "pipe"
	kindTransform    kind = "transform"
	// Only zod 3 wraps a schema to brand it or to run a function on its value.
	kindBranded kind = "branded"
	kindEffects kind = "effects"
)

// A Schema is a zod schema. A part of it is a *Schema, or an unknown, or a choice of those.
type Schema struct {
	kind    kind
	release version
	at      source.Span
	// variant is the call that made the schema, where calls of one kind differ:
	// "coerce", "strict", "discriminatedUnion", "preprocess" and so on.
	variant string
	checks  []check

	// inner is what is wrapped or held; of a pipe or an intersection, the first part.
	inner value.Value
	// other is a second part: the keys of a record, the rest of a tuple or object, the end of a pipe.
	other value.Value
	// list has the members of an enum or literal, or the schemas of a union or tuple.
	list list
	// kept is the project's array or object that list was read from, if zod reads it again later.
	kept  value.Value
	shape *value.Object
	// argument is a default, a function, or the object behind an enum.
	argument value.Value

	// meta has the description, and in zod 4 any other keyword given to meta().
	meta     []value.Entry
	metaRest *value.Unknown
	// parent is the schema that zod 4 copied this one from.
	parent    *Schema
	hasCopies bool

	registry *registry
	// reregistered is a change to the schema's entry in the registry that is not modelled.
	reregistered *value.Unknown
	snapshots    *snapshot
}

// Span implements value.Value.
func (s *Schema) Span() source.Span { return s.at }

// A check limits the values of a schema. It is a value itself in zod 4, as in check(z.minLength(1)).
type check struct {
	name     string
	argument value.Value
	// ownPattern replaces the pattern that a format has in zod 4.
	ownPattern value.Value
	// length is that of a nanoid, if it is given.
	length value.Value
	// regExp is the expression of which argument is the source.
	regExp     value.Value
	hasMessage bool
	at         source.Span
}

// Span implements value.Value.
func (c *check) Span() source.Span { return c.at }

// A list is an array as it was when a schema was made from it.
type list struct {
	items []value.Item
	rest  *value.Unknown
	at    source.Span
}

func listOf(at source.Span, values ...value.Value) list {
	l := list{at: at}
	for _, v := range values {
		l.items = append(l.items, value.Item{Value: v})
	}
	return l
}

func readList(v value.Value, at source.Span) list {
	array, ok := v.(*value.Array)
	switch {
	case !ok:
		return list{at: at, rest: notA("list", v, at)}
	case array.Escaped() != nil:
		return list{at: at, rest: array.Escaped()}
	}
	return list{items: slices.Clone(array.Items()), rest: array.Rest(), at: array.At.Or(at)}
}

// exact reports whether the number of items is certain.
func (l list) exact() bool {
	return l.rest == nil && !slices.ContainsFunc(l.items, func(item value.Item) bool { return item.If != nil })
}

func (l list) has(v value.Value) bool {
	return slices.ContainsFunc(l.items, func(item value.Item) bool { return value.Same(item.Value, v) })
}

// notA returns the unknown for a value that is not what zod expects in its place.
func notA(what string, v value.Value, at source.Span) *value.Unknown {
	switch v := v.(type) {
	case *value.Unknown:
		return v
	case *value.Choice:
		return v.Cause
	case nil, value.Undefined:
	default:
		at = v.Span().Or(at)
	}
	return value.Unknownf(at, "zod expects a %s here", what)
}

// derive returns a new schema of the same release.
func (s *Schema) derive(k kind, at source.Span) *Schema {
	return &Schema{kind: k, release: s.release, registry: s.registry, at: at}
}

// wrap returns a schema around this one. In zod 3 it takes over the description.
func (s *Schema) wrap(k kind, at source.Span) *Schema {
	outer := s.derive(k, at)
	outer.inner = s
	if s.release < zod4 && k != kindReadonly && k != kindPipe && (k != kindArray || s.release < 3_24_00) {
		outer.meta = s.meta
	}
	return outer
}

// alter returns a copy that is to become another schema. In zod 4 it loses its metadata.
func (s *Schema) alter() *Schema {
	c := *s
	if c.parent, c.hasCopies = nil, false; s.release >= zod4 {
		c.meta, c.metaRest = nil, nil
	}
	return &c
}

// child returns a copy that keeps the metadata, except for an id.
func (s *Schema) child() *Schema {
	c := *s
	c.parent, c.hasCopies, s.hasCopies = s, false, true
	c.meta = slices.DeleteFunc(slices.Clone(s.meta), func(e value.Entry) bool { return e.Key.Text == "id" })
	return &c
}

func (s *Schema) with(checks ...check) *Schema {
	c := s.alter()
	if s.release >= 4_03_00 {
		c = s.child()
	}
	c.checks = slices.Concat(s.checks, checks)
	return c
}

func (s *Schema) annotate(entries ...value.Entry) *Schema {
	c := s.child()
	c.meta = append(c.meta, entries...)
	return c
}

func (s *Schema) describe(text value.Value, at source.Span) *Schema {
	return s.annotate(value.Entry{Key: value.String{Text: "description", At: at}, Value: text})
}

// annotation returns the metadata under a key, or nil.
func (s *Schema) annotation(key string) value.Value {
	for _, entry := range slices.Backward(s.meta) {
		if entry.Key.Text == key {
			return entry.Value
		}
	}
	return nil
}

func isUndefined(v value.Value) bool {
	_, undefined := v.(value.Undefined)
	return undefined || v == nil
}

func is(v value.Value, k kind) bool {
	s, ok := v.(*Schema)
	return ok && s.kind == k
}

// typeName is the JSON type of a scalar, or "" for anything else.
func typeName(v value.Value) string {
	switch v.(type) {
	case value.String:
		return "string"
	case value.Number:
		return "number"
	case value.Bool:
		return "boolean"
	case value.Null:
		return "null"
	}
	return ""
}
