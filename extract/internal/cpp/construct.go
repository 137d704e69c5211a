package cpp

import (
	"slices"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// instance makes an object of one of the project's classes.
func (f *frame) instance(c *class, args []value.Value, at span) value.Value {
	if c.decl.Name == f.request.Register {
		return (&call{frame: f, name: c.decl.Name, args: args, typeArgs: c.typ.args, at: at}).register(nil)
	}
	if len(args) == 1 {
		if from := typeOf(f.load(args[0])).class; from != nil && from.decl == c.decl {
			return f.owned(args[0])
		}
		if u, ok := f.load(args[0]).(*unknown); ok && len(f.constructors(c)) == 0 {
			return u
		}
	}
	self := f.temporary(f.newObject(c.typ, at), c.typ)
	f.initialize(self, c, args, at)
	if isClaimed := at.File == f.claimed.File && at.End == f.claimed.End; !isClaimed && f.hasDestructor(c) {
		f.escape(value.Unknownf(at, "the destructor of %s is not evaluated, and may change this; keep the object in a local variable", c.decl.Name), retained(self.get(), args)...)
	}
	return self.get()
}

func (f *frame) constructors(c *class) []*function { return f.resolve(c, c.decl.Name) }

// initialize runs the constructor of a class, or of a base, on an object.
func (f *frame) initialize(self *ref, c *class, args []value.Value, at span) {
	defer f.Heap.Budget.Leave()
	if spent := f.Heap.Budget.Enter(at); spent != nil {
		f.escape(spent, self)
		return
	}
	if constructors := f.constructors(c); len(constructors) > 0 {
		(&call{frame: f, name: c.decl.Name, self: self, args: args, at: at}).overloaded(constructors)
		return
	}
	// The arguments go to an inherited constructor, or to the bases and fields of an aggregate in turn.
	for _, base := range f.basesOf(c) {
		switch {
		case len(args) == 0 || isDesignated(args[0]):
			f.initialize(self, base, nil, at)
		case len(f.constructors(base)) > 0:
			f.initialize(self, base, args, at)
			args = nil
		default:
			f.initialize(self, base, f.spread(args[0]), at)
			args = args[1:]
		}
	}
	f.initializeFields(self, c, at, func(field string, t *ctype) value.Value {
		if len(args) == 0 {
			return nil
		}
		arg := args[0]
		if d, ok := arg.(designated); ok {
			if arg = d.value; d.name != field {
				return nil
			}
		}
		args = args[1:]
		return f.pass(arg, t, at)
	})
	if len(args) > 0 {
		f.escape(value.Unknownf(at, "these arguments do not fit %s", c.decl.Name), append(args, self)...)
	}
}

func isDesignated(v value.Value) bool {
	_, ok := v.(designated)
	return ok
}

// spread returns the items of a braced list, or else the value itself, as arguments.
func (f *frame) spread(v value.Value) []value.Value {
	list, ok := v.(braces)
	switch {
	case !ok:
		return []value.Value{v}
	case list.items.Inexact() != nil:
		return []value.Value{list.items.Inexact()}
	}
	return partsOf(list.items)
}

// initializeFields gives each field the value that given returns for it, or else its default.
func (f *frame) initializeFields(self *ref, c *class, at span, given func(field string, t *ctype) value.Value) {
	object, ok := self.get().(*value.Object)
	if ok {
		object.Tag = c.typ // until its own constructor runs, an object is only its base
	}
	for _, d := range c.decl.Members {
		if !ok || d.Kind != program.Variable || d.Static {
			continue
		}
		inner := f.frameOf(member{d, c})
		inner.this = self
		t, initializer := inner.variableSyntax()
		v := given(d.Name, t)
		if v == nil {
			v = inner.initial(t, initializer, at)
		}
		if !t.reference {
			v = f.load(v)
		}
		object.Set(f.Heap, value.String{Text: f.fieldKey(member{d, c}), At: d.At}, v)
	}
}

// runInitializers does what a constructor does before its body.
func (f *frame) runInitializers(list *node, at span) {
	find := func(matches func(name) bool) *node {
		i := slices.IndexFunc(list.Children(), func(n *node) bool { return len(n.Kids) > 1 && matches(nameOf(n.Kids[0])) })
		if i < 0 {
			return nil
		}
		return list.Kids[i].Last()
	}
	names := func(c *class) func(name) bool {
		return func(n name) bool {
			t := f.findType(n)
			return t != nil && t.class != nil && t.class.decl == c.decl
		}
	}
	if delegated := find(names(f.class)); delegated != nil {
		f.initialize(f.this, f.class, f.arguments(delegated), at)
		return
	}
	for _, base := range f.basesOf(f.class) {
		f.initialize(f.this, base, f.arguments(find(names(base))), at)
	}
	f.initializeFields(f.this, f.class, at, func(field string, t *ctype) value.Value {
		if initializer := find(func(n name) bool { return n.last == field }); initializer != nil {
			return f.initial(t, initializer, initializer.At)
		}
		return nil
	})
}

// copyConstruct copies an object through its class's own copy constructor. It returns nil if there is none.
func (f *frame) copyConstruct(object *value.Object) value.Value {
	c := typeOf(object).class
	if c == nil || object.Escaped() != nil {
		return nil
	}
	for _, fn := range f.constructors(c) {
		if len(fn.params) == 1 && fn.params[0].typ.reference && fn.params[0].typ.constant && fn.params[0].typ.name == c.decl.Name {
			self := f.temporary(f.newObject(c.typ, object.At), c.typ)
			(&call{frame: f, name: c.decl.Name, self: self, args: []value.Value{f.placeOf(object)}, at: object.At}).run(fn)
			return self.get()
		}
	}
	return nil
}
