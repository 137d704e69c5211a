package zod

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/source"
)

// In zod 3 a key is optional when its schema can parse undefined, so a preprocess function,
// a refinement or a faulty default can decide it. The model runs that parse. Its result is the
// parsed value, which may be unknown, or a failure, or undecided.

// A failure is a parse that rejects its input, or throws.
type failure struct {
	// A schema whose parse throws counts as optional.
	threw bool
}

// Span implements value.Value.
func (failure) Span() source.Span { return source.Span{} }

// undecided is a parse that may have passed or failed.
type undecided struct{ *value.Unknown }

// optional3 answers with a boolean, an unknown, or a choice of those.
func (w *writer) optional3(part value.Value) value.Value {
	return w.accepted(w.parse(part, value.Undefined{}))
}

func (w *writer) accepted(result value.Value) value.Value {
	return w.either(result, func(result value.Value) value.Value {
		switch result := result.(type) {
		case failure:
			return value.Bool{True: result.threw}
		case undecided:
			return result.Unknown
		}
		return value.Bool{True: true}
	})
}

// some answers whether a test holds for any item of a list. It may be known to fail for the unknown items.
func (w *writer) some(parts list, test func(value.Value) value.Value, failsForRest bool) value.Value {
	var answer value.Value = value.Bool{}
	for _, item := range parts.items {
		switch one := test(item.Value); {
		case always(one, true) && item.If == nil:
			return one
		case !always(one, false):
			answer = w.heap.Either(answer, one, cmp.Or(item.If, value.UnknownOf(one)))
		}
	}
	if parts.rest != nil && !failsForRest {
		return parts.rest
	}
	return answer
}

func (w *writer) parse(part, input value.Value) value.Value {
	return w.either(part, func(part value.Value) value.Value {
		s, ok := part.(*Schema)
		if !ok {
			if isUndefined(part) {
				return failure{}
			}
			return undecided{notA("schema", part, input.Span())}
		}
		var result value.Value
		if unknown, ok := w.each(s, s.at, func(s *Schema) value.Value {
			result = w.either(input, func(input value.Value) value.Value { return w.parseOne(s, input) })
			for _, c := range s.checks { // zod 4 keeps refinements here
				if c.name == "refine" || c.name == "superRefine" {
					result = w.then(result, func(v value.Value) value.Value { return w.refine(c, v) })
				}
			}
			return s
		}).(*value.Unknown); ok {
			return undecided{unknown}
		}
		return result
	})
}

// parseGiven parses a default, or a part of one. If that is not known, the compiler has still checked
// its type, so only a limit can reject it. A bare environment variable may well be undefined.
func (w *writer) parseGiven(part, input value.Value) value.Value {
	return w.either(input, func(option value.Value) value.Value {
		unknown, isUnknown := option.(*value.Unknown)
		if isUnknown && !hasLimits(part) && (!unknown.IsSetting || option != input) {
			return option
		}
		return w.parse(part, option)
	})
}

func hasLimits(part value.Value) bool {
	return slices.ContainsFunc(value.Options(part), func(option value.Value) bool {
		s, ok := option.(*Schema)
		return ok && (len(s.checks) > 0 || s.kind == kindEffects || s.kind == kindPipe || s.inner != nil && hasLimits(s.inner))
	})
}

// mayFail turns an undecided parse of a default into one that passes on a condition, which is what it is to a client.
func (w *writer) mayFail(result, passed value.Value) value.Value {
	return w.either(result, func(result value.Value) value.Value {
		if open, ok := result.(undecided); ok {
			return w.heap.Either(passed, failure{}, open.Unknown)
		}
		return result
	})
}

// then goes on with the values that passed.
func (w *writer) then(parsed value.Value, next func(value.Value) value.Value) value.Value {
	return w.either(parsed, func(v value.Value) value.Value {
		switch v.(type) {
		case failure, undecided:
			return v
		}
		return next(v)
	})
}

func (w *writer) parseOne(s *Schema, input value.Value) value.Value {
	switch s.kind {
	case kindAny, kindUnknown:
		return input
	case kindCatch:
		return w.resolve(s)
	case kindDefault, kindPrefault:
		if !isUndefined(input) {
			break
		}
		given := w.resolve(s)
		if s.kind == kindDefault && s.release >= zod4 {
			return given
		}
		return w.mayFail(w.parseGiven(s.inner, given), given)
	case kindNonOptional:
		return w.then(w.parse(s.inner, input), func(v value.Value) value.Value { return verdict(value.Bool{True: !isUndefined(v)}, v) })
	case kindTransform:
		return w.run(s.argument, input, s.at)
	case kindArray, kindTuple:
		return w.parseList(s, input)
	case kindObject, kindRecord:
		return w.parseObject(s, input)
	case kindOptional, kindNullable:
		if _, null := input.(value.Null); s.kind == kindOptional && isUndefined(input) || s.kind == kindNullable && null {
			return input
		}
	case kindLazy:
		return w.parse(w.resolve(s), input)
	case kindPipe:
		return w.then(w.parse(s.inner, input), func(v value.Value) value.Value { return w.parse(s.other, v) })
	case kindIntersection:
		return w.then(w.parse(s.inner, input), func(value.Value) value.Value { return w.parse(s.other, input) })
	case kindUnion:
		return w.parseUnion(s.members(), input)
	case kindEffects:
		return w.parseEffects(s, input)
	case kindBranded, kindReadonly:
	default:
		return w.parseScalar(s, input)
	}
	return w.parse(s.inner, input)
}

func verdict(answer, input value.Value) value.Value {
	switch {
	case always(answer, true):
		return input
	case always(answer, false):
		return failure{}
	}
	return undecided{value.UnknownOf(answer)}
}

func (w *writer) parseEffects(s *Schema, input value.Value) value.Value {
	if s.variant == "preprocess" {
		return w.then(w.run(s.argument, input, s.at), func(v value.Value) value.Value { return w.parse(s.inner, v) })
	}
	return w.then(w.parse(s.inner, input), func(v value.Value) value.Value {
		if s.variant == "transform" {
			return w.run(s.argument, v, s.at)
		}
		return w.refine(check{name: s.variant, argument: s.argument, at: s.at}, v)
	})
}

func (w *writer) refine(c check, input value.Value) value.Value {
	result := w.then(w.run(c.argument, input, c.at), func(result value.Value) value.Value {
		if c.name == "refine" {
			return verdict(truth(result), input)
		}
		return input
	})
	if isUndefined(input) {
		return result
	}
	return w.mayFail(result, input)
}

// run calls the function of an effect, which may report an issue through its context.
func (w *writer) run(function, input value.Value, at source.Span) value.Value {
	return cmp.Or[value.Value](w.try(interp.Func(func(c *call) value.Value {
		reported := w.heap.NewCell(value.Bool{})
		context := w.node(at).set("addIssue", interp.Func(func(c *call) value.Value {
			reported.Set(w.heap, value.Bool{True: true})
			return c.Undefined()
		}))
		result := w.m.Call(c.At, function, nil, input, context.Object)
		switch unknown := cmp.Or(value.UnknownOf(reported.Get()), context.Escaped()); {
		case unknown != nil:
			return undecided{unknown}
		case always(reported.Get(), true):
			return failure{}
		}
		if _, async := result.(*interp.Promise); async {
			return failure{threw: true} // as it does in a parse that cannot wait
		}
		return result
	}), at), failure{threw: true})
}

func truth(v value.Value) value.Value {
	truth, unknown := interp.Truth(v)
	if unknown != nil {
		return unknown
	}
	return value.Bool{True: truth}
}
