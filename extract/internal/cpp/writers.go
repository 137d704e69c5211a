package cpp

import (
	"slices"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// findWriters looks for unevaluated code that can change a static which this pass
// has read. It reports whether it found any, so that the pass must be done again.
func (e *evaluator) findWriters() (found bool, err error) {
	for _, s := range e.staticOrder {
		if !s.mutable || e.changeable[s.at] != nil {
			continue
		}
		search := &writerSearch{evaluator: e, seen: map[*decl]bool{}}
		var writer span
		if s.owner.decl.Kind == program.Function {
			writer = search.within(s.owner, target{name: s.name})
		} else {
			writer = search.anywhere(s.owner)
		}
		if search.err != nil {
			return false, search.err
		}
		if writer.File != nil {
			at := writer.Position()
			e.changeable[s.at] = value.Unknownf(s.at, "%s is not const, and code that is not evaluated can change it, at %s:%d; make it const, or pin the list as a `json` surface", s.name, at.File, at.Line)
			found = true
		}
	}
	return found, nil
}

type writerSearch struct {
	*evaluator
	seen map[*decl]bool
	err  error
}

// A target is a variable, or a function that hands out a mutable reference to one.
type target struct {
	name  string
	owner *class
}

// anywhere returns a place where unevaluated code writes to a global, or through an accessor.
func (s *writerSearch) anywhere(m member) span {
	if s.seen[m.decl] || s.err != nil {
		return span{}
	}
	s.seen[m.decl] = true
	if words := []string{m.decl.Name}; !m.decl.Private() {
		if m.class != nil {
			words = append(words, m.class.decl.Name)
		}
		s.err = s.program.LoadUsers(words...)
	}
	for _, user := range s.program.Mentioning(m.decl.Name) {
		shadows := user.Kind == program.Function && user.Name != m.decl.Name && declaresLocal(user, m.decl.Name)
		if user == m.decl || shadows || m.class == nil && m.decl.Distance(user) < 0 {
			continue
		}
		if writer := s.within(member{user, s.ownerOf(user)}, target{m.decl.Name, m.class}); writer.File != nil {
			return writer
		}
	}
	return span{}
}

// within returns a place where one function writes to a target without having been evaluated.
func (s *writerSearch) within(user member, t target) span {
	var writer span
	var visit func(path []*node) bool
	visit = func(path []*node) bool {
		n := path[len(path)-1]
		if len(n.Kids) == 0 && n.Text == t.name && s.refers(user, path, t) {
			switch s.classify(user, path) {
			case handsOut:
				writer = s.anywhere(user)
			case writes:
				if !s.isAccountedFor(user.decl) {
					writer = n.At
				}
			}
		}
		return writer.File != nil || slices.ContainsFunc(n.Kids, func(kid *node) bool { return visit(append(path, kid)) })
	}
	visit([]*node{user.decl.Syntax()})
	return writer
}

func (s *writerSearch) refers(user member, path []*node, t target) bool {
	n, parent := path[len(path)-1], path[max(len(path)-2, 0)]
	if n.Role == "declarator" || n.Role == "scope" {
		return false
	}
	if t.owner == nil {
		return n.Kind != "field_identifier"
	}
	if parent.Kind == "qualified_identifier" && parent.Field("scope") != nil {
		return nameOf(parent.Field("scope")).last == t.owner.decl.Name && parent.Role != "declarator"
	}
	if n.Kind == "field_identifier" {
		// Without types, only a static method can be ruled out: it is not called on an object.
		return !slices.ContainsFunc(s.membersOf(t.owner, t.name), func(m member) bool { return m.decl.Static && m.decl.Kind == program.Function })
	}
	return user.class != nil && s.derives(user.class, t.owner.decl)
}

// isAccountedFor reports whether evaluation has seen what a function does. One without
// parameters does the same for every caller; for another, all its callers must have run.
func (s *writerSearch) isAccountedFor(d *decl) bool {
	if !s.ran[d] {
		return false
	}
	if d.Kind != program.Function || len(s.functionOf(member{d, s.ownerOf(d)}).params) == 0 {
		return true
	}
	return !slices.ContainsFunc(s.program.Mentioning(d.Name), func(caller *decl) bool { return caller.Defined && !s.ran[caller] && caller.Name != d.Name })
}
