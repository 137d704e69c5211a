package zod

import (
	"cmp"
	"math"
	"regexp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/source"
)

// In zod 3 a key is optional when its schema can parse undefined, so a
// preprocess function, a refinement or a faulty default has a say. The model
// runs that parse. It gives the parsed value, an unknown, or one of these.
type outcome struct {
	// A schema whose parse throws counts as optional.
	threw bool
}

// Span implements value.Value.
func (outcome) Span() source.Span { return source.Span{} }

// unsure is the outcome of a parse that may have passed or failed. A plain unknown is a value that passed.
type unsure struct{ *value.Unknown }

// optional3 answers with a boolean, an unknown, or a choice of those.
func (w *writer) optional3(part value.Value) value.Value {
	return w.accepts(part, value.Undefined{})
}

func (w *writer) accepts(part, input value.Value) value.Value {
	return w.either(w.parse(part, input), func(result value.Value) value.Value {
		switch result := result.(type) {
		case outcome:
			return value.Bool{True: result.threw}
		case unsure:
			return result.Unknown
		}
		return value.Bool{True: true}
	})
}

// some answers whether a test holds for any item of a list.
func (w *writer) some(parts list, test func(value.Value) value.Value) value.Value {
	var answer value.Value = value.Bool{}
	for _, item := range parts.items {
		switch one := test(item.Value); {
		case always(one, true) && item.If == nil:
			return one
		case !always(one, false):
			answer = w.heap.Either(answer, one, cmp.Or(item.If, value.UnknownOf(one)))
		}
	}
	if parts.rest != nil {
		return parts.rest
	}
	return answer
}

func (w *writer) parse(part, input value.Value) value.Value {
	return w.either(part, func(part value.Value) value.Value {
		s, ok := part.(*Schema)
		if !ok {
			if isUndefined(part) {
				return outcome{}
			}
			return unsure{notA("schema", part, input.Span())}
		}
		var result value.Value
		if doubt, ok := w.each(s, s.at, func(s *Schema) value.Value {
			result = w.either(input, func(input value.Value) value.Value { return w.parseOne(s, input) })
			return s
		}).(*value.Unknown); ok {
			return unsure{doubt}
		}
		return result
	})
}

