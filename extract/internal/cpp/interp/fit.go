package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
)

// How well an argument fits a parameter. A conversion to a nearer base ranks between the last but one and the one before.
const (
	fitsNot           = 0
	fitsByConstructor = 100
	fitsByConversion  = 200
	fitsByPromotion   = 300
	fitsExactly       = 400
)

// A fit is the range in which the rank of an argument lies.
type fit struct{ least, most int }

func certain(rank int) fit { return fit{rank, rank} }

func rankIf(holds bool, rank int) fit {
	if holds {
		return certain(rank)
	}
	return fit{}
}

func (a fit) atMost(rank int) fit { return fit{min(a.least, rank), min(a.most, rank)} }

// Fits reports whether a value may be passed for a type without a constructor.
func (f *Frame) Fits(arg value.Value, t *Type) bool { return f.fit(arg, t).most > fitsByConstructor }

func (f *Frame) fit(arg value.Value, t *Type) fit {
	defer f.Heap.Budget.Leave()
	if f.Heap.Budget.Enter(arg.Span()) != nil {
		return fit{most: fitsExactly}
	}
	if list, ok := arg.(Braces); ok {
		return f.fitBraces(list, t)
	}
	direct := f.fitDirectly(arg, t)
	from, held := StaticType(arg), value.Options(f.Look(arg))[0]
	switch {
	case direct.most != fitsNot:
		return direct
	case from.Name == "nullopt":
		return fit{}
	case t.Kind == KindOptional:
		return f.fit(arg, t.Arg(0)).atMost(fitsByConstructor)
	case t.Kind == KindForeign, from.Class != nil && (t.Kind == KindJSON || f.conversionTo(from.Class, t) != nil):
		return fit{most: fitsByConstructor}
	case t.Kind == KindJSON:
		return rankIf(!IsCallable(held), fitsByConstructor)
	case from.Kind == KindJSON:
		return rankIf(t.Name != "char*", fitsByConstructor)
	case t.Kind == KindClass:
		return rankIf(slices.ContainsFunc(f.Constructors(t.Class), func(fn *Function) bool {
			return !fn.explicit && fn.takes(1) && len(fn.Params) > 0 && f.fitDirectly(arg, fn.Params[0].Type).most > fitsByConstructor
		}), fitsByConstructor)
	}
	return fit{}
}

// fitDirectly leaves out the constructors of JSON, optionals and the project's classes.
func (f *Frame) fitDirectly(arg value.Value, t *Type) fit {
	isPointer := t.Kind == KindPointer && t.Name == "" || t.Name == "char*"
	_, isNull := arg.(value.Null)
	switch n, isInteger := arg.(value.Integer); {
	case t.Kind == KindAuto, isNull && t.Name == "nullptr_t":
		return certain(fitsExactly)
	case isPointer && (isNull || isInteger && n.Int == 0):
		return certain(fitsByConversion)
	case isNull:
		return rankIf(t.Kind == KindPointer || t.Kind == KindFunction, fitsByConstructor)
	case StaticType(arg).Kind == KindAuto && IsCallable(value.Options(f.Look(arg))[0]):
		return rankIf(t.Kind == KindFunction, fitsByConstructor)
	}
	return f.fitType(StaticType(arg), t)
}

func (f *Frame) fitType(from, t *Type) fit {
	switch {
	case t.Kind == KindAuto, from.Kind != KindAuto && from.Class == nil && from.Signature() == t.Plain().Signature():
		return certain(fitsExactly)
	case from.Kind == KindAuto, from.Kind == KindForeign, from.Kind == KindString && from.Name == "" && t.Kind == KindString:
		return fit{most: fitsExactly}
	case from.isNumber():
		if !t.isNumber() || t.Enum != nil || from.Enum != nil && from.Enum.Scoped {
			return fit{}
		}
		if from.promoted().Name == t.Name || from.Name == "float" && t.Name == "double" {
			return certain(fitsByPromotion)
		}
		return certain(fitsByConversion)
	case t.Kind == KindBool:
		return rankIf(from.Name == "char*" || from.Kind == KindPointer && from.Name == "", fitsByConversion)
	case from.Kind == KindString || from.Kind == KindFString:
		isView := strings.HasSuffix(strings.ToLower(t.Name), "view")
		return rankIf((t.Kind == KindString || t.Kind == KindFString) && t.Name != "char*" &&
			(from.Name == "char*" || from.Name == "" || isView), fitsByConstructor)
	case from.Kind != t.Kind:
		return fit{}
	case t.Kind == KindClass:
		return certain(f.fitClass(from.Class, t.Class))
	}
	return f.fitParts(from, t)
}

