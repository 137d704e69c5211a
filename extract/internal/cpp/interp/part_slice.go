package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// A sliceStep is a parameter or a statement from before a part.
type sliceStep struct {
	code     *node
	isNeeded bool
	// writes holds the variables that it may change, and unknown those that it declares and that may change in a way that is not run.
	writes, unknown []string
}

// sliceFor returns the steps along a path that some code needs, in their order.
func sliceFor(path, code []*node, runner PartRunner) []*sliceStep {
	var steps []*sliceStep
	for i := 1; i < len(path); i++ {
		earlier := path[i].Kids[:slices.Index(path[i].Kids, path[i-1])]
		for d := path[i].Field("declarator"); d != nil && path[i-1].Role == "body"; d = innerDeclarator(d) {
			earlier = slices.Concat(earlier, d.Field("parameters").Children())
		}
		for _, n := range slices.Backward(earlier) {
			if isParameter(n) || n.Kind == "declaration" || isBlock(path[i], path[i-1]) {
				steps = append(steps, &sliceStep{code: n})
			}
		}
	}
	names := map[string]bool{}
	need := func(code *node) { code.Any(func(n *node) bool { names[n.Text] = true; return false }) }
	need(&node{Kids: code})
	for i, step := range steps {
		for _, d := range step.code.Kids {
			if d.Role != "declarator" || !names[declaredName(d)] && !step.isNeeded {
				continue
			}
			step.isNeeded = true
			need(step.code)
			for _, use := range runner.Writes(step.code, declaredName(d)) {
				switch writer, reaches := placeWrite(use, step.code, path, steps[:i+1]); {
				case writer != nil && writer != step:
					writer.isNeeded, writer.writes = true, append(writer.writes, declaredName(d))
					need(writer.code)
				case writer == nil && reaches:
					step.unknown = append(step.unknown, declaredName(d))
				}
			}
		}
	}
	// A writer may need a declaration that has been passed.
	if passed := slices.IndexFunc(steps, func(s *sliceStep) bool { return !s.isNeeded && s.declaresAny(names) }); passed >= 0 {
		return sliceFor(path, append(code, steps[passed].code), runner)
	}
	slices.Reverse(steps)
	return slices.DeleteFunc(steps, func(s *sliceStep) bool { return !s.isNeeded })
}

func (s *sliceStep) declaresAny(names map[string]bool) bool {
	return slices.ContainsFunc(s.code.Kids, func(d *node) bool { return d.Role == "declarator" && names[declaredName(d)] })
}

func isParameter(n *node) bool {
	return n.Kind == "parameter_declaration" || n.Kind == "optional_parameter_declaration"
}

// placeWrite reports whether a write may come between a variable's declaration and the end of a path, and returns the step that makes it, if one does.
func placeWrite(use, declaration *node, path []*node, steps []*sliceStep) (writer *sliceStep, reaches bool) {
	own, home := pathTo(path[len(path)-1], use), pathTo(path[len(path)-1], declaration)
	levelOf := func(other []*node) int {
		return slices.IndexFunc(path, func(n *node) bool { return slices.Contains(other, n) })
	}
	shared, scope := levelOf(own), levelOf(home)
	if own == nil || shared > scope {
		return nil, false
	}
	own = own[:slices.Index(own, path[shared])]
	isLambda := func(n *node) bool { return n.Kind == "lambda_expression" }
	if scope > 0 && slices.ContainsFunc(path[max(shared, 1):scope], mayRepeat) {
		return nil, true
	}
	if shared == 0 || len(own) == 0 {
		return nil, false
	}
	top, kids := own[len(own)-1], path[shared].Kids
	i := slices.IndexFunc(steps, func(s *sliceStep) bool { return s.code == top })
	switch {
	case slices.Index(kids, top) > slices.Index(kids, path[shared-1]):
		return nil, slices.ContainsFunc(path[:shared], isLambda)
	case slices.ContainsFunc(own, isLambda):
		return nil, true
	case top.Role == "consequence", top.Kind == "case_statement" && EndsWith(top, "break_statement"),
		slices.ContainsFunc(own, func(n *node) bool { return EndsWith(n, "return_statement") }):
		return nil, false
	case i < 0:
		return nil, true
	}
	return steps[i], true
}

// runSlice runs the steps. An object of a class is left unknown, since start-up has made it and may have handed it anywhere.
func (f *Frame) runSlice(steps []*sliceStep, runner PartRunner) {
	isLeft := map[string]bool{}
	for _, step := range steps {
		before, n := f.variables, step.code
		switch {
		case isParameter(n):
			t, id := f.declared(n, n.Field("declarator"))
			f.bind(NameOf(id).Last, runner.Argument(t, n.At))
			continue
		case n.Kind == "declaration":
			f.declare(n)
		case slices.ContainsFunc(step.writes, func(name string) bool { return !isLeft[name] }):
			f.exec(n)
		}
		for v := f.variables; v != before; v = v.next {
			place, ok := v.place.(*Ref)
			if !ok || f.staticPlaces[place] || IsCallable(place.Get()) {
				continue
			}
			t := StaticType(place)
			isObject := t.Kind == KindClass || t.Kind == KindPointer && t.Arg(0).Kind == KindClass
			mayChange := !place.ReadOnly || t.Kind == KindPointer
			if isLeft[v.name] = mayChange && (isObject || slices.Contains(step.unknown, v.name)); isLeft[v.name] {
				v.place = f.Temporary(f.Opaque(t, value.Unknownf(n.At, "%s may have changed by the time that it is used", v.name)), t)
			}
		}
	}
}
