package interp

import (
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

func (m *Machine) eval(n syntax.Node, s *Scope) Value {
	if m.Ended() {
		return m.Nothing()
	}
	var result Value
	if spent := m.Heap.Budget.Enter(m.span(n, s)); spent != nil {
		result = spent
	} else {
		result = m.evalKind(n, s)
	}
	m.Heap.Budget.Leave()
	return result
}

func (m *Machine) evalKind(n syntax.Node, s *Scope) Value {
	at := m.span(n, s)
	switch kind := n.Kind(); kind {
	case "identifier":
		return m.evalName(n, s)
	case "attribute", "member_type":
		object, name := m.eval(n.First(), s), n.First().NextNamed()
		m.At = at
		return m.GetAttr(object, name.Text())
	case "call":
		return m.evalCall(n, s)
	case "string", "concatenated_string":
		return m.evalString(n, s)
	case "integer", "float":
		return number(n.Text(), at)
	case "true", "false":
		return value.Bool{True: kind == "true", At: at}
	case "none":
		return value.Null{At: at}
	case "ellipsis":
		return Ellipsis{at}
	case "type", "parenthesized_expression", "list_splat", "splat_type", "parenthesized_list_splat":
		return m.eval(n.FirstNamed(), s)
	case "list", "tuple", "expression_list", "pattern_list", "set":
		return m.evalDisplay(n, s)
	case "dictionary":
		return m.evalDict(n, s)
	case "list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression":
		return m.evalComprehension(n, s)
	case "subscript", "generic_type":
		object := m.eval(n.First(), s)
		index := m.evalIndex(n, s)
		m.At = at
		return m.GetItem(object, index)
	case "slice":
		return m.evalSlice(n, s)
	case "binary_operator", "union_type":
		left, right := m.eval(n.First(), s), m.eval(n.First().NextNamed(), s)
		m.At = at
		return m.Binary(n.First().Next().Kind(), left, right)
	case "unary_operator":
		operand := m.eval(n.FirstNamed(), s)
		m.At = at
		return m.unary(n.First().Kind(), operand)
	case "not_operator":
		truth, unknown := m.Truth(m.eval(n.FirstNamed(), s))
		return m.Bool(!truth, unknown)
	case "boolean_operator":
		return m.evalLogical(n, s)
	case "comparison_operator":
		return m.evalComparison(m.eval(n.First(), s), n.First().Next(), s)
	case "conditional_expression":
		return m.evalConditional(n, s)
	case "named_expression":
		return m.setWalrus(n, m.eval(n.Field("value"), s), s)
	case "lambda":
		return m.define(n, s)
	case "await":
		awaited := m.eval(n.FirstNamed(), s)
		m.At = at
		return m.Await(awaited)
	case "yield":
		return m.evalYield(n, s)
	case "assignment":
		return m.evalAssignment(n, s)
	case "augmented_assignment":
		return m.evalAugmented(n, s)
	}
	return m.skip(n, s, value.Unknownf(at, "this syntax is not evaluated"))
}

func (m *Machine) setWalrus(n syntax.Node, v Value, s *Scope) Value {
	for s.kind == comprehensionScope {
		s = s.outer
	}
	m.setName(n.First(), v, s)
	return v
}

func (m *Machine) evalConditional(n syntax.Node, s *Scope) Value {
	first := n.First()
	test := first.NextNamed()
	// The grammar reads "x := a if b else c" as "(x := a) if b else c".
	isWalrus := first.Kind() == "named_expression"
	if isWalrus {
		first = first.Field("value")
	}
	v := m.Branch(m.condition(test, s), func(truth bool) Value {
		if truth {
			return m.eval(first, s)
		}
		return m.eval(test.NextNamed(), s)
	})
	if isWalrus {
		m.setWalrus(n.First(), v, s)
	}
	return v
}

func (m *Machine) evalLogical(n syntax.Node, s *Scope) Value {
	left, isOr := m.eval(n.First(), s), n.First().Next().Kind() == "or"
	truth, unknown := m.Truth(left)
	switch {
	case unknown == nil && truth == isOr:
		return left
	case unknown == nil:
		return m.eval(n.Field("right"), s)
	}
	kept := value.Keep(left, func(option Value) bool { truth, unknown := m.Truth(option); return unknown != nil || truth == isOr })
	return m.Fork(unknown, 2, func(side int) Value {
		switch {
		case side == 1:
			m.Narrow(m.condition(n.First(), s), !isOr)
			return m.eval(n.Field("right"), s)
		case kept == nil:
			return left
		case !isOr && isOnlyTested(n):
			return m.Bool(false, nil)
		}
		return kept
	})
}

// isOnlyTested reports whether only the truth of an expression is used, so that "unknown and False" is false.
func isOnlyTested(n syntax.Node) bool {
	return n.FieldName() == "condition" || n.Parent().Kind() == "not_operator" || n.Parent().Kind() == "if_clause" ||
		(n.Parent().Kind() == "boolean_operator" || n.Parent().Kind() == "parenthesized_expression") && isOnlyTested(n.Parent())
}

// evalComparison evaluates the rest of a chain such as a < b <= c.
func (m *Machine) evalComparison(left Value, operator syntax.Node, s *Scope) Value {
	operand := operator.NextNamed()
	right := m.eval(operand, s)
	m.At = m.span(operator.Parent(), s)
	result := m.Compare(operator.Kind(), left, right)
	if !operand.Next().Exists() {
		return result
	}
	truth, unknown := m.Truth(result)
	if truth || unknown != nil {
		m.When(unknown, func() {
			result = m.Heap.Either(m.evalComparison(right, operand.Next(), s), unknownOrNil(unknown), unknown)
		})
	}
	return result
}

// unknownOrNil keeps a nil pointer from becoming a value that is not nil.
func unknownOrNil(unknown *value.Unknown) Value {
	if unknown == nil {
		return nil
	}
	return unknown
}

// isSplat tells "*x" by its text, as the grammar reads "*f()" as a call of "*f".
func isSplat(n syntax.Node) bool { return strings.HasPrefix(n.Text(), "*") }

// evalElements evaluates a node and its later siblings into a tuple.
func (m *Machine) evalElements(first syntax.Node, s *Scope) *value.Array {
	array := m.Tuple()
	array.At = m.span(first.Parent(), s)
	for n := first; n.Exists(); n = n.NextNamed() {
		if v := m.eval(n, s); isSplat(n) {
			m.Extend(array, v)
		} else {
			array.Append(m.Heap, value.Item{Value: v})
		}
	}
	return array
}

func (m *Machine) evalDisplay(n syntax.Node, s *Scope) Value {
	array := m.evalElements(n.FirstNamed(), s)
	m.At = m.span(n, s)
	switch array.At = m.At; n.Kind() {
	case "list":
		array.Tag = m.Types.List
	case "set":
		return m.NewSet(m.Types.Set, array)
	}
	return array
}

func (m *Machine) evalDict(n syntax.Node, s *Scope) Value {
	dict := m.Dict()
	dict.At = m.span(n, s)
	for item := range n.Named() {
		if item.Kind() != "pair" {
			m.Update(dict, m.eval(item.FirstNamed(), s))
			continue
		}
		key := m.eval(item.First(), s)
		v := m.eval(item.Field("value"), s)
		text, isText := key.(value.String)
		earlier, repeated := dict.Lookup(text.Text)
		if isText && repeated && earlier.Key.At.File == dict.At.File && earlier.Key.At.Start > dict.At.Start && earlier.Key.At.End < text.At.Start {
			dict.Put(m.Heap, value.Entry{Key: text, Value: v, Replaces: []value.String{earlier.Key}})
		} else {
			m.SetItem(dict, key, v)
		}
	}
	if m.Tracer != nil && !s.isPlaceless {
		m.Tracer.NoteObject(dict)
	}
	return dict
}

// evalIndex evaluates what stands in the brackets of a subscript.
func (m *Machine) evalIndex(n syntax.Node, s *Scope) Value {
	first := n.First().NextNamed()
	if first.Kind() == "type_parameter" {
		first = first.FirstNamed()
	}
	if first.Next().Kind() == "]" && !isSplat(first) {
		return m.eval(first, s)
	}
	return m.evalElements(first, s)
}

func (m *Machine) evalSlice(n syntax.Node, s *Scope) Value {
	bounds, i := []Value{m.None(), m.None(), m.None()}, 0
	for part := range n.Children() {
		if part.Kind() == ":" {
			i++
		} else if i < len(bounds) {
			bounds[i] = m.eval(part, s)
		}
	}
	return m.Call(m.Types.Slice, bounds...)
}

func (m *Machine) evalComprehension(n syntax.Node, outer *Scope) Value {
	body := n.Field("body")
	first := m.eval(body.NextNamed().Field("right"), outer)
	run := func(emit func(s *Scope)) {
		s := m.newScope(comprehensionScope, outer)
		m.runClauses(body.NextNamed(), first, s, func() { emit(s) })
	}
	m.At = m.span(n, outer)
	if n.Kind() == "dictionary_comprehension" {
		dict := m.Dict()
		run(func(s *Scope) { m.SetItem(dict, m.eval(body.First(), s), m.eval(body.Field("value"), s)) })
		return dict
	}
	generator := m.NewGenerator(func(yield func(Value)) { run(func(s *Scope) { yield(m.eval(body, s)) }) })
	switch n.Kind() {
	case "set_comprehension":
		return m.NewSet(m.Types.Set, generator)
	case "list_comprehension":
		list := m.List()
		m.Extend(list, generator)
		return list
	}
	return generator
}

// runClauses runs the for and if clauses from one on. Subject is what the first iterates over, or nil.
func (m *Machine) runClauses(clause syntax.Node, subject Value, s *Scope, emit func()) {
	rest := func() { m.runClauses(clause.NextNamed(), nil, s, emit) }
	switch clause.Kind() {
	case "for_in_clause":
		if subject == nil {
			subject = m.eval(clause.Field("right"), s)
		}
		m.Iterate(subject, func(item Value) { m.assign(clause.Field("left"), item, s); rest() })
	case "if_clause":
		m.branch(clause.FirstNamed(), s, rest, func() {})
	default:
		emit()
	}
}
