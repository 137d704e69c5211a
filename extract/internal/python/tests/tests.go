// Package tests finds the calls of tools in tests that are written for pytest or unittest. It evaluates
// them in one machine, as pytest runs them in one process, and stops at each tool's function.
package tests

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/discover"
	"audit/extract/internal/python/interp"
	"audit/extract/internal/python/models"
	"audit/extract/internal/python/models/builtin"
	"audit/extract/internal/testcalls"
	"audit/internal/jsontree"
	"audit/internal/lang/pysource"
	"audit/internal/parallel"
	"audit/internal/source"
)

// A session is the evaluation of all the test files.
type session struct {
	*interp.Machine
	recorder *testcalls.Recorder
	server   *serverCode
	finder   *discover.Finder

	// fixtures and marks hold what the decorators of pytest said of a function or class.
	fixtures map[*interp.Function]*fixture
	marks    map[value.Value][]*mark
	// conftests holds the loaded conftest.py of each folder, or nil.
	conftests map[string]*interp.Module
	// reaching holds the names in the present file that may lead to a tool.
	reaching map[string]bool
	// isSkipping is set once the running test has skipped itself, on some path.
	isSkipping bool
	restores   []func()
	unfinished []testcalls.Unfinished
}

// Calls returns the calls of each file in a request.
func Calls(req testcalls.Request) ([][]testcalls.Call, error) {
	files, err := parallel.Map(req.Paths, req.Files.Read)
	if err != nil {
		return nil, err
	}
	project := pysource.ProjectOf(req.Files, req.Paths[0])
	resolver := &pysource.Resolver{Files: req.Files, Roots: slices.Clone(project.Roots)}
	server := readServer(req, resolver)
	resolver.AddRoot(".")
	m, servers := models.NewMachine(interp.Options{Resolver: resolver, Project: project}, builtin.Host{})
	m.Heap.Budget.Done = req.Files.Done
	s := &session{Machine: m, server: server, finder: discover.NewFinder(m, servers),
		fixtures: map[*interp.Function]*fixture{}, marks: map[value.Value][]*mark{}, conftests: map[string]*interp.Module{}}
	s.recorder = &testcalls.Recorder{Request: req, Engine: m.Engine, Test: &testcalls.Test{}}
	m.OnUnknownCall, m.OnApply = s.onUnknownCall, s.onApply
	// The tools do not run, so what a test expects of their effects may seem false.
	m.IsAssumedToPass = req.IsTestCode
	servers.OmitsSchemas = true
	// A test goes on after it has started a server.
	servers.MayServe, servers.Block = func(value.Value) bool { return false }, func(value.Value) {}
	servers.OnServe = func(func() *jsontree.Node) *jsontree.Node { return nil }
	m.Run(source.Span{}, s.installServerMethods)

	byFile := make([][]testcalls.Call, len(files))
	for i, file := range files {
		resolver.AddRoot(resolver.RootOf(file.Path))
		code := server.testCodeOf(req, resolver, file)
		if path.Base(file.Path) == "conftest.py" || code == nil {
			continue
		}
		s.reaching = server.reachingNames(code)
		s.recorder, s.unfinished = &testcalls.Recorder{Request: req, Engine: m.Engine, Test: &testcalls.Test{Code: file.Span(0, 0)}}, nil
		s.runFile(file)
		byFile[i] = s.recorder.Finish(s.unfinished, namesProtocol(file.Text))
	}
	return byFile, nil
}

// load imports a file under the name that pytest gives it.
func (s *session) load(name string) (mod *interp.Module) {
	dotted := cmp.Or(s.Resolver.NameOf(name), name)
	skipped := len(s.Skipped)
	s.step(func() { mod = s.RunFile(dotted, name) })
	for _, skip := range s.Skipped[skipped:] {
		if skip.Unknown.At.File != nil && skip.Unknown.At.File.Path == name {
			s.unfinished = append(s.unfinished, testcalls.Unfinished{Test: s.recorder.Test, Cause: skip.Unknown})
		}
	}
	return mod
}

