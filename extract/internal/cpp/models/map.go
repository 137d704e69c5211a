package models

import (
	"cmp"
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
)

// has reports whether a map has a key, or says why that is not known.
func (c *call) has(object *value.Object, key value.Value, at span) (value.String, bool, *value.Unknown) {
	text, unknown := c.KeyOf(object, key, at)
	entry, exists := object.Lookup(text.Text)
	switch {
	case unknown != nil || object.Escaped() != nil:
		return text, false, cmp.Or(unknown, object.Escaped())
	case exists:
		c.Consulted[interp.Slot{Object: object, Key: text.Text}] = true
		return entry.Key, entry.If == nil, entry.If
	}
	return text, false, object.Rest()
}

// withEntry runs found with the place of a key's value, or else missing; both if it is conditional.
func (c *call) withEntry(object *value.Object, found func(*interp.Ref) value.Value, missing func() value.Value) value.Value {
	return c.Each(c.Arg(0), func(arg value.Value) value.Value {
		key, exists, unknown := c.has(object, arg, c.At)
		if entry, known := object.Lookup(key.Text); unknown != nil && (!known || entry.If != unknown) {
			return c.anyItem(unknown)
		}
		return c.IfElse(c.Maybe(exists, unknown), c.At, func() value.Value { return found(c.EntryPlace(c.Self, object, key)) }, missing)
	})
}

// entryOrNew evaluates map[key], which adds the key if it is missing.
func (c *call) entryOrNew(object *value.Object) value.Value {
	key, unknown := c.KeyOf(object, c.Arg(0), c.At)
	if unknown != nil {
		if !c.Self.ReadOnly {
			object.Open(c.Heap, unknown)
		}
		return unknown
	}
	fresh := func() value.Value { return c.Zero(interp.TypeOf(object).Element(), key.At) }
	switch entry, exists := object.Lookup(key.Text); {
	case c.Self.ReadOnly:
	case !exists && object.Rest() != nil:
		object.Set(c.Heap, key, object.Rest())
	case !exists:
		object.Set(c.Heap, key, fresh())
	case entry.If != nil:
		object.Set(c.Heap, entry.Key, c.Heap.Either(entry.Value, fresh(), entry.If))
	}
	return c.EntryPlace(c.Self, object, key)
}

// mapMethod models TMap and the standard maps.
func (c *call) mapMethod(object *value.Object) value.Value {
	if unknown := object.Escaped(); unknown != nil {
		return c.MethodOfUnknown(unknown)
	}
	if strings.HasSuffix(c.Name, "Sort") {
		return c.sortMap(object)
	}
	return cmp.Or(c.mapWrites(object), c.mapReads(object), c.sizeMethod(object))
}

