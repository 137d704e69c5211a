package walk

import (
	"slices"
	"strings"

	"audit/internal/dispatch"
	"audit/internal/source"
)

func (w *walker) eval(n *node) value {
	if w.isSpent() {
		w.dead = false
		w.giveUp(n.at, "following the call takes over %d steps", maxSteps)
		w.dead = true
		return value{}
	}
	switch n.op {
	case opConstant:
		return *n.constant
	case opLocal:
		return w.frameOf(n).cells[n.slot].value
	case opName:
		return w.named(n)
	case opThis:
		return w.frame.self
	case opMember:
		return w.member(n, w.eval(n.x))
	case opIndex:
		return w.index(n)
	case opCall:
		return w.call(n)
	case opNew:
		return w.evalNew(n)
	case opList:
		return w.evalList(n)
	case opField, opDeref:
		return w.eval(n.x)
	case opAddress:
		if v := w.eval(n.x); v.kind == kindFunction || v.kind == kindObject || v.kind == kindList && len(v.items()) > 0 {
			return v
		}
	case opLambda:
		return value{kind: kindFunction, ref: &closure{fn: n.fn, frame: w.frameOf(n), self: w.frame.self}}
	case opNot:
		return w.eval(n.x).negated()
	case opAnd, opOr, opCoalesce:
		return w.shortCircuit(n)
	case opBinary:
		return w.operate(n.operator, w.eval(n.x), w.eval(n.y), n.at)
	case opAssign:
		return w.evalAssign(n)
	case opConditional:
		return w.choose(w.eval(n.x), n.list[0], n.list[1])
	case opIsType:
		return isType(w.eval(n.x), n.typ)
	case opSequence:
		w.eval(n.x)
		return w.eval(n.y)
	case opThrow:
		if n.x != nil {
			w.eval(n.x)
		}
		w.throw(n.at)
	case opUnknown:
		for _, operand := range n.list {
			w.evalQuietly(operand)
		}
	default:
		w.run(n)
	}
	return value{}
}

// evalQuietly evaluates an operand of a log, to which the payload does not escape.
func (w *walker) evalQuietly(n *node) { w.withoutEscapes(func() { w.eval(n) }) }

func (w *walker) withoutEscapes(code func()) {
	escape, early, onPath := w.trace.Escape, w.earlyEscape, w.escaped
	code()
	w.trace.Escape, w.earlyEscape, w.escaped = escape, early, onPath
}

func (w *walker) throw(at source.Span) {
	if w.catch != nil {
		w.leave(w.catch)
		return
	}
	w.reply(w.failure(at), at)
	w.dead = true
}

func (w *walker) frameOf(variable *node) *frame {
	f := w.frame
	for range variable.depth {
		f = f.outer
	}
	return f
}

func (w *walker) evalList(n *node) value {
	items := make([]value, len(n.list))
	for i, item := range n.list {
		items[i] = w.eval(item)
	}
	if len(items) > maxSearchedItems && slices.ContainsFunc(items, value.holdsPayload) {
		w.escape(n.at, "the payload is put in a long list")
	}
	return listValue(items)
}

func (w *walker) evalAssign(n *node) value {
	v := w.eval(n.y)
	if v.kind == kindFunction && n.operator == plus {
		// An event is taken to call what subscribes to it.
		w.callBack(&site{at: n.at}, v)
	}
	if n.operator != plainAssign {
		v = w.operate(n.operator, w.eval(n.x), v, n.at)
	} else if n.x.op == opLocal {
		old := w.eval(n.x)
		if old.is(isData) && v.is(isData) {
			w.alias(old.read, v.read)
		}
		if (v.kind == kindText || v.kind == kindSymbol) && (old.kind == kindText && old.is(fromName) || n.y == w.branchCall) {
			// The name is rewritten.
			v.flags |= fromName
		}
	}
	if n.x.op == opLocal && w.takesError(n.x) && (v.kind == kindText && v.text != "" || n.y.op == opBinary || calleeText(n.y) == "Printf") {
		v.flags, v.ref = v.flags|isRefusal, w.failure(n.at).ref
	}
	w.assign(n.x, v)
	return v
}

