package discover

import (
	"maps"
	"slices"
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/program"
	"audit/internal/lang/cppsource"
	"audit/internal/source"
)

// A callGraph is the code that may lead to some goals. Calls are matched by name, so it errs on the large side.
type callGraph struct {
	// order has callees before their callers.
	order []*decl
	decls map[*decl]bool
	// byName holds, for each word that may cause some of the code to run, that code.
	byName  map[string][]*decl
	callers map[*decl][]*decl
}

// callGraphOf returns nil if more than so many declarations lie above the goals.
func (s *search) callGraphOf(goals []*decl, limit int) *callGraph {
	r := &callGraph{decls: map[*decl]bool{}, byName: map[string][]*decl{}, callers: map[*decl][]*decl{}}
	add := func(d *decl) {
		if !r.decls[d] {
			r.decls[d], r.order = true, append(r.order, d)
		}
	}
	for _, d := range goals {
		add(d)
	}
	// The users of a word are listed under it, and again under it and their file.
	type use struct {
		word string
		file *source.File
	}
	users := map[use][]*decl{}
	for next := 0; next < len(r.order); {
		if len(r.order)-len(goals) > limit {
			return nil
		}
		callee := r.order[next]
		next++
		for _, word := range s.wordsFor(callee) {
			if r.byName[word] == nil {
				for _, d := range s.usersOf(word) {
					for _, key := range []use{{word, nil}, {word, d.File()}} {
						users[key] = append(users[key], d)
					}
				}
			}
			r.byName[word] = append(r.byName[word], callee)
			key := use{word: word}
			if callee.Private() && callee.Owner == nil && len(callee.Qualifier) == 0 {
				key.file = callee.File()
			}
			for _, d := range users[key] {
				if d != callee && (len(callee.Qualifier) > 0 || callee.Distance(d) >= 0) {
					r.callers[callee] = append(r.callers[callee], d)
					add(d)
				}
			}
		}
	}
	return r
}

// usersOf returns the definitions that have a word in the code that they run.
func (s *search) usersOf(word string) []*decl {
	return slices.DeleteFunc(s.Program.Mentioning(word), func(d *decl) bool {
		code := d.Syntax()
		if d.Kind == program.Function && code.Fault == nil {
			code = &node{Kids: []*node{code.Field("body"), code.Child("field_initializer_list")}}
		}
		return !d.Defined || code.Fault == nil && !s.wordsIn(d, code)[word]
	})
}

// wordsIn returns the names that the code of a declaration uses.
func (s *search) wordsIn(d *decl, code *node) map[string]bool {
	if s.words[d] == nil {
		words := map[string]bool{}
		code.Any(func(n *node) bool {
			words[n.Text] = words[n.Text] || isName(n)
			return false
		})
		s.words[d] = words
	}
	return s.words[d]
}

func isName(n *node) bool { return len(n.Kids) == 0 && n.Role != "scope" }

// wordsFor returns the words by which other code can make a declaration run.
func (s *search) wordsFor(d *decl) []string {
	owner := s.OwnerOf(d)
	switch {
	case owner != nil && (d.Name == owner.Decl.Name || d.Name == "~" || d.Kind == program.Variable && !s.isInitializer(d)):
		return s.withSubclasses(owner)
	case d.Kind == program.Function && d.Name != s.request.SchemaMethod && !s.isEntry(d) && !s.isSingletonAccessor(d) && !strings.HasPrefix(d.Name, "operator"),
		d.Kind == program.Variable && d.Syntax().Any(func(n *node) bool { return n.Kind == "lambda_expression" || n.Kind == "initializer_list" }):
		return []string{d.Name}
	}
	return nil
}

// withSubclasses returns the names of a class and of those that derive from it, with their aliases.
func (s *search) withSubclasses(c *interp.Class) []string {
	if s.subclasses == nil {
		s.subclasses, s.aliases = map[*decl][]*interp.Class{}, map[*decl][]string{}
		for _, d := range s.Program.Decls() {
			if d.Kind != program.Alias {
				continue
			}
			if t := s.FrameOf(s.memberOf(d)).Described(d.Syntax().Field("type")); t.Class != nil {
				s.aliases[t.Class.Decl] = append(s.aliases[t.Class.Decl], d.Name)
			}
		}
		for _, subclass := range s.AllClasses() {
			for _, base := range s.BasesOf(subclass) {
				s.subclasses[base.Decl] = append(s.subclasses[base.Decl], subclass)
			}
		}
	}
	names := append([]string{c.Decl.Name}, s.aliases[c.Decl]...)
	for _, subclass := range s.subclasses[c.Decl] {
		if s.Heap.Budget.Step(c.Decl.At) == nil {
			names = append(names, s.withSubclasses(subclass)...)
		}
	}
	return names
}

