package schema

import (
	"maps"
	"slices"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/source"
)

// A Constraint is a keyword other than those for types, enums, properties and items.
type Constraint struct {
	At source.Span
	// Values has the keyword's distinct values over the branches that it applies
	// to, sorted. A nil among them stands for a branch that does not set it.
	Values []*jsontree.Node
	// Unknown is set when a value is not known.
	Unknown     *jsontree.Unknown
	Conditional bool
}

// String spells the constraint's values, so that equal constraints have equal text.
func (c Constraint) String() string {
	if len(c.Values) == 0 {
		return formatValue(nil)
	}
	texts := make([]string, len(c.Values))
	for i, value := range c.Values {
		texts[i] = formatValue(value)
	}
	return strings.Join(texts, " or ")
}

func formatValue(value *jsontree.Node) string {
	if value == nil {
		return "not set"
	}
	return value.String()
}

// Constraints returns the keywords that limit values of some types, by name.
// A keyword that says nothing, such as "minLength": 0, is not among them.
func (s *Schema) Constraints(types Types) map[string]Constraint {
	all := map[string]Constraint{}
	for _, b := range s.branches {
		for _, node := range b {
			for _, keyword := range node.Members {
				if IsConstraint(keyword) && b.types()&types&AppliesTo(keyword.Key) != 0 {
					all[keyword.Key] = Constraint{}
				}
			}
		}
	}
	for name := range all {
		all[name] = s.constraint(name, types)
	}
	return all
}

func (s *Schema) constraint(name string, types Types) Constraint {
	var constraint Constraint
	values := map[string]*jsontree.Node{}
	for _, b := range s.branches {
		if b.types()&types&AppliesTo(name) == 0 {
			continue
		}
		set := false
		for _, node := range b {
			if keyword, ok := node.Member(name); ok && IsConstraint(keyword) {
				set = true
				value := withoutAnnotations(keyword)
				values[value.String()] = value
				constraint.At = constraint.At.Or(keyword.At)
				constraint.Conditional = constraint.Conditional || value.Conditional
				if constraint.Unknown == nil {
					constraint.Unknown = value.FirstUnknown()
				}
			}
		}
		// A default belongs to the whole union, whichever branch spells it.
		if !set && name != "default" {
			values[""] = nil
		}
	}
	for _, text := range slices.Sorted(maps.Keys(values)) {
		constraint.Values = append(constraint.Values, values[text])
	}
	return constraint
}

// maxSafeInteger is the bound that zod 4 puts on every integer.
const maxSafeInteger = "9007199254740991"

// IsConstraint reports whether a keyword is a Constraint that says something.
func IsConstraint(keyword jsontree.Member) bool {
	switch value := keyword.Value; keyword.Key {
	case "minLength", "minItems", "minProperties":
		return value.Text != "0"
	case "minimum":
		return value.Text != "-"+maxSafeInteger
	case "maximum":
		return value.Text != maxSafeInteger
	case "uniqueItems":
		return value.Text != "false"
	case "propertyNames":
		return !AcceptsAll(value) && (len(value.Members) != 1 || value.Get("type").Str() != "string")
	case "additionalProperties", "unevaluatedProperties", "unevaluatedItems":
		return !AcceptsAll(value)
	case "exclusiveMinimum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties", "multipleOf", "pattern",
		"format", "default", "contains", "minContains", "maxContains", "patternProperties", "dependentRequired",
		"dependentSchemas", "dependencies", "not", "if", "then", "else", "contentEncoding", "contentMediaType":
		return true
	}
	return false
}

// AppliesTo returns the types of the values that a keyword can refuse or describe.
func AppliesTo(keyword string) Types {
	switch keyword {
	case "minLength", "maxLength", "pattern", "contentEncoding", "contentMediaType":
		return String
	case "format":
		return String | Number
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		return Number
	case "minItems", "maxItems", "uniqueItems", "contains", "minContains", "maxContains", "unevaluatedItems",
		"items", "prefixItems", "additionalItems":
		return Array
	case "default", "not", "if", "then", "else", "type", "enum", "const", "nullable",
		"allOf", "anyOf", "oneOf", "$ref", "$dynamicRef", "$recursiveRef":
		return Any
	}
	return Object
}

// withoutAnnotations returns a keyword's value without what only describes it.
func withoutAnnotations(keyword jsontree.Member) *jsontree.Node {
	value := keyword.Value
	switch {
	case keyword.Key == "additionalProperties" && value.Is(jsontree.Object):
		// Schema.Values gives the schema itself, to be compared part by part.
		return jsontree.NewString("a schema", value.At)
	case !HoldsSchemas(keyword.Key):
		return value
	}
	holder := &jsontree.Node{Kind: jsontree.Object}
	holder.Set(keyword.Key, value.Clone())
	Walk(holder, "", func(node *jsontree.Node, _ string) {
		node.Members = slices.DeleteFunc(node.Members, func(m jsontree.Member) bool { return IsAnnotation(m.Key) })
		for _, set := range []string{"required", "enum", "type"} {
			slices.SortFunc(node.Get(set).Elements(), func(a, b *jsontree.Node) int { return strings.Compare(a.String(), b.String()) })
		}
	})
	return holder.Get(keyword.Key)
}
