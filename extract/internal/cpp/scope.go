package cpp

import (
	"audit/extract/internal/eval/value"
)

type variable struct {
	name  string
	place value.Value
	next  *variable
}

func (f *frame) bind(name string, place value.Value) {
	f.variables = &variable{name: name, place: place, next: f.variables}
}

func (f *frame) local(name string) value.Value {
	steps := 0
	for v := f.variables; v != nil; v = v.next {
		if steps++; v.name == name {
			f.Heap.Budget.Work(steps / 32)
			return v.place
		}
	}
	f.Heap.Budget.Work(steps / 32)
	return nil
}

// scoped runs code whose variables end with it.
func (f *frame) scoped(run func()) {
	variables, outside, branch := f.variables, f.outside, f.scopeBranch
	f.outside, f.scopeBranch = variables, f.branch
	f.Scope(run)
	f.variables, f.outside, f.scopeBranch = variables, outside, branch
}

// atScopeEnd puts off some work on a value until the running block is left.
func (f *frame) atScopeEnd(n *node, subject value.Value, cleanup func()) {
	if f.branch != f.scopeBranch {
		f.escape(value.Unknownf(n.At, "what this does at the end of its block depends on an #if; give its macros under `defines`"), subject)
		return
	}
	f.Defer(cleanup)
}
