package discover

import (
	"cmp"
	"math"
	"slices"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// A write is a place where code may change a static or a store.
type write struct {
	in *decl
	at *node
	// isCertain is false for what only may be one, such as the call of a method that is not known.
	isCertain bool
}

// findWriters looks for code that this pass did not run, and that can change a static which it has read or a store of tools.
// The next pass runs that code if start-up leads to it, and else takes the static for unknown. It reports whether one is needed.
func (s *search) findWriters() (again bool, err error) {
	isStore, searched := map[*interp.Static]bool{}, map[*decl]bool{}
	for _, r := range s.registrations {
		if r.store == nil {
			continue
		}
		home := r.store.field
		if isStore[r.store.static] = true; r.store.static != nil {
			home = r.store.static.Owner
		}
		if home.Decl == nil || searched[home.Decl] {
			continue
		}
		searched[home.Decl] = true
		w := s.newWriterSearch()
		w.ofVariable(home, r.store.static)
		writes := slices.DeleteFunc(w.found, func(w write) bool { return !w.isCertain || w.in.Name == s.request.Register || w.in.Name == "~" })
		callers := s.callGraphOf(writersOf(writes), math.MaxInt)
		started := callers.transitiveCallees(func(d *decl) bool { return s.Ran[d] && (s.isEntry(d) || s.isInitializer(d)) })
		again = s.runStartUpTo(slices.DeleteFunc(writes, func(w write) bool { return !started[w.in] })) || again
	}
	for _, static := range s.StaticOrder {
		if !static.Mutable || s.changeable[static.At] != nil || isStore[static] || s.isOnlyServer(static) {
			continue
		}
		w := s.newWriterSearch()
		w.loads = true
		w.ofVariable(static.Owner, static)
		more, err := s.accountFor(static, w.found)
		if err = cmp.Or(w.err, err); err != nil {
			return false, err
		}
		again = again || more
	}
	return again, nil
}

// isOnlyServer reports whether a static is the owner of a store, and start-up has read no setting of it that other code writes.
// What the listing reads of it is checked field by field.
func (s *search) isOnlyServer(static *interp.Static) bool {
	server := interp.JSONContent(s.Look(static.Place))
	if s.usedLate[static] || !slices.ContainsFunc(s.registrations, func(r *registration) bool { return r.store != nil && r.store.isOwnedBy(server) }) {
		return false
	}
	return !slices.ContainsFunc(s.FieldsOf(interp.TypeOf(server).Class), func(field interp.Member) bool {
		writes := slices.DeleteFunc(slices.Clone(s.writesTo(field)), func(w write) bool { return w.in.Name == field.Class.Decl.Name })
		return len(writes) > 0 && !slices.ContainsFunc(writes, func(w write) bool { return s.Ran[w.in] }) &&
			slices.ContainsFunc(s.usersOf(field.Decl.Name), func(user *decl) bool { return s.Ran[user] && user.Name != field.Class.Decl.Name })
	})
}

// writesTo returns the writes to a field in the files that are loaded.
func (s *search) writesTo(field interp.Member) []write {
	if _, ok := s.fieldWrites[field.Decl]; !ok {
		w := s.newWriterSearch()
		w.anywhere(field)
		s.fieldWrites[field.Decl] = w.found
	}
	return s.fieldWrites[field.Decl]
}

func writersOf(writes []write) (writers []*decl) {
	for _, w := range writes {
		writers = append(writers, w.in)
	}
	return slices.Compact(writers)
}

// runStartUpTo makes start-up run up to some writes. It reports whether any is new.
func (s *search) runStartUpTo(writes []write) bool {
	writes = slices.DeleteFunc(slices.Clone(writes), func(w write) bool { return s.writes[w.at] })
	for _, w := range writes {
		s.writes[w.at] = true
	}
	s.writers = append(s.writers, writersOf(writes)...)
	return len(writes) > 0
}

// accountFor decides what the writes to a static mean for the next pass, and reports whether they call for one.
func (s *search) accountFor(static *interp.Static, writes []write) (again bool, err error) {
	// What start-up ran may have been cut short, which matters to what is read after it.
	writes = slices.DeleteFunc(writes, func(w write) bool {
		return s.writes[w.at] || s.hasRunForAll(w.in) && (!s.usedLate[static] || !s.ranEarly[w.in])
	})
	if len(writes) == 0 {
		return false, nil
	}
	// A static that much of the program may write is no registry, and start-up is not run for its sake.
	const callersPerWrite, fewCallers = 4, 16
	r := s.callGraphOf(writersOf(writes), callersPerWrite*len(writes)+fewCallers)
	if r == nil {
		return s.markChangeable(static, writes, func(*decl) bool { return true }), nil
	}
	looksAround := s.usedLate[static] || s.isProgram
	if looksAround {
		if again, err = s.loadCallers(r, r.decls); again || err != nil {
			return again, err
		}
	}
	// What is read during start-up has seen all that its own entry point did before.
	isStart := func(d *decl) bool { return s.isInitializer(d) || s.isEntry(d) && (s.usedLate[static] || !s.Ran[d]) }
	isProgram := s.hasEntry || slices.ContainsFunc(r.order, s.isEntry)
	started := r.transitiveCallees(isStart)
	unordered := r.transitiveCallees(func(d *decl) bool {
		return !isStart(d) && !isShutdownHook(d.Name) &&
			(s.isExternal(d) || s.Ran[d] && !started[d] || len(r.callers[d]) == 0 && (!isProgram || !looksAround || len(s.wordsFor(d)) == 0))
	})
	if s.markChangeable(static, writes, func(d *decl) bool { return unordered[d] }) {
		return true, nil
	}
	if !s.runStartUpTo(slices.DeleteFunc(writes, func(w write) bool { return !started[w.in] })) {
		return false, nil
	}
	return true, s.Program.LoadUsers(listMethod)
}

// markChangeable makes a static unknown if a write to it happens at a time that is not known, and reports whether it did.
func (s *search) markChangeable(static *interp.Static, writes []write, isUnordered func(*decl) bool) bool {
	i := slices.IndexFunc(writes, func(w write) bool { return isUnordered(w.in) && !s.hasRunForAll(w.in) })
	if i >= 0 {
		at := writes[i].at.At.Position()
		s.changeable[static.At] = value.Unknownf(static.At,
			"%s is not const, and code that is not evaluated can change it, at %s:%d; make it const, "+
				"or save its tools/list answer and use that as a `json` surface", static.Name, at.File, at.Line)
	}
	return i >= 0
}

// hasRunForAll reports whether evaluation has seen what a function does. One without
// parameters does the same for every caller; for another, all its callers must have run.
func (s *search) hasRunForAll(d *decl) bool {
	if !s.Ran[d] || d.Kind != program.Function || len(s.FunctionOf(s.memberOf(d)).Params) == 0 {
		return s.Ran[d]
	}
	return !slices.ContainsFunc(s.Program.Mentioning(d.Name), func(caller *decl) bool {
		return caller.Defined && !s.Ran[caller] && caller.Name != d.Name && !s.isNeverMade(caller)
	})
}

// isNeverMade reports whether a declaration is a method of a class that is named only by functions that nothing calls.
func (s *search) isNeverMade(d *decl) bool {
	owner := s.OwnerOf(d)
	mayRun := func(user *decl) bool {
		return user.Kind != program.Function || s.Ran[user] || s.isEntry(user) || s.isExternal(user) || s.OwnerOf(user) != nil || len(s.usersOf(user.Name)) > 0
	}
	return s.hasEntry && owner != nil && !d.Static && !s.isExternal(d) &&
		!slices.ContainsFunc(s.withSubclasses(owner), func(name string) bool { return slices.ContainsFunc(s.usersOf(name), mayRun) })
}

// A writerSearch collects the writes to one variable.
type writerSearch struct {
	*search
	// loads is set if other files are to be searched as well.
	loads bool
	seen  map[*decl]bool
	// followed holds the uses that give the variable another name.
	followed map[*node]bool
	found    []write
	err      error
}

func (s *search) newWriterSearch() *writerSearch {
	return &writerSearch{search: s, seen: map[*decl]bool{}, followed: map[*node]bool{}}
}

// A target is a variable, or a function that hands out a mutable reference to one.
type target struct {
	name  string
	owner *interp.Class
}

func (s *writerSearch) ofVariable(home interp.Member, static *interp.Static) {
	if home.Decl.Kind == program.Function {
		s.inCode(home, target{name: static.Name}, home.Decl.Syntax())
	} else {
		s.anywhere(home)
	}
}

// anywhere finds the writes to a global or a field, or through an accessor.
func (s *writerSearch) anywhere(m interp.Member) {
	if s.seen[m.Decl] || s.err != nil {
		return
	}
	s.seen[m.Decl] = true
	if words := []string{m.Decl.Name}; s.loads && !m.Decl.Private() {
		if m.Class != nil {
			words = append(words, m.Class.Decl.Name)
		}
		s.err = s.Program.LoadUsers(words...)
	}
	for _, user := range s.Program.Mentioning(m.Decl.Name) {
		shadows := m.Class == nil && user.Kind == program.Function && user.Name != m.Decl.Name && declaresLocal(user, m.Decl.Name)
		if user != m.Decl && !shadows && (m.Class != nil || m.Decl.Distance(user) >= 0) {
			s.inCode(s.memberOf(user), target{m.Decl.Name, m.Class}, user.Syntax())
		}
	}
}

// inCode finds the writes to a target in some code of one function.
func (s *writerSearch) inCode(user interp.Member, t target, code *node) {
	var visit func(path []*node)
	visit = func(path []*node) {
		n := path[len(path)-1]
		if len(n.Kids) == 0 && n.Text == t.name && s.refers(user, path, t) {
			switch use, alias, scope := s.classify(user, path); {
			case use == handsOut:
				s.anywhere(user)
			case alias != "" && !s.followed[n]:
				s.followed[n] = true
				s.inCode(user, target{name: alias}, scope)
			case alias != "":
			case use != reads:
				s.found = append(s.found, write{user.Decl, n, use == writes})
			}
		}
		for _, kid := range n.Kids {
			visit(append(path, kid))
		}
	}
	visit([]*node{code})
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
