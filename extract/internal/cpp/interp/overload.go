package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
)

// overloaded calls the overload that fits the arguments best.
func (c *Call) overloaded(functions []*Function) value.Value {
	best := c.BestOf(functions)
	if len(best) == 0 {
		return c.GiveUp(value.Unknownf(c.At, "no overload of %s fits these arguments; check that this call compiles", c.Name))
	}
	if len(best) > 1 {
		if i := slices.IndexFunc(c.Args, func(arg value.Value) bool { return IsUnknown(c.Load(arg)) && !isTyped(arg) }); i >= 0 {
			return c.Fork(UnknownOf(c.Load(c.Args[i]), c.At), len(best), func(i int) value.Value { return c.RunDefinition(best[i]) })
		}
	}
	return c.RunDefinition(slices.MaxFunc(best, func(a, b *Function) int { return c.namesakes(a) - c.namesakes(b) }))
}

// namesakes counts the parameters that have their argument's very type. It decides
// between types that values do not tell apart, such as float and double, or FName and FString.
func (c *Call) namesakes(fn *Function) (count int) {
	for i, p := range fn.Params[:min(len(fn.Params), len(c.Args))] {
		if commonName(p.Type.Name) == commonName(c.typeNameOf(i)) {
			count++
		}
	}
	return count
}

func commonName(word string) string {
	if word == "int" {
		return "int32"
	}
	return strings.TrimSuffix(word, "_t")
}

func (c *Call) typeNameOf(arg int) string {
	written := c.written(arg)
	switch {
	case DeclaredType(c.Args[arg]).Name != "":
		return DeclaredType(c.Args[arg]).Name
	case written.Is("cast_expression"):
		return c.Described(written.Field("type")).Name
	case written.Is("call_expression"):
		callee := NameOf(written.Field("function"))
		if callee.Last == "static_cast" {
			return c.Described(callee.Arguments.Last()).Name
		} else if LibraryKind(callee.Last) != KindForeign {
			return callee.Last
		}
	}
	switch c.Look(c.Args[arg]).(type) {
	case Braces:
		return "initializer_list"
	case Integer:
		return "int"
	case value.Number:
		if written.Any(func(n *node) bool { return n.Kind == "number_literal" && isFloatLiteral(n.Text) }) {
			return "float"
		}
		return "double"
	}
	return "FString"
}

// written returns the syntax of an argument, or nil.
func (c *Call) written(arg int) *node {
	if written := c.syntax.Children(); len(written) == len(c.Args) {
		return written[arg]
	}
	return nil
}

func isTyped(v value.Value) bool {
	r, ok := v.(*Ref)
	return ok && r.Type.Kind != KindAuto
}

// RunDefinition calls a function, which may be defined once in each branch of an #if.
func (c *Call) RunDefinition(fn *Function) value.Value {
	if len(fn.rivals) == 0 {
		return c.Run(fn)
	}
	all := []*Function{fn}
	for _, rival := range fn.rivals {
		all = append(all, combine(rival, fn))
	}
	if i := slices.IndexFunc(all, func(fn *Function) bool { return fn.Decl.Branch != nil && c.branch.Within(fn.Decl.Branch) }); i >= 0 {
		return c.Run(all[i])
	}
	if slices.ContainsFunc(all, func(fn *Function) bool { return fn.Decl.Branch == nil }) {
		return c.GiveUp(value.Unknownf(c.At, "%s has several definitions, and it is not known which one is meant", c.Name))
	}
	return c.Fork(Undecided(fn.Decl.Branch.Group), len(all), func(i int) value.Value { return c.Run(all[i]) })
}

func (c *Call) BestOf(functions []*Function) []*Function {
	var best []*Function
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
	return slices.CompactFunc(best, func(a, b *Function) bool {
		return slices.EqualFunc(a.Params, b.Params, func(a, b Param) bool { return a.Type.Plain().Signature() == b.Type.Plain().Signature() })
	})
}

// score is 0 for a function that cannot be called so. Code that compiles can call its only candidate.
func (c *Call) score(fn *Function, only bool) int {
	if len(c.Args) > len(fn.Params) && !fn.variadic {
		return 0
	}
	score := 1
	for i, p := range fn.Params {
		switch {
		case p.isPack:
			return score + fitsByConversion*max(len(c.Args)-i, 0)
		case i >= len(c.Args) && p.Fallback == nil:
			return 0
		case i < len(c.Args) && !only:
			fit := c.Fit(c.Args[i], p.Type)
			if c.isCString(i) {
				fit = fitCString(fit, p.Type)
			}
			if fit == FitsNot {
				return 0
			}
			score += fit
		}
	}
	return score
}

func (c *Call) isCString(arg int) bool {
	if isCStringSyntax(c.written(arg)) {
		_, isText := c.Look(c.Args[arg]).(value.String)
		return (isText || c.written(arg).Is("call_expression") && IsUnknown(c.Args[arg])) && !IsRef(c.Args[arg])
	}
	return DeclaredType(c.Args[arg]).Name == "char*"
}

func isCStringSyntax(n *node) bool {
	if n.Is("conditional_expression") {
		return isCStringSyntax(n.Field("consequence")) && isCStringSyntax(n.Field("alternative"))
	}
	if method := n.Field("function").Field("field"); method != nil {
		return method.Text == "c_str" || method.Text == "data"
	}
	return n.Is("concatenated_string") || n.Is("string_literal") && strings.HasSuffix(n.Text, `"`) || n.Is("pointer_expression")
}

// fitCString corrects a string's fit for a plain pointer, which would rather be a bool than a string class.
func fitCString(fit int, t *Type) int {
	switch {
	case t.Name == "char*":
		return FitsExactly
	case t.Kind == KindBool:
		return fitsByPromotion
	}
	return min(fit, fitsByConversion)
}
