package schema

import (
	"slices"

	"audit/internal/jsontree"
	"audit/internal/source"
)

// An Enum is the values that a schema is limited to, from `enum` and `const`.
type Enum struct {
	At source.Span
	// Members are distinct and known.
	Members []*jsontree.Node
	// Open is true when there may be further members.
	Open bool
	// Conditional is true when the limit holds on some paths only.
	Conditional bool

	index map[string]int
}

// ValueKey is equal for equal values, and never empty. For most strings it costs nothing.
func ValueKey(value *jsontree.Node) string {
	if text := value.Str(); text != "" && text[0] != 0 {
		return text
	}
	return "\x00" + value.String()
}

// Member returns the known member that equals a value, or nil.
func (e *Enum) Member(value *jsontree.Node) *jsontree.Node {
	if i, ok := e.index[ValueKey(value)]; ok {
		return e.Members[i]
	}
	return nil
}

// Has reports whether a value is a known member.
func (e *Enum) Has(value *jsontree.Node) bool { return e.Member(value) != nil }

// Labels returns the members as a subject spells them.
func (e *Enum) Labels() []string {
	labels := make([]string, len(e.Members))
	for i, member := range e.Members {
		labels[i] = Label(member)
	}
	return labels
}

func (e *Enum) add(member *jsontree.Node) {
	key := ValueKey(member)
	if i, repeated := e.index[key]; !repeated {
		e.index[key] = len(e.Members)
		e.Members = append(e.Members, member)
	} else if e.Members[i].Conditional {
		e.Members[i] = member
	}
}

// Enum returns the schema's enum, or nil. Null is no member: it counts as a type.
// In a union, neither is a value of a type that another branch accepts freely.
func (s *Schema) Enum() *Enum {
	if !s.hasEnum {
		s.enum, s.hasEnum = s.unionOfEnums(), true
	}
	return s.enum
}

func (s *Schema) unionOfEnums() *Enum {
	var free Types
	var enums []Enum
	for _, b := range s.branches {
		if enum, ok := b.enum(); ok {
			enums = append(enums, enum)
		} else {
			free |= b.types()
		}
	}
	if len(enums) == 0 {
		return nil
	}
	union, dropped := &Enum{index: make(map[string]int, len(enums[0].Members))}, false
	for _, enum := range enums {
		union.At = union.At.Or(enum.At)
		union.Open = union.Open || enum.Open
		union.Conditional = union.Conditional || enum.Conditional
		for _, member := range enum.Members {
			if TypeOf(member)&(free|Null) == 0 {
				union.add(member)
			} else {
				dropped = true
			}
		}
	}
	if dropped && len(union.Members) == 0 && !union.Open {
		return nil
	}
	return union
}

// enum returns the values that all of a branch's enums share.
func (b branch) enum() (result Enum, found bool) {
	for _, node := range b {
		for _, keyword := range node.Members {
			if keyword.Key != "enum" && keyword.Key != "const" {
				continue
			}
			enum := writtenEnum(keyword)
			switch {
			case !found:
				result, found = enum, true
			case enum.Open || result.Open:
				result.Members, result.Open = nil, true
			default:
				result.Members = slices.DeleteFunc(result.Members, func(member *jsontree.Node) bool {
					return !slices.ContainsFunc(enum.Members, func(other *jsontree.Node) bool { return jsontree.Equal(member, other) })
				})
			}
		}
	}
	return result, found
}

func writtenEnum(keyword jsontree.Member) Enum {
	value := keyword.Value
	enum := Enum{At: value.At.Or(keyword.At), Open: value.FirstUnknown() != nil, Conditional: value.Conditional}
	members := value.Items
	if keyword.Key == "const" {
		members = []*jsontree.Node{value}
	}
	for _, member := range members {
		if member.FirstUnknown() == nil {
			enum.Members = append(enum.Members, member)
		}
	}
	return enum
}
