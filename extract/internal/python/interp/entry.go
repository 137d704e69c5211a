package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/lang/pysource"
	"audit/internal/syntax"
)

// DefinitionsIn lists the functions of a module whose text has a word, the outer ones first.
func DefinitionsIn(mod *Module, word string) (definitions []syntax.Node, err error) {
	tree, err := pysource.Parse(mod.File)
	if err != nil {
		return nil, err
	}
	tree.Root().Walk(func(n syntax.Node) bool {
		has := strings.Contains(n.Text(), word)
		if has && n.Kind() == "function_definition" {
			definitions = append(definitions, n)
		}
		return has
	})
	return definitions, nil
}

// Uncalled returns a function that nothing has called, without its decorators. A method is bound to a new
// instance, made from unknown arguments. The variables of the functions around it are unknown.
func (m *Machine) Uncalled(definition syntax.Node, mod *Module) (callee Value) {
	s, unknown := m.newScope(functionScope, mod.Scope), value.Unknownf(definition.Span(), "it depends on the code around this function")
	var class syntax.Node
	for outer := definition.Parent(); outer.Exists(); outer = outer.Parent() {
		if outer.Kind() == "function_definition" {
			for _, name := range localNames(outer) {
				m.Put(s.Vars, name, unknown)
			}
		} else if outer.Kind() == "class_definition" && len(s.Vars.Entries()) == 0 && !class.Exists() {
			class = outer
		}
	}
	if len(s.Vars.Entries()) == 0 {
		s = mod.Scope
	}
	callee = unknown
	m.Run(definition.Span(), func() { callee = m.define(definition, s) })
	decorators := definition.Parent().Text()[:definition.Span().Start-definition.Parent().Span().Start]
	if !class.Exists() || definition.Parent().Kind() == "decorated_definition" && strings.Contains(decorators, "@staticmethod") {
		return callee
	}
	owner, ok := m.Lookup(class.Field("name").Text(), s).(*Class)
	if !ok {
		return &Method{Self: unknown, Func: callee}
	}
	if f, ok := m.Read(owner.Attrs, definition.Field("name").Text()).(*Function); ok && f.Node == definition {
		callee = f // it knows its class, for super()
	}
	if definition.Parent().Kind() == "decorated_definition" && strings.Contains(decorators, "@classmethod") {
		return &Method{Self: owner, Func: callee}
	}
	instance := m.NewInstance(owner)
	if _, failed := m.Run(class.Span(), func() {
		m.Apply(m.GetAttr(instance, "__init__"), &Call{Machine: m, Rest: unknown, MoreKeywords: unknown})
	}); failed {
		instance.Attrs.Open(m.Heap, unknown)
	}
	return &Method{Self: instance, Func: callee}
}

// localNames lists the names that a function binds, and perhaps more.
func localNames(function syntax.Node) (names []string) {
	function.Walk(func(n syntax.Node) bool {
		field := n.FieldName()
		if kind := n.Kind(); kind == "parameters" || kind == "as_pattern_target" || kind == "import_from_statement" || kind == "import_statement" ||
			field == "left" && n.Parent().Kind() != "binary_operator" && n.Parent().Kind() != "boolean_operator" || field == "name" && n.Parent() != function {
			n.Walk(func(n syntax.Node) bool {
				if n.Kind() == "identifier" && !slices.Contains(names, n.Text()) {
					names = append(names, n.Text())
				}
				return !isAmong(n.Kind(), "type attribute subscript") && n.FieldName() != "value"
			})
		}
		return n == function || !isAmong(n.Kind(), "argument_list decorator") && n.Parent().Kind() != "function_definition" || n.Parent() == function
	})
	return names
}

// IsClosure reports whether a function sees the variables of another.
func (f *Function) IsClosure() bool {
	for s := f.Scope; s != nil; s = s.outer {
		if s.kind == functionScope {
			return true
		}
	}
	return false
}
