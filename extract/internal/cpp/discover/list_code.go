package discover

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/program"
	"audit/internal/lang"
)

// The protocol's words, as literals.
const (
	listMethod = `"tools/list"`
	toolsKey   = `"tools"`
	schemaKey  = `"inputSchema"`
	cursorKey  = `"nextCursor"`
)

// A lister is a function's body, or a block in it, that may make the answer to tools/list.
type lister struct {
	in   *decl
	code *node
	// isHandler is set for the code of the method itself.
	isHandler bool
}

func mentions(code *node, words ...string) bool {
	return code.Any(func(n *node) bool { return len(n.Kids) == 0 && n.Text != "" && slices.Contains(words, n.Text) })
}

// listers returns three ranks of them, from the client's end to the store's: the code
// for the method, that which writes the answer's key, and that which makes a list of a store.
func (s *search) listers(storeName string) (ranks [3][]lister) {
	each := func(word string, visit func(d *decl, body *node)) {
		for _, d := range s.usersOf(word) {
			if d.Kind == program.Function && (d.Listed() || lang.RoleOf(d.File().Path) == lang.Product) {
				visit(d, d.Syntax().Field("body"))
			}
		}
	}
	method := []string{listMethod}
	for _, d := range s.Program.Mentioning(listMethod) {
		if d.Kind != program.Variable {
			continue
		}
		table := s.handlersIn(d, listMethod)
		if ranks[0] = append(ranks[0], table...); len(table) == 0 {
			method = append(method, d.Name)
		}
	}
	for _, word := range method {
		each(word, func(d *decl, _ *node) { ranks[0] = append(ranks[0], s.handlersIn(d, word)...) })
	}
	each(toolsKey, func(d *decl, body *node) {
		for _, code := range routinesWith(body, toolsKey) {
			ranks[1] = append(ranks[1], lister{in: d, code: code})
		}
	})
	if storeName != "" {
		each(storeName, func(d *decl, body *node) {
			if d.Name != s.request.Register && (body.Any(s.writesTool) || hasAppend(body)) {
				ranks[2] = append(ranks[2], lister{in: d, code: body})
			}
		})
	}
	return ranks
}

// handlersIn returns the code that a declaration runs for a word, and the lambdas and functions that stand next to it, as in a table.
func (s *search) handlersIn(d *decl, word string) (found []lister) {
	add := func(in *decl, code *node) {
		if code != nil {
			found = append(found, lister{in: in, code: code, isHandler: true})
		}
	}
	d.Syntax().Any(func(n *node) bool {
		isPair := n.Kind == "argument_list" || n.Kind == "initializer_list" || n.Kind == "assignment_expression"
		for i, kid := range n.Kids {
			switch test := kid.Field("condition"); {
			case kid.Kind == "case_statement" && mentions(kid.Field("value"), word):
				add(d, kid)
			case kid.Kind == "if_statement" && mentions(test, word):
				if holdsFor(test, word) {
					add(d, kid.Field("consequence"))
				} else if rest := n.Kids[i+1:]; kid.Field("alternative") != nil {
					add(d, kid.Field("alternative").Last())
				} else if len(rest) > 0 && leaves(kid.Field("consequence")) {
					add(d, &node{Kind: "compound_statement", At: rest[0].At, Branch: kid.Branch, Kids: rest})
				}
			case n.Kind == "compound_statement" && comparesInPassing(kid, word):
				add(d, &node{Kind: "compound_statement", At: kid.At, Branch: kid.Branch, Kids: n.Kids[i:]})
			case i == 0 || !isPair || !mentions(n.Kids[i-1], word):
			case kid.Kind == "lambda_expression":
				add(d, kid.Field("body"))
			default:
				for _, function := range s.functionsNamedBy(kid) {
					add(function, function.Syntax().Field("body"))
				}
			}
		}
		return false
	})
	return found
}

