package interp

import (
	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

func (m *Machine) execBreakable(n syntax.Node, s *scope) {
	m.Breakable(n.Field("label").Text(), func() {
		switch n.Kind() {
		case "labeled_statement":
			m.exec(n.Field("body"), s)
		case "switch_statement":
			m.execSwitch(n, s)
		case "for_in_statement":
			m.execForEach(n, s)
		default:
			m.execLoop(n, s.child())
		}
	})
}

// execLoop runs for, while and do.
func (m *Machine) execLoop(n syntax.Node, s *scope) {
	initializer, condition := n.Field("initializer"), n.Field("condition")
	if initializer.Kind() == "lexical_declaration" {
		found := &declarations{}
		found.add(initializer)
		m.hoist(found, s)
	}
	m.exec(initializer, s)
	if n.Kind() == "for_statement" {
		condition = condition.FirstNamed()
	}
	var test func() (bool, *value.Unknown)
	if condition.Exists() && unwrap(condition).Kind() != "true" {
		test = func() (bool, *value.Unknown) { return Truth(m.eval(condition, s)) }
	}
	if n.Kind() == "do_statement" {
		m.iterate(n, s)
	}
	m.While(n.First().Span(), test, func() { m.iterate(n, s) })
}

// iterate runs a loop's body and increment. The body gets its own copy of
// the loop's variables, which closures made in it keep.
func (m *Machine) iterate(loop syntax.Node, s *scope) {
	inner := s.child()
	for _, v := range s.variables {
		if cell := m.declare(inner, v.name, v.cell.Get()); v.cell.IsConstant() {
			cell.MakeConstant()
		}
	}
	if m.Continuable(func() { m.exec(loop.Field("body"), inner) }); m.Ended() {
		return
	}
	for i, v := range s.variables {
		v.cell.Set(m.Heap, inner.variables[i].cell.Get())
	}
	if increment := loop.Field("increment"); increment.Exists() {
		m.eval(increment, s)
	}
}

// execForEach runs for-of and for-in.
func (m *Machine) execForEach(n syntax.Node, s *scope) {
	left, at := n.Field("left"), n.Field("right").Span()
	keyword, awaits := n.Field("kind").Kind(), n.Child("await").Exists()
	declares, isConstant := n.Field("kind").Exists() && keyword != "var", keyword == "const"
	visit := func(v Value) {
		inner := s.child()
		if declares {
			m.declarePattern(left, inner)
		}
		if awaits {
			v = m.SuspendFor(v, at)
		}
		if declares {
			m.bind(left, v, inner)
		} else {
			m.assignPattern(left, v, inner)
		}
		for i := 0; isConstant && i < len(inner.variables); i++ {
			inner.variables[i].cell.MakeConstant()
		}
		m.Continuable(func() { m.exec(n.Field("body"), inner) })
	}
	if m.Tracer != nil {
		visit = m.tracedLoop(n, s, visit)
	}
	m.Each(m.asOneList(m.eval(n.Field("right"), s)), func(subject Value) Value {
		visit := visit
		if n.Field("operator").Kind() == "in" {
			subject, visit = m.Keys(m.withInherited(subject), at), m.unlessDeleted(subject, visit)
		}
		var rest *value.Unknown
		if IsIterator(subject) {
			rest = m.stepThrough(subject.(*value.Array), n.Field("body"), visit)
		} else {
			rest = m.forEach(subject, at, visit)
		}
		if rest != nil {
			m.Repeat(rest, func() { visit(rest) })
		}
		return subject
	})
}

// unlessDeleted makes the visitor of a for-in loop pass over the keys that were deleted before their turn.
func (m *Machine) unlessDeleted(subject Value, visit func(Value)) func(Value) {
	object, isObject := subject.(*value.Object)
	_, isArray := subject.(*value.Array)
	if !isArray && (!isObject || object.HoldsPayload()) {
		return visit
	}
	deletions := m.deletions
	return func(key Value) {
		var isThere Value = value.Bool{True: true}
		if name, isKnown := key.(value.String); isKnown && isArray {
			isThere = m.Binary("<", name, m.Get(subject, value.String{Text: "length"}), name.At)
		} else if isKnown && m.deletions != deletions {
			isThere = m.Has(subject, name, false)
		}
		if truth, unknown := Truth(isThere); truth || unknown != nil {
			m.When(unknown, func() { visit(key) })
		}
	}
}

// forEach visits the known items of a value, and returns why there may be more.
func (m *Machine) forEach(subject Value, at source.Span, visit func(Value)) *value.Unknown {
	if walker, ok := m.Base(subject).(Walker); ok && m.storedMember(subject, hidden+"iterator") == nil {
		return walker.Walk(m, visit)
	}
	done, start, progress := 0, m.Spending(), m.progress
	// An array may change under the loop, as a work list does.
	array, live := subject.(*value.Array)
	for ; live && m.Heap.ReadArray(array).Inexact() == nil && done < len(array.Items()) && !m.Stopped(); done++ {
		if visit(filled(array.Items()[done].Value)); m.progress == progress {
			m.Extrapolate(start, done+1, len(array.Items()), at)
		}
	}
	if m.Stopped() {
		return nil
	}
	items, rest := m.Items(subject, at)
	m.ForEach(at, items[min(done, len(items)):], nil, visit)
	return rest
}
