package interp

import (
	"audit/extract/internal/eval"
	"audit/extract/internal/eval/value"
	"audit/internal/lang/tssource"
	"audit/internal/source"
	"audit/internal/syntax"
)

// Value is short for the shared model's value.
type Value = value.Value

// An Import is a request for a package.
type Import struct {
	// Subpath is what follows the package's name, such as "/v4", or "".
	Subpath string
	// From is the importing file, and At the specifier in it.
	From *source.File
	At   source.Span
}

// A Package gives the value of a modelled package, or nil for a subpath that it does not know.
// Named imports are the value's members.
type Package func(m *Machine, from Import) Value

// Options says what a machine knows beyond the language.
type Options struct {
	Files    *source.Set
	Resolver *tssource.Resolver
	// Root is the absolute, slash-separated path that the code sees as the project's root.
	Root string
	// Globals gives the value of a global name, or nil.
	Globals func(name string) Value
	// Methods gives a method of a string, array, function or other built-in value, or nil.
	Methods func(receiver Value, name string) Value
	// Packages holds the models by package name. Node's modules go without "node:".
	Packages map[string]Package
	// Readers names packages of which one thing is known: they change nothing that they are given, though they may call it.
	Readers []string

	// Strict makes a use of undefined throw, as it does in JavaScript. Otherwise
	// it gives an unknown, since code that was not evaluated may have set the value.
	Strict bool
	// Skipping may be nil.
	Skipping *Skipping

	// The hooks may be nil, and those with a result return nil to leave things as they are.

	// ReplaceImport gives a value that stands in for a named import.
	ReplaceImport func(name string) Value
	// ReplaceModule gives a value that stands in for a file, which is then not loaded.
	ReplaceModule func(file *source.File) Value
	// OnUnknownCall may answer for a function or method of which only the name is known.
	OnUnknownCall func(name string, c *Call) Value
	// OnApply makes each call of any value, mostly with ApplyPlainly. The callee is written at name, unless that does not exist.
	OnApply func(callee Value, c *Call, name syntax.Node) Value
	// WriteTo gives the write by which the program may have changed one of its files.
	WriteTo func(path string) *value.Unknown
	// OnObject sees each object literal and instance once it is made.
	OnObject func(object *value.Object)
}

// A Machine evaluates the modules of one program. It is for one goroutine.
type Machine struct {
	*eval.Engine
	Options
	// CertainRejection is the first of Rejections that lay on no branch of a condition.
	CertainRejection *value.Unknown
	// Unseen says where a module has run whose text is not known, and which may have changed anything.
	Unseen *value.Unknown
	// Waits counts the awaits of something unknown, which may take any time.
	Waits int

	modules map[string]*Module
	// loaded lists the modules in the order in which they began to run.
	loaded []*Module
	// running is the module whose top level is being evaluated, or nil.
	running      *Module
	replacements map[string]Value
	prefetched   map[string]bool
	// entered tells for the code of each of the functions whether it has run.
	entered              map[syntax.Node]bool
	functions, handedOut []*Function
	callStats            map[syntax.Node]*eval.CallStats
	sessions             map[syntax.Node][]session
	mentions             map[syntax.Node]*mentions
	progress             int
	// called holds the code that a run of handleEvent has entered so far, and is nil at other times.
	called map[site]bool

	later []func()
	// due holds the callbacks that may run at the next await of an unknown, or with hasImmediate at any.
	listeners, due []listener
	// timers holds those that start-up has set, one per piece of code.
	timers       []*timer
	hasImmediate bool
	// patches holds what the program has assigned to members of libraries, and patchedMethods those of prototypes by name.
	patches        map[patchKey]*value.Cell
	patchedMethods map[string]*value.Unknown

	// exitAt is the last call of process.exit in a top-level statement, and mayExitWell is set if any of them may report success.
	exitAt      source.Span
	mayExitWell bool

	declarations declarationCache
	frames       eval.FreeList[eval.Frame]
	loopUses     map[syntax.Node]*loopUse
	// bases holds the native or unknown part of instances whose class extends such a value.
	bases map[*value.Object]Value
	// parts holds the container that an unknown was picked from, which a write through it may change.
	parts map[*value.Unknown]Value
	// readers holds the unknowns that come from such packages.
	readers map[*value.Unknown]bool
	// restrictions holds what may not be changed in an object that is not frozen.
	restrictions map[*value.Object]*restriction
	// deletions counts the uses of delete.
	deletions int
	// moduleCache stands for require.cache once that is read, and escapes when it may be changed.
	moduleCache *value.Object
	// hasToJSON is set once any object has been given a toJSON.
	hasToJSON                   bool
	skipped                     []Skip
	rejections, computedImports []*value.Unknown
}

// New returns a machine that has run nothing yet.
func New(options Options) *Machine {
	m := &Machine{
		Engine:       eval.New(),
		Options:      options,
		modules:      map[string]*Module{},
		replacements: map[string]Value{},
		callStats:    map[syntax.Node]*eval.CallStats{},
		sessions:     map[syntax.Node][]session{},
		mentions:     map[syntax.Node]*mentions{},
		readers:      map[*value.Unknown]bool{},
		prefetched:   map[string]bool{},
		entered:      map[syntax.Node]bool{},
		declarations: declarationCache{},
		restrictions: map[*value.Object]*restriction{},
		bases:        map[*value.Object]Value{},
		parts:        map[*value.Unknown]Value{},
	}
	m.Heap.Budget.Done = options.Files.Done
	return m
}

// Run evaluates something outside any module, with a budget of its own. It
// returns the result, or else an unknown that says why no path came to the end.
func (m *Machine) Run(at source.Span, run func() Value) Value {
	m.Heap.Budget.RenewAfter(int(at.End - at.Start))
	var result Value
	thrown := m.Attempt(func() { result = run() })
	ended := m.ResumePath()
	if m.Frame() == nil {
		m.Heap.SettleTasks()
	}
	switch spent := m.Heap.Budget.Spent(); {
	case spent != nil:
		return spent
	case thrown != nil && thrown.Certain:
		return m.failure(thrown)
	case ended:
		return value.Unknownf(at, "the program exits here")
	}
	return result
}

// ExitProcess ends the current path, as process.exit does with a code that says whether it failed.
func (m *Machine) ExitProcess(at source.Span, failed bool) Value {
	if !m.Ended() {
		m.exitAt, m.mayExitWell = at, m.mayExitWell || !failed
	}
	return m.Exit()
}
