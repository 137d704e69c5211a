package eval

import (
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
)

// A call meets the state that earlier calls and events have left, and not that of start-up:
// a socket that is null then may be open by now. So a lasting scalar that some function assigns
// to is unknown, and a lasting empty container may have anything in it, unless it is a constant that nothing fills.

// A Change is what the functions of a file do to a variable or a member.
type Change uint8

// The kinds of change.
const (
	Assigned Change = 1 << iota
	Filled
)

// Changes is keyed by a variable's name, or by a dot and a member's.
type Changes map[string]Change

// MayHaveChanged reports whether the value under a name may be another at the time of a call.
func (c Changes) MayHaveChanged(name string, v Value) bool {
	if value.IsScalar(v) {
		return c[name]&Assigned != 0
	}
	// Other files may fill a container, under other names.
	return c[name] != 0 || strings.ToUpper(name) != name
}

type opener interface {
	Open(h *value.Heap, unknown *value.Unknown)
}

// IsPlaceholder reports whether a value is a scalar or an empty container.
func IsPlaceholder(v Value) bool {
	switch v := v.(type) {
	case *value.Array:
		return len(v.Items()) == 0 && v.Rest() == nil
	case *value.Object:
		_, isInstance := v.Tag.(*value.Object)
		return len(v.Entries()) == 0 && v.Rest() == nil && !isInstance
	case interface {
		opener
		value.Holder
	}:
		return IsPlaceholder(v.Held()[0])
	}
	return value.IsScalar(v)
}

// Changed returns what a placeholder may be after earlier calls.
func (t *Tracer) Changed(v Value, at source.Span) Value {
	unknown := &value.Unknown{At: at, Reason: "it depends on earlier calls"}
	container, ok := v.(opener)
	if !ok {
		return unknown
	}
	container.Open(t.e.Heap, unknown)
	if holder, ok := v.(value.Holder); t.muted == 0 && ok {
		t.lasting = append(t.lasting, holder.Held()[0])
	} else if t.muted == 0 {
		t.lasting = append(t.lasting, v)
	}
	return v
}
