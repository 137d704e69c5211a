package walk

import (
	"slices"

	"audit/internal/dispatch"
	"audit/internal/source"
)

type kind uint8

const (
	kindUnknown kind = iota
	kindNull
	kindBool
	kindNumber
	kindText
	// kindSymbol is an enumerator.
	kindSymbol
	// kindList is any container. A map is a list of pairs.
	kindList
	kindObject
	kindFunction
	// kindError is an answer that says the call failed. kindErrorOrNull is what a check returns.
	kindError
	kindErrorOrNull
	// kindMembers is the members of an object, and kindAnyKey and kindAnyValue stand for each of them in a loop.
	kindMembers
	kindAnyKey
	kindAnyValue
	// kindVoid is no value: a field that is not set, or the result of a function that returns nothing.
	kindVoid
)

type valueFlags uint16

const (
	// fromName marks what is computed from the call's name, or from a string that its sender wrote.
	fromName valueFlags = 1 << iota
	// derivedFromMadeUp marks an unknown that was computed from a made-up name.
	derivedFromMadeUp
	// matched marks the truth of a test that the name passed.
	matched
	// isData marks the value of the key in read, as opposed to a test of it.
	isData
	// meansAbsent says that the key in read is absent if the value is true, and not if it is false.
	meansAbsent
	// notPresenceTest marks a value whose truth does not tell whether the key in read is there.
	notPresenceTest
	// isLength marks a number that bounds a loop which is worth unrolling.
	isLength
	isCharacter
	// needsKey marks a test such as `mode == "timed" && !has(key)`, which holds for some calls because the key in read is absent.
	needsKey
	// conditional marks an object or field that is something else on other paths.
	conditional
	foldsCase
	// isRefusal marks a string that starts as an error message does.
	isRefusal
	// fromRegistry marks what the name finds in a table that another entry has already tried.
	fromRegistry
)

// A value is what an expression may be. The zero value is unknown.
type value struct {
	kind  kind
	flags valueFlags
	// read is the key that the value came from, as an index into walker.keys plus 1.
	read int32
	n    int
	text string
	ref  referent
}

// A referent is a *list, an *object, a *closure, *failures, or the *node that wrote a string.
type referent interface{ isReferent() }

// A list never changes.
type list struct{ items []value }

// A closure is a lambda and its frame, or the functions that a name stands for.
type closure struct {
	fn    *function
	frame *frame
	decls []*Decl
	self  value
}

// failures are the ends that a value leads to if it is the answer.
type failures struct{ ends []dispatch.End }

func (*list) isReferent()     {}
func (*object) isReferent()   {}
func (*closure) isReferent()  {}
func (*failures) isReferent() {}
func (*node) isReferent()     {}

var (
	null = value{kind: kindNull}
	void = value{kind: kindVoid}
)

func number(n int) value          { return value{kind: kindNumber, n: n} }
func textValue(text string) value { return value{kind: kindText, text: text} }
func symbol(text string) value    { return value{kind: kindSymbol, text: text} }

func listValue(items []value) value { return value{kind: kindList, ref: &list{items}} }

func boolean(truth bool) value {
	if truth {
		return value{kind: kindBool, n: 1}
	}
	return value{kind: kindBool}
}

func (v value) is(flags valueFlags) bool { return v.flags&flags != 0 }

func (v value) with(flags valueFlags) value {
	v.flags |= flags
	return v
}

func (v value) items() []value {
	if l, ok := v.ref.(*list); ok {
		return l.items
	}
	return nil
}

func (v value) object() *object {
	o, _ := v.ref.(*object)
	return o
}

func (v value) ends() []dispatch.End {
	if f, ok := v.ref.(*failures); ok {
		return f.ends
	}
	return nil
}

// written returns where a string's literal is.
func (v value) written() source.Span {
	if n, ok := v.ref.(*node); ok {
		return n.at
	}
	return source.Span{}
}

// withText returns a string that is computed from v.
func (v value) withText(text string) value {
	v.kind, v.text = kindText, text
	return v
}

// A truth is known, or it is maybe.
type truth uint8

