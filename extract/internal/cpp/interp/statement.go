package interp

import (
	"slices"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
)

func (f *Frame) execAll(statements []*node) { f.inOrder(statements, f.execActive, f.skipStatement) }

func (f *Frame) exec(n *node) {
	if n != nil {
		f.execAll([]*node{n})
	}
}

func (f *Frame) execActive(n *node) {
	f.observer.Statement(f, n, (*Frame).execStatement)
}

func (f *Frame) execStatement(n *node) {
	if f.Heap.Budget.Enter(n.At) == nil {
		if n.Fault != nil {
			f.skipStatement(n, unsupported(n))
		} else {
			f.execKind(n)
		}
	}
	f.Heap.Budget.Leave()
}

func (f *Frame) execKind(n *node) {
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
		f.execThrow(n)
	case "try_statement":
		f.execTry(n)
	case "static_assert_declaration":
	case "goto_statement":
		unknown := value.Unknownf(n.At, "goto is not evaluated")
		f.skip(f.Decl.Syntax(), unknown)
		f.Return(unknown)
	case "labeled_statement":
		f.exec(n.Last())
	default:
		f.skipStatement(n, unsupported(n))
	}
}

func (f *Frame) execReturn(n *node) {
	result := Void()
	if operand := n.Last(); operand != nil {
		result = f.Eval(operand)
		if f.result.Kind != KindVoid && !f.Ended() {
			result = f.returned(operand, result)
		}
	}
	f.observer.Returning(f, result)
	f.Return(result)
}

// returned converts the operand of a return. The compiler may or may not copy a local object.
func (f *Frame) returned(operand *node, v value.Value) value.Value {
	t := f.withDecltype(f.result, operand, v)
	if place, ok := v.(*Ref); ok && !t.Reference && f.hasOwnCopy(TypeOf(place.Get()).Class) && f.Local(operand.Text) == v && !f.staticPlaces[v] &&
		!f.namesReference(operand) {
		if unknown := f.MayCopy(place, operand.At); unknown != nil {
			return unknown
		}
	}
	return f.pass(v, t, operand.At)
}

// condition evaluates what stands in the parentheses of an if, a while or a switch.
func (f *Frame) condition(clause *node) value.Value {
	if clause.Is("condition_clause") {
		f.exec(clause.Field("initializer"))
		clause = clause.Field("value")
	}
	if !clause.Is("declaration") {
		return f.Eval(clause)
	}
	t, id := f.declared(clause, clause.Field("declarator"))
	f.define(t, id, f.Initial(t, clause.Field("value"), clause.At))
	return f.variables.place
}

func (f *Frame) execIf(n *node) {
	arm := func(role string) func() value.Value {
		return func() value.Value {
			f.scoped(func() { f.exec(n.Field(role)) })
			return Void()
		}
	}
	f.branchOn(n.Field("condition"), arm("consequence"), arm("alternative"))
}

func (f *Frame) execSwitch(n *node) {
	subject := f.Load(f.condition(n.Field("condition")))
	cases := n.Field("body").Children()
	if slices.ContainsFunc(cases, func(c *node) bool { return c.Kind != "case_statement" || c.Fault != nil }) {
		f.skipStatement(n, unsupported(n))
		return
	}
	// starts lists the cases at which the switch may begin; one past the last stands for none.
	var starts []int
	var unknown *value.Unknown
	fallback := len(cases)
	for i, c := range cases {
		label := c.Field("value")
		if label == nil {
			fallback = i
			continue
		}
		matches, another := f.Truth(f.Binary("==", subject, f.Load(f.Eval(label)), label.At), label.At)
		if matches || another != nil {
			starts = append(starts, i)
		}
		if another != nil {
			unknown = another
		} else if matches {
			fallback = -1
			break
		}
	}
	if fallback >= 0 {
		starts = append(starts, fallback)
	}
	f.Breakable("", func() {
		if unknown == nil {
			f.execCases(cases[starts[0]:])
		} else {
			f.Fork(unknown, len(starts), func(i int) value.Value { f.execCases(cases[starts[i]:]); return Void() })
		}
	})
}

func (f *Frame) execCases(cases []*node) {
	for _, c := range cases {
		statements := c.Kids
		if c.Field("value") != nil {
			statements = statements[1:]
		}
		f.execAll(statements)
	}
}

// branchOn runs the alternative that a condition picks, or both if that is not known.
func (f *Frame) branchOn(condition *node, yes, no func() value.Value) value.Value {
	return f.choose(eval.Condition{
		Test:      func() (bool, *value.Unknown) { return f.Truth(f.condition(condition), condition.At) },
		Variables: func() []*value.Cell { return f.testedVariables(condition) },
	}, yes, no)
}

// IfElse is branchOn for a condition that is already evaluated.
func (f *Frame) IfElse(condition value.Value, at span, yes, no func() value.Value) value.Value {
	return f.choose(eval.Condition{
		Test:      func() (bool, *value.Unknown) { return f.Truth(condition, at) },
		Variables: func() []*value.Cell { return nil },
	}, yes, no)
}

func (f *Frame) choose(condition eval.Condition, yes, no func() value.Value) value.Value {
	return f.Branch(condition, func(outcome bool) value.Value {
		if outcome {
			return yes()
		}
		return no()
	})
}

// testedVariables returns the local variables of a short condition without side effects.
func (f *Frame) testedVariables(condition *node) (cells []*value.Cell) {
	const maxLength = 200
	if condition.At.End-condition.At.Start > maxLength || condition.Any(func(n *node) bool {
		switch n.Kind {
		case "identifier":
			if place, ok := f.Local(n.Text).(*Ref); ok && place.cell != nil {
				cells = append(cells, place.cell)
			}
		case "call_expression":
			return !f.isObserver(n.Field("function"))
		case "assignment_expression", "update_expression", "new_expression", "declaration", "init_statement", "lambda_expression":
			return true
		}
		return false
	}) {
		return nil
	}
	return cells
}

// isObserver reports whether a callee is a method such as s.empty() on a local string, pointer or optional.
func (f *Frame) isObserver(callee *node) bool {
	if !callee.Is("field_expression") || !callee.Field("argument").Is("identifier") {
		return false
	}
	place, ok := f.Local(callee.Field("argument").Text).(*Ref)
	return ok && place.Type.Class == nil && callee.Text == "." &&
		slices.Contains([]string{"empty", "size", "length", "has_value", "IsEmpty", "IsNone", "IsSet", "IsValid", "Len", "Num"}, callee.Field("field").Text)
}
