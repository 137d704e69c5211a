package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
)

// GetAttr returns an attribute, or throws.
func (m *Machine) GetAttr(v Value, name string) Value {
	if unknown, ok := v.(*value.Unknown); ok {
		return m.unknownAttr(unknown, name)
	}
	found := m.Attr(present(v), name)
	if _, uncertain := found.(*value.Choice); !uncertain && !IsAbsent(found) {
		return found
	}
	return m.OrRaise(found, "AttributeError", "this value has no attribute %q", name)
}

// Attr returns an attribute. The result is, or may be, value.Undefined if there is none.
func (m *Machine) Attr(v Value, name string) Value {
	switch v := v.(type) {
	case *value.Choice:
		return m.Each(v, func(option Value) Value { return m.Attr(option, name) })
	case *value.Unknown:
		return m.Heap.Either(m.unknownAttr(v, name), value.Undefined{}, v)
	case Getter:
		return v.Attr(m, name)
	}
	class := m.TypeOf(v)
	if name == "__class__" {
		return class
	}
	inherited := m.findInherited(class, class.MRO, name)
	if descriptor, ok := inherited.(*Instance); ok && !IsAbsent(m.findInClass(descriptor.Class.MRO, "__set__")) {
		return m.bindTo(inherited, v, class)
	}
	own := m.ownAttr(v, name)
	if instance, ok := v.(*Instance); ok && m.Tracer != nil {
		own = m.tracedAttribute(instance.Attrs, class, name, own)
	} else if owner, ok := v.(*Class); ok && m.Tracer != nil && name != "__dict__" {
		own = m.tracedAttribute(owner.Attrs, owner, name, own)
	}
	if instance, ok := v.(*Instance); ok && instance.Attrs.Escaped() != nil && isCode(inherited) {
		own = value.Undefined{} // unknown code is taken not to replace methods
	}
	found := m.Or(own, func() Value { return m.bindTo(inherited, v, class) })
	if hook, ok := m.findInClass(class.MRO, "__getattr__").(*Function); ok {
		return m.Or(found, func() Value {
			return m.absentOn("AttributeError", func() Value { return m.Call(hook, v, m.Str(name)) })
		})
	}
	return found
}

func isCode(v Value) bool {
	switch v := v.(type) {
	case *Function, *Native:
		return true
	case *Instance:
		_, wraps := v.Attrs.Lookup("__func__")
		return wraps
	}
	return false
}

// absentOn runs code, and gives value.Undefined where it throws a built-in exception.
func (m *Machine) absentOn(class string, run func() Value) Value {
	return m.Body(value.Undefined{}, func() {
		m.Catch(func() { m.Return(run()) }, func(thrown Value) {
			if matches, unknown := m.IsInstance(thrown, m.Read(m.Builtins, class)); !matches {
				m.When(unknown, func() { m.Throw(m.At, thrown) })
			}
		})
	})
}

// ownAttr returns an attribute that does not come from the value's class.
func (m *Machine) ownAttr(v Value, name string) Value {
	switch v := v.(type) {
	case *Instance:
		if name == "__dict__" {
			return v.Attrs
		}
		return m.Read(v.Attrs, name)
	case *Class:
		return m.classAttr(v, name)
	case *Module:
		return m.moduleAttr(v, name)
	case *Function:
		return m.Or(m.Read(v.Attrs, name), func() Value { return m.functionAttr(v, name) })
	case *Method:
		switch name {
		case "__self__":
			return v.Self
		case "__func__":
			return v.Func
		}
		return m.Attr(v.Func, name)
	case *Alias:
		switch {
		case name == "__origin__":
			return v.Origin
		case name == "__args__" && v.Args != nil:
			return v.Args
		case name == "__name__", !strings.HasPrefix(name, "__"):
			return m.Attr(v.Origin, name)
		}
	}
	return value.Undefined{}
}

func (m *Machine) functionAttr(f *Function, name string) Value {
	switch name {
	case "__name__":
		return f.Name
	case "__doc__":
		return m.docstring(f.Node.Field("body"), f.Scope)
	case "__module__":
		return m.Str(f.Scope.Module.Name)
	case "__globals__":
		return f.Scope.Module.Scope.Vars
	case "__dict__":
		return f.Attrs
	case "__call__":
		return f
	case "__qualname__", "__code__", "__defaults__", "__kwdefaults__", "__closure__":
		return m.Unknownf("%s is not evaluated", name)
	}
	if f.Unknown != nil && !strings.HasPrefix(name, "__") {
		return m.MaybeAbsent(f.Unknown)
	}
	return value.Undefined{}
}

func (m *Machine) classAttr(class *Class, name string) Value {
	classes := func(list []*Class) Value {
		tuple := m.Tuple()
		for _, one := range list {
			tuple.Append(m.Heap, value.Item{Value: one})
		}
		return tuple
	}
	switch name {
	case "__name__", "__qualname__":
		return m.Or(m.Read(class.Attrs, name), func() Value { return class.Name })
	case "__dict__":
		return class.Attrs
	case "__mro__":
		return classes(class.MRO)
	case "__bases__":
		return classes(class.Bases)
	case "__subclasses__":
		if class.IsModel {
			return m.Unknownf("the subclasses of a library's class are not known")
		}
		return Func(func(*Call) Value { return m.Call(m.Types.List, m.subclassesOf(class)) })
	}
	return m.bindTo(m.findInherited(class, class.MRO, name), nil, class)
}

