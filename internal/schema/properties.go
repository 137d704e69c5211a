package schema

import (
	"slices"

	"audit/internal/jsontree"
	"audit/internal/source"
)

// A Property is a named part of an object schema.
type Property struct {
	Name        string
	At          source.Span // of the key
	Conditional bool
	Requirement Requirement
	// RequiredAt is where the `required` list names the property.
	RequiredAt source.Span

	parent       *Schema
	alternatives []branch
	lastBranch   int
	schema       *Schema
}

// Schema returns the property's own schema.
func (p *Property) Schema() *Schema {
	if p.schema == nil {
		p.schema = p.parent.child(p.alternatives)
	}
	return p.schema
}

// Node returns the property's schema as written, or nil when it is written in several places.
func (p *Property) Node() *jsontree.Node {
	if len(p.alternatives) != 1 || len(p.alternatives[0]) != 1 {
		return nil
	}
	return p.alternatives[0][0]
}

// Properties are those of all the object branches of a schema. One is required
// when every such branch requires it.
type Properties struct {
	At   source.Span
	List []*Property
	// Open is true when there may be further properties, which could not be read.
	Open bool

	byName map[string]*Property
}

// Get returns the property with a name, or nil.
func (p *Properties) Get(name string) *Property { return p.byName[name] }

// Names returns the names of the properties.
func (p *Properties) Names() []string {
	names := make([]string, len(p.List))
	for i, property := range p.List {
		names[i] = property.Name
	}
	return names
}

// Properties returns the schema's properties.
func (s *Schema) Properties() *Properties {
	if s.properties != nil {
		return s.properties
	}
	all := &Properties{Open: s.Unknown}
	s.properties = all
	objects := slices.DeleteFunc(s.Only(Object).branches, branch.listsNoObject)
	for i, b := range objects {
		for _, node := range b {
			declared := node.Get("properties")
			if declared == nil {
				continue
			}
			all.At, all.Open = all.At.Or(declared.At), all.Open || declared.Unknown != nil
			if all.byName == nil {
				all.byName, all.List = make(map[string]*Property, len(declared.Members)), make([]*Property, 0, len(declared.Members))
			}
			for _, member := range declared.Members {
				conditional := member.Value.Conditional || declared.Conditional
				property := all.byName[member.Key]
				if property == nil {
					property = &Property{Name: member.Key, At: member.At, Conditional: conditional, parent: s}
					all.List, all.byName[member.Key] = append(all.List, property), property
				}
				property.Conditional = property.Conditional && conditional
				if property.alternatives == nil || property.lastBranch != i {
					property.alternatives, property.lastBranch = append(property.alternatives, nil), i
				}
				last := &property.alternatives[len(property.alternatives)-1]
				*last = append(*last, member.Value)
			}
		}
	}
	all.At = all.At.Or(s.At)
	needs := requirementsOf(objects)
	for _, property := range all.List {
		property.Requirement, property.RequiredAt = needs.of(property.Name)
	}
	return all
}

// listsNoObject reports whether an enum keeps a branch from accepting any object, whatever its `type` says.
func (b branch) listsNoObject() bool {
	enum, found := b.enum()
	return found && !enum.Open && !slices.ContainsFunc(enum.Members, func(member *jsontree.Node) bool { return member.Is(jsontree.Object) })
}

// Values returns the schema of an object's undeclared properties, or nil when no branch gives one.
func (s *Schema) Values() *Schema {
	var alternatives []branch
	for _, b := range s.Only(Object).branches {
		var nodes branch
		for _, node := range b {
			if values := node.Get("additionalProperties"); values.Is(jsontree.Object) && !AcceptsAll(values) {
				nodes = append(nodes, values)
			}
		}
		if len(nodes) > 0 {
			alternatives = append(alternatives, nodes)
		}
	}
	if len(alternatives) == 0 {
		return nil
	}
	return s.child(alternatives)
}

// AcceptsAll reports whether a schema accepts every value.
func AcceptsAll(node *jsontree.Node) bool {
	return node.IsTrue() || node.Is(jsontree.Object) && node.Unknown == nil &&
		!slices.ContainsFunc(node.Members, func(keyword jsontree.Member) bool { return !IsAnnotation(keyword.Key) })
}

// Actions returns the enum of the property that selects a tool's action, or nil when it has none.
// The enum is Open and empty when the tool may have actions that could not be read.
func (s *Schema) Actions(discriminator string) *Enum {
	properties := s.Properties()
	property := properties.Get(discriminator)
	if property == nil {
		if properties.Open {
			return &Enum{At: properties.At, Open: true}
		}
		return nil
	}
	selector := property.Schema()
	if selector.Unknown {
		return &Enum{At: property.At, Open: true}
	}
	return selector.Enum()
}
