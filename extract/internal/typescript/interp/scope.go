package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// indexFrom is the size from which a scope finds names through a map.
const indexFrom = 12

// A scope holds the variables of a block. A variable's value is nil until its declaration has run.
type scope struct {
	parent    *scope
	frame     *frame
	variables []variable
	index     map[string]*value.Cell
	// names has the nameBit of each variable, so that a lookup passes most scopes at a glance.
	names uint64
}

func nameBit(name string) uint64 {
	if name == "" {
		return 1
	}
	return 1 << ((len(name)*7 + int(name[0]) + int(name[len(name)-1])*3) % 64)
}

type variable struct {
	name string
	cell *value.Cell
}

// A frame is what arrow functions share with the function around them.
type frame struct {
	module *Module
	this   Value
	fn     *Function
	call   *Call
	yields *value.Array
}

// child returns a scope within this one. Most have few variables, which then share its allocation.
func (s *scope) child() *scope {
	inner := &struct {
		scope
		room [2]variable
	}{scope: scope{parent: s, frame: s.frame}}
	inner.variables = inner.room[:0]
	return &inner.scope
}

func (s *scope) own(name string) *value.Cell {
	if s.index != nil {
		return s.index[name]
	}
	for _, v := range s.variables {
		if v.name == name {
			return v.cell
		}
	}
	return nil
}

func (s *scope) lookup(name string) *value.Cell {
	for bit := nameBit(name); s != nil; s = s.parent {
		if s.names&bit == 0 {
			continue
		}
		if cell := s.own(name); cell != nil {
			return cell
		}
	}
	return nil
}

// declare adds a variable, unless the scope has it.
func (m *Machine) declare(s *scope, name string, v Value) *value.Cell {
	if cell := s.own(name); cell != nil {
		return cell
	}
	s.names |= nameBit(name)
	const variableSize = 16 // most variables are soon garbage
	m.Heap.Budget.Allocate(variableSize)
	cell := m.Heap.NewCell(v)
	s.variables = append(s.variables, variable{name, cell})
	if s.index != nil {
		s.index[name] = cell
	} else if len(s.variables) == indexFrom {
		s.index = map[string]*value.Cell{}
		for _, v := range s.variables {
			s.index[v.name] = v.cell
		}
	}
	return cell
}

func (m *Machine) declarePattern(pattern syntax.Node, s *scope) {
	if pattern.Kind() == "identifier" {
		m.declare(s, pattern.Text(), nil)
		return
	}
	for _, name := range patternNames(pattern) {
		m.declare(s, name, nil)
	}
}

func (m *Machine) read(name syntax.Node, s *scope) Value {
	cell := s.lookup(name.Text())
	if cell == nil {
		return m.global(name, s)
	}
	switch v := m.Heap.ReadCell(cell).(type) {
	case nil:
		if failure := s.frame.module.Failure; failure != nil {
			return failure
		}
		return value.Unknownf(name.Span(), "%s is read before its declaration has run", name.Text())
	case *link:
		return m.follow(v, name.Span())
	default:
		if m.Tracer != nil {
			return m.tracedVariable(cell, name, v)
		}
		return v
	}
}

func (m *Machine) global(name syntax.Node, s *scope) Value {
	if call := s.frame.call; call != nil && name.Text() == "arguments" {
		items, rest := call.All(0)
		return m.NewList(name.Span(), items, rest)
	}
	if v := s.frame.module.local(m, name.Text(), name.Span()); v != nil {
		return v
	}
	if v := m.Globals(name.Text()); v != nil {
		return v
	}
	return value.Unknownf(name.Span(), "%s is not declared in the project, and is not modelled", name.Text())
}

func (m *Machine) write(name syntax.Node, v Value, s *scope) {
	if m.Ended() {
		return
	}
	if cell := s.lookup(name.Text()); cell != nil && cell.Get() == nil && m.Tracer != nil && !m.Tracer.VariablePredatesCall(cell) {
		cell.Initialize(v)
	} else if cell != nil {
		cell.Set(m.Heap, v)
	} else {
		m.Escape(v, value.Unknownf(name.Span(), "it is stored in %s, which is not declared", name.Text()))
	}
}

// declarations is what a block declares.
type declarations struct {
	names     []string
	constants []string
	functions []syntax.Node
	// vars holds the "var" names at any depth; it is filled for the body of a function or module.
	vars []string
}

