package interp

import (
	"fmt"

	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/internal/lang/pysource"
	"audit/internal/source"
	"audit/internal/syntax"
)

// Value is short for the heap's value.
type Value = value.Value

// Root is the absolute path that the code sees as the project's root.
const Root = "/project"

// Options says what a machine knows beyond the language.
type Options struct {
	Resolver *pysource.Resolver
	Project  *pysource.Project
	// Library gives the source of a modelled module, or nil. It must have "builtins".
	Library func(dotted string) *source.File

	// The hooks may be nil.

	// OnUnknownCall may answer for a call of unknown code, or return nil. Name is the last name in the callee.
	OnUnknownCall func(callee *value.Unknown, name string, c *Call) Value
	// OnApply wraps each call of any value.
	OnApply func(callee Value, c *Call, run func() Value) Value
	// OnEnter wraps the body of each function of the project, while the engine has a tracer.
	OnEnter func(f *Function, c *Call, call *eval.Frame, run func() Value) Value
	// IsAssumedToPass marks code, such as a test, whose assertions are not checked. Where the interpreter
	// would raise in it outside any try statement, it goes on with an unknown.
	IsAssumedToPass func(at source.Span) bool
}

// A Machine evaluates the modules of one program. It is for one goroutine.
type Machine struct {
	*eval.Engine
	Options
	Types Types
	// At is the place in the project's code that is being evaluated.
	At source.Span
	// Builtins is the namespace that all code sees. Intrinsics is one that only models see.
	Builtins, Intrinsics *value.Object

	// Callbacks are the functions and coroutines that were handed to unknown code, which may run them.
	Callbacks []Value
	// Skipped is the code that should have run but did not, or not to its end.
	Skipped []Skip
	// ComputedImports are the imports of modules whose names are not known.
	ComputedImports []*value.Unknown
	// Loaded lists the project's modules that have begun to run.
	Loaded []*Module

	// modules maps names to the project's modules, on the heap, since an import may be conditional.
	modules map[string]*value.Cell
	// loading holds the modules that are running, and usesLocal says that the innermost has imported one that is local.
	loading   map[string]*Module
	usesLocal bool
	models    map[string]*Module
	codes     map[syntax.Node]*code
	// deferred holds the annotations that are kept as text, by their place.
	deferred map[source.Span]syntax.Node
	// origins holds the dotted names of the unknowns that come from installed packages.
	origins map[*value.Unknown]string
	// parts holds the container that an unknown was picked from, which a write through it may change.
	parts map[*value.Unknown]Value
	// keys holds the dict keys that are stored as another value that equals them.
	keys map[value.String]Value
	context
}

// context is what the running code is within.
type context struct {
	// tries counts the running try statements of this module, and outerTries those around its import.
	tries, outerTries int
	// handling is the exception that a bare raise throws again.
	handling Value
}

// New returns a machine that has run nothing yet.
func New(options Options) *Machine {
	m := &Machine{
		Engine: eval.New(), Options: options,
		modules: map[string]*value.Cell{}, loading: map[string]*Module{}, models: map[string]*Module{}, codes: map[syntax.Node]*code{},
		deferred: map[source.Span]syntax.Node{}, origins: map[*value.Unknown]string{},
		parts: map[*value.Unknown]Value{}, keys: map[value.String]Value{},
	}
	m.Builtins, m.Intrinsics = m.Heap.NewObject(m.At), m.Heap.NewObject(m.At)
	m.Heap.Summarize = m.summarize
	m.declareTypes()
	return m
}

// Run evaluates something outside any module, with a budget of its own. It returns what was thrown, or nil.
// Afterwards there is a path again, even if all had ended.
func (m *Machine) Run(at source.Span, run func()) (thrown *eval.Exception, ended bool) {
	m.Heap.Budget.Renew()
	m.At, m.context = at, context{}
	thrown = m.Attempt(run)
	m.noteSpentBudget()
	return thrown, m.ResumePath()
}

// span returns the place of a node, which for a model's code is the project's call of it.
func (m *Machine) span(n syntax.Node, s *Scope) source.Span {
	if s.isPlaceless {
		return m.At
	}
	return n.Span()
}

// Unknownf returns an unknown at the present place.
func (m *Machine) Unknownf(format string, args ...any) *value.Unknown {
	return &value.Unknown{At: m.At, Reason: fmt.Sprintf(format, args...)}
}

// Str returns a string at the present place.
func (m *Machine) Str(text string) value.String { return value.String{Text: text, At: m.At} }

// Int returns an integer at the present place.
func (m *Machine) Int(n int) value.Integer { return value.Integer{Int: int64(n), At: m.At} }

// None returns None at the present place.
func (m *Machine) None() value.Null { return value.Null{At: m.At} }

// Bool returns a boolean, or the unknown if there is one.
func (m *Machine) Bool(truth bool, unless *value.Unknown) Value {
	if unless != nil {
		return unless.Computed()
	}
	return value.Bool{True: truth, At: m.At}
}

// List returns a new list.
func (m *Machine) List(values ...Value) *value.Array {
	list := m.Heap.NewArray(m.At, values...)
	list.Tag = m.Types.List
	return list
}

// Tuple returns a new tuple.
func (m *Machine) Tuple(values ...Value) *value.Array {
	tuple := m.List(values...)
	tuple.Tag = m.Types.Tuple
	return tuple
}

// Sequence returns a new list or tuple of items, and perhaps more.
func (m *Machine) Sequence(class Value, items []value.Item, rest *value.Unknown) *value.Array {
	array := m.List()
	array.Tag = class
	if array.Append(m.Heap, items...); rest != nil {
		array.Open(m.Heap, rest)
	}
	return array
}

// Dict returns a new, empty dict.
func (m *Machine) Dict() *value.Object {
	dict := m.Heap.NewObject(m.At)
	dict.Tag = m.Types.Dict
	return dict
}

// Put sets a text key of a dict or namespace.
func (m *Machine) Put(object *value.Object, key string, v Value) { object.Set(m.Heap, m.Str(key), v) }
