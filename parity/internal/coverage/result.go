package coverage

import "audit/rules"

// A Result is what Measure found. Package parity sums it up, and documents each count.
type Result struct {
	Findings      []rules.Finding
	Tools         []Tool // by name
	Suites, Cases int
	UnlintedCases int
	Runs          *Runs // nil without run reports
}

// A Tool is the coverage of one tool. Its lists are sorted, and those of names are never nil.
type Tool struct {
	Name, MainSuite string
	Suites, Cases   int

	Actions                      []Action
	TestedActions                int
	MissingActions, ExtraActions []string

	OptionalParameters, CoveredOptionalParameters                             int
	MissingOptionalParameters, FailureOnlyOptionalParameters, ExtraParameters []string

	Runs *Runs
}

// An Action is the coverage of one declared action.
type Action struct {
	Action                string
	CaseCount             int
	ParameterCombinations []string
}

// Runs counts what the run reports lack, and the cases in them that failed.
type Runs struct {
	MissingReports          []string
	Failed, HandledFailures int
}
