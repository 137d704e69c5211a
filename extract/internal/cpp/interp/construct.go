package interp

import (
	"slices"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
)

// Instance makes an object of one of the project's classes.
func (f *Frame) Instance(c *Class, args []value.Value, at span) value.Value {
	if result := f.observer.Intercept(&Call{Frame: f, Name: c.Decl.Name, Args: args, TypeArgs: c.Type.Args, At: at}, []Member{{c.Decl, c}}); result != nil {
		return result
	}
	if len(args) == 1 {
		if from := TypeOf(f.Load(args[0])).Class; from != nil && from.Decl == c.Decl {
			return f.Owned(args[0])
		}
		if unknown, ok := f.Load(args[0]).(*value.Unknown); ok && len(f.Constructors(c)) == 0 {
			return unknown
		}
	}
	self := f.Temporary(f.NewObject(c.Type, at), c.Type)
	f.initialize(self, c, args, at)
	if f.claimed.object == nil && at.File == f.claimed.at.File && at.End == f.claimed.at.End {
		f.claimed.object = self.Get()
	} else {
		f.neverDestroyed(self.Get(), at)
	}
	return self.Get()
}

// Constructors returns those that a class declares.
func (f *Frame) Constructors(c *Class) []*Function { return f.Methods(c, c.Decl.Name) }

// initialize runs the constructor of a class, or of a base, on an object.
func (f *Frame) initialize(self *Ref, c *Class, args []value.Value, at span) {
	defer f.Heap.Budget.Leave()
	if spent := f.Heap.Budget.Enter(at); spent != nil {
		f.Escape(spent, self)
		return
	}
	if constructors := f.Constructors(c); len(constructors) > 0 {
		(&Call{Frame: f, Name: c.Decl.Name, Self: self, Args: args, At: at}).overloaded(constructors)
		return
	}
	// The arguments go to an inherited constructor, or to the bases and fields of an aggregate in turn.
	for _, base := range f.BasesOf(c) {
		switch {
		case len(args) == 0 || isDesignated(args[0]):
			f.initialize(self, base, nil, at)
		case len(f.Constructors(base)) > 0:
			f.initialize(self, base, args, at)
			args = nil
		default:
			f.initialize(self, base, f.Spread(args[0]), at)
			args = args[1:]
		}
	}
	f.initializeFields(self, c, at, func(field string, t *Type) value.Value {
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
		f.Escape(value.Unknownf(at, "these arguments do not fit %s", c.Decl.Name), append(args, self)...)
	}
}

func isDesignated(v value.Value) bool {
	_, ok := v.(designated)
	return ok
}

// Spread returns the items of a braced list, or else the value itself, as arguments.
func (f *Frame) Spread(v value.Value) []value.Value {
	list, ok := v.(Braces)
	switch {
	case !ok:
		return []value.Value{v}
	case list.Items.Inexact() != nil:
		return []value.Value{list.Items.Inexact()}
	}
	return PartsOf(list.Items)
}

// initializeFields gives each field the value that given returns for it, or else its default.
func (f *Frame) initializeFields(self *Ref, c *Class, at span, given func(field string, t *Type) value.Value) {
	object, ok := self.Get().(*value.Object)
	if ok {
		object.Tag = c.Type // until its own constructor runs, an object is only its base
		object.Reserve(len(f.FieldsOf(c)) - min(len(object.Entries()), len(f.FieldsOf(c))))
	}
	for _, d := range c.Decl.Members {
		if !ok || d.Kind != program.Variable || d.Static {
			continue
		}
		t, initializer, keyText := f.fieldSyntax(Member{d, c})
		v := given(d.Name, t)
		if v == nil {
			inner := f.FrameOf(Member{d, c})
			inner.this = self
			v = inner.Initial(t, initializer, at)
		}
		if !t.Reference {
			v = f.Load(v)
		}
		key := value.String{Text: keyText, At: d.At}
		if _, isTwice := object.Lookup(key.Text); isTwice {
			f.Heap.Escape(object, value.Unknownf(at, "%s is inherited twice, which is not evaluated", c.Decl.Name))
		}
		object.Set(f.Heap, key, v)
		if t.isTextView() {
			f.noteViewer(&Ref{Object: object, Key: key, Type: t}, v)
		}
	}
}

// runInitializers does what a constructor does before its body.
func (f *Frame) runInitializers(list *node, at span) {
	find := func(matches func(Name) bool) *node {
		i := slices.IndexFunc(list.Children(), func(n *node) bool { return len(n.Kids) > 1 && matches(NameOf(n.Kids[0])) })
		if i < 0 {
			return nil
		}
		return list.Kids[i].Last()
	}
	names := func(c *Class) func(Name) bool {
		return func(n Name) bool {
			t := f.FindType(n)
			return t != nil && t.Class != nil && t.Class.Decl == c.Decl
		}
	}
	if delegated := find(names(f.class)); delegated != nil {
		f.initialize(f.this, f.class, f.arguments(delegated), at)
		return
	}
	for _, base := range f.BasesOf(f.class) {
		f.initialize(f.this, base, f.arguments(find(names(base))), at)
	}
	f.initializeFields(f.this, f.class, at, func(field string, t *Type) value.Value {
		if initializer := find(func(n Name) bool { return n.Last == field }); initializer != nil {
			return f.Initial(t, initializer, initializer.At)
		}
		return nil
	})
}
