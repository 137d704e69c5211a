package cpp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

func (f *frame) execAll(statements []*node) { f.inOrder(statements, f.execActive, f.skipStatement) }

func (f *frame) exec(n *node) {
	if n != nil {
		f.execAll([]*node{n})
	}
}

func (f *frame) execActive(n *node) {
	if f.passesOver(n) {
		return
	}
	if f.Heap.Budget.Enter(n.At) == nil {
		if n.Fault != nil {
			f.skipStatement(n, unsupported(n))
		} else {
			f.execKind(n)
		}
	}
	f.Heap.Budget.Leave()
}

func (f *frame) execKind(n *node) {
	switch n.Kind {
	case "compound_statement":
		f.scoped(func() { f.execAll(n.Kids) })
	case "expression_statement":
		f.execExpression(n.Last())
	case "declaration":
		f.declare(n)
	case "init_statement", "else_clause", "attributed_statement":
		f.exec(n.Last())
	case "if_statement":
		f.scoped(func() { f.execIf(n) })
	case "switch_statement":
		f.scoped(func() { f.execSwitch(n) })
	case "for_statement", "while_statement", "do_statement":
		f.scoped(func() { f.execLoop(n) })
	case "for_range_loop":
		f.scoped(func() { f.execRangeFor(n) })
	case "return_statement":
		f.execReturn(n)
	case "break_statement":
		f.Break("")
	case "continue_statement":
		f.Continue("")
	case "throw_statement":
		f.Throw(n.At, value.Unknownf(n.At, "what is thrown here is not evaluated"))
	case "try_statement":
		f.execTry(n)
	case "static_assert_declaration":
	case "goto_statement":
		cause := value.Unknownf(n.At, "goto is not evaluated")
		f.skip(f.decl.Syntax(), cause)
		f.Return(cause)
	case "labeled_statement":
		f.exec(n.Last())
	default:
		f.skipStatement(n, unsupported(n))
	}
}

func (f *frame) execReturn(n *node) {
	result := void()
	if operand := n.Last(); operand != nil {
		result = f.eval(operand)
		if f.result.kind != kindVoid && !f.Ended() {
			result = f.pass(result, f.result, operand.At)
		}
	}
	if f.isGuard(result) {
		f.Exit()
	}
	f.Return(result)
}

// condition evaluates what stands in the parentheses of an if, a while or a switch.
func (f *frame) condition(clause *node) value.Value {
	if clause.Is("condition_clause") {
		f.exec(clause.Field("initializer"))
		clause = clause.Field("value")
	}
	if !clause.Is("declaration") {
		return f.eval(clause)
	}
	t, id := f.declared(clause, clause.Field("declarator"))
	f.define(t, id, f.initial(t, clause.Field("value"), clause.At))
	return f.variables.place
}

func (f *frame) execIf(n *node) {
	arm := func(role string) func() value.Value {
		return func() value.Value {
			f.scoped(func() { f.exec(n.Field(role)) })
			return void()
		}
	}
	f.branchOn(n.Field("condition"), arm("consequence"), arm("alternative"))
}

func (f *frame) execSwitch(n *node) {
	subject := f.load(f.condition(n.Field("condition")))
	cases := n.Field("body").Children()
	if slices.ContainsFunc(cases, func(c *node) bool { return c.Kind != "case_statement" || c.Fault != nil }) {
		f.skipStatement(n, unsupported(n))
		return
	}
	// starts lists the cases at which the switch may begin; one past the last stands for none.
	var starts []int
	var cause *unknown
	fallback := len(cases)
	for i, c := range cases {
		label := c.Field("value")
		if label == nil {
			fallback = i
			continue
		}
		matches, reason := f.truth(f.binary("==", subject, f.load(f.eval(label)), label.At), label.At)
		if matches || reason != nil {
			starts = append(starts, i)
		}
		if reason != nil {
			cause = reason
		} else if matches {
			fallback = -1
			break
		}
	}
	if fallback >= 0 {
		starts = append(starts, fallback)
	}
	f.Breakable("", func() {
		if cause == nil {
			f.execCases(cases[starts[0]:])
		} else {
			f.Fork(cause, len(starts), func(i int) value.Value { f.execCases(cases[starts[i]:]); return void() })
		}
	})
}

func (f *frame) execCases(cases []*node) {
	for _, c := range cases {
		statements := c.Kids
		if c.Field("value") != nil {
			statements = statements[1:]
		}
		f.execAll(statements)
	}
}

func (f *frame) execTry(n *node) {
	f.Try(func() { f.exec(n.Field("body")) }, func(thrown value.Value) {
		handlers := n.Kids[1:]
		if len(handlers) == 1 {
			f.exec(handlers[0].Field("body"))
			return
		}
		f.Fork(value.Unknownf(n.At, "it is not known which handler catches the exception"), len(handlers), func(i int) value.Value {
			f.exec(handlers[i].Field("body"))
			return void()
		})
	})
}