// comparesInPassing reports whether a plain statement compares something with a word, as for a flag or in a conditional expression.
func comparesInPassing(statement *node, word string) bool {
	isPlain := statement.Kind == "return_statement" || statement.Kind == "expression_statement" || statement.Kind == "declaration"
	return isPlain && statement.Any(func(n *node) bool { return (n.Text == "==" || n.Text == "!=") && mentions(n, word) }) &&
		!statement.Any(func(n *node) bool { return n.Kind == "lambda_expression" })
}

func leaves(statement *node) bool {
	return interp.EndsWith(statement, "return_statement", "continue_statement", "break_statement", "throw_statement")
}

// holdsFor reports whether a condition that compares something with a word is true if they are equal.
func holdsFor(test *node, word string) bool {
	name := strings.ToLower(calleeOf(test))
	if strings.Contains(name, "cmp") || name == "compare" {
		return false
	}
	i := slices.IndexFunc(test.Kids, func(kid *node) bool { return mentions(kid, word) })
	switch {
	case i < 0:
		return true
	case test.Text == "==" || test.Text == "!=":
		// What is searched for is there if the result is not the end.
		isSearch := strings.EqualFold(calleeOf(test.Kids[i]), "find") && !mentions(test, "0")
		return (test.Text == "==") != (isSearch || mentions(test, "false"))
	}
	return holdsFor(test.Kids[i], word) != (test.Text == "!")
}

// calleeOf returns the name of the function or method that a node calls, or "".
func calleeOf(n *node) string {
	callee := n.Field("function")
	return interp.NameOf(cmp.Or(callee.Field("field"), callee)).Last
}

// functionsNamedBy returns the functions that an expression such as f, &C::f or std::bind(&C::f, this) may stand for.
func (s *search) functionsNamedBy(n *node) []*decl {
	if args := n.Field("arguments").Children(); strings.HasPrefix(calleeOf(n), "bind") && len(args) > 0 {
		n = args[0]
	}
	if n.Is("pointer_expression") {
		n = n.Last()
	}
	if !n.Is("identifier") && !n.Is("qualified_identifier") {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.functionsCalled(interp.NameOf(n).Last)), func(d *decl) bool {
		owner := s.OwnerOf(d)
		return !d.Defined || owner != nil && !mentions(n, owner.Decl.Name) && !d.Static
	})
}

// routinesWith returns a body if it has a word itself, and each lambda's body and case in it that does.
func routinesWith(body *node, word string) (found []*node) {
	var visit func(n, routine *node)
	visit = func(n, routine *node) {
		if n.Text == word && !slices.Contains(found, routine) {
			found = append(found, routine)
		}
		for _, kid := range n.Children() {
			if kid.Kind == "case_statement" || n.Kind == "lambda_expression" && kid.Role == "body" {
				visit(kid, kid)
			} else {
				visit(kid, routine)
			}
		}
	}
	if body != nil {
		visit(body, body)
	}
	return found
}

// writesTool reports whether a node is a sign that a tool is made into JSON.
func (s *search) writesTool(n *node) bool {
	return n.Text == schemaKey || n.Text == "to_json" || n.Text == s.request.SchemaMethod
}

// withCallees adds to some code the functions that it may call, up to a few calls deep.
func (s *search) withCallees(code []lister) []lister {
	const maxDepth = 3
	code, seen, next := slices.Clone(code), map[string]bool{}, 0
	for range maxDepth {
		for last := len(code); next < last; next++ {
			code[next].code.Any(func(n *node) bool {
				if name := calleeOf(n); name != "" && !seen[name] {
					seen[name] = true
					for _, d := range s.functionsCalled(name) {
						if d.Defined {
							code = append(code, lister{in: d, code: d.Syntax().Field("body")})
						}
					}
				}
				return false
			})
		}
	}
	return code
}

func (s *search) hasPages(code lister) bool {
	return slices.ContainsFunc(s.withCallees([]lister{code}), func(l lister) bool { return mentions(l.code, cursorKey) })
}
