package cpp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// Destructors are run for local variables, and for the temporary that a statement begins with.
// Start-up code runs none: its objects live as long as the server does.

func (e *evaluator) hasDestructor(c *class) bool {
	return c != nil && slices.ContainsFunc(e.resolve(c, "~"), func(fn *function) bool { return len(fn.body.Children()) > 0 })
}

// claiming evaluates code that ends by making an object, whose destructor the caller will run.
func (f *frame) claiming(at span, run func() value.Value) value.Value {
	outer := f.claimed
	if f.ending == nil {
		f.claimed = at
	}
	v := run()
	f.claimed = outer
	return v
}

// destroy runs the destructors of a value, if it is an object.
func (f *frame) destroy(self *ref, c *class, at span) {
	if f.ending != nil || c == nil {
		return
	}
	if f.hasDestructor(c) {
		(&call{frame: f, name: "~", self: self, at: at}).run(f.resolve(c, "~")[0])
	}
	for _, base := range slices.Backward(f.basesOf(c)) {
		if f.Heap.Budget.Step(at) == nil {
			f.destroy(self, base, at)
		}
	}
}

// execExpression runs a statement such as `Param(schema, "gain").Max(6);`.
func (f *frame) execExpression(n *node) {
	if f.ending != nil || n == nil || f.inactive(n) != nil {
		f.eval(n)
		return
	}
	var first value.Value
	begin := func(n *node) value.Value {
		first = f.claiming(n.At, func() value.Value { return f.eval(n) })
		return first
	}
	f.evalChain(n, begin)
	if own := typeOf(first).class; f.hasDestructor(own) {
		f.destroy(f.placeOf(first), own, n.At)
	}
}

// defineDestroyed declares a variable whose class has a destructor.
func (f *frame) defineDestroyed(t *ctype, id, initializer *node) {
	made := id.At
	if initializer != nil && !initializer.Is("argument_list") {
		made = initializer.At
	}
	f.define(t, id, f.claiming(made, func() value.Value { return f.initial(t, initializer, id.At) }))
	self := f.placeOf(f.local(id.Text))
	f.atScopeEnd(id, self, func() { f.destroy(self, t.class, id.At) })
}

// isReturned reports whether a variable may become its function's result, and so outlive its block.
func (f *frame) isReturned(id *node) bool {
	return f.decl.Syntax().Any(func(n *node) bool {
		if n.Kind != "return_statement" {
			return false
		}
		moved := n.Last().Field("arguments").Last()
		return n.Last() != nil && n.Last().Text == id.Text || moved != nil && moved.Text == id.Text
	})
}

// retained returns the arguments that an object still refers to, through which its destructor could commit a change.
func retained(object value.Value, args []value.Value) []value.Value {
	return slices.DeleteFunc(slices.Clone(args), func(arg value.Value) bool {
		return !slices.ContainsFunc(partsOf(object), func(part value.Value) bool {
			held := referent(part)
			return held != nil && (referent(arg) != nil && held.samePlace(referent(arg)) || isRef(arg) && part == arg.(*ref).get())
		})
	})
}

func referent(v value.Value) *ref {
	if p, ok := v.(pointer); ok {
		return p.target
	}
	r, _ := v.(*ref)
	return r
}
