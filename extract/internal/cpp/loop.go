package cpp

import (
	"audit/extract/internal/eval/value"
)

// iterate runs a loop's body once.
func (f *frame) iterate(body *node) {
	f.Continuable(func() { f.scoped(func() { f.exec(body) }) })
}

func (f *frame) execLoop(n *node) {
	if initializer := n.Field("initializer"); initializer.Is("declaration") {
		f.exec(initializer)
	} else {
		f.eval(initializer)
	}
	iterate := func() {
		f.iterate(n.Field("body"))
		f.eval(n.Field("update"))
	}
	var test func() (bool, *unknown)
	if clause := n.Field("condition"); !isEndless(clause) {
		test = func() (bool, *unknown) { return f.truth(f.condition(clause), clause.At) }
	}
	f.Breakable("", func() {
		if n.Kind == "do_statement" {
			iterate()
		}
		if f.current != nil && test == nil && !hasWayOut(n) {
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

func (f *frame) execRangeFor(n *node) {
	f.exec(n.Field("initializer"))
	t, id := f.declared(n, n.Field("declarator"))
	over := f.eval(n.Field("right"))
	if list, ok := over.(braces); ok {
		over = f.fromBraces(list, &ctype{kind: kindList, args: []*ctype{t.plain()}})
	}
	f.Each(over, func(over value.Value) value.Value {
		self := f.placeOf(over)
		if _, isText := textOf(self.get()); isText {
			self = self.constant(t.constant || !t.reference)
		}
		return f.Each(f.load(self), func(container value.Value) value.Value {
			f.Breakable("", func() {
				items := f.elements(self, container, n.Field("right").At)
				f.ForEach(items.at, items.items, items.rest, func(item value.Value) {
					// The pairs of a map hold its places, which a copy must not share.
					if kind := typeOf(container).kind; !t.reference && (kind == kindMap || kind == kindJSONObject) && !isUnknown(item) {
						item = f.convert(item, tupleType, n.At)
					}
					f.scoped(func() {
						f.define(t, id, f.pass(item, t, n.At))
						f.iterate(n.Field("body"))
					})
				})
			})
			return void()
		})
	})
}
