package interp

import (
	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// exec runs a statement.
func (m *Machine) exec(n syntax.Node, s *scope) {
	if m.Ended() || !n.Exists() {
		return
	}
	if m.Heap.Budget.Enter(n.Span()) == nil {
		if broken := syntaxError(n); broken != nil {
			m.skip(n, s, broken)
		} else {
			m.statement(n, s)
		}
	}
	m.Heap.Budget.Leave()
}

func (m *Machine) execAll(first syntax.Node, s *scope) {
	for n := first; n.Exists() && !m.Stopped(); n = n.NextNamed() {
		m.exec(n, s)
	}
}

func (m *Machine) statement(n syntax.Node, s *scope) {
	switch kind := n.Kind(); kind {
	case "expression_statement":
		m.eval(n.FirstNamed(), s)
	case "lexical_declaration", "variable_declaration":
		m.execDeclaration(n, s)
	case "statement_block":
		m.execAll(n.FirstNamed(), m.enter(n, s))
	case "if_statement":
		m.execIf(n, s)
	case "return_statement":
		m.execReturn(n, s)
	case "throw_statement":
		thrown := m.eval(n.FirstNamed(), s)
		if m.Tracer != nil {
			m.Tracer.Fail(n.Span())
		}
		m.Throw(n.Span(), thrown)
	case "try_statement":
		m.execTry(n, s)
	case "for_statement", "for_in_statement", "while_statement", "do_statement", "switch_statement", "labeled_statement":
		m.execBreakable(n, s)
	case "break_statement":
		m.Break(n.Field("label").Text())
	case "continue_statement":
		m.Continue(n.Field("label").Text())
	case "class_declaration", "abstract_class_declaration":
		m.write(n.Field("name"), m.evalClass(n, s), s)
	case "enum_declaration":
		m.execEnum(n, s)
	case "internal_module", "module":
		m.execNamespace(n, s)
	case "export_statement":
		m.execExport(n, s)
	case "function_declaration", "generator_function_declaration", "import_statement", "empty_statement",
		"debugger_statement", "hash_bang_line":
	default:
		if !isType(kind) {
			m.skip(n, s, unsupported(n))
		}
	}
}

func unsupported(n syntax.Node) *value.Unknown {
	return value.Unknownf(n.Span(), "this kind of syntax (%s) is not evaluated", n.Kind())
}

func (m *Machine) execDeclaration(n syntax.Node, s *scope) {
	for declarator := range n.Named() {
		name := declarator.Field("name")
		if initial := declarator.Field("value"); initial.Exists() {
			m.bind(name, m.eval(initial, s), s)
		} else if n.Kind() == "lexical_declaration" {
			m.bind(name, value.Undefined{At: name.Span()}, s)
		}
	}
}

func (m *Machine) execIf(n syntax.Node, s *scope) {
	m.branch(unwrap(n.Field("condition")), s, func(truth bool) Value {
		if truth {
			if m.Tracer != nil {
				m.Tracer.SelectBranch(n.Field("consequence").Span())
			}
			m.exec(n.Field("consequence"), s)
		} else {
			m.exec(n.Field("alternative").FirstNamed(), s)
		}
		return value.Undefined{}
	})
}

func (m *Machine) execReturn(n syntax.Node, s *scope) {
	if argument := n.FirstNamed(); argument.Exists() {
		m.Return(m.eval(argument, s))
	} else {
		m.Return(value.Undefined{At: n.Span()})
	}
}

func (m *Machine) execSwitch(n syntax.Node, s *scope) {
	subject, body := m.eval(n.Field("value"), s), n.Field("body")
	s = m.enter(body, s)
	runFrom := func(clause syntax.Node) {
		for ; clause.Exists(); clause = clause.NextNamed() {
			m.execAll(clause.Field("body"), s)
		}
	}
	// Each case that may match leaves by a break, so the search goes on in a flat loop.
	for clause := range body.Named() {
		if clause.Kind() != "switch_case" || m.Stopped() {
			continue
		}
		label := m.eval(clause.Field("value"), s)
		matches, unknown := Truth(m.Binary("===", subject, label, clause.Span()))
		if matches && m.Tracer != nil {
			m.Tracer.SelectCase(label, caseBody(clause).Span())
		}
		if matches || unknown != nil {
			m.When(unknown, func() {
				runFrom(clause)
				m.Break("")
			})
		}
		if others := value.Keep(subject, func(option Value) bool { return !value.Same(option, label) }); others != nil {
			subject = others
		}
	}
	runFrom(body.Child("switch_default"))
}
