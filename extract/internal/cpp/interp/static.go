package interp

import (
	"slices"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// A Static is a global, a static member or a function's static variable. It is initialized when first used.
type Static struct {
	Name string
	At   span
	// Owner is the variable's own declaration, or that of its function.
	Owner   Member
	Mutable bool
	Place   value.Value
}

type staticKey struct {
	name *node
	// A template has its statics once for each set of arguments.
	types string
}

func (f *Frame) staticPlace(id *node, t *Type, initial func() value.Value) value.Value {
	key := staticKey{name: id}
	for _, param := range f.typeParams() {
		if arg := f.typeArgs[param]; arg != nil {
			key.types += arg.Signature()
		}
	}
	if s := f.statics[key]; s != nil {
		f.observer.Uses(s)
		return s.Place
	}
	s := &Static{Name: id.Text, At: id.At, Owner: Member{f.Decl, f.class}, Mutable: !t.Constant}
	s.Place = value.Unknownf(id.At, "%s is defined in terms of itself", s.Name)
	f.statics[key], f.StaticOrder = s, append(f.StaticOrder, s)
	if unknown := f.Changeable[id.At]; unknown != nil {
		s.Place = f.Temporary(f.Opaque(t.Plain(), unknown), t)
		return s.Place
	}
	// That happens once, whichever operand comes first.
	isLogging, accesses := f.isLogging, f.accesses
	f.isLogging, f.accesses = false, nil
	f.observer.Initialize(t, func() { s.Place = f.variable(initial(), t) })
	f.isLogging, f.accesses = isLogging, accesses
	if f.Ended() {
		delete(f.statics, key)
	}
	f.staticPlaces[s.Place] = true
	f.observer.Uses(s)
	return s.Place
}

func (f *Frame) typeParams() []string {
	if f.class == nil {
		return f.Decl.TypeParams
	}
	return slices.Concat(f.class.Decl.TypeParams, f.Decl.TypeParams)
}

// global returns the place of a variable that is declared outside any function.
func (f *Frame) global(found []Member, at span) value.Value {
	definitions := slices.DeleteFunc(slices.Clone(found), func(m Member) bool { return m.Decl.Kind != program.Variable || !m.Decl.Defined })
	if found[0].Class != nil {
		// In its class, a static member without an initializer is only declared.
		definitions = slices.DeleteFunc(definitions, func(m Member) bool {
			_, initializer := f.FrameOf(m).VariableSyntax()
			return m.Decl.Owner != nil && initializer == nil && (len(found) > 1 || !m.Decl.Inline)
		})
	}
	isElsewhere := func(m Member) bool { return m.Decl.Branch == nil || !f.branch.Within(m.Decl.Branch) }
	if own := slices.DeleteFunc(slices.Clone(definitions), isElsewhere); len(own) > 0 {
		definitions = own
	}
	if len(definitions) == 0 {
		return f.noteUndefined(found[0].Decl, at)
	}
	var place value.Value
	for _, m := range definitions {
		var unknown *value.Unknown
		if m.Decl.Branch != nil {
			unknown = Undecided(m.Decl.Branch.Group)
		} else if len(definitions) > 1 {
			return value.Unknownf(at, "%s has several definitions, and it is not known which one is meant", m.Decl.Name)
		}
		place = f.Heap.Either(place, f.DefineGlobal(m), unknown)
	}
	return place
}

// DefineGlobal returns the place of a variable outside any function, and initializes it on first use.
func (m *Machine) DefineGlobal(member Member) value.Value {
	f := m.FrameOf(member)
	t, initializer := f.VariableSyntax()
	id := m.globalNames[member.Decl]
	if id == nil {
		id = &node{Text: member.Decl.Name, At: member.Decl.At}
		m.globalNames[member.Decl] = id
	}
	m.MarkRun(member.Decl)
	return f.staticPlace(id, t, func() value.Value { return f.initialObject(t, initializer, member.Decl.At) })
}
