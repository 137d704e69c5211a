package cpp

import (
	"cmp"
	"slices"

	"audit/extract/internal/value"
)

// A nlohmann::json is a plain scalar, or an array or object whose type is kindJSON.

// toJSON converts a value as json's constructor does.
func (f *frame) toJSON(v value.Value, t *ctype, at span) value.Value {
	defer f.heap.Budget.Leave()
	if spent := f.heap.Budget.Enter(at); spent != nil {
		return spent
	}
	held := f.load(v)
	if typeOf(held).kind == kindJSON {
		return f.owned(v)
	}
	part := func(part value.Value) value.Value { return f.convert(f.placeOf(part), t, at) }
	switch held := held.(type) {
	case value.Null, value.Bool, value.Number, value.String, integer:
		return held
	case pointer:
		if held.owns {
			return part(held.target)
		}
	case *value.Array:
		if typeOf(held).isSorted() {
			return f.fill(f.newArray(t, held.At), f.itemsIn(v, at))
		}
		return f.mapArray(held, t, part)
	case *value.Object:
		if own := typeOf(held); own.kind == kindClass {
			return f.serialize(f.placeOf(v), t, at)
		} else if own.arg(0).kind != kindInteger {
			return f.mapObject(held, t, part)
		}
	}
	return doubt(held, at)
}

// serialize converts an object through the project's `to_json(json&, const T&)`.
func (f *frame) serialize(object *ref, t *ctype, at span) value.Value {
	out := f.temporary(value.Null{At: at}, t)
	c := &call{frame: f, name: "to_json", args: []value.Value{out, object}, at: at}
	for _, fn := range c.bestOf(f.merge(c.byArguments())) {
		if len(fn.params) == 2 && f.fit(object, fn.params[1].typ) > fitsByConstructor {
			c.runDefinition(fn)
			return out.get()
		}
	}
	return value.Unknownf(at, "no to_json function for %s was found", typeOf(object.get()).name)
}

// jsonFromBraces follows the library: a list of pairs that each begin with a string is an object.
func (f *frame) jsonFromBraces(list braces, t *ctype) value.Value {
	if isEmptyBraces(list) && list.items.Rest() == nil {
		return value.Null{At: list.Span()}
	}
	array := f.jsonArray(list, t)
	pairs := 0
	var cause *unknown
	for _, item := range array.Items() {
		isPair, unsure := isKeyed(item.Value)
		if !isPair && unsure == nil {
			return array
		}
		if cause = cmp.Or(cause, unsure); unsure == nil {
			pairs++
		}
	}
	// An unknown among certain pairs is taken for a pair, as an array of those would be no schema.
	if pairs == 0 && cause != nil {
		return cause
	}
	return f.jsonObject(array)
}

func isKeyed(item value.Value) (bool, *unknown) {
	switch item := item.(type) {
	case *unknown:
		return false, item
	case *value.Choice:
		for _, option := range item.Options {
			if isPair, cause := isKeyed(option); isPair || cause != nil {
				return false, doubt(item, item.Span())
			}
		}
	case *value.Array:
		if item.Inexact() != nil && len(item.Items()) <= 2 {
			return false, item.Inexact()
		}
		if parts := partsOf(item); len(parts) == 2 {
			if _, isText := parts[0].(value.String); isText {
				return true, nil
			}
			if _, isChoice := parts[0].(*value.Choice); isChoice || isUnknown(parts[0]) {
				return false, doubt(parts[0], item.At)
			}
		}
	}
	return false, nil
}

func (f *frame) jsonArray(list braces, t *ctype) *value.Array {
	array := f.newArray(t, list.Span())
	f.fill(array, itemsOf(list.items))
	return array
}

// jsonObject makes an object of an array of pairs. Of two equal keys the first stays.
func (f *frame) jsonObject(pairs *value.Array) value.Value {
	object := f.newObject(typeOf(pairs), pairs.At)
	for _, item := range pairs.Items() {
		if isPair, cause := isKeyed(item.Value); !isPair {
			object.Open(f.heap, cmp.Or(cause, doubt(item.Value, pairs.At)))
			continue
		}
		parts := partsOf(item.Value)
		key, _ := textOf(parts[0])
		switch old, exists := object.Lookup(key.Text); {
		case !exists:
			object.Put(f.heap, value.Entry{Key: key, Value: parts[1], If: item.If})
		case old.If == nil:
			f.noteRepeated(object, key)
		default:
			object.Put(f.heap, value.Entry{Key: old.Key, Value: parts[1], If: old.If})
		}
	}
	if rest := pairs.Rest(); rest != nil {
		object.Open(f.heap, rest)
	}
	return object
}

// jsonFunction models json::object, json::array and json::parse.
func (c *call) jsonFunction(t *ctype) value.Value {
	list, isList := c.arg(0).(braces)
	switch {
	case c.name == "parse" && len(c.args) > 0:
		return c.each(c.arg(0), func(v value.Value) value.Value {
			if text, ok := textOf(v); ok {
				return c.parseJSON(text, t)
			}
			return doubt(v, c.at)
		})
	case c.name == "object" && len(c.args) == 0:
		return c.newObject(t, c.at)
	case c.name == "array" && len(c.args) == 0:
		return c.newArray(t, c.at)
	case c.name == "object" && isList:
		return c.jsonObject(c.jsonArray(list, t))
	case c.name == "array" && isList:
		return c.jsonArray(list, t)
	}
	return nil
}

