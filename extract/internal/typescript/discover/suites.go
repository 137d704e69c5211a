package discover

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models"
	"audit/extract/internal/typescript/models/node"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// A Suite is one call of the test runner.
type Suite struct {
	// Name and Cases are the call's arguments. Neither is nil, but either may be unknown or of the wrong kind.
	// Cases is Conditional when the call is.
	Name, Cases *jsontree.Node
	At          source.Span
}

// SuiteOptions says how to evaluate a suite.
type SuiteOptions struct {
	// Runner is the name of the function that suites call.
	Runner string
	// Real makes the clock, randomness and the environment real. Otherwise they are unknown.
	Real bool
	// Root is the project's absolute path, for the paths that a suite computes. It may be empty.
	Root string
	// OnWrite, if set, is told of each change to a file that was left undone.
	OnWrite func(at source.Span, call string)
}

// Suites returns the calls of the runner that loading a file makes. Where code that
// may call the runner was not evaluated, it adds a suite that is wholly unknown.
func Suites(files *source.Set, path string, options SuiteOptions) ([]Suite, error) {
	m, library := models.NewMachine(files, node.Host{Real: options.Real, InRoot: true, OnWrite: options.OnWrite})
	if options.Root != "" {
		m.Root = strings.TrimSuffix(filepath.ToSlash(options.Root), "/")
	}
	// Suites test for this array to skip the work that only a real run needs.
	library.Define("__capturedToolSuites", m.Heap.NewArray(source.Span{}))
	r := &runner{name: options.Runner, escapeSentinel: m.Heap.NewObject(source.Span{})}
	r.install(m)
	main := m.Load(path)
	m.RunLater()
	for _, mod := range m.Modules() {
		if mod.Err != nil {
			return nil, mod.Err
		}
		if mod.Failure != nil {
			return nil, cannotLoad(path, mod.Failure)
		}
	}
	if rejections := m.Rejections(); len(r.suites) == 0 && len(rejections) > 0 && strings.Contains(main.File.Text, r.name) {
		return nil, cannotLoad(path, rejections[0])
	}
	if unknown := cmp.Or(main.CutShort, m.Unseen, r.unknown(m)); unknown != nil {
		r.suites = append(r.suites, Suite{Name: value.Export(unknown), Cases: value.Export(unknown), At: unknown.At})
	}
	return r.suites, nil
}

func cannotLoad(path string, failure *value.Unknown) error {
	return fault.At(failure.At.Position(), "the suite %s cannot be loaded: %s; fix it, or leave it out of `suites`", path, failure.Reason)
}

// A runner stands in for the project's test runner, and records its calls.
type runner struct {
	name   string
	suites []Suite
	// escapeSentinel escapes when code that is not evaluated can reach the runner.
	escapeSentinel *value.Object
}

func (r *runner) install(m *interp.Machine) {
	m.Strict = true
	m.ReplaceImport = func(name string) value.Value {
		if name != r.name {
			return nil
		}
		return r
	}
	m.ReplaceModule = func(file *source.File) value.Value {
		if !strings.Contains(file.Text, "function "+r.name+"(") && !strings.Contains(file.Text, "export const "+r.name+" ") {
			return nil
		}
		return &interp.Namespace{Name: file.Path, Members: interp.Members{r.name: r, "default": r}, Call: r}
	}
	m.OnUnknownCall = func(name string, c *interp.Call) value.Value {
		if name != r.name {
			return nil
		}
		return r.Invoke(c)
	}
}

func (*runner) Span() source.Span { return source.Span{} }

func (r *runner) Held() []value.Value { return []value.Value{r.escapeSentinel} }

// Member lets a default import of the runner's module be either the function or the module.
func (r *runner) Member(_ *interp.Machine, key value.String) value.Value {
	if key.Text == r.name {
		return r
	}
	return nil
}

func (r *runner) Invoke(c *interp.Call) value.Value {
	argument := func(i int) *jsontree.Node {
		if node := c.M.Export(c.M.Sent(c.Arg(i))); node != nil {
			node.At = node.At.Or(c.At)
			return node
		}
		return value.Export(value.Null{At: c.At})
	}
	suite := Suite{Name: argument(0), Cases: argument(1), At: c.At}
	c.M.Heap.Budget.Allocate(2048 * (1 + len(suite.Cases.Items)))
	suite.Cases.Conditional = c.M.Heap.Cause() != nil
	// The body of a loop over an unknown may be evaluated more than once.
	if !suite.Cases.Conditional || !slices.ContainsFunc(r.suites, func(other Suite) bool {
		return other.At == suite.At && other.Name.Text == suite.Name.Text && other.Cases.String() == suite.Cases.String()
	}) {
		r.suites = append(r.suites, suite)
	}
	return &interp.Promise{At: c.At, Result: c.Unknownf("it is the outcome of a test run")}
}

// unknown says why there may be calls of the runner that were not seen, or is nil.
func (r *runner) unknown(m *interp.Machine) *value.Unknown {
	if unknown := r.escapeSentinel.Escaped(); unknown != nil {
		return unknown
	}
	for _, skip := range m.Skipped() {
		if skip.Mentions(r.name) {
			return skip.Cause
		}
	}
	if blind := m.ComputedImports(); len(blind) > 0 {
		return blind[0]
	}
	return nil
}
