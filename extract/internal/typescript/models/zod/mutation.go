package zod

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/source"
)

// Zod keeps most arrays and objects that it is given, and reads them when a schema is converted.
// The model follows later changes to a shape and to a list of members. For the rest, where
// releases differ in when they read, it takes a snapshot, and a change makes the schema unknown.

// A snapshot is what an array or object held when a schema came to depend on it.
type snapshot struct {
	container value.Value
	contents  []value.Value
	earlier   *snapshot
}

func contentsOf(container value.Value) (contents []value.Value) {
	switch container := container.(type) {
	case *value.Array:
		for _, item := range container.Items() {
			contents = append(contents, item.Value)
		}
		return append(contents, container.Rest())
	case *value.Object:
		for _, entry := range container.Entries() {
			contents = append(contents, entry.Key, entry.Value)
		}
		return append(contents, container.Rest())
	}
	return nil
}

// watch makes the schema unknown if the container changes from now on, and returns the container.
func (s *Schema) watch(container value.Value) value.Value {
	if s.snapshots == nil || s.snapshots.container != container {
		s.snapshots = &snapshot{container, contentsOf(container), s.snapshots}
	}
	return container
}

// changed says how a schema was changed in a way that is not modelled, or is nil.
func (s *Schema) changed() *value.Unknown {
	if s.registry != nil && s.registry.cleared != nil && len(s.meta) > 0 {
		return s.registry.cleared
	}
	for ; s != nil; s = s.parent {
		if s.reregistered != nil {
			return s.reregistered
		}
		for old := s.snapshots; old != nil; old = old.earlier {
			if !slices.EqualFunc(old.contents, contentsOf(old.container), value.Same) {
				return value.Unknownf(old.container.Span().Or(s.at), "this may be changed after a zod schema has taken it")
			}
		}
	}
	return nil
}

// members returns the members of an enum or literal, or the schemas of a union or tuple, as they are now.
func (s *Schema) members() list {
	var now list
	switch kept := s.kept.(type) {
	case *value.Array:
		if now = readList(kept, s.at); kept.Escaped() != nil {
			now.items = s.list.items
		}
	case *value.Object:
		if now = enumValues(kept); kept.Escaped() != nil {
			now.items = s.list.items
		}
	default:
		return s.list
	}
	return now
}

// memberList returns the array that code finds under `options` or `values`.
func (l *library) memberList(s *Schema) value.Value {
	if kept, ok := s.kept.(*value.Array); ok {
		return kept
	}
	return l.array(s.members())
}

// A registry is z.globalRegistry, which holds the metadata of zod 4 schemas.
type registry struct {
	interp.Namespace
	cleared *value.Unknown
}

func (l *library) newRegistry() *registry {
	r := &registry{}
	r.Name, r.Members = "z.globalRegistry", interp.Members{
		"add": interp.Func(func(c *call) value.Value {
			l.register(c.Arg(0), c.Arg(1), c.At)
			return r
		}),
		"remove": interp.Func(func(c *call) value.Value {
			l.register(c.Arg(0), nil, c.At)
			return r
		}),
		"clear": interp.Func(func(c *call) value.Value {
			r.cleared = value.Unknownf(c.At, "clearing zod's global registry is not modelled")
			return r
		}),
	}
	return r
}

// register gives metadata to a schema that exists. That is exact for the first entry of a schema that has no copies yet.
func (l *library) register(schema, meta value.Value, at source.Span) {
	for _, option := range value.Options(schema) {
		s, ok := option.(*Schema)
		if !ok {
			continue
		}
		if meta == nil || option != schema || l.m.Forked() || s.hasCopies || len(s.meta) > 0 || s.metaRest != nil {
			s.reregistered = value.Unknownf(at, "this change to zod's global registry is not modelled; use `meta` where the schema is made")
			continue
		}
		annotated := withMeta(s, meta, at)
		s.meta, s.metaRest, s.snapshots, s.hasCopies = annotated.meta, annotated.metaRest, annotated.snapshots, false
	}
}

// registerIn is the method register. A registry of the project's own is no part of a JSON Schema.
func (l *library) registerIn(s *Schema, c *call) value.Value {
	switch target := c.Arg(0).(type) {
	case *registry:
		l.register(s, c.Arg(1), c.At)
	case *value.Unknown, *value.Choice:
		return value.UnknownOf(target)
	}
	return s
}
