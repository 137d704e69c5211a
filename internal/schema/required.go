package schema

import (
	"audit/internal/jsontree"
	"audit/internal/source"
)

// A Requirement says whether a property must be sent.
type Requirement uint8

// The requirements.
const (
	Optional Requirement = iota
	Required
	// SometimesRequired depends on an unknown condition.
	SometimesRequired
	// RequirementUnknown means that the list of required names could not be read.
	RequirementUnknown
)

// RequiredNames returns the names that every object branch surely requires, declared or not.
func (s *Schema) RequiredNames() []*jsontree.Node {
	if s.required != nil {
		return s.required
	}
	s.required = []*jsontree.Node{}
	if needs := requirementsOf(s.Only(Object).branches); len(needs) > 0 {
		for _, name := range needs[0].inOrder {
			if need, _ := needs.of(name.Text); need == Required {
				s.required = append(s.required, name)
			}
		}
	}
	return s.required
}

// requirements holds what each branch of a union requires.
type requirements []branchRequirements

type branchRequirements struct {
	inOrder []*jsontree.Node
	byName  map[string]listedName
	// open is true when a list could not be read in full.
	open bool
}

type listedName struct {
	at     source.Span
	always bool
}

func requirementsOf(objects []branch) requirements {
	all := make(requirements, len(objects))
	for i, b := range objects {
		for _, node := range b {
			all[i].add(node.Get("required"))
		}
	}
	return all
}

func (r *branchRequirements) add(list *jsontree.Node) {
	r.open = r.open || list.FirstUnknown() != nil
	for _, name := range list.Elements() {
		earlier, repeated := r.byName[name.Text]
		if !name.Is(jsontree.String) || earlier.always {
			continue
		}
		if r.byName == nil {
			r.byName = map[string]listedName{}
		}
		r.byName[name.Text] = listedName{at: name.At, always: !name.Conditional && !list.Conditional}
		if !repeated {
			r.inOrder = append(r.inOrder, name)
		}
	}
}

// of returns whether all branches require a name, and where the first does.
func (all requirements) of(name string) (need Requirement, at source.Span) {
	for _, r := range all {
		listed, found := r.byName[name]
		switch at = at.Or(listed.at); {
		case listed.always:
			need = max(need, Required)
		case r.open:
			need = RequirementUnknown
		case found:
			need = max(need, SometimesRequired)
		default:
			return Optional, source.Span{}
		}
	}
	return need, at
}
