package cpp

import (
	"slices"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// A class is one of the project's classes, or an instance of one of its templates.
// An object of it holds the fields of its bases too.
type class struct {
	decl     *decl
	typ      *ctype
	typeArgs map[string]*ctype
	outer    *class

	bases    []*class
	resolved bool
	members  map[string][]member
}

func (e *evaluator) classOf(d *decl) *class {
	c := e.classes[d]
	if c == nil {
		c = e.newClass(d)
		e.classes[d] = c
	}
	return c
}

func (e *evaluator) newClass(d *decl) *class {
	c := &class{decl: d, members: map[string][]member{}}
	c.typ = &ctype{kind: kindClass, name: d.Name, class: c, at: d.At}
	if d.Owner != nil && d.Owner.Kind == program.Class {
		c.outer = e.classOf(d.Owner)
	}
	if len(d.TypeParams) > 0 {
		c.typeArgs = withTypes(nil, d.TypeParams, nil)
	}
	return c
}

func (e *evaluator) instantiate(d *decl, args []*ctype) *class {
	if len(args) == 0 {
		return e.classOf(d)
	}
	e.Heap.Budget.Allocate(512)
	c := e.newClass(d)
	c.typeArgs, c.typ.args = withTypes(nil, d.TypeParams, args), args
	return c
}

// basesOf returns the bases that the project defines.
func (e *evaluator) basesOf(c *class) []*class {
	if !c.resolved {
		c.resolved = true
		for _, base := range c.decl.Bases {
			f := e.frameIn(context{decl: base, class: c.outer, typeArgs: c.typeArgs})
			// A class cannot derive from itself, though broken code may say so.
			if t := f.described(base.Syntax().Field("type")); t.class != nil && !e.derives(t.class, c.decl) {
				c.bases = append(c.bases, t.class)
			}
		}
	}
	return c.bases
}

func (e *evaluator) derives(c *class, from *decl) bool {
	defer e.Heap.Budget.Leave()
	if e.Heap.Budget.Enter(c.decl.At) != nil {
		return true
	}
	return c.decl == from || slices.ContainsFunc(e.basesOf(c), func(base *class) bool { return e.derives(base, from) })
}

// ownMembers returns what a class itself declares under a name, with the definitions outside it.
func (e *evaluator) ownMembers(c *class, word string) []member {
	found := namedIn(c.decl.Members, word, c)
	if !slices.ContainsFunc(found, func(m member) bool { return !m.decl.Defined || m.decl.Static && m.decl.Kind == program.Variable }) {
		return found
	}
	for _, d := range e.program.Qualified(c.decl.Name, word) {
		if owner := e.ownerOf(d); owner != nil && owner.decl == c.decl {
			found = append(found, member{d, c})
		}
	}
	return found
}

// ownerOf returns the class that a function or variable is a member of, or nil.
func (e *evaluator) ownerOf(d *decl) *class {
	if d.Owner != nil && d.Owner.Kind == program.Class {
		return e.classOf(d.Owner)
	}
	if len(d.Qualifier) == 0 {
		return nil
	}
	if t := e.frameOf(member{decl: d}).findType(name{scopes: d.Qualifier}.scope()); t != nil {
		return t.class
	}
	return nil
}

// membersOf returns what a name stands for in a class, or else in its bases.
func (e *evaluator) membersOf(c *class, word string) []member {
	if c == nil {
		return nil
	}
	found, ok := c.members[word]
	if !ok {
		found = e.ownMembers(c, word)
		c.members[word] = found
		for _, base := range e.basesOf(c) {
			// A base's overloads count as well, in case `using` brings them in.
			if len(found) == 0 || found[0].decl.Kind == program.Function && word != c.decl.Name {
				found = append(slices.Clip(found), e.membersOf(base, word)...)
			}
		}
		e.Heap.Budget.Work(len(found))
		found = found[:min(len(found), maxOverloads)]
		c.members[word] = found
	}
	return found
}

// field returns the place of a member variable of an object.
func (f *frame) field(self *ref, object *value.Object, m member, at span) value.Value {
	if m.decl.Kind != program.Variable || m.decl.Static {
		return f.valueOf(f.membersOf(m.class, m.decl.Name), at)
	}
	inner := f.frameOf(m)
	t, initializer := inner.variableSyntax()
	if cause := object.Escaped(); cause != nil {
		if t.constant && initializer != nil && len(f.ownMembers(m.class, m.class.decl.Name)) == 0 {
			return inner.initial(t, initializer, at)
		}
		return f.opaque(t, cause)
	}
	key := f.fieldKey(m)
	if entry, ok := object.Lookup(key); ok && t.reference {
		return entry.Value
	}
	return &ref{object: object, key: value.String{Text: key, At: at}, typ: t, readOnly: self.readOnly || t.constant}
}

// fieldKey tells a field from one of a base that it hides.
func (e *evaluator) fieldKey(m member) string {
	if slices.ContainsFunc(e.basesOf(m.class), func(base *class) bool { return len(e.membersOf(base, m.decl.Name)) > 0 }) {
		return m.class.decl.Name + "::" + m.decl.Name
	}
	return m.decl.Name
}

// variableSyntax returns the type and the initializer of the variable that the frame is for.
func (f *frame) variableSyntax() (*ctype, *node) {
	declaration := f.decl.Syntax()
	for _, declarator := range declaration.Kids {
		if declaration.Fault == nil && declarator.Role == "declarator" && declaredName(declarator) == f.decl.Name {
			t, _ := f.declared(declaration, declarator)
			return t, declarator.Field("value")
		}
	}
	return autoType, declaration
}

// opaque returns a value of which only the type is known, so that its methods can still be followed.
func (f *frame) opaque(t *ctype, cause *unknown) value.Value {
	switch {
	case t.kind == kindClass:
		object := f.newObject(t.class.typ, cause.At)
		f.Heap.Escape(object, cause)
		return object
	case t.kind == kindPointer && t.arg(0).kind == kindClass:
		return f.Heap.Either(pointer{target: f.placeOf(f.opaque(t.arg(0), cause))}, value.Null{}, cause)
	}
	return cause
}
