package interp

import (
	"slices"

	"audit/extract/internal/eval/value"
)

// Destructors are run for local variables, and for the temporary that a statement begins with.
// For any other object, what its destructor could change becomes unknown.

// destructors returns those that destroying an object of a class runs, without the ones that do nothing.
func (m *Machine) destructors(c *Class) (all []*Function) {
	if c == nil {
		return nil
	}
	for _, fn := range m.Methods(c, "~") {
		if len(fn.Body.Children()) > 0 {
			all = append(all, fn)
		}
	}
	for _, base := range slices.Backward(m.BasesOf(c)) {
		if m.Heap.Budget.Step(c.Decl.At) == nil {
			all = append(all, m.destructors(base)...)
		}
	}
	return all
}

// A claim is the code that ends by making an object whose destructors will be run, and that object.
type claim struct {
	at     span
	object value.Value
}

// claiming evaluates code whose result the caller will destroy, if it is an object.
func (f *Frame) claiming(at span, run func() value.Value) value.Value {
	outer := f.claimed
	f.claimed = claim{at: at}
	v := run()
	if made := f.claimed.object; made != nil && made != v {
		f.neverDestroyed(made, at)
	}
	f.claimed = outer
	return v
}

// initialObject is Initial for a variable whose destructors are accounted for.
func (f *Frame) initialObject(t *Type, initializer *node, at span) value.Value {
	made := at
	if initializer != nil && !initializer.Is("argument_list") {
		made = initializer.At
	}
	return f.claiming(made, func() value.Value { return f.Initial(t, initializer, at) })
}

func (f *Frame) destroy(self *Ref, at span) {
	for _, fn := range f.destructors(TypeOf(self.Get()).Class) {
		(&Call{Frame: f, Name: "~", Self: self, At: at}).Run(fn)
	}
}

// execExpression runs a statement such as `Param(schema, "gain").Max(6);`.
func (f *Frame) execExpression(n *node) {
	if n == nil || f.inactive(n) != nil {
		f.Eval(n)
		return
	}
	var first value.Value
	f.evalChain(n, func(n *node) value.Value {
		first = f.claiming(n.At, func() value.Value { return f.Eval(n) })
		return first
	})
	if TypeOf(first).Class != nil {
		f.destroy(f.PlaceOf(first), n.At)
	}
}

// defineObject declares a variable that may have a destructor.
func (f *Frame) defineObject(t *Type, id, initializer *node) {
	v := f.initialObject(t, initializer, id.At)
	switch f.define(t, id, v); {
	case len(f.destructors(TypeOf(v).Class)) == 0:
	case f.isReturned(id):
		f.neverDestroyed(v, id.At)
	default:
		self := f.PlaceOf(v)
		f.atScopeEnd(id, self, func() { f.destroy(self, id.At) })
	}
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

// neverDestroyed accounts for the destructors of an object that are not run.
func (f *Frame) neverDestroyed(v value.Value, at span) {
	c := TypeOf(v).Class
	for _, fn := range f.destructors(c) {
		unknown := value.Unknownf(at, "the destructor of %s is not evaluated, and may change this; keep the object in a local variable", c.Decl.Name)
		f.observer.Skipped(fn.Body, unknown)
		f.undestroyed[v.(*value.Object)] = unknown
		for _, m := range f.FieldsOf(c) {
			entry, _ := v.(*value.Object).Lookup(f.FieldKey(m))
			f.exposeToDestructor(entry.Value, unknown)
		}
	}
}

// noteStore is neverDestroyed for a field that is set later.
func (f *Frame) noteStore(place *Ref) {
	if unknown := f.undestroyed[place.Object]; unknown != nil {
		f.exposeToDestructor(place.Get(), unknown)
	}
}

// exposeToDestructor lets what a field refers to escape, unless the object is its only owner.
func (f *Frame) exposeToDestructor(field value.Value, unknown *value.Unknown) {
	if p, ok := field.(Pointer); ok && !p.Owns && !p.isUnique || IsRef(field) {
		f.Escape(unknown, field)
	}
}
