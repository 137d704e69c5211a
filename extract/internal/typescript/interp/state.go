package interp

import (
	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// A call meets the state that earlier calls and events have left, and not that of start-up:
// a socket that is null then may be open by now. So a lasting scalar that some function assigns
// to is unknown, and a lasting empty container that some function fills may have anything in it.

// A change is what the functions of a file do to a variable or a member.
type change uint8

const (
	isAssigned change = 1 << iota
	isFilled
)

// changes is keyed by a variable's name, or by a dot and a member's.
type changes map[string]change

var changesByFile = source.Derive(func(file *source.File) (changes, error) {
	found := changes{}
	p, err := programs.Of(file)
	if err != nil {
		return found, err
	}
	p.root.Walk(func(n syntax.Node) bool {
		if isFunction(n.Kind()) && !isConstructor(n) {
			n.Walk(found.add)
			return false
		}
		return true
	})
	return found, nil
})

func changesIn(file *source.File) changes {
	if file == nil || syntax.LanguageOf(file.Path) == nil {
		return nil
	}
	found, _ := changesByFile.Of(file) // a file whose code runs has been parsed
	return found
}

func (c changes) add(n syntax.Node) bool {
	target, kind := assigned(n), isAssigned|isFilled
	if n.Kind() == "call_expression" {
		switch calleeName(n.First()) {
		case "push", "unshift", "set", "add":
			target, kind = n.First().Field("object"), isFilled
		}
	} else if target.Kind() == "subscript_expression" {
		target, kind = target.Field("object"), isFilled
	}
	switch target = unwrap(target); target.Kind() {
	case "identifier":
		c[target.Text()] |= kind
	case "member_expression":
		c["."+keyOf(target.Field("property")).Text] |= kind
	}
	return true
}

// has reports whether the value under a name may be another at the time of a call.
func (c changes) has(name string, v Value) bool {
	if isPrimitive(v) {
		return c[name]&isAssigned != 0
	}
	return c[name]&isFilled != 0
}

// isPlaceholder reports whether a value is a scalar or an empty container.
func isPlaceholder(v Value) bool {
	switch v := v.(type) {
	case *value.Array:
		return len(v.Items()) == 0 && v.Rest() == nil
	case *value.Object:
		return len(v.Entries()) == 0 && v.Rest() == nil && v.Tag == nil
	case interface {
		Opener
		value.Holder
	}:
		return isPlaceholder(v.Held()[0])
	}
	return isPrimitive(v)
}

func (m *Machine) changedBetweenCalls(v Value, at source.Span) Value {
	cause := &value.Unknown{At: at, Reason: "it depends on earlier calls"}
	container, ok := v.(Opener)
	if !ok {
		return cause
	}
	container.Open(m.Heap, cause)
	m.Tracer.Lasts(v)
	return v
}
