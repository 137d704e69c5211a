package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// A candidate is an overload, with how the object and each argument fit it.
type candidate struct {
	*Function
	matches []match
}

type match struct {
	fit
	param   *Type
	binding int
}

// overloaded calls the overload that fits the arguments best.
func (c *Call) overloaded(functions []*Function) value.Value {
	return c.withBest(functions, c.RunDefinition)
}

func (c *Call) withBest(functions []*Function, run func(*Function) value.Value) value.Value {
	best := c.BestOf(functions)
	switch len(best) {
	case 0:
		return c.GiveUp(value.Unknownf(c.At, "no overload of %s fits these arguments; check that this call compiles", c.Name))
	case 1:
		return run(best[0])
	}
	for _, arg := range c.Args {
		if unknown, ok := c.Look(arg).(*value.Unknown); ok && StaticType(arg).Kind <= KindForeign {
			return c.Fork(unknown, len(best), func(i int) value.Value { return run(best[i]) })
		}
	}
	return c.GiveUp(value.Unknownf(c.At, "it is not known which overload of %s is meant; cast the arguments, or rename one", c.Name))
}

// BestOf returns the overloads that no other is certain to beat. Code that compiles can call its only candidate.
func (c *Call) BestOf(functions []*Function) (best []*Function) {
	if len(functions) > 1 || len(functions) == 1 && !functions[0].takes(len(c.Args)) {
		functions = slices.DeleteFunc(slices.Clone(functions), func(fn *Function) bool { return !fn.takes(len(c.Args)) })
	}
	if len(functions) < 2 {
		return functions
	}
	candidates := c.viable(functions)
	for _, one := range candidates {
		if !slices.ContainsFunc(candidates, func(other candidate) bool { return other.beats(one) }) {
			best = append(best, one.Function)
		}
	}
	return best
}

// takes reports whether a function can be called with so many arguments.
func (fn *Function) takes(count int) bool {
	if count < len(fn.Params) {
		return fn.Params[count].Fallback != nil || fn.Params[count].isPack
	}
	return count == len(fn.Params) || fn.variadic
}

// viable returns the overloads that the call may mean.
func (c *Call) viable(functions []*Function) (candidates []candidate) {
	for _, fn := range functions {
		one := candidate{fn, []match{{certain(fitsExactly), AutoType, 1}}}
		if c.Self != nil && fn.Class != nil && !fn.Static && c.Name != fn.Class.Decl.Name {
			// Without a qualifier, a method takes a temporary as well.
			rvalue := fn.qualifier == "&&" || fn.qualifier == "" && c.Self.Moves && !fn.Constant
			self := &Type{Kind: KindClass, Reference: true, Constant: fn.Constant, rvalue: rvalue}
			one.matches[0].param, one.matches[0].binding = self, binding(c.Self, self, true)
		}
		for i, arg := range c.Args {
			m := match{certain(fitsExactly), AutoType, 1}
			if i < len(fn.Params) && !fn.Params[i].isPack {
				m.param = fn.Params[i].Type
				m.fit = c.fit(arg, m.param)
				m.binding = binding(arg, m.param, m.most == fitsExactly || m.param.Class != nil && m.most > fitsByConversion)
			}
			if fn.fault != nil || fn.Decl.Constrained {
				m.least = fitsNot
			}
			one.matches = append(one.matches, m)
		}
		if fn.takes(len(c.Args)) && !slices.ContainsFunc(one.matches, func(m match) bool { return m.most == fitsNot || m.binding == 0 }) {
			candidates = append(candidates, one)
		}
	}
	return candidates
}

// beats reports whether a candidate is certain to be no worse for any argument, and better for one.
func (a candidate) beats(b candidate) bool {
	isBetter := false
	for i, mine := range a.matches {
		theirs := b.matches[i]
		isAlike := mine.fit == theirs.fit &&
			(mine.least == mine.most || mine.param.Kind != KindAuto && mine.param.Plain().Signature() == theirs.param.Plain().Signature())
		switch {
		case isAlike && mine.param.Reference && theirs.param.Reference && mine.binding < theirs.binding:
			return false
		case isAlike:
			isBetter = isBetter || mine.param.Reference && theirs.param.Reference && mine.binding > theirs.binding
		case mine.least < theirs.most:
			return false
		default:
			isBetter = isBetter || mine.least > theirs.most
		}
	}
	return !a.Decl.Constrained && (isBetter || len(a.Decl.TypeParams) == 0 && len(b.Decl.TypeParams) > 0)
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
