package cpp

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/lang/cppsource"
)

func (f *frame) evalBinary(n *node) value.Value {
	if whole := n.Field("left"); n.Text == "/" && whole.Is("sizeof_expression") && n.Field("right").Is("sizeof_expression") {
		return f.arrayLength(whole.Last(), n.At)
	}
	right := func() value.Value { return f.convert(f.eval(n.Field("right")), boolType, n.At) }
	constant := func(truth bool) func() value.Value {
		return func() value.Value { return value.Bool{True: truth, At: n.At} }
	}
	switch n.Text {
	case "&&", "and":
		return f.branchOn(n.Field("left"), right, constant(false))
	case "||", "or":
		return f.branchOn(n.Field("left"), constant(true), right)
	}
	return f.operate(n.Text, f.eval(n.Field("left")), f.eval(n.Field("right")), n.At)
}

// arrayLength evaluates sizeof(array) / sizeof(array[0]).
func (f *frame) arrayLength(operand *node, at span) value.Value {
	if operand.Is("type_descriptor") {
		operand = operand.Field("type")
	}
	array := f.load(f.eval(operand))
	if typeOf(array).name != "[]" {
		return unknownOf(array, at)
	}
	return (&call{frame: f, at: at}).count(array)
}

// operate applies a binary operator, which the project may have overloaded.
func (f *frame) operate(operator string, left, right value.Value, at span) value.Value {
	if result := f.overloadedOperator(operator, at, left, right); result != nil {
		return result
	}
	if _, isText := textOf(f.load(left)); isText && operator == "<<" && isRef(left) {
		f.store(left.(*ref), f.binary("+", f.load(left), f.printed(right, at), at))
		return left
	}
	if u, ok := f.load(left).(*unknown); ok && operator == ">>" {
		f.escape(u, right)
	}
	return f.binary(operator, f.load(left), f.load(right), at)
}

// overloadedOperator returns nil unless an operand's class has the operator.
func (f *frame) overloadedOperator(operator string, at span, operands ...value.Value) value.Value {
	if !slices.ContainsFunc(operands, func(v value.Value) bool { return typeOf(f.peek(v)).kind == kindClass }) {
		return nil
	}
	c := &call{frame: f, name: "operator" + operator, args: operands, at: at}
	if own := typeOf(f.peek(operands[0])).class; own != nil && len(f.resolve(own, c.name)) > 0 {
		c.self, c.args = f.placeOf(operands[0]), operands[1:]
		return c.method()
	}
	if functions := f.merge(slices.Concat(f.lookup(name{last: c.name}), c.byArguments())); len(c.bestOf(functions)) > 0 {
		if best := c.bestOf(functions)[0]; len(best.params) > 0 && f.fit(operands[0], best.params[0].typ) != fitsNot {
			return c.run(best)
		}
	}
	return nil
}

// peek is load for a look at a value's type, which does not count as reading it.
func (f *frame) peek(v value.Value) value.Value {
	if r, ok := v.(*ref); ok {
		return r.get()
	}
	return v
}

func (f *frame) binary(operator string, left, right value.Value, at span) value.Value {
	return f.MapOptions(left, func(a value.Value) value.Value {
		return f.MapOptions(right, func(b value.Value) value.Value {
			switch {
			case isUnknown(a):
				return a
			case isUnknown(b):
				return b
			case isAtLeast(a):
				return a.(atLeast).compare(operator, b, at)
			case operator == "==" || operator == "!=":
				same, cause := f.equal(a, b, at)
				if cause != nil {
					return cause
				}
				return value.Bool{True: same == (operator == "=="), At: at}
			}
			return f.arithmetic(operator, a, b, at)
		})
	})
}

func isComparison(operator string) bool {
	return operator == "<" || operator == ">" || operator == "<=" || operator == ">="
}

