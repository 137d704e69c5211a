package interp

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
)

// Owned returns a value that nothing else holds: a copy of an lvalue, what is moved out of one, or a temporary as it is.
func (f *Frame) Owned(v value.Value) value.Value {
	return f.MapOptions(v, func(v value.Value) value.Value {
		r, ok := v.(*Ref)
		switch {
		case !ok:
			return v
		case r.isTemporary:
			return r.Get()
		case r.NoCopy != nil:
			f.Escape(r.NoCopy, r)
			return r.NoCopy
		}
		held, t := f.Load(r), StaticType(r)
		if own := TypeOf(held).Class; own != nil {
			if t.Class != nil && t.Class.Decl != own.Decl {
				own = t.Class
			}
			return f.copyInstance(r, own)
		}
		if !r.Moves || r.ReadOnly {
			return f.CopyOf(held)
		}
		if p, ok := held.(Pointer); ok && p.Owns {
			return Pointer{Target: f.Temporary(f.Owned(p.Target.moved()), p.Target.Type), Owns: true}
		}
		held = f.CopyOf(held)
		if t.isEmptiedByMove() {
			f.Store(r, f.Zero(t, held.Span()))
		}
		return held
	})
}

// Moved returns a place as std::move does.
func Moved(v value.Value) value.Value {
	if r, ok := v.(*Ref); ok {
		return r.moved()
	}
	return v
}

func (r *Ref) moved() *Ref {
	view := *r
	view.Moves = true
	return &view
}

func (t *Type) isEmptiedByMove() bool {
	switch t.Name {
	case "string", "wstring", "FString", "vector", "list", "deque", "TArray":
		return true
	case "", "TSharedRef", "TObjectPtr":
		return false
	}
	return t.Kind == KindSet || t.Kind == KindMap || t.Kind == KindJSON || t.Kind == KindPointer || t.Kind == KindFunction
}

// copyInstance copies or moves the part of an object that is of a class.
func (f *Frame) copyInstance(from *Ref, c *Class) value.Value {
	source := from.Get().(*value.Object)
	object := f.NewObject(c.Type, source.At)
	defer f.Heap.Budget.Leave()
	if unknown := cmp.Or(f.Heap.Budget.Enter(source.At), source.Escaped()); unknown != nil {
		f.Heap.Escape(object, unknown)
		return object
	}
	call := &Call{Frame: f, Name: c.Decl.Name, Self: f.Temporary(object, c.Type), Args: []value.Value{from}, At: source.At}
	if own := call.fromItsOwnClass(f.Constructors(c)); len(own) > 0 {
		call.overloaded(own)
	} else {
		// A class with a destructor has no move constructor of its own accord.
		moves := from.Moves && len(f.Methods(c, "~")) == 0
		object.Reserve(len(source.Entries()))
		for _, m := range f.FieldsOf(c) {
			entry, ok := source.Lookup(f.FieldKey(m))
			if !ok {
				continue
			}
			if !moves || IsRef(entry.Value) {
				entry.Value = f.CopyOf(entry.Value)
			} else {
				entry.Value = f.Owned(Moved(f.field(from, source, m, source.At)))
			}
			object.Put(f.Heap, entry)
		}
	}
	f.neverDestroyed(object, source.At)
	return f.noteViewers(object)
}

// MayCopy accounts for a copy or a move of an object that the compiler or a library may or may not make.
// It returns why that matters, which it does if a constructor changes the object or anything else, or nil.
func (f *Frame) MayCopy(object *Ref, at span) *value.Unknown {
	own := TypeOf(object.Get()).Class
	if !f.hasOwnCopy(own) || object.Get().(*value.Object).Escaped() != nil {
		return nil
	}
	var changed []value.Value
	isAlike := true
	for _, from := range []*Ref{object, object.moved()} {
		var copied value.Value
		var log []access
		f.Peek(func() {
			log = slices.Clone(f.logging(func() { copied = f.copyInstance(from, own) }))
		})
		isAlike = isAlike && sameContent(copied, object.Get())
		for _, a := range log {
			if a.kind != reads && value.Value(a.place.Object) != object.Get() && f.isLive(a.place) {
				changed = append(changed, a.place)
			}
		}
	}
	unknown := value.Unknownf(at, "it is not known how often this %s is copied or moved, and that has an effect", own.Decl.Name)
	if f.Escape(unknown, changed...); isAlike {
		return nil
	}
	return unknown
}

