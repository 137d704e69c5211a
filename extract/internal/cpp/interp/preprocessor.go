package interp

import (
	"audit/extract/internal/eval/value"
	"audit/internal/lang/cppsource"
)

// inactive returns the outermost undecided branch around a node that the running code is not known to be in.
func (f *Frame) inactive(n *node) *cppsource.Branch {
	var outermost *cppsource.Branch
	for b := n.Branch; b != f.branch && !f.branch.Within(b); b = b.Group.Parent {
		outermost = b
	}
	return outermost
}

// Undecided returns the unknown condition of an #if.
func Undecided(group *cppsource.Group) *value.Unknown {
	return value.Unknownf(group.At, "this #if is not decided; give its macros under `defines`")
}

// inOrder runs a sequence, such as statements or the items of a list, taking each
// undecided #if within it every way. It calls lost for an #if that it cannot follow.
func (f *Frame) inOrder(nodes []*node, run func(*node), lost func(*node, *value.Unknown)) {
	for len(nodes) > 0 && !f.Ended() {
		branch := f.inactive(nodes[0])
		if branch == nil {
			run(nodes[0])
			nodes = nodes[1:]
			continue
		}
		group := branch.Group
		if group.Partial {
			lost(nodes[0], Undecided(group))
			nodes = nodes[1:]
			continue
		}
		arms, branches := make([][]*node, group.Branches+1), make([]*cppsource.Branch, group.Branches+1)
		for ; len(nodes) > 0; nodes = nodes[1:] {
			if branch = f.inactive(nodes[0]); branch == nil || branch.Group != group {
				break
			}
			arms[branch.Index], branches[branch.Index] = append(arms[branch.Index], nodes[0]), branch
		}
		if group.Exhaustive {
			arms = arms[:group.Branches]
		}
		outer := f.branch
		f.Fork(Undecided(group), len(arms), func(i int) value.Value {
			f.branch = branches[i]
			f.inOrder(arms[i], run, lost)
			return Void()
		})
		f.branch = outer
	}
}
