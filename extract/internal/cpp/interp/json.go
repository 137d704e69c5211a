package interp

import (
	"slices"

	"audit/internal/source"

	"audit/extract/internal/eval/value"
)

// GrowsNull reports whether a method of nlohmann::json turns null into a container.
func GrowsNull(method string) bool {
	return slices.Contains([]string{"operator[]", "emplace", "update", "merge_patch", "push_back", "emplace_back"}, method)
}

// A Dumped is the text of a JSON value, which is only good for being parsed again.
type Dumped struct{ Value value.Value }

// Span implements value.Value.
func (d Dumped) Span() source.Span { return d.Value.Span() }

func isDumped(v value.Value) bool {
	_, ok := v.(Dumped)
	return ok
}

// JSONKind names the kind of a plain JSON value as the protocol does. It is empty for anything else.
func JSONKind(v value.Value) string {
	switch v.(type) {
	case value.Null:
		return "null"
	case *value.Array:
		return "array"
	case *value.Object:
		return "object"
	case value.String:
		return "string"
	case value.Bool:
		return "boolean"
	case value.Integer, value.Number, Single:
		return "number"
	}
	return ""
}

// A JSONValue is an FJsonValue, or a pointer to one: it is never replaced, so the two need not be told apart.
// Its content is a scalar, an array of such values, or a pointer to an FJsonObject.
type JSONValue struct{ Content value.Value }

// Span implements value.Value.
func (v JSONValue) Span() source.Span { return v.Content.Span() }

// JSON implements value.Exporter.
func (v JSONValue) JSON() value.Value { return v.Content }

// Held implements value.Holder.
func (v JSONValue) Held() []value.Value { return []value.Value{v.Content} }

// SameAs implements value.Scalar.
func (v JSONValue) SameAs(other value.Value) bool {
	o, ok := other.(JSONValue)
	return ok && value.Same(v.Content, o.Content)
}

// JSONContent looks through an FJsonValue and the pointer in it.
func JSONContent(v value.Value) value.Value {
	if wrapped, ok := v.(JSONValue); ok {
		v = wrapped.Content
	}
	if p, ok := v.(Pointer); ok {
		return p.Target.Get()
	}
	return v
}
