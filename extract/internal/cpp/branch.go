package cpp

import (
	"slices"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
)

// branchOn runs the alternative that a condition picks, or both if that is not known.
func (f *frame) branchOn(condition *node, yes, no func() value.Value) value.Value {
	return f.choose(eval.Condition{
		Test:      func() (bool, *unknown) { return f.truth(f.condition(condition), condition.At) },
		Variables: func() []*value.Cell { return f.testedVariables(condition) },
	}, yes, no)
}

// either is branchOn for a condition that is already evaluated.
func (f *frame) either(condition value.Value, at span, yes, no func() value.Value) value.Value {
	return f.choose(eval.Condition{
		Test:      func() (bool, *unknown) { return f.truth(condition, at) },
		Variables: func() []*value.Cell { return nil },
	}, yes, no)
}

func (f *frame) choose(condition eval.Condition, yes, no func() value.Value) value.Value {
	return f.Branch(condition, func(outcome bool) value.Value {
		if outcome {
			return yes()
		}
		return no()
	})
}

// testedVariables returns the local variables of a short condition without side effects.
func (f *frame) testedVariables(condition *node) (cells []*value.Cell) {
	const longest = 200
	if condition.At.End-condition.At.Start > longest || condition.Any(func(n *node) bool {
		switch n.Kind {
		case "identifier":
			if place, ok := f.local(n.Text).(*ref); ok && place.cell != nil {
				cells = append(cells, place.cell)
			}
		case "call_expression":
			return !f.isObserver(n.Field("function"))
		case "assignment_expression", "update_expression", "new_expression", "declaration", "init_statement", "lambda_expression":
			return true
		}
		return false
	}) {
		return nil
	}
	return cells
}

// isObserver reports whether a callee is a method such as s.empty() on a local string, pointer or optional.
func (f *frame) isObserver(callee *node) bool {
	if !callee.Is("field_expression") || !callee.Field("argument").Is("identifier") {
		return false
	}
	place, ok := f.local(callee.Field("argument").Text).(*ref)
	return ok && place.typ.class == nil && callee.Text == "." &&
		slices.Contains([]string{"empty", "size", "length", "has_value", "IsEmpty", "IsNone", "IsSet", "IsValid", "Len", "Num"}, callee.Field("field").Text)
}
