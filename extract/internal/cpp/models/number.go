package models

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
)

// numberFunction models the arithmetic of FMath and of the standard library, and Unreal's tests of flags.
func (c *call) numberFunction() value.Value {
	pick := func(a, b value.Value, operator string) value.Value {
		return c.IfElse(c.Binary(operator, b, a, c.At), c.At, func() value.Value { return b }, func() value.Value { return a })
	}
	if len(c.TypeArgs) == 1 && slices.Contains([]string{"max", "min", "clamp"}, strings.ToLower(c.Name)) {
		for i, arg := range c.Args {
			c.Args[i] = c.Convert(arg, c.TypeArgs[0], c.At)
		}
	}
	if slices.ContainsFunc(c.Args, func(arg value.Value) bool { return !interp.IsKnownScalar(c.Load(arg)) }) {
		return nil
	}
	switch word, count := strings.ToLower(c.Name), len(c.Args); {
	case word == "max" && count == 2:
		return pick(c.Arg(0), c.Arg(1), ">")
	case word == "min" && count == 2:
		return pick(c.Arg(0), c.Arg(1), "<")
	case word == "clamp" && count == 3:
		return pick(pick(c.Arg(0), c.Arg(1), ">"), c.Arg(2), "<")
	case word == "abs" && count == 1:
		return pick(c.Arg(0), c.Unary("-", c.Arg(0), c.At), ">")
	case word == "enumhasanyflags":
		return c.Binary("!=", c.Binary("&", c.Arg(0), c.Arg(1), c.At), c.Int(0), c.At)
	case word == "enumhasallflags":
		return c.Binary("==", c.Binary("&", c.Arg(0), c.Arg(1), c.At), c.Arg(1), c.At)
	}
	return nil
}

func (c *call) limitOf(t *interp.Type, which string) value.Value {
	switch {
	case t.Kind == interp.KindFloat && (which == "max" || which == "lowest"):
		largest := math.MaxFloat64
		if t.Name == "float" {
			largest = math.MaxFloat32
		}
		if which == "lowest" {
			largest = -largest
		}
		return c.Convert(value.Number{Float: largest, At: c.At}, t, c.At)
	case t.Kind != interp.KindInteger || t.Name == "uint64" && which == "max":
	case which == "max":
		_, most := t.Range()
		return interp.NewInteger(most, t, c.At)
	case which == "min" || which == "lowest":
		least, _ := t.Range()
		return interp.NewInteger(least, t, c.At)
	}
	return nil
}

// namedLimit returns the value of a constant such as MAX_int32 or INT32_MAX, or nil.
func (c *call) namedLimit(word string) value.Value {
	typeName, which, _ := strings.Cut(strings.ToLower(word), "_")
	if typeName == "max" || typeName == "min" {
		typeName, which = which, typeName
	}
	typeName = cmp.Or(map[string]string{"flt": "float", "dbl": "double"}[typeName], typeName)
	if which != "max" && which != "min" {
		return nil
	}
	t := &interp.Type{Kind: interp.LibraryKind(typeName), Name: typeName}
	if t.Kind == interp.KindInteger {
		t = interp.IntegerNamed(typeName)
	}
	return c.limitOf(t, which)
}
