package discover

import (
	"cmp"
	"slices"
	"strings"

	"audit/extract/internal/cpp/interp"
	"audit/extract/internal/eval/value"
)

// findFilter searches listers that could not be run, and what they call apart from some functions, for code that may leave a tool out.
// It lets through only loops that plainly go over all of a container and add each item.
func (s *search) findFilter(listers []lister, storeName string, followed map[*decl]bool) *value.Unknown {
	for i, l := range s.withCallees(listers) {
		if l.code == nil || followed[l.in] {
			continue
		}
		var filter *node
		isAboutTools := i < len(listers) || mentions(l.code, toolsKey, storeName) || s.givesObjects(l.in)
		if isAboutTools && hasAppend(l.code) && !l.code.Any(interp.IsLoop) {
			filter = s.skipOfAppend(l.code, nil, 1)
		}
		l.code.Any(func(n *node) bool {
			switch {
			case filter != nil:
			case isAboutTools && filters(n.Text):
				filter = n
			case interp.IsLoop(n) && (isAboutTools || n.Any(s.writesTool) || n.Any(s.callsToolWriter)):
				filter = cmp.Or(partialRange(n), s.skipOfAppend(n.Field("body"), n, 0))
			case n.Kind == "lambda_expression" && isAboutTools && hasAppend(n) && !n.Any(interp.IsLoop):
				filter = s.skipOfAppend(n.Field("body"), n, 0)
			}
			return filter != nil
		})
		if filter != nil {
			return value.Unknownf(filter.At, "this may leave tools out of the answer to tools/list, and could not be followed; "+
				"name the function that stores a tool under `register`, or the list of the served names under `registry`")
		}
	}
	return nil
}

// givesObjects reports whether a function returns a container of the project's objects, which may be the tools.
func (s *search) givesObjects(function *decl) bool {
	t := s.FunctionOf(s.memberOf(function)).Result
	return (t.Kind == interp.KindList || t.Kind == interp.KindSet || t.Kind == interp.KindMap) && (t.Element().Class != nil || t.Element().Arg(0).Class != nil)
}

func (s *search) callsToolWriter(n *node) bool {
	return slices.ContainsFunc(s.functionsCalled(calleeOf(n)), func(d *decl) bool { return d.Defined && mentions(d.Syntax(), toolsKey, schemaKey) })
}

// partialRange returns a loop unless it plainly goes over all of a container.
func partialRange(loop *node) *node {
	isPlain := func(code *node) bool {
		return !code.Any(func(n *node) bool {
			return n.Kind == "binary_expression" || n.Kind == "conditional_expression" || len(n.Field("arguments").Children()) > 0
		})
	}
	first, test, step := loop.Field("initializer"), loop.Field("condition"), loop.Field("update")
	if loop.Kind == "for_range_loop" && isPlain(loop.Field("right")) {
		return nil
	}
	if loop.Kind == "for_statement" && isPlain(first) && mentions(first, "0", "begin", "cbegin") &&
		step.Is("update_expression") && strings.HasSuffix(step.Text, "++") &&
		test.Is("binary_expression") && (test.Text == "<" || test.Text == "!=") && isPlain(test.Last()) &&
		slices.Contains([]string{"size", "Num", "end", "cend"}, calleeOf(test.Last())) {
		return nil
	}
	return loop
}

// skipOfAppend returns what may keep the code for one item of a loop from adding it, or nil. If that code adds nothing, its callees may.
func (s *search) skipOfAppend(code, loop *node, depth int) (skip *node) {
	const maxDepth = 2
	adds := func(n *node) bool { return hasAppend(n) || !hasAppend(code) && n.Any(s.callsAppend) }
	var visit func(n *node)
	visit = func(n *node) {
		test := n.Field("condition")
		switch {
		case skip != nil || n == nil:
		case n.Kind == "if_statement" && isNullCheck(test, loop):
			// Only the arm for a pointer that is set counts.
			if mentions(test, "nullptr") && !test.Any(func(n *node) bool { return n.Text == "!=" }) || test.Any(func(n *node) bool { return n.Text == "!" }) {
				visit(n.Field("alternative"))
			} else {
				visit(n.Field("consequence"))
			}
		case n.Kind == "return_statement" && depth == 0, n.Kind == "continue_statement", n.Kind == "break_statement", n.Kind == "goto_statement":
			skip = n
		case test != nil && n.Any(func(n *node) bool { return n.Kind == "return_statement" }),
			test != nil && adds(n) && (!adds(n.Field("consequence")) || !adds(n.Field("alternative"))),
			(n.Text == "&&" || n.Text == "||" || n.Kind == "try_statement") && adds(n):
			skip = cmp.Or(test, n)
		default:
			for _, kid := range n.Kids {
				if visit(kid); skip != nil && test != nil && len(skip.Kids) == 0 {
					skip = test
				}
			}
			for _, d := range s.functionsCalled(calleeOf(n)) {
				if skip == nil && depth < maxDepth && !hasAppend(code) && d.Defined && hasAppend(d.Syntax()) {
					skip = s.skipOfAppend(d.Syntax().Field("body"), loop, depth+1)
				}
			}
		}
	}
	visit(code)
	return skip
}

func (s *search) callsAppend(n *node) bool {
	return slices.ContainsFunc(s.functionsCalled(calleeOf(n)), func(d *decl) bool { return d.Defined && hasAppend(d.Syntax()) })
}

func hasAppend(code *node) bool { return code.Any(func(n *node) bool { return appends(n.Text) }) }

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

// isNullCheck reports whether a condition only tests the pointer that a range-based loop is at.
func isNullCheck(test, loop *node) bool {
	return !test.Any(func(n *node) bool {
		return len(n.Kids) == 0 && n.Kind != "null" && n.Kind != "argument_list" && n.Text != "IsValid" && !mentions(loop.Field("declarator"), n.Text)
	})
}
