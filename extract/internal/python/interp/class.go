package interp

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// classCell is the hidden entry through which a class body's scope reaches type.__new__.
const classCell = "__classcell__"

func (m *Machine) defineClass(n syntax.Node, outer *Scope) Value {
	outer = m.withTypeParameters(n, outer)
	c, name := m.arguments(n.Field("superclasses"), outer), n.Field("name")
	s := m.newScope(classScope, outer)
	s.Vars.Put(m.Heap, value.Entry{Key: m.Str(classCell), Value: s, Hidden: true})
	m.Put(s.Vars, "__module__", m.Str(outer.Module.Name))
	m.Put(s.Vars, "__qualname__", m.Str(name.Text()))
	m.Put(s.Vars, "__doc__", m.docstring(n.Field("body"), outer))
	m.Put(s.Vars, "__annotations__", m.Dict())
	m.execBlock(n.Field("body"), s)
	m.At = m.span(name, outer)
	bases := m.Sequence(m.Types.Tuple, append(itemsOf(c.Args), c.Tail...), c.Rest)
	var meta Value = m.metaclassOf(c.Args, m.Types.Type)
	var unknownMeta *value.Unknown
	if i := slices.IndexFunc(c.Keywords, func(keyword value.Entry) bool { return keyword.Key.Text == "metaclass" }); i >= 0 {
		if unknownMeta = value.UnknownOf(c.Keywords[i].Value); unknownMeta == nil {
			meta = c.Keywords[i].Value
		}
		c.Keywords = slices.Delete(c.Keywords, i, i+1)
	}
	result := m.Apply(meta, &Call{Machine: m, Args: []Value{m.Str(name.Text()), bases, s.Vars}, Keywords: c.Keywords})
	if class, ok := result.(*Class); ok {
		class.Unknown = cmp.Or(class.Unknown, unknownMeta)
		class.Scope, class.IsModel, s.class = outer, outer.Module.IsModel, class
	}
	return result
}

func classOf(base Value) *Class {
	if alias, ok := base.(*Alias); ok {
		return alias.Origin
	}
	class, _ := base.(*Class)
	return class
}

// metaclassOf returns the most derived of a metaclass and those of some bases.
func (m *Machine) metaclassOf(bases []Value, meta *Class) *Class {
	for _, base := range bases {
		if class := classOf(base); class != nil && class.Meta != nil && class.Meta.Extends(meta) {
			meta = class.Meta
		}
	}
	return meta
}

// newClass is type.__new__(meta, name, bases, namespace).
func (m *Machine) newClass(c *Call) Value {
	meta, isClass := c.Arg(0).(*Class)
	name, isText := c.Arg(1).(value.String)
	if !isClass || !isText {
		return m.Unknownf("the name of this class is not known")
	}
	bases, unknown := m.Values(c.Arg(2))
	class := &Class{Name: name, Attrs: m.Dict(), Unknown: cmp.Or(unknown, meta.Unknown)}
	if meta = m.metaclassOf(bases, meta); meta != m.Types.Type {
		class.Meta = meta
	}
	for _, base := range bases {
		if known := classOf(base); known != nil {
			class.Bases, class.Unknown = append(class.Bases, known), cmp.Or(class.Unknown, known.Unknown)
		} else {
			class.Unknown = cmp.Or(class.Unknown, value.UnknownOf(base), m.Unknownf("a base of this class is not known"))
		}
	}
	class.MRO = m.linearize(class)
	m.Update(class.Attrs, c.Arg(3))
	m.Put(class.Attrs, "__orig_bases__", c.Arg(2))
	if namespace, ok := c.Arg(3).(*value.Object); ok {
		if s, ok := m.Read(namespace, classCell).(*Scope); ok {
			class.Scope, class.IsModel, s.class = s.outer, s.Module.IsModel, class
		}
	}
	m.subclassesOf(class)
	for _, base := range class.Bases {
		if !base.IsModel {
			m.subclassesOf(base).Append(m.Heap, value.Item{Value: class})
		}
	}
	for _, entry := range slices.Clone(class.Attrs.Entries()) {
		if instance, ok := entry.Value.(*Instance); ok {
			if hook, ok := m.findInClass(instance.Class.MRO, "__set_name__").(*Function); ok {
				m.Call(hook, instance, class, entry.Key)
			}
		}
	}
	hook := m.findInClass(class.MRO[1:], "__init_subclass__")
	if instance, wrapped := hook.(*Instance); wrapped {
		hook = m.GetAttr(instance, "__func__")
	}
	m.Apply(hook, c.WithArgs(class))
	return class
}

