package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// An Opener is a native container that can be told that it may have more members.
type Opener interface {
	Open(h *value.Heap, cause *value.Unknown)
}

// A Write is a change to lasting state by a function that has not run.
type Write struct {
	By *Function
	// Doubt makes the state cover the change.
	Doubt func()
}

// UnrunWrites finds what the functions that have not run would assign to the
// variables around them, or add to containers there and in their instance.
func (m *Machine) UnrunWrites() (writes []Write) {
	for _, f := range m.functions {
		if m.Entered(f) && !m.wasPassedOver(f) || f.IsClass() {
			continue
		}
		var locals []string
		f.node.Walk(func(n syntax.Node) bool {
			switch n.Kind() {
			case "variable_declarator":
				locals = append(locals, patternNames(n.Field("name"))...)
			case "formal_parameters":
				locals = append(locals, patternNames(n)...)
			case "assignment_expression", "augmented_assignment_expression", "update_expression", "call_expression":
				if cause := m.unrunWrite(f, n, locals); cause != nil {
					writes = append(writes, Write{f, cause})
				}
			}
			return true
		})
	}
	return writes
}

func (m *Machine) unrunWrite(f *Function, n syntax.Node, locals []string) func() {
	cause := func() *value.Unknown {
		if m.wasPassedOver(f) {
			return &value.Unknown{At: n.Span(), Reason: PassedOver}
		}
		return value.Unknownf(n.Span(), "this code changes it, and was not evaluated; list the file that calls it under `files`")
	}
	target := assigned(n)
	if n.Kind() == "call_expression" {
		if target = n.First(); !slices.Contains([]string{"push", "unshift", "set", "add"}, target.Field("property").Text()) {
			return nil
		}
	}
	if n.Kind() == "call_expression" || target.Kind() == "subscript_expression" {
		if container, ok := f.lasting(target.Field("object"), locals).(Opener); ok {
			return func() { container.Open(m.Heap, cause()) }
		}
		return nil
	}
	right := n.Field("right")
	if f.lasting(target, locals) == nil || slices.Contains([]string{"[]", "{}", "null", "undefined", "new Map()", "new Set()"}, right.Text()) {
		return nil // a reset brings nothing new
	}
	return func() {
		cause := cause()
		var v Value = cause
		if kind := right.Kind(); n.Kind() == "assignment_expression" && (kind == "true" || kind == "false" || kind == "string") {
			v = m.literal(right, kind, f.scope)
		}
		if target.Kind() == "identifier" {
			cell := f.scope.lookup(target.Text())
			cell.Set(m.Heap, m.Heap.Either(cell.Get(), v, cause))
		} else if owner, ok := f.lasting(target.Field("object"), locals).(*value.Object); ok {
			entry := newEntry(keyOf(target.Field("property")), v)
			entry.If = cause
			owner.Put(m.Heap, entry)
		}
	}
}

// lasting returns the value of a path such as "tools" or "this.tools" that leads out of a function, or nil.
func (f *Function) lasting(n syntax.Node, locals []string) Value {
	const longestPath = 100
	switch kind := n.Kind(); {
	case kind == "this" && f.class != nil && f.class.instance != nil && !isStatic(f.node):
		return f.class.instance
	case kind == "identifier" && !slices.Contains(locals, n.Text()):
		cell := f.scope.lookup(n.Text())
		if cell == nil {
			return nil
		}
		if l, imported := cell.Get().(*link); imported {
			return l.loadedValue()
		}
		return cell.Get()
	case kind == "member_expression" && len(n.Text()) < longestPath:
		if owner, ok := f.lasting(n.Field("object"), locals).(*value.Object); ok {
			entry, _ := owner.Lookup(keyOf(n.Field("property")).Text)
			return entry.Value
		}
	}
	return nil
}

// loadedValue returns the value of an import if that takes no evaluation, and else nil.
func (l *link) loadedValue() Value {
	if mod, ok := l.target.value.(*Module); ok {
		if e, found := mod.exports[l.name]; found && e.from == nil && mod.scope.own(e.name) != nil {
			return mod.scope.own(e.name).Get()
		}
	}
	return nil
}
