package project

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"audit/cmd/internal/setup/detect"
	"audit/extract"
	"audit/internal/config"
	"audit/internal/lang"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/internal/suite"
)

// FoundTests are the ordinary tests of a surface.
type FoundTests struct {
	// Globs name the files that call its tools, and their future neighbours. Exclude lists those of them that test another server.
	Globs, Exclude []string
	Suites         []*suite.Suite

	// read holds each file that was evaluated, with its suite, or nil if it calls no tool.
	read map[string]*suite.Suite
}

// FindTests looks for the tests that call a surface's tools: in its own package, or else anywhere.
func (p *Project) FindTests(surface *extract.Surface) (found FoundTests, err error) {
	if len(surface.Tools) == 0 {
		return found, nil
	}
	all, _ := p.Files.Paths()
	all = slices.DeleteFunc(detect.OwnFiles(p.Files, ".", all), func(name string) bool {
		return !isTestFile(name) || source.MatchAny(p.Config.Exclude, name)
	})
	found.read = map[string]*suite.Suite{}
	own := p.packageAround(path.Dir(surface.Tools[0].At.File))
	for _, folder := range slices.Compact([]string{own, "."}) {
		var candidates, foreign []string
		for _, name := range all {
			if folder == "." || strings.HasPrefix(name, folder+"/") {
				candidates = append(candidates, name)
			}
		}
		suites, err := p.readTests(surface, candidates, found.read)
		if err != nil {
			return found, err
		}
		for _, s := range suites {
			if slices.ContainsFunc(s.Cases, func(c *suite.Case) bool { return surface.Tool(c.Tool) != nil }) {
				found.Suites = append(found.Suites, s)
			} else if p.packageAround(path.Dir(s.Path)) != own {
				foreign = append(foreign, s.Path)
			}
		}
		for _, s := range found.Suites {
			if glob := testGlob(folder, s.Path); !source.MatchAny(found.Globs, s.Path) {
				found.Globs = append(found.Globs, glob)
			}
		}
		for _, name := range foreign {
			if source.MatchAny(found.Globs, name) {
				found.Exclude = append(found.Exclude, detect.Escape(name))
			}
		}
		if len(found.Suites) > 0 {
			break
		}
	}
	return found, nil
}

// readTests returns the suites of some files. It evaluates only those that are not yet in read, and adds them.
func (p *Project) readTests(surface *extract.Surface, paths []string, read map[string]*suite.Suite) (suites []*suite.Suite, err error) {
	var unread []string
	for _, name := range paths {
		if _, isRead := read[name]; !isRead {
			unread, read[name] = append(unread, detect.Escape(name)), nil
		}
	}
	if len(unread) > 0 {
		fresh, err := extract.ReadSuites(p.Files, extract.SuiteSpec{Tests: unread, Surface: surface})
		if err == nil {
			for _, s := range fresh.List {
				read[s.Path] = s
			}
		} else if !errors.Is(err, suite.ErrNoCalls) {
			return nil, err
		}
	}
	for _, name := range slices.Sorted(slices.Values(paths)) {
		if read[name] != nil {
			suites = append(suites, read[name])
		}
	}
	return suites, nil
}

// foundCases is Cases for settings that come from a search, which has evaluated most of the tests.
func (p *Project) foundCases(surface *extract.Surface, exclude []string) (*extract.Suites, error) {
	paths, err := p.Files.Select(p.foundTests.Globs, exclude, p.Config.Params.ItemsAt("tests"))
	if err != nil {
		return nil, err
	}
	suites, err := p.readTests(surface, paths, maps.Clone(p.foundTests.read))
	return &extract.Suites{List: suites}, err
}

// isTestFile reports whether a framework would run a file. Python's are known by their names, a script's also by their folder.
func isTestFile(name string) bool {
	if lang.Of(name) == lang.Python {
		return lang.IsTest(path.Base(name)) && path.Base(name) != "conftest.py"
	}
	return lang.IsScript(name) && lang.IsTest(name) && !strings.HasSuffix(name, ".d.ts")
}

// testGlob returns a glob for the files that are named as a test file is, in the same top folder of its package.
func testGlob(folder, name string) string {
	base, extension := path.Base(name), path.Ext(name)
	pattern := "*" + extension
	if inner := path.Ext(strings.TrimSuffix(base, extension)); inner == ".test" || inner == ".spec" {
		pattern = "*" + inner + extension
	} else if strings.HasPrefix(base, "test_") {
		pattern = "test_" + pattern
	} else if strings.HasSuffix(base, "_test"+extension) {
		pattern = "*_test" + extension
	}
	top, _, isNested := strings.Cut(strings.TrimPrefix(name, folder+"/"), "/")
	if !isNested {
		return path.Join(detect.Escape(folder), pattern)
	}
	return path.Join(detect.Escape(path.Join(folder, top)), "**", pattern)
}

// WithFoundTests returns the project as if its config had `params`, for the one of some surfaces that tests call.
func (p *Project) WithFoundTests(names []string) (*Project, error) {
	tested := map[string]FoundTests{}
	for _, name := range names {
		surface, err := p.Surface(name)
		if err != nil {
			return nil, err
		}
		found, err := p.FindTests(surface)
		if err != nil {
			return nil, err
		}
		// Of the two sides of one server, the tests are those of the first.
		isSame := func(other FoundTests) bool { return slices.Equal(other.Globs, found.Globs) }
		if len(found.Suites) > 0 && !slices.ContainsFunc(slices.Collect(maps.Values(tested)), isSame) {
			tested[name] = found
		}
	}
	names = slices.Sorted(maps.Keys(tested))
	switch len(names) {
	case 0:
		return nil, fmt.Errorf("found no test that calls a tool. %s. For suites, %w", suite.WhatCountsAsACall, p.Config.Lacks("params", paramsExample))
	case 1:
	default:
		return nil, fmt.Errorf("tests call the tools of %s; name one, as in `audit params %s`", spell.List(names, 10), names[0])
	}
	settings, found := *p.Config, tested[names[0]]
	settings.Params = &config.Params{Surface: names[0], Tests: found.Globs, Exclude: found.Exclude, Reports: config.DefaultReports}
	extended := New(p.Location, &settings, p.Files)
	extended.foundTests = &found
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.Copy(extended.surfaces, p.surfaces)
	return extended, nil
}
