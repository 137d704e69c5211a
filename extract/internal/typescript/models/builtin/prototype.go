package builtin

import (
	"strings"
	"sync"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

// objectPrototype is made once, since code compares it with the prototype of a value.
var objectPrototype = sync.OnceValue(func() *interp.Namespace {
	return &interp.Namespace{Name: "Object.prototype", Other: func(key value.String) value.Value { return objectMethod(key.Text) }}
})

func create(c *call) value.Value {
	if c.Has(1) {
		return unmodelled(c)
	}
	object := c.Object()
	switch prototype := c.Arg(0).(type) {
	case *value.Object, value.Null:
		object.Tag = prototype
	}
	return object
}

// isPlain reports whether a value is an object as a literal makes it.
func isPlain(v value.Value) bool {
	object, ok := v.(*value.Object)
	return ok && object.Tag == nil
}

func prototypeOf(c *call) value.Value {
	if object, ok := c.Arg(0).(*value.Object); ok {
		switch tag := object.Tag.(type) {
		case nil:
			return objectPrototype()
		case *value.Object, value.Null:
			return tag
		}
	}
	if _, isNative := c.Arg(0).(interp.Getter); isNative {
		if prototype, ok := c.Get(c.Arg(0), "__proto__").(*value.Object); ok {
			return prototype
		}
	}
	return c.Unknownf("the prototype of this value is not modelled")
}

// objectMethod returns a method that every value has.
func objectMethod(name string) value.Value {
	switch name {
	case "hasOwnProperty":
		return interp.Func(hasOwn)
	case "valueOf":
		return interp.Func(func(c *call) value.Value { return c.This })
	case "toString":
		return interp.Func(func(c *call) value.Value {
			return c.M.Each(c.This, func(v value.Value) value.Value { return describeKind(c, v) })
		})
	}
	return nil
}

// describeKind is Object.prototype.toString, with which code tells plain objects from others.
func describeKind(c *call, v value.Value) value.Value {
	switch v.(type) {
	case *value.Array:
		return c.String("[object Array]")
	case value.Null:
		return c.String("[object Null]")
	case value.Undefined, value.Bool, value.Number, value.String:
		kind := interp.TypeOf(v)
		return c.String("[object " + strings.ToUpper(kind[:1]) + kind[1:] + "]")
	}
	if isPlain(v) {
		return c.String("[object Object]")
	}
	return c.Unknownf("converting this value to text is not modelled")
}
