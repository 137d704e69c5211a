package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
)

func IsOrdered(v value.Value) bool {
	_, ok := Compare(v, v)
	return ok
}

// isUnsigned reports whether arithmetic on a type is unsigned. The narrow ones are promoted to int.
func isUnsigned(t *Type) bool {
	return slices.Contains([]string{"size", "uint32", "uint64"}, strings.TrimSuffix(strings.ToLower(t.Name), "_t"))
}

// wrapsAround reports whether integers are computed with as unsigned, though one is below zero here.
func wrapsAround(a, b value.Value) bool {
	x, ok := a.(Integer)
	y, alsoOK := b.(Integer)
	return ok && alsoOK && (x.Unsigned || y.Unsigned) && (x.N < 0 || y.N < 0)
}

// Size returns a size or a position, which is unsigned in the standard library.
func (c *Call) Size(n int) value.Value {
	return Integer{N: int64(n), Unsigned: !IsUnrealName(c.Name), At: c.At}
}

// RangeOf returns the bounds of an integer type that is narrower than 64 bits.
func RangeOf(t *Type) (least, most int64, ok bool) {
	word, unsigned := strings.CutPrefix(strings.TrimSuffix(t.Name, "_t"), "u")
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
