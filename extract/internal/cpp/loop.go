package cpp

import (
	"audit/extract/internal/eval/value"
)

// loop runs code that may break.
func (f *frame) loop(run func(breaks *exit)) {
	breaks, continues := f.breaks, f.continues
	own := f.newExit()
	f.breaks = own
	run(own)
	f.arrive(own, void())
	f.breaks, f.continues = breaks, continues
}

// iterate runs a loop's body once.
func (f *frame) iterate(body *node) {
	continues := f.newExit()
	f.continues = continues
	f.scoped(func() { f.exec(body) })
	f.arrive(continues, void())
}

// maxUnsureRounds bounds a loop that goes on while paths may have left it, such as `while (true)` over input.
const maxUnsureRounds = 256

func (f *frame) execLoop(n *node) {
	if initializer := n.Field("initializer"); initializer.Is("declaration") {
		f.exec(initializer)
	} else {
		f.eval(initializer)
	}
	round := func() {
		f.iterate(n.Field("body"))
		f.eval(n.Field("update"))
	}
	f.loop(func(breaks *exit) {
		if n.Kind == "do_statement" {
			round()
		}
		for unsure := 0; !f.ended && f.heap.Budget.Step(n.At) == nil; {
			goesOn, cause := true, (*unknown)(nil)
			clause := n.Field("condition")
			if clause != nil {
				goesOn, cause = f.truth(f.condition(clause), clause.At)
			}
			if f.splits > breaks.splits {
				if unsure++; unsure > maxUnsureRounds || isEndless(clause) {
					cause = value.Unknownf(n.At, "it is not known when this loop ends")
				}
			}
			if f.current != nil && isEndless(clause) && goesOn && !hasWayOut(n) {
				cause = value.Unknownf(n.At, "this loop runs as long as the server does")
			}
			if cause != nil {
				f.repeat(cause, round)
			}
			if cause != nil || !goesOn {
				return
			}
			round()
		}
	})
}

func isEndless(clause *node) bool {
	for clause.Is("condition_clause") || clause.Is("parenthesized_expression") {
		clause = clause.Last()
	}
	return clause == nil || clause.Is("true") || clause.Is("number_literal")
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
	f.distribute(over, func(over value.Value) value.Value {
		self := f.placeOf(over)
		if _, isText := textOf(self.get()); isText {
			self = self.constant(t.constant || !t.reference)
		}
		return f.distribute(f.load(self), func(container value.Value) value.Value {
			f.loop(func(*exit) {
				items := f.elements(self, container, n.Field("right").At)
				f.forEach(items, func(item value.Value) {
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

// forEach visits the known items of a sequence, and then one unknown for any others.
func (f *frame) forEach(items *sequence, visit func(value.Value)) {
	for _, item := range items.items {
		if f.ended || f.heap.Budget.Step(items.at) != nil {
			return
		}
		f.perhaps(item.If, func() { visit(item.Value) })
	}
	if items.rest != nil {
		f.repeat(items.rest, func() { visit(items.rest) })
	}
}
