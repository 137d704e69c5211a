package builtin

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/source"
)

// A Collection is a Map or a Set.
type Collection struct {
	isSet bool
	heap  *value.Heap
	store *value.Object
}

func collectionClass(name string) value.Value {
	isSet := strings.HasSuffix(name, "Set")
	return &interp.Namespace{
		Name:        name,
		HasInstance: func(v value.Value) bool { s, ok := v.(*Collection); return ok && s.isSet == isSet },
		New: interp.Func(func(c *call) value.Value {
			s := &Collection{isSet: isSet, heap: c.M.Heap, store: c.Object()}
			switch from := c.Arg(0); {
			case interp.IsNullish(from):
			case isSet:
				items, rest := c.M.Items(from, c.At)
				for _, item := range items {
					s.put(c, item.Value, item.Value, item.If)
				}
				if rest != nil {
					s.store.Open(c.M.Heap, rest)
				}
			default:
				eachPair(c, from, func(key, v value.Value) { s.put(c, key, v, nil) })
			}
			return s
		}),
	}
}

// Span implements Value.
func (s *Collection) Span() source.Span { return s.store.At }

// Held implements value.Holder.
func (s *Collection) Held() []value.Value { return []value.Value{s.store} }

// Open records that the collection may have further members.
func (s *Collection) Open(h *value.Heap, unknown *value.Unknown) { s.store.Open(h, unknown) }

// withKey runs an operation for each known option of a key, and another for an unknown one.
func (s *Collection) withKey(c *call, key value.Value, known func(code string, key value.Value) value.Value,
	other func(*value.Unknown) value.Value) value.Value {
	return c.M.Each(key, func(key value.Value) value.Value {
		if unknown := value.UnknownOf(key); unknown != nil {
			return other(unknown)
		}
		code := c.M.Heap.Key(key).Text
		c.M.Weigh(code)
		return known(code, key)
	})
}

func (s *Collection) put(c *call, key, v value.Value, condition *value.Unknown) value.Value {
	return s.withKey(c, key, func(code string, key value.Value) value.Value {
		entry := value.Entry{Key: value.String{Text: code, At: key.Span()}, Value: v, If: condition}
		if old, has := s.store.Lookup(code); s.isSet && has {
			entry.Key, entry.Value = old.Key, old.Value
		} else if has {
			entry.Key = old.Key
		} else if s.isSet {
			entry.Value = key
		}
		s.store.Put(c.M.Heap, entry)
		return s
	}, func(unknown *value.Unknown) value.Value {
		s.store.Overlay(c.M.Heap, c.M.PartOf(v, unknown))
		return s
	})
}

func (s *Collection) has(c *call) value.Value {
	return s.withKey(c, c.Arg(0), func(code string, _ value.Value) value.Value {
		store := s.heap.ReadEntry(s.store, code)
		entry, found := store.Lookup(code)
		unknown := cmp.Or(store.Escaped(), entry.If)
		if store != s.store {
			unknown = cmp.Or(unknown, store.Rest())
		}
		if !found {
			unknown = store.Rest()
		}
		if unknown != nil {
			return unknown
		}
		return c.Bool(found)
	}, func(unknown *value.Unknown) value.Value {
		if len(s.store.Entries()) == 0 && s.store.Rest() == nil {
			return c.Bool(false)
		}
		return unknown
	})
}

func (s *Collection) get(c *call) value.Value {
	return s.withKey(c, c.Arg(0), func(code string, _ value.Value) value.Value {
		return c.M.Own(s.store, c.Key(code))
	}, func(unknown *value.Unknown) value.Value { return c.M.PartOf(s, unknown) })
}

func (s *Collection) remove(c *call) value.Value {
	had := s.has(c)
	s.withKey(c, c.Arg(0), func(code string, _ value.Value) value.Value {
		s.store.Delete(c.M.Heap, code)
		return s
	}, func(unknown *value.Unknown) value.Value {
		s.store.Thin(c.M.Heap, unknown)
		return s
	})
	return had
}

func (s *Collection) list(pick func(key, v value.Value) value.Value) ([]value.Item, *value.Unknown) {
	store := s.heap.ReadObject(s.store)
	if unknown := store.Escaped(); unknown != nil {
		return nil, unknown
	}
	items := make([]value.Item, len(store.Entries()))
	for i, entry := range store.Entries() {
		items[i] = value.Item{Value: pick(s.heap.KeyValue(entry.Key), s.valueOf(entry)), If: entry.If}
	}
	return items, store.Rest()
}

