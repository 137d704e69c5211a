package schema

import (
	"math"
	"strings"

	"audit/internal/jsontree"
)

// Types is a set of JSON Schema types.
type Types uint16

// The types. Number includes Integer.
const (
	String Types = 1 << iota
	Integer
	fraction
	Boolean
	Object
	Array
	Null
	// Invalid stands for a name that JSON Schema does not have.
	Invalid

	Number = Integer | fraction
	Any    = Invalid - 1
)

var typeNames = []struct {
	name  string
	types Types
}{
	{"string", String}, {"number", Number}, {"integer", Integer}, {"boolean", Boolean},
	{"object", Object}, {"array", Array}, {"null", Null}, {"an invalid type", Invalid},
}

// TypeNamed returns the type with a name, or Invalid.
func TypeNamed(name string) Types {
	for _, known := range typeNames {
		if known.name == name {
			return known.types
		}
	}
	return Invalid
}

// TypeOf returns the narrowest type of a known value.
func TypeOf(value *jsontree.Node) Types {
	if number, ok := value.Float(); ok && number == math.Trunc(number) {
		return Integer
	}
	return [...]Types{Invalid, Null, Boolean, Number, String, Array, Object}[value.Kind]
}

// String lists the types, as in "string or null".
func (t Types) String() string {
	switch t {
	case Any:
		return "any type"
	case 0:
		return "nothing"
	}
	var names []string
	for _, known := range typeNames {
		if t&known.types == known.types {
			names = append(names, known.name)
			t &^= known.types
		}
	}
	return strings.Join(names, " or ")
}

// Types returns the types that the schema accepts, and whether that is certain.
func (s *Schema) Types() (types Types, known bool) {
	if !s.hasTypes {
		s.hasTypes, s.typesKnown = true, !s.Unknown
		for _, b := range s.branches {
			s.types |= b.types()
			for _, node := range b {
				s.typesKnown = s.typesKnown && node.Get("type").FirstUnknown() == nil
			}
		}
	}
	return s.types, s.typesKnown
}

// HasConditionalTypes reports whether some of the types are there on some paths only.
func (s *Schema) HasConditionalTypes() bool {
	for _, b := range s.branches {
		for i, node := range b {
			declared := node.Get("type")
			if i > 0 && node.Conditional || declared != nil && declared.Conditional {
				return true
			}
			for _, item := range declared.Elements() {
				if item.Conditional {
					return true
				}
			}
		}
	}
	return false
}

func (b branch) types() Types {
	types, declared := Any|Invalid, false
	for _, node := range b {
		if named := node.Get("type"); named != nil && named.FirstUnknown() == nil {
			types, declared = types&NamedTypes(named), true
		}
	}
	if declared {
		return types
	}
	// An enum without a type still admits only the types of its members.
	if enum, ok := b.enum(); ok && !enum.Open {
		types = 0
		for _, member := range enum.Members {
			types |= TypeOf(member)
		}
		if types&Integer != 0 {
			types |= Number
		}
		return types
	}
	return Any
}

// NamedTypes returns the types that the value of a `type` keyword names.
func NamedTypes(named *jsontree.Node) Types {
	if !named.Is(jsontree.Array) {
		return TypeNamed(named.Str())
	}
	var types Types
	for _, item := range named.Items {
		types |= TypeNamed(item.Str())
	}
	return types
}
