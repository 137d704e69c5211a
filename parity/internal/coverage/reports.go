package coverage

import (
	"cmp"
	"fmt"
	"slices"

	"audit/internal/jsontree"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/internal/suite"
	"audit/rules"
)

// A liveTally counts what the run reports lack or got wrong.
type liveTally struct {
	missing []string
	// The counts are by tool.
	failed, handled map[string]int
}

// readReports makes the newest run reports the evidence.
func (c *cover) readReports(suites []*suite.Suite) error {
	var names []string
	first := map[string]*suite.Suite{}
	for _, s := range suites {
		if first[s.Name] == nil {
			first[s.Name], names = s, append(names, s.Name)
		}
	}
	reports, err := suite.LatestReports(source.Wrap(c.Reports), c.ReportsFolder, names)
	if err != nil {
		return err
	}
	c.live, c.evidence = &liveTally{failed: map[string]int{}, handled: map[string]int{}}, nil
	written := map[callKey][]*call{}
	for _, call := range c.written {
		written[call.key()] = append(written[call.key()], call)
	}
	ran := map[*call]bool{}
	for _, name := range names {
		if reports[name] == nil {
			c.live.missing = append(c.live.missing, name)
			c.report(rules.New("params/report-missing", name, first[name].At.Position(),
				fmt.Sprintf("suite %q has no run report in %s; run it, or pass --static", name, c.ReportsFolder)))
			continue
		}
		for _, result := range reports[name].Results {
			run := newCall(first[name], result.Node, c.Options)
			cases := run.casesAmong(written)
			for _, testCase := range cases {
				ran[testCase] = true
			}
			c.classifyResult(result, run, cases)
		}
		c.staleReport(name, reports[name], ran)
	}
	return nil
}

// classifyResult decides what one result proves. The cases are those that it may be a run of.
func (c *cover) classifyResult(result suite.Result, call *call, cases []*call) {
	is := func(flag *bool, want bool) bool { return flag != nil && *flag == want }
	refused := is(result.ResponseSuccess, false) || is(result.ResponseIsError, true)
	rule, complaint := "params/case-failed", ""
	switch {
	case result.Status != suite.Passed:
		complaint = fmt.Sprintf("has the status %q in the newest run", result.Status)
		if result.Detail != "" {
			complaint += ": " + spell.Brief(result.Detail)
		}
	case refused:
		c.live.handled[call.tool.Str()]++
		call.provesParameters = false
	case !is(result.ResponseSuccess, true):
		complaint = "passed, but the report does not record that its response succeeded or failed"
	default:
		if word := suite.FakeWord(c.FakeSuccess, result.ResponseMessage, result.Detail, result.ResponseError); word != "" {
			rule, complaint = "params/fake-success", fmt.Sprintf("succeeded, but its response says %q", word)
		}
	}
	if complaint == "" {
		c.evidence = append(c.evidence, call)
		return
	}
	c.live.failed[call.tool.Str()]++
	// The finding lies at the case if it is still there: a report's name changes with every run.
	at, related := call.at, []rules.Related(nil)
	if len(cases) > 0 {
		at, related = cases[0].at, []rules.Related{{Position: call.at.Position(), Message: "its result is here"}}
	}
	finding := call.finding(rule, call.subject(c.Discriminator), at, call.title()+" "+complaint)
	finding.Related = related
	c.report(finding)
}

// A callKey is what a case and its result have in common. Values hold times and random names, so they are no part of it.
type callKey struct{ suite, scenario, tool, action string }

func (c *call) key() callKey { return callKey{c.suite.Name, c.scenario, c.tool.Str(), c.actionName()} }

// casesAmong returns the written cases that a result's call may be a run of.
func (c *call) casesAmong(written map[callKey][]*call) []*call {
	// A scenario that is not known, such as one with the time in it, is empty.
	untitled := c.key()
	untitled.scenario = ""
	return slices.DeleteFunc(slices.Concat(written[c.key()], written[untitled]), func(testCase *call) bool {
		return slices.ContainsFunc(testCase.parameters, func(p jsontree.Member) bool {
			// An unknown value may have been undefined, and so not sent.
			return c.parameter(p.Key) == nil && !p.Value.Conditional && !p.Value.Is(jsontree.UnknownKind)
		})
	})
}

func (c *cover) staleReport(name string, report *suite.RunReport, ran map[*call]bool) {
	var unrun []*call
	for _, written := range c.written {
		if written.suite.Name == name && !written.conditional &&
			cmp.Or(written.toolUnknown, written.actionUnknown, written.parametersUnknown) == nil && !ran[written] {
			unrun = append(unrun, written)
		}
	}
	if len(unrun) == 0 {
		return
	}
	finding := rules.New("params/report-stale", name, unrun[0].at.Position(),
		fmt.Sprintf("the newest run of suite %q lacks %s, starting with %s; run it again", name, spell.Count(len(unrun), "case"), unrun[0].title()))
	finding.Related = []rules.Related{{Position: report.At.Position(), Message: "the report is here"}}
	c.report(finding)
}

func (l *liveTally) ofTool(tool string, suites []*suite.Suite) *Runs {
	var missing []string
	for _, s := range suites {
		if slices.Contains(l.missing, s.Name) {
			missing = append(missing, s.Name)
		}
	}
	return &Runs{MissingReports: sortedSet(missing), Failed: l.failed[tool], HandledFailures: l.handled[tool]}
}

func (l *liveTally) total(includes func(tool string) bool) *Runs {
	sum := func(byTool map[string]int) (total int) {
		for tool, count := range byTool {
			if includes(tool) {
				total += count
			}
		}
		return total
	}
	return &Runs{MissingReports: l.missing, Failed: sum(l.failed), HandledFailures: sum(l.handled)}
}