func (w *walker) takesError(variable *node) bool {
	params := w.frameOf(variable).fn.params
	return int(variable.slot) < len(params) && params[variable.slot].takesError
}

func (w *walker) assign(target *node, v value) {
	switch target.op {
	case opLocal:
		if f := w.frameOf(target); f.owner == w {
			w.set(&f.cells[target.slot], v)
		}
	case opDeref, opAddress, opField:
		w.assign(target.x, v)
	case opName:
		if self := w.frame.self.object(); target.name == w.filling {
			w.set(&w.filled, v)
		} else if self != nil {
			w.setField(self, target.name.text, v, target.at)
		} else if v.holdsPayload() {
			w.escape(target.at, "the payload is stored in %s", target.name.text)
		}
	case opMember:
		if target.name == w.filling {
			w.set(&w.filled, v)
		} else {
			w.store(target.x, w.eval(target.x), textValue(target.name.text), v, target.at)
		}
	case opIndex:
		w.store(target.x, w.eval(target.x), w.eval(target.y), v, target.at)
	case opList:
		for _, part := range target.list {
			w.assign(part, value{})
		}
	}
}

// forget notes that unknown code may have changed a variable.
func (w *walker) forget(target *node, old value) {
	for target.op == opAddress {
		if target = target.x; target.op == opLocal {
			old = w.eval(target)
		}
	}
	if target.op == opLocal && !target.typ.isConst && old.kind != kindFunction && old.kind != kindObject && old.kind != kindError {
		w.assign(target, old.asUnknown())
	}
}

func (w *walker) shortCircuit(n *node) value {
	left := w.eval(n.x)
	// The right side runs when the left is this.
	goesOn, outcome := truthOf(n.op == opAnd), left.truth()
	if n.op == opCoalesce && left.kind != kindNull && outcome != maybe {
		outcome = yes
	}
	if outcome != maybe && outcome != goesOn {
		if n.op == opCoalesce {
			return left
		}
		return left.test(outcome).with(left.flags & (fromName | matched))
	}
	pending, inTest, missing := w.fallbackFor, w.inTest, w.missing
	if left.read != 0 && (n.op == opCoalesce || !left.is(notPresenceTest) && (goesOn == yes) == left.is(meansAbsent)) {
		if w.fallbackFor = left.read; n.op == opCoalesce && outcome != maybe && w.keys[left.read-1].absent {
			w.missing = left.read
		}
	}
	w.inTest = n.op != opCoalesce
	var right value
	if outcome == maybe {
		w.conditionally(func() { right = w.eval(n.y) })
	} else {
		right = w.eval(n.y)
	}
	if n.op == opCoalesce {
		if right = w.attributed(right, nil); outcome == maybe {
			right = w.join(left, right)
		}
	}
	if w.inTest, w.missing = inTest, missing; w.fallbackFor != pending {
		w.fallbackFor = 0
	}
	if n.op == opCoalesce {
		return right
	}
	result := right.test(right.truth()).with(right.flags & (fromName | matched))
	if outcome == maybe && right.truth() == goesOn {
		if result.kind, result.n = kindUnknown, 0; n.op == opAnd && left.read != 0 && left.is(notPresenceTest) {
			result.flags |= needsKey
		}
	}
	if result.read == 0 && (outcome == maybe) == (result.kind == kindUnknown) {
		result.read, result.flags = left.read, result.flags&^(meansAbsent|notPresenceTest)|left.flags&(meansAbsent|notPresenceTest)
	}
	if n.op == opAnd && result.truth() != no {
		result.flags |= left.flags & matched
	}
	return result
}

