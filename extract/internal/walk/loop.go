package walk

import "audit/internal/dispatch"

// maxUnrolled bounds the iterations of a loop that are walked one by one.
const maxUnrolled = 4_096

// iterate walks a loop's body once.
func (w *walker) iterate(body *node, breaks *joinPoint) {
	f, next := w.frame, w.joins.New(w.open())
	defer w.joins.Free(next)
	outerBreaks, outerContinues := f.breaks, f.continues
	f.breaks, f.continues = breaks, next
	w.eval(body)
	f.breaks, f.continues = outerBreaks, outerContinues
	w.merge(next)
}

// repeat walks an unknown number of iterations: one, and a second with all that the first has changed unknown.
func (w *walker) repeat(iteration func()) {
	for round := range 2 {
		mark, guarded := len(w.trail), w.guarded
		w.guarded, w.missing = true, 0
		w.conditionally(iteration)
		if w.guarded = guarded; len(w.trail) == mark || round == 1 {
			return
		}
	}
}

func (w *walker) loop(n *node) {
	done := w.open()
	if n.is(exhaustive) {
		w.iterate(n.list[0], &done)
	}
	test := w.loopTest(n)
	// A loop is unrolled if it counts to a length, or for as long as it takes items from a known list.
	for i, lookups := 0, -1; test.truth() == yes && (test.is(isLength) || n.is(indexes) && w.lookups > lookups) && i < maxUnrolled && !w.dead; i++ {
		lookups = w.lookups
		if w.iterate(n.list[0], &done); n.y != nil {
			w.eval(n.y)
		}
		test = w.loopTest(n)
	}
	if test.truth() != no && !w.dead {
		if n.y != nil && n.y.op == opAssign {
			w.assign(n.y.x, value{})
		}
		w.repeat(func() {
			if w.iterate(n.list[0], &done); n.y != nil {
				w.eval(n.y)
			}
			w.loopTest(n)
		})
	}
	w.merge(&done)
}

func (w *walker) loopTest(n *node) value {
	if n.x == nil {
		return value{}
	}
	return w.eval(n.x)
}

func (w *walker) each(n *node) {
	subject, done := w.eval(n.x), w.open()
	once := func(item value) {
		w.frame.cells[n.slot] = cell{value: item, born: w.clock}
		w.iterate(n.list[0], &done)
	}
	switch subject.kind {
	case kindNull:
	case kindList:
		for _, item := range subject.items() {
			if !w.dead {
				once(item)
			}
		}
	case kindText:
		for _, character := range subject.text {
			if !w.dead {
				once(value{kind: kindNumber, n: int(character), flags: isCharacter | subject.flags&fromName})
			}
		}
	default:
		item := value{flags: subject.flags & derivedFromMadeUp}
		if subject.holdsPayload() {
			if n.is(mayReturn) {
				w.findRejected(n)
			}
			item = listValue([]value{{kind: kindAnyKey}, {kind: kindAnyValue, ref: subject.ref}})
		}
		w.repeat(func() { once(item) })
	}
	w.merge(&done)
}

// findRejected tries a loop over the payload's members on each key, and notes those for which it can only fail.
func (w *walker) findRejected(loop *node) {
	if w.muted || w.dead {
		return
	}
	for _, key := range w.listKeys() {
		w.frame.cells[loop.slot] = cell{value: listValue([]value{textValue(key), {}}), born: w.clock}
		if f := w.isolated(loop.list[0]); f.exit.arrived && (f.result.kind == kindError || f.result.truth() == no) {
			w.trace.Rejected = append(w.trace.Rejected, dispatch.Rejection{Key: key, At: loop.at})
		}
	}
}
