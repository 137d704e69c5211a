package cpp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"audit/extract/internal/eval/value"
)

// keyOf spells a key of a map, or says why it cannot.
func (f *frame) keyOf(v value.Value, at span) (value.String, *unknown) {
	if list, ok := v.(braces); ok {
		v = f.fromBraces(list, stringType)
	}
	v = f.load(v)
	if text, ok := textOf(v); ok {
		return text, nil
	}
	if n, ok := integerOf(v); ok {
		return value.String{Text: strconv.FormatInt(n, 10), At: v.Span()}, nil
	}
	return value.String{}, unknownOf(v, at)
}

// keyValue undoes keyOf.
func keyValue(t *ctype, key value.String) value.Value {
	if n, err := strconv.ParseInt(key.Text, 10, 64); err == nil && t.kind == kindMap && t.arg(0).kind == kindInteger {
		return integer{n: n, at: key.At}
	}
	if t.foldsKeys() {
		return fstring{key}
	}
	return key
}

func (f *frame) entryPlace(self *ref, object *value.Object, key value.String) *ref {
	return &ref{object: object, key: key, typ: typeOf(object).element(), readOnly: self.readOnly}
}

// entriesOf returns the pairs of a map in the order of iteration, or the values of a JSON object.
func (f *frame) entriesOf(self *ref, object *value.Object) []value.Item {
	t := typeOf(object)
	var items []value.Item
	for _, entry := range orderedEntries(object) {
		var item value.Value = f.entryPlace(self, object, entry.Key)
		if t.kind != kindJSON {
			item = f.newArray(tupleType, entry.Key.At, keyValue(t, entry.Key), item)
		}
		items = append(items, value.Item{Value: item, If: entry.If})
	}
	return items
}

func orderedEntries(object *value.Object) []value.Entry {
	t := typeOf(object)
	if !t.isSorted() {
		return object.Entries()
	}
	return slices.SortedStableFunc(slices.Values(object.Entries()), func(a, b value.Entry) int {
		order, _ := compare(keyValue(t, a.Key), keyValue(t, b.Key))
		return order
	})
}

// setEntry stores a value under a key. Without replace, an entry that is there stays.
func (f *frame) setEntry(object *value.Object, key, v value.Value, replace bool) {
	f.Each(f.load(key), func(key value.Value) value.Value {
		text, cause := f.keyOf(key, object.At)
		switch old, exists := object.Lookup(text.Text); {
		case cause != nil:
			object.Open(f.Heap, cause)
		case replace || !exists:
			f.put(object, text, v)
		case old.If != nil:
			object.Set(f.Heap, old.Key, f.Heap.Either(old.Value, v, old.If))
		}
		return void()
	})
}

// has reports whether a map has a key, or says why that is not known.
func (f *frame) has(object *value.Object, key value.Value, at span) (value.String, bool, *unknown) {
	text, cause := f.keyOf(key, at)
	entry, exists := object.Lookup(text.Text)
	switch {
	case cause != nil || object.Escaped() != nil:
		return text, false, cmp.Or(cause, object.Escaped())
	case exists:
		f.consulted[slot{object, text.Text}] = true
		return entry.Key, entry.If == nil, entry.If
	}
	return text, false, object.Rest()
}

// withEntry runs found with the place of a key's value, or else missing; both if it is conditional.
func (c *call) withEntry(object *value.Object, found func(*ref) value.Value, missing func() value.Value) value.Value {
	return c.Each(c.arg(0), func(arg value.Value) value.Value {
		key, exists, cause := c.has(object, arg, c.at)
		if entry, known := object.Lookup(key.Text); cause != nil && (!known || entry.If != cause) {
			return c.anyItem(cause)
		}
		return c.either(c.maybe(exists, cause), c.at, func() value.Value { return found(c.entryPlace(c.self, object, key)) }, missing)
	})
}

// entryOrNew evaluates map[key], which adds the key if it is missing.
func (c *call) entryOrNew(object *value.Object) value.Value {
	key, cause := c.keyOf(c.arg(0), c.at)
	if cause != nil {
		if !c.self.readOnly {
			object.Open(c.Heap, cause)
		}
		return cause
	}
	fresh := func() value.Value { return c.zero(typeOf(object).element(), key.At) }
	switch entry, exists := object.Lookup(key.Text); {
	case c.self.readOnly:
	case !exists && object.Rest() != nil:
		object.Set(c.Heap, key, object.Rest())
	case !exists:
		object.Set(c.Heap, key, fresh())
	case entry.If != nil:
		object.Set(c.Heap, entry.Key, c.Heap.Either(entry.Value, fresh(), entry.If))
	}
	return c.entryPlace(c.self, object, key)
}

