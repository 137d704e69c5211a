package interp

import (
	"audit/extract/internal/eval/value"
)

// PointTo puts a new value on the heap.
func (f *Frame) PointTo(v value.Value, t *Type) value.Value {
	if _, ok := v.(JSONValue); ok || IsUnknown(v) {
		return v
	}
	return Pointer{Target: f.Temporary(f.Load(v), t.Plain()), isUnique: true}
}

func (f *Frame) toPointer(v value.Value, t *Type) value.Value {
	switch held := f.Load(v).(type) {
	case Pointer:
		if r, ok := v.(*Ref); ok && !r.isTemporary {
			if held.isUnique = held.isUnique && r.Moves; r.Moves {
				f.Owned(r)
			}
		}
		held.Target = held.Target.as(t.Arg(0)).Constant(t.Arg(0).Constant)
		return held
	case value.Integer:
		if held.Int == 0 {
			return value.Null{At: held.At}
		}
	case *value.Array:
		if IsRef(v) && TypeOf(held).Kind == KindList {
			return Iterator{Over: held, ReadOnly: t.Arg(0).Constant}
		}
	}
	return f.Owned(v)
}

// ToOptional converts a value to an optional.
func (f *Frame) ToOptional(v value.Value, t *Type, at span) value.Value {
	switch held := f.Load(v).(type) {
	case value.Null:
		// JSON's null is a value like any other.
		if t.Arg(0).Kind != KindJSON || StaticType(v).Kind == KindOptional {
			return held
		}
	case Pointer:
		if r, ok := v.(*Ref); ok && held.Owns && r.Moves {
			v = held.Target.moved()
		} else if held.Owns {
			v = held.Target
		}
	}
	return Pointer{Target: f.Temporary(f.Convert(v, t.Arg(0), at), t.Arg(0)), Owns: true}
}

// Dereference evaluates *operand. A pointer that may be null is taken not to be, since that path would crash.
func (f *Frame) Dereference(operand value.Value, at span) value.Value {
	held := f.Load(operand)
	if choice, ok := held.(*value.Choice); ok {
		held = nil
		for _, option := range choice.Options {
			if _, isNull := option.(value.Null); !isNull {
				held = f.Heap.Either(held, option, choice.Cause)
			}
		}
	}
	return f.MapOptions(held, func(v value.Value) value.Value {
		switch v := v.(type) {
		case Pointer:
			return v.Target
		case Iterator:
			return f.Pointee(v, at)
		case FString:
			return f.ViewOf(operand, v.String)
		case value.String:
			return NewInteger(int64((v.Text + "\x00")[0]), CharType, at)
		case JSONValue, *Closure, *FunctionName:
			return v
		case value.Null:
			return value.Unknownf(at, "this pointer is null")
		}
		return UnknownOf(v, at)
	})
}

// arrow returns the object whose member v-> names.
func (f *Frame) arrow(v value.Value, at span) value.Value {
	if result := f.overloadedOperator("->", at, v); result != nil {
		v = result
	}
	return f.Dereference(v, at)
}
