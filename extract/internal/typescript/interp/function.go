package interp

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// A Function is a function or class of the project, with the scope that it closes over.
type Function struct {
	node  syntax.Node
	scope *scope
	// home is the object that a method was defined on, and class the class that it belongs to.
	home  *value.Object
	class *Function
	// props holds the function's own members, once it has any.
	props *value.Object
	// parent is the value that a class extends, or nil.
	parent Value
	// constructor is a class's own, or nil, and instance is the last one that was made of it.
	constructor *Function
	instance    *value.Object
	// bound and boundTo are set for the result of bind.
	bound   *Function
	boundTo *Call
	// isHandedOut is set once code that is not evaluated may call the function.
	isHandedOut bool
	parsed      *signature
}

// A signature is what each call needs of a function's syntax.
type signature struct {
	// code is the function's node, as a Value.
	code                             Value
	name                             string
	parameters                       []syntax.Node
	body                             syntax.Node
	isAsync, isGenerator, wasEntered bool
	// locals is set by the first call of a function that has a block.
	locals *declarations
}

func (f *Function) signature() *signature {
	if f.parsed == nil {
		f.parsed = &signature{
			code: f.node, name: f.findName(), parameters: parameters(f.node), body: f.node.Field("body"),
			isAsync: f.node.Child("async").Exists(), isGenerator: f.node.Child("*").Exists(),
		}
	}
	return f.parsed
}

// Span implements Value.
func (f *Function) Span() source.Span { return f.node.Span() }

// Bind returns the function with a receiver and leading arguments fixed.
func (f *Function) Bind(to *Call) *Function {
	return &Function{node: f.node, scope: f.scope, bound: f, boundTo: to}
}

func (m *Machine) evalFunction(n syntax.Node, s *scope) Value {
	fn := m.newFunction(Function{node: n, scope: s})
	if name := n.Field("name"); name.Exists() {
		fn.scope = s.child()
		m.declare(fn.scope, name.Text(), fn)
	}
	return fn
}

// Invoke implements Callable.
func (f *Function) Invoke(c *Call) Value {
	m := c.M
	if f.bound != nil {
		return m.Apply(f.bound, c.After(f.boundTo))
	}
	if f.IsClass() {
		return m.TypeError(c.At, "a class is called without new")
	}
	if m.Skipping != nil {
		return m.invokeOrSkip(f, c)
	}
	return m.invoke(f, c)
}

func (m *Machine) invoke(f *Function, c *Call) Value {
	frame := m.frames.New(eval.Frame{Code: f.signature().code, Callee: f, At: c.At, This: c.This, Args: c.Args})
	defer m.frames.Free(frame)
	return m.Enter(frame, func() Value {
		if m.called != nil {
			m.called[f.site(c.This)] = true
		}
		if own := f.signature(); !own.wasEntered {
			own.wasEntered, m.entered[f.node] = true, true
		}
		if f.IsAsync() && !f.isGenerator() && !c.isAwaited {
			return m.Spawn(f, c, func() Value { return m.runBody(f, c) })
		}
		return m.runBody(f, c)
	}, func(unknown *value.Unknown) Value {
		m.escapeArguments(c, unknown)
		m.forgetWrites(f.node, f.scope, unknown)
		return unknown
	})
}

func (f *Function) isGenerator() bool { return f.signature().isGenerator }

func (m *Machine) runBody(f *Function, c *Call) Value {
	s := f.scope.child()
	if f.node.Kind() != "arrow_function" {
		s.frame = &frame{module: s.frame.module, this: c.This, fn: f, call: c}
	}
	if broken := syntaxError(f.node.Field("parameters")); broken != nil {
		return m.skip(f.node, s, broken)
	}
	own := f.signature()
	body, isBlock := own.body, own.body.Kind() == "statement_block"
	if isBlock && own.locals == nil {
		own.locals = m.declarations.of(body, true)
	}
	if isBlock {
		s.variables = slices.Grow(s.variables, len(own.parameters)+own.locals.count())
	}
	if m.bindParameters(own.parameters, c, s); !isBlock {
		if broken := syntaxError(body); broken != nil {
			return m.skip(body, s, broken)
		}
		return m.eval(body, s)
	}
	if f.class != nil && f.class.parent == nil && isConstructor(f.node) {
		m.initFields(f.class, s)
	}
	m.hoist(own.locals, s)
	run := func() Value { return m.Body(c.Undefined(), func() { m.execAll(body.FirstNamed(), s) }) }
	var result Value
	if f.isGenerator() {
		result = m.startGenerator(f, c, s, run)
	} else {
		result = run()
	}
	if spent := m.Heap.Budget.Spent(); spent != nil {
		return spent
	}
	return result
}

// parameters lists a function's parameters, less the type of "this".
func parameters(function syntax.Node) (list []syntax.Node) {
	if only := function.Field("parameter"); only.Exists() {
		return []syntax.Node{only}
	}
	for parameter := range function.Field("parameters").Named() {
		if patternOf(parameter).Kind() != "this" && parameter.Kind() != "decorator" {
			list = append(list, parameter)
		}
	}
	return list
}

func patternOf(parameter syntax.Node) syntax.Node {
	if pattern := parameter.Field("pattern"); pattern.Exists() {
		return pattern
	}
	return parameter
}

func (m *Machine) bindParameters(parameters []syntax.Node, c *Call, s *scope) {
	for i, parameter := range parameters {
		pattern := patternOf(parameter)
		m.declarePattern(pattern, s)
		if pattern.Kind() == "rest_pattern" {
			items, rest := c.All(i)
			// The list is written at the call, and that is where one more item belongs.
			m.bind(pattern.FirstNamed(), m.NewList(c.At.Or(pattern.Span()), items, rest), s)
		} else {
			m.bind(pattern, m.orDefault(c.Arg(i), parameter.Field("value"), s), s)
		}
	}
}

func (m *Machine) properties(f *Function) *value.Object {
	if f.props == nil {
		m.Heap.BeforeSplits(func() { f.props = m.Heap.NewObject(f.Span()) })
	}
	return f.props
}

// OwnMembers returns the object that holds the members of a function, and any other value as it is.
func (m *Machine) OwnMembers(v Value) Value {
	if f, ok := v.(*Function); ok {
		return m.properties(f)
	}
	return v
}

func (m *Machine) functionMember(f *Function, key value.String, receiver Value) Value {
	if f.props != nil {
		entry, own := f.props.Lookup(key.Text)
		if unknown := cmp.Or(entry.If, f.props.Escaped()); unknown != nil && key.Text == "name" {
			return unknown
		} else if own {
			return m.getFrom(f.props, key, receiver)
		}
	}
	switch key.Text {
	case "prototype":
		return m.prototypeOf(f)
	case "name":
		if name := f.node.Field("name"); name.Exists() && f.bound == nil {
			return keyOf(name)
		}
		if parent := f.node.Parent(); f.bound == nil && (parent.Kind() == "variable_declarator" || parent.Kind() == "pair") {
			if name := parent.First(); strings.HasSuffix(name.Kind(), "identifier") {
				return keyOf(name)
			}
		}
		fallthrough
	case "length":
		return value.Unknownf(key.At, "the %s of this function is not evaluated", key.Text)
	}
	if parent, ok := f.parent.(*Function); ok {
		return m.functionMember(parent, key, receiver)
	}
	if method := m.Methods(f, key.Text); method != nil {
		return method
	}
	if f.parent != nil {
		return m.Get(f.parent, key)
	}
	return m.getFrom(m.properties(f), key, receiver)
}
