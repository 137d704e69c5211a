package walk

import (
	"slices"

	"audit/internal/dispatch"
	"audit/internal/source"
)

type kind uint8

const (
	isUnknown kind = iota
	isNull
	isBool
	isNumber
	isText
	// isSymbol is an enumerator.
	isSymbol
	// isList is any container. A map is a list of pairs.
	isList
	isObject
	isFunction
	// isError is an answer that says the call failed. isErrorOrNull is what a check returns.
	isError
	isErrorOrNull
	// isMembers is the members of an object, and isAnyKey and isAnyValue stand for each of them in a loop.
	isMembers
	isAnyKey
	isAnyValue
	// isVoid is no value: a field that is not set, or the result of a function that returns nothing.
	isVoid
)

type valueFlags uint16

const (
	// fromName marks what is computed from the call's name, or from a string that its sender wrote.
	fromName valueFlags = 1 << iota
	// lostName marks an unknown that was computed from a made-up name.
	lostName
	// matched marks the truth of a test that the name passed.
	matched
	// isData marks the value of the key in read, as opposed to a test of it.
	isData
	// meansAbsent says that the key in read is absent if the value is true, and not if it is false.
	meansAbsent
	// saysNothing marks a value whose truth does not tell whether the key in read is there.
	saysNothing
	// isLength marks a number that bounds a loop which is worth unrolling.
	isLength
	isCharacter
	// needsKey marks a test such as `mode == "timed" && !has(key)`, which holds for some calls because the key in read is absent.
	needsKey
	// sometimes marks an object or field that is something else on other paths.
	sometimes
	foldsCase
	// isRefusal marks a string that starts as an error message does.
	isRefusal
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
	null = value{kind: isNull}
	void = value{kind: isVoid}
)

func number(n int) value          { return value{kind: isNumber, n: n} }
func textValue(text string) value { return value{kind: isText, text: text} }
func symbol(text string) value    { return value{kind: isSymbol, text: text} }

func listValue(items []value) value { return value{kind: isList, ref: &list{items}} }

func boolean(truth bool) value {
	if truth {
		return value{kind: isBool, n: 1}
	}
	return value{kind: isBool}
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
	v.kind, v.text = isText, text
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
	case isNull:
		return no
	case isBool, isNumber:
		return truthOf(v.n != 0)
	case isText, isList, isObject, isFunction, isError, isMembers:
		return yes
	}
	return maybe
}

// test returns the outcome of a test that holds when v is there, or not empty.
func (v value) test(outcome truth) value {
	result := outcome.value()
	result.read, result.flags = v.read, v.flags&(meansAbsent|saysNothing|lostName)
	return result
}

func (v value) negated() value {
	result := v.test(v.truth())
	if result.kind == isBool {
		result.n ^= 1
	}
	result.flags = result.flags ^ meansAbsent | v.flags&(fromName|matched)
	return result
}

func (v value) isMadeUp() bool {
	return v.is(lostName) || v.kind == isText && v.is(fromName) && dispatch.IsMadeUp(v.text)
}

// forgotten is the unknown that v becomes in code that is not modelled.
func (v value) forgotten() value {
	result := value{read: v.read, flags: v.flags & (isData | saysNothing | meansAbsent)}
	if v.isMadeUp() {
		result.flags |= lostName
	}
	return result
}

// holdsPayload reports whether the payload can be reached from v.
func (v value) holdsPayload() bool { return v.reaches(false, 3) }

// isTracked reports whether code that gets v is worth entering.
func (v value) isTracked() bool { return v.reaches(true, 3) }

func (v value) reaches(orName bool, depth int) bool {
	switch v.kind {
	case isAnyValue, isMembers:
		return true
	case isText, isSymbol:
		return orName && v.is(fromName)
	case isAnyKey:
		return orName
	case isList:
		items := v.items()
		return depth > 0 && len(items) <= longestSearched && slices.ContainsFunc(items, func(item value) bool { return item.reaches(orName, depth-1) })
	case isObject:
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
	if b.holdsPayload() && !a.holdsPayload() || a.kind == isVoid || a.read == 0 && b.read != 0 && !a.holdsPayload() {
		a, b = b, a
	}
	switch {
	case a.kind == b.kind && a.n == b.n && a.text == b.text && (a.ref == b.ref || a.kind == isText):
		a.flags |= b.flags & (fromName | lostName | sometimes)
		return a
	case b.kind == isVoid && a.kind == isBool:
		return value{flags: sometimes}
	case b.kind == isVoid:
		return a.with(sometimes)
	case a.holdsPayload():
		if a.read = b.read; b.kind != isNull && !b.holdsPayload() {
			a.flags |= sometimes
		}
		return a
	}
	a, b = w.settled(a), w.settled(b)
	result := a.forgotten()
	result.flags |= b.forgotten().flags&lostName | (a.flags|b.flags)&sometimes
	if ends := slices.Concat(a.ends(), b.ends()); len(ends) > 0 {
		const most = 32
		result.ref = &failures{ends[:min(len(ends), most)]}
		isCheck := func(v value) bool { return v.kind == isError || v.kind == isErrorOrNull || v.kind == isNull }
		if a.kind == isError && b.kind == isError {
			result.kind = isError
		} else if isCheck(a) && isCheck(b) {
			result.kind = isErrorOrNull
		}
	}
	return result
}
