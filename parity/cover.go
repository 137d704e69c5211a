package parity

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"audit/extract"
	"audit/internal/jsontree"
	"audit/internal/parallel"
	"audit/internal/schema"
	"audit/internal/spell"
	"audit/internal/suite"
	"audit/rules"
)

// CoverOptions are the settings under `params` in .auditrc.yaml.
type CoverOptions struct {
	// Discriminator and Tools are as in Options.
	Discriminator string
	Tools         []string
	// Envelope is an argument whose keys count as top-level ones.
	Envelope string
	// Strict makes undeclared parameters errors, and OptionalStrict untested optional ones.
	Strict, OptionalStrict bool
	// Deep also reports nested properties and enum members that no case uses.
	Deep bool

	// Reports, if set, selects live mode: the evidence is then the newest run
	// reports in its folder ReportsFolder.
	Reports       fs.FS
	ReportsFolder string
	// FakeSuccess, if not nil, replaces the words that mark a success as fake.
	FakeSuccess []string
}

// Cover reports what of a surface the suites leave untested, and what they send
// that it does not declare. It also lints the cases. The error is that of a run report.
func Cover(surface *extract.Surface, suites *extract.Suites, options CoverOptions) ([]rules.Finding, *Coverage, error) {
	scope := Options{Discriminator: options.Discriminator, Tools: options.Tools}.withDefaults()
	options.Discriminator = scope.Discriminator
	c := &cover{CoverOptions: options, surface: surface, inputs: map[string]*schema.Schema{}, findings: slices.Clone(suites.Findings)}
	for _, tool := range surface.Tools {
		c.inputs[tool.Name] = schema.Input(tool.Definition)
	}
	c.report(scope.ofReading(surface)...)
	for _, s := range suites.List {
		c.readSuite(s)
	}
	c.evidence = c.written
	if options.Reports != nil {
		if err := c.readReports(suites.List); err != nil {
			return nil, nil, err
		}
	}
	c.unknownTools()
	coverage := c.count(scope, suites.List)
	findings := slices.DeleteFunc(c.findings, func(f rules.Finding) bool { return f.Tool != "" && !scope.includes(f.Tool) })
	rules.Sort(findings)
	return findings, coverage, nil
}

// A cover is the state of one run of Cover.
type cover struct {
	CoverOptions
	surface  *extract.Surface
	inputs   map[string]*schema.Schema
	findings []rules.Finding
	hints    spell.Budget

	// written holds the suites' calls. The evidence is those, or the reports' calls.
	written, evidence []*call
	live              *liveTally
}

func (c *cover) report(findings ...rules.Finding) { c.findings = append(c.findings, findings...) }

func (c *cover) readSuite(s *suite.Suite) {
	calls := make([]*call, len(s.Cases))
	for i, testCase := range s.Cases {
		calls[i] = newCall(s, testCase.Node, c.CoverOptions)
		calls[i].expectsSuccess = testCase.Expected.Intent == suite.Success
		c.unresolvedCall(calls[i])
		c.lintCase(testCase, calls[i])
	}
	c.lintCaptures(s, calls)
	if c.Reports == nil {
		c.conditionalCases(s, calls)
	}
	if s.Gap != nil {
		// The unread cases stand in as one call of which nothing is known.
		rest := newCall(s, &jsontree.Node{At: s.Gap.At, Gap: s.Gap}, c.CoverOptions)
		rest.isStandIn = true
		c.report(rest.finding("extract/unresolved", s.Name, s.Gap.At, fmt.Sprintf("cannot tell all the cases of suite %q: %s", s.Name, s.Gap.Reason)))
		calls = append(calls, rest)
	}
	c.written = append(c.written, calls...)
}

// conditionalCases says so when a suite's coverage rests on cases that may not run.
func (c *cover) conditionalCases(s *suite.Suite, calls []*call) {
	conditional := slices.DeleteFunc(slices.Clone(calls), func(call *call) bool {
		return !call.conditional && !slices.ContainsFunc(call.parameters, func(p jsontree.Member) bool { return p.Value.Conditional })
	})
	if len(conditional) > 0 {
		c.report(rules.New("params/conditional-case", s.Name, conditional[0].at.Or(s.At).Position(),
			fmt.Sprintf("suite %q has %s that may not run, or not with every argument, and still counts them; --live counts only what ran",
				s.Name, spell.Count(len(conditional), "case"))))
	}
}