// linearize computes the C3 order of a class's ancestors.
func (m *Machine) linearize(class *Class) []*Class {
	order, lists := []*Class{class}, [][]*Class{}
	for _, base := range class.Bases {
		lists = append(lists, base.MRO)
	}
	lists = append(lists, class.Bases, m.Types.Object.MRO)
	for {
		if lists = slices.DeleteFunc(lists, func(list []*Class) bool { return len(list) == 0 }); len(lists) == 0 {
			return order
		}
		m.Heap.Budget.Work(len(lists))
		// Typing drops a Generic base that would make the order inconsistent, so there is always a next one.
		next := lists[max(0, slices.IndexFunc(lists, func(list []*Class) bool {
			return !slices.ContainsFunc(lists, func(other []*Class) bool { return slices.Contains(other[1:], list[0]) })
		}))][0]
		if !slices.Contains(order, next) {
			order = append(order, next)
		}
		for i, list := range lists {
			if list[0] == next {
				lists[i] = list[1:]
			}
		}
	}
}

// NewInstance returns an object of a class, without running any of its code.
func (m *Machine) NewInstance(class *Class) *Instance {
	instance := &Instance{At: m.At, Class: class, Attrs: m.Dict()}
	if !IsAbsent(m.findInClass(class.MRO, "__sealed__")) {
		instance.EscapeSentinel = m.Dict()
	}
	return instance
}

// declareObjectModel gives object and type the methods that make classes and instances.
func (m *Machine) declareObjectModel() {
	object, meta := m.Types.Object.Attrs, m.Types.Type.Attrs
	nothing := &Native{Binds: true, Run: func(*Call) Value { return m.None() }}
	m.Put(object, "__init__", nothing)
	m.Put(object, "__init_subclass__", Func(nothing.Run))
	m.Put(object, "__new__", Func(m.newObject))
	m.Put(object, "__setattr__", &Native{Binds: true, Run: func(c *Call) Value { m.store(c.Arg(0), c.Arg(1), c.Arg(2)); return m.None() }})
	m.Put(meta, "__new__", Func(m.newClass))
	m.Put(meta, "__call__", &Native{Binds: true, Run: m.instantiate})
	m.Types.Type.Convert = func(c *Call) Value {
		if len(c.Args) != 1 {
			return m.newClass(c.after(m.Types.Type))
		}
		return m.MapOptions(c.Args[0], func(v Value) Value {
			if class := m.TypeOf(v); class != nil {
				return class
			}
			return v
		})
	}
}

// instantiate is type.__call__.
func (m *Machine) instantiate(c *Call) Value {
	class, ok := c.Arg(0).(*Class)
	if !ok {
		return m.Unknownf("it is not known what this makes")
	}
	args := c.WithArgs(c.Args[1:]...)
	if class.Convert != nil {
		return class.Convert(args)
	}
	made := m.Apply(m.bindTo(m.findInClass(class.MRO, "__new__"), nil, class), c)
	return m.Each(made, func(made Value) Value {
		if kind := m.TypeOf(made); kind != nil && kind.Extends(class) {
			m.Apply(m.Special(made, "__init__"), args)
		}
		return made
	})
}

// newObject is object.__new__, and that of the built-in types.
func (m *Machine) newObject(c *Call) Value {
	class, ok := c.Arg(0).(*Class)
	if !ok {
		return m.Unknownf("it is not known what this makes")
	}
	instance, t := m.NewInstance(class), &m.Types
	switch i := slices.IndexFunc(class.MRO, func(base *Class) bool { return base.Convert != nil }); {
	case i < 0:
	case class.MRO[i] == t.List, class.MRO[i] == t.Dict, class.MRO[i] == t.Set: // __init__ fills these
		instance.Base = m.Call(class.MRO[i])
	default:
		instance.Base = m.Call(class.MRO[i], c.Args[1:]...)
	}
	return instance
}

