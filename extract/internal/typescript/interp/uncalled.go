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
func (f *Function) Name() string {
	if isConstructor(f.node) {
		return f.class.Name()
	}
	parent := f.node.Parent()
	for _, name := range []syntax.Node{f.node.Field("name"), parent.Field("name"), parent.Field("key"), parent.Field("property"), parent.Field("left")} {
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
	if !f.IsMethod() {
		declaration := f.declaration()
		return declaration.Exists() && !declaration.Parent().Child("default").Exists()
	}
	class := f.class
	for class.parent != nil {
		parent, ours := class.parent.(*Function)
		if !ours {
			return false
		}
		class = parent
	}
	return f.class.instance == nil || f.class.instance.Escaped() == nil
}

// FirstParameter returns the source of the function's first parameter.
func (f *Function) FirstParameter() string {
	return append(parameters(f.node), syntax.Node{})[0].Text()
}

// Mentions returns the names that a function's body calls, constructs or hands on.
func (f *Function) Mentions() map[string]bool {
	names := map[string]bool{}
	f.node.Field("body").Walk(func(n syntax.Node) bool {
		switch kind := n.Kind(); {
		case kind == "identifier":
			names[n.Text()] = true
		case kind == "call_expression":
			names[calleeName(n.First())] = true
		case isType(kind):
			return false
		}
		return true
	})
	return names
}

// CallUncalled runs a function that nothing has called, with unknown arguments, and returns its result.
// A method runs on the last instance of its class, or else on a new one.
func (m *Machine) CallUncalled(f *Function) Value {
	cause := value.Unknownf(f.node.Field("parameters").Span().Or(f.Span()), "it depends on the arguments of this function, and nothing in view calls it")
	c := m.UnknownCall(f, cause)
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
