package interp

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// FunctionsIn lists the functions of a module whose text has a word, the outer ones first.
// One that has not been defined yet sees the module's variables, and knows none of the others around it.
func (m *Machine) FunctionsIn(mod *Module, word string) (functions []*Function) {
	mod.root.Walk(func(n syntax.Node) bool {
		if !isFunction(n.Kind()) {
			return strings.Contains(n.Text(), word)
		}
		if fn := (&Function{node: n, scope: mod.scope}); strings.Contains(n.Text(), word) || !isConstructor(n) && fn.Name() == word {
			functions = append(functions, fn)
		}
		return true
	})
	return functions
}

// Defined returns the closure that the program has made of a function's code, or else the function itself.
func (m *Machine) Defined(fn *Function) *Function {
	if i := slices.IndexFunc(m.functions, func(f *Function) bool { return f.node == fn.node }); i >= 0 {
		return m.functions[i]
	}
	return fn
}

// ReceiverOf returns what a function that nothing has called runs on. For a method that may be a new instance.
func (m *Machine) ReceiverOf(f *Function) Value {
	unknown := value.Unknownf(f.Span(), "it depends on the object that this function is called on")
	switch {
	case f.class == nil && f.home != nil:
		return f.home
	case f.class == nil:
		return unknown
	case isStatic(f.node):
		return f.class
	case f.class.instance == nil:
		m.Run(f.Span(), func() Value { return f.class.Construct(m.UnknownCall(f, unknown)) })
	}
	if f.class.instance == nil {
		return unknown
	}
	return f.class.instance
}

// A Parameter is the source of one.
type Parameter struct{ Pattern, Type string }

// Parameters lists those of a function.
func (f *Function) Parameters() (list []Parameter) {
	for _, parameter := range parameters(f.node) {
		pattern := patternOf(parameter)
		list = append(list, Parameter{cmp.Or(pattern.Field("left").Text(), pattern.Text()), parameter.Field("type").FirstNamed().Text()})
	}
	return list
}

// IsClosure reports whether a function sees variables other than its module's.
func (f *Function) IsClosure() bool {
	for s := f.scope; s.parent != nil; s = s.parent {
		if len(s.variables) > 1 || len(s.variables) == 1 && s.variables[0].cell.Get() != Value(f) && f.class == nil || s.frame.fn != nil {
			return true
		}
	}
	return false
}

// IsInheritedBy reports whether a function is a method that an instance has from a base of its class.
func (f *Function) IsInheritedBy(this Value) bool {
	instance, ok := this.(*value.Object)
	return ok && f.class != nil && instance.Tag != Value(f.home)
}

// IsAsync reports whether a function is declared async.
func (f *Function) IsAsync() bool { return f.signature().isAsync }

// CallBack runs a function as unknown code might.
func (m *Machine) CallBack(fn *Function, unknown *value.Unknown) { m.callBack(fn, unknown) }

// CalleeName returns the last name in the expression that names a callee, such as "push".
func CalleeName(callee syntax.Node) string { return calleeName(callee) }

// A Statement is one at the top level of a module.
type Statement struct {
	At source.Span
	// Run evaluates it once more.
	Run func() Value
}

// StatementsWith lists the top-level statements of a file that call a function of some name, outside any function.
func (m *Machine) StatementsWith(path, name string) (statements []Statement) {
	mod := m.Load(path)
	for statement := range mod.root.Named() {
		calls := false
		statement.Walk(func(n syntax.Node) bool {
			calls = calls || n.Kind() == "call_expression" && calleeName(n.First()) == name
			return !isFunction(n.Kind()) && strings.Contains(n.Text(), name)
		})
		if calls {
			statements = append(statements, Statement{statement.Span(), func() Value { m.exec(statement, mod.scope); return value.Undefined{} }})
		}
	}
	return statements
}
