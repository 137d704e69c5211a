package extract

import (
	"maps"
	"path"
	"slices"
	"strings"

	"audit/extract/internal/testcalls"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/lang"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/internal/suite"
	"audit/rules"
)

// readTests gives each test file that reaches a tool as a suite.
func readTests(files *source.Set, spec SuiteSpec) (*Suites, error) {
	if spec.Surface == nil {
		return nil, fault.At(spec.TestPlace(0), "tests are known by the tools that they call; give SuiteSpec.Surface")
	}
	paths, err := files.Select(spec.Tests, spec.Exclude, spec.TestPlace)
	if err != nil {
		return nil, err
	}
	// Handlers are known by their place in a file, so they must come from the set that the tests import from.
	if from := spec.Surface.request.Files; from != nil && from != files {
		if spec.Surface, err = Read(files, spec.Surface.spec); err != nil {
			return nil, err
		}
	}
	var suites []*suite.Suite
	var unread []string
	byLanguage := groupByLanguage(paths)
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		findCalls := frontEndOf(language).tests
		if findCalls == nil {
			unread = append(unread, byLanguage[language]...)
			continue
		}
		request := testRequest(files, spec.Surface, language)
		request.Paths = byLanguage[language]
		byFile, err := findCalls(request)
		if err != nil {
			return nil, err
		}
		for i, calls := range byFile {
			if len(calls) > 0 {
				suites = append(suites, testSuite(request.Paths[i], calls))
			}
		}
	}
	if len(suites) == 0 {
		return nil, fault.At(spec.TestPlace(0), "no test in %s calls a tool of %s, so %w. %s",
			spell.Count(len(paths), "file"), spec.Surface.Name, suite.ErrNoCalls, suite.WhatCountsAsACall)
	}
	slices.SortFunc(suites, func(a, b *suite.Suite) int { return strings.Compare(a.Path, b.Path) })
	return &Suites{List: suites, Findings: unreadTests(unread)}, nil
}

// unreadTests names the first test file of each language that has no front end.
func unreadTests(paths []string) (findings []rules.Finding) {
	named := map[*lang.Language]bool{}
	for _, name := range paths {
		if language := lang.Of(name); language != nil && lang.IsTest(path.Base(name)) && !named[language] {
			named[language] = true
			finding := rules.New("extract/unresolved", name, rules.Position{File: name, Line: 1, Column: 1},
				"tests in this language are not read, so they cover nothing; leave them out with `exclude`")
			finding.Severity = rules.Note
			findings = append(findings, finding)
		}
	}
	return findings
}

func testRequest(files *source.Set, surface *Surface, language string) testcalls.Request {
	request := testcalls.Request{Files: files, Parameters: map[string][]string{}}
	if lang.FamilyOf(surface.spec.Language) == language {
		request.Surface, request.Functions = surface.request, surface.functions
	}
	for _, tool := range surface.Tools {
		request.Parameters[tool.Name] = append([]string{}, schema.Input(tool.Definition).Properties().Names()...)
		request.Declaring = append(request.Declaring, tool.At.File)
	}
	return request
}

func testSuite(file string, calls []testcalls.Call) *suite.Suite {
	s := &suite.Suite{Name: path.Base(file), Path: file, At: calls[0].At, IsTestFile: true}
	for _, call := range calls {
		intent := suite.Success
		if call.Test.ExpectsFailure() {
			intent = suite.Error
		}
		node := &jsontree.Node{Kind: jsontree.Object, At: call.At, Conditional: call.Conditional}
		node.Set("scenario", jsontree.NewString(call.Test.Title, call.At))
		node.Set("toolName", call.Tool)
		node.Set("expected", jsontree.NewString(string(intent), call.At))
		if call.Arguments != nil {
			node.Set("arguments", call.Arguments)
		}
		s.Cases = append(s.Cases, suite.NewCase(node))
	}
	return s
}
