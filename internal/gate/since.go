package gate

import "audit/internal/checkrun"

// Since hides the findings that an earlier report has too. Rev names the earlier state in messages.
func Since(r, earlier *checkrun.Report, rev string, run Run) {
	r.Preexisting += Accept(earlier.Findings()).match(r.Findings(), run).hide(r, rev)
}
