package cpp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// pointTo puts a new value on the heap.
func (f *frame) pointTo(v value.Value, t *ctype) value.Value {
	if _, ok := v.(jsonValue); ok || isUnknown(v) {
		return v
	}
	return pointer{target: f.temporary(v, t.plain())}
}

func (f *frame) toPointer(v value.Value, t *ctype) value.Value {
	switch held := f.load(v).(type) {
	case pointer:
		return pointer{target: held.target.as(t.arg(0))}
	case integer:
		if held.n == 0 {
			return value.Null{At: held.at}
		}
	case *value.Array:
		if isRef(v) && typeOf(held).kind == kindList {
			return iterator{over: held, readOnly: t.arg(0).constant}
		}
	}
	return f.owned(v)
}

func (f *frame) toOptional(v value.Value, t *ctype, at span) value.Value {
	switch held := f.load(v).(type) {
	case value.Null:
		// JSON's null is a value like any other.
		if t.arg(0).kind != kindJSON || declaredType(v).kind != kindJSON && (isRef(v) || held.At.Text() != "nullptr") {
			return held
		}
	case pointer:
		if held.owns {
			return f.owned(v)
		}
	}
	return pointer{target: f.temporary(f.convert(v, t.arg(0), at), t.arg(0)), owns: true}
}

// dereference evaluates *v. A pointer that may be null is taken not to be, since that path would crash.
func (f *frame) dereference(v value.Value, at span) value.Value {
	held := f.load(v)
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
		case pointer:
			return v.target
		case iterator:
			return f.pointee(v, at)
		case fstring:
			return v.String
		case value.String:
			return integer{n: int64((v.Text + "\x00")[0]), isChar: true, at: at}
		case jsonValue, *closure, *functionName:
			return v
		case value.Null:
			return value.Unknownf(at, "this pointer is null")
		}
		return unknownOf(v, at)
	})
}

// arrow returns the object whose member v-> names.
func (f *frame) arrow(v value.Value, at span) value.Value {
	if result := f.overloadedOperator("->", at, v); result != nil {
		v = result
	}
	return f.dereference(v, at)
}

// pointerMethod models smart pointers, optionals, and functions that are not set.
func (c *call) pointerMethod(v value.Value) value.Value {
	p, isSet := v.(pointer)
	switch c.name {
	case "IsValid", "IsSet", "has_value":
		return c.bool(isSet)
	case "GetPtrOrNull":
		if isSet {
			return pointer{target: p.target}
		}
		return v
	case "GetValue", "value":
		if len(c.args) == 0 {
			return c.dereference(v, c.at)
		}
	case "value_or", "Get", "get", "ToSharedRef", "ToSharedPtr", "Pin", "lock":
		switch {
		case len(c.args) == 1 && isSet:
			return c.owned(p.target)
		case len(c.args) == 1:
			return c.convert(c.args[0], c.self.typ.arg(0), c.at)
		case c.name == "Get" && c.self.typ.name == "TSharedRef":
			return c.dereference(v, c.at)
		case len(c.typeArgs) == 0:
			return v
		}
	case "Reset", "reset", "release", "Release":
		c.store(c.self, append(slices.Clip(c.args), value.Null{At: c.at})[0])
		c.store(c.self, c.load(c.self.get()))
		return v
	case "Emplace", "emplace":
		c.store(c.self, c.toOptional(c.construct(c.self.typ.arg(0), c.args, c.at), c.self.typ, c.at))
		return c.dereference(c.self, c.at)
	}
	return nil
}
