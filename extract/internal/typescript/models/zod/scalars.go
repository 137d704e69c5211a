package zod

import (
	"cmp"
	_ "embed" // for patterns.txt
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"audit/extract/internal/eval/value"
)

// patterns has a line for each string format and each release that changed it:
// the format, the release, and its keywords. testdata/record.mjs writes it.
//
//go:embed patterns.txt
var patterns string

// A stringRule is what one check adds to the schema of a string. A part that it does not add is nil.
type stringRule struct {
	format, pattern, encoding value.Value
}

func formatRule(c check, release version) stringRule {
	name, ok := c.argument.(value.String)
	if !ok {
		return stringRule{pattern: c.argument}
	}
	var found string
	for line := range strings.Lines(patterns) {
		if rest, ok := strings.CutPrefix(line, name.Text+"\t"); ok {
			label, keywords, _ := strings.Cut(rest, "\t")
			if since := parseVersion(label); since < zod4 == (release < zod4) && (found == "" || since <= release) {
				found = keywords
			}
		}
	}
	var keywords map[string]string
	if json.Unmarshal([]byte(found), &keywords) != nil {
		return stringRule{pattern: value.Unknownf(c.at, "the string format %s is not modelled", name.Text)}
	}
	keyword := func(key string) value.Value {
		if text, ok := keywords[key]; ok {
			return value.String{Text: text, At: c.at}
		}
		return nil
	}
	rule := stringRule{format: keyword("format"), pattern: keyword("pattern"), encoding: keyword("contentEncoding")}
	if pattern, ok := rule.pattern.(value.String); ok && c.length != nil && release >= 4_05_00 {
		rule.pattern = notA("number", c.length, c.at)
		if length, ok := c.length.(value.Number); ok {
			rule.pattern = value.String{Text: strings.Replace(pattern.Text, "{21}", fmt.Sprintf("{%v}", length.Float), 1), At: c.at}
		}
	}
	if release >= zod4 && c.ownPattern != nil {
		rule.pattern = c.ownPattern
	}
	return rule
}

