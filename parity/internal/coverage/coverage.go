// Package coverage finds what of a surface its test cases leave untested, and
// what is wrong with the cases.
package coverage

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"audit/extract"
	"audit/internal/jsontree"
	"audit/internal/parallel"
	"audit/internal/schema"
	"audit/internal/spell"
	"audit/internal/suite"
	"audit/rules"
)

// Options are those of parity.CoverOptions, with the defaults filled in.
type Options struct {
	Discriminator          string
	Tools                  []string
	Envelope               string
	Strict, OptionalStrict bool
	Deep                   bool
	Reports                fs.FS
	ReportsFolder          string
	FakeSuccess            []string
}

func (o Options) includes(tool string) bool {
	return len(o.Tools) == 0 || slices.Contains(o.Tools, tool)
}

// Measure compares a surface with the suites that test it. The error is that of a run report.
func Measure(surface *extract.Surface, suites []*suite.Suite, options Options) (*Result, error) {
	c := &cover{Options: options, surface: surface, inputs: map[string]*schema.Schema{}}
	for _, tool := range surface.Tools {
		c.inputs[tool.Name] = schema.Input(tool.Definition)
	}
	for _, s := range suites {
		c.readSuite(s)
	}
	c.evidence = c.written
	if options.Reports != nil {
		if err := c.readReports(suites); err != nil {
			return nil, err
		}
	}
	c.unknownTools()
	return c.count(suites), nil
}

// A cover is the state of one run of Measure.
type cover struct {
	Options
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
		calls[i] = newCall(s, testCase.Node, c.Options)
		calls[i].expectsSuccess = testCase.Expected.Intent == suite.Success
		c.unresolvedCall(calls[i])
		if !s.IsTestFile {
			c.lintCase(testCase, calls[i])
		}
	}
	if !s.IsTestFile {
		c.lintCaptures(s, calls)
	}
	if c.Reports == nil {
		c.conditionalCases(s, calls)
	}
	if s.Unknown != nil {
		// The unread cases stand in as one call of which nothing is known.
		rest := newCall(s, &jsontree.Node{At: s.Unknown.At, Unknown: s.Unknown}, c.Options)
		rest.isUnread = true
		c.report(rest.finding("extract/unresolved", s.Name, s.Unknown.At, fmt.Sprintf("cannot tell all the cases of suite %q: %s", s.Name, s.Unknown.Reason)))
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
		message := fmt.Sprintf("%s has %s that may not run, or not with every argument; they still count as coverage",
			describe(s), spell.Count(len(conditional), "case"))
		if !s.IsTestFile {
			message += ", but --live counts only what ran"
		}
		c.report(rules.New("params/conditional-case", s.Name, conditional[0].at.Or(s.At).Position(), message))
	}
}

func describe(s *suite.Suite) string {
	if s.IsTestFile {
		return s.Name
	}
	return fmt.Sprintf("suite %q", s.Name)
}

func (c *cover) unresolvedCall(call *call) {
	what, unknown := "tool", call.toolUnknown
	if input := c.inputs[call.tool.Str()]; unknown == nil && call.actionUnknown != call.parametersUnknown &&
		(input == nil || input.Actions(c.Discriminator) != nil) {
		what, unknown = "action", call.actionUnknown
	}
	if unknown == nil {
		what, unknown = "argument keys", call.parametersUnknown
	}
	if unknown == nil {
		return
	}
	finding := call.finding("extract/unresolved", call.subject(c.Discriminator), unknown.At,
		fmt.Sprintf("cannot tell the %s of %s: %s", what, call.title(), unknown.Reason))
	if at := call.at.Position(); at.File != finding.File || at.Line != finding.Line {
		finding.Related = []rules.Related{{Position: at, Message: "the case is here"}}
		if call.suite.IsTestFile { // the cause may lie far away, in the server's code
			finding.Position, finding.Related[0] = at, rules.Related{Position: finding.Position, Message: "the cause is here"}
		}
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
		case call.toolUnknown != nil || call.isWrongOnPurpose() || c.inputs[name] != nil || reported[name] || name != "" && c.surface.Partial:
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
	if near := c.hints.Nearest(name, names); near != "" {
		return fmt.Sprintf("%s here; it has %q", list, near)
	}
	return list + " here"
}

func (c *cover) count(suites []*suite.Suite) *Result {
	written, evidence := byTool(c.written), byTool(c.evidence)
	ofUnknownTool := slices.DeleteFunc(evidence[""], func(call *call) bool { return call.toolUnknown == nil })
	tools := slices.DeleteFunc(slices.Clone(c.surface.Tools), func(tool *extract.Tool) bool { return !c.includes(tool.Name) })
	slices.SortFunc(tools, func(a, b *extract.Tool) int { return cmp.Compare(a.Name, b.Name) })
	byEach, _ := parallel.Map(tools, func(tool *extract.Tool) (*toolCover, error) {
		// Each tool gathers findings of its own, so that they can be counted side by side.
		t := &toolCover{cover: *c, tool: tool, input: c.inputs[tool.Name], written: written[tool.Name], calls: evidence[tool.Name], ofUnknownTool: ofUnknownTool}
		t.findings, t.home = nil, nearestTestFile(suites, tool)
		t.count()
		return t, nil
	})
	result := &Result{Findings: c.findings}
	for _, t := range byEach {
		result.Tools = append(result.Tools, t.result)
		result.Findings = append(result.Findings, t.findings...)
	}
	counted := slices.DeleteFunc(slices.Clone(c.written), func(call *call) bool { return call.isUnread || !c.includes(call.tool.Str()) })
	result.Suites, result.Cases = len(suites), len(counted)
	for _, call := range counted {
		if call.isWrongOnPurpose() {
			result.UnlintedCases++
		}
	}
	if len(c.Tools) > 0 {
		result.Suites = len(suitesOf(counted))
	}
	if c.live != nil {
		result.Runs = c.live.total(c.includes)
	}
	return result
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

// nearestTestFile returns the file of ordinary tests where a tool's first case belongs: one that is named
// for the tool's own file, or else the one with the most cases. It is nil if there are only suites.
func nearestTestFile(suites []*suite.Suite, tool *extract.Tool) (nearest *suite.Suite) {
	stem, _, _ := strings.Cut(path.Base(tool.At.File), ".")
	for _, s := range suites {
		own, _, _ := strings.Cut(strings.TrimPrefix(s.Name, "test_"), ".")
		switch {
		case !s.IsTestFile:
		case own == stem:
			return s
		case nearest == nil || len(s.Cases) > len(nearest.Cases):
			nearest = s
		}
	}
	return nearest
}
