package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// How well an argument fits a parameter.
const (
	FitsNot = iota
	FitsByConstructor
	fitsByConversion
	fitsByPromotion
	FitsExactly
)

func grade(exactly, byConversion bool) int {
	switch {
	case exactly:
		return FitsExactly
	case byConversion:
		return fitsByConversion
	}
	return FitsNot
}

func (f *Frame) Fit(arg value.Value, t *Type) int {
	defer f.Heap.Budget.Leave()
	v := value.Options(f.Load(arg))[0]
	if f.Heap.Budget.Enter(v.Span()) != nil || t.Kind == KindAuto {
		return fitsByConversion
	}
	if r, ok := arg.(*Ref); ok && r.Type.Kind == t.Kind && (IsUnknown(v) || t.Kind == KindJSON) {
		return FitsExactly
	}
	fit := f.FitValue(v, t)
	switch {
	case fit != FitsNot:
	case t.Kind == KindOptional:
		return min(f.Fit(v, t.Arg(0)), FitsByConstructor)
	case t.Kind == KindForeign, t.Kind == KindJSON && !IsCallable(v), IsUnknown(v):
		return FitsByConstructor
	case t.Kind == KindClass && slices.ContainsFunc(f.Constructors(t.Class), func(fn *Function) bool {
		return len(fn.Params) > 0 && fn.Params[0].Type.Kind != KindClass && (len(fn.Params) == 1 || fn.Params[1].Fallback != nil) &&
			f.FitValue(v, fn.Params[0].Type) != FitsNot
	}):
		return FitsByConstructor
	}
	return fit
}

func IsCallable(v value.Value) bool {
	switch v.(type) {
	case *Closure, *FunctionName:
		return true
	}
	return false
}

func (f *Frame) FitValue(v value.Value, t *Type) int {
	isNumeric := t.Kind == KindInteger || t.Kind == KindFloat || t.Kind == KindChar || t.Kind == KindBool
	switch v := v.(type) {
	case value.Bool:
		return grade(t.Kind == KindBool, isNumeric)
	case Integer:
		if t.Enum != nil && t.Enum != v.Enum {
			return FitsNot
		}
		return grade(t.Kind == KindInteger && !v.IsChar && t.Enum == v.Enum || t.Kind == KindChar && v.IsChar, isNumeric)
	case value.Number:
		return grade(t.Kind == KindFloat, isNumeric)
	case value.String:
		return grade(t.Kind == KindString && t.Name != "char*", t.Kind == KindString || t.Kind == KindFString)
	case FString:
		return grade(t.Kind == KindFString, false)
	case value.Null:
		return grade(false, t.Kind == KindPointer || t.Kind == KindFunction || t.Kind == KindOptional || t.Name == "char*")
	case *Closure, *FunctionName:
		return grade(t.Kind == KindFunction, false)
	case Braces:
		return f.fitBraces(v, t)
	case Pointer, JSONValue:
		return f.fitPointer(v, t)
	case *value.Array, *value.Object:
		own := TypeOf(v)
		if own.Kind == KindClass {
			return grade(t.Class != nil && own.Class.Decl == t.Class.Decl, t.Class != nil && f.Derives(own.Class, t.Class.Decl))
		}
		return grade(own.Kind == t.Kind && own.Element().Kind == t.Element().Kind, own.Kind == t.Kind)
	}
	return FitsNot
}

func (f *Frame) fitPointer(v value.Value, t *Type) int {
	p, ok := v.(Pointer)
	switch {
	case !ok:
		return grade(t.Kind == KindPointer && t.Arg(0).Kind == KindJSONValue, false)
	case p.Owns:
		return grade(t.Kind == KindOptional, false)
	case t.Kind != KindPointer:
		return FitsNot
	}
	return f.Fit(p.Target, t.Arg(0))
}

func (f *Frame) fitBraces(list Braces, t *Type) int {
	items := list.Items.Items()
	switch {
	case t.Kind == KindList || t.Kind == KindSet:
		if len(items) > 0 {
			fit := f.Fit(items[0].Value, t.Element())
			return grade(fit >= fitsByConversion, fit != FitsNot)
		}
		return FitsExactly
	case t.Kind == KindMap:
		return grade(len(items) == 0 || f.Fit(items[0].Value, TupleType) != FitsNot, false)
	case t.Kind == KindTuple || t.Kind == KindClass || t.Kind == KindJSON || len(items) == 0:
		return fitsByConversion
	case len(items) == 1:
		return min(f.Fit(items[0].Value, t), FitsByConstructor)
	}
	return FitsNot
}