func (f *frame) arithmetic(operator string, a, b value.Value, at span) value.Value {
	if it, ok := a.(iterator); ok {
		return f.moveIterator(it, operator, b, at)
	}
	if isComparison(operator) {
		if order, ok := compare(a, b); ok {
			truth, _ := cppsource.Arithmetic(operator, int64(order), 0)
			return value.Bool{True: truth != 0, At: at}
		}
	}
	x, aIsInteger := integerOf(a)
	y, bIsInteger := integerOf(b)
	if wrapsAround(a, b) && (operator == "/" || operator == "%" || operator == ">>") {
		return value.Unknownf(at, "an unsigned number has wrapped around here")
	}
	if n, ok := cppsource.Arithmetic(operator, x, y); ok && aIsInteger && bIsInteger {
		left, _ := a.(integer)
		right, _ := b.(integer)
		result := integer{n: n, unsigned: left.unsigned || right.unsigned, at: at}
		if left.enum == right.enum && (operator == "|" || operator == "&" || operator == "^") {
			result.enum = left.enum // flags stay flags, for the choice of an overload
		}
		return result
	}
	p, aIsNumber := numberOf(a)
	q, bIsNumber := numberOf(b)
	if i := strings.Index("+-*/", operator); i >= 0 && aIsNumber && bIsNumber && (!aIsInteger || !bIsInteger) {
		return value.Number{Float: [...]float64{p + q, p - q, p * q, p / q}[i], At: at}
	}
	if operator == "+" {
		return f.concatenate(a, b, at)
	}
	if operator == "/" && (isFString(a) || isFString(b)) {
		return f.joinPath(a, b, at)
	}
	return unknownOf(a, at)
}

// compare orders two numbers or two strings.
func compare(a, b value.Value) (order int, ok bool) {
	if x, y, ok := comparableTexts(a, b); ok {
		return strings.Compare(x, y), true
	}
	if wrapsAround(a, b) {
		return cmp.Compare(uint64(a.(integer).n), uint64(b.(integer).n)), true
	}
	p, aIsNumber := numberOf(a)
	q, bIsNumber := numberOf(b)
	return cmp.Compare(p, q), aIsNumber && bIsNumber
}

func comparableTexts(a, b value.Value) (x, y string, ok bool) {
	first, aIsText := textOf(a)
	second, bIsText := textOf(b)
	if aIsText && bIsText && (isFString(a) || isFString(b)) {
		return strings.ToLower(first.Text), strings.ToLower(second.Text), true
	}
	return first.Text, second.Text, aIsText && bIsText
}

func isFString(v value.Value) bool {
	_, ok := v.(fstring)
	return ok
}

// equal evaluates a == b, or says why that is not known.
func (f *frame) equal(a, b value.Value, at span) (bool, *unknown) {
	if x, ok := a.(fstring); ok {
		if y, ok := textOf(b); ok {
			return strings.EqualFold(x.Text, y.Text), nil
		}
	}
	if order, ok := compare(a, b); ok {
		return order == 0, nil
	}
	for _, v := range []value.Value{a, b} {
		switch v.(type) {
		case *unknown, *value.Choice:
			return false, unknownOf(v, at)
		}
	}
	if _, ok := b.(value.Null); ok {
		a, b = b, a
	}
	switch x := a.(type) {
	case value.Null:
		_, same := b.(value.Null)
		return same, nil
	case pointer:
		if y, ok := b.(pointer); ok && !x.owns {
			return x.target.samePlace(y.target), nil
		}
		if x.owns {
			return f.equal(x.target.get(), b, at)
		}
	case iterator:
		if y, ok := b.(iterator); ok {
			return x.equals(y)
		}
	case *value.Array:
		if y, ok := b.(*value.Array); ok && typeOf(x).kind != kindSet && typeOf(x).name != "[]" {
			return f.equalItems(x, y, at)
		}
	}
	return false, unknownOf(a, at)
}

func (f *frame) equalItems(a, b *value.Array, at span) (bool, *unknown) {
	defer f.Heap.Budget.Leave()
	if cause := cmp.Or(f.Heap.Budget.Enter(at), a.Inexact(), b.Inexact()); cause != nil || len(a.Items()) != len(b.Items()) {
		return false, cause
	}
	for i, item := range a.Items() {
		if same, cause := f.equal(f.load(item.Value), f.load(b.Items()[i].Value), at); !same {
			return false, cause
		}
	}
	return true, nil
}

func (f *frame) unary(operator string, operand value.Value, at span) value.Value {
	if result := f.overloadedOperator(operator, at, operand); result != nil {
		return result
	}
	switch operator {
	case "!", "not":
		truth, cause := f.truth(operand, at)
		if cause != nil {
			return cause
		}
		return value.Bool{True: !truth, At: at}
	case "-":
		return f.binary("*", f.load(operand), integer{n: -1}, at)
	case "+":
		return f.owned(operand)
	case "~":
		return f.binary("^", f.load(operand), integer{n: -1}, at)
	case "*":
		return f.dereference(operand, at)
	}
	return f.MapOptions(operand, func(v value.Value) value.Value {
		if isCallable(v) || isUnknown(v) {
			return v
		}
		return pointer{target: f.placeOf(v)}
	})
}
