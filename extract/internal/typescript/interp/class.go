package interp

import (
	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

const prototypeKey = "prototype"

// IsClass reports whether the function is a class.
func (f *Function) IsClass() bool { return f.signature().body.Kind() == "class_body" }

func isConstructor(n syntax.Node) bool {
	return n.Kind() == "method_definition" && n.Field("name").Text() == "constructor"
}

func isField(n syntax.Node) bool {
	kind := n.Kind()
	return (kind == "public_field_definition" || kind == "field_definition") && !n.Child("declare").Exists() && !n.Child("abstract").Exists()
}

func isStatic(member syntax.Node) bool { return member.Child("static").Exists() }

func (m *Machine) prototypeOf(f *Function) Value {
	props := m.properties(f)
	entry, ok := props.Lookup(prototypeKey)
	if ok {
		return entry.Value
	}
	if f.home == nil {
		m.Heap.BeforeSplits(func() { f.home = m.Heap.NewObject(f.Span()) })
	}
	return f.home
}

func (m *Machine) evalClass(n syntax.Node, outer *scope) Value {
	body := n.Field("body")
	if broken := syntaxError(body); broken != nil {
		return m.skip(n, outer, broken)
	}
	s := outer.child()
	class := m.newFunction(Function{node: n, scope: s, home: m.Heap.NewObject(n.Span()), props: m.Heap.NewObject(n.Span())})
	if name := n.Field("name"); name.Exists() {
		m.declare(s, name.Text(), class)
	}
	if parent := extended(n); parent.Exists() {
		class.parent = m.eval(parent, outer)
		if parent, ok := class.parent.(*Function); ok {
			class.home.Tag = m.prototypeOf(parent)
		} else if library, ok := class.parent.(*Namespace); ok && library.Name == "Array" {
			return m.skip(n, outer, value.Unknownf(n.Span(), "a subclass of Array is not modelled"))
		}
	}
	class.home.Put(m.Heap, value.Entry{Key: value.String{Text: "constructor"}, Value: class, Hidden: true})
	for member := range body.Named() {
		switch {
		case member.Kind() != "method_definition":
		case isConstructor(member):
			class.constructor = m.newFunction(Function{node: member, scope: s, home: class.home, class: class})
		case isStatic(member):
			m.defineMethod(class.props, member, s, class)
		default:
			m.defineMethod(class.home, member, s, class)
		}
	}
	statics := &scope{parent: s, frame: &frame{module: s.frame.module, this: class}}
	for member := range body.Named() {
		if member.Kind() == "class_static_block" {
			m.exec(member.Field("body"), statics)
		} else if isField(member) && isStatic(member) {
			m.initField(class.props, member, statics)
		}
	}
	return m.decorate(class, outer)
}

func extended(class syntax.Node) syntax.Node {
	first := class.Child("class_heritage").FirstNamed()
	switch first.Kind() {
	case "extends_clause":
		return first.Field("value")
	case "implements_clause":
		return syntax.Node{}
	}
	return first
}

func memberName(member syntax.Node) syntax.Node {
	if name := member.Field("name"); name.Exists() {
		return name
	}
	return member.Field("property")
}

func (m *Machine) initField(object *value.Object, field syntax.Node, s *scope) {
	key := m.propertyKey(memberName(field), s)
	if initial := field.Field("value"); initial.Exists() {
		m.define(object, key, m.eval(initial, s), field)
		return
	}
	text, ok := key.(value.String)
	if !ok {
		return
	}
	entry := newEntry(text, value.Undefined{At: text.At})
	old, set := object.Lookup(text.Text)
	switch defines, known := m.Resolver.DefinesClassFields(field.Span().File.Path); {
	case !known && set:
		unknown := value.Unknownf(text.At,
			"whether this field resets the inherited one depends on the compiler; write `declare` before it, or set `target` in tsconfig.json")
		entry.Value = m.PartOf(old.Value, unknown)
	case known && !defines:
		return
	}
	object.Put(m.Heap, entry)
}

// initFields gives an instance the fields of one class. The scope is its constructor's, if it has one.
func (m *Machine) initFields(class *Function, s *scope) {
	instance, ok := s.frame.this.(*value.Object)
	if !ok {
		return
	}
	if constructor := s.frame.fn; constructor != nil {
		for _, parameter := range parameters(constructor.node) {
			if parameter.Child("accessibility_modifier").Exists() || parameter.Child("readonly").Exists() {
				name := patternOf(parameter)
				instance.Set(m.Heap, keyOf(name), m.read(name, s))
			}
		}
	}
	if m.called != nil {
		m.called[site{class.node.Field("body"), class.scope, instance}] = true
	}
	fields := &scope{parent: class.scope, frame: &frame{module: class.scope.frame.module, this: instance, fn: &Function{class: class, home: class.home}}}
	for member := range class.node.Field("body").Named() {
		if isField(member) && !isStatic(member) {
			m.initField(instance, member, fields)
		}
	}
}

// Construct implements Constructor.
func (f *Function) Construct(c *Call) Value {
	m := c.M
	instance := c.Object()
	if prototype, ok := m.prototypeOf(f).(*value.Object); ok {
		instance.Tag = prototype
	}
	result := m.initialize(f, instance, c)
	if m.OnObject != nil && !m.Stopped() {
		m.OnObject(instance)
	}
	return m.MapOptions(result, func(result Value) Value {
		if isPrimitive(result) {
			return instance
		}
		return result
	})
}

// initialize runs the constructor of a class or a parent on an instance.
func (m *Machine) initialize(class Value, instance *value.Object, c *Call) Value {
	spent := m.Heap.Budget.Enter(c.At)
	defer m.Heap.Budget.Leave()
	if spent != nil {
		return spent
	}
	call := *c
	call.This = instance
	f, ours := class.(*Function)
	switch {
	case !ours:
		call.This = nil
		m.bases[instance] = m.Each(class, func(class Value) Value { return m.construct(class, &call, syntax.Node{}) })
		if collection, ok := m.bases[instance].(Iterable); ok {
			m.extendCollection(instance, collection, c)
		}
		return value.Undefined{}
	case !f.IsClass():
		return m.Apply(f, &call)
	}
	m.entered[f.node], f.instance = true, instance
	if f.constructor != nil {
		return m.Apply(f.constructor, &call)
	}
	if f.parent != nil {
		m.initializeParent(f.parent, instance, c)
	}
	m.initFields(f, &scope{frame: &frame{this: instance}})
	return value.Undefined{}
}

// extendCollection ties an instance to the Map or Set that it extends, so that unknown code gets both.
func (m *Machine) extendCollection(instance *value.Object, collection Iterable, c *Call) {
	instance.Put(m.Heap, newEntry(value.String{Text: hidden + "#"}, collection))
	if c.Has(0) && (m.storedMember(instance, "set") != nil || m.storedMember(instance, "add") != nil) {
		m.Escape(instance, c.Unknownf("this fills the collection through a method of the subclass, which is not modelled"))
	}
}

// Inherit is util.inherits. The chain of prototypes is the same on all paths, so it is left unknown where they have split.
func (m *Machine) Inherit(c *Call) Value {
	prototype, ok := c.Get(c.Arg(0), prototypeKey).(*value.Object)
	parent, isKnown := c.Get(c.Arg(1), prototypeKey).(*value.Object)
	for holder := parent; holder != nil; holder, _ = holder.Tag.(*value.Object) {
		isKnown = isKnown && holder != prototype
	}
	switch unknown := c.Unknownf("what is inherited here is not known"); {
	case ok && isKnown && !m.Split():
		prototype.Tag = parent
		m.Set(c.Arg(0), c.Key("super_"), c.Arg(1))
	case ok:
		r := m.newReach(false) // the inherited methods will not be evaluated
		r.expose(c.Get(c.Arg(1), prototypeKey))
		r.complete().forget(unknown)
		prototype.Open(m.Heap, unknown)
		m.Set(c.Arg(0), c.Key("super_"), unknown)
	default:
		return m.Apply(unknown, c)
	}
	return c.Undefined()
}

func (m *Machine) initializeParent(parent Value, instance *value.Object, c *Call) {
	for _, result := range value.Options(m.initialize(parent, instance, c)) {
		if other, ok := result.(*value.Object); ok && other != instance {
			unknown := c.Unknownf("the constructor of the base class returns another object, which is not modelled")
			m.Escape(instance, unknown)
			m.Escape(other, unknown)
		}
	}
}

func (m *Machine) callSuper(c *Call, s *scope) Value {
	instance, ok := s.frame.this.(*value.Object)
	fn := s.frame.fn
	if !ok || fn == nil || fn.class == nil || fn.class.parent == nil {
		return m.TypeError(c.At, "super is called outside the constructor of a subclass")
	}
	m.initializeParent(fn.class.parent, instance, c)
	m.initFields(fn.class, s)
	return instance
}

func (m *Machine) superMember(key Value, s *scope) Value {
	text, known := key.(value.String)
	fn := s.frame.fn
	if !known || fn == nil || fn.home == nil {
		return value.Unknownf(key.Span(), "this use of super is not evaluated")
	}
	if class := fn.class; class != nil && class.parent != nil && fn.home == class.props {
		return m.Get(class.parent, text)
	}
	return m.inherited(fn.home, text, s.frame.this)
}

// Base returns the library value behind an instance of a class that extends one, and else v.
func (m *Machine) Base(v Value) Value {
	object, _ := v.(*value.Object)
	if base, ok := m.bases[object]; ok {
		return base
	}
	return v
}
