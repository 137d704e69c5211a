package interp

import (
	"math"

	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// Truth tells whether a value is truthy, or else why that is not known.
func Truth(v Value) (truth bool, doubt *value.Unknown) {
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
			one, doubt := Truth(option)
			if doubt != nil || i > 0 && one != truth {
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

// Keep returns v without the options that fail a test, or nil when none is left. Unknowns stay.
func Keep(v Value, test func(Value) bool) Value {
	var kept []Value
	options := value.Options(v)
	for _, option := range options {
		if _, unknown := option.(*value.Unknown); unknown || test(option) {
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
	return &value.Choice{Options: kept, Cause: v.(*value.Choice).Cause}
}

// IsTruthy reports whether a value is surely truthy.
func IsTruthy(v Value) bool {
	truth, _ := Truth(v)
	return truth
}

// Doubt returns why a value is not one known thing, or nil.
func Doubt(v Value) *value.Unknown {
	switch v := v.(type) {
	case *value.Unknown:
		return v
	case *value.Choice:
		return v.Cause
	}
	return nil
}

// branch runs the side that a condition picks, or both.
func (m *Machine) branch(condition syntax.Node, s *scope, run func(truth bool) Value) Value {
	truth, doubt := Truth(m.eval(condition, s))
	if doubt == nil {
		return run(truth)
	}
	return m.Fork(doubt, 2, func(side int) Value {
		m.narrow(condition, s, side == 0)
		return run(side == 0)
	})
}

// narrow drops from the variables in a condition the options for which it would come out otherwise.
// That is what makes "if (tool) list.push(tool)" push no undefined.
func (m *Machine) narrow(condition syntax.Node, s *scope, outcome bool) {
	if m.narrowing {
		return
	}
	catcher := m.catcher
	m.narrowing, m.catcher = true, nil
	for _, cell := range testedChoices(condition, s) {
		before := cell.Get()
		kept := Keep(before, func(option Value) bool {
			cell.Set(m.Heap, option)
			truth, doubt := Truth(m.eval(condition, s))
			m.ended = false
			return doubt != nil || truth == outcome
		})
		if kept == nil {
			kept = before
		}
		cell.Set(m.Heap, kept)
	}
	m.narrowing, m.catcher = false, catcher
}

// testedChoices returns the variables that hold a choice in a short condition without side effects.
func testedChoices(condition syntax.Node, s *scope) (cells []*value.Cell) {
	const longest = 200
	plain := len(condition.Text()) <= longest
	condition.Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case "identifier":
			if cell := s.lookup(n.Text()); cell != nil {
				if _, ok := cell.Get().(*value.Choice); ok {
					cells = append(cells, cell)
				}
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
	kept := Keep(left, decides)
	switch {
	case kept == nil:
		return right()
	case Keep(left, func(v Value) bool { return !decides(v) }) == nil:
		return left
	}
	if operator == "&&" {
		kept = m.mapOptions(kept, asFalsy)
	}
	return m.Fork(Doubt(left), 2, func(side int) Value {
		if side == 0 {
			return kept
		}
		return right()
	})
}

func (m *Machine) evalLogical(n syntax.Node, operator string, s *scope) Value {
	left, depth := n.Field("left"), m.forkDepth
	return m.logical(operator, m.eval(left, s), func() Value {
		if m.forkDepth > depth && operator != "??" {
			m.narrow(left, s, operator == "&&")
		}
		return m.eval(n.Field("right"), s)
	})
}

// mapOptions applies an operation that changes nothing to each option of a value.
func (m *Machine) mapOptions(v Value, operation func(Value) Value) Value {
	choice, ok := v.(*value.Choice)
	if !ok {
		return operation(v)
	}
	var result Value
	m.Heap.Budget.Work(len(choice.Options))
	for _, option := range choice.Options {
		result = m.Heap.Either(result, operation(option), choice.Cause)
	}
	return result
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
