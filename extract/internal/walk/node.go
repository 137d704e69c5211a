package walk

import (
	"slices"
	"sync/atomic"

	"audit/internal/source"
)

// An op is a kind of node. The comments name the fields that it uses.
type op uint8

const (
	opUnknown  op = iota // list: operands, evaluated for their effects
	opConstant           // constant
	opLocal              // depth, slot, typ
	opName               // name; x: its scope, an opName
	opThis
	opMember // x.name; slot: the index of a field of a local struct, plus 1
	opIndex  // x[y]
	opCall   // x(list)
	opNew    // typ(list), with the initializer y
	opList   // {list}
	opField  // name = x, in an initializer or as a named argument
	opLambda // fn, depth
	opDeref  // *x, or a cast
	opAddress
	opNot
	opAnd
	opOr
	opCoalesce
	opBinary      // x operator y
	opAssign      // x operator= y
	opConditional // x ? list[0] : list[1]
	opIsType      // x is typ
	opSequence    // x, y
	opThrow       // x

	opBlock   // list
	opDeclare // slot, typ, x
	opIf      // x, list[0], list[1]
	opArms    // list: the arms of an #if
	opLoop    // x: the condition, y: the step, list[0]: the body
	opEach    // slot in x, list[0]: the body
	opSwitch  // x: the subject, list: statements and cases
	opCase    // x, which is nil for default
	opReturn  // x
	opBreak
	opContinue
	opTry    // x, list: the catch blocks, y: finally
	opOpaque // list: the variables of a statement that could not be parsed
)

type nodeFlags uint16

const (
	// exits marks a statement that never completes normally, and mayReturn a loop with a return or throw in it.
	exits nodeFlags = 1 << iota
	mayReturn
	// indexes marks a loop that indexes something with a variable.
	indexes
	// discarded marks an expression that is a statement.
	discarded
	// nullSafe marks ?. and ?[.
	nullSafe
	// byReference marks an argument with out or ref.
	byReference
	// exhaustive marks arms of which one is compiled, and a loop whose body comes first.
	exhaustive
	// unbalanced marks opaque code after which the structure of the function is not known.
	unbalanced
	// givesUp marks a return that passes on a helper's outcome, and so is no success of its own.
	givesUp
)

// A node is an expression or a statement.
type node struct {
	op       op
	depth    uint8
	operator operator
	flags    nodeFlags
	slot     int32
	at       source.Span
	x, y     *node
	list     []*node
	name     *name
	typ      *typeInfo
	constant *value
	fn       *function
	// meaning caches what name stands for.
	meaning atomic.Pointer[[]*Decl]
}

func (n *node) is(flag nodeFlags) bool { return n != nil && n.flags&flag != 0 }

// visit calls back for a node and, where that returns true, for those in it, with the functions that each lies in.
func visit(n *node, functions []*function, found func(*node, []*function) bool) {
	if n == nil || !found(n, functions) {
		return
	}
	if n.op == opLambda && n.depth == 0 && !slices.Contains(functions, n.fn) {
		visit(n.fn.body, append(slices.Clip(functions), n.fn), found)
	}
	visit(n.x, functions, found)
	visit(n.y, functions, found)
	for _, inner := range n.list {
		visit(inner, functions, found)
	}
}

func contains(outer *node, is func(*node) bool) (found bool) {
	visit(outer, nil, func(n *node, _ []*function) bool {
		found = found || is(n)
		return !found
	})
	return found
}

// An operator is one of the few that known values take part in.
type operator uint8

const (
	otherOperator operator = iota
	plainAssign
	plus
	minus
	equal
	notEqual
	less
	lessEqual
	greater
	greaterEqual
)

// A function is a function, a lambda or an initializer. Its parameters have the first slots.
type function struct {
	decl    *Decl
	at      source.Span
	params  []param
	returns *typeInfo
	body    *node
	slots   int
	// lastLog is where the function logs last. Before that, it may serialize the payload for a log.
	lastLog source.Span
}

type param struct {
	name     string
	typ      *typeInfo
	fallback *node
	// takesError marks a string that the function writes for its caller, and that is named as an error.
	takesError bool
}

// A shape is the little that matters of a type.
type shape uint8

const (
	otherShape shape = iota
	textShape
	listShape
	pointerShape
	numberShape
)

type typeInfo struct {
	shape shape
	// isJSON marks a JSON object or value, behind any pointer; isUnreal marks Unreal's.
	isJSON, isUnreal                    bool
	isConst, isRef, isStatic, isGeneric bool
	isVariadic, isExtended              bool
	// holdsAny marks a C# dictionary of objects, which stands for JSON where no library does.
	holdsAny bool
	// class is the last of the project's classes that the type names.
	class *name
	// last is the type's name without scopes and arguments.
	last *name
}

// isParameter reports whether a type is named as that of a template or a generic method is: T, or TValue.
func (t *typeInfo) isParameter() bool {
	return t.class == nil && t.shape == otherShape && t.last != nil && t.last.text[0] == 'T' && (len(t.last.text) == 1 || isUpper(t.last.text[1]))
}
