package value

import (
	"cmp"
	"slices"

	"audit/internal/source"
)

// An InputKind says which part of a traced call an unknown stands for. Where unknowns are joined, the greatest kind lasts.
type InputKind int8

// The kinds of input.
const (
	// Reply is what came back over a bridge.
	Reply InputKind = iota - 1
	// NoInput is any other unknown.
	NoInput
	// Member is the value of one key of the payload.
	Member
	// AnyKey and AnyValue stand for each key and each value, in a loop over the payload.
	AnyKey
	AnyValue
	// Payload is the Rest of an object whose further entries are the payload's. So the payload
	// costs the same however many keys it has, and each copy of it knows where they come from.
	Payload
)

// An Input ties an unknown to the payload of a traced call. It is immutable.
type Input struct {
	Kind InputKind
	// Key names a Member, or the AnyValue of a key that a place, ListedAt, has listed by itself.
	Key      string
	ListedAt source.Span
	// Without lists the keys that were taken out of a Payload.
	Without []string
	// Only, unless it is nil, lists the keys that a parse has kept, and Defaults those that it fills in.
	Only, Defaults []string
	// Mixed is set when keys from other unknown data may be among those of a Payload.
	Mixed bool
}

// An Observer sees what happens to inputs on the heap.
type Observer interface {
	// Joined is called when one value is a on some paths and b on others.
	Joined(a, b Value)
	// Stored is called when an entry is put into an object. It returns true if it has done that itself, as part of a copy of the payload.
	Stored(object *Object, entry Entry) (isCopy bool)
	// Deleted is called when a key is taken out of the payload, or out of a copy of it.
	Deleted(key string)
	// Escapes is called for each value that unknown code gets. It returns true to leave the value as it is.
	Escapes(v Value, unknown *Unknown) bool
}

// InputKind returns what the unknown stands for. It may be nil.
func (v *Unknown) InputKind() InputKind {
	if v == nil || v.Input == nil {
		return NoInput
	}
	return v.Input.Kind
}

// WithInput returns a copy of the unknown that stands for another input, or with nil for none.
func (v *Unknown) WithInput(input *Input) *Unknown {
	other := *v
	other.Input = input
	return &other
}

// Computed returns the unknown for the result of an operator or a test, which is no input any more.
func (v *Unknown) Computed() *Unknown {
	if kind := v.InputKind(); kind == NoInput || kind == Reply {
		return v
	}
	if v.computed == nil {
		v.computed = v.WithInput(nil)
	}
	return v.computed
}

// Part returns the unknown for a member of this one, or for text that is built from it.
func (v *Unknown) Part() *Unknown {
	if v.InputKind() == AnyKey {
		return v.WithInput(nil)
	}
	return v
}

// Without returns a Payload that lacks some keys. Any other unknown, and nil, stays as it is.
func (v *Unknown) Without(keys ...string) *Unknown {
	if v.InputKind() != Payload || len(keys) == 0 {
		return v
	}
	input := *v.Input
	input.Without = slices.Concat(input.Without, keys)
	return v.WithInput(&input)
}

// Keeps reports whether a key of the call can still be in this view of a Payload.
func (in *Input) Keeps(key string) bool {
	return !slices.Contains(in.Without, key) && (in.Only == nil || slices.Contains(in.Only, key))
}

// HoldsPayload reports whether an object is the payload of a traced call, or a copy of it.
func (o *Object) HoldsPayload() bool { return o.rest.InputKind() == Payload }

// joinRests returns the unknown for the further parts of a container that has those of both. Either may be nil.
func joinRests(a, b *Unknown) *Unknown {
	if b.InputKind() > a.InputKind() && b != nil {
		a, b = b, a
	}
	if a == b || b == nil || a.InputKind() != Payload {
		return cmp.Or(a, b)
	}
	if b.InputKind() == Payload && b.Input.Only == nil && a.Input.Only != nil {
		a, b = b, a
	}
	input := *a.Input
	switch b.InputKind() {
	case Payload:
		input.Without = slices.DeleteFunc(slices.Clone(input.Without), b.Input.Keeps)
		if input.Mixed = input.Mixed || b.Input.Mixed; input.Only == nil || b.Input.Only == nil {
			input.Only = nil
		} else if !slices.Equal(input.Only, b.Input.Only) {
			input.Only = slices.Concat(input.Only, slices.DeleteFunc(slices.Clone(b.Input.Only), a.Input.Keeps))
		}
	case Member: // nested arguments that are lifted to the top level are not compared
		return a
	default:
		input.Mixed = true
	}
	return a.WithInput(&input)
}

// Now returns a moment to give to Predates.
func (h *Heap) Now() int { return h.epoch }

// Predates reports whether a variable was declared before a moment, or by a module.
func (c *Cell) Predates(h *Heap, moment int) bool { return h.bornIn(c) <= moment }

// Predates reports whether a value is an array or object that was made before a moment, or by a module.
func (h *Heap) Predates(v Value, moment int) bool {
	container, ok := v.(mutable)
	return ok && h.bornIn(container) <= moment
}