// hasOwnCopy reports whether a class, a base or a field has a constructor from its own class.
func (f *Frame) hasOwnCopy(c *Class) bool {
	if c != nil && c.hasOwnCopy == nil {
		c.hasOwnCopy = new(false) // broken code may have a class in itself
		*c.hasOwnCopy = slices.ContainsFunc(f.Constructors(c), func(fn *Function) bool { return len(fn.Params) == 1 && fn.Params[0].Type.Class == c }) ||
			slices.ContainsFunc(f.BasesOf(c), f.hasOwnCopy) || slices.ContainsFunc(f.FieldsOf(c), func(m Member) bool {
			t, _, _ := f.fieldSyntax(m)
			return !t.Reference && f.hasOwnCopy(t.Class)
		})
	}
	return c != nil && *c.hasOwnCopy
}

// fromItsOwnClass returns the copying or moving ones among constructors or assignments, if the call can mean them.
func (c *Call) fromItsOwnClass(functions []*Function) (own []*Function) {
	for _, fn := range functions {
		if len(fn.Params) == 1 && fn.Params[0].Type.Class != nil && fn.Params[0].Type.Class.Decl == fn.Class.Decl && len(c.viable([]*Function{fn})) > 0 {
			own = append(own, fn)
		}
	}
	return own
}

// CopyOf copies a value as C++ does: in depth, up to pointers and references.
func (f *Frame) CopyOf(v value.Value) value.Value {
	switch v.(type) {
	case *value.Choice, *value.Array, *value.Object, Pointer, *Closure:
	default:
		return v
	}
	defer f.Heap.Budget.Leave()
	if spent := f.Heap.Budget.Enter(v.Span()); spent != nil {
		return spent
	}
	if f.isLogging && isContainer(v) {
		f.noteAccess(placeKey{holder: v}, f.PlaceOf(v), reads)
	}
	switch v := v.(type) {
	case *value.Choice:
		return f.MapOptions(v, f.CopyOf)
	case *value.Array:
		return f.MapArray(v, TypeOf(v), f.CopyOf)
	case *value.Object:
		if TypeOf(v).Class != nil {
			return f.copyInstance(f.PlaceOf(v), TypeOf(v).Class)
		}
		return f.MapObject(v, TypeOf(v), f.CopyOf)
	case *Closure:
		return f.copyClosure(v)
	case Pointer:
		if v.Owns {
			return Pointer{Target: f.Temporary(f.CopyOf(v.Target.Get()), v.Target.Type), Owns: true}
		}
	}
	return v
}

// MapArray returns a new array with the same unknown parts as another.
func (f *Frame) MapArray(from *value.Array, t *Type, change func(value.Value) value.Value) value.Value {
	if unknown := from.Escaped(); unknown != nil {
		return unknown
	}
	items := slices.Clone(from.Items())
	f.Heap.Budget.Work(len(items) / 4)
	for i := range items {
		items[i].Value = change(items[i].Value)
	}
	array := f.NewArray(t, from.At)
	array.Replace(f.Heap, items)
	f.Open(array, from.Rest())
	return f.noteViewers(array)
}

// MapObject returns a new object with the same unknown parts as another.
func (f *Frame) MapObject(from *value.Object, t *Type, change func(value.Value) value.Value) value.Value {
	object := f.NewObject(t, from.At)
	if unknown := from.Escaped(); unknown != nil {
		f.Heap.Escape(object, unknown)
		return object
	}
	f.Heap.Budget.Work(len(from.Entries()) / 4)
	for _, entry := range from.Entries() {
		entry.Value = change(entry.Value)
		object.Put(f.Heap, entry)
	}
	f.Open(object, from.Rest())
	return f.noteViewers(object)
}