// step runs a unit of evaluation, and notes if it does not come to its end.
func (s *session) step(run func()) {
	test := s.recorder.Test
	s.isSkipping = false
	thrown, ended := s.Run(test.Code, run)
	unknown := s.Heap.Budget.Spent()
	if unknown == nil && ended && !s.isSkipping && !test.Fails {
		if unknown = value.Unknownf(test.Code, "it never returns"); thrown != nil && value.UnknownOf(thrown.Value) == nil {
			unknown = value.Unknownf(thrown.At, "it seems to raise %s", s.Describe(thrown))
		}
	}
	if unknown != nil {
		s.unfinished = append(s.unfinished, testcalls.Unfinished{Test: test, Cause: unknown})
	}
}

func (s *session) runFile(file *source.File) {
	// The scopes in which a fixture is looked for, from the nearest outward.
	var scopes []*value.Object
	var folders []string
	for folder := path.Dir(file.Path); !slices.Contains(folders, folder); folder = path.Dir(folder) {
		folders = append(folders, folder)
	}
	for _, folder := range slices.Backward(folders) {
		name := path.Join(folder, "conftest.py")
		if _, tried := s.conftests[folder]; !tried && s.recorder.Files.Has(name) {
			s.conftests[folder] = s.load(name)
		}
		if mod := s.conftests[folder]; mod != nil {
			scopes = slices.Insert(scopes, 0, mod.Scope.Vars)
		}
	}
	if mod := s.load(file.Path); mod != nil && !s.isSkipping {
		s.runMembers(&collector{scopes: slices.Insert(scopes, 0, mod.Scope.Vars)}, []*value.Object{mod.Scope.Vars})
	}
}

// A collector is a module or a class, with what it hands down to its tests.
type collector struct {
	class  *interp.Class
	scopes []*value.Object
	marks  []*mark
}

// runMembers runs the tests among the members of a module, or of a class and its bases.
func (s *session) runMembers(in *collector, namespaces []*value.Object) {
	seen := map[string]bool{}
	for _, namespace := range namespaces {
		if entry, ok := namespace.Lookup("pytestmark"); ok {
			in.marks = append(slices.Clip(in.marks), s.marksIn(entry.Value)...)
		}
	}
	for _, namespace := range namespaces {
		for _, entry := range slices.Clone(namespace.Entries()) {
			name := entry.Key.Text
			if seen[name] {
				continue
			}
			seen[name] = true
			switch member := entry.Value.(type) {
			case *interp.Function:
				if strings.HasPrefix(name, "test") && s.fixtures[member] == nil && (s.reaching[name] || s.reaching[anyTest]) {
					s.runTest(name, member, in)
				}
			case *interp.Class:
				// A class with an unknown base may be a unittest.TestCase.
				if (strings.HasPrefix(name, "Test") || member.Unknown != nil) && s.recorder.IsTestCode(member.Span()) {
					var own []*value.Object
					for _, class := range member.MRO {
						own = append(own, class.Attrs)
					}
					s.runMembers(&collector{member, slices.Concat(own, in.scopes), slices.Concat(in.marks, s.marks[member])}, own)
				}
			}
		}
	}
}

// runTest runs a test once for each row of its tables.
func (s *session) runTest(name string, fn *interp.Function, in *collector) {
	marks := slices.Concat(in.marks, s.marksOf(fn))
	var rows []row
	s.recorder.Test = &testcalls.Test{Title: name, Code: fn.Unwrapped().Node.Span()}
	s.step(func() { rows = s.rowsOf(marks) })
	for _, r := range rows {
		test := &testcalls.Test{Title: name, Code: fn.Unwrapped().Node.Span()}
		all := slices.Concat(marks, r.marks)
		if s.recorder.Test = test; s.isSkipped(all, test) {
			continue
		}
		s.step(func() {
			run := &testRun{session: s, in: in, values: r.values}
			run.setUp(all, func() { run.call(fn, func(result value.Value) { s.Await(result) }) })
		})
		s.Run(test.Code, func() {
			for _, restore := range slices.Backward(s.restores) {
				restore()
			}
			s.restores = nil
		})
	}
}
