package interp

import (
	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

type scopeKind uint8

const (
	moduleScope scopeKind = iota
	functionScope
	classScope
	comprehensionScope
)

// A Scope holds the variables of a module, a call, a class body or a comprehension.
type Scope struct {
	Vars   *value.Object
	Module *Module

	kind  scopeKind
	outer *Scope
	// isPlaceless is set for code that is in no file of the project.
	isPlaceless bool
	// declared maps the names of global and nonlocal statements to their scopes.
	declared map[string]*Scope
	// class is what a class body became, and self the first argument of a call: super() needs both.
	class *Class
	self  Value
	yield func(Value)
}

// Span implements value.Value.
func (s *Scope) Span() source.Span { return s.Vars.At }

func (m *Machine) newScope(kind scopeKind, outer *Scope) *Scope {
	return &Scope{Vars: m.Dict(), Module: outer.Module, kind: kind, outer: outer, isPlaceless: outer.isPlaceless}
}

// owner returns the scope that has a variable, or nil.
func (s *Scope) owner(name string) *Scope {
	for at := s; at != nil; at = at.outer {
		if at.kind == classScope && at != s {
			continue
		}
		if declared := at.declared[name]; declared != nil {
			at = declared
		}
		if _, found := at.Vars.Lookup(name); found {
			return at
		}
	}
	return nil
}

// Lookup returns the value of a name, or value.Undefined.
func (m *Machine) Lookup(name string, s *Scope) Value {
	if owner := s.owner(name); owner != nil {
		return withoutAbsent(m.Read(owner.Vars, name))
	}
	if s.Module.IsModel {
		if entry, found := m.Intrinsics.Lookup(name); found {
			return entry.Value
		}
	}
	if entry, found := m.Builtins.Lookup(name); found {
		return entry.Value
	}
	if rest := s.Module.Scope.Vars.Rest(); rest != nil {
		return rest
	}
	return value.Undefined{}
}

func (m *Machine) evalName(n syntax.Node, s *Scope) Value {
	v := m.Lookup(n.Text(), s)
	if IsAbsent(v) {
		m.At = m.span(n, s)
		return m.Raise("NameError", "name %q is not defined", n.Text())
	}
	if m.Tracer != nil {
		v = m.tracedVariable(n, v, s)
	}
	return v
}

// target returns the namespace that an assignment to a name writes.
func (s *Scope) target(name string) *value.Object {
	if declared := s.declared[name]; declared != nil {
		return declared.Vars
	}
	return s.Vars
}

func (m *Machine) setName(name syntax.Node, v Value, s *Scope) {
	if m.Ended() {
		return
	}
	vars := s.target(name.Text())
	if vars.Set(m.Heap, value.String{Text: name.Text(), At: m.span(name, s)}, v); m.Tracer != nil {
		m.Tracer.Overwrite(eval.Slot{Object: vars, Name: name.Text()})
	}
}

// declare runs a global or nonlocal statement.
func (s *Scope) declare(n syntax.Node) {
	if s.declared == nil {
		s.declared = map[string]*Scope{}
	}
	for name := range n.Named() {
		to := s.Module.Scope
		if n.Kind() == "nonlocal_statement" && s.outer != nil {
			if to = s.outer.owner(name.Text()); to == nil || to.kind != functionScope {
				to = s.outer
			}
		}
		s.declared[name.Text()] = to
	}
}

// Read returns what a dict or namespace has under a text key. The result is, or may be, value.Undefined if it lacks the key.
func (m *Machine) Read(object *value.Object, key string) Value {
	entry, found := object.Lookup(key)
	if escaped := object.Escaped(); escaped != nil {
		return m.MaybeAbsent(escaped)
	}
	v := entry.Value
	if entry.Unless != nil {
		v = m.Heap.Either(v, entry.Unless, entry.Unless)
	}
	if found && entry.If == nil {
		return v
	}
	v = m.Heap.Either(v, value.Undefined{}, entry.If)
	if rest := object.Rest(); rest != nil {
		v = m.Heap.Either(v, rest, rest)
	}
	return v
}

// MaybeAbsent returns an attribute or entry of which not even the presence is known.
func (m *Machine) MaybeAbsent(unknown *value.Unknown) Value {
	return m.Heap.Either(unknown, value.Undefined{}, unknown)
}

func withoutAbsent(v Value) Value {
	if _, ok := v.(*value.Choice); ok {
		return value.Keep(v, func(option Value) bool { return !IsAbsent(option) })
	}
	return v
}

// Or replaces the absent case of a value with a fallback, which runs only on the paths that need it.
func (m *Machine) Or(v Value, fallback func() Value) Value {
	present := withoutAbsent(v)
	switch {
	case IsAbsent(v):
		return fallback()
	case present == v:
		return v
	}
	return m.Fork(value.UnknownOf(v), 2, func(side int) Value {
		if side == 0 {
			return present
		}
		return fallback()
	})
}

// A member is an entry of a namespace, as a variable to narrow.
type member struct {
	object *value.Object
	name   string
}

func (v member) Get() Value { entry, _ := v.object.Lookup(v.name); return entry.Value }

func (v member) Assume(h *value.Heap, narrowed Value) {
	entry, _ := v.object.Lookup(v.name)
	entry.Value, entry.If = narrowed, nil
	v.object.Put(h, entry)
}

// condition returns an expression as the engine needs it to branch and narrow.
func (m *Machine) condition(n syntax.Node, s *Scope) eval.Condition {
	return eval.Condition{
		Test:    func() (bool, *value.Unknown) { return m.Truth(m.eval(n, s)) },
		Members: func() []eval.Variable { return m.testedVariables(n, s) },
	}
}

// testedVariables returns the variables and attributes of a short condition without side effects.
func (m *Machine) testedVariables(condition syntax.Node, s *Scope) (variables []eval.Variable) {
	const maxLength = 200
	plain := len(condition.Text()) <= maxLength
	condition.Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case "identifier":
			if n.FieldName() == "attribute" {
				if instance, ok := m.Lookup(n.Parent().First().Text(), s).(*Instance); ok {
					variables = append(variables, member{instance.Attrs, n.Text()})
				}
			} else if owner := s.owner(n.Text()); owner != nil {
				variables = append(variables, member{owner.Vars, n.Text()})
			}
		case "call":
			name := n.First().Text()
			plain = plain && (name == "isinstance" || name == "callable" || name == "hasattr" || name == "len")
		case "named_expression", "await", "yield":
			plain = false
		}
		return plain
	})
	if !plain {
		return nil
	}
	return variables
}
