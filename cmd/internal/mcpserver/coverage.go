package mcpserver

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"audit/cmd/internal/project"
	"audit/internal/gate"
	"audit/internal/source"
	"audit/parity"
	"audit/rules"
)

type coverageInput struct {
	Target    string   `json:"target,omitempty" jsonschema:"A tool's name; or a file or folder, for the tools that are declared or tested there."`
	Threshold *float64 `json:"threshold,omitempty" jsonschema:"The percentage that must be covered. The default is 100."`
	paging
}

type coverageAnswer struct {
	Passed     bool    `json:"passed" jsonschema:"True when the percentage reaches the threshold, and nothing is unresolved."`
	Percent    float64 `json:"percent" jsonschema:"The covered share of the three counts together, rounded down."`
	Threshold  float64 `json:"threshold"`
	Actions    share   `json:"actions"`
	Parameters share   `json:"optionalParameters"`
	PlainTools share   `json:"toolsWithoutActions"`
	Unresolved int     `json:"unresolved" jsonschema:"How many parts could not be read. run_audit shows them."`
	Gaps       []gap   `json:"gaps" jsonschema:"What no case covers: tools and actions first."`
	Page       page    `json:"page"`
}

type share struct {
	Covered int `json:"covered"`
	Total   int `json:"total"`
}

func (s *share) add(covered, total int) { s.Covered, s.Total = s.Covered+covered, s.Total+total }

type gap struct {
	Tool string `json:"tool"`
	Kind string `json:"kind" jsonschema:"tool, action or parameter"`
	Name string `json:"name"`
	// The position is where it is declared.
	rules.Position
	Suite    string `json:"suite" jsonschema:"The file where a case belongs."`
	NewSuite bool   `json:"newSuite,omitempty" jsonschema:"True when that file has yet to be written."`
}

func analyzeCoverage(c *call, in coverageInput) (answer coverageAnswer, err error) {
	if err := c.findTests(); err != nil {
		return answer, err
	}
	t, err := c.target(in.Target)
	if err != nil {
		return answer, err
	}
	tools, err := c.toolsOf(t)
	if err != nil {
		return answer, err
	}
	check, err := c.Params(project.ParamsOptions{Tools: tools})
	if err != nil {
		return answer, err
	}
	declared := map[string]rules.Position{}
	for _, f := range check.Findings {
		if gate.IsUnresolved(f) {
			answer.Unresolved++
		} else if strings.HasSuffix(f.Rule, "-untested") {
			declared[f.Subject] = f.Position
		}
	}
	for _, tool := range check.Coverage.(project.CoverageBlock).Tools {
		answer.count(c, tool, declared)
	}
	var all share
	for _, part := range []share{answer.Actions, answer.Parameters, answer.PlainTools} {
		all.add(part.Covered, part.Total)
	}
	exact := 100 * float64(all.Covered) / float64(max(all.Total, 1))
	answer.Percent, answer.Threshold = math.Floor(exact*10)/10, *cmp.Or(in.Threshold, new(100.0))
	answer.Passed = exact >= answer.Threshold && answer.Unresolved == 0
	kinds := []string{"tool", "action", "parameter"}
	slices.SortStableFunc(answer.Gaps, func(a, b gap) int { return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind) })
	answer.Gaps, answer.Page = paginate(answer.Gaps, in.paging, usualPage)
	return answer, nil
}

func (a *coverageAnswer) count(c *call, tool parity.ToolCoverage, declared map[string]rules.Position) {
	home := cmp.Or(tool.Suite, newSuiteFile(slices.Concat(c.Config.Params.Suites, c.Config.Params.Tests)[0], tool.Tool))
	addGap := func(kind, name, subject string) {
		a.Gaps = append(a.Gaps, gap{tool.Tool, kind, name, declared[subject], home, tool.Suite == "" && !c.exists(home)})
	}
	a.Actions.add(tool.TestedActions-len(tool.ExtraActions), tool.DeclaredActions)
	a.Parameters.add(tool.CoveredOptionalParameters, tool.OptionalParameters)
	if _, untested := declared[tool.Tool]; untested {
		a.PlainTools.add(0, 1)
		addGap("tool", tool.Tool, tool.Tool)
	} else if tool.DeclaredActions == 0 {
		a.PlainTools.add(min(tool.StaticTestCases, 1), 1)
	}
	for _, name := range tool.MissingActions {
		addGap("action", name, tool.Tool+"."+c.Config.Discriminator+"="+name)
	}
	for _, name := range tool.MissingOptionalParameters {
		addGap("parameter", name, tool.Tool+"."+name)
	}
}

// newSuiteFile makes a path for a tool's first suite that a glob of suites would match.
func newSuiteFile(glob, tool string) string {
	path := strings.ReplaceAll(source.Clean(glob), "**/", "")
	for {
		before, rest, opened := strings.Cut(path, "{")
		choices, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			break
		}
		first, _, _ := strings.Cut(choices, ",")
		path = before + first + after
	}
	path = strings.TrimSuffix(strings.TrimSuffix(path, "**"), "/")
	if name := path[strings.LastIndex(path, "/")+1:]; !strings.Contains(name, ".") {
		path = strings.TrimSuffix(path, "/*") + "/*.yaml"
	}
	return strings.ReplaceAll(path, "*", tool)
}

// toolsOf returns the tools that a target stands for, or none for all.
func (c *call) toolsOf(t target) ([]string, error) {
	settings := c.Config.Params
	switch {
	case t.tool != "":
		return []string{t.tool}, nil
	case t.path == "" || settings == nil || settings.Surface == "":
		return nil, nil
	}
	surface, err := c.Surface(settings.Surface)
	if err != nil {
		return nil, err
	}
	suites, err := c.Cases()
	if err != nil {
		return nil, err
	}
	var tested, tools []string
	for _, s := range suites.List {
		if isUnder(t.path, s.Path) {
			tested = append(tested, describeSuite(s).Tools...)
		}
	}
	for _, tool := range surface.Tools {
		if isUnder(t.path, tool.At.File) || slices.Contains(tested, tool.Name) {
			tools = append(tools, tool.Name)
		}
	}
	if len(tools) == 0 {
		return nil, problem(codeBadArguments, "Pass a tool's name, or leave out `target`.", "no tool of %s is declared or tested in %s", surface.Name, t.path)
	}
	return tools, nil
}