func (f *Frame) fitClass(from, to *Class) int {
	rank := fitsNot
	if from.Decl == to.Decl && !slices.ContainsFunc(to.Type.Args, func(t *Type) bool { return t.Kind != KindAuto }) ||
		from.Type.Signature() == to.Type.Signature() && from.Decl == to.Decl {
		return fitsExactly
	}
	for _, base := range f.BasesOf(from) {
		rank = max(rank, min(f.fitClass(base, to), fitsByPromotion)-1)
	}
	return rank
}

// fitParts compares two library types of one kind by their template arguments.
func (f *Frame) fitParts(from, t *Type) fit {
	result := certain(fitsExactly)
	if t.Kind == KindPointer && (from.Arg(0).Constant && !t.Arg(0).Constant || (from.Name == "") != (t.Name == "")) {
		return fit{}
	}
	if from.Name != t.Name && (from.Name != "" || t.Kind != KindOptional) && t.Kind != KindJSONValue || t.Kind == KindFunction {
		result = fit{most: fitsByConstructor}
	}
	for i, arg := range t.Args[:min(len(t.Args), 2)] {
		part := f.fitType(from.Arg(i), arg)
		switch {
		case part.most == fitsExactly || t.Kind == KindPointer && t.Name == "" && arg.Class != nil:
		case t.Kind == KindOptional || t.Kind == KindTuple || t.Kind == KindPointer && arg.Class != nil:
			part = part.atMost(fitsByConstructor)
		default:
			part = fit{}
		}
		if t.Kind == KindPointer && arg.Constant && !from.Arg(0).Constant && part.least > fitsByConstructor {
			part = certain(part.least - 1)
		}
		result = fit{min(result.least, part.least), min(result.most, part.most)}
	}
	return result
}

func (f *Frame) fitBraces(list Braces, t *Type) fit {
	items := PartsOf(list.Items)
	switch {
	case t.Kind == KindList || t.Kind == KindSet || t.Kind == KindMap:
		element, result := t.Element(), certain(fitsExactly)
		if t.Kind == KindMap {
			element = TupleType
		}
		for _, item := range items {
			part := f.fit(item, element)
			result = fit{min(result.least, part.least), min(result.most, part.most)}
		}
		if t.Name == "initializer_list" && result.least > fitsNot {
			return fit{fitsExactly + result.least, fitsExactly + result.most} // it goes before all else
		}
		return result.atMost(fitsByConstructor)
	case len(items) == 0 && t.isNumber():
		return certain(fitsExactly)
	case t.Kind == KindJSON, len(items) == 0 && t.Kind != KindAuto, t.Kind == KindTuple && len(items) > 1:
		return certain(fitsByConstructor)
	case t.Kind == KindClass || t.Kind == KindForeign || t.Kind == KindOptional:
		return fit{most: fitsByConstructor}
	case len(items) == 1 && t.Kind != KindAuto:
		return f.fit(items[0], t)
	}
	return fit{}
}

// binding ranks how a reference binds to an argument, which breaks ties. It is 0 if it cannot.
func binding(arg value.Value, t *Type, exact bool) int {
	place, isPlace := arg.(*Ref)
	isRvalue, isConstant := !isPlace || place.Moves || !exact, isPlace && place.ReadOnly && exact
	switch {
	case !t.Reference || t.Constant && !t.rvalue && !isConstant:
		return 1
	case t.Constant && !t.rvalue, t.Kind == KindAuto && (t.rvalue || !isRvalue), t.rvalue == isRvalue && !isConstant:
		return 2
	}
	return 0
}

// IsCallable reports whether a value is a lambda or a function.
func IsCallable(v value.Value) bool {
	switch v.(type) {
	case *Closure, *FunctionName:
		return true
	}
	return false
}
