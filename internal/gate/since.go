package gate

import "audit/internal/report"

// Since hides the findings that an earlier report has too. Rev names the earlier state in messages.
func Since(r, earlier *report.Report, rev string, run Run) {
	r.Preexisting += Accept(earlier.Findings()).match(r.Findings(), run.Exists).hide(r, rev)
}
