package valueset

import (
	"math"
	"regexp/syntax"
	"unicode/utf8"

	"audit/internal/jsontree"
	"audit/internal/schema"
)

// An interval is closed: an exclusive bound is the next float inward.
type interval struct{ low, high float64 }

func unbounded() interval { return interval{math.Inf(-1), math.Inf(1)} }

func (i interval) isEmpty() bool { return i.low > i.high }

func (i interval) contains(other interval) bool { return i.low <= other.low && other.high <= i.high }

func (i interval) intersect(other interval) interval {
	return interval{max(i.low, other.low), min(i.high, other.high)}
}

// boundedKind returns the types whose size a keyword bounds, or none.
func boundedKind(keyword string) schema.Types {
	switch keyword {
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		return schema.Number
	case "minLength", "maxLength":
		return schema.String
	case "minItems", "maxItems":
		return schema.Array
	case "minProperties", "maxProperties":
		return schema.Object
	}
	return 0
}

// allowedBy returns the sizes that one of a node's bounds allows.
func allowedBy(node *jsontree.Node, keyword jsontree.Member) interval {
	allowed := unbounded()
	bound, ok := keyword.Value.Float()
	if !ok || !schema.IsConstraint(keyword) {
		return allowed
	}
	switch keyword.Key {
	case "minimum", "minLength", "minItems", "minProperties", "exclusiveMinimum":
		allowed.low = bound
	default:
		allowed.high = bound
	}
	// Draft 4 makes a bound exclusive with a flag beside it.
	switch {
	case keyword.Key == "exclusiveMinimum", keyword.Key == "minimum" && node.Get("exclusiveMinimum").IsTrue():
		allowed.low = math.Nextafter(bound, math.Inf(1))
	case keyword.Key == "exclusiveMaximum", keyword.Key == "maximum" && node.Get("exclusiveMaximum").IsTrue():
		allowed.high = math.Nextafter(bound, math.Inf(-1))
	}
	return allowed
}

// sizeOf returns what bounds measure of a value.
func sizeOf(value *jsontree.Node) interval {
	size, isNumber := value.Float()
	if !isNumber {
		size = float64(utf8.RuneCountInString(value.Text) + len(value.Items) + len(value.Members))
	}
	return interval{size, size}
}

// isMultiple is in doubt where only rounding tells, since validators differ there.
func isMultiple(number, factor float64) verdict {
	quotient := number / factor
	switch off := math.Abs(quotient - math.Round(quotient)); {
	case factor <= 0 || off > 0 && off < 1e-9:
		return maybe
	case off == 0:
		return yes
	}
	return no
}

func matches(pattern, text string) verdict {
	if compiled := schema.ParsePattern(pattern).Regexp; compiled != nil {
		return verdictOf(compiled.MatchString(text))
	}
	return maybe
}

// patternLengths bounds the lengths of the strings that a pattern accepts.
func patternLengths(pattern string) interval {
	tree := schema.ParsePattern(pattern).Tree
	if tree == nil {
		return unbounded()
	}
	lengths := matchLengths(tree)
	if tree.Op != syntax.OpConcat || tree.Sub[0].Op != syntax.OpBeginText || tree.Sub[len(tree.Sub)-1].Op != syntax.OpEndText {
		lengths.high = math.Inf(1)
	}
	return lengths
}

func matchLengths(tree *syntax.Regexp) interval {
	var total interval
	switch tree.Op {
	case syntax.OpLiteral:
		return interval{float64(len(tree.Rune)), float64(len(tree.Rune))}
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return interval{1, 1}
	case syntax.OpAlternate:
		total.low = math.Inf(1)
		for _, sub := range tree.Sub {
			one := matchLengths(sub)
			total = interval{min(total.low, one.low), max(total.high, one.high)}
		}
		return total
	}
	for _, sub := range tree.Sub {
		one := matchLengths(sub)
		total = interval{total.low + one.low, total.high + one.high}
	}
	least, most := repeats(tree)
	if total.low *= float64(least); most < 0 || math.IsInf(total.high, 1) {
		total.high = math.Inf(1)
	} else {
		total.high *= float64(most)
	}
	return total
}

// repeats returns how often a part of a pattern matches its children. A negative most is no limit.
func repeats(tree *syntax.Regexp) (least, most int) {
	switch tree.Op {
	case syntax.OpStar:
		return 0, -1
	case syntax.OpPlus:
		return 1, -1
	case syntax.OpQuest:
		return 0, 1
	case syntax.OpRepeat:
		return tree.Min, tree.Max
	}
	return 1, 1
}
