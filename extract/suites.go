package extract

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	typescript "audit/extract/internal/typescript/discover"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/lang"
	"audit/internal/parallel"
	"audit/internal/source"
	"audit/internal/suite"
	"audit/rules"
)

// A SuiteSpec says where a project's test suites are.
type SuiteSpec struct {
	Files, Exclude []string
	// Runner is the function that a JavaScript suite calls with its name and cases. The default is runToolTests.
	Runner string
	// Real gives suites the real clock, UUIDs and environment, as a run needs. Otherwise those are unknown.
	Real bool
	// Root, if set, is the project's absolute path, for the paths that a suite computes.
	Root string
	// Place, if set, tells where the glob with an index was written, for errors.
	Place func(index int) rules.Position

	// Tests are globs of ordinary tests, for vitest, jest, mocha, node:test or pytest. Each file that
	// calls a tool of the Surface gives a suite. TestPlace is to them what Place is to Files.
	Tests     []string
	Surface   *Surface
	TestPlace func(index int) rules.Position
}

// Suites are a project's test suites.
type Suites struct {
	// List is in the order of the files. Its element type is not public.
	List []*suite.Suite
	// Findings are those of loading the suites.
	Findings []rules.Finding
}

// ReadSuites loads suites without running anything that they ask for.
func ReadSuites(fsys fs.FS, spec SuiteSpec) (*Suites, error) {
	spec.Runner = cmp.Or(spec.Runner, "runToolTests")
	nowhere := func(int) rules.Position { return rules.Position{} }
	if spec.Place == nil {
		spec.Place = nowhere
	}
	if spec.TestPlace == nil {
		spec.TestPlace = nowhere
	}
	if len(spec.Files)+len(spec.Tests) == 0 {
		return nil, errors.New("no suites are named, so nothing would be checked; list their globs in SuiteSpec.Files or Tests")
	}
	files, all := source.Wrap(fsys), &Suites{}
	var err error
	if len(spec.Files) > 0 {
		all, err = readSuiteFiles(files, spec)
	}
	if err != nil || len(spec.Tests) == 0 {
		return all, err
	}
	tests, err := readTests(files, spec)
	if err != nil {
		return nil, err
	}
	all.List, all.Findings = append(all.List, tests.List...), append(all.Findings, tests.Findings...)
	return all, nil
}

func readSuiteFiles(files *source.Set, spec SuiteSpec) (*Suites, error) {
	paths, err := files.Select(spec.Files, spec.Exclude, spec.Place)
	if err != nil {
		return nil, err
	}
	byFile, err := parallel.Map(paths, func(name string) ([]*suite.Suite, error) { return loadSuites(files, name, spec) })
	if err != nil {
		return nil, err
	}
	all := &Suites{List: slices.Concat(byFile...)}
	for i, glob := range spec.Files {
		if !slices.ContainsFunc(all.List, func(s *suite.Suite) bool { return source.Match(glob, s.Path) }) {
			return nil, fault.At(spec.Place(i),
				"%q yields no suite: none of its files calls %s(name, cases); correct the glob, or name the function under `runner`", glob, spec.Runner)
		}
	}
	for i, name := range paths {
		if len(byFile[i]) == 0 {
			all.Findings = append(all.Findings, rules.New("suite/no-runner-call", name, rules.Position{File: name, Line: 1, Column: 1},
				fmt.Sprintf("this file is no suite: it never calls %s; if it is a helper, list it under `exclude`", spec.Runner)))
		}
	}
	return all, nil
}

func loadSuites(files *source.Set, name string, spec SuiteSpec) ([]*suite.Suite, error) {
	switch strings.ToLower(path.Ext(name)) {
	case ".json":
		return dataSuite(files, name, jsontree.Parse)
	case ".yaml", ".yml":
		return dataSuite(files, name, jsontree.ParseYAML)
	}
	if lang.IsScript(name) {
		return scriptSuites(files, name, spec)
	}
	return nil, nil
}

func dataSuite(files *source.Set, name string, parse func(*source.File) (*jsontree.Node, error)) ([]*suite.Suite, error) {
	file, err := files.Read(name)
	if err != nil {
		return nil, err
	}
	node, err := parse(file)
	if err != nil {
		return nil, err
	}
	if node.Get("cases") == nil {
		return nil, fault.At(node.At.Position(), "a suite needs `name` and a list of `cases`; if this file is not a suite, list it under `exclude`")
	}
	if repeated := firstRepeatedKey(node); repeated != nil {
		return nil, fault.At(repeated.At.Position(), "a later %q replaces this one; merge the two, or start a new case with `-`", repeated.Key)
	}
	s, err := newSuite(name, node.At, node.Get("name"), node.Get("cases"))
	return []*suite.Suite{s}, err
}

func firstRepeatedKey(document *jsontree.Node) *jsontree.Member {
	for _, node := range append([]*jsontree.Node{document}, document.Get("cases").Items...) {
		if len(node.Replaced) > 0 {
			return &node.Replaced[0]
		}
	}
	return nil
}

func scriptSuites(files *source.Set, name string, spec SuiteSpec) ([]*suite.Suite, error) {
	var writes []suite.SkippedWrite
	calls, err := typescript.Suites(files, name, typescript.SuiteOptions{
		Runner:  spec.Runner,
		Real:    spec.Real,
		Root:    spec.Root,
		OnWrite: func(at source.Span, call string) { writes = append(writes, suite.SkippedWrite{At: at, Call: call}) },
	})
	if err != nil {
		return nil, err
	}
	suites := make([]*suite.Suite, len(calls))
	for i, call := range calls {
		if suites[i], err = newSuite(name, call.At, call.Name, call.Cases); err != nil {
			return nil, err
		}
	}
	if len(suites) > 0 {
		suites[0].SkippedWrites = writes
	}
	return suites, nil
}

// newSuite names a suite after its file when its own name is absent or unknown.
func newSuite(file string, at source.Span, name, cases *jsontree.Node) (*suite.Suite, error) {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	s := &suite.Suite{Name: cmp.Or(name.Str(), stem), Path: file, At: at}
	if !cases.Is(jsontree.Array) && !cases.Is(jsontree.UnknownKind) {
		return nil, fault.At(at.Position(), "the cases of suite %q must be a list", s.Name)
	}
	s.Unknown = cases.Unknown
	for _, item := range cases.Items {
		if !item.Is(jsontree.Object) && !item.Is(jsontree.UnknownKind) {
			return nil, fault.At(item.At.Or(at).Position(),
				"a case must be an object with `scenario`, `toolName`, `arguments` and `expected`, but this is %s", item.Kind)
		}
		item.Conditional = item.Conditional || cases.Conditional
		item.Get("arguments").MarkUndecoded()
		s.Cases = append(s.Cases, suite.NewCase(item))
	}
	return s, nil
}
