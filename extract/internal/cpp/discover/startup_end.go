package discover

import (
	"slices"

	"audit/extract/internal/eval"

	"audit/extract/internal/cpp/interp"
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
func (s *search) endingOf(fn *interp.Function) *ending {
	end := &ending{registered: len(s.registrations), marks: map[*node]mark{}}
	if end.isLast = s.current != nil && s.ending != nil && s.ending.inLastCall; end.isLast {
		for _, statement := range fn.Body.Kids {
			end.marks[statement] = ownBudget
		}
		s.markEnd(end, fn.Body)
	}
	return end
}

// markEnd marks what follows the last registration within a statement.
func (s *search) markEnd(end *ending, n *node) {
	switch n.Kind {
	case "compound_statement":
		for _, statement := range slices.Backward(n.Kids) {
			if s.mayRegister(statement) {
				s.markEnd(end, statement)
				return
			}
			// A function's result may still decide what its caller does.
			if statement.Kind != "return_statement" || statement.Child("call_expression") != nil {
				end.marks[statement] |= leftOut
			}
		}
	case "try_statement", "if_statement", "else_clause":
		for _, part := range n.Kids {
			if s.mayRegister(part) {
				s.markEnd(end, part)
			}
		}
	case "expression_statement", "return_statement":
		if uses := s.countReaching(n); uses == 1 {
			end.marks[n] |= lastCall
		}
	}
}

func (s *search) countReaching(n *node) (uses int) {
	n.Any(func(n *node) bool {
		if len(n.Kids) == 0 && s.reachingNames[n.Text] {
			uses++
		}
		return false
	})
	return uses
}

// passesOver is told of each statement that is about to run, and reports whether to leave it out.
func (s *search) passesOver(statement *node) bool {
	end := s.ending
	if end == nil {
		return false
	}
	marks := end.marks[statement]
	if marks&ownBudget != 0 && s.Heap.Budget.Spent() == nil {
		s.Renew()
		s.UnitSize = len(statement.At.Text())
	}
	end.inLastCall = marks&lastCall != 0
	return marks&leftOut != 0
}

// isGuard reports whether a return is a start-up check that has failed, which makes nothing conditional.
func (s *search) isGuard(f *interp.Frame, result value.Value) bool {
	if s.ending == nil || s.current == nil || !s.SplitInBody() {
		return false
	}
	status, isStatus := interp.IntegerOf(result)
	if f.Decl.Name == "main" && (!isStatus || status != 0) {
		return true
	}
	failed, isBool := result.(value.Bool)
	servesNothing := s.ending.isLast && len(s.current.Entries()) == 0
	return servesNothing || isBool && !failed.True && len(s.registrations) == s.ending.registered
}

// canSkipCall reports whether start-up code can do without a method: it registers nothing, has no
// result, and nothing is known of its object. What it does to statics is found by findWriters.
func (s *search) canSkipCall(fn *interp.Function, frame *eval.Frame) bool {
	object, ok := frame.This.(*value.Object)
	if !ok || object.Escaped() == nil || s.current == nil || fn.IsLambda || fn.Result.Kind != interp.KindVoid || s.reaching[fn.Decl] {
		return false
	}
	for i, v := range frame.Args {
		if !interp.IsUnknown(v) && (!interp.IsOrdered(v) || i >= len(fn.Params) || fn.Params[i].Type.Reference && !fn.Params[i].Type.Constant) {
			return false
		}
	}
	return true
}
