// Package models stands in for the libraries that C++ servers build their schemas with:
// the standard library, nlohmann::json, and Unreal's containers, strings and JSON.
package models

import (
	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

type (
	span    = source.Span
	unknown = value.Unknown
)

// A call is the interpreter's, with the models as its methods.
type call struct{ interp.Call }

// Library implements interp.Library.
type Library struct{}

// Function implements interp.Library.
func (l Library) Function(c *interp.Call, id interp.Name) value.Value {
	return (&call{*c}).libraryFunction(id)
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
	return orderingNamed(t.Name, c.At)
}

// Literal implements interp.Library.
func (l Library) Literal(c *interp.Call, text value.String) value.Value {
	switch c.Name {
	case "s", "sv":
		return text
	case "_json":
		return ParseJSON(c, text)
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
