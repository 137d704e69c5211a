package interp

import (
	"slices"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
)

// The compiler chooses the order of a call's arguments, and of most operators' operands. They are evaluated
// from left to right. If one changes what another uses, both are unknown, and so is what they have changed.

// A placeKey tells apart variables, entries, items and whole containers.
type placeKey struct {
	cell   *value.Cell
	holder value.Value
	key    string
	index  int
}

func (r *Ref) key() placeKey {
	switch {
	case r.cell != nil:
		return placeKey{cell: r.cell}
	case r.Object != nil:
		return placeKey{holder: r.Object, key: r.Key.Text, index: 1}
	}
	return placeKey{holder: r.Array, index: r.Index + 1}
}

type accessKind uint8

const (
	reads accessKind = 1 << iota
	writes
	// adds is for a container that gains a part.
	adds
)

// An access is a use of a place, or of the container that it holds.
type access struct {
	placeKey
	place *Ref
	kind  accessKind
	// time counts the accesses before this one.
	time int
}

// A loggedCall is one of the project's functions that has run within an operand, from one time up to another.
type loggedCall struct {
	frame      *eval.Frame
	result     value.Value
	start, end int
}

// A use sums up the accesses of an operand to one place. Last is the last change, if there is one.
type use struct {
	first, last access
	kinds       accessKind
	left        value.Value
	// start is the time at which the operand began.
	start int
}

func (m *Machine) noteAccess(key placeKey, place *Ref, kind accessKind) {
	if m.isLogging {
		m.Heap.Budget.Allocate(64)
		m.accesses = append(m.accesses, access{placeKey: key, place: place, kind: kind, time: m.clock})
		m.clock++
	}
}

// noteMethod records what the call of a library's method does to its container.
func (c *Call) noteMethod(container value.Value) {
	_, isList := container.(*value.Array)
	_, isMap := container.(*value.Object)
	switch key := (placeKey{holder: container}); {
	case !isList && !isMap || c.Name == "operator[]":
	case !ChangesContainer(c.Name):
		c.noteAccess(key, c.Self, reads)
	case isList && slices.Contains([]string{"Add", "AddUnique", "Emplace", "push_back", "emplace_back"}, c.Name), isMap && len(c.Args) == 2:
		c.noteAccess(key, c.Self, adds)
	default:
		c.noteAccess(key, c.Self, writes)
	}
}

// logging runs code, and returns its accesses. They are good until the next call.
func (m *Machine) logging(run func()) []access {
	if !m.isLogging {
		m.accesses = m.accesses[:0]
	}
	outer, start := m.isLogging, len(m.accesses)
	m.isLogging = true
	run()
	m.isLogging = outer
	return m.accesses[start:]
}

// unsequenced evaluates operands whose order is open.
func (f *Frame) unsequenced(operands []*node, at span) []value.Value {
	compound, last := 0, 0
	for i, n := range operands {
		if len(n.Kids) > 0 && n.Kind != "concatenated_string" && n.Kind != "lambda_expression" && n.Kind != "qualified_identifier" {
			compound, last = compound+1, i
		}
	}
	if compound == 0 || len(operands) == 1 || !slices.ContainsFunc(operands, mayRunCode) {
		return f.inSequence(operands)
	}
	before := make([][]value.Value, 0, 4)
	for _, n := range operands {
		before = append(before, f.stateOfVariable(n))
	}
	var values []value.Value
	var contested []access
	if compound == 1 {
		values = f.inSequence(operands)
	} else {
		values, contested = f.inAnyOrder(operands)
	}
	depends := func() *value.Unknown {
		return value.Unknownf(at, "it depends on the order in which the compiler evaluates these operands; put them in variables first")
	}
	for i := 0; i < len(values) && len(values) == len(operands); i++ {
		if before[i] != nil && !slices.EqualFunc(before[i], f.stateOfVariable(operands[i]), value.Same) {
			uncopyable := *f.PlaceOf(values[i])
			if values[i], uncopyable.NoCopy = &uncopyable, depends(); !isContainer(uncopyable.Get()) {
				values[i] = f.Typed(uncopyable.NoCopy, StaticType(&uncopyable))
			}
		}
	}
	if len(contested) == 0 {
		return values
	}
	for _, a := range contested {
		if a.kind != reads {
			f.Escape(depends(), a.place)
		}
	}
	for i, v := range values {
		if i > last || len(operands[i].Kids) > 0 {
			values[i] = f.Typed(depends(), StaticType(v))
		}
	}
	return values
}

// mayRunCode is false for a name or a literal, and for what is selected from one with a dot.
func mayRunCode(n *node) bool {
	if n.Kind == "field_expression" && n.Text == "." {
		return mayRunCode(n.Field("argument"))
	}
	return len(n.Kids) > 0 && n.Kind != "qualified_identifier" && n.Kind != "concatenated_string"
}

