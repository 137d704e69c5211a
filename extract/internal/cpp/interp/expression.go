package interp

import (
	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// Eval returns the value of an expression, which is a *ref for an lvalue. It is never nil.
func (f *Frame) Eval(n *node) value.Value {
	if f.Ended() || n == nil {
		return Void()
	}
	var result value.Value
	if spent := f.Heap.Budget.Enter(n.At); spent != nil {
		result = spent
	} else if n.Fault != nil {
		result = f.skip(n, unsupported(n))
	} else if branch := f.inactive(n); branch != nil {
		result = f.skip(n, Undecided(branch.Group))
	} else {
		result = f.evalKind(n)
	}
	f.Heap.Budget.Leave()
	return result
}

func (f *Frame) evalKind(n *node) value.Value {
	switch n.Kind {
	case "identifier", "qualified_identifier", "template_function", "type_identifier":
		return f.evalName(NameOf(n))
	case "string_literal", "concatenated_string", "char_literal", "number_literal", "true", "false", "null", "nullptr":
		return f.evalLiteral(n)
	case "this":
		if f.this != nil {
			return Pointer{Target: f.this}
		}
	case "parenthesized_expression":
		return f.Eval(n.Last())
	case "comma_expression":
		f.Eval(n.Field("left"))
		return f.Eval(n.Field("right"))
	case "call_expression":
		return f.evalCall(n)
	case "field_expression":
		return f.evalField(n)
	case "subscript_expression":
		return f.subscript(f.Eval(n.Field("argument")), f.Eval(n.Field("indices").Last()), n.At)
	case "initializer_list":
		return f.evalBraces(n)
	case "initializer_pair":
		return designated{name: NameOf(n.Field("designator").Last()).Last, value: f.Eval(n.Field("value"))}
	case "compound_literal_expression":
		if n.Field("type").Text == program.ListType {
			return f.Eval(n.Field("value"))
		}
		return f.Initial(f.anyType(n.Field("type")), n.Field("value"), n.At)
	case "cast_expression":
		return f.Cast(f.Eval(n.Field("value")), f.Described(n.Field("type")), n.At)
	case "new_expression":
		if n.Field("declarator") == nil && n.Field("placement") == nil {
			t := f.TypeNamed(n.Field("type"))
			return f.PointTo(f.Initial(t, n.Field("arguments"), n.At), t)
		}
	case "delete_expression":
		return Void()
	case "lambda_expression":
		return f.evalLambda(n)
	case "conditional_expression":
		return f.branchOn(n.Field("condition"),
			func() value.Value { return f.Eval(n.Field("consequence")) }, func() value.Value { return f.Eval(n.Field("alternative")) })
	case "binary_expression":
		return f.evalBinary(n)
	case "unary_expression", "pointer_expression":
		if field := f.fieldNamedBy(n); field != nil {
			return field
		}
		return f.Unary(n.Text, f.Eval(n.Field("argument")), n.At)
	case "update_expression":
		return f.evalUpdate(n)
	case "assignment_expression":
		return f.evalAssignment(n)
	case "fold_expression":
		return f.evalFold(n)
	case "sizeof_expression":
		return unsupported(n)
	}
	return f.skip(n, unsupported(n))
}

func (f *Frame) anyType(n *node) *Type {
	if n.Is("type_descriptor") {
		return f.Described(n)
	}
	return f.TypeNamed(n)
}

// evalFold evaluates `(pattern, ...)`, the only fold that builders use.
func (f *Frame) evalFold(n *node) value.Value {
	if n.Text != "," || len(n.Kids) != 1 {
		return f.skip(n, unsupported(n))
	}
	if values := f.expandPack(n.Kids[0]); len(values) == 1 && IsUnknown(values[0]) {
		return f.skip(n, unsupported(n))
	}
	return Void()
}

func (f *Frame) evalField(n *node) value.Value {
	field := n.Field("field")
	receiver := f.Eval(n.Field("argument"))
	if n.Text == "->" {
		receiver = f.arrow(receiver, n.At)
	} else if n.Text != "." {
		return f.skip(n, unsupported(n))
	}
	return f.MapOptions(receiver, func(receiver value.Value) value.Value {
		return f.Select(f.PlaceOf(receiver), NameOf(field).Last, Member{}, field.At)
	})
}

// Select returns a field of an object. Its declaration may be known already.
func (f *Frame) Select(self *Ref, word string, known Member, at span) value.Value {
	return f.MapOptions(f.Load(self), func(v value.Value) value.Value {
		object, _ := v.(*value.Object)
		switch t := TypeOf(v); {
		case t.Kind == KindClass && known.Decl != nil:
			return f.field(self, object, known, at)
		case t.Kind == KindClass && len(f.MembersOf(self.Type.Class, word)) > 0:
			return f.field(self, object, f.MembersOf(self.Type.Class, word)[0], at)
		case t.Kind == KindClass && len(f.MembersOf(t.Class, word)) > 0:
			return f.field(self, object, f.MembersOf(t.Class, word)[0], at)
		case t.Kind == KindTuple && (word == "first" || word == "Key"):
			return f.TupleItem(self, v, 0, at)
		case t.Kind == KindTuple && (word == "second" || word == "Value"):
			return f.TupleItem(self, v, 1, at)
		case t.Kind == KindJSONObject && word == "Values":
			return self
		}
		if field := f.library.Field(&Call{Frame: f, Name: word, At: at}, v); field != nil {
			return field
		}
		return UnknownOf(v, at)
	})
}

func (f *Frame) Cast(v value.Value, t *Type, at span) value.Value {
	switch {
	case t.Kind == KindVoid:
		return Void()
	case t.Reference:
		return f.pass(v, t, at)
	}
	return f.Convert(v, t, at)
}

// Truth returns whether a value counts as true, or why that is not known.
func (f *Frame) Truth(v value.Value, at span) (bool, *unknown) {
	switch v := f.Load(v).(type) {
	case value.Bool:
		return v.True, nil
	case Integer:
		return v.N != 0, nil
	case value.Number:
		return v.Float != 0, nil
	case value.Null:
		return false, nil
	case Pointer, value.String, JSONValue, *Closure, *FunctionName, AtLeast:
		return true, nil
	case Iterator:
		return v.isValid()
	case *value.Choice:
		first, cause := f.Truth(v.Options[0], at)
		for _, option := range v.Options[1:] {
			if other, reason := f.Truth(option, at); reason != nil || other != first {
				return false, UnknownOf(v, at)
			}
		}
		return first, cause
	case *value.Object:
		if own := TypeOf(v).Class; own != nil {
			if converted := f.convertObject(f.PlaceOf(v), own, BoolType, at); converted != nil {
				return f.Truth(converted, at)
			}
		}
		return false, UnknownOf(v, at)
	default:
		return false, UnknownOf(v, at)
	}
}
