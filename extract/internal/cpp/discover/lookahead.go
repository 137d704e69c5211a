package discover

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/cpp/interp"
)

// isServerAhead reports whether the statements that are left out from here on name the code that answers tools/list.
func (s *search) isServerAhead() bool {
	if s.serverNames == nil {
		s.serverNames = map[string]bool{}
		for _, d := range s.Program.Mentioning(listMethod) {
			for _, d := range append(s.usersOf(d.Name), d) {
				if s.serverNames[d.Name] = true; s.OwnerOf(d) != nil {
					s.serverNames[s.OwnerOf(d).Decl.Name] = true
				}
			}
		}
	}
	return s.isAhead(func(n *node, _ *decl) bool {
		return len(n.Kids) == 0 && (s.serverNames[n.Text] || n.Text == listMethod)
	})
}

// isAhead reports whether a test holds somewhere in the statements that the running functions have yet to run.
func (s *search) isAhead(test func(n *node, in *decl) bool) bool {
	for a := s.running; a.function != nil; a = a.outer {
		ahead := statementsFrom(a.function.Body, a.statement)
		if a != s.running && len(ahead) > 0 {
			ahead = ahead[1:]
		}
		if (&node{Kids: ahead}).Any(func(n *node) bool { return test(n, a.function.Decl) }) {
			return true
		}
	}
	return false
}

// callsValue reports whether a call may run a callback: it calls a variable, or a function that calls each item of a list.
func (s *search) callsValue(n *node, in *decl) bool {
	isOfVariable := func(n *node, scope *node) bool {
		callee := n.Field("function")
		return n.Kind == "call_expression" && callee.Is("identifier") && scope.Any(func(d *node) bool {
			return (strings.HasSuffix(d.Kind, "_declarator") || d.Kind == "for_range_loop" || d.Kind == "declaration") &&
				slices.ContainsFunc(d.Kids, func(name *node) bool { return name.Text == callee.Text && name.Role != "value" && name.Role != "type" })
		})
	}
	if n.Kind != "call_expression" {
		return false
	}
	callee := cmp.Or(n.Field("function").Field("field"), n.Field("function"))
	return isOfVariable(n, in.Syntax().Field("body")) || slices.ContainsFunc(s.functionsCalled(interp.NameOf(callee).Last), func(d *decl) bool {
		return slices.ContainsFunc(d.Syntax().Field("body").Children(), func(loop *node) bool {
			return loop.Kind == "for_range_loop" && loop.Any(func(n *node) bool { return isOfVariable(n, loop) })
		})
	})
}

// statementsFrom returns a statement and those that follow it in the blocks around it.
func statementsFrom(n, statement *node) []*node {
	if n == statement {
		return []*node{n}
	}
	for i, kid := range n.Kids {
		if found := statementsFrom(kid, statement); found != nil && n.Kind == "compound_statement" {
			return append(found, n.Kids[i+1:]...)
		} else if found != nil {
			return found
		}
	}
	return nil
}