func (c *call) mapWrites(object *value.Object) value.Value {
	if len(c.Args) == 0 {
		return nil
	}
	t := interp.TypeOf(object)
	switch c.Name {
	case "Add", "Emplace", "insert_or_assign", "emplace", "try_emplace":
		if len(c.Args) == 1 && (!interp.IsUnreal(t) || interp.TypeOf(c.Arg(0)).Kind == interp.KindTuple) {
			break
		}
		given := c.Arg(0) // before the value is moved out of what may hold it
		c.SetEntry(object, given, c.Construct(t.Element(), c.Args[1:], c.At), c.Name != "emplace" && c.Name != "try_emplace")
		if key, unknown := c.KeyOf(object, given, c.At); unknown == nil && interp.IsUnreal(t) {
			return c.EntryPlace(c.Self, object, key)
		}
		return value.Unknownf(c.At, "the result of %s is not evaluated", c.Name)
	case "FindOrAdd", "operator[]":
		if len(c.Args) == 2 {
			c.SetEntry(object, c.Args[0], c.Convert(c.Args[1], t.Element(), c.At), false)
		}
		return c.entryOrNew(object)
	case "Append", "insert":
		items := &interp.Sequence{Items: []value.Item{{Value: c.Arg(0)}}, At: c.At}
		if first := interp.PartsOf(c.Arg(0)); len(c.Args) == 2 {
			items = c.inserted(t, c.Args)
		} else if c.Name == "Append" ||
			len(first) > 0 && (interp.TypeOf(c.Load(first[0])).Kind == interp.KindTuple || len(interp.PartsOf(first[0])) == 2 && !interp.IsRef(first[0])) {
			items = c.ItemsIn(c.Args[0], c.At)
		} else if interp.IsRef(c.Args[0]) {
			items.Items[0].Value = c.Args[0]
		}
		c.Fill(object, items)
		return value.Unknownf(c.At, "the result of %s is not evaluated", c.Name)
	case "Remove", "erase", "RemoveField":
		if it, ok := c.Arg(0).(interp.Iterator); ok && it.Entry != nil && len(c.Args) == 1 {
			object.Delete(c.Heap, it.Entry.Key.Text)
			return value.Unknownf(c.At, "the result of erase is not evaluated")
		}
		key, exists, unknown := c.has(object, c.Arg(0), c.At)
		if _, isText := interp.TextOf(c.Arg(0)); isText || unknown == nil {
			object.Delete(c.Heap, key.Text)
			return c.counted(c.Maybe(exists, unknown))
		}
	}
	return nil
}

func (c *call) mapReads(object *value.Object) value.Value {
	t := interp.TypeOf(object)
	place := func(r *interp.Ref) value.Value { return r }
	switch c.Name {
	case "Contains", "contains", "count", "HasField":
		return c.MapOptions(c.Arg(0), func(key value.Value) value.Value {
			_, exists, unknown := c.has(object, key, c.At)
			return c.counted(c.Maybe(exists, unknown))
		})
	case "Find":
		return c.withEntry(object, func(r *interp.Ref) value.Value { return interp.Pointer{Target: r} }, func() value.Value { return value.Null{At: c.At} })
	case "FindRef":
		return c.withEntry(object, func(r *interp.Ref) value.Value { return c.Owned(r) }, func() value.Value {
			return c.Construct(t.Element(), c.Args[min(1, len(c.Args)):], c.At)
		})
	case "FindChecked", "at":
		return c.withEntry(object, place, func() value.Value { return c.fail("out_of_range") })
	case "find":
		return c.withEntry(object, func(r *interp.Ref) value.Value {
			return interp.Iterator{Over: object, Entry: r}
		}, func() value.Value { return interp.Iterator{Over: object, AtEnd: true} })
	case "GetKeys", "GenerateKeyArray", "GenerateValueArray":
		return c.copyOut(object, map[bool]int{true: 1}[c.Name == "GenerateValueArray"])
	}
	return nil
}

// fail throws a library's exception.
func (c *call) fail(name string) value.Value {
	if interp.StaticType(c.Self).Kind == interp.KindJSON {
		name = "json::" + name
	}
	return c.Throw(c.At, &interp.Exception{Type: name, What: value.Unknownf(c.At, "the library's message is not known"), At: c.At})
}

// counted returns a truth as the number that count and erase give.
func (c *call) counted(truth value.Value) value.Value {
	if c.Name == "count" || c.Name == "erase" {
		return c.Convert(truth, interp.SizeType, c.At)
	}
	return truth
}

// copyOut fills the list that is the call's argument with one part of each pair.
func (c *call) copyOut(object *value.Object, part int) value.Value {
	out, ok := c.Arg(0).(*value.Array)
	if !ok {
		return nil
	}
	pairs := c.Elements(c.Self, object, c.At)
	for i, pair := range pairs.Items {
		pairs.Items[i].Value = interp.PartsOf(pair.Value)[part]
	}
	c.Store(c.PlaceOf(c.Args[0]), c.Fill(c.EmptyLike(out), pairs))
	return c.Count(object)
}
