package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// RunPart runs a block or a case of the frame's function without the code around it, and calls atEnd on the path that does not return.
// Parameters get what argument gives for them. Of the variables from before the part, only those that are not likely to have changed are known.
func (f *Frame) RunPart(part *node, argument func(t *Type, at span) value.Value, atEnd func()) {
	path := pathTo(f.Decl.Syntax(), part)
	fn := f.FunctionOf(Member{f.Decl, f.class})
	if i := slices.IndexFunc(path, func(n *node) bool { return n.Kind == "lambda_expression" }); i >= 0 {
		fn = f.lambdaFunction(path[i])
	}
	f.result = fn.Result
	f.Body(Void(), func() {
		f.scoped(func() {
			for _, n := range declarationsFor(part, path) {
				f.declareApart(n, argument)
			}
			f.branch = part.Branch
			f.Breakable("", func() {
				f.Continuable(func() {
					switch part.Kind {
					case "case_statement":
						f.execCases([]*node{part})
					case "compound_statement":
						f.execAll(part.Kids)
					default:
						f.exec(part)
					}
				})
			})
			atEnd()
		})
	})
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

// declarationsFor returns the parameters and the declarations along a path that a part needs, in their order.
func declarationsFor(part *node, path []*node) (needed []*node) {
	names := map[string]bool{}
	need := func(code *node) { code.Any(func(n *node) bool { names[n.Text] = true; return false }) }
	need(part)
	for i := 1; i < len(path); i++ {
		earlier := path[i].Kids[:slices.Index(path[i].Kids, path[i-1])]
		for d := path[i].Field("declarator"); d != nil && path[i-1].Role == "body"; d = innerDeclarator(d) {
			earlier = slices.Concat(earlier, d.Field("parameters").Children())
		}
		for _, n := range slices.Backward(earlier) {
			isDeclaration := n.Kind == "declaration" || n.Kind == "parameter_declaration" || n.Kind == "optional_parameter_declaration"
			if isDeclaration && slices.ContainsFunc(n.Kids, func(d *node) bool { return d.Role == "declarator" && names[declaredName(d)] }) {
				needed = append(needed, n)
				need(n)
			}
		}
	}
	slices.Reverse(needed)
	return needed
}

func (f *Frame) declareApart(n *node, argument func(t *Type, at span) value.Value) {
	if t, id := f.declared(n, n.Field("declarator")); n.Kind != "declaration" {
		f.bind(NameOf(id).Last, f.Temporary(argument(t.Plain(), n.At), t.Plain()).Constant(t.Constant))
		return
	}
	before := f.variables
	f.declare(n)
	for v := f.variables; v != before; v = v.next {
		place, ok := v.place.(*Ref)
		if !ok || place.ReadOnly || f.staticPlaces[place] || IsCallable(place.Get()) {
			continue
		}
		// JSON is the answer in the making.
		if t := StaticType(place); t.Kind != KindJSON && t.Arg(0).Kind != KindJSONObject {
			v.place = f.Temporary(f.Opaque(t, value.Unknownf(n.At, "%s may have changed by the time that it is used", v.name)), t)
		}
	}
}

// Locals returns the places of the variables in scope.
func (f *Frame) Locals() (places []value.Value) {
	for v := f.variables; v != nil; v = v.next {
		places = append(places, v.place)
	}
	return places
}
