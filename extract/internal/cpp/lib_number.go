package cpp

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
)

// numberFunction models the arithmetic of FMath and of the standard library, and Unreal's tests of flags.
func (c *call) numberFunction() value.Value {
	pick := func(a, b value.Value, operator string) value.Value {
		return c.either(c.binary(operator, b, a, c.at), c.at, func() value.Value { return b }, func() value.Value { return a })
	}
	if slices.ContainsFunc(c.args, func(arg value.Value) bool { return !isOrdered(c.load(arg)) }) {
		return nil
	}
	switch word, count := strings.ToLower(c.name), len(c.args); {
	case word == "max" && count == 2:
		return pick(c.arg(0), c.arg(1), ">")
	case word == "min" && count == 2:
		return pick(c.arg(0), c.arg(1), "<")
	case word == "clamp" && count == 3:
		return pick(pick(c.arg(0), c.arg(1), ">"), c.arg(2), "<")
	case word == "abs" && count == 1:
		return pick(c.arg(0), c.unary("-", c.arg(0), c.at), ">")
	case word == "enumhasanyflags":
		return c.binary("!=", c.binary("&", c.arg(0), c.arg(1), c.at), c.int(0), c.at)
	case word == "enumhasallflags":
		return c.binary("==", c.binary("&", c.arg(0), c.arg(1), c.at), c.arg(1), c.at)
	}
	return nil
}

func isOrdered(v value.Value) bool {
	_, ok := compare(v, v)
	return ok
}

// isUnsigned reports whether arithmetic on a type is unsigned. The narrow ones are promoted to int.
func isUnsigned(t *ctype) bool {
	return slices.Contains([]string{"size", "uint32", "uint64"}, strings.TrimSuffix(strings.ToLower(t.name), "_t"))
}

// wrapsAround reports whether integers are computed with as unsigned, though one is below zero here.
func wrapsAround(a, b value.Value) bool {
	x, ok := a.(integer)
	y, alsoOK := b.(integer)
	return ok && alsoOK && (x.unsigned || y.unsigned) && (x.n < 0 || y.n < 0)
}

// size returns a size or a position, which is unsigned in the standard library.
func (c *call) size(n int) value.Value {
	return integer{n: int64(n), unsigned: !isUnrealName(c.name), at: c.at}
}

// rangeOf returns the bounds of an integer type that is narrower than 64 bits.
func rangeOf(t *ctype) (least, most int64, ok bool) {
	word, unsigned := strings.CutPrefix(strings.TrimSuffix(t.name, "_t"), "u")
	bits := 0
	switch word {
	case "int8":
		bits = 8
	case "int16":
		bits = 16
	case "int32", "int":
		bits = 32
	default:
		return 0, 0, false
	}
	if unsigned {
		return 0, 1<<bits - 1, true
	}
	return -1 << (bits - 1), 1<<(bits-1) - 1, true
}

func limitOf(t *ctype, which string, at span) value.Value {
	switch least, most, ok := rangeOf(t); {
	case t.kind == kindFloat && (which == "max" || which == "lowest"):
		largest := math.MaxFloat64
		if t.name == "float" {
			largest = math.MaxFloat32
		}
		if which == "lowest" {
			largest = -largest
		}
		return value.Number{Float: largest, At: at}
	case ok && which == "max":
		return integer{n: most, at: at}
	case ok && (which == "min" || which == "lowest"):
		return integer{n: least, at: at}
	}
	return nil
}

// namedLimit returns the value of a constant such as MAX_int32 or INT32_MAX, or nil.
func namedLimit(word string, at span) value.Value {
	typeName, which, _ := strings.Cut(strings.ToLower(word), "_")
	if typeName == "max" || typeName == "min" {
		typeName, which = which, typeName
	}
	typeName = cmp.Or(map[string]string{"flt": "float", "dbl": "double"}[typeName], typeName)
	if which != "max" && which != "min" {
		return nil
	}
	return limitOf(&ctype{kind: libraryKind(typeName), name: typeName}, which, at)
}
