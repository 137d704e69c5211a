package zod

import (
	"cmp"
	"strconv"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

func isFormat(name string) bool {
	return strings.HasPrefix(patterns, name+"\t") || strings.Contains(patterns, "\n"+name+"\t")
}

// formatChecks returns the checks of a string format, given the options of its call.
func formatChecks(name string, c *call) []check {
	options := c.Arg(0)
	unknown := func(option string) []check {
		return []check{{name: "format", argument: value.Unknownf(c.At, "this `%s` of the string format %s is not modelled", option, name), at: c.At}}
	}
	if version := option(options, "version"); version != nil {
		text, ok := version.(value.String)
		if !ok {
			return unknown("version")
		}
		name += text.Text
	}
	if name == "datetime" {
		for _, flag := range []string{"offset", "local"} {
			switch on := option(options, flag); {
			case always(on, true):
				name += "+" + flag
			case on != nil && !always(on, false):
				return unknown(flag)
			}
		}
	}
	format := check{name: "format", argument: value.String{Text: name}, at: c.At}
	for _, key := range []string{"precision", "pattern"} {
		if option(options, key) != nil {
			format.ownPattern = value.Unknownf(c.At, "the `%s` of the string format %s is not modelled", key, name)
		}
	}
	if name == "nanoid" {
		format.length = option(options, "length")
	}
	return []check{format}
}

// patternOf returns the source of a regular expression, which has each slash escaped.
func patternOf(v value.Value, c *call) value.Value {
	pattern, ok := v.(*interp.RegExp)
	if !ok {
		return notA("regular expression", v, c.At)
	}
	var text strings.Builder
	escaped, inClass := false, false
	for _, r := range pattern.Source {
		switch {
		case r == '\n' || r == '\r':
			text.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
			continue
		case escaped:
		case r == '[' || r == ']':
			inClass = r == '['
		case r == '/' && !inClass:
			text.WriteByte('\\')
		}
		escaped = r == '\\' && !escaped
		text.WriteRune(r)
	}
	return value.String{Text: cmp.Or(text.String(), "(?:)"), At: pattern.At}
}

// stringChecks returns the checks that a method of a string schema adds, or nil.
func (l *library) stringChecks(name string, c *call) []check {
	one := func(name string, argument value.Value) []check {
		return []check{{name: name, argument: argument, at: c.At}}
	}
	switch name {
	case "regex":
		pattern := l.distribute(c, 0, func(v value.Value) value.Value { return patternOf(v, c) })
		return []check{{name: name, argument: pattern, regExp: c.Arg(0), at: c.At}}
	case "startsWith", "endsWith":
		return one(strings.TrimSuffix(name, "With")+"_with", c.Arg(0))
	case "includes":
		if option(c.Arg(1), "position") != nil {
			return one(name, value.Unknownf(c.At, "the `position` of includes is not modelled"))
		}
		return one(name, c.Arg(0))
	case "trim", "toLowerCase", "toUpperCase", "normalize", "slugify":
		return one(name, nil)
	case "ip":
		switch version := option(c.Arg(0), "version").(type) {
		case nil:
			return append(one(name, value.String{Text: "ipv4"}), one(name, value.String{Text: "ipv6"})...)
		case value.String:
			return one(name, value.String{Text: "ip" + version.Text})
		default:
			return one(name, notA("string", version, c.At))
		}
	}
	if isFormat(name) {
		return formatChecks(name, c)
	}
	return nil
}

func sizeChecks(name string, c *call) []check {
	switch name {
	case "min", "max", "length":
		return []check{{name: name, argument: c.Arg(0), at: c.At}}
	case "minLength", "maxLength", "minSize", "maxSize":
		return sizeChecks(name[:3], c)
	case "size":
		return sizeChecks("length", c)
	case "nonempty":
		return []check{{name: "min", argument: value.Number{Float: 1, At: c.At}, at: c.At}}
	}
	return nil
}

func numberChecks(name string, c *call) []check {
	bound := c.Arg(0)
	switch name {
	case "positive", "negative", "nonnegative", "nonpositive":
		bound = value.Number{At: c.At}
	}
	switch name {
	case "min", "gte", "minimum", "nonnegative":
		name = "minimum"
	case "max", "lte", "maximum", "nonpositive":
		name = "maximum"
	case "gt", "positive":
		name = "exclusiveMinimum"
	case "lt", "negative":
		name = "exclusiveMaximum"
	case "multipleOf", "step":
		name = "multipleOf"
	case "int", "safe", "finite":
	default:
		return nil
	}
	return []check{{name: name, argument: bound, at: c.At}}
}

// checksOf returns the checks that a method of a schema adds, or nil.
func (l *library) checksOf(s *Schema, name string, c *call) []check {
	switch s.kind {
	case kindNumber, kindBigInt, kindDate:
		return numberChecks(name, c)
	case kindString:
		if checks := l.stringChecks(name, c); checks != nil {
			return checks
		}
		fallthrough
	case kindArray, kindSet:
		return sizeChecks(name, c)
	}
	return nil
}

// checkValue returns a check as zod/mini spells it, such as z.minLength(1), or nil.
func (l *library) checkValue(name string, c *call) value.Value {
	switch name {
	case "refine", "superRefine", "check", "overwrite", "describe", "meta":
		return &check{name: name, argument: c.Arg(0), at: c.At}
	}
	for _, checks := range [][]check{numberChecks(name, c), sizeChecks(name, c), l.stringChecks(name, c)} {
		if checks != nil {
			return &checks[0]
		}
	}
	return nil
}

// applyChecks is the method check.
func (l *library) applyChecks(s *Schema, c *call) value.Value {
	for _, arg := range c.Args {
		added, ok := arg.(*check)
		switch {
		case isFunction(arg):
			s = s.with()
		case !ok:
			return notA("check", arg, c.At)
		case added.name == "describe":
			s = s.describe(added.argument, added.at)
		case added.name == "meta":
			s = withMeta(s, added.argument, added.at)
		default:
			s = s.with(*added)
		}
	}
	return s
}
