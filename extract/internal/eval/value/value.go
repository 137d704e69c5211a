// Package value is the heap of the evaluation engine:
// values that keep the place of their literal, unknowns that keep their reason,
// and a heap that can take a branch both ways and merge the outcomes.
package value

import (
	"fmt"
	"math"

	"audit/internal/jsontree"
	"audit/internal/source"
)

// A Value is what an expression evaluates to. Evaluators add kinds of their
// own, such as functions; those must be comparable, so use pointers.
// A nil Value means "no value at all", as in a path that did not produce one.
type Value interface {
	// Span is where the value was written.
	Span() source.Span
}

// Undefined is JavaScript's undefined and C++'s void. JSON leaves it out.
type Undefined struct {
	At source.Span
	// Hole marks a slot of an array that was never filled.
	Hole bool
}

// Null is null or nullptr.
type Null struct{ At source.Span }

// A Bool is true or false.
type Bool struct {
	True bool
	At   source.Span
}

// An Integer is a whole number, in a language that tells those from floating-point numbers.
type Integer struct {
	Int int64
	// Tag is for the evaluator: the integer's type, say.
	Tag Value
	At  source.Span
}

// A Number is a floating-point number.
type Number struct {
	Float float64
	At    source.Span
}

// A String is text.
type String struct {
	Text string
	At   source.Span
}

// An Unknown is a value that could not be evaluated. What is computed from an
// unknown is that same unknown, so that a finding points at the first cause.
type Unknown struct {
	At source.Span
	// Reason is a clause that follows "cannot tell X: ".
	Reason string
	// Rule is set for a certain fault of the program: see jsontree.Unknown.
	Rule string
	// IsSetting marks what comes from the environment or the command line.
	IsSetting bool
	// Origin tells the unknowns that code treats apart.
	Origin jsontree.Origin
	// Input is set for what comes from a traced call.
	Input *Input

	// basis is what the reason was made from, or nil.
	basis *basis
	// computed keeps the result of Computed.
	computed *Unknown
}

// Unknownf returns a new unknown.
func Unknownf(at source.Span, format string, args ...any) *Unknown {
	return &Unknown{At: at, Reason: fmt.Sprintf(format, args...)}
}

// Export returns the unknown as JSON trees hold it, or nil for nil.
func (v *Unknown) Export() *jsontree.Unknown {
	if v == nil {
		return nil
	}
	return &jsontree.Unknown{At: v.At, Reason: v.Reason, Rule: v.Rule, Origin: v.Origin}
}

// Span implements Value.
func (v Undefined) Span() source.Span { return v.At }

// Span implements Value.
func (v Null) Span() source.Span { return v.At }

// Span implements Value.
func (v Bool) Span() source.Span { return v.At }

// Span implements Value.
func (v Integer) Span() source.Span { return v.At }

// Span implements Value.
func (v Number) Span() source.Span { return v.At }

// Span implements Value.
func (v String) Span() source.Span { return v.At }

// Span implements Value.
func (v *Unknown) Span() source.Span { return v.At }

// A Scalar is a value of an evaluator's own kind that is told apart by its content, not by its place.
type Scalar interface {
	Value
	SameAs(other Value) bool
}

// IsScalar reports whether a value is known, and is told apart by its content.
func IsScalar(v Value) bool {
	switch v.(type) {
	case Undefined, Null, Bool, Integer, Number, String, Scalar:
		return true
	}
	return false
}

// Same reports whether two values are one: equal scalars, wherever they were
// written, or the very same object. It is no language's equality operator.
func Same(a, b Value) bool {
	switch a := a.(type) {
	case Undefined:
		b, ok := b.(Undefined)
		return ok && a.Hole == b.Hole
	case Null:
		_, ok := b.(Null)
		return ok
	case Bool:
		b, ok := b.(Bool)
		return ok && a.True == b.True
	case Integer:
		b, ok := b.(Integer)
		return ok && a.Int == b.Int
	case Number:
		b, ok := b.(Number)
		return ok && math.Float64bits(a.Float) == math.Float64bits(b.Float)
	case String:
		b, ok := b.(String)
		return ok && a.Text == b.Text
	case Scalar:
		return a.SameAs(b)
	}
	return a == b
}
