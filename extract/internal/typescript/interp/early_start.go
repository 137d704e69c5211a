package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/syntax"
)

// maxStarts bounds the async functions of one module that startsTooEarly judges, as each takes a pass over the module.
const maxStarts = 16

// startsTooEarly reports whether the async function of a statement such as "main().catch(...)" had
// better run when its module has ended, as all that follows its first await does. That is so when
// it uses a variable declared further down, or one that the later statements use, unless the part
// before that await does so too.
func startsTooEarly(start syntax.Node, later []syntax.Node, s *scope) bool {
	all := variablesOf(s, start)
	for cell := range all {
		if cell.Get() == nil {
			return true
		}
	}
	var early []syntax.Node
	for part := range start.Field("body").Named() {
		if early = append(early, part); strings.Contains(part.Text(), "await") {
			break
		}
	}
	if len(early) == 0 || !strings.Contains(start.Text(), "await") {
		return false
	}
	before, isShared := variablesOf(s, early...), false
	for cell := range variablesOf(s, slices.DeleteFunc(slices.Clone(later), isHoisted)...) {
		if before[cell] {
			return false
		}
		isShared = isShared || all[cell]
	}
	return isShared
}

func isHoisted(statement syntax.Node) bool { return isFunction(declarationIn(statement).Kind()) }

// startedBy returns the async function that a statement calls and does not wait for, if there is one.
func startedBy(statement syntax.Node, s *scope) syntax.Node {
	if statement.Kind() != "expression_statement" {
		return syntax.Node{}
	}
	callee := statement.FirstNamed()
	for slices.Contains([]string{"call_expression", "member_expression", "unary_expression", "parenthesized_expression"}, callee.Kind()) {
		callee = callee.FirstNamed()
	}
	if cell := s.own(callee.Text()); cell != nil {
		if fn, ok := cell.Get().(*Function); ok {
			callee = fn.node
		}
	}
	if !callee.Child("async").Exists() {
		return syntax.Node{}
	}
	return callee
}

// variablesOf returns the variables of a scope that some code names, or the functions that it names do.
// Those that hold these functions are left out.
func variablesOf(s *scope, code ...syntax.Node) map[*value.Cell]bool {
	found, entered := map[*value.Cell]bool{}, map[*Function]bool{}
	for code = slices.Clone(code); len(code) > 0; code = code[1:] {
		var called []syntax.Node
		code[0].Walk(func(n syntax.Node) bool {
			if kind := n.Kind(); kind != "identifier" && kind != "shorthand_property_identifier" {
				return !isType(kind)
			}
			cell := s.own(n.Text())
			if cell == nil {
				return false
			}
			if fn, ok := cell.Get().(*Function); !ok {
				found[cell] = true
			} else if !entered[fn] {
				entered[fn], called = true, append(called, fn.node)
			}
			return false
		})
		code = append(code, called...)
	}
	return found
}