// isInitializer reports whether a declaration runs before main does.
func (s *search) isInitializer(d *decl) bool {
	return d.Kind == program.Invocation || d.Kind == program.Variable && (d.Owner == nil || d.Static)
}

func isMain(d *decl) bool {
	return d.Kind == program.Function && d.Owner == nil && d.Namespace == "" && len(d.Qualifier) == 0 &&
		slices.Contains(mainNames(), d.Name)
}

// isSingletonAccessor reports whether a function only hands out a registry that is its static. That has the tools
// which its constructor registers whenever it is asked, so it does not matter who calls the function.
func (s *search) isSingletonAccessor(d *decl) bool {
	body := d.Syntax().Field("body").Children()
	if d.Kind != program.Function || len(body) != 2 || body[0].Child("storage_class_specifier") == nil {
		return false
	}
	return len(s.MembersOf(s.FrameOf(s.memberOf(d)).TypeNamed(body[0].Field("type")).Class, s.request.Register)) > 0
}

// isEntry reports whether a function is one with which the system or an engine starts a program.
func (s *search) isEntry(d *decl) bool {
	return isMain(d) || d.Name == "DllMain" || isStartUpHook(d.Name) && s.isExternal(d)
}

// isExternal reports whether code outside the project may call a function, at a time that is not known.
func (s *search) isExternal(d *decl) bool {
	owner := s.OwnerOf(d)
	if owner == nil {
		// A function that is named like a macro is the block after one.
		return d.Kind == program.Function && (d.Exported || cppsource.IsMacroName(d.Name))
	}
	var isNew, hasForeignBase = true, false
	for classes := []*interp.Class{owner}; len(classes) > 0 && s.Heap.Budget.Step(d.At) == nil; classes = classes[1:] {
		for _, base := range s.BasesOf(classes[0]) {
			isNew, classes = isNew && len(s.MembersOf(base, d.Name)) == 0, append(classes, base)
		}
		hasForeignBase = hasForeignBase || slices.ContainsFunc(classes[0].ForeignBases, func(t *interp.Type) bool {
			return t.Name != "enable_shared_from_this" && t.Name != "TSharedFromThis"
		})
	}
	isVirtual := func(m interp.Member) bool { return m.Decl.Virtual }
	return hasForeignBase && (d.Name == owner.Decl.Name || isNew && slices.ContainsFunc(s.MembersOf(owner, d.Name), isVirtual))
}

// transitiveCallers returns some declarations and all that may lead to them.
func (r *callGraph) transitiveCallers(decls []*decl) map[*decl]bool {
	found := map[*decl]bool{}
	for decls = slices.Clone(decls); len(decls) > 0; decls = decls[1:] {
		if d := decls[0]; !found[d] {
			found[d], decls = true, append(decls, r.callers[d]...)
		}
	}
	return found
}

// transitiveCallees returns the declarations that a test holds for, and all that they may lead to.
func (r *callGraph) transitiveCallees(isRoot func(*decl) bool) map[*decl]bool {
	callees := &callGraph{callers: map[*decl][]*decl{}}
	for _, d := range r.order {
		for _, caller := range r.callers[d] {
			callees.callers[caller] = append(callees.callers[caller], d)
		}
	}
	return callees.transitiveCallers(slices.DeleteFunc(slices.Clone(r.order), func(d *decl) bool { return !isRoot(d) }))
}

// loadCallers loads the files that may call what nothing in view leads to. It reports whether there were any.
func (s *search) loadCallers(r *callGraph, wanted map[*decl]bool) (bool, error) {
	started := r.transitiveCallees(func(d *decl) bool { return s.isEntry(d) || s.isInitializer(d) || s.isSingletonAccessor(d) })
	words := map[string]bool{}
	for _, d := range r.order {
		word := d.Name
		if owner := s.OwnerOf(d); owner != nil {
			word = owner.Decl.Name // the name of a method alone is too common
		}
		if wanted[d] && !started[d] && !s.searchedNames[word] && !s.isExternal(d) && (!d.Private() || d.Owner != nil) && d.Name != s.request.Register {
			words[word] = true
		}
	}
	if len(words) == 0 {
		return false, nil
	}
	maps.Copy(s.searchedNames, words)
	return s.Program.LoadCallers(words)
}
