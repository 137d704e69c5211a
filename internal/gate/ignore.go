// Package gate decides which findings count: it applies the config's severities
// and ignores, and the baseline.
package gate

import (
	"slices"
	"strings"

	"audit/internal/checkrun"
	"audit/internal/config"
	"audit/rules"
)

// ApplyConfig gives findings their configured severity, and drops those that
// are off or ignored. Settled tells whether every check that can report a rule
// has run in full; only then is an entry that matched nothing known to be unused.
func ApplyConfig(r *checkrun.Report, c *config.Config, settled func(rule string) bool) {
	used := make([]bool, len(c.Ignore))
	var ignored []rules.Finding
	keep := func(findings []rules.Finding) (kept []rules.Finding) {
		kept = slices.Grow(kept, len(findings))
		for _, finding := range findings {
			if severity, ok := c.SeverityOf(finding.Rule); ok && (severity == rules.Off || !isConditional(finding)) {
				finding.Severity = severity
			}
			matched := false
			for i := range c.Ignore {
				if c.Ignore[i].Matches(finding) {
					used[i], matched = true, true
				}
			}
			switch {
			case finding.Severity == rules.Off:
			case matched:
				ignored = append(ignored, finding)
			default:
				kept = append(kept, finding)
			}
		}
		return kept
	}
	for i := range r.Checks {
		r.Checks[i].Findings = keep(checkrun.Distinct(r.Checks[i].Findings))
	}
	if len(r.Checks) > 0 {
		r.Checks[0].Findings = append(r.Checks[0].Findings, keep(unusedEntries(c, used, settled))...)
	}
	r.Ignored += len(checkrun.Distinct(ignored))
}

// isConditional tells a finding that is only a note because it depends on a
// condition. It stays one, whatever severity its rule is given.
func isConditional(finding rules.Finding) bool {
	record, _ := rules.Lookup(finding.Rule)
	return finding.Severity == rules.Note && record.ID != rules.AnyContract && record.Severity.AtLeast(rules.Warning)
}

func unusedEntries(c *config.Config, used []bool, settled func(rule string) bool) []rules.Finding {
	var findings []rules.Finding
	for i, entry := range c.Ignore {
		if used[i] || slices.ContainsFunc(c.RuleIDs(), func(id string) bool { return entry.MatchesRule(id) && !settled(id) }) {
			continue
		}
		subject := strings.Join(strings.Fields(entry.Rule+" "+entry.Subject+" "+entry.File), " ")
		findings = append(findings, rules.New("config/unused-ignore", subject, entry.At(""),
			"this `ignore` entry matches no finding; remove or correct it"))
	}
	return findings
}
