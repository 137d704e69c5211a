package runner

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf16"

	"audit/cmd/internal/live"
	"audit/internal/jsontree"
	"audit/internal/suite"
)

func (j judge) assertion(a suite.Assertion, response *live.Response) string {
	actual := response.At(a.Path)
	for _, operator := range a.Operators {
		if holds(operator, actual, a.Tolerance) {
			continue
		}
		found := "it is absent"
		if actual != nil {
			found = "it is " + j.excerpt(actual.String())
		}
		name := a.Path
		if a.Label != "" {
			name = fmt.Sprintf("%s (%s)", a.Label, a.Path)
		}
		return fmt.Sprintf("%s: expected `%s` %s, but %s", name, operator.Key, j.excerpt(operator.Value.String()), found)
	}
	return ""
}

// holds applies an operator. One that does not fit the value's type does not hold, whichever way it asks.
func holds(operator jsontree.Member, actual *jsontree.Node, tolerance float64) bool {
	operand := operator.Value
	wanted, numericOperand := operand.Float()
	number, isNumber := actual.Float()
	size, hasSize := length(actual)
	switch operator.Key {
	case "equals":
		return jsontree.Equal(actual, operand)
	case "includes", "notIncludes":
		found, fits := includes(actual, operand)
		return fits && found == (operator.Key == "includes")
	case "approximately":
		return numericOperand && isNumber && math.Abs(number-wanted) <= tolerance
	case "gte":
		return numericOperand && isNumber && number >= wanted
	case "length":
		return numericOperand && hasSize && float64(size) == wanted
	case "minLength":
		return numericOperand && hasSize && float64(size) >= wanted
	case "exists":
		return operand.Is(jsontree.Bool) && operand.IsTrue() == (actual != nil)
	case "includesObject":
		return operand.Is(jsontree.Object) && slices.ContainsFunc(actual.Elements(), func(item *jsontree.Node) bool { return hasSubset(item, operand) })
	}
	return false
}

// length counts as JavaScript does, since suites are written in it.
func length(value *jsontree.Node) (int, bool) {
	return cmp.Or(len(value.Elements()), len(utf16.Encode([]rune(value.Str())))), value.Is(jsontree.Array) || value.Is(jsontree.String)
}

func includes(whole, part *jsontree.Node) (found, fits bool) {
	if whole.Is(jsontree.String) {
		return strings.Contains(whole.Text, live.Spell(part)), true
	}
	return slices.ContainsFunc(whole.Elements(), func(item *jsontree.Node) bool { return jsontree.Equal(item, part) }), whole.Is(jsontree.Array)
}

func hasSubset(value, subset *jsontree.Node) bool {
	switch size := subset.Get("length"); {
	case !subset.Is(jsontree.Object):
		return jsontree.Equal(value, subset)
	case value.Is(jsontree.Array) && size != nil && len(subset.Members) == 1:
		// As in JavaScript, an array has a `length`.
		return holds(jsontree.Member{Key: "length", Value: size}, value, 0)
	}
	return value.Is(jsontree.Object) && !slices.ContainsFunc(subset.Members, func(m jsontree.Member) bool { return !hasSubset(value.Get(m.Key), m.Value) })
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
