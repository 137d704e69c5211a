package cpp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// How well an argument fits a parameter.
const (
	fitsNot = iota
	fitsByConstructor
	fitsByConversion
	fitsByPromotion
	fitsExactly
)

func grade(exactly, byConversion bool) int {
	switch {
	case exactly:
		return fitsExactly
	case byConversion:
		return fitsByConversion
	}
	return fitsNot
}

func (f *frame) fit(arg value.Value, t *ctype) int {
	defer f.Heap.Budget.Leave()
	v := value.Options(f.load(arg))[0]
	if f.Heap.Budget.Enter(v.Span()) != nil || t.kind == kindAuto {
		return fitsByConversion
	}
	if r, ok := arg.(*ref); ok && r.typ.kind == t.kind && (isUnknown(v) || t.kind == kindJSON) {
		return fitsExactly
	}
	fit := f.fitValue(v, t)
	switch {
	case fit != fitsNot:
	case t.kind == kindOptional:
		return min(f.fit(v, t.arg(0)), fitsByConstructor)
	case t.kind == kindForeign, t.kind == kindJSON && !isCallable(v), isUnknown(v):
		return fitsByConstructor
	case t.kind == kindClass && slices.ContainsFunc(f.constructors(t.class), func(fn *function) bool {
		return len(fn.params) > 0 && fn.params[0].typ.kind != kindClass && (len(fn.params) == 1 || fn.params[1].fallback != nil) &&
			f.fitValue(v, fn.params[0].typ) != fitsNot
	}):
		return fitsByConstructor
	}
	return fit
}

func isCallable(v value.Value) bool {
	switch v.(type) {
	case *closure, *functionName:
		return true
	}
	return false
}

func (f *frame) fitValue(v value.Value, t *ctype) int {
	isNumeric := t.kind == kindInteger || t.kind == kindFloat || t.kind == kindChar || t.kind == kindBool
	switch v := v.(type) {
	case value.Bool:
		return grade(t.kind == kindBool, isNumeric)
	case integer:
		if t.enum != nil && t.enum != v.enum {
			return fitsNot
		}
		return grade(t.kind == kindInteger && !v.isChar && t.enum == v.enum || t.kind == kindChar && v.isChar, isNumeric)
	case value.Number:
		return grade(t.kind == kindFloat, isNumeric)
	case value.String:
		return grade(t.kind == kindString && t.name != "char*", t.kind == kindString || t.kind == kindFString)
	case fstring:
		return grade(t.kind == kindFString, false)
	case value.Null:
		return grade(false, t.kind == kindPointer || t.kind == kindFunction || t.kind == kindOptional || t.name == "char*")
	case *closure, *functionName:
		return grade(t.kind == kindFunction, false)
	case braces:
		return f.fitBraces(v, t)
	case pointer, jsonValue:
		return f.fitPointer(v, t)
	case *value.Array, *value.Object:
		own := typeOf(v)
		if own.kind == kindClass {
			return grade(t.class != nil && own.class.decl == t.class.decl, t.class != nil && f.derives(own.class, t.class.decl))
		}
		return grade(own.kind == t.kind && own.element().kind == t.element().kind, own.kind == t.kind)
	}
	return fitsNot
}

func (f *frame) fitPointer(v value.Value, t *ctype) int {
	p, ok := v.(pointer)
	switch {
	case !ok:
		return grade(t.kind == kindPointer && t.arg(0).kind == kindJSONValue, false)
	case p.owns:
		return grade(t.kind == kindOptional, false)
	case t.kind != kindPointer:
		return fitsNot
	}
	return f.fit(p.target, t.arg(0))
}

func (f *frame) fitBraces(list braces, t *ctype) int {
	items := list.items.Items()
	switch {
	case t.kind == kindList || t.kind == kindSet:
		if len(items) > 0 {
			fit := f.fit(items[0].Value, t.element())
			return grade(fit >= fitsByConversion, fit != fitsNot)
		}
		return fitsExactly
	case t.kind == kindMap:
		return grade(len(items) == 0 || f.fit(items[0].Value, tupleType) != fitsNot, false)
	case t.kind == kindTuple || t.kind == kindClass || t.kind == kindJSON || len(items) == 0:
		return fitsByConversion
	case len(items) == 1:
		return min(f.fit(items[0].Value, t), fitsByConstructor)
	}
	return fitsNot
}
