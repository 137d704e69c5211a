package value

import (
	"slices"

	"audit/internal/source"
)

// maxOptions bounds a Choice. Past it the value is plainly unknown.
const maxOptions = 32

// usualOptions is how many options are gathered on the stack.
const usualOptions = 8

// A Choice is one of several values, depending on an unknown condition.
// Operations on it apply to each option, on a path of its own: see Heap.Fork.
type Choice struct {
	// Options has two or more values, none of them a Choice.
	Options []Value
	Cause   *Unknown
}

// Span implements Value.
func (c *Choice) Span() source.Span { return c.Cause.At }

// Options returns the values that v may be.
func Options(v Value) []Value {
	if choice, ok := v.(*Choice); ok {
		return choice.Options
	}
	return []Value{v}
}

// Either returns the value that is a on some paths and b on the others. Either may be nil.
func (h *Heap) Either(a, b Value, unknown *Unknown) Value {
	switch {
	case a == nil:
		return b
	case b == nil || Same(a, b):
		return a
	}
	if h.Observer != nil {
		h.Observer.Joined(a, b)
	}
	options, isWider := append(make([]Value, 0, usualOptions), Options(a)...), false
	for _, option := range Options(b) {
		added, _ := option.(*Unknown)
		switch i := slices.IndexFunc(options, func(known Value) bool { return Same(known, option) || added != nil && isUnknown(known) }); {
		case i < 0:
			options, isWider = append(options, option), true
		case added != nil && added.InputKind() > options[i].(*Unknown).InputKind():
			options[i], isWider = added, true
		}
	}
	h.Budget.Allocate(len(options) * valueSize)
	switch {
	case len(options) == 1:
		return options[0]
	case !isWider && UnknownOf(a) == unknown:
		return a
	case len(options) > maxOptions && h.Summarize != nil:
		return h.Summarize(slices.Clone(options), unknown)
	case len(options) > maxOptions:
		// Writes through the added will no longer reach these.
		h.lost = append(h.lost, loss{slices.Clone(options), unknown})
		if !h.merging {
			h.escapeLost()
		}
		return unknown
	}
	return newChoice(options, unknown)
}

// newChoice copies some options. Most choices have few, and those take one allocation.
func newChoice(options []Value, unknown *Unknown) *Choice {
	const few = 3
	if len(options) > few {
		return &Choice{Options: slices.Clone(options), Cause: unknown}
	}
	small := &struct {
		Choice
		room [few]Value
	}{}
	small.Options, small.Cause = slices.Clip(append(small.room[:0], options...)), unknown
	return &small.Choice
}

// Keep returns v without the options that fail a test, or nil when none is left. Unknowns stay.
func Keep(v Value, test func(Value) bool) Value {
	kept, options := make([]Value, 0, usualOptions), Options(v)
	for _, option := range options {
		if _, unknown := option.(*Unknown); unknown || test(option) {
			kept = append(kept, option)
		}
	}
	switch len(kept) {
	case 0:
		return nil
	case 1:
		return kept[0]
	case len(options):
		return v
	}
	return newChoice(kept, v.(*Choice).Cause)
}

// UnknownOf returns why a value is not one known thing, or nil.
func UnknownOf(v Value) *Unknown {
	switch v := v.(type) {
	case *Unknown:
		return v
	case *Choice:
		return v.Cause
	}
	return nil
}