func (d *declarations) count() int {
	return len(d.names) + len(d.constants) + len(d.functions) + len(d.vars)
}

type declarationCache map[syntax.Node]*declarations

// enter returns the scope for a block's statements, with its declarations hoisted.
func (m *Machine) enter(block syntax.Node, s *scope) *scope {
	if found := m.declarations.of(block, false); found.count() > 0 {
		s = s.child()
		m.hoist(found, s)
	}
	return s
}

func (m *Machine) hoist(found *declarations, s *scope) {
	m.Heap.Budget.Work(found.count() / 2)
	s.variables = slices.Grow(s.variables, found.count())
	for _, name := range found.names {
		m.declare(s, name, nil)
	}
	for _, name := range found.constants {
		m.declare(s, name, nil).MakeConstant()
	}
	for _, name := range found.vars {
		m.declare(s, name, value.Undefined{})
	}
	for _, function := range found.functions {
		m.declare(s, function.Field("name").Text(), nil).Set(m.Heap, m.newFunction(Function{node: function, scope: s}))
	}
}

func (c declarationCache) of(block syntax.Node, isBody bool) *declarations {
	if found, ok := c[block]; ok {
		return found
	}
	found := &declarations{}
	for statement := range block.Named() {
		if kind := statement.Kind(); kind != "switch_case" && kind != "switch_default" {
			found.add(statement)
			continue
		}
		for inner := range statement.Named() {
			found.add(inner)
		}
	}
	if isBody && strings.Contains(block.Text(), "var") {
		found.vars = varNames(block)
	}
	c[block] = found
	return found
}

func (d *declarations) add(statement syntax.Node) {
	switch declaration := declarationIn(statement); declaration.Kind() {
	case "function_declaration", "generator_function_declaration":
		d.functions = append(d.functions, declaration)
	case "variable_declaration":
	default:
		if declaration.Field("kind").Kind() == "const" {
			d.constants = append(d.constants, declaredNames(declaration)...)
		} else {
			d.names = append(d.names, declaredNames(declaration)...)
		}
	}
}

// declarationIn looks through what the grammar wraps a declaration in.
func declarationIn(statement syntax.Node) syntax.Node {
	if statement.Kind() == "export_statement" {
		return statement.Field("declaration")
	}
	if statement.Kind() != "expression_statement" {
		return statement
	}
	inner := statement.FirstNamed()
	if inner.Kind() == "await_expression" {
		inner = inner.FirstNamed()
	}
	if inner.Kind() == "internal_module" || inner.First().Kind() == "using" {
		return inner
	}
	return syntax.Node{}
}

func declaredNames(declaration syntax.Node) (names []string) {
	switch declaration.Kind() {
	case "lexical_declaration", "variable_declaration":
		for declarator := range declaration.Named() {
			names = append(names, patternNames(declarator.Field("name"))...)
		}
	case "assignment_expression":
		return patternNames(declaration.Field("left"))
	case "function_declaration", "generator_function_declaration", "class_declaration", "abstract_class_declaration",
		"enum_declaration", "internal_module", "module":
		name, _, _ := strings.Cut(declaration.Field("name").Text(), ".")
		return []string{name}
	}
	return names
}

func varNames(body syntax.Node) (names []string) {
	body.Walk(func(n syntax.Node) bool {
		switch kind := n.Kind(); {
		case kind == "variable_declaration":
			names = append(names, declaredNames(n)...)
			return false
		case kind == "for_in_statement" && n.Field("kind").Kind() == "var":
			names = append(names, patternNames(n.Field("left"))...)
		case isFunction(kind), kind == "expression_statement", kind == "lexical_declaration", kind == "ambient_declaration":
			return false
		}
		return true
	})
	return names
}

func isFunction(kind string) bool {
	switch kind {
	case "function_declaration", "generator_function_declaration", "function_expression", "generator_function",
		"arrow_function", "method_definition":
		return true
	}
	return false
}

func isType(kind string) bool {
	switch kind {
	case "type_annotation", "type_arguments", "type_parameters", "type_alias_declaration", "interface_declaration",
		"implements_clause", "ambient_declaration", "function_signature", "type_predicate_annotation", "asserts_annotation":
		return true
	}
	return false
}
