package interp

import (
	"cmp"
	"math/big"
	"strings"

	"audit/extract/internal/eval/value"
)

// operatorName returns the middle of the name of an operator's special method.
func operatorName(operator string) string {
	const names = " + add - sub * mul / truediv // floordiv % mod ** pow | or & and ^ xor << lshift >> rshift @ matmul < lt <= le > gt >= ge "
	_, after, _ := strings.Cut(names, " "+operator+" ")
	name, _, _ := strings.Cut(after, " ")
	return name
}

func asInteger(v Value) (value.Integer, bool) {
	if b, ok := v.(value.Bool); ok {
		if b.True {
			return value.Integer{Int: 1, At: b.At}, true
		}
		return value.Integer{At: b.At}, true
	}
	n, ok := Plain(v).(value.Integer)
	return n, ok
}

func asFloat(v Value) (float64, bool) {
	if n, ok := asInteger(v); ok {
		return float64(n.Int), true
	}
	f, ok := Plain(v).(value.Number)
	return f.Float, ok
}

func (m *Machine) isNotImplemented(v Value) bool { return v == m.Read(m.Builtins, "NotImplemented") }

func (m *Machine) unary(operator string, v Value) Value {
	return m.Each(v, func(v Value) Value {
		if f, ok := v.(value.Number); ok && operator == "-" {
			return value.Number{Float: -f.Float, At: m.At}
		}
		if _, isNumber := asFloat(v); !isNumber {
			return cmp.Or(value.UnknownOf(v), m.Unknownf("%s of this value is not evaluated", operator))
		}
		if operator == "~" {
			return m.Binary("-", m.Int(-1), v)
		}
		return m.Binary(operator, m.Int(0), v)
	})
}

// Binary applies an arithmetic or bitwise operator.
func (m *Machine) Binary(operator string, a, b Value) Value {
	if _, ok := a.(*value.Choice); ok {
		return m.Each(present(a), func(a Value) Value { return m.Binary(operator, a, b) })
	}
	if operator == "|" && m.makesUnion(a, b) {
		return m.NewAlias(m.Types.Union, m.Tuple(a, b))
	}
	if _, ok := b.(*value.Choice); ok {
		return m.Each(present(b), func(b Value) Value { return m.Binary(operator, a, b) })
	}
	if result := m.overloaded(operator, a, b); result != nil {
		return result
	}
	a, b = Plain(a), Plain(b)
	if result := m.sequenceOperator(operator, a, b); result != nil {
		return result
	}
	if unknown := cmp.Or(value.UnknownOf(a), value.UnknownOf(b)); unknown != nil && m.Tracer != nil {
		return cmp.Or[Value](m.Tracer.Operate(operator == "+" || operator == "%", a, b), unknown)
	} else if unknown != nil {
		return unknown
	}
	left, isInteger := asInteger(a)
	if right, alsoInteger := asInteger(b); isInteger && alsoInteger && operator != "/" && (operator != "**" || right.Int >= 0) {
		result := m.integerOperator(operator, left.Int, right.Int)
		if n, ok := result.(value.Integer); ok && isAmong(operator, "| & ^") && m.TypeOf(a) == m.Types.Bool && m.TypeOf(b) == m.Types.Bool {
			return m.Bool(n.Int != 0, nil)
		}
		return result
	}
	x, isNumber := asFloat(a)
	if y, alsoNumber := asFloat(b); isNumber && alsoNumber {
		return m.floatOperator(operator, x, y)
	}
	for _, operand := range []Value{a, b} {
		if instance, ok := operand.(*Instance); ok && (instance.Class.IsModel || instance.Class.Unknown != nil) {
			return m.Unknownf("%s on a %s is not evaluated", operator, instance.Class.Name.Text)
		}
	}
	return m.Raise("TypeError", "%s does not apply to a %s and a %s", operator, m.TypeOf(a).Name.Text, m.TypeOf(b).Name.Text)
}

