package cpp

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
)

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
	if _, isNull := v.(value.Null); isNull && !c.self.readOnly && growsNull(c.name) {
		v = c.grow()
	}
	switch v := v.(type) {
	case *value.Array:
		return c.listMethod(v)
	case *value.Object:
		if cause := v.Escaped(); cause != nil {
			return c.methodOfUnknown(cause)
		}
		if result := c.jsonObjectUpdate(v); result != nil {
			return result
		}
		return c.mapMethod(v)
	}
	return nil
}

func growsNull(method string) bool {
	return slices.Contains([]string{"operator[]", "emplace", "update", "merge_patch", "push_back", "emplace_back"}, method)
}

// grow turns null into the container that a method needs.
func (c *call) grow() value.Value {
	var grown value.Value = c.newObject(c.jsonType(), c.at)
	if _, byIndex := integerOf(c.arg(0)); strings.HasSuffix(c.name, "_back") || byIndex {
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
		} else if isObject && object.Escaped() == nil {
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
		pairs.Append(c.Heap, value.Item{Value: pair, If: entry.If})
	}
	c.open(pairs, object.Rest())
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
	return c.Each(other, func(other value.Value) value.Value {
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
		return cmp.Or(from.Rest(), unknownOf(target, c.at))
	}
	into, ok := target.(*value.Object)
	if !ok {
		into = c.newObject(typeOf(from), from.At)
	}
	for _, entry := range from.Entries() {
		c.When(entry.If, func() {
			old, _ := into.Lookup(entry.Key.Text)
			if _, isNull := entry.Value.(value.Null); isNull && c.name == "merge_patch" {
				into.Delete(c.Heap, entry.Key.Text)
			} else if deep {
				into.Set(c.Heap, entry.Key, c.mergeJSON(old.Value, entry.Value, true))
			} else {
				into.Set(c.Heap, entry.Key, entry.Value)
			}
		})
	}
	return into
}
