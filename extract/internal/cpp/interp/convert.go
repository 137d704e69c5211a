package interp

import (
	"math"

	"audit/extract/internal/eval/value"
)

// Owned returns a value that nothing else holds: a copy of an lvalue, or a temporary as it is.
func (f *Frame) Owned(v value.Value) value.Value {
	return f.MapOptions(v, func(v value.Value) value.Value {
		r, ok := v.(*Ref)
		if !ok {
			return v
		}
		copied := f.CopyOf(f.Load(r))
		if t := TypeOf(copied); r.Moves && !r.ReadOnly && (t.Kind == KindList || t.Kind == KindMap || t.Kind == KindJSON) {
			f.Store(r, f.Zero(t, copied.Span()))
		}
		return copied
	})
}

// pass returns what a parameter, variable or result of a type holds when it is given v.
// For a reference that is a place.
func (f *Frame) pass(v value.Value, t *Type, at span) value.Value {
	if !t.Reference {
		return f.Convert(v, t, at)
	}
	return f.MapOptions(v, func(v value.Value) value.Value {
		if r, ok := v.(*Ref); ok && (!t.Constant || hasType(r, t)) {
			return r.as(t).Constant(t.Constant)
		}
		place := f.Temporary(f.Convert(v, t, at), t)
		place.ReadOnly = t.Constant
		return place
	})
}

// hasType reports whether a reference to a type can refer to a place without a conversion.
func hasType(r *Ref, t *Type) bool {
	v := r.Get()
	switch t.Kind {
	case KindAuto, KindForeign:
		return true
	case KindClass:
		return TypeOf(v).Kind == KindClass && (TypeOf(v).Class.Decl == t.Class.Decl || len(TypeOf(v).Class.bases) > 0)
	case KindList, KindSet, KindMap, KindJSONObject:
		return TypeOf(v).Kind == t.Kind && TypeOf(v).Element().Kind == t.Element().Kind
	}
	return r.Type.Kind == t.Kind
}

// Convert returns a value of a type, which nothing else holds.
func (f *Frame) Convert(v value.Value, t *Type, at span) value.Value {
	if _, ok := v.(*value.Choice); ok {
		return f.MapOptions(v, func(option value.Value) value.Value { return f.Convert(option, t, at) })
	}
	if list, ok := v.(Braces); ok {
		return f.FromBraces(list, t)
	}
	held := f.Load(v)
	switch held := held.(type) {
	case *unknown:
		return held
	case *value.Choice:
		return f.MapOptions(held, func(option value.Value) value.Value { return f.Convert(f.PlaceOf(option), t, at) })
	}
	if c := TypeOf(held).Class; c != nil && t.Kind != KindAuto && (t.Class == nil || !f.Derives(c, t.Class.Decl)) {
		if converted := f.convertObject(f.PlaceOf(v), c, t, at); converted != nil {
			return f.Convert(converted, t, at)
		}
	}
	switch t.Kind {
	case KindBool, KindInteger, KindChar, KindFloat, KindString, KindFString:
		return f.ConvertScalar(held, t, at)
	case KindList, KindSet, KindMap, KindTuple:
		return f.convertContainer(v, t, at)
	case KindJSONObject:
		if TypeOf(held).Kind == KindMap { // assigned to Values
			return f.Fill(f.newContainer(t, held.Span()), f.ItemsIn(v, at))
		}
	case KindJSON:
		return f.library.Construct(&Call{Frame: f, Args: []value.Value{v}, At: at}, t.Plain())
	case KindOptional:
		return f.ToOptional(v, t, at)
	case KindClass:
		if c := TypeOf(held).Class; c == nil || !f.Derives(c, t.Class.Decl) {
			return f.Instance(t.Class, []value.Value{v}, at)
		}
		if sliced, ok := f.Owned(v).(*value.Object); ok {
			sliced.Tag = t.Class.Type
			return sliced
		}
	case KindAuto:
		if DeclaredType(v).Name == "[]" && IsRef(v) {
			return f.AsIterator(v)
		}
	case KindPointer:
		return f.toPointer(v, t)
	case KindForeign:
		if _, ok := held.(*Closure); !ok {
			return f.foreign(t, []value.Value{ReadOnly(v)}, at)
		}
	}
	return f.Owned(v)
}

// convertObject applies a conversion operator. It returns nil if the class has none that fits.
func (f *Frame) convertObject(self *Ref, c *Class, t *Type, at span) value.Value {
	for _, d := range c.Decl.Members {
		if len(d.Name) <= len("operator") || d.Name[:len("operator")] != "operator" {
			continue
		}
		for _, fn := range f.Methods(c, d.Name) {
			if fn.converts && fn.Result.Kind == t.Kind && fn.Result.Class == t.Class {
				return (&Call{Frame: f, Name: d.Name, Self: self, At: at}).Run(fn)
			}
		}
	}
	return nil
}

func (f *Frame) ConvertScalar(v value.Value, t *Type, at span) value.Value {
	if t.Kind == KindBool {
		truth, cause := f.Truth(v, at)
		if cause != nil {
			return cause
		}
		return value.Bool{True: truth, At: v.Span()}
	}
	text, isText := TextOf(v)
	number, isNumber := NumberOf(v)
	_, isNull := v.(value.Null)
	switch {
	case t.Kind == KindString && isText:
		return text
	case t.Kind == KindFString && isText:
		return FString{text}
	case t.Kind == KindFString && isNull:
		return FString{value.String{At: v.Span()}}
	case t.Kind == KindString && isDumped(v), t.Name == "char*" && isNull:
		return v
	case t.Kind == KindFloat && isNumber:
		if t.Name == "float" {
			number = float64(float32(number))
		}
		return value.Number{Float: number, At: v.Span()}
	case (t.Kind == KindInteger || t.Kind == KindChar) && isNumber && math.Abs(number) < 1<<63:
		n, exact := IntegerOf(v)
		if !exact {
			n = int64(number)
		}
		if least, most, ok := RangeOf(t); ok && (n < least || n > most) {
			return value.Unknownf(at, "%d does not fit the type %s", n, t.Name)
		}
		return Integer{N: n, IsChar: t.Kind == KindChar, Unsigned: isUnsigned(t), Enum: t.Enum, At: v.Span()}
	}
	return UnknownOf(v, at)
}
