package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// A Skip is code that should have run but did not, or not to its end.
type Skip struct {
	Cause *value.Unknown
	// Code holds that code, and the functions that it names.
	Code []source.Span
}

// Mentions reports whether any of some words occurs in the code.
func (s Skip) Mentions(words ...string) bool {
	return slices.ContainsFunc(s.Code, func(code source.Span) bool { return source.ContainsAny(code.Text(), words...) })
}

// Skipped lists what was skipped for a syntax error, unsupported syntax or a spent budget.
func (m *Machine) Skipped() []Skip { return m.skipped }

// syntaxError returns the error in a node, or nil. It leaves out types, and the
// parts that are checked by themselves when they are evaluated.
func syntaxError(root syntax.Node) *value.Unknown {
	if !root.HasError() {
		return nil
	}
	var found syntax.Node
	root.Walk(func(n syntax.Node) bool {
		switch kind := n.Kind(); {
		case found.Exists() || !n.HasError() && !n.IsMissing() && kind != "ERROR":
			return false
		case kind == "ERROR" && n != root && root.Kind() == "statement_block":
			return false
		// The grammar reads "a < (-1)" as the start of type arguments.
		case kind == "ERROR" || n.IsMissing() || kind == "instantiation_expression":
			found = n
			return false
		case isType(kind):
			return false
		default:
			return n == root || !isFunction(kind) && kind != "statement_block" && kind != "class_body" && kind != "object" && kind != "array"
		}
	})
	if !found.Exists() {
		return nil
	}
	return value.Unknownf(found.Span(), "there is a syntax error here, or syntax that the parser does not know")
}

// skip accounts for code that cannot be run: whatever it could reach is no longer trusted.
func (m *Machine) skip(n syntax.Node, s *scope, unknown *value.Unknown) Value {
	for _, name := range declaredNames(declarationIn(n)) {
		if cell := s.lookup(name); cell != nil {
			cell.Set(m.Heap, unknown)
		}
	}
	r := m.newReach(false).add(site{n, s, s.frame.this})
	r.forget(unknown)
	m.skipped = append(m.skipped, Skip{Cause: unknown, Code: r.code})
	return unknown
}

// skipEval accounts for a direct eval, whose code can reach any name in its file.
func (m *Machine) skipEval(call syntax.Node, s *scope) Value {
	file := call
	for file.Parent().Exists() {
		file = file.Parent()
	}
	return m.skip(file, s, value.Unknownf(call.Span(), "eval may change it, and is not evaluated"))
}

// forgetWrites makes unknown the outer variables that some code assigns to.
func (m *Machine) forgetWrites(root syntax.Node, s *scope, unknown *value.Unknown) {
	root.Walk(func(n syntax.Node) bool {
		if target := assigned(n); target.Kind() == "identifier" {
			if cell := s.lookup(target.Text()); cell != nil {
				cell.Set(m.Heap, unknown)
			}
		}
		return true
	})
}

// assigned returns what a node assigns to, if it does.
func assigned(n syntax.Node) syntax.Node {
	switch n.Kind() {
	case "assignment_expression", "augmented_assignment_expression":
		return n.Field("left")
	case "update_expression":
		return n.Field("argument")
	}
	return syntax.Node{}
}
