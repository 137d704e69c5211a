package project

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"audit/internal/checkrun"
	"audit/internal/config"
	"audit/internal/spell"
	"audit/rules"
)

// selectRules returns the ids that some patterns name. A rule that none of the checks could report is
// an error, since a run that is narrowed to it would pass unchecked.
func (p *Project) selectRules(patterns []string, checks []checkrun.Check) (ids []string, err error) {
	for _, pattern := range patterns {
		named := slices.DeleteFunc(p.Config.RuleIDs(), func(id string) bool {
			_, short, _ := strings.Cut(id, "/")
			return pattern == "" || short != pattern && !(&config.Ignore{Rule: pattern}).MatchesRule(id)
		})
		if len(named) == 0 {
			return nil, errors.New("--rule: " + p.Config.NoSuchRule(pattern))
		}
		if named = slices.DeleteFunc(named, p.isOff); len(named) == 0 {
			return nil, fmt.Errorf("--rule: %s is off, so nothing would be checked; give it a `severity` in the config", pattern)
		}
		if !slices.ContainsFunc(named, func(id string) bool { return mayReport(checks, id) }) {
			return nil, fmt.Errorf("--rule: this run does not look for %s; use the command that does, or set up its check in the config", pattern)
		}
		ids = append(ids, named...)
	}
	return ids, nil
}

func (p *Project) isOff(id string) bool {
	severity, isSet := p.Config.SeverityOf(id)
	if record, _ := rules.Lookup(id); !isSet {
		severity = record.Severity
	}
	return severity == rules.Off || p.Config.IsOff(id)
}

// mayReport reports whether a rule is one that some checks look for.
func mayReport(checks []checkrun.Check, id string) bool {
	return strings.HasPrefix(id, "config/") || strings.HasPrefix(id, "comment/") || slices.ContainsFunc(checks, func(check checkrun.Check) bool {
		static := staticChecks()
		if i := slices.IndexFunc(static, func(s staticCheck) bool { return s.name == check.Name }); i >= 0 {
			return static[i].reports(id) || strings.HasPrefix(id, checkrun.OfReading)
		}
		// The checks of running servers also compare, lint and read source.
		return !strings.HasPrefix(id, "contract/") && !strings.HasPrefix(id, "handlers/")
	})
}

// keepRules drops the findings of other rules. What could not be read stays, since it may hide a finding of these.
func keepRules(r *checkrun.Report, ids, patterns []string) {
	for i := range r.Checks {
		check := &r.Checks[i]
		check.Findings = slices.DeleteFunc(check.Findings, func(f rules.Finding) bool {
			return !slices.Contains(ids, f.Rule) && (!checkrun.IsIncomplete(f) || f.Severity != rules.Error)
		})
		check.Checked += ", only " + spell.List(patterns, 3)
	}
}
