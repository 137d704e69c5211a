package interp

import (
	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

func (m *Machine) execBlock(block syntax.Node, s *Scope) {
	for n := block.FirstNamed(); n.Exists() && !m.Stopped(); n = n.NextNamed() {
		m.exec(n, s)
	}
}

func (m *Machine) exec(n syntax.Node, s *Scope) {
	m.At = m.span(n, s)
	spent := m.Heap.Budget.Enter(m.At)
	defer m.Heap.Budget.Leave()
	if spent != nil {
		return
	}
	if unknown := syntaxError(n); unknown != nil {
		m.skip(n, s, unknown)
		return
	}
	switch n.Kind() {
	case "expression_statement":
		for part := range n.Named() {
			if part.Kind() != "string" || part.Child("interpolation").Exists() {
				m.eval(part, s)
			}
		}
	case "return_statement":
		result := m.evalOrNone(n.FirstNamed(), s)
		if m.Tracer != nil && !s.isPlaceless {
			m.At = n.Span()
			result = m.tracedReturn(n, result)
		}
		m.Return(result)
	case "if_statement":
		m.execIf(n, n.Field("alternative"), s)
	case "for_statement", "while_statement":
		m.execLoop(n, s)
	case "break_statement":
		m.Break(loopLabel)
	case "continue_statement":
		m.Continue("")
	case "function_definition", "class_definition":
		m.setName(n.Field("name"), m.evalDefinition(n, s), s)
	case "decorated_definition":
		m.setName(n.Field("definition").Field("name"), m.evalDecorated(n.FirstNamed(), s), s)
	case "import_statement", "import_from_statement":
		m.execImport(n, s)
	case "future_import_statement":
		s.Module.defersAnnotations = s.Module.defersAnnotations || mentions(n.Text(), "annotations")
	case "try_statement":
		m.execTry(n, s)
	case "raise_statement":
		m.execRaise(n, s)
	case "assert_statement":
		m.execAssert(n, s)
	case "with_statement":
		m.execWith(n.Child("with_clause").FirstNamed(), n, s)
	case "match_statement":
		m.execMatch(n, s)
	case "delete_statement":
		m.delete(n.FirstNamed(), s)
	case "global_statement", "nonlocal_statement":
		s.declare(n)
	case "type_alias_statement":
		m.execTypeAlias(n, s)
	case "pass_statement":
	default:
		m.skip(n, s, m.Unknownf("this syntax is not evaluated"))
	}
}

func (m *Machine) evalOrNone(n syntax.Node, s *Scope) Value {
	if !n.Exists() {
		return m.None()
	}
	return m.eval(n, s)
}

// branch runs the side that a condition picks, or both.
func (m *Machine) branch(condition syntax.Node, s *Scope, then, otherwise func()) {
	m.Branch(m.condition(condition, s), func(truth bool) Value {
		if truth {
			then()
		} else {
			otherwise()
		}
		return value.Undefined{}
	})
}

// execIf runs an if or elif clause, which the next one follows.
func (m *Machine) execIf(clause, next syntax.Node, s *Scope) {
	m.branch(clause.Field("condition"), s, func() {
		if m.Tracer != nil && !s.isPlaceless {
			m.Tracer.SelectBranch(clause.Field("consequence").Span())
		}
		m.execBlock(clause.Field("consequence"), s)
	}, func() {
		if next.Kind() == "elif_clause" {
			m.execIf(next, next.NextNamed(), s)
		} else {
			m.execBlock(next.Field("body"), s)
		}
	})
}

// loopLabel names the end of a loop, which lies after its else clause.
const loopLabel = "loop"

func (m *Machine) execLoop(n syntax.Node, s *Scope) {
	outside := m.Here()
	m.Breakable(loopLabel, func() {
		m.Breakable("", func() {
			body := func() { m.Continuable(func() { m.execBlock(n.Field("body"), s) }) }
			if n.Kind() == "for_statement" {
				visit := func(item Value) { m.assign(n.Field("left"), item, s); body() }
				items := m.eval(n.Field("right"), s)
				if m.Tracer != nil && !s.isPlaceless {
					items, visit = tracedCount(n.Field("right"), items), m.tracedLoop(n, s, visit)
				}
				m.Iterate(items, visit)
			} else if condition := n.Field("condition"); condition.Kind() == "true" {
				m.While(m.At, nil, body)
			} else {
				m.While(m.At, m.condition(condition, s).Test, body)
			}
		})
		m.RunAt(outside, func() { m.execBlock(n.Field("alternative").Field("body"), s) })
	})
}

func (m *Machine) evalDefinition(n syntax.Node, s *Scope) Value {
	if n.Kind() == "class_definition" {
		return m.defineClass(n, s)
	}
	return m.define(n, s)
}

// evalDecorated evaluates a decorator and what follows it, and applies the one to the other.
func (m *Machine) evalDecorated(n syntax.Node, s *Scope) Value {
	if n.Kind() != "decorator" {
		return m.evalDefinition(n, s)
	}
	decorator := m.eval(n.FirstNamed(), s)
	target := m.evalDecorated(n.NextNamed(), s)
	m.At = m.span(n, s)
	name := n.FirstNamed()
	if name.Kind() == "call" {
		name = name.First()
	}
	return m.Apply(decorator, &Call{Machine: m, Args: []Value{target}, Name: lastName(name), IsDecoration: true})
}

// execTypeAlias runs "type X = ...", and "type(x).y = ...", which the grammar takes for one.
func (m *Machine) execTypeAlias(n syntax.Node, s *Scope) {
	left, right := n.FirstNamed().FirstNamed(), n.FirstNamed().NextNamed()
	switch {
	case left.Kind() == "identifier":
		lazy := Func(func(*Call) Value { return m.eval(right, s) })
		m.setName(left, m.Call(m.Model("typing", "_LazyAlias"), m.Str(left.Text()), lazy), s)
	case left.Kind() == "generic_type":
		m.setName(left.First(), m.Unknownf("a type alias with parameters is not evaluated"), s)
	case left.Kind() == "attribute" && left.First().Kind() == "parenthesized_expression":
		m.SetAttr(m.Call(m.Types.Type, m.eval(left.First(), s)), left.Field("attribute").Text(), m.eval(right, s))
	default:
		m.skip(n, s, m.Unknownf("this syntax is not evaluated"))
	}
}
