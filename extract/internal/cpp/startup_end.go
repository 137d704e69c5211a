package cpp

import (
	"slices"

	"audit/extract/internal/value"
)

// An ending marks where a registering function stops mattering. What follows the
// last registration, such as the server's own loop, is not run.
type ending struct {
	evaluator *evaluator
	body      *node
	// isEntry is set for a function that has no caller.
	isEntry bool
	// registered counts the registrations from before the function began.
	registered int

	after map[*node]bool
	last  *node
	// calls says that nothing matters after the call that is being made.
	calls bool
}

func (c *call) endingOf(fn *function) *ending {
	end := &ending{evaluator: c.evaluator, body: fn.body, registered: len(c.registrations), after: map[*node]bool{}}
	if c.current == nil || c.ending == nil || !c.ending.calls {
		return end
	}
	end.isEntry = c.ending.body == nil
	for block := fn.body; block != nil; {
		i := len(block.Kids) - 1
		for ; i >= 0 && !c.mayRegister(block.Kids[i]); i-- {
			// A function's result may still decide what its caller does.
			if block.Kids[i].Role == "" && block.Kids[i].Kind != "return_statement" {
				end.after[block.Kids[i]] = true
			}
		}
		if i < 0 {
			break
		}
		if end.last, block = block.Kids[i], block.Kids[i]; !slices.Contains([]string{"compound_statement", "try_statement", "if_statement", "else_clause"}, block.Kind) {
			break
		}
	}
	return end
}

// passesOver is told of each statement that is about to run, and reports whether to leave it out.
func (end *ending) passesOver(statement *node) bool {
	if end == nil {
		return false
	}
	end.calls = statement == end.last && (statement.Kind == "expression_statement" || statement.Kind == "return_statement")
	if budget := &end.evaluator.heap.Budget; end.isEntry && budget.Spent() == nil && end.evaluator.splits == 0 && slices.Contains(end.body.Kids, statement) {
		budget.Renew()
	}
	return end.after[statement] || end.isEntry && end.last != nil && statement == end.body.Last() && statement != end.last
}

// isGuard reports whether a return is a start-up check that has failed, which makes nothing conditional.
func (f *frame) isGuard(result value.Value) bool {
	if f.ending == nil || f.current == nil || f.splits == f.returns.splits {
		return false
	}
	status, isStatus := integerOf(result)
	if f.decl.Name == "main" && (!isStatus || status != 0) {
		return true
	}
	failed, isBool := result.(value.Bool)
	return len(f.registrations) == f.ending.registered && (f.ending.isEntry || isBool && !failed.True)
}
