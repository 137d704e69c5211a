package interp

import (
	"math"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// Truth tells whether a value is truthy, or else why that is not known.
func Truth(v Value) (truth bool, unknown *value.Unknown) {
	switch v := v.(type) {
	case value.Undefined, value.Null:
		return false, nil
	case value.Bool:
		return v.True, nil
	case value.Number:
		return v.Float != 0 && !math.IsNaN(v.Float), nil
	case value.String:
		return v.Text != "", nil
	case *value.Unknown:
		return false, v
	case *value.Choice:
		for i, option := range v.Options {
			one, unknown := Truth(option)
			if unknown != nil || i > 0 && one != truth {
				return false, v.Cause
			}
			truth = one
		}
		return truth, nil
	}
	return true, nil
}

// IsNullish reports whether a value is null or undefined.
func IsNullish(v Value) bool {
	switch v.(type) {
	case value.Undefined, value.Null:
		return true
	}
	return false
}

// IsTruthy reports whether a value is surely truthy.
func IsTruthy(v Value) bool {
	truth, _ := Truth(v)
	return truth
}

// branch runs the side that a condition picks, or both.
func (m *Machine) branch(condition syntax.Node, s *scope, run func(truth bool) Value) Value {
	return m.Branch(eval.Condition{
		Test:      func() (bool, *value.Unknown) { return Truth(m.eval(condition, s)) },
		Variables: func() []*value.Cell { return testedVariables(condition, s) },
	}, run)
}

// testedVariables returns the variables that hold a choice, in a short condition without side effects.
func testedVariables(condition syntax.Node, s *scope) (cells []*value.Cell) {
	const maxLength = 200
	plain := len(condition.Text()) <= maxLength
	condition.Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case "identifier":
			if cell := s.lookup(n.Text()); cell != nil && len(value.Options(cell.Get())) > 1 {
				cells = append(cells, cell)
			}
		case "call_expression":
			plain = plain && n.Field("function").Text() == "Array.isArray"
		case "assignment_expression", "augmented_assignment_expression", "update_expression", "new_expression",
			"await_expression", "yield_expression", "delete":
			plain = false
		}
		return plain
	})
	if !plain {
		return nil
	}
	return cells
}

// logical evaluates &&, || and ??, whose left side is known.
func (m *Machine) logical(operator string, left Value, right func() Value) Value {
	decides := IsTruthy
	switch operator {
	case "&&":
		decides = func(v Value) bool { return !IsTruthy(v) }
	case "??":
		decides = func(v Value) bool { return !IsNullish(v) }
	}
	kept := value.Keep(left, decides)
	switch {
	case kept == nil:
		return right()
	case value.Keep(left, func(v Value) bool { return !decides(v) }) == nil:
		return left
	}
	if operator == "&&" && m.Tracer != nil && value.UnknownOf(kept) != nil {
		kept = value.Undefined{} // which falsy value it is hardly bears on a trace, and each option costs
	} else if operator == "&&" {
		kept = m.MapOptions(kept, asFalsy)
	}
	return m.Fork(value.UnknownOf(left), 2, func(side int) Value {
		if side == 0 {
			return kept
		}
		return right()
	})
}

func (m *Machine) evalLogical(n syntax.Node, operator string, s *scope) Value {
	left := n.Field("left")
	v := m.eval(left, s)
	if unknown, ok := v.(*value.Unknown); ok && m.Tracer != nil && operator == "&&" && isPlainComparison(n.Field("right")) {
		// Handlers test each key like this, and a comparison needs no path of its own.
		if truth, unknown := Truth(m.eval(n.Field("right"), s)); !truth && unknown == nil {
			return value.Bool{At: n.Span()}
		}
		return unknown.Computed()
	}
	return m.logical(operator, v, func() Value {
		if _, unknown := Truth(v); unknown != nil && operator != "??" {
			m.Narrow(eval.Condition{
				Test:      func() (bool, *value.Unknown) { return Truth(m.eval(left, s)) },
				Variables: func() []*value.Cell { return testedVariables(left, s) },
			}, operator == "&&")
		}
		return m.eval(n.Field("right"), s)
	})
}

// asFalsy returns the values that an unknown may be once it has tested false, so that
// "...(flag && {extra})" spreads nothing unknown and filter(Boolean) drops it.
func asFalsy(v Value) Value {
	unknown, ok := v.(*value.Unknown)
	if !ok {
		return v
	}
	at := unknown.At
	return &value.Choice{Cause: unknown, Options: []Value{
		value.Undefined{At: at}, value.Bool{At: at}, value.Null{At: at}, value.String{At: at}, value.Number{At: at},
	}}
}
