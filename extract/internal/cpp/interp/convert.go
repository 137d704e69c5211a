package interp

import (
	"strings"

	"audit/extract/internal/eval/value"
)

// pass returns what a parameter, variable or result of a type holds when it is given v.
// For a reference that is a place.
func (f *Frame) pass(v value.Value, t *Type, at span) value.Value {
	if !t.Reference && t.Kind == KindAuto && StaticType(v).Name != "[]" {
		own := StaticType(v)
		return f.Typed(f.Convert(v, t, at), own)
	} else if !t.Reference {
		return f.Convert(v, t, at)
	}
	return f.MapOptions(v, func(v value.Value) value.Value {
		if r, ok := v.(*Ref); ok && (!t.Constant && !t.rvalue || hasType(r, t)) {
			return r.as(t).Constant(t.Constant)
		}
		own := t
		if t.Kind == KindAuto {
			own = StaticType(v)
		}
		place := f.Temporary(f.Convert(v, t, at), own)
		place.ReadOnly, place.WasMoved = t.Constant, t.rvalue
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
	own := StaticType(r)
	return own.Kind == t.Kind && (t.Kind == KindJSON || own.Name == t.Name && own.Arg(0).Name == t.Arg(0).Name)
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
	case *value.Unknown:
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
		if r, ok := v.(*Ref); ok && r.Moves && r.Type.Name == t.Name {
			held = f.Owned(r)
		} else if t.isTextView() {
			held = f.ViewOf(v, held)
		}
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
		if TypeOf(held).Class.Decl != t.Class.Decl {
			return f.copyInstance(f.PlaceOf(v), t.Class)
		}
	case KindAuto:
		if StaticType(v).Name == "[]" && IsRef(v) {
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

// conversionTo returns the conversion operator of a class for a type: the one that gives it, or else the only one that may.
func (f *Frame) conversionTo(c *Class, t *Type) *Function {
	var near []*Function
	for _, d := range c.Decl.Members {
		if !strings.HasPrefix(d.Name, "operator") {
			continue
		}
		for _, fn := range f.Methods(c, d.Name) {
			if fn.converts && fn.Result.Plain().Signature() == t.Plain().Signature() {
				return fn
			}
			if fn.converts && (fn.Result.Kind == t.Kind && fn.Result.Class == t.Class || fn.Result.isNumber() && t.isNumber()) {
				near = append(near, fn)
			}
		}
	}
	if len(near) == 1 {
		return near[0]
	}
	return nil
}

// convertObject applies a conversion operator. It returns nil if the class has none that fits.
func (f *Frame) convertObject(self *Ref, c *Class, t *Type, at span) value.Value {
	if fn := f.conversionTo(c, t); fn != nil {
		return (&Call{Frame: f, Name: fn.Decl.Name, Self: self, At: at}).Run(fn)
	}
	return nil
}

// ConvertScalar is Convert for a number or a string that has been loaded.
func (f *Frame) ConvertScalar(v value.Value, t *Type, at span) value.Value {
	if t.Kind == KindBool {
		truth, unknown := f.Truth(v, at)
		if unknown != nil {
			return unknown
		}
		return value.Bool{True: truth, At: v.Span()}
	}
	text, isText := TextOf(v)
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
	case t.isNumber():
		return convertNumber(v, t, at)
	}
	return UnknownOf(v, at)
}
