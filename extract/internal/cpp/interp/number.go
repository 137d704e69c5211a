package interp

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/lang/cppsource"
)

// A Single is a float. A value.Number is a double.
type Single struct{ value.Number }

// JSON implements value.Exporter.
func (v Single) JSON() value.Value { return v.Number }

// SameAs implements value.Scalar.
func (v Single) SameAs(other value.Value) bool {
	o, ok := other.(Single)
	return ok && v.Float == o.Float
}

// The types of numbers. An integer has its type as its Tag, and the types of one width and sign count as one.
var (
	IntType    = &Type{Kind: KindInteger, Name: "int32", bits: 32}
	SizeType   = &Type{Kind: KindInteger, Name: "uint64", bits: 64, unsigned: true}
	CharType   = &Type{Kind: KindChar, Name: "char", bits: 8}
	DoubleType = &Type{Kind: KindFloat, Name: "double"}
	floatType  = &Type{Kind: KindFloat, Name: "float"}
)

func integerType(bits int, unsigned bool) *Type {
	if bits == 32 && !unsigned {
		return IntType
	}
	name := "int" + strconv.Itoa(bits)
	if unsigned {
		name = "u" + name
	}
	return &Type{Kind: KindInteger, Name: name, bits: bits, unsigned: unsigned}
}

// IntegerNamed returns the type for a spelling such as "uint8_t" or "unsignedshort".
func IntegerNamed(spelling string) *Type {
	word, bits := strings.ToLower(spelling), 32
	for _, width := range [][]string{{"8", "char"}, {"16", "short"}, {"64", "long", "size", "ptrdiff"}} {
		if slices.ContainsFunc(width, func(part string) bool { return strings.Contains(word, part) }) {
			bits, _ = strconv.Atoi(width[0])
		}
	}
	return integerType(bits, word[0] == 'u' || word == "size_t" || strings.Contains(word, "unsigned"))
}

// NewInteger returns an integer that fits its type.
func NewInteger(n int64, t *Type, at span) value.Integer {
	return value.Integer{Int: n, Tag: t, At: at}
}

// Size returns a size or a position, which is unsigned in the standard library.
func (c *Call) Size(n int) value.Value {
	if IsUnrealName(c.Name) {
		return c.Int(n)
	}
	return NewInteger(int64(n), SizeType, c.At)
}

// Range returns the bounds of an integer type, as far as an int64 holds them.
func (t *Type) Range() (least, most int64) {
	if t.unsigned {
		return 0, 1<<min(t.bits, 63) - 1
	}
	return -1 << (t.bits - 1), 1<<(t.bits-1) - 1
}

// wrap reduces a number to the width of a type. The upper half of a uint64 is kept below zero.
func (t *Type) wrap(n int64) int64 {
	if t.unsigned {
		return int64(uint64(n) << (64 - t.bits) >> (64 - t.bits))
	}
	return n << (64 - t.bits) >> (64 - t.bits)
}

func (t *Type) isNumber() bool {
	return t.Kind == KindBool || t.Kind == KindInteger || t.Kind == KindChar || t.Kind == KindFloat
}

// promoted returns the type that an operand is computed in.
func (t *Type) promoted() *Type {
	if t.Kind != KindFloat && (t.Kind != KindInteger || t.bits < 32 || t.Enum != nil) {
		return IntType
	}
	return t
}

// commonType applies the usual arithmetic conversions.
func commonType(a, b *Type) *Type {
	a, b = a.promoted(), b.promoted()
	switch {
	case a.Name == "double", a.Kind == KindFloat && b.Name != "double":
		return a
	case b.Kind == KindFloat, b.bits > a.bits, b.bits == a.bits && b.unsigned:
		return b
	}
	return a
}

// IntegerOf returns the value of an integer or a bool.
func IntegerOf(v value.Value) (int64, bool) {
	if truth, ok := v.(value.Bool); ok && truth.True {
		return 1, true
	} else if ok {
		return 0, true
	}
	n, ok := v.(value.Integer)
	return n.Int, ok
}

// IsInteger reports whether a value is an integer, a character or an enumerator.
func IsInteger(v value.Value) bool {
	_, ok := v.(value.Integer)
	return ok
}

