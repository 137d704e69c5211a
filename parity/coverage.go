package parity

import "audit/parity/internal/coverage"

// Coverage counts what test cases cover. It is the `coverage` block of the JSON report.
type Coverage struct {
	Totals CoverageTotals `json:"totals"`
	Tools  []ToolCoverage `json:"tools"`
}

// CoverageCounts are the counts that the totals and each tool have alike.
type CoverageCounts struct {
	TestSuites      int `json:"testSuites"`
	StaticTestCases int `json:"staticTestCases"`
	DeclaredActions int `json:"declaredActions"`
	// TestedActions counts the distinct actions that cases call, undeclared ones too.
	TestedActions             int `json:"testedActions"`
	OptionalParameters        int `json:"optionalParameters"`
	CoveredOptionalParameters int `json:"coveredOptionalParameters"`
}

// CoverageTotals sums the tools that were looked at.
type CoverageTotals struct {
	CoverageCounts
	MissingActions                int `json:"missingActions"`
	ExtraActions                  int `json:"extraActions"`
	MissingOptionalParameters     int `json:"missingOptionalParameters"`
	FailureOnlyOptionalParameters int `json:"failureOnlyOptionalParameters"`
	ExtraParameters               int `json:"extraParameters"`
	// UnlintedTestCases are calls in ordinary tests that expect a failure. They may use a made-up tool, action or parameter.
	UnlintedTestCases int `json:"unlintedTestCases,omitempty"`

	// These are set only in live mode.
	MissingLiveReports      *int `json:"missingLiveReports,omitempty"`
	FailedLiveCases         *int `json:"failedLiveCases,omitempty"`
	HandledFailureLiveCases *int `json:"handledFailureLiveCases,omitempty"`
}

// ToolCoverage is the coverage of one tool. What an unreadable case may cover
// is neither covered nor missing.
type ToolCoverage struct {
	Tool string `json:"tool"`
	// Suite is the file with the most cases of the tool, where a new one belongs.
	Suite string `json:"suite,omitempty"`
	CoverageCounts
	MissingActions            []string `json:"missingActions"`
	ExtraActions              []string `json:"extraActions"`
	MissingOptionalParameters []string `json:"missingOptionalParameters"`
	// FailureOnlyOptionalParameters are the missing ones that were sent, and only ever answered with a failure.
	FailureOnlyOptionalParameters []string         `json:"failureOnlyOptionalParameters"`
	ExtraParameters               []string         `json:"extraParameters"`
	Actions                       []ActionCoverage `json:"actions"`

	// These are set only in live mode. The reports are named by their suites.
	MissingLiveReports      []string `json:"missingLiveReports,omitzero"`
	FailedLiveCases         *int     `json:"failedLiveCases,omitempty"`
	HandledFailureLiveCases *int     `json:"handledFailureLiveCases,omitempty"`
}

// ActionCoverage is the coverage of one declared action.
type ActionCoverage struct {
	Action    string `json:"action"`
	CaseCount int    `json:"caseCount"`
	// ParameterCombinations are the distinct sets of parameters, each spelled like "fade+track".
	ParameterCombinations []string `json:"parameterCombinations"`
}

func newCoverage(result *coverage.Result) *Coverage {
	c := &Coverage{Tools: make([]ToolCoverage, len(result.Tools))}
	for i, tool := range result.Tools {
		c.Tools[i] = newToolCoverage(tool)
		c.Totals.add(c.Tools[i])
	}
	c.Totals.TestSuites, c.Totals.StaticTestCases, c.Totals.UnlintedTestCases = result.Suites, result.Cases, result.UnlintedCases
	if runs := result.Runs; runs != nil {
		c.Totals.MissingLiveReports = new(len(runs.MissingReports))
		c.Totals.FailedLiveCases, c.Totals.HandledFailureLiveCases = &runs.Failed, &runs.HandledFailures
	}
	return c
}

func newToolCoverage(tool coverage.Tool) ToolCoverage {
	c := ToolCoverage{
		Tool:  tool.Name,
		Suite: tool.MainSuite,
		CoverageCounts: CoverageCounts{
			TestSuites:                tool.Suites,
			StaticTestCases:           tool.Cases,
			DeclaredActions:           len(tool.Actions),
			TestedActions:             tool.TestedActions,
			OptionalParameters:        tool.OptionalParameters,
			CoveredOptionalParameters: tool.CoveredOptionalParameters,
		},
		MissingActions:                tool.MissingActions,
		ExtraActions:                  tool.ExtraActions,
		MissingOptionalParameters:     tool.MissingOptionalParameters,
		FailureOnlyOptionalParameters: tool.FailureOnlyOptionalParameters,
		ExtraParameters:               tool.ExtraParameters,
		Actions:                       make([]ActionCoverage, len(tool.Actions)),
	}
	for i, action := range tool.Actions {
		c.Actions[i] = ActionCoverage(action)
	}
	if runs := tool.Runs; runs != nil {
		c.MissingLiveReports, c.FailedLiveCases, c.HandledFailureLiveCases = runs.MissingReports, &runs.Failed, &runs.HandledFailures
	}
	return c
}

func (t *CoverageTotals) add(tool ToolCoverage) {
	t.DeclaredActions += tool.DeclaredActions
	t.TestedActions += tool.TestedActions
	t.OptionalParameters += tool.OptionalParameters
	t.CoveredOptionalParameters += tool.CoveredOptionalParameters
	t.MissingActions += len(tool.MissingActions)
	t.ExtraActions += len(tool.ExtraActions)
	t.MissingOptionalParameters += len(tool.MissingOptionalParameters)
	t.FailureOnlyOptionalParameters += len(tool.FailureOnlyOptionalParameters)
	t.ExtraParameters += len(tool.ExtraParameters)
}