func (c *cover) unresolvedCall(call *call) {
	what, gap := "tool", call.toolGap
	if input := c.inputs[call.tool.Str()]; gap == nil && call.actionGap != call.parametersGap && (input == nil || input.Actions(c.Discriminator) != nil) {
		what, gap = "action", call.actionGap
	}
	if gap == nil {
		what, gap = "argument keys", call.parametersGap
	}
	if gap == nil {
		return
	}
	finding := call.finding("extract/unresolved", call.subject(c.Discriminator), gap.At, fmt.Sprintf("cannot tell the %s of %s: %s", what, call.title(), gap.Reason))
	if at := call.at.Position(); at.File != finding.File || at.Line != finding.Line {
		finding.Related = []rules.Related{{Position: at, Message: "the case is here"}}
	}
	c.report(finding)
}

// unknownTools reports each name that cases use and no tool has, at its first use.
func (c *cover) unknownTools() {
	reported, tools := map[string]bool{}, c.surface.Names()
	calls := c.written
	if c.live != nil {
		calls = slices.Concat(calls, c.evidence)
	}
	for _, call := range calls {
		name := call.tool.Str()
		switch {
		case call.toolGap != nil || c.inputs[name] != nil || reported[name] || name != "" && c.surface.Partial:
			continue
		case name == "":
			c.report(call.finding("params/tool-unknown", call.suite.Name, call.at, call.title()+" names no tool; give it a `toolName`"))
			continue
		}
		reported[name] = true
		finding := rules.New("params/tool-unknown", name, call.tool.At.Position(), fmt.Sprintf("%s has no tool %q", c.surface.Name, name))
		finding.Tool = name
		finding.Related = []rules.Related{{Position: c.surface.At, Message: c.listedHere(c.surface.Name+" lists its tools", name, tools)}}
		c.report(finding)
	}
}

// listedHere words the pointer to a list that lacks a name.
func (c *cover) listedHere(list, name string, names []string) string {
	if twin := c.hints.Nearest(name, names); twin != "" {
		return fmt.Sprintf("%s here; it has %q", list, twin)
	}
	return list + " here"
}

func (c *cover) count(scope Options, suites []*suite.Suite) *Coverage {
	written, evidence := byTool(c.written), byTool(c.evidence)
	doubtful := slices.DeleteFunc(evidence[""], func(call *call) bool { return call.toolGap == nil })
	tools := slices.DeleteFunc(slices.Clone(c.surface.Tools), func(tool *extract.Tool) bool { return !scope.includes(tool.Name) })
	slices.SortFunc(tools, func(a, b *extract.Tool) int { return cmp.Compare(a.Name, b.Name) })
	byEach, _ := parallel.Map(tools, func(tool *extract.Tool) (*toolCover, error) {
		// Each tool gathers findings of its own, so that they can be counted side by side.
		t := &toolCover{cover: *c, tool: tool, input: c.inputs[tool.Name], written: written[tool.Name], calls: evidence[tool.Name], doubtful: doubtful}
		t.findings = nil
		t.count()
		return t, nil
	})
	coverage := &Coverage{Tools: make([]ToolCoverage, len(tools))}
	for i, t := range byEach {
		coverage.Tools[i] = t.result
		coverage.Totals.add(t.result)
		c.report(t.findings...)
	}
	counted := slices.DeleteFunc(slices.Clone(c.written), func(call *call) bool { return call.isStandIn || !scope.includes(call.tool.Str()) })
	coverage.Totals.TestSuites, coverage.Totals.StaticTestCases = len(suites), len(counted)
	if len(scope.Tools) > 0 {
		coverage.Totals.TestSuites = len(suitesOf(counted))
	}
	if c.live != nil {
		c.live.total(&coverage.Totals, scope)
	}
	return coverage
}

func byTool(calls []*call) map[string][]*call {
	grouped := map[string][]*call{}
	for _, call := range calls {
		grouped[call.tool.Str()] = append(grouped[call.tool.Str()], call)
	}
	return grouped
}

// suitesOf returns the suites of some calls, from that with the most of them down.
func suitesOf(calls []*call) []*suite.Suite {
	var suites []*suite.Suite
	counts := map[*suite.Suite]int{}
	for _, call := range calls {
		if counts[call.suite]++; counts[call.suite] == 1 {
			suites = append(suites, call.suite)
		}
	}
	slices.SortStableFunc(suites, func(a, b *suite.Suite) int { return counts[b] - counts[a] })
	return suites
}
