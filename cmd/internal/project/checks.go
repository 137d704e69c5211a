package project

import (
	"slices"
	"strings"

	"audit/internal/checkrun"
	"audit/internal/gate"
	"audit/rules"
)

// A staticCheck is a job that only reads files.
type staticCheck struct {
	name string
	// families are the prefixes of the rule ids that the check reports.
	families   []string
	configured func(*Project) bool
	// run does the whole check, as the config says.
	run func(*Project) (checkrun.Check, error)
}

func (c staticCheck) reports(rule string) bool {
	return slices.ContainsFunc(c.families, func(family string) bool { return strings.HasPrefix(rule, family) })
}

// staticChecks lists the checks in the order of their verdicts.
func staticChecks() []staticCheck {
	return []staticCheck{
		{
			name:       "parity",
			families:   []string{"parity/", "extract/"},
			configured: func(p *Project) bool { return len(p.staticPairs()) > 0 },
			run:        func(p *Project) (checkrun.Check, error) { return p.Parity(ParityOptions{}) },
		},
		handlersCheck(),
		{
			name:       "params",
			families:   []string{"params/", "suite/", "extract/"},
			configured: (*Project).hasStaticParams,
			run:        func(p *Project) (checkrun.Check, error) { return p.Params(ParamsOptions{}) },
		},
		{
			name:       "lint",
			families:   []string{"schema/"},
			configured: func(p *Project) bool { return len(p.Config.StaticSurfaceNames()) > 0 },
			run:        func(p *Project) (checkrun.Check, error) { return p.Lint(nil, nil) },
		},
		{
			name:       "diff",
			families:   []string{"diff/"},
			configured: func(p *Project) bool { return p.Config.Diff != nil },
			run:        func(p *Project) (checkrun.Check, error) { return p.Diff(DiffOptions{}) },
		},
		contractsCheck(),
	}
}

// Report passes the outcome of checks through the config's severities and ignores.
// Whatever gives a verdict calls Judge instead, which also applies the baseline.
func (p *Project) Report(checks []checkrun.Check, failOn rules.Severity) *checkrun.Report {
	r := &checkrun.Report{Checks: checks, FailOn: failOn, Remarks: slices.Concat(p.remarks, p.absentSubmodules())}
	settled := func(rule string) bool { return p.settled(checks, rule) }
	gate.ApplyComments(r, p.Files, p.Config, settled)
	gate.ApplyConfig(r, p.Config, settled)
	return r
}

// settled reports whether the checks that ran are all that could report a rule.
func (p *Project) settled(ran []checkrun.Check, rule string) bool {
	if strings.HasPrefix(rule, "parity/") || strings.HasPrefix(rule, "extract/") {
		// Drift reports these rules too.
		drifted := slices.IndexFunc(ran, func(c checkrun.Check) bool { return c.Name == "drift" })
		if drifted < 0 && len(p.Config.Drifts()) > 0 || drifted >= 0 && ran[drifted].Narrowed {
			return false
		}
	}
	return p.settledStatically(ran, rule)
}

// settledStatically is settled among the static checks, whose findings are all that a baseline holds.
func (p *Project) settledStatically(ran []checkrun.Check, rule string) bool {
	known := strings.HasPrefix(rule, "config/")
	ranInFull := func(name string) bool {
		return slices.ContainsFunc(ran, func(c checkrun.Check) bool { return c.Name == name && !c.Narrowed })
	}
	if strings.HasPrefix(rule, "extract/") && p.hasSurfaceOnlyLintReads() && !ranInFull("lint") {
		return false
	}
	for _, check := range staticChecks() {
		if !check.reports(rule) {
			continue
		}
		known = true
		if check.configured(p) && !ranInFull(check.name) {
			return false
		}
	}
	return known
}
