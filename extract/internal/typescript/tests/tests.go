// Package tests finds the calls of tools in tests that are written for vitest, jest, mocha or node:test.
// It evaluates each file against small models of those frameworks, and stops at each tool's handler.
package tests

import (
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/testcalls"
	"audit/extract/internal/typescript/discover"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models"
	"audit/extract/internal/typescript/models/builtin"
	"audit/extract/internal/typescript/models/node"
	"audit/internal/lang/tssource"
	"audit/internal/parallel"
	"audit/internal/source"
)

type (
	call    = interp.Call
	members = interp.Members
)

// Calls returns the calls of each file in a request.
func Calls(req testcalls.Request) ([][]testcalls.Call, error) {
	server, err := readServer(req)
	if err != nil {
		return nil, err
	}
	resolver := tssource.NewResolver(req.Files)
	return parallel.Map(req.Paths, func(path string) ([]testcalls.Call, error) {
		file, err := req.Files.Read(path)
		if err != nil {
			return nil, err
		}
		namesProtocol, importsServer := server.reachFrom(req, resolver, file)
		if !namesProtocol && !importsServer {
			return nil, nil
		}
		r := newRun(req, server, resolver, file)
		r.load()
		return r.Finish(r.unfinished, namesProtocol || callsHandlerMember(file.Text)), nil
	})
}

// A run is the evaluation of one test file.
type run struct {
	testcalls.Recorder
	m      *interp.Machine
	file   *source.File
	server *serverCode

	// root holds the file's tests, and collecting is the group whose callback is running.
	root, collecting *group
	hasOnly          bool
	// isSkipping is set once the running test has skipped itself.
	isSkipping bool
	unfinished []testcalls.Unfinished

	// registered gives the name that a function was registered under, and dispatchers those that answer tools/call.
	registered  map[value.Value]value.Value
	dispatchers map[value.Value]bool
	// standIns holds, by name, the handlers that the tests themselves have registered. "" stands for a dispatcher.
	standIns map[string]value.Value
	// mocked holds the modules that the file mocks, by path or specifier.
	mocked map[string]*mockedModule
	// restores undoes the spies that replace a member.
	restores []func()
	spies    []*spy
}

func newRun(req testcalls.Request, server *serverCode, resolver *tssource.Resolver, file *source.File) *run {
	m, library := models.NewMachine(req.Files, node.Host{})
	r := &run{
		Recorder: testcalls.Recorder{Request: req, Engine: m.Engine, Test: &testcalls.Test{}},
		m:        m, file: file, server: server, root: &group{},
		registered: map[value.Value]value.Value{}, dispatchers: map[value.Value]bool{}, standIns: map[string]value.Value{},
	}
	r.collecting, m.Resolver, m.OnApply, m.ReplaceModule = r.root, resolver, r.onApply, discover.BundleStub
	r.installFrameworks(library)
	r.installLibraries()
	r.installMockedModules()
	return r
}

func (r *run) installFrameworks(library *builtin.Library) {
	api := r.frameworkAPI()
	for name, v := range api {
		library.Define(name, v)
	}
	provide := func(v value.Value) interp.Package {
		return func(*interp.Machine, interp.Import) value.Value { return v }
	}
	for _, name := range []string{"vitest", "@jest/globals", "mocha", "bun:test"} {
		r.m.Packages[name] = provide(interp.NewNamespace(name, api))
	}
	r.m.Packages["test"] = provide(&interp.Namespace{Name: "node:test", Members: api, Call: api["test"]})
	r.m.Packages["sinon"] = provide(r.sinon())
	for _, name := range []string{"chai", "assert", "expect"} {
		r.m.Packages[name] = provide(assertion{})
	}
}

// load runs the file, and then its tests.
func (r *run) load() {
	m := r.m
	mod := m.Load(r.file.Path)
	whole := &testcalls.Test{Code: mod.Span()}
	for _, unknown := range []*value.Unknown{mod.Failure, mod.CutShort} {
		if unknown != nil {
			r.unfinished = append(r.unfinished, testcalls.Unfinished{Test: whole, Cause: unknown})
		}
	}
	r.runGroup(r.root, nil)
	for _, skip := range m.Skipped() {
		if slices.ContainsFunc(skip.Code[:min(len(skip.Code), 1)], r.IsTestCode) && skip.Mentions(protocolWords()...) {
			r.unfinished = append(r.unfinished, testcalls.Unfinished{Test: whole, Cause: skip.Cause})
		}
	}
}