// findInClass returns what the first of some classes that has a name holds under it.
func (m *Machine) findInClass(classes []*Class, name string) Value {
	for i, class := range classes {
		if _, found := class.Attrs.Lookup(name); !found && class.Attrs.Rest() == nil {
			continue
		}
		v := m.Read(class.Attrs, name)
		if present := withoutAbsent(v); present != v {
			return m.Heap.Either(present, m.findInClass(classes[i+1:], name), value.UnknownOf(v))
		}
		return v
	}
	return value.Undefined{}
}

// findInherited is findInClass, but allows for the ancestors of a class that are not known.
func (m *Machine) findInherited(class *Class, classes []*Class, name string) Value {
	found := m.findInClass(classes, name)
	if class.Unknown == nil || name == "__new__" {
		return found
	}
	if _, fromObject := found.(*Native); fromObject && name == "__init__" {
		return class.Unknown
	}
	if IsAbsent(found) && !strings.HasPrefix(name, "__") {
		return m.MaybeAbsent(class.Unknown)
	}
	return found
}

// bindTo applies the descriptor protocol to an attribute of a class. The instance is nil for a read from the class.
func (m *Machine) bindTo(attr, instance Value, class *Class) Value {
	switch found := attr.(type) {
	case *value.Choice:
		return m.Each(found, func(option Value) Value { return m.bindTo(option, instance, class) })
	case *Function:
		if instance != nil {
			return &Method{Self: instance, Func: found}
		}
	case *Native:
		if instance != nil && found.Binds {
			return &Method{Self: instance, Func: found}
		}
	case *Instance:
		if get, ok := m.findInClass(found.Class.MRO, "__get__").(*Function); ok {
			if instance == nil {
				instance = m.None()
			}
			return m.Call(get, found, instance, class)
		}
	}
	return attr
}

// Special returns a method that the language calls by itself, such as __iter__, or nil.
func (m *Machine) Special(v Value, name string) Value {
	var found Value
	if getter, ok := v.(Getter); ok {
		found = getter.Attr(m, name)
	} else if class := m.TypeOf(v); class != nil {
		found = m.bindTo(m.findInherited(class, class.MRO, name), v, class)
		// The behaviour of a base that is not known includes being called, indexed and so on.
		if _, isInstance := v.(*Instance); isInstance && IsAbsent(found) && class.Unknown != nil &&
			slices.Contains([]string{"__call__", "__iter__", "__getitem__", "__setitem__", "__contains__", "__len__"}, name) {
			return class.Unknown
		}
	}
	if found == nil || IsAbsent(found) {
		return nil
	}
	return withoutAbsent(found)
}

// SetAttr assigns to an attribute, or with value.Undefined deletes it.
func (m *Machine) SetAttr(object Value, name string, v Value) {
	m.Each(present(object), func(object Value) Value {
		if hook := m.Special(object, "__setattr__"); hook != nil && !IsAbsent(v) {
			return m.Call(hook, m.Str(name), v)
		}
		m.store(object, m.Str(name), v)
		return object
	})
}

// store is object.__setattr__.
func (m *Machine) store(object, name, v Value) {
	var attrs *value.Object
	switch object := object.(type) {
	case *Instance:
		text, _ := name.(value.String)
		if descriptor, ok := m.findInClass(object.Class.MRO, text.Text).(*Instance); ok && !IsAbsent(v) {
			if set := m.Special(descriptor, "__set__"); set != nil {
				m.Call(set, object, v)
				return
			}
		}
		if attrs = object.Attrs; m.Tracer != nil {
			m.Tracer.Overwrite(eval.Slot{Object: attrs, Name: text.Text})
		}
	case *Class:
		attrs = object.Attrs
	case *Function:
		attrs = object.Attrs
	case *Module:
		attrs = object.Scope.Vars
	default:
		if unknown := value.UnknownOf(object); unknown != nil {
			m.storeInUnknown(unknown, v)
		} else {
			m.Raise("AttributeError", "a %s takes no attributes", m.TypeOf(object).Name.Text)
		}
		return
	}
	m.SetItem(attrs, name, v)
}

// subclassesOf returns the list of a class's direct subclasses, which lives on the heap since a class may be conditional.
func (m *Machine) subclassesOf(class *Class) *value.Array {
	const key = "__subclasses__"
	entry, found := class.Attrs.Lookup(key)
	if !found {
		entry = value.Entry{Key: m.Str(key), Value: m.List(), Hidden: true}
		class.Attrs.Put(m.Heap, entry)
	}
	list, ok := entry.Value.(*value.Array)
	if !ok {
		return m.Sequence(m.Types.List, nil, m.Unknownf("the subclasses of this class are not known"))
	}
	return list
}