// NumberOf returns any number as a double.
func NumberOf(v value.Value) (float64, bool) {
	switch v := v.(type) {
	case value.Number:
		return v.Float, true
	case Single:
		return v.Float, true
	}
	n, ok := IntegerOf(v)
	if n < 0 && StaticType(v).unsigned {
		return float64(uint64(n)), true
	}
	return float64(n), ok
}

// convertNumber converts between the types of numbers, bool aside.
func convertNumber(v value.Value, t *Type, at span) value.Value {
	if n, ok := v.(value.Integer); ok && t.Kind == KindInteger && n.Tag == value.Value(t) && n.Int == t.wrap(n.Int) {
		return v
	}
	number, isNumber := NumberOf(v)
	n, isInteger := IntegerOf(v)
	switch {
	case !isNumber:
		return UnknownOf(v, at)
	case math.IsInf(number, 0) || math.IsNaN(number) || t.Name == "float" && math.Abs(number) > math.MaxFloat32:
	case t.Name == "float":
		return Single{value.Number{Float: float64(float32(number)), At: v.Span()}}
	case t.Kind == KindFloat:
		return value.Number{Float: number, At: v.Span()}
	case t.Kind == KindChar:
		// Whether a char has a sign is up to the platform.
		if t.Name != "char" || number >= 0 && number <= math.MaxInt8 {
			return NewInteger(int64(number), t.Plain(), v.Span())
		}
	case isInteger:
		return NewInteger(t.wrap(n), t.Plain(), v.Span())
	default:
		if least, most := t.Range(); number > float64(least)-1 && number < float64(most)+1 {
			return NewInteger(int64(number), t.Plain(), v.Span())
		}
	}
	return value.Unknownf(at, "%v does not fit the type %s", number, t.Name)
}

// computeNumbers applies an arithmetic operator to two numbers.
func computeNumbers(operator string, a, b value.Value, at span) value.Value {
	left, right := StaticType(a), StaticType(b)
	t := commonType(left, right)
	if operator == "<<" || operator == ">>" {
		t = left.promoted()
	}
	a, b = convertNumber(a, t, at), convertNumber(b, t, at)
	if i := strings.Index("+-*/", operator); t.Kind == KindFloat && i >= 0 {
		p, _ := NumberOf(a)
		q, _ := NumberOf(b)
		return convertNumber(value.Number{Float: [...]float64{p + q, p - q, p * q, p / q}[i], At: at}, t, at)
	}
	x, _ := IntegerOf(a)
	y, _ := IntegerOf(b)
	n, ok := cppsource.Arithmetic(operator, x, y)
	overflows := !t.unsigned && operator != "<<" && t.wrap(n) != n
	if !ok || t.Kind == KindFloat || overflows || t.unsigned && min(x, y) < 0 && (operator == "/" || operator == "%" || operator == ">>") {
		return value.Unknownf(at, "this operation overflows, or is not defined")
	}
	if left.Enum != nil && left.Enum == right.Enum && left.Enum.Scoped {
		t = left // flags, whose operators come from a macro of the engine
	}
	return NewInteger(t.wrap(n), t, at)
}

func compareNumbers(a, b value.Value) int {
	t := commonType(StaticType(a), StaticType(b))
	a, b = convertNumber(a, t, span{}), convertNumber(b, t, span{})
	x, _ := IntegerOf(a)
	y, isInteger := IntegerOf(b)
	p, _ := NumberOf(a)
	q, _ := NumberOf(b)
	switch {
	case !isInteger:
		return cmp.Compare(p, q)
	case t.unsigned:
		return cmp.Compare(uint64(x), uint64(y))
	}
	return cmp.Compare(x, y)
}

// integerLiteral gives a literal the first type that its suffix allows and that holds it.
func integerLiteral(n int64, text string, at span) value.Value {
	suffix := strings.ToLower(text[len(strings.TrimRight(text, "uUlLzZ")):])
	t, unsigned := IntType, strings.Contains(suffix, "u")
	switch {
	case strings.ContainsAny(suffix, "lz") || n > math.MaxUint32 || n > math.MaxInt32 && !unsigned && text[0] != '0':
		t = integerType(64, unsigned)
	case unsigned || n > math.MaxInt32:
		t = integerType(32, true)
	}
	return NewInteger(n, t, at)
}
