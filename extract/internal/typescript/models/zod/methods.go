package zod

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/source"
)

type method = func(*call) value.Value

// Member implements interp.Getter.
func (s *Schema) Member(m *interp.Machine, key value.String) value.Value {
	l := libraryOf(m)
	if v := l.property(s, key.Text, key.At); v != nil {
		return v
	}
	if run := l.method(s, key.Text); run != nil {
		return interp.Func(run)
	}
	return value.Unknownf(key.At, "`%s` of a zod %s schema is not modelled", key.Text, s.kind)
}

func (l *library) method(s *Schema, name string) method {
	switch name {
	case "optional", "exactOptional":
		return func(c *call) value.Value { return s.wrap(kindOptional, c.At) }
	case "nullable", "nonoptional", "readonly", "array", "promise":
		return func(c *call) value.Value { return s.wrap(kind(name), c.At) }
	case "nullish":
		return func(c *call) value.Value { return s.wrap(kindNullable, c.At).wrap(kindOptional, c.At) }
	case "default", "prefault", "catch":
		return func(c *call) value.Value {
			outer := s.wrap(kind(name), c.At)
			outer.argument = c.Arg(0)
			return outer
		}
	case "describe":
		return func(c *call) value.Value { return s.describe(c.Arg(0), c.At) }
	case "meta":
		return func(c *call) value.Value { return l.meta(s, c) }
	case "register":
		return func(c *call) value.Value { return l.registerIn(s, c) }
	case "brand", "or", "and", "pipe":
		return func(c *call) value.Value { return combine(s, name, c) }
	case "refine", "superRefine", "overwrite", "transform":
		return func(c *call) value.Value { return effect(s, name, c) }
	case "check":
		return func(c *call) value.Value { return l.applyChecks(s, c) }
	case "isOptional":
		return func(*call) value.Value { return (&writer{library: l}).optional3(s) }
	case "isNullable":
		w := &writer{library: l}
		return func(*call) value.Value { return w.accepted(w.parse(s, value.Null{})) }
	case "toJSONSchema":
		return func(c *call) value.Value { return l.toJSONSchema(s, c) }
	case "parse", "safeParse", "parseAsync", "safeParseAsync":
		return func(c *call) value.Value {
			result := c.Unknownf("what zod's %s returns is not modelled", name)
			runEffects(c.M, s, c.M.PartOf(c.Arg(0), result), map[value.Value]bool{})
			return result
		}
	}
	if l.checksOf(s, name, &call{}) != nil {
		return func(c *call) value.Value {
			checks := l.checksOf(s, name, c)
			takesValue := name == "regex" || value.Same(checks[0].argument, c.Arg(0))
			checks[0].hasMessage = len(c.Args) > 1 || len(c.Args) == 1 && !takesValue
			return s.with(checks...)
		}
	}
	return l.methodOfKind(s, name)
}

func (l *library) methodOfKind(s *Schema, name string) method {
	switch {
	case s.kind == kindObject:
		return l.objectMethod(s, name)
	case s.kind == kindEnum && (name == "extract" || name == "exclude"):
		return func(c *call) value.Value { return subset(s, readList(c.Arg(0), c.At), name == "extract") }
	case s.kind == kindTuple && name == "rest":
		return func(c *call) value.Value {
			longer := s.alter()
			longer.other = c.Arg(0)
			return longer
		}
	case s.kind == kindLazy && name == "unwrap":
		return func(*call) value.Value { return l.resolve(s) }
	case s.inner != nil && slices.Contains([]string{"unwrap", "removeDefault", "removeCatch", "innerType"}, name):
		return func(*call) value.Value { return s.inner }
	}
	return nil
}

func combine(s *Schema, name string, c *call) *Schema {
	var outer *Schema
	switch {
	case name == "brand" && s.release >= zod4:
		return s
	case name == "brand":
		return s.wrap(kindBranded, c.At)
	case name == "or":
		outer = s.wrap(kindUnion, c.At)
		outer.inner, outer.list = nil, listOf(c.At, s, c.Arg(0))
		return outer
	case name == "and":
		outer = s.wrap(kindIntersection, c.At)
	default:
		outer = s.wrap(kindPipe, c.At)
	}
	outer.other = c.Arg(0)
	return outer
}

func effect(s *Schema, name string, c *call) *Schema {
	switch {
	case s.release < zod4:
		outer := s.wrap(kindEffects, c.At)
		if outer.variant, outer.argument = name, c.Arg(0); name != "transform" {
			outer.meta = nil
		}
		return outer
	case name == "transform":
		outer := s.wrap(kindPipe, c.At)
		outer.other = s.transform(c.Arg(0), c.At)
		return outer
	}
	return s.with(check{name: name, argument: c.Arg(0), at: c.At})
}

func (l *library) meta(s *Schema, c *call) value.Value {
	switch {
	case len(c.Args) > 0:
		return l.distribute(c, 0, func(v value.Value) value.Value { return withMeta(s, v, c.At) })
	case len(s.meta) == 0 && s.metaRest == nil:
		return value.Undefined{At: c.At}
	}
	return l.newShape(c.At, s.meta, s.metaRest)
}

func withMeta(s *Schema, meta value.Value, at source.Span) *Schema {
	object, ok := meta.(*value.Object)
	if !ok {
		s = s.child()
		s.metaRest = notA("plain object", meta, at)
		return s
	}
	s = s.annotate(object.Entries()...)
	s.watch(object)
	s.metaRest = cmp.Or(s.metaRest, object.Rest())
	return s
}

// subset keeps only some members of an enum, or all but those.
func subset(s *Schema, named list, keep bool) value.Value {
	smaller := s.alter()
	if smaller.list = s.members(); s.release < 3_23_00 {
		smaller.meta = nil
	}
	if smaller.argument, smaller.kept = nil, nil; keep {
		smaller.list = named
		return smaller
	}
	smaller.list.items = nil
	for _, item := range named.items {
		if unknown := cmp.Or(item.If, value.UnknownOf(item.Value)); unknown != nil {
			return unknown
		}
	}
	if named.rest != nil {
		return named.rest
	}
	for _, item := range s.members().items {
		if !named.has(item.Value) {
			smaller.list.items = append(smaller.list.items, item)
		}
	}
	return smaller
}
