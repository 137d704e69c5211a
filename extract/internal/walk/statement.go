package walk

import "slices"

// run walks a statement.
func (w *walker) run(n *node) {
	switch n.op {
	case opBlock:
		for _, statement := range n.list {
			if w.dead {
				return
			}
			w.eval(statement)
		}
	case opDeclare:
		w.declare(n)
	case opIf:
		w.choose(w.eval(n.x), n.list[0], n.list[1])
	case opArms:
		w.arms(n)
	case opLoop:
		w.memoized(n, w.loop)
	case opEach:
		w.memoized(n, w.each)
	case opSwitch:
		w.switchOn(n)
	case opReturn:
		w.returnFrom(n)
	case opBreak:
		w.jump(w.frame.breaks)
	case opContinue:
		w.jump(w.frame.continues)
	case opTry:
		w.try(n)
	case opOpaque:
		w.opaque(n)
	}
}

func (w *walker) jump(to *joinPoint) {
	if to != nil {
		w.leave(to)
	}
}

func (w *walker) declare(n *node) {
	c := &w.frame.cells[n.slot]
	*c = cell{born: w.clock}
	var v value
	switch {
	case n.x == nil:
		v = defaultOf(n.typ, w.IsCSharp)
	case n.x.op == opUnknown && n.x.list == nil:
		return
	default:
		v = w.eval(n.x)
	}
	if !n.typ.isConst && !v.isTracked() && v.kind != kindFunction {
		if n.typ.isStatic && len(v.items()) == 0 {
			// It keeps what earlier calls left in it.
			v = value{}
		} else if n.typ.isRef && n.x != nil && n.x.op == opLocal {
			v = v.asUnknown()
			w.assign(n.x, v)
		}
	}
	*c = cell{value: v, born: w.clock}
}

func defaultOf(typ *typeInfo, csharp bool) value {
	switch {
	case typ.shape == listShape:
		return listValue(nil)
	case csharp:
		return value{}
	case typ.shape == textShape:
		return textValue("")
	case typ.shape == pointerShape:
		return null
	}
	return value{}
}

// choose walks the side of a condition that is taken, or both.
func (w *walker) choose(test value, ifTrue, ifFalse *node) value {
	switch test.truth() {
	case yes:
		return w.side(test, true, ifTrue, ifFalse)
	case no:
		return w.side(test, false, ifFalse, ifTrue)
	}
	j := w.open()
	first := w.side(test, true, ifTrue, ifFalse)
	hasFirst := !w.dead
	w.leave(&j)
	w.rewind(&j)
	second := w.side(test, false, ifFalse, ifTrue)
	if w.dead {
		second = first
	} else if hasFirst {
		second = w.join(first, second)
	}
	w.merge(&j)
	return second
}

// side walks one side of a condition, and notes what taking it says about a key or the name.
func (w *walker) side(test value, holds bool, taken, other *node) (result value) {
	before, guarded := w.flow, w.guarded
	isKnown := test.truth() != maybe
	if test.read != 0 && !test.is(notPresenceTest) && holds == test.is(meansAbsent) {
		w.fallbackFor = test.read
	}
	if !isKnown && (!holds || !test.is(needsKey)) {
		w.missing = 0
	} else if test.read != 0 && w.keys[test.read-1].absent {
		w.missing = test.read
	}
	if test.is(matched) && !w.dead {
		if holds && taken != nil {
			w.selectBranch(taken)
		} else if other.is(exits) {
			w.handler = w.frame.fn.at
		}
	}
	if taken != nil {
		w.guarded = guarded || !isKnown || w.missing != before.missing
		result = w.eval(taken)
		w.guarded = guarded
		if taken.op < opBlock {
			result = w.attributed(result, taken)
		}
	}
	if !other.is(exits) {
		if w.missing = before.missing; w.fallbackFor == test.read && test.read != 0 {
			w.fallbackFor = 0
		}
	}
	return result
}

// selectBranch notes the branch that the name has chosen.
func (w *walker) selectBranch(branch *node) {
	w.handler, w.branchCall = branch.at, soleStatement(branch)
	switch w.branchCall.op {
	case opReturn:
		w.branchCall = w.branchCall.x
	case opAssign:
		w.branchCall = w.branchCall.y
	}
}

// attributed ties what stands in for an absent key to that key.
func (w *walker) attributed(v value, from *node) value {
	key := max(w.fallbackFor, w.missing)
	switch {
	case key == 0 || v.read == key:
	case v.is(isData):
		w.alias(w.fallbackFor, v.read)
	case v.read != 0 || v.is(fromName):
	case v.kind == kindError, v.kind == kindBool && v.n != 0 && from != nil && from.op == opConstant:
		v.read, v.flags = key, v.flags|meansAbsent
	case v.kind == kindBool && from != nil && from.op == opConstant:
		v.read = key
	case v.kind == kindNull, v.kind == kindText:
		v.read, v.flags = key, v.flags|isData
	case v.kind == kindBool, v.kind == kindNumber:
		v.read, v.flags = key, v.flags|isData|notPresenceTest
	}
	return v
}