// A superObject looks attributes up in the classes that follow one.
type superObject struct {
	after *Class
	self  Value
}

func (s *superObject) Span() source.Span { return s.after.Span() }

func (s *superObject) Attr(m *Machine, name string) Value {
	instance, class := s.self, m.TypeOf(s.self)
	if own, ok := s.self.(*Class); ok && own.Extends(s.after) {
		instance, class = nil, own
	}
	if class == nil {
		return m.MaybeAbsent(value.UnknownOf(s.self))
	}
	found := m.findInherited(class, class.MRO[slices.Index(class.MRO, s.after)+1:], name)
	if IsAbsent(found) && class.Bases != nil && name != "__getattr__" {
		if fallback, ok := m.findInClass(class.MRO, "__getattr__").(*Function); ok && fallback.Scope.Module.IsModel {
			return m.Call(fallback, s.self, m.Str(name)) // a method that the model of a base leaves out
		}
	}
	if name == "__new__" || name == "__init_subclass__" {
		if found = m.bindTo(found, nil, class); name != "__new__" {
			return m.MapOptions(found, func(hook Value) Value {
				if _, plain := hook.(*Function); plain {
					return &Method{Self: class, Func: hook}
				}
				return hook
			})
		}
		return found
	}
	return m.bindTo(found, instance, class)
}

func (m *Machine) evalSuper(c *Call, s *Scope) Value {
	class, self := classOf(c.Arg(0)), c.Arg(1)
	for ; len(c.Args) == 0 && s.outer != nil && class == nil; s = s.outer {
		class, self = s.outer.class, s.self
	}
	if class == nil || self == nil {
		return m.Unknownf("it is not known what super() stands for")
	}
	return m.MapOptions(self, func(self Value) Value { return &superObject{class, self} })
}

// classesIn returns the members of a tuple or union of classes, or else the value itself.
func (m *Machine) classesIn(v Value) (classes []Value) {
	if alias, ok := v.(*Alias); ok && alias.Origin == m.Types.Union {
		v = alias.Args
	}
	tuple, ok := v.(*value.Array)
	if !ok {
		return []Value{v}
	}
	if unknown := tuple.Inexact(); unknown != nil && tuple.Escaped() == nil {
		return []Value{unknown}
	}
	for _, item := range tuple.Items() {
		if m.Heap.Budget.Step(m.At) == nil && item.Value != v {
			classes = append(classes, m.classesIn(item.Value)...)
		}
	}
	return classes
}

// IsInstance is isinstance.
func (m *Machine) IsInstance(v, classes Value) (bool, *value.Unknown) {
	return agree(v, func(v Value) (bool, *value.Unknown) { return m.IsSubclass(m.TypeOf(v), classes) })
}

// IsSubclass is issubclass.
func (m *Machine) IsSubclass(class *Class, classes Value) (is bool, unknown *value.Unknown) {
	for _, option := range m.classesIn(classes) {
		other := classOf(option)
		if IsNone(option) {
			other = m.Types.None
		}
		switch {
		case other == nil && class.Bases == nil && class.IsModel && m.Origin(value.UnknownOf(option)) != "" && !m.isStandard(value.UnknownOf(option)):
			// A built-in value is of no class that an installed package declares.
		case other == nil:
			unknown = cmp.Or(unknown, value.UnknownOf(option), m.Unknownf("this class is not known"))
		case class.Extends(other):
			return true, nil
		default:
			if hook, ok := m.Read(other.Attrs, "__subclasshook__").(*Instance); ok {
				truth, unless := m.Truth(m.Call(m.bindTo(hook, nil, other), class))
				is, unknown = is || truth, cmp.Or(unknown, unless)
			} else if other.IsModel && other.Bases != nil {
				unknown = cmp.Or(unknown, class.Unknown)
			}
		}
	}
	if is {
		return true, nil
	}
	return false, unknown
}
