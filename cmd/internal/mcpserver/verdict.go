package mcpserver

import (
	"cmp"
	"maps"
	"slices"

	"audit/cmd/internal/report"
	"audit/internal/checkrun"
	"audit/rules"
)

// A verdict is the outcome of checks, as run_audit and run_tests give it.
type verdict struct {
	Passed   bool             `json:"passed" jsonschema:"True when everything was checked, and no finding is an error."`
	Summary  checkrun.Summary `json:"summary"`
	Checks   []report.Verdict `json:"checks"`
	ByRule   map[string]int   `json:"byRule,omitempty" jsonschema:"The number of findings of each rule."`
	ByTool   map[string]int   `json:"byTool,omitempty" jsonschema:"The number of findings of the tools that have the most."`
	Findings []finding        `json:"findings" jsonschema:"Errors come first."`
	Page     page             `json:"page"`
	Remarks  []string         `json:"remarks,omitempty"`
}

// A finding has the fields of the command line's, and its line of source.
type finding struct {
	rules.Finding
	Source string `json:"source,omitempty"`
}

// How many rules and tools a verdict counts findings for.
const (
	countedRules = 16
	countedTools = 5
)

func newVerdict(r *checkrun.Report, format string, asked paging) verdict {
	all := withSource(r.Findings())
	v := verdict{
		Passed: !r.Failed(), Summary: r.Summary(), Checks: report.Verdicts(r), Remarks: r.Remarks,
		ByRule: commonest(all, countedRules, func(f finding) string { return f.Rule }),
		ByTool: commonest(all, countedTools, func(f finding) string { return f.Tool }),
	}
	switch {
	case format == formatSummary, format == formatAuto && v.Passed && asked == paging{}:
		v.Findings, v.Page = []finding{}, page{Total: len(all), Remaining: len(all)}
	case format == formatAuto && asked.Offset == 0:
		v.Findings, v.Page = paginate(all, asked, glance)
	default:
		v.Findings, v.Page = paginate(all, asked, detailedPage)
	}
	return v
}

// withSource adds each finding's line, and puts the most severe first.
func withSource(findings []rules.Finding) []finding {
	var all []finding
	for _, severity := range []rules.Severity{rules.Error, rules.Warning, rules.Note} {
		for _, f := range findings {
			if f.Severity == severity {
				all = append(all, finding{f, report.Excerpt(f.Position)})
			}
		}
	}
	return all
}

func commonest(findings []finding, most int, key func(finding) string) map[string]int {
	counts := map[string]int{}
	for _, f := range findings {
		counts[key(f)]++
	}
	delete(counts, "")
	ranked := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for _, name := range ranked[min(most, len(ranked)):] {
		delete(counts, name)
	}
	return counts
}
