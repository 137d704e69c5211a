// Package models stands in for the libraries that C++ servers build their schemas with:
// the standard library, nlohmann::json, and Unreal's containers, strings and JSON.
package models

import (
	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

type (
	span = source.Span
)

// A call is the interpreter's, with the models as its methods.
type call struct{ interp.Call }

// Library implements interp.Library.
type Library struct {
	// Env, unless it is nil, is the whole environment.
	Env map[string]string
}

// Function implements interp.Library.
func (l Library) Function(c *interp.Call, id interp.Name) value.Value {
	if c.Name == "getenv" || c.Name == "secure_getenv" || c.Name == "GetEnvironmentVariable" && len(id.Scopes) > 0 {
		return l.getenv(c)
	}
	return (&call{*c}).libraryFunction(id)
}

func (l Library) getenv(c *interp.Call) value.Value {
	t := interp.CStringType
	if interp.IsUnrealName(c.Name) {
		t = interp.FStringType
	}
	name, isText := interp.TextOf(c.Arg(0))
	if l.Env == nil || !isText {
		return c.Typed(&value.Unknown{At: c.At, Reason: "it comes from the environment; state that under `assume`", IsSetting: true}, t)
	}
	if text, isSet := l.Env[name.Text]; isSet {
		return c.Cast(value.String{Text: text, At: c.At}, t, c.At)
	}
	return c.Cast(value.Null{At: c.At}, t, c.At)
}

// Method implements interp.Library.
func (l Library) Method(c *interp.Call, self value.Value) value.Value {
	return (&call{*c}).libraryMethod(self)
}

// Constant implements interp.Library.
func (l Library) Constant(c *interp.Call, id interp.Name) value.Value {
	return (&call{*c}).libraryConstant(id)
}

// Field implements interp.Library.
func (l Library) Field(c *interp.Call, self value.Value) value.Value {
	if c.Name != "Type" {
		return nil
	}
	return (&call{*c}).jsonTypeOf(self, c.At)
}

// Construct implements interp.Library.
func (l Library) Construct(c *interp.Call, t *interp.Type) value.Value {
	switch t.Kind {
	case interp.KindJSON:
		if list, ok := c.Args[0].(interp.Braces); ok {
			return (&call{*c}).jsonFromBraces(list, t)
		}
		return (&call{*c}).toJSON(c.Args[0], t, c.At)
	case interp.KindJSONValue:
		return (&call{*c}).newJSONValue(t, c.Args, c.At)
	}
	return (&call{*c}).smallObject(t.Name)
}

// Literal implements interp.Library.
func (l Library) Literal(c *interp.Call, text value.String) value.Value {
	switch c.Name {
	case "s":
		return c.Typed(text, interp.StringType)
	case "sv":
		return c.Typed(text, &interp.Type{Kind: interp.KindString, Name: "string_view"})
	case "_json":
		return c.Typed(ParseJSON(c, text), interp.JSONType)
	}
	return nil
}

// ParseJSON reads text as nlohmann::json does.
func ParseJSON(c *interp.Call, text value.String) value.Value {
	return (&call{*c}).parseJSON(text, interp.JSONType)
}

// libraryMethod calls a method of a modelled type. It returns nil for one that is not modelled.
func (c *call) libraryMethod(v value.Value) value.Value {
	if c.Self.Type.Kind == interp.KindJSON || interp.TypeOf(v).Kind == interp.KindJSON {
		return c.jsonMethod(v)
	}
	var result value.Value
	switch v := v.(type) {
	case value.String, interp.FString:
		result = c.stringMethod(v)
	case interp.Pointer, value.Null:
		result = c.pointerMethod(v)
	case interp.JSONValue:
		result = c.jsonValueMethod(v)
	case *interp.Exception:
		if c.Name == "what" {
			return c.Cast(v.What, interp.CStringType, c.At)
		}
	case interp.Iterator:
		return c.iteratorMethod(v)
	case *interp.Closure, *interp.FunctionName:
		if c.Name == "IsSet" {
			return c.Bool(true)
		}
	case *value.Array:
		return c.listMethod(v)
	case *value.Object:
		if interp.TypeOf(v).Kind == interp.KindJSONObject {
			result = c.jsonObjectMethod(v)
		}
		if result == nil {
			return c.mapMethod(v)
		}
	}
	if result == nil && c.Self.Type.Kind == interp.KindAuto {
		return c.jsonMethod(v) // a JSON scalar that is held in an auto variable
	}
	return result
}
