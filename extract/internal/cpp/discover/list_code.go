package discover

import (
	"cmp"
	"slices"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval/value"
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
		if d.Kind == program.Variable {
			method = append(method, d.Name)
		}
	}
	for _, word := range method {
		each(word, func(d *decl, body *node) {
			for _, code := range codeFor(body, word) {
				ranks[0] = append(ranks[0], lister{in: d, code: code, isHandler: true})
			}
		})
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

// codeFor returns the branches that are taken for a word, and the lambdas that stand next to it, as in a table of handlers.
func codeFor(code *node, word string) (found []*node) {
	code.Any(func(n *node) bool {
		if test := n.Field("condition"); n.Kind == "if_statement" && mentions(test, word) {
			if !test.Any(func(n *node) bool { return n.Text == "!=" && mentions(n, word) }) {
				found = append(found, n.Field("consequence"))
			}
		} else if i := slices.IndexFunc(n.Kids, func(kid *node) bool { return kid.Kind == "lambda_expression" }); i > 0 && mentions(n.Kids[i-1], word) {
			found = append(found, n.Kids[i].Field("body"))
		}
		return false
	})
	return found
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
				callee := n.Field("function")
				if name := interp.NameOf(cmp.Or(callee.Field("field"), callee)).Last; callee != nil && !seen[name] {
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

func (s *search) hasPages(code []lister) bool {
	return slices.ContainsFunc(s.withCallees(code), func(l lister) bool { return mentions(l.code, cursorKey) })
}

// findFilter searches listers that could not be run, and what they call apart from some functions, for code that may leave a tool out.
func (s *search) findFilter(listers []lister, storeName string, followed map[*decl]bool) *value.Unknown {
	hasPages := s.hasPages(listers)
	for i, l := range s.withCallees(listers) {
		var filter *node
		var visit func(n *node)
		isAboutTools := i < len(listers) || mentions(l.code, toolsKey, storeName)
		visit = func(n *node) {
			switch {
			case filter != nil:
			case isAboutTools && (filters(n.Text) || n.Kind == "for_range_loop" && n.Field("right").Any(func(n *node) bool { return filters(n.Text) })):
				filter = n
			case !isLoop(n):
				for _, kid := range n.Kids {
					visit(kid)
				}
			case isAboutTools || n.Any(s.writesTool):
				filter = skipIn(n.Field("body"), func(test *node, _ bool) bool {
					// With pages, only a condition that looks at the item counts.
					return isNullCheck(test, n) || hasPages && !test.Any(func(part *node) bool { return isItem(part, n) })
				})
			}
		}
		if l.code != nil && !followed[l.in] {
			visit(l.code)
		}
		if filter != nil {
			return value.Unknownf(filter.At, "this may leave tools out of the answer to tools/list, and could not be followed; "+
				"name the function that stores a tool under `register`, or the list of the served names under `registry`")
		}
	}
	return nil
}

func hasAppend(code *node) bool { return code.Any(func(n *node) bool { return appends(n.Text) }) }

func isLoop(n *node) bool {
	return n.Kind == "for_range_loop" || n.Kind == "for_statement" || n.Kind == "while_statement" || n.Kind == "do_statement"
}

// skipIn returns a condition on which a loop's body passes over an item, or nil.
// IsHarmless is told whether the item is kept if the condition holds.
func skipIn(body *node, isHarmless func(test *node, keeps bool) bool) *node {
	statements := []*node{body}
	if body.Is("compound_statement") {
		statements = body.Kids
	}
	for i, statement := range statements {
		test := statement.Field("condition")
		rest := &node{Kids: statements[i+1:]}
		isAdded, other := hasAppend(&node{Kids: statements[:i]}), statement.Field("alternative")
		guardsRest := !isAdded && (other == nil && len(rest.Kids) == 0 || hasAppend(statement.Field("consequence")) != hasAppend(other) && !hasAppend(rest))
		jumps := statement.Any(func(n *node) bool { return n.Kind == "continue_statement" || n.Kind == "break_statement" })
		switch {
		case !statement.Is("if_statement") || !jumps && !guardsRest:
		case !isHarmless(test, guardsRest && other == nil && hasAppend(statement)):
			return test
		case guardsRest:
			return skipIn(statement.Field("consequence"), isHarmless)
		}
	}
	return nil
}

// isItem reports whether an expression may stand for the item that a loop is at.
func isItem(n, loop *node) bool {
	if n.Kind == "subscript_expression" || n.Kind == "pointer_expression" || n.Text == "->" {
		return true
	}
	return n.Kind == "identifier" && (mentions(loop.Field("declarator"), n.Text) || declaresIn(loop.Field("body"), n.Text))
}

// isNullCheck reports whether a condition only tests the pointer that a range-based loop is at.
func isNullCheck(test, loop *node) bool {
	return !test.Any(func(n *node) bool {
		return len(n.Kids) == 0 && n.Kind != "null" && n.Kind != "argument_list" && n.Text != "IsValid" && !mentions(loop.Field("declarator"), n.Text)
	})
}
