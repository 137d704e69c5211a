package models

import (
	"slices"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
)

// pointerMethod models smart pointers, optionals, and functions that are not set.
func (c *call) pointerMethod(v value.Value) value.Value {
	p, isSet := v.(interp.Pointer)
	if isSet && (c.Name == "lock" || c.Name == "Pin" || c.Name == "IsValid") {
		if unknown := c.MayHaveExpired(p); unknown != nil {
			return c.GiveUp(unknown)
		}
	}
	switch c.Name {
	case "IsValid", "IsSet", "has_value":
		return c.Bool(isSet)
	case "GetPtrOrNull":
		if isSet {
			return interp.Pointer{Target: p.Target}
		}
		return v
	case "GetValue", "value":
		if len(c.Args) == 0 && !isSet {
			return c.fail("bad_optional_access")
		} else if len(c.Args) == 0 {
			return c.Dereference(v, c.At)
		}
	case "value_or", "Get", "get", "ToSharedRef", "ToSharedPtr", "Pin", "lock":
		switch {
		case len(c.Args) == 1 && isSet:
			return c.Owned(p.Target)
		case len(c.Args) == 1:
			return c.Cast(c.Args[0], c.Self.Type.Arg(0), c.At)
		case c.Name == "Get" && c.Self.Type.Name == "TSharedRef":
			return c.Dereference(v, c.At)
		case len(c.TypeArgs) == 0:
			return v
		}
	case "Reset", "reset", "release", "Release":
		c.Store(c.Self, append(slices.Clip(c.Args), value.Null{At: c.At})[0])
		c.Store(c.Self, c.Load(c.Self.Get()))
		return v
	case "Emplace", "emplace":
		c.Store(c.Self, c.ToOptional(c.Construct(c.Self.Type.Arg(0), c.Args, c.At), c.Self.Type, c.At))
		return c.Dereference(c.Self, c.At)
	}
	return nil
}
