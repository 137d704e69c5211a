package interp

import (
	"audit/extract/internal/eval/value"
)

// iterate runs a loop's body once.
func (f *Frame) iterate(body *node) {
	f.Continuable(func() { f.scoped(func() { f.exec(body) }) })
}

func (f *Frame) execLoop(n *node) {
	if initializer := n.Field("initializer"); initializer.Is("declaration") {
		f.exec(initializer)
	} else {
		f.Eval(initializer)
	}
	iterate := func() {
		f.iterate(n.Field("body"))
		f.Eval(n.Field("update"))
	}
	var test func() (bool, *value.Unknown)
	if clause := n.Field("condition"); !isEndless(clause) {
		test = func() (bool, *value.Unknown) { return f.Truth(f.condition(clause), clause.At) }
	}
	f.Breakable("", func() {
		if n.Kind == "do_statement" {
			iterate()
		}
		if f.observer.IsStartingUp() && test == nil && !hasWayOut(n) {
			f.Repeat(value.Unknownf(n.At, "this loop runs as long as the server does"), iterate)
		} else {
			f.While(n.At, test, iterate)
		}
	})
}

func isEndless(clause *node) bool {
	for clause.Is("condition_clause") || clause.Is("parenthesized_expression") {
		clause = clause.Last()
	}
	return clause == nil || clause.Is("true") || clause.Is("number_literal") && clause.Text == "1"
}

func hasWayOut(loop *node) bool {
	return loop.Any(func(n *node) bool { return n.Kind == "break_statement" || n.Kind == "return_statement" })
}

func (f *Frame) execRangeFor(n *node) {
	f.exec(n.Field("initializer"))
	t, id := f.declared(n, n.Field("declarator"))
	over := f.Eval(n.Field("right"))
	if list, ok := over.(Braces); ok {
		over = f.FromBraces(list, &Type{Kind: KindList, Args: []*Type{t.Plain()}})
	}
	if container := f.Look(over); TypeOf(container).isHashed() && len(PartsOf(container)) > 1 {
		f.dependsOnOrder(n.Field("body"), hashOrder(n.At))
	}
	f.Each(over, func(over value.Value) value.Value {
		self := f.PlaceOf(over)
		if _, isText := TextOf(self.Get()); isText {
			self = self.Constant(t.Constant || !t.Reference)
		}
		return f.Each(f.Load(self), func(container value.Value) value.Value {
			f.Breakable("", func() {
				items := f.Elements(self, container, n.Field("right").At)
				defer f.checkUnchanged(container, len(items.Items), n)
				f.ForEach(items.At, items.Items, items.Rest, func(item value.Value) {
					// The pairs of a map hold its places, which a copy must not share.
					if kind := TypeOf(container).Kind; !t.Reference && (kind == KindMap || kind == KindJSONObject) && !IsUnknown(item) {
						item = f.Convert(item, TupleType, n.At)
					}
					f.scoped(func() {
						f.define(t, id, f.pass(item, t, n.At))
						f.iterate(n.Field("body"))
					})
				})
			})
			return Void()
		})
	})
}

// checkUnchanged accounts for the further iterations of a loop that has added to its own map or list.
func (f *Frame) checkUnchanged(container value.Value, length int, loop *node) {
	if !f.Ended() && length > 0 && len(PartsOf(container)) > length {
		f.skip(loop, value.Unknownf(loop.At, "this loop adds to the container that it runs over"))
	}
}

// dependsOnOrder marks, when the running block ends, the strings that a loop has changed and the order of the lists that it has filled.
func (f *Frame) dependsOnOrder(body *node, unknown *value.Unknown) {
	for _, v := range f.mentioned(body) {
		place, before := f.PlaceOf(v), f.Look(v)
		length := len(PartsOf(before))
		f.Defer(func() {
			if list, ok := place.Get().(*value.Array); ok && len(list.Items()) > length {
				list.Shuffle(f.Heap, unknown)
			} else if _, isText := TextOf(place.Get()); isText && !value.Same(place.Get(), before) {
				f.Store(place, unknown)
			}
		})
	}
}
