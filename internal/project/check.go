package project

import (
	"slices"

	"audit/internal/parallel"
	"audit/internal/report"
)

// Check runs every configured static check, side by side over the same files and surfaces.
func (p *Project) Check() ([]report.Check, error) {
	configured := slices.DeleteFunc(staticChecks(), func(check staticCheck) bool { return !check.configured(p) })
	if len(configured) == 0 || p.Config.Path == "" {
		return nil, p.Config.Lacks("surfaces", "server: {language: typescript, files: [src]}")
	}
	return parallel.Map(configured, func(check staticCheck) (report.Check, error) {
		outcome, err := check.run(p)
		// A check's own tables belong to its own command; here they would bury the verdicts.
		outcome.Tables = nil
		return outcome, err
	})
}
