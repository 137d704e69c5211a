package cpp

import (
	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// eval returns the value of an expression, which is a *ref for an lvalue. It is never nil.
func (f *frame) eval(n *node) value.Value {
	if f.Ended() || n == nil {
		return void()
	}
	var result value.Value
	if spent := f.Heap.Budget.Enter(n.At); spent != nil {
		result = spent
	} else if n.Fault != nil {
		result = f.skip(n, unsupported(n))
	} else if branch := f.inactive(n); branch != nil {
		result = f.skip(n, undecided(branch.Group))
	} else {
		result = f.evalKind(n)
	}
	f.Heap.Budget.Leave()
	return result
}

func (f *frame) evalKind(n *node) value.Value {
	switch n.Kind {
	case "identifier", "qualified_identifier", "template_function", "type_identifier":
		return f.evalName(nameOf(n))
	case "string_literal", "concatenated_string", "char_literal", "number_literal", "true", "false", "null", "nullptr":
		return f.evalLiteral(n)
	case "this":
		if f.this != nil {
			return pointer{target: f.this}
		}
	case "parenthesized_expression":
		return f.eval(n.Last())
	case "comma_expression":
		f.eval(n.Field("left"))
		return f.eval(n.Field("right"))
	case "call_expression":
		return f.evalCall(n)
	case "field_expression":
		return f.evalField(n)
	case "subscript_expression":
		return f.subscript(f.eval(n.Field("argument")), f.eval(n.Field("indices").Last()), n.At)
	case "initializer_list":
		return f.evalBraces(n)
	case "initializer_pair":
		return designated{name: nameOf(n.Field("designator").Last()).last, value: f.eval(n.Field("value"))}
	case "compound_literal_expression":
		if n.Field("type").Text == program.ListType {
			return f.eval(n.Field("value"))
		}
		return f.initial(f.anyType(n.Field("type")), n.Field("value"), n.At)
	case "cast_expression":
		return f.cast(f.eval(n.Field("value")), f.described(n.Field("type")), n.At)
	case "new_expression":
		if n.Field("declarator") == nil && n.Field("placement") == nil {
			t := f.typeNamed(n.Field("type"))
			return f.pointTo(f.initial(t, n.Field("arguments"), n.At), t)
		}
	case "delete_expression":
		return void()
	case "lambda_expression":
		return f.evalLambda(n)
	case "conditional_expression":
		return f.branchOn(n.Field("condition"),
			func() value.Value { return f.eval(n.Field("consequence")) }, func() value.Value { return f.eval(n.Field("alternative")) })
	case "binary_expression":
		return f.evalBinary(n)
	case "unary_expression", "pointer_expression":
		if field := f.fieldNamedBy(n); field != nil {
			return field
		}
		return f.unary(n.Text, f.eval(n.Field("argument")), n.At)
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

func (f *frame) anyType(n *node) *ctype {
	if n.Is("type_descriptor") {
		return f.described(n)
	}
	return f.typeNamed(n)
}

// evalFold evaluates `(pattern, ...)`, the only fold that builders use.
func (f *frame) evalFold(n *node) value.Value {
	if n.Text != "," || len(n.Kids) != 1 {
		return f.skip(n, unsupported(n))
	}
	if values := f.expandPack(n.Kids[0]); len(values) == 1 && isUnknown(values[0]) {
		return f.skip(n, unsupported(n))
	}
	return void()
}

func (f *frame) evalField(n *node) value.Value {
	field := n.Field("field")
	receiver := f.eval(n.Field("argument"))
	if n.Text == "->" {
		receiver = f.arrow(receiver, n.At)
	} else if n.Text != "." {
		return f.skip(n, unsupported(n))
	}
	return f.MapOptions(receiver, func(receiver value.Value) value.Value {
		return f.member(f.placeOf(receiver), nameOf(field).last, member{}, field.At)
	})
}

// member returns a field of an object. Its declaration may be known already.
func (f *frame) member(self *ref, word string, known member, at span) value.Value {
	return f.MapOptions(f.load(self), func(v value.Value) value.Value {
		object, _ := v.(*value.Object)
		switch t := typeOf(v); {
		case t.kind == kindClass && known.decl != nil:
			return f.field(self, object, known, at)
		case t.kind == kindClass && len(f.membersOf(self.typ.class, word)) > 0:
			return f.field(self, object, f.membersOf(self.typ.class, word)[0], at)
		case t.kind == kindClass && len(f.membersOf(t.class, word)) > 0:
			return f.field(self, object, f.membersOf(t.class, word)[0], at)
		case t.kind == kindTuple && (word == "first" || word == "Key"):
			return f.tupleItem(self, v, 0, at)
		case t.kind == kindTuple && (word == "second" || word == "Value"):
			return f.tupleItem(self, v, 1, at)
		case t.kind == kindJSONObject && word == "Values":
			return self
		case word == "Type":
			return f.jsonTypeOf(v, at)
		}
		return unknownOf(v, at)
	})
}

func (f *frame) cast(v value.Value, t *ctype, at span) value.Value {
	switch {
	case t.kind == kindVoid:
		return void()
	case t.reference:
		return f.pass(v, t, at)
	}
	return f.convert(v, t, at)
}

// truth returns whether a value counts as true, or why that is not known.
func (f *frame) truth(v value.Value, at span) (bool, *unknown) {
	switch v := f.load(v).(type) {
	case value.Bool:
		return v.True, nil
	case integer:
		return v.n != 0, nil
	case value.Number:
		return v.Float != 0, nil
	case value.Null:
		return false, nil
	case pointer, value.String, jsonValue, *closure, *functionName, atLeast:
		return true, nil
	case iterator:
		return v.isValid()
	case *value.Choice:
		first, cause := f.truth(v.Options[0], at)
		for _, option := range v.Options[1:] {
			if other, reason := f.truth(option, at); reason != nil || other != first {
				return false, unknownOf(v, at)
			}
		}
		return first, cause
	case *value.Object:
		if own := typeOf(v).class; own != nil {
			if converted := f.convertObject(f.placeOf(v), own, boolType, at); converted != nil {
				return f.truth(converted, at)
			}
		}
		return false, unknownOf(v, at)
	default:
		return false, unknownOf(v, at)
	}
}
