package cpp

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
)

// overloaded calls the overload that fits the arguments best.
func (c *call) overloaded(functions []*function) value.Value {
	best := c.bestOf(functions)
	if len(best) == 0 {
		return c.giveUp(value.Unknownf(c.at, "no overload of %s fits these arguments; check that this call compiles", c.name))
	}
	if len(best) > 1 {
		if i := slices.IndexFunc(c.args, func(arg value.Value) bool { return isUnknown(c.load(arg)) && !isTyped(arg) }); i >= 0 {
			return c.Fork(unknownOf(c.load(c.args[i]), c.at), len(best), func(i int) value.Value { return c.runDefinition(best[i]) })
		}
	}
	return c.runDefinition(slices.MaxFunc(best, func(a, b *function) int { return c.namesakes(a) - c.namesakes(b) }))
}

// namesakes counts the parameters that have their argument's very type. It decides
// between types that values do not tell apart, such as float and double, or FName and FString.
func (c *call) namesakes(fn *function) (count int) {
	for i, p := range fn.params[:min(len(fn.params), len(c.args))] {
		if commonName(p.typ.name) == commonName(c.typeNameOf(i)) {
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

func (c *call) typeNameOf(arg int) string {
	written := c.written(arg)
	switch {
	case declaredType(c.args[arg]).name != "":
		return declaredType(c.args[arg]).name
	case written.Is("cast_expression"):
		return c.described(written.Field("type")).name
	case written.Is("call_expression"):
		callee := nameOf(written.Field("function"))
		if callee.last == "static_cast" {
			return c.described(callee.arguments.Last()).name
		} else if libraryKind(callee.last) != kindForeign {
			return callee.last
		}
	}
	switch c.peek(c.args[arg]).(type) {
	case braces:
		return "initializer_list"
	case integer:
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
func (c *call) written(arg int) *node {
	if written := c.syntax.Children(); len(written) == len(c.args) {
		return written[arg]
	}
	return nil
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
	return c.Fork(undecided(fn.decl.Branch.Group), len(all), func(i int) value.Value { return c.run(all[i]) })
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
	if isCStringSyntax(c.written(arg)) {
		_, isText := c.peek(c.args[arg]).(value.String)
		return (isText || c.written(arg).Is("call_expression") && isUnknown(c.args[arg])) && !isRef(c.args[arg])
	}
	return declaredType(c.args[arg]).name == "char*"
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
func fitCString(fit int, t *ctype) int {
	switch {
	case t.name == "char*":
		return fitsExactly
	case t.kind == kindBool:
		return fitsByPromotion
	}
	return min(fit, fitsByConversion)
}
