package cpp

import (
	"slices"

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
			f.heap.Budget.Work(steps / 32)
			return v.place
		}
	}
	f.heap.Budget.Work(steps / 32)
	return nil
}

// scoped runs code whose variables end with it.
func (f *frame) scoped(run func()) {
	variables, outside, branch, depth := f.variables, f.outside, f.scopeBranch, len(f.cleanups)
	f.outside, f.scopeBranch = variables, f.branch
	run()
	f.unwind(depth)
	f.variables, f.outside, f.scopeBranch, f.cleanups = variables, outside, branch, f.cleanups[:depth]
}

// atScopeEnd puts off some work on a value until the running block is left.
func (f *frame) atScopeEnd(n *node, subject value.Value, cleanup func()) {
	if f.branch != f.scopeBranch {
		f.escape(value.Unknownf(n.At, "what this does at the end of its block depends on an #if; give its macros under `defines`"), subject)
		return
	}
	f.cleanups = append(slices.Clip(f.cleanups), cleanup)
}

// unwind runs, on this path, the cleanups that came after the first so many.
func (f *frame) unwind(depth int) {
	for _, cleanup := range slices.Backward(f.cleanups[depth:]) {
		if !f.ended {
			cleanup()
		}
	}
}

// leave jumps out of the blocks that lie within an exit.
func (f *frame) leave(to *exit, result value.Value) {
	if to != nil {
		f.unwind(to.cleanups)
	}
	f.jump(to, result)
}
