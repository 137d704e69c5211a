package cpp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// An ending marks where a registering function stops mattering. What follows the
// last registration, such as the server's own loop, is not run.
type ending struct {
	// registered counts the registrations from before the function began.
	registered int
	// isLast is set when nothing is registered after the function has returned.
	isLast bool
	marks  map[*node]mark
	// inLastCall says that nothing is registered after the running statement.
	inLastCall bool
}

type mark uint8

const (
	ownBudget mark = 1 << iota
	lastCall
	leftOut
)

// endingOf returns the ending of a function that is about to be called.
func (c *call) endingOf(fn *function) *ending {
	end := &ending{registered: len(c.registrations), marks: map[*node]mark{}}
	if end.isLast = c.current != nil && c.ending != nil && c.ending.inLastCall; end.isLast {
		for _, statement := range fn.body.Kids {
			end.marks[statement] = ownBudget
		}
		c.markEnd(end, fn.body)
	}
	return end
}

// markEnd marks what follows the last registration within a statement.
func (c *call) markEnd(end *ending, n *node) {
	switch n.Kind {
	case "compound_statement":
		for _, statement := range slices.Backward(n.Kids) {
			if c.mayRegister(statement) {
				c.markEnd(end, statement)
				return
			}
			// A function's result may still decide what its caller does.
			if statement.Kind != "return_statement" || statement.Child("call_expression") != nil {
				end.marks[statement] |= leftOut
			}
		}
	case "try_statement", "if_statement", "else_clause":
		for _, part := range n.Kids {
			if c.mayRegister(part) {
				c.markEnd(end, part)
			}
		}
	case "expression_statement", "return_statement":
		if uses := c.countReaching(n); uses == 1 {
			end.marks[n] |= lastCall
		}
	}
}

func (c *call) countReaching(n *node) (uses int) {
	n.Any(func(n *node) bool {
		if len(n.Kids) == 0 && c.reachingNames[n.Text] {
			uses++
		}
		return false
	})
	return uses
}

// passesOver is told of each statement that is about to run, and reports whether to leave it out.
func (f *frame) passesOver(statement *node) bool {
	end := f.ending
	if end == nil {
		return false
	}
	marks := end.marks[statement]
	if marks&ownBudget != 0 && f.Heap.Budget.Spent() == nil {
		f.renew()
		f.unitSize = len(statement.At.Text())
	}
	end.inLastCall = marks&lastCall != 0
	return marks&leftOut != 0
}

// isGuard reports whether a return is a start-up check that has failed, which makes nothing conditional.
func (f *frame) isGuard(result value.Value) bool {
	if f.ending == nil || f.current == nil || !f.SplitInBody() {
		return false
	}
	status, isStatus := integerOf(result)
	if f.decl.Name == "main" && (!isStatus || status != 0) {
		return true
	}
	failed, isBool := result.(value.Bool)
	servesNothing := f.ending.isLast && len(f.current.Entries()) == 0
	return servesNothing || isBool && !failed.True && len(f.registrations) == f.ending.registered
}

// isBesideThePoint reports whether start-up code can do without a method: it registers nothing, has no
// result, and nothing is known of its object. What it does to statics is found by findWriters.
func (c *call) isBesideThePoint(fn *function) bool {
	if c.current == nil || c.self == nil || fn.static || fn.result.kind != kindVoid || c.reaching[fn.decl] {
		return false
	}
	object, ok := c.self.get().(*value.Object)
	return ok && object.Escaped() != nil && !slices.ContainsFunc(c.args, func(arg value.Value) bool {
		v := c.peek(arg)
		return !isUnknown(v) && !isOrdered(v) || isRef(arg) && !isUnknown(v) && !arg.(*ref).readOnly
	})
}
