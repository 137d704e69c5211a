package interp

import (
	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// newFunction makes a closure, and notes the first one of each piece of code.
func (m *Machine) newFunction(fn Function) *Function {
	if _, known := m.entered[fn.node]; !known {
		m.entered[fn.node] = false
		m.functions = append(m.functions, &fn)
	}
	return &fn
}

// Functions lists a closure of each function and method that has been defined so far.
func (m *Machine) Functions() []*Function { return m.functions }

// Entered reports whether any closure of a function's code has run.
func (m *Machine) Entered(f *Function) bool { return m.entered[f.node] }

// Name returns the name that a function is called by, or "". A constructor has its class's.
func (f *Function) Name() string { return f.signature().name }

func (f *Function) findName() string {
	if isConstructor(f.node) && f.class != nil {
		return f.class.Name()
	}
	if own := f.node.Field("name"); own.Exists() {
		return own.Text()
	}
	parent := f.node.Parent()
	for _, name := range []syntax.Node{parent.Field("name"), parent.Field("key"), parent.Field("property"), parent.Field("left")} {
		if name.Kind() == "member_expression" {
			name = name.Field("property")
		}
		if name.Exists() {
			return name.Text()
		}
	}
	return ""
}

// IsMethod reports whether the function is called as a member of a class.
func (f *Function) IsMethod() bool { return f.class != nil && !isConstructor(f.node) }

// declaration returns the statement that gives the function a variable, if there is one.
func (f *Function) declaration() syntax.Node {
	if isConstructor(f.node) {
		return f.class.declaration()
	}
	n := f.node
	if parent := n.Parent(); parent.Kind() == "variable_declarator" {
		n = parent.Parent()
	}
	if len(declaredNames(n)) == 0 {
		return syntax.Node{}
	}
	return n
}

// IsLocal reports whether the function is held by a variable that its declaration does not export.
func (f *Function) IsLocal() bool {
	declaration := f.declaration()
	return declaration.Exists() && declaration.Parent().Kind() != "export_statement"
}

// NeedsNaming reports whether the function can run only if the project's code names it.
// That is not so for a callback, a default export, or a method that a framework may call.
func (f *Function) NeedsNaming() bool {
	if f.IsMethod() {
		return !f.IsHandedOut()
	}
	declaration := f.declaration()
	return declaration.Exists() && !declaration.Parent().Child("default").Exists()
}

// Code returns what all closures of one function share.
func (f *Function) Code() syntax.Node { return f.node }

// Held implements value.Holder. A function holds nothing that unknown code could change, but that code may call it.
func (f *Function) Held() []Value {
	for fn := f; fn != nil; fn = fn.bound {
		fn.isHandedOut = true
	}
	return nil
}

// IsHandedOut reports whether code that is not evaluated may call the function: it was
// given the function, its class or an instance, or the class extends one of its own.
func (f *Function) IsHandedOut() bool {
	if f.class == nil || f.isHandedOut {
		return f.isHandedOut
	}
	for class := f.class; class.parent != nil; {
		parent, ours := class.parent.(*Function)
		if !ours {
			return value.UnknownOf(class.parent) != nil
		}
		class = parent
	}
	return f.class.isHandedOut || f.class.instance != nil && f.class.instance.Escaped() != nil
}

// CallUncalled runs a function that nothing has called, with unknown arguments, and returns its result.
// A method runs on the last instance of its class, or else on a new one.
func (m *Machine) CallUncalled(f *Function) Value {
	unknown := value.Unknownf(f.node.Field("parameters").Span().Or(f.Span()), "it depends on the arguments of this function, and no evaluated code calls it")
	c := m.UnknownCall(f, unknown)
	switch {
	case f.IsClass():
		return f.Construct(c)
	case f.class == nil && f.home != nil:
		c.This = f.home
	case f.class == nil:
	case isConstructor(f.node):
		return f.class.Construct(c)
	case isStatic(f.node):
		c.This = f.class
	case f.class.instance != nil:
		c.This = f.class.instance
	default:
		c.This = f.class.Construct(c)
		if m.Entered(f) {
			return c.This
		}
	}
	return m.Await(m.Apply(f, c), c.At)
}

// HandOut notes that a library or a host may call the functions that a value is, or has as members.
func (m *Machine) HandOut(values ...Value) {
	for _, v := range values {
		for _, option := range value.Options(v) {
			switch option := option.(type) {
			case *Function:
				option.Held()
				m.handedOut = append(m.handedOut, option)
			case *value.Object:
				for _, entry := range option.Entries() {
					if fn, ok := entry.Value.(*Function); ok {
						m.HandOut(fn)
					}
				}
			}
		}
	}
}

// HandedOut lists the closures that HandOut was given.
func (m *Machine) HandedOut() []*Function { return m.handedOut }

// IsMember reports whether the function was defined as a member of a class or an object.
func (f *Function) IsMember() bool {
	kind := f.node.Parent().Kind()
	return f.node.Kind() == "method_definition" || kind == "pair" || kind == "assignment_expression" || isField(f.node.Parent())
}
