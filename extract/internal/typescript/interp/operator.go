package interp

import (
	"math"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

func isLogical(operator string) bool { return operator == "&&" || operator == "||" || operator == "??" }

func isEquality(operator string) bool { return operator[0] == '=' || operator[0] == '!' }

func (m *Machine) unary(operator string, operand Value, at source.Span) Value {
	if operator == "void" {
		return value.Undefined{At: at}
	}
	return m.MapOptions(operand, func(v Value) Value {
		if unknown, ok := v.(*value.Unknown); ok && operator == "+" {
			return unknown
		} else if ok {
			return unknown.Computed()
		}
		switch operator {
		case "!":
			return value.Box(m.Heap, value.Bool{True: !IsTruthy(v), At: at})
		case "typeof":
			return value.Box(m.Heap, value.String{Text: TypeOf(v), At: at})
		case "-":
			return m.Binary("*", v, value.Number{Float: -1}, at)
		case "~":
			return m.Binary("^", v, value.Number{Float: -1}, at)
		}
		return m.ToNumber(v, at)
	})
}

// Binary applies an operator that evaluates both its sides.
func (m *Machine) Binary(operator string, left, right Value, at source.Span) Value {
	if _, ok := left.(*value.Choice); ok {
		result := m.MapOptions(left, func(left Value) Value { return m.Binary(operator, left, right, at) })
		if undecided, ok := result.(*value.Choice); ok && m.Tracer != nil && isEquality(operator) {
			return undecided.Cause.Computed() // a trace need not know that it is true or false
		}
		return result
	}
	if _, ok := right.(*value.Choice); ok {
		return m.MapOptions(right, func(right Value) Value { return m.Binary(operator, left, right, at) })
	}
	if m.Tracer != nil {
		if result := m.tracedBinary(operator, left, right); result != nil {
			return result
		}
	}
	for _, operand := range [...]Value{left, right} {
		switch operand := operand.(type) {
		case *value.Unknown:
			return operand
		case value.String:
			m.Weigh(operand.Text)
		}
	}
	switch operator {
	case "===", "!==":
		return value.Box(m.Heap, value.Bool{True: strictlyEqual(left, right) == (operator == "==="), At: at})
	case "==":
		return m.looselyEqual(left, right, at)
	case "!=":
		return m.unary("!", m.looselyEqual(left, right, at), at)
	case "instanceof":
		return m.instanceOf(left, right, at)
	case "in":
		return m.MapOptions(m.ToKey(left, at), func(key Value) Value {
			if text, ok := key.(value.String); ok {
				return m.Has(right, text, false)
			}
			return key
		})
	}
	if !isPrimitive(left) || !isPrimitive(right) {
		return m.Binary(operator, m.toPrimitive(left, "valueOf", at), m.toPrimitive(right, "valueOf", at), at)
	}
	return m.primitiveOperation(operator, left, right, at)
}

func (m *Machine) primitiveOperation(operator string, left, right Value, at source.Span) Value {
	a, leftIsText := left.(value.String)
	b, rightIsText := right.(value.String)
	if operator == "+" && (leftIsText || rightIsText) {
		a, b = m.ToString(left, at).(value.String), m.ToString(right, at).(value.String)
		if !m.Heap.Budget.Allocate(len(a.Text) + len(b.Text)) {
			return m.Heap.Budget.Step(at)
		}
		return value.String{Text: a.Text + b.Text, At: at}
	}
	isOrder := operator == "<" || operator == ">" || operator == "<=" || operator == ">="
	if isOrder && leftIsText && rightIsText {
		return value.Bool{True: ordered(operator, float64(CompareText(a.Text, b.Text)), 0), At: at}
	}
	x, y := m.ToNumber(left, at).(value.Number).Float, m.ToNumber(right, at).(value.Number).Float
	if isOrder {
		return value.Bool{True: ordered(operator, x, y), At: at}
	}
	return value.Number{Float: arithmetic(operator, x, y), At: at}
}

// CompareText orders strings by their UTF-16 code units.
func CompareText(a, b string) int {
	for a != "" && b != "" {
		x, size := utf8.DecodeRuneInString(a)
		y, otherSize := utf8.DecodeRuneInString(b)
		if x != y {
			return slices.Compare(utf16.AppendRune(nil, x), utf16.AppendRune(nil, y))
		}
		a, b = a[size:], b[otherSize:]
	}
	return len(a) - len(b)
}

func ordered(operator string, x, y float64) bool {
	switch operator {
	case "<":
		return x < y
	case ">":
		return x > y
	case "<=":
		return x <= y
	}
	return x >= y
}

func arithmetic(operator string, x, y float64) float64 {
	switch operator {
	case "+":
		return x + y
	case "-":
		return x - y
	case "*":
		return x * y
	case "/":
		return x / y
	case "%":
		return math.Mod(x, y)
	case "**":
		if math.IsNaN(y) || math.IsInf(y, 0) && math.Abs(x) == 1 {
			return math.NaN()
		}
		return math.Pow(x, y)
	}
	a, b := toInt32(x), toInt32(y)
	switch operator {
	case "&":
		return float64(a & b)
	case "|":
		return float64(a | b)
	case "^":
		return float64(a ^ b)
	case "<<":
		return float64(a << (b & 31))
	case ">>":
		return float64(a >> (b & 31))
	}
	return float64(uint32(a) >> (b & 31))
}

func toInt32(x float64) int32 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return int32(int64(math.Mod(x, 1<<32)))
}

func strictlyEqual(left, right Value) bool {
	switch a := left.(type) {
	case value.Number:
		b, ok := right.(value.Number)
		return ok && a.Float == b.Float
	case Symbol:
		b, ok := right.(Symbol)
		return ok && a.ID == b.ID
	}
	return value.Same(left, right)
}

func (m *Machine) looselyEqual(left, right Value, at source.Span) Value {
	switch {
	case IsNullish(left) || IsNullish(right):
		return value.Bool{True: IsNullish(left) && IsNullish(right), At: at}
	case TypeOf(left) == TypeOf(right), !isPrimitive(left) && !isPrimitive(right):
		return value.Bool{True: strictlyEqual(left, right), At: at}
	case isPrimitive(left) && isPrimitive(right):
		return m.Binary("===", m.ToNumber(left, at), m.ToNumber(right, at), at)
	}
	return m.Binary("==", m.toPrimitive(left, "valueOf", at), m.toPrimitive(right, "valueOf", at), at)
}

func (m *Machine) instanceOf(v, class Value, at source.Span) Value {
	if m.storedMember(class, hidden+"hasInstance") != nil {
		return value.Unknownf(at, "Symbol.hasInstance is not modelled")
	}
	if isPrimitive(v) {
		return value.Bool{At: at}
	}
	object, _ := v.(*value.Object)
	switch class := class.(type) {
	case *Function:
		prototype := m.prototypeOf(class)
		for object != nil && object.Tag != prototype {
			m.Heap.Budget.Work(1)
			if object, _ = object.Tag.(*value.Object); object != nil && object.Tag == nil && object.Opened() != nil {
				return object.Opened() // see Inherit
			}
		}
		return value.Bool{True: object != nil, At: at}
	case *Namespace:
		base, extends := m.bases[object]
		if unknown, ok := base.(*value.Unknown); ok {
			return unknown
		}
		if class.HasInstance != nil {
			return value.Bool{True: class.HasInstance(v) || extends && class.HasInstance(base), At: at}
		}
	}
	return value.Unknownf(at, "instanceof is not modelled for this class")
}