// valueOf allows for a write under an unknown key, which in a set changes no member.
func (s *Collection) valueOf(entry value.Entry) value.Value {
	if s.isSet || entry.Unless == nil {
		return entry.Value
	}
	return s.heap.Either(entry.Value, entry.Unless, entry.Unless)
}

// Values returns the members of a set or the values of a map, and why there may be more.
func (s *Collection) Values() ([]value.Item, *value.Unknown) {
	return s.list(func(_, v value.Value) value.Value { return v })
}

func (s *Collection) pairs(m *interp.Machine) ([]value.Item, *value.Unknown) {
	return s.list(func(key, v value.Value) value.Value { return m.Heap.NewArray(key.Span(), key, v) })
}

// Items implements interp.Iterable.
func (s *Collection) Items(m *interp.Machine) ([]value.Item, *value.Unknown) {
	m.Heap.Budget.Work(len(s.store.Entries()) / 2)
	if s.isSet {
		return s.Values()
	}
	return s.pairs(m)
}

// Clone implements interp.Cloner.
func (s *Collection) Clone(m *interp.Machine, copyPart func(value.Value) value.Value) value.Value {
	if unknown := s.store.Escaped(); unknown != nil {
		return unknown
	}
	clone := &Collection{heap: s.heap, isSet: s.isSet, store: m.Heap.NewObject(s.store.At)}
	m.Assign(clone.store, nil, s.store.Rest())
	for _, entry := range slices.Clone(s.store.Entries()) {
		entry.Value = copyPart(entry.Value)
		clone.store.Put(m.Heap, entry)
	}
	return clone
}

// Walk implements interp.Walker.
func (s *Collection) Walk(m *interp.Machine, visit func(value.Value)) (rest *value.Unknown) {
	return s.walk(m, func(key, v value.Value) {
		if !s.isSet {
			v = m.Heap.NewArray(key.Span(), key, v)
		}
		visit(v)
	})
}

// walk visits each member, those that the visits add too, unless it was deleted before its turn.
func (s *Collection) walk(m *interp.Machine, visit func(key, v value.Value)) (rest *value.Unknown) {
	seen := map[string]bool{}
	for before := -1; len(seen) > before && s.store.Escaped() == nil; {
		before = len(seen)
		m.Heap.Budget.Work(len(s.store.Entries()) / 2)
		for _, listed := range slices.Clone(s.store.Entries()) {
			code := listed.Key.Text
			if entry, there := s.store.Lookup(code); there && !seen[code] && !m.Stopped() {
				seen[code] = true
				m.Visit(entry.If, func() { visit(s.heap.KeyValue(entry.Key), s.valueOf(entry)) })
			}
		}
	}
	return s.heap.ReadObject(s.store).Rest()
}

// Member implements interp.Getter.
func (s *Collection) Member(m *interp.Machine, key value.String) value.Value {
	lister := func(list func() ([]value.Item, *value.Unknown)) value.Value {
		return interp.Func(func(c *call) value.Value { items, rest := list(); return m.AsIterator(m.NewList(c.At, items, rest)) })
	}
	switch key.Text {
	case "size":
		return cmp.Or[value.Value](interp.Or(nil, s.heap.ReadObject(s.store).Inexact()), value.Number{Float: float64(len(s.store.Entries())), At: key.At})
	case "add", "set":
		return interp.Func(func(c *call) value.Value { return s.put(c, c.Arg(0), c.Arg(1), nil) })
	case "has":
		return interp.Func(s.has)
	case "get":
		return interp.Func(s.get)
	case "delete":
		return interp.Func(s.remove)
	case "clear":
		return interp.Func(func(c *call) value.Value {
			for _, entry := range slices.Backward(slices.Clone(s.store.Entries())) {
				s.store.Delete(m.Heap, entry.Key.Text)
			}
			return c.Undefined()
		})
	case "values":
		return lister(s.Values)
	case "keys":
		return lister(func() ([]value.Item, *value.Unknown) {
			return s.list(func(key, _ value.Value) value.Value { return key })
		})
	case "entries":
		return lister(func() ([]value.Item, *value.Unknown) { return s.pairs(m) })
	case "forEach":
		return interp.Func(func(c *call) value.Value {
			rest := s.walk(m, func(key, v value.Value) { m.Call(c.At, c.Arg(0), c.Arg(1), v, key, s) })
			if rest != nil {
				m.Repeat(rest, func() { m.Call(c.At, c.Arg(0), c.Arg(1), rest, rest, s) })
			}
			return c.Undefined()
		})
	}
	return nil
}