// mapMethod models TMap and the standard maps.
func (c *call) mapMethod(object *value.Object) value.Value {
	if cause := object.Escaped(); cause != nil {
		return c.methodOfUnknown(cause)
	}
	if strings.HasSuffix(c.name, "Sort") {
		return c.sortMap(object)
	}
	return cmp.Or(c.mapWrites(object), c.mapReads(object), c.sizeMethod(object))
}

func (c *call) mapWrites(object *value.Object) value.Value {
	if len(c.args) == 0 {
		return nil
	}
	t := typeOf(object)
	switch c.name {
	case "Add", "Emplace", "insert_or_assign", "emplace", "try_emplace":
		if len(c.args) == 1 && (!isUnreal(t) || typeOf(c.arg(0)).kind == kindTuple) {
			break
		}
		c.setEntry(object, c.args[0], c.construct(t.element(), c.args[1:], c.at), c.name != "emplace" && c.name != "try_emplace")
		if key, cause := c.keyOf(c.arg(0), c.at); cause == nil && isUnreal(t) {
			return c.entryPlace(c.self, object, key)
		}
		return value.Unknownf(c.at, "the result of %s is not evaluated", c.name)
	case "FindOrAdd", "operator[]":
		if len(c.args) == 2 {
			c.setEntry(object, c.args[0], c.convert(c.args[1], t.element(), c.at), false)
		}
		return c.entryOrNew(object)
	case "Append", "insert":
		items := &sequence{items: []value.Item{{Value: c.arg(0)}}, at: c.at}
		if first := partsOf(c.arg(0)); len(c.args) == 2 {
			items = c.inserted(t, c.args)
		} else if c.name == "Append" || len(first) > 0 && c.fit(first[0], tupleType) != fitsNot {
			items = c.itemsIn(c.args[0], c.at)
		} else if isRef(c.args[0]) {
			items.items[0].Value = c.args[0]
		}
		c.fill(object, items)
		return value.Unknownf(c.at, "the result of %s is not evaluated", c.name)
	case "Remove", "erase", "RemoveField":
		key, exists, cause := c.has(object, c.arg(0), c.at)
		if _, isText := textOf(c.arg(0)); isText || cause == nil {
			object.Delete(c.Heap, key.Text)
			return c.maybe(exists, cause)
		}
	}
	return nil
}

func (c *call) mapReads(object *value.Object) value.Value {
	t := typeOf(object)
	place := func(r *ref) value.Value { return r }
	switch c.name {
	case "Contains", "contains", "count", "HasField":
		return c.MapOptions(c.arg(0), func(key value.Value) value.Value {
			_, exists, cause := c.has(object, key, c.at)
			return c.maybe(exists, cause)
		})
	case "Find":
		return c.withEntry(object, func(r *ref) value.Value { return pointer{target: r} }, func() value.Value { return value.Null{At: c.at} })
	case "FindRef":
		return c.withEntry(object, func(r *ref) value.Value { return c.owned(r) }, func() value.Value {
			return c.construct(t.element(), c.args[min(1, len(c.args)):], c.at)
		})
	case "FindChecked", "at":
		return c.withEntry(object, place, c.fail)
	case "find":
		return c.withEntry(object, func(r *ref) value.Value {
			index := slices.IndexFunc(orderedEntries(object), func(entry value.Entry) bool { return entry.Key.Text == r.key.Text })
			return iterator{over: object, index: index, readOnly: r.readOnly}
		}, func() value.Value { return iterator{over: object, atEnd: true} })
	case "GetKeys", "GenerateKeyArray", "GenerateValueArray":
		return c.copyOut(object, map[bool]int{true: 1}[c.name == "GenerateValueArray"])
	}
	return nil
}

// fail ends the path, as a call that throws or crashes does.
func (c *call) fail() value.Value {
	return c.Throw(c.at, value.Unknownf(c.at, "this call fails"))
}

// copyOut fills the list that is the call's argument with one part of each pair.
func (c *call) copyOut(object *value.Object, part int) value.Value {
	out, ok := c.arg(0).(*value.Array)
	if !ok {
		return nil
	}
	pairs := c.elements(c.self, object, c.at)
	for i, pair := range pairs.items {
		pairs.items[i].Value = partsOf(pair.Value)[part]
	}
	c.store(c.placeOf(c.args[0]), c.fill(c.emptyLike(out), pairs))
	return c.count(object)
}
