package cpp

import (
	"slices"
	"strings"

	"audit/extract/internal/value"
)

// How well an argument fits a parameter.
const (
	fitsNot = iota
	fitsByConstructor
	fitsByConversion
	fitsByPromotion
	fitsExactly
)

// overloaded calls the overload that fits the arguments best.
func (c *call) overloaded(functions []*function) value.Value {
	best := c.bestOf(functions)
	if len(best) == 0 {
		return c.giveUp(value.Unknownf(c.at, "no overload of %s fits these arguments", c.name))
	}
	if len(best) > 1 {
		if i := slices.IndexFunc(c.args, func(arg value.Value) bool { return isUnknown(c.load(arg)) && !isTyped(arg) }); i >= 0 {
			return c.fork(doubt(c.load(c.args[i]), c.at), len(best), func(i int) value.Value { return c.runDefinition(best[i]) })
		}
	}
	return c.runDefinition(best[0])
}

func isTyped(v value.Value) bool {
	r, ok := v.(*ref)
	return ok && r.typ.kind != kindAuto
}

// runDefinition calls a function, which may be defined once in each branch of an #if.
func (c *call) runDefinition(fn *function) value.Value {
	if len(fn.rivals) == 0 {
		return c.run(fn)
	}
	all := []*function{fn}
	for _, rival := range fn.rivals {
		all = append(all, combine(rival, fn))
	}
	if i := slices.IndexFunc(all, func(fn *function) bool { return fn.decl.Branch != nil && c.branch.Within(fn.decl.Branch) }); i >= 0 {
		return c.run(all[i])
	}
	if slices.ContainsFunc(all, func(fn *function) bool { return fn.decl.Branch == nil }) {
		return c.giveUp(value.Unknownf(c.at, "%s has several definitions, and it is not known which one is meant", c.name))
	}
	return c.fork(undecided(fn.decl.Branch.Group), len(all), func(i int) value.Value { return c.run(all[i]) })
}

func (c *call) bestOf(functions []*function) []*function {
	var best []*function
	highest := 0
	for _, fn := range functions {
		switch score := c.score(fn, len(functions) == 1); {
		case score > highest:
			best, highest = append(best[:0], fn), score
		case score == highest && score > 0:
			best = append(best, fn)
		}
	}
	// A const and a non-const overload are taken to do the same.
	return slices.CompactFunc(best, func(a, b *function) bool {
		return slices.EqualFunc(a.params, b.params, func(a, b param) bool { return a.typ.plain().signature() == b.typ.plain().signature() })
	})
}

// score is 0 for a function that cannot be called so. Code that compiles can call its only candidate.
func (c *call) score(fn *function, only bool) int {
	if len(c.args) > len(fn.params) && !fn.variadic {
		return 0
	}
	score := 1
	for i, p := range fn.params {
		switch {
		case p.isPack:
			return score + fitsByConversion*max(len(c.args)-i, 0)
		case i >= len(c.args) && p.fallback == nil:
			return 0
		case i < len(c.args) && !only:
			fit := c.fit(c.args[i], p.typ)
			if c.isCString(i) {
				fit = fitCString(fit, p.typ)
			}
			if fit == fitsNot {
				return 0
			}
			score += fit
		}
	}
	return score
}

func (c *call) isCString(arg int) bool {
	if written := c.syntax.Children(); len(written) == len(c.args) {
		if n := written[arg]; n.Is("concatenated_string") || n.Is("string_literal") && strings.HasSuffix(n.Text, `"`) || n.Is("pointer_expression") {
			_, isText := c.peek(c.args[arg]).(value.String)
			return isText && !isRef(c.args[arg])
		}
	}
	return declaredType(c.args[arg]).name == "char*"
}

// fitCString corrects a string's fit for a plain pointer, which would rather be a bool than a string class.
func fitCString(fit int, t *ctype) int {
	switch {
	case t.name == "char*":
		return fitsExactly
	case t.kind == kindBool:
		return fitsByPromotion
	}
	return min(fit, fitsByConversion)
}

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
	defer f.heap.Budget.Leave()
	v := value.Options(f.load(arg))[0]
	if f.heap.Budget.Enter(v.Span()) != nil || t.kind == kindAuto {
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
