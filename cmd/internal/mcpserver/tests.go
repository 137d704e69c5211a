package mcpserver

import (
	"context"
	"io"
	"slices"
	"strings"

	"audit/cmd/internal/project"
	"audit/internal/checkrun"
	"audit/internal/suite"
	"audit/rules"
)

type testsInput struct {
	Directory string `json:"directory,omitempty" jsonschema:"Only the suites in this folder."`
	paging
}

type testsAnswer struct {
	Suites []suiteEntry `json:"suites"`
	Cases  int          `json:"cases" jsonschema:"The number of cases on all pages."`
	Page   page         `json:"page"`
}

type suiteEntry struct {
	Name    string   `json:"name"`
	File    string   `json:"file"`
	Cases   int      `json:"cases"`
	Tools   []string `json:"tools"`
	Partial bool     `json:"partial,omitempty" jsonschema:"True when some cases, or their tools, could not be read."`
}

func listTests(c *call, in testsInput) (answer testsAnswer, err error) {
	directory, err := c.path(in.Directory)
	if err != nil {
		return answer, err
	}
	if err := c.findTests(); err != nil {
		return answer, err
	}
	suites, err := c.Cases()
	if err != nil {
		return answer, err
	}
	for _, s := range suites.List {
		if isUnder(directory, s.Path) {
			answer.Suites, answer.Cases = append(answer.Suites, describeSuite(s)), answer.Cases+len(s.Cases)
		}
	}
	if len(answer.Suites) == 0 {
		return answer, problem(codeBadArguments, "Call list_tests without `directory` to see where the suites are.",
			"none of the configured suites is in %s", in.Directory)
	}
	answer.Suites, answer.Page = paginate(answer.Suites, in.paging, usualPage)
	return answer, nil
}

func describeSuite(s *suite.Suite) suiteEntry {
	entry := suiteEntry{Name: s.Name, File: s.Path, Cases: len(s.Cases), Tools: []string{}, Partial: s.Unknown != nil}
	for _, c := range s.Cases {
		if c.Tool == "" {
			entry.Partial = true
		} else if !slices.Contains(entry.Tools, c.Tool) {
			entry.Tools = append(entry.Tools, c.Tool)
		}
	}
	slices.Sort(entry.Tools)
	return entry
}

type runInput struct {
	Target string `json:"target" jsonschema:"A suite's name or file, or a folder of suites. It cannot be the project's root."`
	Format string `json:"format,omitempty" jsonschema:"auto gives findings only when something fails; summary never does; detailed always does."`
}

type runAnswer struct {
	verdict
	Reports string `json:"reports" jsonschema:"The folder of the run reports, which hold every result."`
}

// runTests works in the call's own goroutine: even after a timeout it must wait for the teardown, and stop the server.
func (s *server) runTests(ctx context.Context, in runInput) (answer runAnswer, err error) {
	c, err := s.open()
	if err != nil {
		return answer, err
	}
	defer c.Close()
	name, err := c.suiteTarget(in.Target)
	if err != nil {
		return answer, err
	}
	ctx, stop := s.limit(ctx, c.settings.RunTimeout, "run-timeout")
	defer stop()
	var warnings []string
	r, err := c.Judge(func(p *project.Project) ([]checkrun.Check, error) {
		return p.Run(ctx, project.RunOptions{
			Suites: []string{name}, Timeouts: project.Timeouts{Preferred: s.Preferences.Timeout},
			Progress: io.Discard, Warn: func(warning string) { warnings = append(warnings, warning) },
		})
	}, project.Gate{FailOn: rules.Error})
	if ctx.Err() != nil {
		return answer, ended(ctx)
	}
	if err != nil {
		return answer, err
	}
	r.Remarks = append(r.Remarks, warnings...)
	answer = runAnswer{newVerdict(r, c.format(in.Format), paging{}), c.ReportsFolder()}
	// To ask for the next page would be to run the suites again.
	answer.Page.NextOffset = nil
	return answer, nil
}

// suiteTarget refuses what would run every suite.
func (c *call) suiteTarget(given string) (string, error) {
	const next = "Name one suite or one folder of suites; list_tests gives them."
	path, err := c.path(given)
	switch {
	case err != nil:
		return "", err
	case strings.TrimSpace(given) == "":
		return "", problem(codeBadArguments, next, "`target` is empty")
	case path == ".":
		return "", problem(codeBadArguments, next, "`target` is the project's root, and suites change things")
	case c.exists(path):
		return path, nil
	case strings.ContainsAny(given, "*?{["):
		return "", problem(codeBadArguments, next, "`target` cannot be a glob")
	}
	return given, nil
}
