package schema

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"audit/internal/jsontree"
	"audit/internal/spell"
)

// A Rejection is a part of a value that a schema surely refuses.
type Rejection struct {
	Value *jsontree.Node
	// Path leads to the part from the whole value, as in ".band[].gain".
	Path string
	// Reason is a clause about the part, as in "is over the maximum of 12".
	Reason string
}

// Reject returns why the schema refuses a value, or nil when it may accept it.
//
// A validator library needs whole values and schemas, and gives no positions.
// Here either may be partly unknown, and what is unknown refuses nothing.
func (s *Schema) Reject(value *jsontree.Node) *Rejection {
	budget := 100_000
	return s.reject(value, &budget)
}

func (s *Schema) reject(value *jsontree.Node, budget *int) *Rejection {
	types, known := s.Types()
	if *budget--; *budget < 0 || !known || value.Is(jsontree.UnknownKind) || types&Invalid != 0 {
		return nil
	}
	own := TypeOf(value)
	if own == Number {
		own = fraction
	}
	if types&own == 0 {
		return &Rejection{Value: value, Reason: fmt.Sprintf("is %s, where the schema takes %s", describeValue(value), types)}
	}
	if enum := s.Enum(); enum != nil && len(s.branches) > 1 && len(s.Only(own).branches) > 1 {
		// Name all the members of a union of constants, not those of its first branch.
		if rejection := s.Only(own).rejectByEnum(value); rejection != nil {
			return rejection
		}
	}
	var first *Rejection
	for _, alternative := range s.Branches() {
		if accepted, _ := alternative.Types(); accepted&own == 0 {
			continue
		}
		rejection := alternative.rejectInBranch(value, own, budget)
		if rejection == nil {
			return nil
		}
		if first == nil {
			first = rejection
		}
	}
	return first
}

func describeValue(value *jsontree.Node) string {
	switch value.Kind {
	case jsontree.Null:
		return "null"
	case jsontree.Array, jsontree.Object:
		return "an " + value.Kind.String()
	case jsontree.Number:
		return "the number " + value.Text
	}
	return "a " + value.Kind.String()
}

func (s *Schema) rejectByEnum(value *jsontree.Node) *Rejection {
	enum := s.Enum()
	if enum == nil || enum.Open || enum.Conditional || value.Is(jsontree.Null) || value.FirstUnknown() != nil || enum.Has(value) {
		return nil
	}
	if near, ok := spell.Nearest(Label(value), enum.Labels()); ok {
		return &Rejection{Value: value, Reason: fmt.Sprintf("is %s, which is not in its enum; did you mean %q?", value, near)}
	}
	return &Rejection{Value: value, Reason: fmt.Sprintf("is %s, which is not one of %s", value, spell.List(enum.Labels(), 6))}
}

func (s *Schema) rejectInBranch(value *jsontree.Node, own Types, budget *int) *Rejection {
	if rejection := s.rejectByEnum(value); rejection != nil {
		return rejection
	}
	for _, node := range s.branches[0] {
		for _, keyword := range node.Members {
			if keyword.Value.Conditional || AppliesTo(keyword.Key)&own == 0 {
				continue
			}
			if reason := violation(keyword, value); reason != "" {
				return &Rejection{Value: value, Reason: reason}
			}
		}
	}
	for i, item := range value.Items {
		if rejection := s.Items(i).reject(item, budget); rejection != nil {
			rejection.Path = "[]" + rejection.Path
			return rejection
		}
	}
	if value.Is(jsontree.Object) {
		return s.rejectObject(value, budget)
	}
	return nil
}

func (s *Schema) rejectObject(value *jsontree.Node, budget *int) *Rejection {
	for _, name := range s.RequiredNames() {
		if value.Unknown == nil && value.Get(name.Text) == nil {
			return &Rejection{Value: value, Reason: fmt.Sprintf("lacks the required %q", name.Text)}
		}
	}
	properties := s.Properties()
	closed, _ := s.Find("additionalProperties")
	_, patterned := s.Find("patternProperties")
	for _, member := range value.Members {
		var rejection *Rejection
		switch property := properties.Get(member.Key); {
		case property != nil:
			rejection = property.Schema().reject(member.Value, budget)
		case properties.Open || patterned:
		case closed.Value.Is(jsontree.Bool) && !closed.Value.IsTrue():
			rejection = &Rejection{Value: member.Value, Reason: "is not declared, and the schema allows no other properties"}
		case s.Values() != nil:
			rejection = s.Values().reject(member.Value, budget)
		}
		if rejection != nil {
			rejection.Path = "." + member.Key + rejection.Path
			return rejection
		}
	}
	return nil
}

// violation says how a value of the right type breaks a keyword, or returns "".
func violation(keyword jsontree.Member, value *jsontree.Node) string {
	if keyword.Key == "pattern" && keyword.Value.Is(jsontree.String) {
		// A pattern that only JavaScript can run refuses nothing here.
		if compiled := ParsePattern(keyword.Value.Text).Regexp; compiled != nil && !compiled.MatchString(value.Text) {
			return "does not match the pattern " + strconv.Quote(keyword.Value.Text)
		}
	}
	bound, isBound := keyword.Value.Float()
	size, measure := sizeOf(value)
	if !isBound || measure == "" {
		return ""
	}
	broken := false
	switch keyword.Key {
	case "minimum", "minLength", "minItems", "minProperties":
		broken = size < bound
	case "maximum", "maxLength", "maxItems", "maxProperties":
		broken = size > bound
	case "exclusiveMinimum":
		broken = size <= bound
	case "exclusiveMaximum":
		broken = size >= bound
	case "multipleOf":
		broken = bound > 0 && math.Abs(size/bound-math.Round(size/bound)) > 1e-9
	}
	if !broken {
		return ""
	}
	return fmt.Sprintf(measure+", but `%s` is %s", size, keyword.Key, keyword.Value.Text)
}

// sizeOf returns what bounds measure of a value, and a format that says it. The format is empty when that is not known.
func sizeOf(value *jsontree.Node) (float64, string) {
	conditional := func(node *jsontree.Node) bool { return node.Conditional }
	switch {
	case value.Is(jsontree.Number):
		number, _ := value.Float()
		return number, "is %v"
	case value.Is(jsontree.String):
		return float64(utf8.RuneCountInString(value.Text)), "has length %v"
	case value.Unknown != nil || slices.ContainsFunc(value.Items, conditional):
		return 0, ""
	}
	return float64(len(value.Items) + len(value.Members)), "has size %v"
}
