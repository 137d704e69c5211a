package discover

import (
	"slices"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// findWriters looks for unevaluated code that can change a static which this pass
// has read. It reports whether it found any, so that the pass must be done again.
func (s *search) findWriters() (found bool, err error) {
	for _, v := range s.StaticOrder {
		if !v.Mutable || s.Changeable[v.At] != nil {
			continue
		}
		w := &writerSearch{search: s, seen: map[*decl]bool{}}
		var writer span
		if v.Owner.Decl.Kind == program.Function {
			writer = w.within(v.Owner, target{name: v.Name})
		} else {
			writer = w.anywhere(v.Owner)
		}
		if w.err != nil {
			return false, w.err
		}
		if writer.File != nil {
			at := writer.Position()
			s.Changeable[v.At] = value.Unknownf(v.At, "%s is not const, and code that is not evaluated can change it, at %s:%d; make it const, or pin the list as a `json` surface", v.Name, at.File, at.Line)
			found = true
		}
	}
	return found, nil
}

type writerSearch struct {
	*search
	seen map[*decl]bool
	err  error
}

// A target is a variable, or a function that hands out a mutable reference to one.
type target struct {
	name  string
	owner *interp.Class
}

// anywhere returns a place where unevaluated code writes to a global, or through an accessor.
func (s *writerSearch) anywhere(m interp.Member) span {
	if s.seen[m.Decl] || s.err != nil {
		return span{}
	}
	s.seen[m.Decl] = true
	if words := []string{m.Decl.Name}; !m.Decl.Private() {
		if m.Class != nil {
			words = append(words, m.Class.Decl.Name)
		}
		s.err = s.Program.LoadUsers(words...)
	}
	for _, user := range s.Program.Mentioning(m.Decl.Name) {
		shadows := user.Kind == program.Function && user.Name != m.Decl.Name && declaresLocal(user, m.Decl.Name)
		if user == m.Decl || shadows || m.Class == nil && m.Decl.Distance(user) < 0 {
			continue
		}
		if writer := s.within(interp.Member{Decl: user, Class: s.OwnerOf(user)}, target{m.Decl.Name, m.Class}); writer.File != nil {
			return writer
		}
	}
	return span{}
}

// within returns a place where one function writes to a target without having been evaluated.
func (s *writerSearch) within(user interp.Member, t target) span {
	var writer span
	var visit func(path []*node) bool
	visit = func(path []*node) bool {
		n := path[len(path)-1]
		if len(n.Kids) == 0 && n.Text == t.name && s.refers(user, path, t) {
			switch s.classify(user, path) {
			case handsOut:
				writer = s.anywhere(user)
			case writes:
				if !s.isAccountedFor(user.Decl) {
					writer = n.At
				}
			}
		}
		return writer.File != nil || slices.ContainsFunc(n.Kids, func(kid *node) bool { return visit(append(path, kid)) })
	}
	visit([]*node{user.Decl.Syntax()})
	return writer
}

func (s *writerSearch) refers(user interp.Member, path []*node, t target) bool {
	n, parent := path[len(path)-1], path[max(len(path)-2, 0)]
	if n.Role == "declarator" || n.Role == "scope" {
		return false
	}
	if t.owner == nil {
		return n.Kind != "field_identifier"
	}
	if parent.Kind == "qualified_identifier" && parent.Field("scope") != nil {
		return interp.NameOf(parent.Field("scope")).Last == t.owner.Decl.Name && parent.Role != "declarator"
	}
	if n.Kind == "field_identifier" {
		// Without types, only a static method can be ruled out: it is not called on an object.
		return !slices.ContainsFunc(s.MembersOf(t.owner, t.name), func(m interp.Member) bool { return m.Decl.Static && m.Decl.Kind == program.Function })
	}
	return user.Class != nil && s.Derives(user.Class, t.owner.Decl)
}

// isAccountedFor reports whether evaluation has seen what a function does. One without
// parameters does the same for every caller; for another, all its callers must have run.
func (s *writerSearch) isAccountedFor(d *decl) bool {
	if !s.Ran[d] {
		return false
	}
	if d.Kind != program.Function || len(s.FunctionOf(interp.Member{Decl: d, Class: s.OwnerOf(d)}).Params) == 0 {
		return true
	}
	return !slices.ContainsFunc(s.Program.Mentioning(d.Name), func(caller *decl) bool { return caller.Defined && !s.Ran[caller] && caller.Name != d.Name })
}
