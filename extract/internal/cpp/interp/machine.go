// Package interp partially evaluates C++: the project's own classes, functions and templates.
//
// Values carry their own types, and a declared type serves to convert them. What
// libraries do is up to a [Library], and what the code is run for up to an [Observer].
package interp

import (
	"strings"

	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/internal/lang/cppsource"
	"audit/internal/source"
)

type (
	node = program.Node
	decl = program.Decl
	span = source.Span
)

// A Machine is one pass over a program.
type Machine struct {
	*eval.Engine
	Program  *program.Program
	library  Library
	observer Observer
	// OnField, if set, is offered each use of a data member. It returns nil to leave that as it is.
	OnField func(object *value.Object, m Member, at span) value.Value

	everyClass    []*Class
	classes       map[*decl]*Class
	functions     map[Member]*Function
	variableTypes map[Member]declaredVariable
	// undestroyed holds the objects whose destructors will not be run.
	undestroyed map[*value.Object]*value.Unknown
	lambdas     map[*node]*Function
	overloads   map[overloadKey][]*Function
	lookups     map[lookupKey][]Member
	types       map[*node]*Type
	constants   map[*node]value.Value
	// accesses and calls are added to while isLogging is set, and clock counts all accesses.
	accesses  []access
	calls     []loggedCall
	clock     int
	isLogging bool
	// views holds the string that the characters at each address are a view of, and viewers the places that may hold a view of each string.
	views   map[*byte]placeKey
	viewers map[placeKey][]viewer
	// Consulted holds the entries of JSON objects that have been read since they were set.
	Consulted map[Slot]bool

	statics      map[staticKey]*Static
	StaticOrder  []*Static
	staticPlaces map[value.Value]bool
	// globalNames holds the node that stands for each global in a staticKey.
	globalNames map[*decl]*node
	// Changeable holds the statics that an earlier pass found unevaluated writers of.
	Changeable map[span]*value.Unknown
	Ran        map[*decl]bool
	// UnitSize is roughly how many bytes of source the running unit is the first to run.
	UnitSize int
	// Undefined lists the prototypes and extern variables that were used without a definition.
	Undefined []*decl
}

// New returns a machine that has run nothing yet.
func New(p *program.Program, library Library, observer Observer, changeable map[span]*value.Unknown) *Machine {
	return &Machine{
		Engine: eval.New(), Program: p, library: library, observer: observer, Changeable: changeable,
		classes: map[*decl]*Class{}, variableTypes: map[Member]declaredVariable{},
		undestroyed: map[*value.Object]*value.Unknown{}, lambdas: map[*node]*Function{},
		functions: map[Member]*Function{}, overloads: map[overloadKey][]*Function{},
		lookups: map[lookupKey][]Member{}, types: map[*node]*Type{}, constants: map[*node]value.Value{}, Consulted: map[Slot]bool{},
		statics: map[staticKey]*Static{}, Ran: map[*decl]bool{},
		views: map[*byte]placeKey{}, viewers: map[placeKey][]viewer{},
		staticPlaces: map[value.Value]bool{}, globalNames: map[*decl]*node{},
	}
}

// Renew begins the next unit of evaluation.
func (m *Machine) Renew() {
	m.Heap.Budget.RenewAfter(m.UnitSize)
	m.UnitSize = 0
}

// MarkRun records that a declaration's code is being run.
func (m *Machine) MarkRun(d *decl) {
	const bytesPerToken = 8
	if !m.Ran[d] {
		m.Ran[d] = true
		m.UnitSize += d.Size() * bytesPerToken
	}
}

// A Context is what gives the names in a piece of code their meaning.
type Context struct {
	Decl     *decl
	class    *Class
	typeArgs map[string]*Type
	// isOutsideBody is set for the scopes before a function's name, which need none of it parsed.
	isOutsideBody bool
}

// localTypes returns what a function declares within itself, as far as that is in view.
func (c Context) localTypes(function *decl) []*decl {
	if c.isOutsideBody {
		return nil
	}
	return function.Locals()
}

// A Frame is a running function, or the initializer of a variable.
type Frame struct {
	*Machine
	Context
	this *Ref
	// caller is nil for code that no call has entered.
	caller *Frame
	// variables is the innermost one in scope, and outside the last from before the current block.
	variables, outside *variable
	// branch is the undecided #if that the running code is known to lie in.
	branch *cppsource.Branch
	// scopeBranch is the one in which the innermost block began.
	scopeBranch *cppsource.Branch
	claimed     claim

	result *Type
	// caught is the exception that is being handled.
	caught value.Value
}

func (m *Machine) frameIn(c Context) *Frame {
	return &Frame{Machine: m, Context: c, branch: c.Decl.Branch}
}

// FrameOf returns a frame for the code of a declaration.
func (m *Machine) FrameOf(member Member) *Frame {
	c := Context{Decl: member.Decl, class: member.Class}
	if member.Class != nil {
		c.typeArgs = member.Class.typeArgs
	}
	return m.frameIn(c)
}

// Void is the result of code that has none.
func Void() value.Value { return value.Undefined{} }

func unsupported(n *node) *value.Unknown {
	if n.Fault != nil {
		return &value.Unknown{At: n.Fault.At, Reason: n.Fault.Reason}
	}
	return value.Unknownf(n.At, "this %s is not evaluated; use a plain call or literal", strings.ReplaceAll(n.Kind, "_", " "))
}

// SetThis gives a frame that no call has entered the object to run on.
func (f *Frame) SetThis(object *Ref) { f.this = object }

// This returns the object that the running method is called on, or nil.
func (f *Frame) This() *Ref { return f.this }