const (
	maybe truth = iota
	yes
	no
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

func (t truth) value() value {
	if t == maybe {
		return value{}
	}
	return boolean(t == yes)
}

func (v value) truth() truth {
	switch v.kind {
	case kindNull:
		return no
	case kindBool, kindNumber:
		return truthOf(v.n != 0)
	case kindText, kindList, kindObject, kindFunction, kindError, kindMembers:
		return yes
	}
	return maybe
}

// test returns the outcome of a test that holds when v is there, or not empty.
func (v value) test(outcome truth) value {
	result := outcome.value()
	result.read, result.flags = v.read, v.flags&(meansAbsent|notPresenceTest|derivedFromMadeUp)
	return result
}

func (v value) negated() value {
	result := v.test(v.truth())
	if result.kind == kindBool {
		result.n ^= 1
	}
	result.flags = result.flags ^ meansAbsent | v.flags&(fromName|matched)
	return result
}

func (v value) isMadeUp() bool {
	return v.is(derivedFromMadeUp) || v.kind == kindText && v.is(fromName) && dispatch.IsMadeUp(v.text)
}

// asUnknown is the unknown that v becomes in code that is not modelled.
func (v value) asUnknown() value {
	result := value{read: v.read, flags: v.flags & (isData | notPresenceTest | meansAbsent | fromRegistry)}
	if v.isMadeUp() {
		result.flags |= derivedFromMadeUp
	}
	return result
}

// holdsPayload reports whether the payload can be reached from v.
func (v value) holdsPayload() bool { return v.reaches(false, 3) }

// isTracked reports whether code that gets v is worth entering.
func (v value) isTracked() bool { return v.reaches(true, 3) }

func (v value) reaches(orName bool, depth int) bool {
	switch v.kind {
	case kindAnyValue, kindMembers:
		return true
	case kindText, kindSymbol:
		return orName && v.is(fromName)
	case kindAnyKey:
		return orName
	case kindList:
		items := v.items()
		return depth > 0 && len(items) <= maxSearchedItems && slices.ContainsFunc(items, func(item value) bool { return item.reaches(orName, depth-1) })
	case kindObject:
		o := v.object()
		return o.isPayload || o.base != nil ||
			depth > 0 && slices.ContainsFunc(o.fields, func(f *field) bool { return f.reaches(orName, depth-1) })
	}
	return false
}

// join returns what a value is on either of two paths.
func (w *walker) join(a, b value) value {
	if a == b {
		return a
	}
	if a.read != b.read && a.is(isData) && b.is(isData) {
		w.alias(a.read, b.read)
	}
	if b.holdsPayload() && !a.holdsPayload() || a.kind == kindVoid || a.read == 0 && b.read != 0 && !a.holdsPayload() {
		a, b = b, a
	}
	switch {
	case a.kind == b.kind && a.n == b.n && a.text == b.text && (a.ref == b.ref || a.kind == kindText):
		a.flags |= b.flags & (fromName | derivedFromMadeUp | conditional)
		return a
	case b.kind == kindVoid && a.kind == kindBool:
		return value{flags: conditional}
	case b.kind == kindVoid:
		return a.with(conditional)
	case a.holdsPayload():
		if a.read = b.read; b.kind != kindNull && !b.holdsPayload() {
			a.flags |= conditional
		}
		return a
	}
	a, b = w.settled(a), w.settled(b)
	result := a.asUnknown()
	result.flags |= b.asUnknown().flags&derivedFromMadeUp | (a.flags|b.flags)&conditional
	if ends := slices.Concat(a.ends(), b.ends()); len(ends) > 0 {
		const maxEnds = 32
		result.ref = &failures{ends[:min(len(ends), maxEnds)]}
		isCheck := func(v value) bool { return v.kind == kindError || v.kind == kindErrorOrNull || v.kind == kindNull }
		if a.kind == kindError && b.kind == kindError {
			result.kind = kindError
		} else if isCheck(a) && isCheck(b) {
			result.kind = kindErrorOrNull
		}
	}
	return result
}
