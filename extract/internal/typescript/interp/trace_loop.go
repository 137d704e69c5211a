package interp

import (
	"slices"
	"strings"

	"audit/extract/internal/eval"
	"audit/internal/syntax"
)

// A loopUse is what the body of a for-of or for-in loop does with its items, going by its syntax.
type loopUse struct {
	// index is how the loop's variable looks as a subscript, and table is what it indexes.
	index, table string
	// locals are the variables of the body, and values those that hold an item's value.
	locals, values []string
	// others are the further variables that it uses, but for a lookup in the table.
	others []string
	// validates is set when it refuses a value or converts one in place, and hasEffect when it does anything else.
	validates, hasEffect bool
}

// tracedLoop returns the visitor for a loop. It tells the tracer of one that only validates.
func (m *Machine) tracedLoop(loop syntax.Node, s *scope, visit func(Value)) func(Value) {
	use := m.loopUses[loop]
	if use == nil {
		use = &loopUse{index: "[" + loop.Field("left").Text() + "]"}
		if names := patternNames(loop.Field("left")); len(names) > 1 || strings.HasPrefix(loop.Field("right").Text(), "Object.values") {
			use.values = names[len(names)-1:]
		}
		loop.Field("body").Walk(use.add)
		if m.loopUses == nil {
			m.loopUses = map[syntax.Node]*loopUse{}
		}
		m.loopUses[loop] = use
	}
	usesValues := use.table != "" || len(use.values) > 0
	overKeys := loop.Field("operator").Kind() == "in" || strings.HasPrefix(loop.Field("right").Text(), "Object.keys")
	if !use.validates || use.hasEffect || !usesValues && !overKeys {
		return visit
	}
	readsOthers := slices.ContainsFunc(use.others, func(name string) bool {
		cell := s.lookup(name)
		return cell != nil && m.Tracer.MayRead(eval.Slot{Cell: cell}, cell.Get())
	})
	return func(item Value) {
		m.Tracer.Validate(item, eval.Validation{UsesValues: usesValues, ReadsOthers: readsOthers}, visit)
	}
}

func (u *loopUse) add(n syntax.Node) bool {
	switch kind, target := n.Kind(), assigned(n); {
	case u.isLookup(n):
		u.table = unwrap(n.Field("object")).Text()
	case kind == "identifier" && !u.isLookup(n.Parent()) && !slices.Contains(u.others, n.Text()):
		u.others = append(u.others, n.Text())
	case kind == "variable_declarator":
		name := n.Field("name").Text()
		if u.locals = append(u.locals, name); u.isLookup(unwrap(n.Field("value"))) {
			u.values = append(u.values, name)
		}
	case kind == "throw_statement", u.isLookup(target) && unwrap(target.Field("object")).Text() == u.table:
		u.validates = true
	case kind == "return_statement":
		u.validates, u.hasEffect = true, u.hasEffect || u.passesOn(n)
	case kind == "await_expression", kind == "yield_expression", target.Exists() && !slices.Contains(u.locals, target.Text()):
		u.hasEffect = true
	case kind == "call_expression":
		u.hasEffect = u.hasEffect || slices.Contains([]string{"push", "set", "add", "append"}, calleeName(n.First()))
	}
	return !u.hasEffect
}

func (u *loopUse) isLookup(n syntax.Node) bool {
	return n.Kind() == "subscript_expression" && strings.HasSuffix(n.Text(), u.index)
}

// passesOn reports whether a statement gives away a value or the table, other than in a message.
func (u *loopUse) passesOn(statement syntax.Node) (found bool) {
	statement.Walk(func(n syntax.Node) bool {
		kind := n.Kind()
		found = found || u.isLookup(n) || kind == "identifier" && (n.Text() == u.table || slices.Contains(u.values, n.Text()))
		return kind != "template_string" && kind != "new_expression"
	})
	return found
}
