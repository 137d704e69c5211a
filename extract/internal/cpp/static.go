package cpp

import (
	"slices"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// A static is a global, a static member or a function's static variable. It is initialized when first used.
type static struct {
	name string
	at   span
	// owner is the variable's own declaration, or that of its function.
	owner   member
	mutable bool
	place   value.Value
}

type staticKey struct {
	name *node
	// A template has its statics once for each set of arguments.
	types string
}

func (f *frame) staticPlace(id *node, t *ctype, initial func() value.Value) value.Value {
	key := staticKey{name: id}
	for _, param := range f.typeParams() {
		if arg := f.typeArgs[param]; arg != nil {
			key.types += arg.signature()
		}
	}
	if s := f.statics[key]; s != nil {
		return s.place
	}
	s := &static{name: id.Text, at: id.At, owner: member{f.decl, f.class}, mutable: !t.constant}
	s.place = value.Unknownf(id.At, "%s is defined in terms of itself", s.name)
	f.statics[key], f.staticOrder = s, append(f.staticOrder, s)
	if cause := f.changeable[id.At]; cause != nil {
		s.place = f.temporary(f.opaque(t.plain(), cause), t)
		return s.place
	}
	initialize := func() { s.place = f.variable(initial(), t) }
	// A registry that fills itself has its tools whenever it is asked. Any other static registers on this path only.
	if f.current == nil || len(f.membersOf(t.class, f.request.Register)) > 0 {
		first := len(f.registrations)
		f.Heap.Aside(initialize)
		for _, r := range f.registrations[first:] {
			r.settled = true
		}
	} else {
		initialize()
	}
	if f.Ended() {
		delete(f.statics, key)
	}
	f.staticPlaces[s.place] = true
	return s.place
}

func (f *frame) typeParams() []string {
	if f.class == nil {
		return f.decl.TypeParams
	}
	return slices.Concat(f.class.decl.TypeParams, f.decl.TypeParams)
}

// global returns the place of a variable that is declared outside any function.
func (f *frame) global(found []member, at span) value.Value {
	definitions := slices.DeleteFunc(slices.Clone(found), func(m member) bool { return m.decl.Kind != program.Variable || !m.decl.Defined })
	if found[0].class != nil {
		// In its class, a static member without an initializer is only declared.
		definitions = slices.DeleteFunc(definitions, func(m member) bool {
			_, initializer := f.frameOf(m).variableSyntax()
			return m.decl.Owner != nil && initializer == nil && (len(found) > 1 || !m.decl.Inline)
		})
	}
	if own := slices.DeleteFunc(slices.Clone(definitions), func(m member) bool { return m.decl.Branch == nil || !f.branch.Within(m.decl.Branch) }); len(own) > 0 {
		definitions = own
	}
	if len(definitions) == 0 {
		return f.noteUndefined(found[0].decl, at)
	}
	var place value.Value
	for _, m := range definitions {
		var cause *unknown
		if m.decl.Branch != nil {
			cause = undecided(m.decl.Branch.Group)
		} else if len(definitions) > 1 {
			return value.Unknownf(at, "%s has several definitions, and it is not known which one is meant", m.decl.Name)
		}
		place = f.Heap.Either(place, f.defineGlobal(m), cause)
	}
	return place
}

func (e *evaluator) defineGlobal(m member) value.Value {
	f := e.frameOf(m)
	t, initializer := f.variableSyntax()
	id := e.globalNames[m.decl]
	if id == nil {
		id = &node{Text: m.decl.Name, At: m.decl.At}
		e.globalNames[m.decl] = id
	}
	e.markRun(m.decl)
	return f.staticPlace(id, t, func() value.Value { return f.initial(t, initializer, m.decl.At) })
}
