package interp

import (
	"cmp"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// Raise throws a built-in exception. Its text is not CPython's, so to the program that is an unknown.
func (m *Machine) Raise(class, format string, args ...any) Value {
	if m.Ended() {
		return m.Nothing()
	}
	reason := m.Unknownf(format, args...)
	if m.tries == 0 && m.isAssumedToPass() {
		return reason
	}
	kind, ok := m.Read(m.Builtins, class).(*Class)
	if !ok {
		return m.Throw(m.At, reason)
	}
	exception := m.NewInstance(kind)
	m.Put(exception.Attrs, "args", m.Tuple(reason))
	return m.Throw(m.At, exception)
}

func (m *Machine) isAssumedToPass() bool { return m.IsAssumedToPass != nil && m.IsAssumedToPass(m.At) }

func (m *Machine) execAssert(n syntax.Node, s *Scope) {
	if !s.isPlaceless && m.isAssumedToPass() {
		m.eval(n.FirstNamed(), s)
		return
	}
	m.branch(n.FirstNamed(), s, func() {}, func() { m.At = m.span(n, s); m.Raise("AssertionError", "this assertion fails") })
}

// OrRaise returns the present case of a value, and throws for the absent one.
func (m *Machine) OrRaise(v Value, class, format string, args ...any) Value {
	if m.tries == 0 && !IsAbsent(v) {
		return withoutAbsent(v) // the path that throws would only be dropped
	}
	return m.Or(v, func() Value { return m.Raise(class, format, args...) })
}

// MayRaise records that unknown code may throw. The top level of a module is taken not to fail that
// way, or else a try statement around an import would make all that the module does conditional.
func (m *Machine) MayRaise(unknown *value.Unknown) {
	if m.tries > 0 || m.outerTries == 0 {
		m.MayThrow(unknown)
	}
}

// IsWithinTry reports whether a try statement wraps the running code.
func (m *Machine) IsWithinTry() bool { return m.tries > 0 }

// OutsideTry runs code whose exceptions no handler sees. The paths that throw are dropped, unless all do.
func (m *Machine) OutsideTry(run func()) {
	outer := m.context
	m.context = context{}
	thrown := m.Attempt(run)
	if m.context = outer; thrown != nil && thrown.Certain {
		m.ResumePath()
		m.Throw(thrown.At, thrown.Value)
	}
}

func (m *Machine) execRaise(n syntax.Node, s *Scope) {
	if !n.FirstNamed().Exists() {
		m.Throw(m.At, cmp.Or[Value](m.handling, m.Unknownf("no exception is being handled")))
		return
	}
	thrown := m.eval(n.FirstNamed(), s)
	m.At = m.span(n, s)
	if _, isClass := thrown.(*Class); isClass {
		thrown = m.Call(thrown)
	}
	if m.Tracer != nil && !s.isPlaceless {
		m.Tracer.Fail(m.At)
	}
	m.Throw(m.At, thrown)
}

// Catch runs a block, and a handler on the paths that threw.
func (m *Machine) Catch(block func(), handle func(thrown Value)) {
	outer := m.context
	m.tries++
	m.Try(block, func(thrown Value) {
		m.context = outer
		m.handling = thrown
		handle(thrown)
	})
	m.context = outer
}

// resumable returns a function that runs code as if it stood here, wherever that is called from.
func (m *Machine) resumable() func(run func()) {
	place, context := m.Here(), m.context
	return func(run func()) {
		inner := m.context
		m.context = context
		m.RunAt(place, run)
		m.context = inner
	}
}

func (m *Machine) execTry(n syntax.Node, s *Scope) {
	m.Scope(func() {
		if final := n.Child("finally_clause"); final.Exists() {
			m.Defer(func() { m.execBlock(final.Child("block"), s) })
		}
		body, outside := n.Field("body"), m.resumable()
		if kind := body.NextNamed().Kind(); kind != "except_clause" && kind != "except_group_clause" {
			m.execBlock(body, s)
			return
		}
		m.Catch(func() {
			m.execBlock(body, s)
			outside(func() { m.execBlock(n.Child("else_clause").Field("body"), s) })
		}, func(thrown Value) { m.handle(body.NextNamed(), thrown, s) })
	})
}

// handle runs an except clause for the exceptions that it may catch, and passes the others on.
func (m *Machine) handle(clause syntax.Node, thrown Value, s *Scope) {
	if kind := clause.Kind(); kind != "except_clause" && kind != "except_group_clause" {
		m.Throw(value.Options(thrown)[0].Span(), thrown)
		return
	}
	filter, name := clause.FirstNamed(), syntax.Node{}
	if filter.Kind() == "as_pattern" {
		filter, name = filter.First(), filter.Field("alias")
	}
	var caught, passed Value = thrown, nil
	var unknown *value.Unknown
	if filter.Kind() != "block" {
		classes := m.eval(filter, s)
		caught = nil
		for _, option := range value.Options(thrown) {
			matches, unless := m.catches(classes, option)
			unknown = cmp.Or(value.UnknownOf(thrown), unknown, unless)
			if matches || unless != nil {
				caught = m.Heap.Either(caught, option, unknown)
			}
			if !matches || unless != nil {
				passed = m.Heap.Either(passed, option, unknown)
			}
		}
	}
	run := func(side int) Value {
		if side == 1 {
			m.handle(clause.NextNamed(), passed, s)
			return thrown
		}
		if m.handling = caught; name.Exists() {
			m.assign(name, caught, s)
		}
		m.execBlock(clause.Child("block"), s)
		return thrown
	}
	switch {
	case passed == nil:
		run(0)
	case caught == nil:
		run(1)
	default:
		m.Fork(unknown, 2, run)
	}
}

// catches is isinstance, but takes what unknown code throws to be an Exception.
func (m *Machine) catches(classes, thrown Value) (bool, *value.Unknown) {
	unknown, isUnknown := thrown.(*value.Unknown)
	if !isUnknown {
		// The exceptions that the language itself raises are of no class that a package declares.
		matches, unknown := m.IsInstance(thrown, classes)
		if class := m.TypeOf(thrown); unknown != nil && class.IsModel && m.Origin(unknown) != "" {
			return false, nil
		}
		return matches, unknown
	}
	exception, _ := m.Read(m.Builtins, "Exception").(*Class)
	options := m.classesIn(classes)
	if slices.ContainsFunc(options, func(v Value) bool { class, ok := v.(*Class); return ok && exception.Extends(class) }) {
		return true, nil
	}
	if slices.ContainsFunc(options, func(v Value) bool { class, ok := v.(*Class); return !ok || class.Extends(exception) }) {
		return false, unknown
	}
	return false, nil
}

// execWith runs a with statement from one of its items on.
func (m *Machine) execWith(item, statement syntax.Node, s *Scope) {
	if !item.Exists() {
		m.execBlock(statement.Field("body"), s)
		return
	}
	subject, target := item.Field("value"), syntax.Node{}
	if subject.Kind() == "parenthesized_expression" {
		subject = subject.FirstNamed()
	}
	if subject.Kind() == "as_pattern" {
		subject, target = subject.First(), subject.Field("alias")
	}
	m.Each(present(m.eval(subject, s)), func(manager Value) Value {
		m.With(manager, statement.First().Kind() == "async", func(entered Value) {
			if target.Exists() {
				m.assign(target, entered, s)
			}
			m.execWith(item.NextNamed(), statement, s)
		})
		return manager
	})
}

// With runs a body within a context manager. One that is not known is taken to swallow no exception.
func (m *Machine) With(manager Value, isAsync bool, body func(entered Value)) {
	prefix := "__"
	if isAsync {
		prefix = "__a"
	}
	if instance, ok := manager.(*Instance); ok {
		if generator, ok := m.Read(instance.Attrs, "__generator__").(*Generator); ok {
			m.withGenerator(generator, body)
			return
		}
	}
	entered := m.Await(m.CallMethod(manager, prefix+"enter__"))
	exit := m.Special(manager, prefix+"exit__")
	if exit == nil {
		body(entered)
		return
	}
	var resume func()
	outcome := m.Heap.NewCell(finished)
	m.Catch(func() { resume = m.intercept(outcome, func() { body(entered) }) }, func(thrown Value) {
		swallows, unknown := m.Truth(m.Await(m.Call(exit, m.Call(m.Types.Type, thrown), thrown, m.None())))
		if !swallows || unknown != nil {
			m.When(unknown, func() { m.Throw(m.At, thrown) })
		}
		outcome.Set(m.Heap, swallowed)
	})
	m.Each(outcome.Get(), func(how Value) Value {
		if how != swallowed {
			m.Await(m.Call(exit, m.None(), m.None(), m.None()))
		}
		return how
	})
	resume()
}

// withGenerator runs the body where the generator of a contextmanager yields, so that its try statements apply.
func (m *Machine) withGenerator(generator *Generator, body func(entered Value)) {
	outcome, resume := m.Heap.NewCell(finished), func() {}
	generator.run(func(entered Value) { resume = m.intercept(outcome, func() { body(entered) }) })
	resume()
}

// A jump is a way in which a block ends, other than by returning a value.
type jump string

func (jump) Span() source.Span { return source.Span{} }

const (
	finished  jump = "finished"
	swallowed jump = "swallowed"
	broke     jump = "broke"
	continued jump = "continued"
)

// intercept runs a block, but holds back its return, break or continue in a cell until resume is called.
func (m *Machine) intercept(outcome *value.Cell, block func()) (resume func()) {
	how := m.Body(broke, func() {
		m.Breakable(loopLabel, func() {
			m.Breakable("", func() {
				m.Continuable(func() { block(); m.Return(finished) })
				m.Return(continued)
			})
		})
	})
	if !m.Ended() {
		outcome.Set(m.Heap, how)
	}
	return func() {
		m.Each(outcome.Get(), func(how Value) Value {
			switch how {
			case finished, swallowed:
			case broke:
				m.Break(loopLabel)
			case continued:
				m.Continue("")
			default:
				m.Return(how)
			}
			return how
		})
	}
}