// arms walks each arm of an #if. One without an #else is taken to be compiled, unless nothing would come after it.
func (w *walker) arms(n *node) {
	j := w.open()
	for _, arm := range n.list {
		w.rewind(&j)
		w.run(arm)
		w.leave(&j)
	}
	if !j.arrived && !n.is(exhaustive) {
		w.rewind(&j)
	}
	w.merge(&j)
}

func (w *walker) returnFrom(n *node) {
	f, result := w.frame, void
	if n.x != nil {
		if f.isTail {
			w.tailCall = n.x
		}
		result = w.attributed(w.settled(w.eval(n.x)), n.x)
	}
	w.returned(result, n)
}

func (w *walker) returned(result value, statement *node) {
	switch f := w.frame; {
	case w.dead:
	case f.isTail && statement != nil:
		w.finish(result, statement.at, statement)
	case f.isTail:
		w.finish(result, f.fn.at, nil)
	default:
		if f.exit.arrived {
			result = w.join(f.result, result)
		}
		f.result = result
		w.leave(&f.exit)
	}
}

func (w *walker) switchOn(n *node) {
	subject := w.eval(n.x)
	if subject.is(derivedFromMadeUp) {
		w.giveUp(n.at, "this switch is on a value that is computed from the name in a way that is not understood")
	}
	var starts []int
	var last value
	fallback := len(n.list)
	for i, label := range n.list {
		if label.op == opDeclare && label.x != nil && label.x.op == opUnknown {
			w.declare(label)
		}
		if label.op != opCase || last.truth() == yes {
			continue
		}
		if label.x == nil {
			fallback = i
		} else if last = w.eval(label.x); last.truth() != no {
			starts = append(starts, i)
		}
	}
	if last.truth() != yes {
		starts = append(starts, fallback)
	}
	for i := range starts {
		for starts[i] < len(n.list) && n.list[starts[i]].op == opCase {
			starts[i]++
		}
	}
	starts = slices.Compact(starts)
	if last.is(matched) && starts[len(starts)-1] < len(n.list) && !w.dead {
		w.selectBranch(n.list[starts[len(starts)-1]])
	}
	f, done, guarded := w.frame, w.open(), w.guarded
	outer := f.breaks
	f.breaks, w.guarded = &done, guarded || len(starts) > 1
	for _, start := range starts {
		w.rewind(&done)
		w.run(&node{op: opBlock, list: n.list[start:]})
		w.leave(&done)
	}
	f.breaks, w.guarded = outer, guarded
	w.merge(&done)
}

// try walks a catch block for what it reads. Its ends count only if something is thrown to it: unknown code is taken to succeed.
func (w *walker) try(n *node) {
	done, thrown, outer := w.open(), w.open(), w.catch
	if len(n.list) > 0 {
		w.catch = &thrown
	}
	w.eval(n.x)
	w.catch = outer
	if thrown.arrived {
		w.leave(&done)
	}
	w.merge(&thrown)
	// What a catch block does with the payload is to report it.
	w.withoutEscapes(func() {
		for i, block := range n.list {
			if thrown.arrived && i == len(n.list)-1 {
				w.eval(block)
			} else if !thrown.start.dead {
				w.isolated(block)
			}
		}
	})
	if w.merge(&done); n.y != nil {
		w.eval(n.y)
	}
}

// isolated walks a statement for its reads, in a frame from which no jump leads out. It returns that frame.
func (w *walker) isolated(statement *node) *frame {
	f, catch := w.frame, w.catch
	inner := *f
	w.peek(func() {
		w.dead = false
		inner.exit = w.open()
		next := w.open()
		inner.isTail, inner.breaks, inner.continues, w.frame, w.catch = false, &next, &next, &inner, nil
		w.eval(statement)
		if w.leave(&next); next.arrived {
			inner.exit.arrived = false
		} else if !inner.exit.arrived || inner.exit.flow.replied == yes {
			inner.exit.arrived, inner.result = true, value{kind: kindError}
		}
	})
	w.frame, w.catch = f, catch
	return &inner
}

func (w *walker) opaque(n *node) {
	if n.is(unbalanced) {
		w.giveUp(n.at, "the code here could not be parsed; if an #if cuts through it, give its macros under `defines`")
	}
	for _, variable := range n.list {
		switch v := w.eval(variable); {
		case v.holdsPayload():
			w.escape(n.at, "the payload is used in code that could not be parsed")
		case v.isMadeUp():
			w.giveUp(n.at, "the name is used in code that could not be parsed")
		case !v.isTracked():
			w.forget(variable, v)
		}
	}
}
