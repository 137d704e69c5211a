package interp

import (
	"slices"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// A Class is one of the project's classes, or an instance of one of its templates.
// An object of it holds the fields of its bases too.
type Class struct {
	Decl     *decl
	Type     *Type
	typeArgs map[string]*Type
	outer    *Class

	bases []*Class
	// ForeignBases are those that the project does not define. BasesOf fills it in.
	ForeignBases []*Type
	fields       []Member
	resolved     bool
	members      map[string][]Member
	declared     map[*decl]*declaredField
	// hasOwnCopy is nil until it is asked for.
	hasOwnCopy *bool
}

func (m *Machine) classOf(d *decl) *Class {
	c := m.classes[d]
	if c == nil {
		c = m.newClass(d)
		m.classes[d] = c
	}
	return c
}

func (m *Machine) newClass(d *decl) *Class {
	c := &Class{Decl: d, members: map[string][]Member{}, declared: map[*decl]*declaredField{}}
	c.Type = &Type{Kind: KindClass, Name: d.Name, Class: c, at: d.At}
	if d.Owner != nil && d.Owner.Kind == program.Class {
		c.outer = m.classOf(d.Owner)
	}
	if len(d.TypeParams) > 0 {
		c.typeArgs = withTypes(nil, d.TypeParams, nil)
	}
	return c
}

func (m *Machine) instantiate(d *decl, args []*Type) *Class {
	if len(args) == 0 {
		return m.classOf(d)
	}
	m.Heap.Budget.Allocate(512)
	c := m.newClass(d)
	c.typeArgs, c.Type.Args = withTypes(nil, d.TypeParams, args), args
	return c
}

// BasesOf returns the bases that the project defines.
func (m *Machine) BasesOf(c *Class) []*Class {
	if !c.resolved {
		c.resolved = true
		for _, base := range c.Decl.Bases {
			f := m.frameIn(Context{Decl: base, class: c.outer, typeArgs: c.typeArgs})
			// A class cannot derive from itself, though broken code may say so.
			if t := f.Described(base.Syntax().Field("type")); t.Class != nil && !m.Derives(t.Class, c.Decl) {
				c.bases = append(c.bases, t.Class)
			} else {
				c.ForeignBases = append(c.ForeignBases, t)
			}
		}
	}
	return c.bases
}

// Derives reports whether a class is another, or has it as a base.
func (m *Machine) Derives(c *Class, from *decl) bool {
	defer m.Heap.Budget.Leave()
	if m.Heap.Budget.Enter(c.Decl.At) != nil {
		return true
	}
	return c.Decl == from || slices.ContainsFunc(m.BasesOf(c), func(base *Class) bool { return m.Derives(base, from) })
}

// ownMembers returns what a class itself declares under a name, with the definitions outside it.
func (m *Machine) ownMembers(c *Class, word string) []Member {
	found := NamedIn(c.Decl.Members, word, c)
	if len(c.Decl.TypeParams) == 0 && !slices.ContainsFunc(found, func(member Member) bool {
		return !member.Decl.Defined || member.Decl.Static && member.Decl.Kind == program.Variable
	}) {
		return found
	}
	for _, d := range m.Program.Qualified(c.Decl.Name, word) {
		if owner := m.OwnerOf(d); owner != nil && owner.Decl == c.Decl {
			found = append(found, Member{d, c})
		}
	}
	return found
}

// OwnerOf returns the class that a function or variable is a member of, or nil.
func (m *Machine) OwnerOf(d *decl) *Class {
	if d.Owner != nil && d.Owner.Kind == program.Class {
		return m.classOf(d.Owner)
	}
	if len(d.Qualifier) == 0 {
		return nil
	}
	f := m.FrameOf(Member{Decl: d})
	f.isOutsideBody = true
	if t := f.FindType(Name{Scopes: d.Qualifier}.Scope()); t != nil {
		return t.Class
	}
	return nil
}

// MembersOf returns what a name stands for in a class, or else in its bases.
func (m *Machine) MembersOf(c *Class, word string) []Member {
	if c == nil {
		return nil
	}
	found, ok := c.members[word]
	if !ok {
		found = m.ownMembers(c, word)
		c.members[word] = found
		for _, base := range m.BasesOf(c) {
			if len(found) == 0 || slices.Contains(c.Decl.Usings, word) {
				found = append(slices.Clip(found), m.MembersOf(base, word)...)
			}
		}
		m.Heap.Budget.Work(len(found))
		found = found[:min(len(found), maxOverloads)]
		c.members[word] = found
	}
	return found
}

// field returns the place of a member variable of an object.
func (f *Frame) field(self *Ref, object *value.Object, m Member, at span) value.Value {
	if m.Decl.Kind != program.Variable || m.Decl.Static {
		return f.valueOf(f.MembersOf(m.Class, m.Decl.Name), at)
	}
	if f.OnField != nil {
		if v := f.OnField(object, m, at); v != nil {
			return v
		}
	}
	t, initializer, key := f.fieldSyntax(m)
	if unknown := object.Escaped(); unknown != nil {
		if t.Constant && initializer != nil && len(f.ownMembers(m.Class, m.Class.Decl.Name)) == 0 {
			return f.FrameOf(m).Initial(t, initializer, at)
		}
		return f.Opaque(t, unknown)
	}
	if m.Decl.IsBitField() && t.Kind != KindBool && t.Enum == nil {
		return value.Unknownf(at, "the bit-field %s is not evaluated", m.Decl.Name)
	}
	if t.Reference {
		if entry, ok := object.Lookup(key); ok {
			return entry.Value
		}
	}
	return &Ref{Object: object, Key: value.String{Text: key, At: at}, Type: t, ReadOnly: self.ReadOnly && !t.mutable || t.Constant}
}

type declaredField struct {
	declaredVariable
	key string
}

// fieldSyntax returns a field's type and initializer, and the key that tells it from those of the same name in other bases.
func (m *Machine) fieldSyntax(member Member) (t *Type, initializer *node, key string) {
	known := member.Class.declared[member.Decl]
	if known == nil {
		known = &declaredField{key: member.Class.Decl.Name + "::" + member.Decl.Name}
		if known.Type, known.initializer = m.FrameOf(member).VariableSyntax(); m.Heap.Budget.Spent() == nil {
			member.Class.declared[member.Decl] = known
		}
	}
	return known.Type, known.initializer, known.key
}

// FieldKey returns the key of a field in an object.
func (m *Machine) FieldKey(member Member) string {
	_, _, key := m.fieldSyntax(member)
	return key
}

// FieldsOf returns the data members of a class, those of its bases first.
func (m *Machine) FieldsOf(c *Class) []Member {
	if c.fields == nil {
		c.fields = []Member{}
		for _, base := range m.BasesOf(c) {
			c.fields = append(c.fields, m.FieldsOf(base)...)
		}
		for _, d := range c.Decl.Members {
			if d.Kind == program.Variable && !d.Static {
				c.fields = append(c.fields, Member{d, c})
			}
		}
		m.Heap.Budget.Work(len(c.fields))
		c.fields = c.fields[:min(len(c.fields), value.MaxDepth)]
	}
	return c.fields
}

type declaredVariable struct {
	*Type
	initializer *node
}

// VariableSyntax returns the type and the initializer of the variable that the frame is for.
func (f *Frame) VariableSyntax() (*Type, *node) {
	key := Member{f.Decl, f.class}
	if known, ok := f.variableTypes[key]; ok {
		return known.Type, known.initializer
	}
	declaration := f.Decl.Syntax()
	for _, declarator := range declaration.Kids {
		if declaration.Fault == nil && declarator.Role == "declarator" && declaredName(declarator) == f.Decl.Name {
			t, _ := f.declared(declaration, declarator)
			if f.Heap.Budget.Spent() == nil {
				f.variableTypes[key] = declaredVariable{t, declarator.Field("value")}
			}
			return t, declarator.Field("value")
		}
	}
	return AutoType, declaration
}

// Opaque returns a value of which only the type is known, so that its methods can still be followed.
func (f *Frame) Opaque(t *Type, unknown *value.Unknown) value.Value {
	switch {
	case t.Kind == KindClass:
		object := f.NewObject(t.Class.Type, unknown.At)
		f.Heap.Escape(object, unknown)
		return object
	case t.Kind == KindPointer && t.Arg(0).Kind == KindClass:
		return f.Heap.Either(Pointer{Target: f.PlaceOf(f.Opaque(t.Arg(0), unknown))}, value.Null{}, unknown)
	}
	return unknown
}

// AllClasses returns every class of the program.
func (m *Machine) AllClasses() []*Class {
	if m.everyClass == nil {
		for _, d := range m.Program.Decls() {
			if d.Kind == program.Class {
				m.everyClass = append(m.everyClass, m.classOf(d))
			}
		}
	}
	return m.everyClass
}
