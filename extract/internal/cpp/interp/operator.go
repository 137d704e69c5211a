package interp

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/lang/cppsource"
)

func (f *Frame) evalBinary(n *node) value.Value {
	if whole := n.Field("left"); n.Text == "/" && whole.Is("sizeof_expression") && n.Field("right").Is("sizeof_expression") {
		return f.arrayLength(whole.Last(), n.At)
	}
	right := func() value.Value { return f.Convert(f.Eval(n.Field("right")), BoolType, n.At) }
	constant := func(truth bool) func() value.Value {
		return func() value.Value { return value.Bool{True: truth, At: n.At} }
	}
	switch n.Text {
	case "&&", "and":
		return f.branchOn(n.Field("left"), right, constant(false))
	case "||", "or":
		return f.branchOn(n.Field("left"), constant(true), right)
	}
	return f.Operate(n.Text, f.Eval(n.Field("left")), f.Eval(n.Field("right")), n.At)
}

// arrayLength evaluates sizeof(array) / sizeof(array[0]).
func (f *Frame) arrayLength(operand *node, at span) value.Value {
	if operand.Is("type_descriptor") {
		operand = operand.Field("type")
	}
	array := f.Load(f.Eval(operand))
	if TypeOf(array).Name != "[]" {
		return UnknownOf(array, at)
	}
	return (&Call{Frame: f, At: at}).Count(array)
}

// Operate applies a binary operator, which the project may have overloaded.
func (f *Frame) Operate(operator string, left, right value.Value, at span) value.Value {
	if result := f.overloadedOperator(operator, at, left, right); result != nil {
		return result
	}
	if _, isText := TextOf(f.Load(left)); isText && operator == "<<" && IsRef(left) {
		f.Store(left.(*Ref), f.Binary("+", f.Load(left), f.Printed(right, at), at))
		return left
	}
	if u, ok := f.Load(left).(*unknown); ok && operator == ">>" {
		f.Escape(u, right)
	}
	return f.Binary(operator, f.Load(left), f.Load(right), at)
}

// overloadedOperator returns nil unless an operand's class has the operator.
func (f *Frame) overloadedOperator(operator string, at span, operands ...value.Value) value.Value {
	if !slices.ContainsFunc(operands, func(v value.Value) bool { return TypeOf(f.Look(v)).Kind == KindClass }) {
		return nil
	}
	c := &Call{Frame: f, Name: "operator" + operator, Args: operands, At: at}
	if own := TypeOf(f.Look(operands[0])).Class; own != nil && len(f.Methods(own, c.Name)) > 0 {
		c.Self, c.Args = f.PlaceOf(operands[0]), operands[1:]
		return c.CallMethod()
	}
	if functions := f.Overloads(slices.Concat(f.lookup(Name{Last: c.Name}), c.ByArguments())); len(c.BestOf(functions)) > 0 {
		if best := c.BestOf(functions)[0]; len(best.Params) > 0 && f.Fit(operands[0], best.Params[0].Type) != FitsNot {
			return c.Run(best)
		}
	}
	return nil
}

// Look is load for a look at a value's type, which does not count as reading it.
func (f *Frame) Look(v value.Value) value.Value {
	if r, ok := v.(*Ref); ok {
		return r.Get()
	}
	return v
}

