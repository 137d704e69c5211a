package models

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
)

func (c *call) jsonType() *interp.Type {
	for _, t := range []*interp.Type{interp.TypeOf(c.Self.Get()), c.Self.Type} {
		if t.Kind == interp.KindJSON {
			return t.Plain()
		}
	}
	return interp.JSONType
}

// jsonMethod models the methods of nlohmann::json.
func (c *call) jsonMethod(v value.Value) value.Value {
	if result := c.jsonQuery(v); result != nil {
		return result
	}
	if _, isNull := v.(value.Null); isNull && !c.Self.ReadOnly && interp.GrowsNull(c.Name) {
		v = c.grow()
	}
	switch v := v.(type) {
	case *value.Array:
		return c.listMethod(v)
	case *value.Object:
		if unknown := v.Escaped(); unknown != nil {
			return c.MethodOfUnknown(unknown)
		}
		if result := c.jsonObjectUpdate(v); result != nil {
			return result
		}
		return c.mapMethod(v)
	}
	return nil
}

// grow turns null into the container that a method needs.
func (c *call) grow() value.Value {
	var grown value.Value = c.NewObject(c.jsonType(), c.At)
	if _, byIndex := interp.IntegerOf(c.Arg(0)); strings.HasSuffix(c.Name, "_back") || byIndex {
		grown = c.NewArray(c.jsonType(), c.At)
	}
	c.Store(c.Self, grown)
	return grown
}

func (c *call) jsonQuery(v value.Value) value.Value {
	_, isNull := v.(value.Null)
	_, isArray := v.(*value.Array)
	object, isObject := v.(*value.Object)
	switch c.Name {
	case "is_null", "is_array", "is_object", "is_string", "is_boolean", "is_number", "is_discarded":
		return c.Bool(c.Name == "is_"+interp.JSONKind(v))
	case "is_number_integer", "is_number_float":
		return c.Bool(interp.JSONKind(v) == "number" && interp.IsInteger(v) == (c.Name == "is_number_integer"))
	case "get":
		t := (&interp.Type{Args: c.TypeArgs}).Arg(0)
		return c.mayFail(t, c.Convert(c.Self, t, c.At))
	case "dump":
		return interp.Dumped{Value: c.CopyOf(v)}
	case "contains", "count", "find":
		if !isObject {
			return map[string]value.Value{"contains": c.Bool(false), "count": c.Size(0), "find": interp.Iterator{Over: v, AtEnd: true}}[c.Name]
		}
	case "end":
		return interp.Iterator{Over: v, AtEnd: true}
	case "empty":
		if !isObject && !isArray {
			return c.Bool(isNull)
		}
	case "size":
		if isNull {
			return c.Size(0)
		} else if !isObject && !isArray {
			return c.Size(1)
		}
	case "value":
		if isObject && len(c.Args) == 2 {
			t := append(slices.Clip(c.TypeArgs), interp.StaticType(c.Args[1]))[0]
			if t.Kind == interp.KindString {
				t = interp.StringType
			}
			return c.withEntry(object, func(r *interp.Ref) value.Value { return c.mayFail(t, c.Convert(r, t, c.At)) },
				func() value.Value { return c.Cast(c.Args[1], t, c.At) })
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

func (c *call) jsonItems(object *value.Object) value.Value {
	pairs := c.NewArray(interp.ListType, object.At)
	for _, entry := range c.OrderedEntries(object) {
		pair := c.NewArray(interp.TupleType, entry.Key.At, entry.Key, c.EntryPlace(c.Self, object, entry.Key))
		pairs.Append(c.Heap, value.Item{Value: pair, If: entry.If})
	}
	c.Open(pairs, object.Rest())
	return pairs
}

func (c *call) jsonObjectUpdate(object *value.Object) value.Value {
	if from, ok := c.Arg(0).(interp.Iterator); ok && c.Name == "insert" {
		if source, ok := from.Over.(*value.Object); ok && c.Between(from, c.Arg(1)) != nil && from.Index == 0 {
			for _, entry := range source.Entries() {
				c.When(entry.If, func() { c.SetEntry(object, entry.Key, c.CopyOf(entry.Value), false) })
			}
			c.Open(object, source.Rest())
			return interp.Void()
		}
	}
	if len(c.Args) == 0 || !slices.Contains([]string{"update", "merge_patch", "push_back"}, c.Name) {
		return nil
	}
	other := c.Convert(c.Args[0], interp.TypeOf(object), c.At)
	if c.Name == "push_back" {
		if isPair, _ := isKeyed(other); !isPair {
			return nil
		}
		c.SetEntry(object, interp.PartsOf(other)[0], interp.PartsOf(other)[1], false)
		return interp.Void()
	}
	deep, unknown := c.Name == "merge_patch", (*value.Unknown)(nil)
	if len(c.Args) == 2 {
		deep, unknown = c.Truth(c.Args[1], c.At)
	}
	if unknown != nil {
		return nil
	}
	return c.Each(other, func(other value.Value) value.Value {
		if interp.JSONKind(other) != "object" && !interp.IsUnknown(other) && c.Name == "update" {
			return c.fail("type_error")
		}
		c.Store(c.Self, c.mergeJSON(object, other, deep))
		return interp.Void()
	})
}

// mergeJSON applies a patch, and returns the result. Only merge_patch takes null as a removal.
func (c *call) mergeJSON(target, patch value.Value, deep bool) value.Value {
	from, ok := patch.(*value.Object)
	if !ok {
		return patch
	}
	if _, isChoice := target.(*value.Choice); isChoice || interp.IsUnknown(target) || from.Rest() != nil {
		return cmp.Or(from.Rest(), interp.UnknownOf(target, c.At))
	}
	into, ok := target.(*value.Object)
	if !ok {
		into = c.NewObject(interp.TypeOf(from), from.At)
	}
	for _, entry := range from.Entries() {
		c.When(entry.If, func() {
			old, _ := into.Lookup(entry.Key.Text)
			if _, isNull := entry.Value.(value.Null); isNull && c.Name == "merge_patch" {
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