// then goes on with the values that passed.
func (w *writer) then(parsed value.Value, next func(value.Value) value.Value) value.Value {
	return w.either(parsed, func(v value.Value) value.Value {
		switch v.(type) {
		case outcome, unsure:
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
		// A default that is not known is taken to be valid.
		return w.either(w.parse(s.inner, w.resolve(s)), func(v value.Value) value.Value {
			if doubt, ok := v.(unsure); ok {
				return doubt.Unknown
			}
			return v
		})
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
		if s.variant == "discriminatedUnion" {
			return verdict(fits(&Schema{kind: kindObject}, input), input)
		}
		return w.either(w.some(s.list, func(part value.Value) value.Value { return w.accepts(part, input) }),
			func(answer value.Value) value.Value { return verdict(answer, input) })
	case kindEffects:
		return w.parseEffects(s, input)
	case kindBranded, kindReadonly:
	default:
		return verdict(fits(s, input), input)
	}
	return w.parse(s.inner, input)
}

func verdict(answer, input value.Value) value.Value {
	switch {
	case always(answer, true):
		return input
	case always(answer, false):
		return outcome{}
	}
	return unsure{value.UnknownOf(answer)}
}

func (w *writer) parseEffects(s *Schema, input value.Value) value.Value {
	if s.variant == "preprocess" {
		return w.then(w.run(s, input), func(v value.Value) value.Value { return w.parse(s.inner, v) })
	}
	return w.then(w.parse(s.inner, input), func(v value.Value) value.Value {
		if s.variant != "transform" && !isUndefined(v) {
			return v // a default is taken to pass its own refinement
		}
		return w.then(w.run(s, v), func(result value.Value) value.Value {
			switch s.variant {
			case "transform":
				return result
			case "refine":
				return verdict(truth(result), v)
			}
			return v
		})
	})
}

// run calls the function of an effect, which may report an issue through its context.
func (w *writer) run(s *Schema, input value.Value) value.Value {
	return cmp.Or[value.Value](w.try(interp.Func(func(c *call) value.Value {
		reported := w.heap.NewCell(value.Bool{})
		context := w.node(s.at).set("addIssue", interp.Func(func(c *call) value.Value {
			reported.Set(w.heap, value.Bool{True: true})
			return c.Undefined()
		}))
		result := w.m.Call(c.At, s.argument, nil, input, context.Object)
		switch doubt := cmp.Or(value.UnknownOf(reported.Get()), context.Escaped()); {
		case doubt != nil:
			return unsure{doubt}
		case always(reported.Get(), true):
			return outcome{}
		}
		if _, async := result.(*interp.Promise); async {
			return outcome{threw: true} // as it does in a parse that cannot wait
		}
		return result
	}), s.at), outcome{threw: true})
}

func truth(v value.Value) value.Value {
	truth, doubt := interp.Truth(v)
	if doubt != nil {
		return doubt
	}
	return value.Bool{True: truth}
}

// fits answers whether a value has the type of a schema and lies within its bounds.
// Patterns, formats and the parts of a container are taken to fit.
func fits(s *Schema, input value.Value) value.Value {
	if unknown, ok := input.(*value.Unknown); ok {
		return unknown
	}
	if s.variant == "coerce" {
		switch {
		case !isUndefined(input), s.kind == kindBoolean:
			return value.Bool{True: true}
		case s.kind == kindString:
			formatted := slices.ContainsFunc(s.checks, func(c check) bool { return c.name == "format" })
			if i := slices.IndexFunc(s.checks, func(c check) bool { return ruleOf(c, s.release).pattern != nil }); i >= 0 && !formatted {
				return matches(ruleOf(s.checks[i], s.release).pattern, "undefined", s.checks[i].at)
			}
			return value.Bool{True: !formatted && withinBounds(s, value.String{Text: "undefined"})}
		}
	}
	switch s.kind {
	case kindUndefined, kindVoid:
		return value.Bool{True: isUndefined(input)}
	case kindString, kindNumber, kindBoolean, kindNull:
		return value.Bool{True: typeName(input) == string(s.kind) && withinBounds(s, input)}
	case kindEnum, kindNativeEnum, kindLiteral:
		open := s.list.rest != nil || slices.ContainsFunc(s.list.items, func(item value.Item) bool { return value.UnknownOf(item.Value) != nil })
		return value.Bool{True: s.list.has(input) || open && !isUndefined(input)}
	case kindNever:
		return value.Bool{}
	}
	return value.Bool{True: !isUndefined(input) && typeName(input) == "" && withinBounds(s, input)}
}

func matches(pattern value.Value, text string, at source.Span) value.Value {
	if source, ok := pattern.(value.String); ok {
		if matched, err := regexp.MatchString(source.Text, text); err == nil {
			return value.Bool{True: matched}
		}
	}
	return value.Unknownf(at, "whether the key is optional depends on this pattern")
}

func withinBounds(s *Schema, input value.Value) bool {
	var size float64
	switch input := input.(type) {
	case value.Number:
		size = input.Float
	case value.String:
		size = float64(interp.Length(input.Text))
	case *value.Array:
		if input.Inexact() != nil {
			return true
		}
		size = float64(len(input.Items()))
	default:
		return true
	}
	return !math.IsNaN(size) && !slices.ContainsFunc(s.checks, func(c check) bool { return c.rejects(size) })
}

func (c check) rejects(size float64) bool {
	bound, ok := c.argument.(value.Number)
	switch {
	case c.name == "int":
		return size != math.Trunc(size)
	case c.name == "format":
		return size == 0 && !value.Same(c.argument, value.String{Text: "base64"})
	case !ok:
		return false
	}
	switch c.name {
	case "min", "minimum":
		return size < bound.Float
	case "max", "maximum":
		return size > bound.Float
	case "exclusiveMinimum":
		return size <= bound.Float
	case "exclusiveMaximum":
		return size >= bound.Float
	}
	return c.name == "length" && size != bound.Float
}