// overloaded applies the special method of either operand, or gives nil.
func (m *Machine) overloaded(operator string, a, b Value) Value {
	for i, pair := range [2][2]Value{{a, b}, {b, a}} {
		if value.IsScalar(pair[0]) {
			continue
		}
		if method := m.Special(pair[0], "__"+"r"[:i]+operatorName(operator)+"__"); method != nil {
			if result := m.Call(method, pair[1]); !m.isNotImplemented(result) {
				return result
			}
		}
	}
	return nil
}

// sequenceOperator applies an operator to a string, list or tuple, or gives nil.
func (m *Machine) sequenceOperator(operator string, a, b Value) Value {
	if _, isCount := asInteger(a); isCount && operator == "*" {
		a, b = b, a
	}
	count, isCount := asInteger(b)
	times := int(min(max(count.Int, 0), value.MaxBytes))
	text, isText := a.(value.String)
	other, alsoText := b.(value.String)
	array, isArray := a.(*value.Array)
	second, alsoArray := b.(*value.Array)
	switch {
	case operator == "+" && isText && alsoText:
		return m.NewText(len(text.Text)+len(other.Text), func() string { return text.Text + other.Text })
	case operator == "*" && isText && isCount:
		return m.NewText(len(text.Text)*times, func() string { return strings.Repeat(text.Text, times) })
	case operator == "%" && isText:
		return m.percentFormat(text.Text, b)
	case operator == "+" && (isArray && alsoArray && array.Tag == second.Tag || isArray && value.UnknownOf(b) != nil || alsoArray && value.UnknownOf(a) != nil):
		sum := m.Sequence(cmp.Or(array, second).Tag, nil, nil)
		m.Extend(sum, a)
		m.Extend(sum, b)
		return sum
	case operator == "*" && isArray && isCount:
		product := m.Sequence(array.Tag, nil, nil)
		for i := 0; i < times && m.Heap.Budget.Step(m.At) == nil; i++ {
			m.Extend(product, array)
		}
		return cmp.Or[Value](unknownOrNil(m.Heap.Budget.Spent()), product)
	}
	return nil
}

// NewText returns a string of some size, if the budget has room for it.
func (m *Machine) NewText(size int, build func() string) Value {
	if !m.Heap.Budget.Allocate(size) {
		return m.Heap.Budget.Step(m.At)
	}
	return m.Str(build())
}

func (m *Machine) integerOperator(operator string, a, b int64) Value {
	x, y := big.NewInt(a), big.NewInt(b)
	tooLarge := func() Value { return m.Unknownf("integers of over 64 bits are not evaluated") }
	switch operator {
	case "+":
		x.Add(x, y)
	case "-":
		x.Sub(x, y)
	case "*":
		x.Mul(x, y)
	case "//", "%":
		if b == 0 {
			return m.Raise("ZeroDivisionError", "this divides by zero")
		}
		remainder := new(big.Int)
		if x.QuoRem(x, y, remainder); remainder.Sign()*y.Sign() < 0 {
			x.Sub(x, big.NewInt(1))
			remainder.Add(remainder, y)
		}
		if operator == "%" {
			x = remainder
		}
	case "|":
		x.Or(x, y)
	case "&":
		x.And(x, y)
	case "^":
		x.Xor(x, y)
	default:
		switch {
		case b < 0:
			return m.Raise("ValueError", "this shifts by a negative count")
		case b > 64:
			return tooLarge()
		case operator == "**":
			x.Exp(x, y, nil)
		case operator == "<<":
			x.Lsh(x, uint(b))
		case operator == ">>":
			x.Rsh(x, uint(b))
		default:
			return m.Raise("TypeError", "%s does not apply to integers", operator)
		}
	}
	if !x.IsInt64() {
		return tooLarge()
	}
	return value.Integer{Int: x.Int64(), At: m.At}
}

func (m *Machine) floatOperator(operator string, x, y float64) Value {
	var result float64
	switch {
	case operator == "+":
		result = x + y
	case operator == "-":
		result = x - y
	case operator == "*":
		result = x * y
	case y == 0 && isAmong(operator, "/ // %"):
		return m.Raise("ZeroDivisionError", "this divides by zero")
	case operator == "/":
		result = x / y
	default:
		return m.Unknownf("%s on floats is not evaluated", operator)
	}
	return value.Number{Float: result, At: m.At}
}
