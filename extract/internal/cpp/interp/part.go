package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// A PartRunner supplies what RunPart cannot see, and is told how far it has come.
type PartRunner interface {
	// Argument returns the place of a parameter.
	Argument(t *Type, at span) *Ref
	// Writes returns the uses that may change the variable which a declaration gives a name.
	Writes(declaration *node, name string) []*node
	// Begin comes before the part, and End after all that is run, on the path that does not return.
	Begin()
	End()
	// GoesOn reports whether the statements after the part matter, given the variables from before it.
	GoesOn(variables []value.Value) bool
}

// RunPart runs a block, a case or a row of statements of the frame's function, after the earlier statements that give its variables their values.
func (f *Frame) RunPart(part *node, runner PartRunner) {
	path := pathTo(f.Decl.Syntax(), part)
	if path == nil { // a row, which ends its block
		path = pathTo(f.Decl.Syntax(), part.Kids[0])
	}
	if i := slices.IndexFunc(path, func(n *node) bool { return n.Kind == "lambda_expression" }); i >= 0 {
		f.result = f.lambdaFunction(path[i]).Result
	} else {
		f.result = f.FunctionOf(Member{f.Decl, f.class}).Result
	}
	// later holds what follows the part at each level of the path.
	later := make([][]*node, 1, len(path))
	for i := 1; i < len(path) && !mayRepeat(path[i]); i++ {
		if later = append(later, nil); isBlock(path[i], path[i-1]) && (i > 1 || path[0] == part) {
			later[i] = path[i].Kids[slices.Index(path[i].Kids, path[i-1])+1:]
		}
	}
	f.branch = part.Branch
	f.Body(Void(), func() {
		f.scoped(func() {
			f.Breakable("", func() {
				f.Continuable(func() {
					f.runSlice(sliceFor(path, append(slices.Concat(later...), part), runner), runner)
					runner.Begin()
					f.runOnwards(part, path, later, runner)
				})
			})
			runner.End()
		})
	})
}

// runOnwards runs a part, and then what follows it as far as the runner asks.
func (f *Frame) runOnwards(part *node, path []*node, later [][]*node, runner PartRunner) {
	outer, places, level := f.variables, f.Locals(), len(later)-1
	inner := func() { f.runOnwards(part, path, later[:level], runner) }
	switch {
	case level > 0 && path[level].Kind == "switch_statement":
		f.Breakable("", inner)
	case level > 0:
		inner()
	case part.Kind == "case_statement":
		f.execCases([]*node{part})
	case part.Kind == "compound_statement":
		f.execAll(part.Kids)
	default:
		f.exec(part)
	}
	if len(later[level]) > 0 && !f.Ended() && runner.GoesOn(places) {
		f.variables = outer
		f.execAll(later[level])
	}
}

// pathTo returns the nodes from one up to another that holds it, or nil.
func pathTo(from, target *node) []*node {
	if from == target {
		return []*node{target}
	}
	for _, kid := range from.Kids {
		if path := pathTo(kid, target); path != nil {
			return append(path, from)
		}
	}
	return nil
}

// isBlock reports whether a node runs a child in turn with its others.
func isBlock(n, kid *node) bool {
	return n.Kind == "case_statement" || n.Kind == "compound_statement" && kid.Kind != "case_statement"
}

// mayRepeat reports whether the code in a node may run again after what follows it.
func mayRepeat(n *node) bool { return n.Kind == "lambda_expression" || IsLoop(n) }

// IsLoop reports whether a node is a loop of any kind.
func IsLoop(n *node) bool {
	return n.Kind == "for_range_loop" || n.Kind == "for_statement" || n.Kind == "while_statement" || n.Kind == "do_statement"
}

// EndsWith reports whether a statement, or the last one of a block, is of one of some kinds.
func EndsWith(n *node, kinds ...string) bool {
	for n.Is("compound_statement") || n.Is("case_statement") {
		n = n.Last()
	}
	return n != nil && slices.Contains(kinds, n.Kind)
}

// Result returns the type that the running function returns.
func (f *Frame) Result() *Type { return f.result }

// Locals returns the places of the variables in scope.
func (f *Frame) Locals() (places []value.Value) {
	for v := f.variables; v != nil; v = v.next {
		places = append(places, v.place)
	}
	return places
}
