package zod

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
)

func (l *library) objectMethod(s *Schema, name string) method {
	switch name {
	case "strict", "passthrough", "loose", "nonstrict", "strip", "catchall":
		return func(c *call) value.Value { return unknownKeys(s, name, c) }
	case "extend", "safeExtend", "augment":
		return func(c *call) value.Value {
			return l.distribute(c, 0, func(shape value.Value) value.Value { return l.extend(s, l.object(s, shape, c.At)) })
		}
	case "merge":
		return func(c *call) value.Value {
			return l.distribute(c, 0, func(other value.Value) value.Value { return l.merge(s, other, c) })
		}
	case "pick", "omit", "partial", "required":
		return func(c *call) value.Value {
			return l.distribute(c, 0, func(mask value.Value) value.Value { return l.masked(s, name, mask, c) })
		}
	case "keyof":
		return func(c *call) value.Value {
			keys := s.derive(kindEnum, c.At)
			keys.list = list{at: s.shape.At, rest: s.shape.Rest()}
			for _, entry := range s.shape.Entries() {
				keys.list.items = append(keys.list.items, value.Item{Value: entry.Key, If: entry.If})
			}
			return keys
		}
	}
	return nil
}

func unknownKeys(s *Schema, name string, c *call) *Schema {
	changed := s.alter()
	// Zod 4 has one setting where zod 3 has two.
	if s.release >= zod4 {
		changed.variant, changed.other = "", nil
	}
	switch name {
	case "catchall":
		changed.other = c.Arg(0)
	case "strict":
		changed.variant = "strict"
	case "strip":
		changed.variant = ""
	default:
		changed.variant = "loose"
	}
	return changed
}

func (l *library) reshape(s *Schema, entries []value.Entry, rest *value.Unknown) *Schema {
	changed := s.alter()
	changed.watch(s.shape)
	changed.shape = l.newShape(s.shape.At, entries, rest)
	return changed
}

// extend leaves getters as they are, since a recursive one cannot be read yet.
func (l *library) extend(s, more *Schema) *Schema {
	entries := slices.Clone(s.shape.Entries())
	if rest := more.shape.Rest(); rest != nil {
		for i := range entries {
			entries[i].Unless = rest // an unknown key may replace any
		}
	}
	extended := l.reshape(s, append(entries, more.shape.Entries()...), cmp.Or(s.shape.Rest(), more.shape.Rest()))
	extended.watch(more.shape)
	extended.at, extended.shape.At = more.at, more.shape.At
	return extended
}

func (l *library) merge(s *Schema, other value.Value, c *call) value.Value {
	more, ok := other.(*Schema)
	if !ok || more.kind != kindObject {
		return notA("schema of an object", other, c.At)
	}
	merged := l.extend(s, more)
	merged.variant, merged.other, merged.meta = more.variant, more.other, nil
	return merged
}

// masked is pick, omit, partial or required.
func (l *library) masked(s *Schema, name string, mask value.Value, c *call) value.Value {
	if object, ok := mask.(*value.Object); ok && object.Rest() != nil {
		return object.Rest()
	} else if !ok && !isUndefined(mask) {
		return notA("mask", mask, c.At)
	}
	var entries []value.Entry
	for _, entry := range l.fields(s) {
		var chosen value.Value = value.Bool{True: isUndefined(mask)}
		if flag := option(mask, entry.Key.Text); flag != nil {
			chosen = l.either(flag, truth)
		}
		unknown := value.UnknownOf(chosen)
		switch {
		case name == "pick" || name == "omit":
			if always(chosen, name == "omit") {
				continue
			}
			entry.If = cmp.Or(entry.If, unknown)
		case unknown != nil:
			entry.Value = l.heap.Either(entry.Value, l.setOptional(entry.Value, name == "partial"), unknown)
		case always(chosen, true):
			entry.Value = l.setOptional(entry.Value, name == "partial")
		}
		entries = append(entries, entry)
	}
	if object, ok := mask.(*value.Object); ok && name == "pick" {
		place := func(entry value.Entry) int {
			return slices.IndexFunc(object.Entries(), func(flag value.Entry) bool { return flag.Key.Text == entry.Key.Text })
		}
		slices.SortStableFunc(entries, func(a, b value.Entry) int { return place(a) - place(b) })
	}
	return l.reshape(s, entries, s.shape.Rest())
}

func (l *library) setOptional(part value.Value, optional bool) value.Value {
	return l.either(part, func(v value.Value) value.Value {
		s, ok := v.(*Schema)
		switch {
		case !ok:
			return v
		case optional:
			return s.wrap(kindOptional, s.at)
		case s.release >= zod4:
			return s.wrap(kindNonOptional, s.at)
		case s.kind == kindOptional:
			return l.setOptional(s.inner, false)
		}
		return s
	})
}