func (c *call) jsonType() *ctype {
	for _, t := range []*ctype{typeOf(c.self.get()), c.self.typ} {
		if t.kind == kindJSON {
			return t.plain()
		}
	}
	return jsonType
}

// jsonMethod models the methods of nlohmann::json.
func (c *call) jsonMethod(v value.Value) value.Value {
	if result := c.jsonQuery(v); result != nil {
		return result
	}
	if _, isNull := v.(value.Null); isNull && !c.self.readOnly {
		v = c.grow(v)
	}
	switch v := v.(type) {
	case *value.Array:
		return c.listMethod(v)
	case *value.Object:
		if cause := v.Distrusted(); cause != nil {
			return c.methodOfUnknown(cause)
		}
		if result := c.jsonObjectUpdate(v); result != nil {
			return result
		}
		return c.mapMethod(v)
	}
	return nil
}

// grow turns null into the container that a method needs.
func (c *call) grow(null value.Value) value.Value {
	_, byKey := textOf(c.arg(0))
	grown := null
	switch c.name {
	case "operator[]":
		if byKey || isUnknown(c.arg(0)) {
			grown = c.newObject(c.jsonType(), c.at)
		}
	case "emplace", "update", "merge_patch":
		grown = c.newObject(c.jsonType(), c.at)
	case "push_back", "emplace_back":
		grown = c.newArray(c.jsonType(), c.at)
	}
	c.store(c.self, grown)
	return grown
}

// A dumped is the text of a JSON value, which is only good for being parsed again.
type dumped struct{ json value.Value }

func (d dumped) Span() span { return d.json.Span() }

func isDumped(v value.Value) bool {
	_, ok := v.(dumped)
	return ok
}

func (c *call) jsonQuery(v value.Value) value.Value {
	_, isNull := v.(value.Null)
	_, isArray := v.(*value.Array)
	object, isObject := v.(*value.Object)
	switch c.name {
	case "is_null", "is_array", "is_object", "is_string", "is_boolean", "is_number", "is_discarded":
		return c.bool(c.name == "is_"+jsonKind(v))
	case "get":
		return c.convert(c.self, (&ctype{args: c.typeArgs}).arg(0), c.at)
	case "dump":
		return dumped{c.copyOf(v)}
	case "empty", "contains", "count":
		if !isObject && (!isArray || c.name != "empty") {
			return c.bool(isNull && c.name == "empty")
		}
	case "size":
		if isNull {
			return c.int(0)
		}
	case "value":
		if isObject && len(c.args) == 2 {
			return c.withEntry(object, func(r *ref) value.Value { return c.owned(r) }, func() value.Value { return c.owned(c.args[1]) })
		}
	case "items":
		if isNull {
			return v
		} else if isObject && object.Distrusted() == nil {
			return c.jsonItems(object)
		}
	}
	return nil
}

func jsonKind(v value.Value) string {
	switch v.(type) {
	case value.Null:
		return "null"
	case *value.Array:
		return "array"
	case *value.Object:
		return "object"
	case value.String:
		return "string"
	case value.Bool:
		return "boolean"
	}
	return "number"
}

func (c *call) jsonItems(object *value.Object) value.Value {
	pairs := c.newArray(listType, object.At)
	for _, entry := range orderedEntries(object) {
		pair := c.newArray(tupleType, entry.Key.At, entry.Key, c.entryPlace(c.self, object, entry.Key))
		pairs.Append(c.heap, value.Item{Value: pair, If: entry.If})
	}
	if rest := object.Rest(); rest != nil {
		pairs.Open(c.heap, rest)
	}
	return pairs
}

func (c *call) jsonObjectUpdate(object *value.Object) value.Value {
	if len(c.args) == 0 || !slices.Contains([]string{"update", "merge_patch", "push_back"}, c.name) {
		return nil
	}
	other := c.convert(c.args[0], typeOf(object), c.at)
	if c.name == "push_back" {
		if isPair, _ := isKeyed(other); !isPair {
			return nil
		}
		c.setEntry(object, partsOf(other)[0], partsOf(other)[1], false)
		return void()
	}
	deep, cause := c.name == "merge_patch", (*unknown)(nil)
	if len(c.args) == 2 {
		deep, cause = c.truth(c.args[1], c.at)
	}
	if cause != nil {
		return nil
	}
	return c.distribute(other, func(other value.Value) value.Value {
		c.store(c.self, c.mergeJSON(object, other, deep))
		return void()
	})
}

// mergeJSON applies a patch, and returns the result. Only merge_patch takes null as a removal.
func (c *call) mergeJSON(target, patch value.Value, deep bool) value.Value {
	from, ok := patch.(*value.Object)
	if !ok {
		return patch
	}
	if _, isChoice := target.(*value.Choice); isChoice || isUnknown(target) || from.Rest() != nil {
		return cmp.Or(from.Rest(), doubt(target, c.at))
	}
	into, ok := target.(*value.Object)
	if !ok {
		into = c.newObject(typeOf(from), from.At)
	}
	for _, entry := range from.Entries() {
		c.perhaps(entry.If, func() {
			old, _ := into.Lookup(entry.Key.Text)
			if _, isNull := entry.Value.(value.Null); isNull && c.name == "merge_patch" {
				into.Delete(c.heap, entry.Key.Text)
			} else if deep {
				into.Set(c.heap, entry.Key, c.mergeJSON(old.Value, entry.Value, true))
			} else {
				into.Set(c.heap, entry.Key, entry.Value)
			}
		})
	}
	return into
}
