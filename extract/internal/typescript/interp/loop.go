package interp

import (
	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// maxDoubtfulRounds is how often a loop that may have ended goes round before it counts as unknown.
const maxDoubtfulRounds = 40

// A loop is a statement that break or continue may name: a loop, a switch or a label.
type loop struct {
	outer *loop
	node  syntax.Node
	end   target
	// next is the end of the running round.
	next *target
}

func (m *Machine) execBreakable(n syntax.Node, s *scope) {
	l := &loop{outer: m.loops, node: n, end: m.newTarget()}
	m.loops = l
	switch n.Kind() {
	case "labeled_statement":
		m.exec(n.Field("body"), s)
	case "switch_statement":
		m.execSwitch(n, s)
	case "for_in_statement":
		m.execForEach(l, s)
	default:
		m.execLoop(l, s)
	}
	m.loops = l.outer
	m.resume(&l.end, value.Undefined{})
}

func (m *Machine) execJump(n syntax.Node) {
	label, isBreak := n.Field("label").Text(), n.Kind() == "break_statement"
	var innerLoop *loop
	for l := m.loops; l != nil; l = l.outer {
		if l.next != nil {
			innerLoop = l
		}
		switch {
		case l.node.Field("label").Text() != label:
		case isBreak:
			m.leave(&l.end, value.Undefined{})
			return
		case innerLoop != nil:
			m.jump(innerLoop.next, value.Undefined{})
			return
		}
	}
}

func (m *Machine) round(l *loop, s *scope) {
	if m.ended {
		return
	}
	next := m.newTarget()
	l.next = &next
	m.exec(l.node.Field("body"), s)
	m.resume(&next, value.Undefined{})
}

// exits counts the paths that have left a loop on an unknown condition.
func (m *Machine) exits(l *loop) (count int) {
	for ; l != nil; l = l.outer {
		count += l.end.exits
	}
	if m.returnTo != nil {
		count += m.returnTo.exits
	}
	return count
}

// execLoop runs for, while and do.
func (m *Machine) execLoop(l *loop, s *scope) {
	n, s := l.node, s.child()
	initializer, condition := n.Field("initializer"), n.Field("condition")
	if initializer.Kind() == "lexical_declaration" {
		m.hoist(&declarations{names: declaredNames(initializer)}, s)
	}
	m.exec(initializer, s)
	if n.Kind() == "for_statement" {
		condition = condition.FirstNamed()
	}
	endless := !condition.Exists() || unwrap(condition).Kind() == "true"
	test := func() (bool, *value.Unknown) {
		if endless {
			return true, nil
		}
		return Truth(m.eval(condition, s))
	}
	if n.Kind() == "do_statement" {
		m.countedRound(l, s)
	}
	for doubtful := 0; !m.Stopped(); {
		again, doubt := test()
		if doubt == nil && again && doubtful > maxDoubtfulRounds {
			doubt = value.Unknownf(n.First().Span(), "how often this loop goes round is not known")
		}
		if doubt != nil {
			m.Repeat(doubt, func() { m.countedRound(l, s); test() })
			if endless {
				m.Exit()
			}
			return
		}
		if !again {
			return
		}
		exits, doubts := m.exits(l), m.forks+m.unknownCalls
		if m.countedRound(l, s); m.exits(l) > exits || endless && m.forks+m.unknownCalls > doubts {
			doubtful++
		}
	}
}

// countedRound runs a loop's body and increment. The body gets its own copy of
// the loop's variables, which closures made in it keep.
func (m *Machine) countedRound(l *loop, s *scope) {
	inner := s.child()
	for _, v := range s.variables {
		m.declare(inner, v.name, v.cell.Get())
	}
	if m.round(l, inner); m.ended {
		return
	}
	for i, v := range s.variables {
		v.cell.Set(m.Heap, inner.variables[i].cell.Get())
	}
	if increment := l.node.Field("increment"); increment.Exists() {
		m.eval(increment, s)
	}
}

// execForEach runs for-of and for-in.
func (m *Machine) execForEach(l *loop, s *scope) {
	n := l.node
	left, at := n.Field("left"), n.Field("right").Span()
	declares, awaits := n.Field("kind").Exists() && n.Field("kind").Kind() != "var", n.Child("await").Exists()
	visit := func(v Value) {
		inner := s.child()
		if declares {
			m.declarePattern(left, inner)
		}
		if awaits {
			v = m.Await(v, at)
		}
		m.bind(left, v, inner)
		m.round(l, inner)
	}
	m.Each(m.asOneList(m.eval(n.Field("right"), s)), func(subject Value) Value {
		if n.Field("operator").Kind() == "in" {
			subject = m.Keys(m.withInherited(subject), at)
		}
		if rest := m.forEach(subject, at, visit); rest != nil {
			m.Repeat(rest, func() { visit(rest) })
		}
		return subject
	})
}

// forEach visits the known items of a value, and returns why there may be more.
func (m *Machine) forEach(subject Value, at source.Span, visit func(Value)) *value.Unknown {
	if walker, ok := subject.(Walker); ok {
		return walker.Walk(m, visit)
	}
	done := 0
	// An array may change under the loop, as a work list does.
	array, live := subject.(*value.Array)
	for ; live && array.Inexact() == nil && done < len(array.Items()) && !m.Stopped(); done++ {
		visit(array.Items()[done].Value)
	}
	if m.Stopped() {
		return nil
	}
	items, rest := m.Items(subject, at)
	for _, item := range append([]value.Item(nil), items[min(done, len(items)):]...) {
		if !m.Stopped() {
			m.Visit(item.If, func() { visit(item.Value) })
		}
	}
	return rest
}
