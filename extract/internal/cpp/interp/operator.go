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
	if n.Text != "<<" && n.Text != ">>" && len(n.Kids) == 2 {
		operands := f.unsequenced(n.Kids, n.At)
		return f.Operate(n.Text, operands[0], operands[len(operands)-1], n.At)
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
	if unknown, ok := f.Load(left).(*value.Unknown); ok && operator == ">>" {
		f.Escape(unknown, right)
	} else if ok && operator == "<<" {
		f.observer.Intercept(&Call{Frame: f, Name: "operator<<", Args: []value.Value{right}, At: at}, nil)
	}
	a, b := f.Load(left), f.Load(right)
	if operator == "==" || operator == "!=" {
		if kind := JSONKind(a); (StaticType(left).Kind == KindJSON || StaticType(right).Kind == KindJSON) && kind != "" && JSONKind(b) != "" &&
			kind != JSONKind(b) {
			return value.Bool{True: operator == "!=", At: at}
		}
	}
	return f.computed(f.Binary(operator, a, b, at))
}

// overloadedOperator returns nil unless the project has the operator for these operands.
func (f *Frame) overloadedOperator(operator string, at span, operands ...value.Value) value.Value {
	if !slices.ContainsFunc(operands, func(v value.Value) bool {
		v = f.Look(v)
		return TypeOf(v).Kind == KindClass || IsInteger(v) && StaticType(v).Enum != nil
	}) {
		return nil
	}
	c := &Call{Frame: f, Name: "operator" + operator, Args: operands, At: at}
	if own := TypeOf(f.Look(operands[0])).Class; own != nil {
		method := &Call{Frame: f, Name: c.Name, Self: f.PlaceOf(operands[0]), Args: operands[1:], At: at}
		functions := f.Methods(own, c.Name)
		if operator == "=" && TypeOf(f.Look(operands[1])).Class == own {
			functions = slices.DeleteFunc(method.fromItsOwnClass(functions), func(fn *Function) bool { return fn.Class != own })
		}
		if len(method.viable(functions)) > 0 {
			return method.CallMethod()
		}
	}
	if functions := f.Overloads(union(f.lookup(Name{Last: c.Name}), c.ByArguments())); len(c.viable(functions)) > 0 {
		return c.overloaded(slices.DeleteFunc(functions, func(fn *Function) bool { return fn.Class != nil }))
	}
	return nil
}

// Look is load for a look at a value's type, which does not count as reading it.
func (*Machine) Look(v value.Value) value.Value {
	if r, ok := v.(*Ref); ok {
		return r.Get()
	}
	return v
}

// Binary applies a built-in operator to values that have been loaded.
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
				same, unknown := f.Equal(a, b, at)
				if unknown != nil {
					return unknown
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
	_, aIsNumber := NumberOf(a)
	_, bIsNumber := NumberOf(b)
	switch {
	case isComparison(operator):
		if order, ok := Compare(a, b); ok {
			truth, _ := cppsource.Arithmetic(operator, int64(order), 0)
			return value.Bool{True: truth != 0, At: at}
		}
	case aIsNumber && bIsNumber:
		return computeNumbers(operator, a, b, at)
	case operator == "+":
		return f.concatenate(a, b, at)
	case operator == "/" && (IsFString(a) || IsFString(b)):
		return f.joinPath(a, b, at)
	}
	return UnknownOf(a, at)
}

// Compare orders two numbers or two strings, either of which may be in an optional. An empty one comes first.
func Compare(a, b value.Value) (order int, ok bool) {
	a, b = unwrapped(a), unwrapped(b)
	if x, y, ok := comparableTexts(a, b); ok {
		return strings.Compare(x, y), true
	}
	_, aIsNumber := NumberOf(a)
	_, bIsNumber := NumberOf(b)
	_, aIsEmpty := a.(value.Null)
	_, bIsEmpty := b.(value.Null)
	switch {
	case aIsNumber && bIsNumber:
		return compareNumbers(a, b), true
	case aIsEmpty:
		return -1, bIsNumber
	}
	return 1, bIsEmpty && aIsNumber
}

func unwrapped(v value.Value) value.Value {
	if p, ok := v.(Pointer); ok && p.Owns {
		return p.Target.Get()
	}
	return v
}

func comparableTexts(a, b value.Value) (x, y string, ok bool) {
	first, aIsText := TextOf(a)
	second, bIsText := TextOf(b)
	if aIsText && bIsText && (IsFString(a) || IsFString(b)) {
		return strings.ToLower(first.Text), strings.ToLower(second.Text), true
	}
	return first.Text, second.Text, aIsText && bIsText
}

// IsFString reports whether a value is one of Unreal's strings.
func IsFString(v value.Value) bool {
	_, ok := v.(FString)
	return ok
}

// Equal evaluates a == b, or says why that is not known.
func (f *Frame) Equal(a, b value.Value, at span) (bool, *value.Unknown) {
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
		case *value.Unknown, *value.Choice:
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
			return f.Equal(x.Target.Get(), unwrapped(b), at)
		}
	case Iterator:
		if y, ok := b.(Iterator); ok {
			return x.equals(y)
		}
	case *value.Array:
		if y, ok := b.(*value.Array); ok && TypeOf(x).Kind != KindSet && TypeOf(x).Name != "[]" {
			return f.equalParts(x, y, at)
		}
	case *value.Object:
		if y, ok := b.(*value.Object); ok && TypeOf(x).Name == "json" && TypeOf(y).Name == "json" {
			return f.equalParts(x, y, at)
		}
	}
	return false, UnknownOf(a, at)
}

// equalParts compares two lists, or two objects by their keys.
func (f *Frame) equalParts(a, b value.Value, at span) (bool, *value.Unknown) {
	defer f.Heap.Budget.Leave()
	left, right := PartsOf(a), PartsOf(b)
	if unknown := cmp.Or(f.Heap.Budget.Enter(at), Iterator{Over: a}.inexact(), Iterator{Over: b}.inexact()); unknown != nil || len(left) != len(right) {
		return false, unknown
	}
	for i := range left {
		if object, ok := a.(*value.Object); ok {
			entry, found := b.(*value.Object).Lookup(object.Entries()[i].Key.Text)
			if right[i] = entry.Value; !found {
				return false, nil
			}
		}
		if same, unknown := f.Truth(f.Operate("==", f.Typed(left[i], TypeOf(a).Element()), right[i], at), at); !same {
			return false, unknown
		}
	}
	return true, nil
}

// Unary applies a prefix operator, which the project may have overloaded.
func (f *Frame) Unary(operator string, operand value.Value, at span) value.Value {
	if result := f.overloadedOperator(operator, at, operand); result != nil {
		return result
	}
	switch operator {
	case "!", "not":
		truth, unknown := f.Truth(operand, at)
		if unknown != nil {
			return unknown
		}
		return value.Bool{True: !truth, At: at}
	case "-":
		return f.Binary("*", f.Load(operand), value.Integer{Int: -1}, at)
	case "+":
		return f.Binary("*", f.Load(operand), value.Integer{Int: 1}, at)
	case "~":
		return f.Binary("^", f.Load(operand), value.Integer{Int: -1}, at)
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

// IsKnownScalar reports whether a value is a known number or string.
func IsKnownScalar(v value.Value) bool {
	_, isText := TextOf(v)
	_, isNumber := NumberOf(v)
	return isText || isNumber
}
