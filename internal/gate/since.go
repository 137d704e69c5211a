package gate

import "audit/internal/checkrun"

// Since hides the findings that an earlier report has too. Rev names the
// earlier state in messages, and renames gives today's paths of its files.
func Since(r, earlier *checkrun.Report, rev string, renames map[string]string, run Run) {
	old := earlier.Findings()
	for i, finding := range old {
		if today, ok := renames[finding.File]; ok {
			// A line ceiling goes with the file, but a bad name is new.
			if old[i].File = today; finding.Subject == finding.File && finding.Size > 0 {
				old[i].Subject = today
			}
		}
	}
	r.Preexisting += Accept(old).match(r.Findings(), run.Exists).hide(r, rev)
}
