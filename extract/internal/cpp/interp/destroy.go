package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

func (e *Machine) hasDestructor(c *Class) bool {
	return c != nil && slices.ContainsFunc(e.Methods(c, "~"), func(fn *Function) bool { return len(fn.Body.Children()) > 0 })
}

// claiming evaluates code that ends by making an object, whose destructor the caller will run.
func (f *Frame) claiming(at span, run func() value.Value) value.Value {
	outer := f.claimed
	if !f.Lasting {
		f.claimed = at
	}
	v := run()
	f.claimed = outer
	return v
}

// destroy runs the destructors of a value, if it is an object.
func (f *Frame) destroy(self *Ref, c *Class, at span) {
	if f.Lasting || c == nil {
		return
	}
	if f.hasDestructor(c) {
		(&Call{Frame: f, Name: "~", Self: self, At: at}).Run(f.Methods(c, "~")[0])
	}
	for _, base := range slices.Backward(f.BasesOf(c)) {
		if f.Heap.Budget.Step(at) == nil {
			f.destroy(self, base, at)
		}
	}
}

// execExpression runs a statement such as `Param(schema, "gain").Max(6);`.
func (f *Frame) execExpression(n *node) {
	if f.Lasting || n == nil || f.inactive(n) != nil {
		f.Eval(n)
		return
	}
	var first value.Value
	begin := func(n *node) value.Value {
		first = f.claiming(n.At, func() value.Value { return f.Eval(n) })
		return first
	}
	f.evalChain(n, begin)
	if own := TypeOf(first).Class; f.hasDestructor(own) {
		f.destroy(f.PlaceOf(first), own, n.At)
	}
}

// defineDestroyed declares a variable whose class has a destructor.
func (f *Frame) defineDestroyed(t *Type, id, initializer *node) {
	made := id.At
	if initializer != nil && !initializer.Is("argument_list") {
		made = initializer.At
	}
	f.define(t, id, f.claiming(made, func() value.Value { return f.Initial(t, initializer, id.At) }))
	self := f.PlaceOf(f.Local(id.Text))
	f.atScopeEnd(id, self, func() { f.destroy(self, t.Class, id.At) })
}

// isReturned reports whether a variable may become its function's result, and so outlive its block.
func (f *Frame) isReturned(id *node) bool {
	return f.Decl.Syntax().Any(func(n *node) bool {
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
		return !slices.ContainsFunc(PartsOf(object), func(part value.Value) bool {
			held := referent(part)
			return held != nil && (referent(arg) != nil && held.samePlace(referent(arg)) || IsRef(arg) && part == arg.(*Ref).Get())
		})
	})
}

func referent(v value.Value) *Ref {
	if p, ok := v.(Pointer); ok {
		return p.Target
	}
	r, _ := v.(*Ref)
	return r
}
