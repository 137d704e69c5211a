package valueset

import (
	"fmt"
	"slices"

	"audit/internal/jsontree"
	"audit/internal/schema"
)

// A verdict is a truth of three values, for which min is "and" and max is "or".
type verdict uint8

const (
	no verdict = iota
	maybe
	yes
)

func verdictOf(truth bool) verdict {
	if truth {
		return yes
	}
	return no
}

func (v verdict) not() verdict { return yes - v }

// A validator tells whether a schema accepts a value. A library would not do:
// schemas may be partly unknown, and a refusal must be traced to its place.
type validator struct {
	*document
	// excused, if set, names the places that refuse nothing.
	excused func(Place) bool
}

func (d *document) accepts(node, value *jsontree.Node) verdict {
	return validator{document: d}.schema(node, value, "", 0)
}

func (v validator) excuses(place Place) bool { return v.excused != nil && v.excused(place) }

// at validates the value at a subject.
func (v validator) at(node, value *jsontree.Node, subject string) verdict {
	result := v.schema(node, value, subject, 0)
	if result != yes && v.excused != nil && slices.ContainsFunc(placesOf(subject, kindOf(value), value), v.excused) {
		return yes
	}
	return result
}

// placesOf returns the places that refuse a type, or one value of it, whatever the schema's shape.
func placesOf(subject string, kind schema.Types, value *jsontree.Node) []Place {
	places := []Place{typePlace(subject, kind), {Subject: subject, Keyword: Whole}}
	if value != nil {
		places = append(places, MemberPlace(subject, value))
	}
	return places
}

// schema validates in place. The depth counts the schemas that led here without entering the value.
func (v validator) schema(node, value *jsontree.Node, subject string, depth int) verdict {
	switch {
	case node == nil || node.Unknown != nil || depth > jsontree.MaxDepth || !v.spend():
		return maybe
	case isFalse(node):
		return verdictOf(v.excuses(keywordPlace(subject, "false")))
	case value.Is(jsontree.Null) && node.Get("nullable").IsTrue():
		return yes
	}
	result := yes
	for _, keyword := range node.Members {
		if one := v.keyword(node, keyword, value, subject, depth+1); one != yes && !v.excuses(keywordPlace(subject, keyword.Key)) {
			if result = min(result, one); result == no {
				break
			}
		}
	}
	return result
}

func (v validator) keyword(node *jsontree.Node, keyword jsontree.Member, value *jsontree.Node, subject string, depth int) verdict {
	operand := keyword.Value
	switch {
	case !asserts(keyword.Key) || schema.AppliesTo(keyword.Key)&kindOf(value) == 0:
		return yes
	case keyword.Key == "enum" && v.lists(operand, value):
		return yes
	case hasUnknown(keyword):
		return maybe
	case boundedKind(keyword.Key) != 0:
		return verdictOf(allowedBy(node, keyword).contains(sizeOf(value)))
	}
	switch keyword.Key {
	case "type":
		if types := schema.NamedTypes(operand); types&schema.Invalid == 0 {
			return verdictOf(types&kindOf(value) != 0)
		}
		return maybe
	case "enum":
		return verdictOf(!operand.Is(jsontree.Array))
	case "const":
		return verdictOf(jsontree.Equal(operand, value))
	case "multipleOf":
		factor, _ := operand.Float()
		return isMultiple(sizeOf(value).low, factor)
	case "pattern":
		return matches(operand.Str(), value.Text)
	case "format":
		return hasFormat(operand.Str(), value)
	case "$dynamicRef", "$recursiveRef":
		return maybe
	case "nullable", "if":
		return yes
	case "$ref", "allOf", "anyOf", "oneOf", "not", "then", "else":
		return v.combination(node, keyword, value, subject, depth)
	}
	if value.Is(jsontree.Array) {
		return v.array(node, keyword, value, subject)
	}
	return v.object(node, keyword, value, subject, depth)
}

func (v validator) combination(node *jsontree.Node, keyword jsontree.Member, value *jsontree.Node, subject string, depth int) verdict {
	lenient := func(sub *jsontree.Node) verdict { return v.schema(sub, value, subject, depth) }
	// Where accepting more can refuse more, nothing is excused.
	strict := func(sub *jsontree.Node) verdict { return validator{document: v.document}.schema(sub, value, "", depth) }
	operand := keyword.Value
	switch keyword.Key {
	case "$ref":
		return lenient(v.target(node))
	case "allOf":
		return all(operand.Items, lenient)
	case "anyOf":
		return some(operand.Items, lenient)
	case "oneOf":
		if passing := count(operand.Items, strict); passing.high > 0 {
			return passing.within(interval{1, 1})
		}
		return some(operand.Items, lenient)
	case "not":
		return strict(operand).not()
	}
	if node.Get("if") == nil {
		return yes
	}
	skipped := strict(node.Get("if"))
	if keyword.Key == "then" {
		skipped = skipped.not()
	}
	return max(skipped, strict(operand))
}