func (f *Frame) Binary(operator string, left, right value.Value, at span) value.Value {
	return f.MapOptions(left, func(a value.Value) value.Value {
		return f.MapOptions(right, func(b value.Value) value.Value {
			switch {
			case IsUnknown(a):
				return a
			case IsUnknown(b):
				return b
			case isAtLeast(a):
				return a.(AtLeast).compare(operator, b, at)
			case operator == "==" || operator == "!=":
				same, cause := f.Equal(a, b, at)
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

func (f *Frame) arithmetic(operator string, a, b value.Value, at span) value.Value {
	if it, ok := a.(Iterator); ok {
		return f.MoveIterator(it, operator, b, at)
	}
	if isComparison(operator) {
		if order, ok := Compare(a, b); ok {
			truth, _ := cppsource.Arithmetic(operator, int64(order), 0)
			return value.Bool{True: truth != 0, At: at}
		}
	}
	x, aIsInteger := IntegerOf(a)
	y, bIsInteger := IntegerOf(b)
	if wrapsAround(a, b) && (operator == "/" || operator == "%" || operator == ">>") {
		return value.Unknownf(at, "an unsigned number has wrapped around here")
	}
	if n, ok := cppsource.Arithmetic(operator, x, y); ok && aIsInteger && bIsInteger {
		left, _ := a.(Integer)
		right, _ := b.(Integer)
		result := Integer{N: n, Unsigned: left.Unsigned || right.Unsigned, At: at}
		if left.Enum == right.Enum && (operator == "|" || operator == "&" || operator == "^") {
			result.Enum = left.Enum // flags stay flags, for the choice of an overload
		}
		return result
	}
	p, aIsNumber := NumberOf(a)
	q, bIsNumber := NumberOf(b)
	if i := strings.Index("+-*/", operator); i >= 0 && aIsNumber && bIsNumber && (!aIsInteger || !bIsInteger) {
		return value.Number{Float: [...]float64{p + q, p - q, p * q, p / q}[i], At: at}
	}
	if operator == "+" {
		return f.concatenate(a, b, at)
	}
	if operator == "/" && (IsFString(a) || IsFString(b)) {
		return f.joinPath(a, b, at)
	}
	return UnknownOf(a, at)
}

// Compare orders two numbers or two strings.
func Compare(a, b value.Value) (order int, ok bool) {
	if x, y, ok := comparableTexts(a, b); ok {
		return strings.Compare(x, y), true
	}
	if wrapsAround(a, b) {
		return cmp.Compare(uint64(a.(Integer).N), uint64(b.(Integer).N)), true
	}
	p, aIsNumber := NumberOf(a)
	q, bIsNumber := NumberOf(b)
	return cmp.Compare(p, q), aIsNumber && bIsNumber
}

func comparableTexts(a, b value.Value) (x, y string, ok bool) {
	first, aIsText := TextOf(a)
	second, bIsText := TextOf(b)
	if aIsText && bIsText && (IsFString(a) || IsFString(b)) {
		return strings.ToLower(first.Text), strings.ToLower(second.Text), true
	}
	return first.Text, second.Text, aIsText && bIsText
}

func IsFString(v value.Value) bool {
	_, ok := v.(FString)
	return ok
}

// Equal evaluates a == b, or says why that is not known.
func (f *Frame) Equal(a, b value.Value, at span) (bool, *unknown) {
	if x, ok := a.(FString); ok {
		if y, ok := TextOf(b); ok {
			return strings.EqualFold(x.Text, y.Text), nil
		}
	}
	if order, ok := Compare(a, b); ok {
		return order == 0, nil
	}
	for _, v := range []value.Value{a, b} {
		switch v.(type) {
		case *unknown, *value.Choice:
			return false, UnknownOf(v, at)
		}
	}
	if _, ok := b.(value.Null); ok {
		a, b = b, a
	}
	switch x := a.(type) {
	case value.Null:
		_, same := b.(value.Null)
		return same, nil
	case Pointer:
		if y, ok := b.(Pointer); ok && !x.Owns {
			return x.Target.samePlace(y.Target), nil
		}
		if x.Owns {
			return f.Equal(x.Target.Get(), b, at)
		}
	case Iterator:
		if y, ok := b.(Iterator); ok {
			return x.equals(y)
		}
	case *value.Array:
		if y, ok := b.(*value.Array); ok && TypeOf(x).Kind != KindSet && TypeOf(x).Name != "[]" {
			return f.equalItems(x, y, at)
		}
	}
	return false, UnknownOf(a, at)
}

func (f *Frame) equalItems(a, b *value.Array, at span) (bool, *unknown) {
	defer f.Heap.Budget.Leave()
	if cause := cmp.Or(f.Heap.Budget.Enter(at), a.Inexact(), b.Inexact()); cause != nil || len(a.Items()) != len(b.Items()) {
		return false, cause
	}
	for i, item := range a.Items() {
		if same, cause := f.Equal(f.Load(item.Value), f.Load(b.Items()[i].Value), at); !same {
			return false, cause
		}
	}
	return true, nil
}

func (f *Frame) Unary(operator string, operand value.Value, at span) value.Value {
	if result := f.overloadedOperator(operator, at, operand); result != nil {
		return result
	}
	switch operator {
	case "!", "not":
		truth, cause := f.Truth(operand, at)
		if cause != nil {
			return cause
		}
		return value.Bool{True: !truth, At: at}
	case "-":
		return f.Binary("*", f.Load(operand), Integer{N: -1}, at)
	case "+":
		return f.Owned(operand)
	case "~":
		return f.Binary("^", f.Load(operand), Integer{N: -1}, at)
	case "*":
		return f.Dereference(operand, at)
	}
	return f.MapOptions(operand, func(v value.Value) value.Value {
		if IsCallable(v) || IsUnknown(v) {
			return v
		}
		return Pointer{Target: f.PlaceOf(v)}
	})
}