func (w *walker) operate(operator operator, a, b value, at source.Span) value {
	switch {
	case operator == equal:
		return w.equal(a, b, w.IsUnreal, at)
	case operator == notEqual:
		return w.equal(a, b, w.IsUnreal, at).negated()
	case operator == plus && (a.kind == kindText || b.kind == kindText || a.is(isRefusal)):
		return concatenate(a, b)
	}
	result := value{read: max(a.read, b.read), flags: notPresenceTest}
	if a.kind != kindNumber || b.kind != kindNumber || operator == otherOperator {
		return result.with((a.asUnknown().flags | b.asUnknown().flags) & derivedFromMadeUp)
	}
	switch operator {
	case plus:
		result.kind, result.n = kindNumber, a.n+b.n
	case minus:
		result.kind, result.n = kindNumber, a.n-b.n
	default:
		holds := a.n < b.n && operator <= lessEqual || a.n > b.n && operator >= greater || a.n == b.n && (operator == lessEqual || operator == greaterEqual)
		result.kind, result.n = kindBool, boolean(holds).n
	}
	return result.with((a.flags | b.flags) & (isLength | fromName))
}

func concatenate(a, b value) value {
	if b.kind == kindNumber && b.is(isCharacter) {
		b = textValue(string(rune(b.n))).with(b.flags & fromName)
	}
	if a.kind == kindText && b.kind == kindText && len(a.text)+len(b.text) < maxText {
		if a.text == "" {
			a, b = b, a
		}
		a.text += b.text
		return a.with(b.flags & fromName)
	}
	result := value{flags: (a.asUnknown().flags | b.asUnknown().flags) & derivedFromMadeUp}
	if a.is(isRefusal) || a.kind == kindText && dispatch.IsErrorText(a.text) {
		result.flags |= isRefusal
	}
	return result
}

func (w *walker) equal(a, b value, fold bool, at source.Span) value {
	if a.kind == kindNull || b.kind == kindUnknown && a.kind != kindUnknown {
		a, b = b, a
	}
	switch {
	case a.kind == kindText && b.kind == kindText:
		return w.compared(a, b, fold)
	case b.kind == kindNull && a.kind == kindNull:
		return value{kind: kindBool, read: max(a.read, b.read)}.negated()
	case b.kind == kindNull && a.truth() != maybe:
		return a.test(yes).negated().with(a.flags & notPresenceTest)
	case b.kind == kindNull:
		result := a.test(maybe).negated()
		result.flags &^= notPresenceTest
		return result
	case a.kind == kindSymbol && b.kind == kindSymbol && (a.is(fromName) || b.is(fromName)):
		return w.tested(a.text == b.text, true)
	case a.kind == b.kind && (a.kind == kindBool || a.kind == kindNumber || a.kind == kindSymbol):
		result := boolean(a.n == b.n && a.text == b.text)
		result.read, result.flags = max(a.read, b.read), notPresenceTest|(a.flags|b.flags)&isLength
		return result
	case a.is(derivedFromMadeUp) && (b.kind == kindText && b.text != "" || b.kind == kindSymbol):
		w.giveUp(at, "the name is changed in a way that is not understood before it is compared here")
	case a.kind == kindUnknown && b.kind == kindText && b.isMadeUp():
		w.giveUp(at, "the name is compared here with a value that is not known")
	}
	return a.test(maybe).negated().with(emptyTestFlags(b))
}

func isType(v value, typ *typeInfo) value {
	isString := typ != nil && typ.last != nil && slices.Contains([]string{"string", "JValue", "JToken"}, typ.last.text)
	switch {
	case v.kind == kindNull:
		return v.test(no)
	case typ != nil && typ.isGeneric, v.kind == kindText && isString:
		return v.test(yes)
	case v.kind == kindText && typ != nil && typ.last != nil && strings.HasPrefix(typ.last.text, "J"):
		return v.test(no)
	case v.kind == kindObject && typ != nil && typ.isJSON:
		return v.test(yes)
	}
	return v.test(maybe)
}
