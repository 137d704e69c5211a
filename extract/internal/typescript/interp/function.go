package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// maxDoubtfulRecursion is how deep a function may recur past unknown conditions.
const maxDoubtfulRecursion = 10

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
}

// An activation is a running call.
type activation struct {
	outer *activation
	fn    *Function
	call  *Call
	forks int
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
	if m.Incidental != nil {
		return m.invokeErrand(f, c)
	}
	return m.invoke(f, c)
}

func (m *Machine) invoke(f *Function, c *Call) Value {
	if m.recursBlindly(f, c) {
		cause := c.Unknownf("how deep this recursion goes is not known")
		m.escapeArguments(c, cause)
		m.doubtWrites(f.node, f.scope, cause)
		return cause
	}
	m.entered[f.node] = true
	m.running = &activation{outer: m.running, fn: f, call: c, forks: m.forks}
	defer func() { m.running = m.running.outer }()
	if f.node.Child("async").Exists() && !f.isGenerator() {
		return m.Async(c.At, func() Value { return m.runBody(f, c) })
	}
	return m.runBody(f, c)
}

func (f *Function) isGenerator() bool { return f.node.Child("*").Exists() }

// recursBlindly reports whether a call repeats a running one, with only unknown conditions to stop it.
func (m *Machine) recursBlindly(f *Function, c *Call) bool {
	const horizon = 64
	depth, forks := 0, m.forks
	for a, steps := m.running, 0; a != nil && steps < horizon; a, steps = a.outer, steps+1 {
		if a.fn.node != f.node || a.forks == forks {
			continue
		}
		depth, forks = depth+1, a.forks
		same := a.fn == f && alike(a.call.This, c.This) && slices.EqualFunc(a.call.Args, c.Args, alike)
		// A walk over an unknown differs only in its counters, and learns nothing on the way down.
		walks := slices.EqualFunc(a.call.Args, c.Args, func(a, b Value) bool { return alike(a, b) || isPrimitive(a) && isPrimitive(b) }) &&
			slices.ContainsFunc(c.Args, func(arg Value) bool { return Doubt(arg) != nil })
		if same || walks && depth > 1 || depth > maxDoubtfulRecursion {
			return true
		}
	}
	return false
}

func alike(a, b Value) bool { return value.Same(a, b) || Doubt(a) != nil && Doubt(b) != nil }

func (m *Machine) runBody(f *Function, c *Call) Value {
	s := f.scope.child()
	if f.node.Kind() != "arrow_function" {
		s.frame = &frame{module: s.frame.module, this: c.This, fn: f, call: c}
	}
	if broken := syntaxError(f.node.Field("parameters")); broken != nil {
		return m.skip(f.node, s, broken)
	}
	m.bindParameters(f.node, c, s)
	body := f.node.Field("body")
	if body.Kind() != "statement_block" {
		if broken := syntaxError(body); broken != nil {
			return m.skip(body, s, broken)
		}
		return m.eval(body, s)
	}
	if f.isGenerator() {
		s.frame.yields = m.Heap.NewArray(c.At)
	}
	if f.class != nil && f.class.parent == nil && isConstructor(f.node) {
		m.initFields(f.class, s)
	}
	end, returnTo, loops := m.newTarget(), m.returnTo, m.loops
	m.returnTo, m.loops = &end, nil
	m.hoist(m.declarations.of(body, true), s)
	m.execAll(body.FirstNamed(), s)
	m.returnTo, m.loops = returnTo, loops
	result := m.resume(&end, value.Undefined{At: c.At})
	if spent := m.Heap.Budget.Spent(); spent != nil {
		return spent
	}
	if f.isGenerator() {
		return s.frame.yields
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

func (m *Machine) bindParameters(function syntax.Node, c *Call, s *scope) {
	for i, parameter := range parameters(function) {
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

// evalYield adds to a generator's values. A generator runs to its end when it is called.
func (m *Machine) evalYield(n syntax.Node, s *scope) Value {
	yields := s.frame.yields
	if yields == nil {
		return unsupported(n)
	}
	var v Value = value.Undefined{At: n.Span()}
	if argument := n.FirstNamed(); argument.Exists() {
		v = m.eval(argument, s)
	}
	items, rest := []value.Item{{Value: v}}, (*value.Unknown)(nil)
	if n.Child("*").Exists() {
		items, rest = m.Items(v, n.Span())
	}
	if yields.Append(m.Heap, items...); rest != nil {
		yields.Open(m.Heap, rest)
	}
	return value.Unknownf(n.Span(), "what a generator is sent is not evaluated")
}

func (m *Machine) properties(f *Function) *value.Object {
	if f.props == nil {
		m.Heap.Aside(func() { f.props = m.Heap.NewObject(f.Span()) })
	}
	return f.props
}

func (m *Machine) functionMember(f *Function, key value.String, receiver Value) Value {
	if f.props != nil {
		if _, own := f.props.Lookup(key.Text); own {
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
