package models

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
)

// contentType returns the C++ type of a kind of JSON value, as the names of Unreal's methods spell it.
func contentType(word string) *interp.Type {
	switch word {
	case "String":
		return interp.FStringType
	case "Number":
		return interp.DoubleType
	case "Integer":
		return interp.IntType
	case "Bool", "Boolean":
		return interp.BoolType
	case "Array":
		return interp.ListType
	case "Object":
		return &interp.Type{Kind: interp.KindPointer, Args: []*interp.Type{interp.JSONObjectType}}
	}
	return nil
}

func (c *call) newJSONValue(t *interp.Type, args []value.Value, at span) value.Value {
	content := contentType(strings.TrimPrefix(t.Name, "FJsonValue"))
	if content == nil || len(args) != 1 {
		return interp.JSONValue{Content: value.Null{At: at}}
	}
	return c.wrap(args[0], content, at)
}

func (c *call) wrap(v value.Value, content *interp.Type, at span) value.Value {
	if content == interp.ListType && interp.TypeOf(c.Load(v)).Kind == interp.KindList {
		content = interp.AutoType
	}
	return c.MapOptions(c.Convert(v, content, at), func(v value.Value) value.Value {
		if interp.IsUnknown(v) {
			return v
		}
		return interp.JSONValue{Content: v}
	})
}

// unwrap returns the content of an FJsonValue if it is of a type, nil if it is not, or an unknown.
func (c *call) unwrap(v value.Value, t *interp.Type, at span) value.Value {
	wrapped, ok := v.(interp.JSONValue)
	if !ok {
		return interp.UnknownOf(v, at)
	}
	switch content := wrapped.Content; {
	case t == nil:
		return v
	case t == interp.ListType && interp.TypeOf(content).Kind == interp.KindList:
		return c.PlaceOf(content).Constant(true)
	case interp.StaticType(content).Kind == t.Kind:
		return content
	case t.Kind == interp.KindPointer || t == interp.ListType || interp.TypeOf(interp.JSONContent(v)).Kind != interp.KindAuto:
		return nil
	}
	return c.ConvertScalar(wrapped.Content, t, at)
}

func (c *call) jsonValueMethod(v interp.JSONValue) value.Value {
	switch c.Name {
	case "IsValid":
		return c.Bool(true)
	case "ToSharedRef", "Get":
		return v
	case "IsNull":
		_, isNull := v.Content.(value.Null)
		return c.Bool(isNull)
	}
	if word, ok := strings.CutPrefix(c.Name, "As"); ok && contentType(word) != nil {
		return c.unwrap(v, contentType(word), c.At)
	}
	if word, ok := strings.CutPrefix(c.Name, "TryGet"); ok && contentType(word) != nil && len(c.Args) == 1 {
		return c.tryGet(v, contentType(word), c.Args[0])
	}
	return nil
}

func (c *call) tryGet(v value.Value, t *interp.Type, out value.Value) value.Value {
	content := c.unwrap(v, t, c.At)
	switch {
	case content == nil:
		return c.Bool(false)
	case interp.IsUnknown(content):
		c.Escape(content.(*value.Unknown), out, v)
		return content
	case t == interp.ListType || t.Kind == interp.KindPointer:
		content = interp.Pointer{Target: c.PlaceOf(content)}
	}
	c.Assign(out, "=", content, c.At)
	return c.Bool(true)
}

func (c *call) tryGetStrings(v, out value.Value) value.Value {
	content := c.unwrap(v, interp.ListType, c.At)
	if content == nil {
		return c.Bool(false)
	}
	list, ok := c.Load(content).(*value.Array)
	if !ok {
		return c.GiveUp(interp.UnknownOf(content, c.At))
	}
	texts := c.MapArray(list, interp.ListType, func(item value.Value) value.Value {
		return cmp.Or(c.unwrap(item, interp.FStringType, c.At), value.Value(interp.UnknownOf(item, c.At)))
	})
	c.Assign(out, "+=", texts, c.At)
	return c.Bool(true)
}

// jsonTypes lists the enumerators of EJson.
func jsonTypes() []string {
	return []string{"None", "Null", "String", "Number", "Boolean", "Array", "Object"}
}