func all[T any](items []T, test func(T) verdict) verdict {
	result := yes
	for _, item := range items {
		if result = min(result, test(item)); result == no {
			break
		}
	}
	return result
}

func some[T any](items []T, test func(T) verdict) verdict {
	return all(items, func(item T) verdict { return test(item).not() }).not()
}

// count bounds how many items pass a test.
func count(items []*jsontree.Node, test func(*jsontree.Node) verdict) (passing interval) {
	for _, item := range items {
		switch test(item) {
		case yes:
			passing.low++
			passing.high++
		case maybe:
			passing.high++
		}
	}
	return passing
}

func (i interval) within(allowed interval) verdict {
	if allowed.intersect(i).isEmpty() {
		return no
	}
	return max(maybe, verdictOf(allowed.contains(i)))
}

// containsCounts returns how many elements must match a node's `contains`.
func containsCounts(node *jsontree.Node) interval {
	counts := interval{1, unbounded().high}
	if least, ok := node.Get("minContains").Float(); ok {
		counts.low = least
	}
	if most, ok := node.Get("maxContains").Float(); ok {
		counts.high = most
	}
	return counts
}

func itemSubject(subject string, index, tupleLength int) string {
	if index < tupleLength {
		return fmt.Sprintf("%s[%d]", subject, index)
	}
	return subject + "[]"
}

func (v validator) array(node *jsontree.Node, keyword jsontree.Member, value *jsontree.Node, subject string) verdict {
	result := yes
	switch keyword.Key {
	case "uniqueItems":
		distinct := map[string]bool{}
		for _, item := range value.Items {
			distinct[item.String()] = true
		}
		return verdictOf(!keyword.Value.IsTrue() || len(distinct) == len(value.Items))
	case "contains":
		return count(value.Items, func(item *jsontree.Node) verdict { return v.accepts(keyword.Value, item) }).within(containsCounts(node))
	case "items", "prefixItems", "additionalItems", "unevaluatedItems":
		for i, item := range value.Items {
			if sub := v.itemSchema(node, i); sub != nil {
				result = min(result, v.at(sub, item, itemSubject(subject, i, len(schema.Tuple(node).Elements()))))
			} else if keyword.Key == "unevaluatedItems" {
				result = min(result, max(maybe, v.accepts(keyword.Value, item)))
			}
		}
	}
	return result
}

func (v validator) object(node *jsontree.Node, keyword jsontree.Member, value *jsontree.Node, subject string, depth int) verdict {
	operand := keyword.Value
	switch keyword.Key {
	case "required":
		return all(operand.Items, func(name *jsontree.Node) verdict {
			return verdictOf(value.Get(name.Text) != nil || v.excuses(keywordPlace(subject+"."+name.Text, Missing)))
		})
	case "dependentRequired", "dependentSchemas", "dependencies":
		return all(operand.Members, func(dependency jsontree.Member) verdict {
			switch {
			case value.Get(dependency.Key) == nil:
				return yes
			case dependency.Value.Is(jsontree.Array):
				return verdictOf(every(dependency.Value.Items, func(name *jsontree.Node) bool { return value.Get(name.Text) != nil }))
			}
			return validator{document: v.document}.schema(dependency.Value, value, "", depth)
		})
	}
	return all(value.Members, func(member jsontree.Member) verdict {
		path := subject + "." + member.Key
		result := v.property(node, keyword, member, subject)
		if result != yes && v.excuses(keywordPlace(path, Undeclared)) {
			return yes
		}
		return result
	})
}

// property validates one property by one keyword of its object's schema.
func (v validator) property(node *jsontree.Node, keyword, member jsontree.Member, subject string) verdict {
	operand, path := keyword.Value, subject+"."+member.Key
	switch keyword.Key {
	case "propertyNames":
		return v.accepts(operand, jsontree.NewString(member.Key, member.At))
	case "properties":
		if sub := v.member(operand, member.Key); sub != nil {
			return v.at(sub, member.Value, path)
		}
		return yes
	case "patternProperties":
		return all(operand.Members, func(pattern jsontree.Member) verdict {
			return max(matches(pattern.Key, member.Key).not(), v.accepts(pattern.Value, member.Value))
		})
	}
	named := v.names(node, member.Key)
	if keyword.Key == "unevaluatedProperties" {
		named = max(named, verdictOf(node.Get("additionalProperties") != nil), some(v.inPlace(node), func(other *jsontree.Node) verdict {
			takesRest := other.Get("additionalProperties") != nil || other != node && other.Get("unevaluatedProperties") != nil || other.Unknown != nil
			return min(maybe, max(v.names(other, member.Key), verdictOf(takesRest)))
		}))
	}
	if named == yes {
		return yes
	}
	return max(named, v.at(operand, member.Value, path), v.at(operand, member.Value, subject+":"+keyword.Key))
}
