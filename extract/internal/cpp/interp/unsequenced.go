package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// The compiler chooses the order of a call's arguments, and of most operators' operands. They are
// evaluated from left to right, and are unknown if two of them leave one variable with different values.

// A placeKey tells variables and fields apart.
type placeKey struct {
	cell *value.Cell
	Slot
}

// unsequenced evaluates operands whose order is open.
func (f *Frame) unsequenced(operands []*node, at span) []value.Value {
	mayAssign := func(n *node) bool { return len(n.Kids) > 0 }
	first := slices.IndexFunc(operands, mayAssign)
	if first < 0 || !slices.ContainsFunc(operands[first+1:], mayAssign) {
		return f.inSequence(operands)
	}
	var values []value.Value
	var contested []*Ref
	var left map[placeKey]value.Value
	f.openOrders++
	for i := range operands {
		start := len(f.assignments)
		values = append(values, f.inSequence(operands[i:i+1])...)
		own := f.assignments[start:]
		for _, place := range own {
			if earlier := left[place.key()]; earlier != nil && !value.Same(earlier, place.Get()) {
				contested = append(contested, place)
			}
		}
		if len(own) > 0 && left == nil {
			left = map[placeKey]value.Value{}
		}
		for _, place := range own {
			left[place.key()] = place.Get()
		}
	}
	if f.openOrders--; f.openOrders == 0 {
		f.assignments = f.assignments[:0]
	}
	if len(contested) == 0 {
		return values
	}
	cause := value.Unknownf(at, "it depends on the order in which the compiler evaluates these operands; put them in variables first")
	for _, place := range contested {
		f.Store(place, cause)
	}
	for i, v := range values {
		if i >= len(operands) || mayAssign(operands[i]) {
			values[i] = f.Typed(cause, StaticType(v))
		}
	}
	return values
}

func (r *Ref) key() placeKey { return placeKey{r.cell, Slot{r.Object, r.Key.Text}} }

// noteAssignment must come with each assignment or increment that the program makes.
func (f *Frame) noteAssignment(place *Ref) {
	if f.openOrders > 0 && place.Array == nil && value.IsScalar(place.Get()) {
		f.Heap.Budget.Work(f.openOrders)
		f.assignments = append(f.assignments, place)
	}
}