// jsonTypeOf returns the field Type of an FJsonValue.
func (c *call) jsonTypeOf(v value.Value, at span) value.Value {
	wrapped, ok := v.(interp.JSONValue)
	if !ok {
		return interp.UnknownOf(v, at)
	}
	kind := interp.JSONKind(wrapped.Content)
	switch wrapped.Content.(type) {
	case interp.FString:
		kind = "string"
	case interp.Pointer:
		kind = "object"
	}
	return c.Int(slices.IndexFunc(jsonTypes(), func(word string) bool { return strings.EqualFold(word, kind) }))
}

// duplicate models FJsonObject::Duplicate, which copies in depth.
func (c *call) duplicate() value.Value {
	if c.Name != "Duplicate" || len(c.Args) != 2 {
		return nil
	}
	from, ok := interp.JSONContent(c.deepCopy(c.Arg(0))).(*value.Object)
	into, alsoOK := interp.JSONContent(c.Arg(1)).(*value.Object)
	if !ok || !alsoOK {
		return nil
	}
	c.Fill(into, c.ItemsIn(from, c.At))
	return interp.Void()
}

func (c *call) deepCopy(v value.Value) value.Value {
	defer c.Heap.Budget.Leave()
	if spent := c.Heap.Budget.Enter(v.Span()); spent != nil {
		return spent
	}
	switch v := v.(type) {
	case *value.Choice:
		return c.MapOptions(v, c.deepCopy)
	case interp.JSONValue:
		return c.wrap(c.deepCopy(v.Content), interp.AutoType, v.Span())
	case interp.Pointer:
		return c.PointTo(c.deepCopy(v.Target.Get()), v.Target.Type)
	case *value.Array:
		return c.MapArray(v, interp.TypeOf(v), c.deepCopy)
	case *value.Object:
		return c.MapObject(v, interp.TypeOf(v), c.deepCopy)
	}
	return v
}

// jsonObjectMethod models the accessors of FJsonObject. The rest it shares with maps.
func (c *call) jsonObjectMethod(object *value.Object) value.Value {
	verb, ok := strings.CutSuffix(c.Name, "Field")
	if !ok || object.Escaped() != nil || len(c.Args) == 0 {
		return nil
	}
	if word, ok := strings.CutPrefix(verb, "Set"); ok && len(c.Args) == 2 {
		v := c.Owned(c.Args[1])
		if t := contentType(word); t != nil {
			v = c.wrap(v, t, c.At)
		}
		c.SetEntry(object, c.Args[0], v, true)
		return interp.Void()
	}
	if verb == "HasTyped" {
		wanted := cmp.Or((&interp.Type{Args: c.TypeArgs}).Arg(0).Given, c.Arg(1))
		return c.withEntry(object, func(r *interp.Ref) value.Value {
			return c.Binary("==", c.jsonTypeOf(c.Load(r), c.At), wanted, c.At)
		}, func() value.Value { return c.Bool(false) })
	}
	if word, ok := strings.CutPrefix(verb, "TryGet"); ok && (contentType(word) != nil || word == "StringArray") && len(c.Args) == 2 {
		if _, _, unknown := c.has(object, c.Args[0], c.At); unknown != nil {
			return c.GiveUp(unknown)
		}
		return c.withEntry(object, func(r *interp.Ref) value.Value {
			return c.Each(c.Load(r), func(v value.Value) value.Value {
				if word == "StringArray" {
					return c.tryGetStrings(v, c.Args[1])
				}
				return c.tryGet(v, contentType(word), c.Args[1])
			})
		}, func() value.Value { return c.Bool(false) })
	}
	if word, ok := strings.CutPrefix(strings.TrimPrefix(verb, "Try"), "Get"); ok && (word == "" || contentType(word) != nil) {
		return c.getField(object, contentType(word))
	}
	return nil
}

// getField models GetStringField and its like, which give an empty value for a field that is missing.
func (c *call) getField(object *value.Object, t *interp.Type) value.Value {
	empty := func() value.Value {
		switch {
		case t == nil:
			return value.Null{At: c.At}
		case t.Kind == interp.KindPointer:
			return c.PointTo(c.Zero(interp.JSONObjectType, c.At), interp.JSONObjectType)
		}
		return c.Zero(t, c.At)
	}
	return c.withEntry(object, func(r *interp.Ref) value.Value {
		return c.MapOptions(c.Load(r), func(v value.Value) value.Value {
			if content := c.unwrap(v, t, c.At); content != nil {
				return content
			}
			return empty()
		})
	}, empty)
}