// affixPattern returns the pattern for startsWith, endsWith or includes.
func affixPattern(c check, release version) value.Value {
	affix, ok := c.argument.(value.String)
	if !ok {
		return notA("string", c.argument, c.at)
	}
	// zod-to-json-schema escapes W and w by mistake.
	const plain3 = "ABCDEFGHIJKLMNOPQRSTUVXYZabcdefghijklmnopqrstuvxyz0123456789"
	var escaped strings.Builder
	for _, r := range affix.Text {
		if release < zod4 && !strings.ContainsRune(plain3, r) || release >= zod4 && strings.ContainsRune(`.*+?^${}()|[]\/`, r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	text, anything := escaped.String(), ""
	if release >= zod4 {
		anything = ".*"
	}
	switch c.name {
	case "starts_with":
		text = "^" + text + anything
	case "ends_with":
		text = anything + text + "$"
	}
	return value.String{Text: text, At: affix.At}
}

// narrow sets a bound, unless the present one is tighter. Sign is 1 for a lower bound and -1 for an upper one.
func (l *library) narrow(n node, key string, bound value.Value, sign float64) {
	old := n.get(key)
	if old == nil {
		n.set(key, bound)
		return
	}
	n.set(key, l.either(old, func(old value.Value) value.Value {
		return l.either(bound, func(bound value.Value) value.Value {
			a, oldKnown := old.(value.Number)
			b, known := bound.(value.Number)
			if !oldKnown || known && sign*a.Float >= sign*b.Float {
				return old
			}
			return bound
		})
	}))
}

// lengths writes the bounds on the length of a string or an array.
func (l *library) lengths(n node, s *Schema, least, most string) {
	for _, c := range s.checks {
		if c.name == "length" && s.release >= zod4 && s.release < 4_06_00 {
			n.set(least, c.argument).set(most, c.argument)
		}
		if c.name == "min" || c.name == "length" {
			l.narrow(n, least, c.argument, 1)
		}
		if c.name == "max" || c.name == "length" {
			l.narrow(n, most, c.argument, -1)
		}
	}
}

// oneOrMany sets a keyword, or with several values a list of schemas that each have one.
func (l *library) oneOrMany(n node, key, combinator string, values []value.Value, start func() node) {
	switch {
	case len(values) == 1:
		n.set(key, values[0])
	case len(values) > 1:
		n.set(combinator, l.array(mapList(listOf(n.At, values...), func(_ int, v value.Value) value.Value {
			return start().set(key, v).Object
		})))
	}
}

func ruleOf(c check, release version) stringRule {
	switch c.name {
	case "format":
		return formatRule(c, release)
	case "regex":
		return stringRule{pattern: c.argument}
	case "starts_with", "ends_with", "includes":
		return stringRule{pattern: affixPattern(c, release)}
	case "ip":
		return stringRule{format: c.argument}
	}
	return stringRule{}
}

func (c *converter3) string(s *Schema) value.Value {
	n := c.typed("string", s.at)
	c.lengths(n, s, "minLength", "maxLength")
	var formats, patterns []value.Value
	for _, check := range s.checks {
		rule := ruleOf(check, s.release)
		if pattern, ok := rule.pattern.(value.String); ok && check.name != "regex" && c.differsWhenOld(check, pattern.Text) {
			rule.pattern = value.Unknownf(check.at, "this pattern is not modelled for zod-to-json-schema %s", c.release)
		}
		if rule.format != nil {
			formats = append(formats, rule.format)
		}
		if rule.pattern != nil {
			patterns = append(patterns, rule.pattern)
		}
		n.set("contentEncoding", rule.encoding)
	}
	empty := func() node { return c.node(s.at) }
	c.oneOrMany(n, "format", "anyOf", formats, empty)
	c.oneOrMany(n, "pattern", "allOf", patterns, empty)
	return n.Object
}

func (c *converter3) differsWhenOld(of check, pattern string) bool {
	if of.name == "format" {
		return c.release < 3_23_00
	}
	return c.release < 3_24_00 && strings.ContainsAny(pattern, "wW")
}

func (c *converter4) string(s *Schema) value.Value {
	n := c.typed("string", s.at)
	c.lengths(n, s, "minLength", "maxLength")
	var format value.Value
	var patterns []value.Value
	for _, check := range s.checks {
		rule := ruleOf(check, s.release)
		switch {
		case check.name == "format" || check.name == "regex":
			format = rule.format
		case rule.pattern != nil && s.release >= 4_06_00:
			format = value.String{Text: check.name, At: check.at}
		}
		if rule.pattern != nil {
			patterns = append(patterns, rule.pattern)
		}
		n.set("contentEncoding", rule.encoding)
	}
	c.oneOrMany(n.set("format", format), "pattern", "allOf", patterns, func() node {
		if c.draft7 {
			return c.typed("string", s.at)
		}
		return c.node(s.at)
	})
	return n.Object
}

const maxSafeInteger = 1<<53 - 1

func (c *converter3) number(s *Schema) value.Value {
	n := c.typed("number", s.at)
	if s.kind == kindBigInt {
		n.text("type", "integer").text("format", "int64")
	}
	for _, check := range s.checks {
		switch check.name {
		case "int":
			n.text("type", "integer")
		case "safe":
			n.number("minimum", -maxSafeInteger).number("maximum", maxSafeInteger)
		case "exclusiveMinimum", "exclusiveMaximum":
			if c.target != "jsonSchema7" {
				n.flag(check.name, true).set(strings.ToLower(strings.TrimPrefix(check.name, "exclusive")), check.argument)
				break
			}
			fallthrough
		case "minimum", "maximum", "multipleOf":
			n.set(check.name, check.argument)
		}
	}
	return n.Object
}

// numberRange returns the bounds of one of zod 4's number formats.
func numberRange(format string) (least, most float64, ok bool) {
	switch format {
	case "int", "safe":
		return -maxSafeInteger, maxSafeInteger, true
	case "int32":
		return math.MinInt32, math.MaxInt32, true
	case "uint32":
		return 0, math.MaxUint32, true
	case "float32":
		return -math.MaxFloat32, math.MaxFloat32, true
	case "float64":
		return -math.MaxFloat64, math.MaxFloat64, true
	}
	return 0, 0, false
}

func (c *converter4) number(s *Schema) value.Value {
	n := c.typed("number", s.at)
	var divisors []value.Value
	for _, check := range s.checks {
		if bound, ok := check.argument.(value.Number); ok && math.IsInf(bound.Float, 0) && s.release < 4_06_00 {
			continue
		}
		switch check.name {
		case "minimum", "exclusiveMinimum":
			c.narrow(n, check.name, check.argument, 1)
		case "maximum", "exclusiveMaximum":
			c.narrow(n, check.name, check.argument, -1)
		case "multipleOf":
			divisors = append(divisors, check.argument)
		}
		if least, most, ok := numberRange(check.name); ok {
			if !strings.HasPrefix(check.name, "float") {
				n.text("type", "integer")
			}
			if s.release < 4_06_00 { // these forget the bounds before a format
				n.remove("minimum")
				n.remove("maximum")
			}
			c.narrow(n, "minimum", value.Number{Float: least, At: check.at}, 1)
			c.narrow(n, "maximum", value.Number{Float: most, At: check.at}, -1)
		}
	}
	keepTighter(n, "minimum", "exclusiveMinimum", 1)
	keepTighter(n, "maximum", "exclusiveMaximum", -1)
	if len(divisors) > 0 {
		n.set("multipleOf", divisors[0])
	}
	if len(divisors) > 1 && s.release >= 4_06_00 {
		n.set("allOf", c.array(mapList(listOf(s.at, divisors[1:]...), func(_ int, v value.Value) value.Value {
			return c.node(s.at).set("multipleOf", v).Object
		})))
	}
	return n.Object
}

// keepTighter drops the one of two bounds that the other implies.
func keepTighter(n node, inclusive, exclusive string, sign float64) {
	a, b := n.get(inclusive), n.get(exclusive)
	if a == nil || b == nil {
		return
	}
	x, _ := a.(value.Number)
	y, _ := b.(value.Number)
	switch unknown := cmp.Or(value.UnknownOf(a), value.UnknownOf(b)); {
	case unknown != nil:
		n.set(inclusive, unknown).set(exclusive, unknown)
	case sign*y.Float >= sign*x.Float:
		n.remove(inclusive)
	default:
		n.remove(exclusive)
	}
}
