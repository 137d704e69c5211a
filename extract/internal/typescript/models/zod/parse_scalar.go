package zod

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

// parseScalar parses with a schema that holds no other.
func (w *writer) parseScalar(s *Schema, input value.Value) value.Value {
	if s.variant == "coerce" {
		switch s.kind {
		case kindString:
			input = w.m.ToString(input, s.at)
		case kindNumber:
			input = w.m.ToNumber(input, s.at)
		case kindBoolean:
			return truth(input)
		}
	}
	if unknown := value.UnknownOf(input); unknown != nil {
		return undecided{unknown}
	}
	switch s.kind {
	case kindUndefined, kindVoid:
		return verdict(value.Bool{True: isUndefined(input)}, input)
	case kindString, kindNumber, kindBoolean, kindNull:
		if number, ok := input.(value.Number); typeName(input) != string(s.kind) || ok && math.IsNaN(number.Float) {
			return failure{}
		}
		return w.runChecks(s, input)
	case kindEnum, kindNativeEnum, kindLiteral:
		members := s.members()
		return verdict(w.some(members, func(member value.Value) value.Value {
			if unknown := value.UnknownOf(member); unknown != nil && !isUndefined(input) {
				return unknown
			}
			return value.Bool{True: value.Same(member, input)}
		}, isUndefined(input)), input)
	case kindNever:
		return failure{}
	}
	if s.kind != kindCustom && (isUndefined(input) || typeName(input) != "" && s.variant != "coerce") {
		return failure{}
	}
	return undecided{value.Unknownf(s.at, "whether a %s schema takes this value is not modelled", s.kind)}
}

// runChecks applies a schema's checks to a string, a number or an array.
func (w *writer) runChecks(s *Schema, input value.Value) value.Value {
	var unsettled value.Value
	for _, c := range s.checks {
		if c.argument == nil && s.kind == kindString { // trim and the like
			input = w.m.Call(c.at, w.m.Get(input, value.String{Text: c.name, At: c.at}), input)
			continue
		}
		switch answer := w.passes(c, input); {
		case always(answer, false):
			return failure{}
		case !always(answer, true):
			unsettled = answer
		}
	}
	if unsettled != nil {
		return verdict(unsettled, input)
	}
	return input
}

func (w *writer) passes(c check, input value.Value) value.Value {
	invoke := func(receiver value.Value, method string, argument value.Value) value.Value {
		return w.m.Each(receiver, func(receiver value.Value) value.Value {
			return w.m.Call(c.at, w.m.Get(receiver, value.String{Text: method, At: c.at}), receiver, argument)
		})
	}
	var size float64
	switch input := input.(type) {
	case value.Number:
		size = input.Float
	case *value.Array:
		size = float64(len(input.Items()))
	case value.String:
		size = float64(interp.Length(input.Text))
		switch c.name {
		case "regex":
			return invoke(c.regExp, "test", input)
		case "starts_with", "ends_with", "includes":
			return invoke(input, strings.Replace(c.name, "_with", "With", 1), c.argument)
		case "format", "ip":
			return hasFormat(c, input.Text)
		}
	default:
		return notA("value", input, c.at)
	}
	switch c.name {
	case "int":
		return value.Bool{True: size == math.Trunc(size) && !math.IsInf(size, 0)}
	case "finite":
		return value.Bool{True: !math.IsInf(size, 0)}
	case "safe":
		return value.Bool{True: math.Abs(size) <= maxSafeInteger}
	case "refine", "superRefine", "overwrite":
		return value.Bool{True: true} // parse runs these
	}
	bound, ok := c.argument.(value.Number)
	if !ok {
		return notA("number", c.argument, c.at)
	}
	const tolerance = 1e-9 // zod compares the decimal digits
	return value.Bool{True: map[string]bool{
		"min": size >= bound.Float, "minimum": size >= bound.Float, "exclusiveMinimum": size > bound.Float,
		"max": size <= bound.Float, "maximum": size <= bound.Float, "exclusiveMaximum": size < bound.Float,
		"length": size == bound.Float, "multipleOf": math.Abs(math.Remainder(size/bound.Float, 1)) < tolerance,
	}[c.name]}
}

// hasFormat decides the clear cases of the common formats.
func hasFormat(c check, text string) value.Value {
	format, _ := c.argument.(value.String)
	name, _, _ := strings.Cut(format.Text, "+")
	matches := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(text) }
	parses := func(layout string) bool {
		_, err := time.Parse(layout, text)
		return err == nil && c.ownPattern == nil
	}
	switch {
	case name == "uuid":
		return value.Bool{True: matches(`^(?i)[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$`)}
	case name == "date":
		return value.Bool{True: parses(time.DateOnly)}
	case name == "url" && matches(`^[a-z]+://(localhost|127\.0\.0\.1|([a-z\d-]+\.)+[a-z]+)(:\d{1,4})?(/|$)`),
		name == "email" && matches(`^(?i)\w+([.+-]\w+)*@([a-z\d][a-z\d-]*\.)+[a-z]{2,}$`),
		name == "datetime" && parses("2006-01-02T15:04:05Z"):
		return value.Bool{True: true}
	case text == "" && !strings.HasPrefix(name, "base64"),
		name == "email" && !strings.Contains(text, "@"),
		slices.Contains([]string{"url", "datetime", "time"}, name) && !strings.Contains(text, ":"),
		c.name == "ip" && !strings.ContainsAny(text, ".:"):
		return value.Bool{}
	}
	return value.Unknownf(c.at, "whether %q has this string format is not modelled", text)
}
