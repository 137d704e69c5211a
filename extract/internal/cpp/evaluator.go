// Package cpp finds the tools of a C++ server by partially evaluating its source.
//
// The project's own classes, functions and macros are interpreted, its schema
// builder included. Only libraries are modelled: see the files named lib_*.go.
// Values carry their own types, and a declared type serves to convert them.
package cpp

import (
	"audit/extract/internal/cpp/program"
	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/internal/lang/cppsource"
	"audit/internal/source"
)

type (
	node    = program.Node
	decl    = program.Decl
	span    = source.Span
	unknown = value.Unknown
)

// An evaluator is one pass over a program.
type evaluator struct {
	*eval.Engine
	program *program.Program
	request listing.Request

	everyClass []*class
	classes    map[*decl]*class
	functions  map[member]*function
	overloads  map[overloadKey][]*function
	lookups    map[lookupKey][]member
	types      map[*node]*ctype
	// consulted holds the entries of JSON objects that have been read since they were set.
	consulted map[slot]bool

	statics      map[staticKey]*static
	staticOrder  []*static
	staticPlaces map[value.Value]bool
	// globalNames holds the node that stands for each global in a staticKey.
	globalNames map[*decl]*node
	// changeable holds the statics that an earlier pass found unevaluated writers of.
	changeable map[span]*unknown
	ran        map[*decl]bool
	// unitSize is roughly how many bytes of source the running unit is the first to run.
	unitSize int
	// undefined lists the prototypes and extern variables that were used without a definition.
	undefined []*decl
	// needed lists those of them that a tool's own methods use.
	needed []*decl

	startUp
}

func newEvaluator(p *program.Program, request listing.Request, changeable map[span]*unknown) *evaluator {
	return &evaluator{
		Engine: eval.New(), program: p, request: request, changeable: changeable,
		classes: map[*decl]*class{}, functions: map[member]*function{}, overloads: map[overloadKey][]*function{},
		lookups: map[lookupKey][]member{}, types: map[*node]*ctype{}, consulted: map[slot]bool{},
		statics: map[staticKey]*static{}, ran: map[*decl]bool{},
		staticPlaces: map[value.Value]bool{}, globalNames: map[*decl]*node{},
	}
}

// renew begins the next unit of evaluation.
func (e *evaluator) renew() {
	e.Heap.Budget.RenewAfter(e.unitSize)
	e.unitSize = 0
}

// markRun records that a declaration's code is being run.
func (e *evaluator) markRun(d *decl) {
	const bytesPerToken = 8
	if !e.ran[d] {
		e.ran[d] = true
		e.unitSize += d.Size() * bytesPerToken
	}
}

// A context is what gives the names in a piece of code their meaning.
type context struct {
	decl     *decl
	class    *class
	typeArgs map[string]*ctype
}

// A frame is a running function, or the initializer of a variable.
type frame struct {
	*evaluator
	context
	this *ref
	// variables is the innermost one in scope, and outside the last from before the current block.
	variables, outside *variable
	// branch is the undecided #if that the running code is known to lie in.
	branch *cppsource.Branch
	// scopeBranch is the one in which the innermost block began.
	scopeBranch *cppsource.Branch
	// claimed is the code that makes an object whose destructor will be run.
	claimed span

	result *ctype
	ending *ending
}

func (e *evaluator) frameIn(c context) *frame {
	return &frame{evaluator: e, context: c, branch: c.decl.Branch}
}

// frameOf returns a frame for the code of a declaration.
func (e *evaluator) frameOf(m member) *frame {
	c := context{decl: m.decl, class: m.class}
	if m.class != nil {
		c.typeArgs = m.class.typeArgs
	}
	return e.frameIn(c)
}

// void is the result of code that has none.
func void() value.Value { return value.Undefined{} }

func unsupported(n *node) *unknown {
	if n.Fault != nil {
		return &unknown{At: n.Fault.At, Reason: n.Fault.Reason}
	}
	return value.Unknownf(n.At, "this kind of C++ is not evaluated; write it more plainly")
}