func isContainer(v value.Value) bool { return TypeOf(v).Kind != KindAuto }

// stateOfVariable returns what the variable that an operand names holds, with the first of its parts in depth, or nil.
func (f *Frame) stateOfVariable(n *node) []value.Value {
	if n.Kind != "identifier" && n.Kind != "qualified_identifier" || f.constants[n] != nil {
		return nil
	}
	place := f.Local(n.Text)
	if place == nil && slices.ContainsFunc(f.lookup(NameOf(n)), func(m Member) bool { return m.Decl.Kind == program.Variable }) {
		place = f.evalName(NameOf(n))
	}
	if held := f.Look(place); held == nil || IsUnknown(held) {
		return nil
	}
	const maxParts = 64
	state := []value.Value{f.Look(place)}
	for i := 0; i < len(state) && len(state) < maxParts; i++ {
		state = append(state, PartsOf(state[i])...)
	}
	return state
}

// inAnyOrder evaluates operands, and returns the accesses that make their order matter.
func (f *Frame) inAnyOrder(operands []*node) (values []value.Value, contested []access) {
	if !f.isLogging {
		f.calls = f.calls[:0]
	}
	earlier, firstCall := map[placeKey]use{}, len(f.calls)
	for i := range operands {
		own, order, start := map[placeKey]use{}, []placeKey(nil), f.clock
		log := f.logging(func() {
			for _, v := range f.inSequence(operands[i : i+1]) {
				if values = append(values, v); IsKnownScalar(f.Look(v)) && len(operands[i].Kids) > 0 {
					f.Load(v) // as the call will
				}
			}
		})
		f.Heap.Budget.Work(len(log) / 4)
		for _, a := range log {
			u, seen := own[a.placeKey]
			if !seen {
				u.first, u.start, order = a, start, append(order, a.placeKey)
			}
			if u.kinds |= a.kind; a.kind != reads || !seen {
				u.last, u.left = a, a.place.Get()
			}
			own[a.placeKey] = u
		}
		for _, key := range order {
			mine, theirs := own[key], earlier[key]
			switch both := mine.kinds | theirs.kinds; {
			case theirs.kinds == 0 || both == reads:
			case mine.kinds&theirs.kinds&writes != 0 && (key.index == 0 && key.cell == nil || !sameContent(mine.left, theirs.left)):
				contested = append(contested, mine.last)
			case both == adds:
				if list, ok := key.holder.(*value.Array); ok && TypeOf(list).Kind != KindSet {
					list.Shuffle(f.Heap, value.Unknownf(operands[i].At, "the order of what these operands add is up to the compiler"))
				}
			case both&reads != 0 && !f.isCache(f.calls[firstCall:], theirs, mine):
				contested = append(contested, mine.last, theirs.last)
			}
			if mine.kinds != reads || theirs.kinds == 0 {
				mine.kinds |= theirs.kinds
				earlier[key] = mine
			}
		}
	}
	return values, contested
}

// isCache reports whether one call has filled a place, and a later operand only reads that once it has repeated the call with the same result.
// Either may then come first.
func (f *Frame) isCache(calls []loggedCall, filler, reader use) bool {
	f.Heap.Budget.Work(len(calls) / 4)
	return reader.kinds == reads && slices.ContainsFunc(calls, func(first loggedCall) bool {
		return first.start <= filler.first.time && filler.last.time < first.end && slices.ContainsFunc(calls, func(again loggedCall) bool {
			a, b := first.frame, again.frame
			return reader.start <= again.start && again.start <= reader.first.time && a.Code == b.Code && a.This == b.This &&
				slices.EqualFunc(a.Args, b.Args, sameContent) && sameContent(first.result, again.result)
		})
	})
}

// sameContent reports whether two values are known to be equal in depth.
func sameContent(a, b value.Value) bool {
	const maxParts = 1000
	pending := [][2]value.Value{{a, b}}
	for i := 0; i < len(pending) && len(pending) < maxParts; i++ {
		a, b := JSONContent(pending[i][0]), JSONContent(pending[i][1])
		if value.Same(a, b) {
			continue
		}
		left, right := PartsOf(a), PartsOf(b)
		if !isContainer(a) || TypeOf(a).Signature() != TypeOf(b).Signature() || len(left) != len(right) {
			return false
		}
		for j := range left {
			if object, ok := a.(*value.Object); ok && object.Entries()[j].Key.Text != b.(*value.Object).Entries()[j].Key.Text {
				return false
			}
			pending = append(pending, [2]value.Value{left[j], right[j]})
		}
	}
	return len(pending) < maxParts
}
