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
	case "qualified_identifier":
		return f.evalQualified(n)
	case "identifier", "template_function", "type_identifier":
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
		t := f.anyType(n.Field("type"))
		return f.Typed(f.Initial(t, n.Field("value"), n.At), t)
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
		yes, no := n.Field("consequence"), n.Field("alternative")
		return f.branchOn(n.Field("condition"), func() value.Value { return f.evalArm(yes, no) }, func() value.Value { return f.evalArm(no, yes) })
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
	id, known := NameOf(field), Member{}
	if len(id.Scopes) > 0 && len(f.lookup(id)) > 0 {
		known = f.lookup(id)[0]
	}
	return f.MapOptions(receiver, func(receiver value.Value) value.Value {
		return f.Select(f.PlaceOf(receiver), id.Last, known, field.At)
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

// Cast evaluates an explicit conversion.
func (f *Frame) Cast(v value.Value, t *Type, at span) value.Value {
	switch {
	case t.Kind == KindVoid:
		return Void()
	case t.Reference:
		return f.pass(v, t, at)
	}
	if t.Kind == KindAuto {
		return f.Construct(t, []value.Value{v}, at)
	}
	return f.Typed(f.Convert(v, t, at), t)
}

// Truth returns whether a value counts as true, or why that is not known.
func (f *Frame) Truth(v value.Value, at span) (bool, *value.Unknown) {
	switch v := f.Load(v).(type) {
	case value.Bool:
		return v.True, nil
	case value.Integer, value.Number, Single:
		number, _ := NumberOf(v)
		return number != 0, nil
	case value.Null:
		return false, nil
	case Pointer, value.String, JSONValue, *Closure, *FunctionName, AtLeast:
		return true, nil
	case Iterator:
		return v.isValid()
	case *value.Choice:
		first, unknown := f.Truth(v.Options[0], at)
		for _, option := range v.Options[1:] {
			if truth, another := f.Truth(option, at); another != nil || truth != first {
				return false, UnknownOf(v, at)
			}
		}
		return first, unknown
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

// evalArm evaluates one arm of a conditional expression, in the type that it shares with the other.
func (f *Frame) evalArm(arm, other *node) value.Value {
	v := f.Eval(arm)
	own := StaticType(v)
	if !own.isNumber() && own.Name != "char*" || f.Ended() {
		return v
	}
	switch t := f.typeUnevaluated(other); {
	case t.Signature() == own.Signature():
		return v
	case own.isNumber() && t.isNumber():
		return f.Convert(v, commonType(own, t), arm.At)
	case t.Kind == KindString || t.Kind == KindFString || t.Kind == KindJSON:
		return f.Cast(v, t, arm.At)
	case own.Name == "char*" && t.Kind == KindAuto && !other.Is("null"):
		return f.Typed(f.Load(v), &Type{Kind: KindString})
	}
	return v
}

// typeUnevaluated returns the type of an expression that must not take effect, or auto.
func (f *Frame) typeUnevaluated(n *node) *Type {
	t := AutoType
	switch {
	case n.Is("conditional_expression"):
		if t = f.typeUnevaluated(n.Field("consequence")); t.isNumber() && f.typeUnevaluated(n.Field("alternative")).isNumber() {
			t = commonType(t, f.typeUnevaluated(n.Field("alternative")))
		}
	case n.Is("string_literal"), n.Is("number_literal"):
		t = StaticType(f.Eval(n))
	case !n.Any(func(n *node) bool {
		return n.Kind == "call_expression" && f.FindType(NameOf(n.Field("function"))) == nil
	}) && !hasEffect(n):
		f.Peek(func() { t = StaticType(f.Eval(n)) })
	case n.Is("call_expression"):
		if functions := f.Overloads(f.lookup(NameOf(n.Field("function")))); len(functions) == 1 {
			t = functions[0].Result.Plain()
		}
	}
	return t
}
