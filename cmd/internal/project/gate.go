package project

import (
	"fmt"
	"slices"

	"audit/cmd/internal/git"
	"audit/internal/checkrun"
	"audit/internal/gate"
	"audit/rules"
)

// A Gate says which findings count.
type Gate struct {
	// FailOn is the mildest severity that fails the run.
	FailOn rules.Severity
	// NoBaseline shows the findings that the baseline accepts.
	NoBaseline bool
	// FailOnStale reports the baseline's entries whose findings are gone.
	FailOnStale bool
	// Rules, if any, are the only rules whose findings count. They may be patterns, as in the config.
	Rules []string
	// Since, if set, is a revision. The findings that its merge base with HEAD has too are hidden.
	Since string
}

// A Checker runs checks on one state of a project, as (*Project).Check does.
type Checker func(*Project) ([]checkrun.Check, error)

// Judge runs checks and passes their findings through the whole gate: the
// config's severities and ignores, the baseline, and Since.
func (p *Project) Judge(check Checker, g Gate) (*checkrun.Report, error) {
	baseline, base := gate.Accept(nil), ""
	var err error
	if !g.NoBaseline {
		if baseline, err = p.baseline(); err != nil {
			return nil, err
		}
	}
	if g.Since != "" {
		if base, err = git.MergeBase(p.Root, g.Since); err != nil {
			return nil, fmt.Errorf("--since: %w", err)
		}
	}
	checks, err := check(p)
	if err != nil {
		return nil, err
	}
	unresolved, run := countUnresolved(checks), p.baselineRun(checks)
	run.FailOnStale = g.FailOnStale
	r := p.Report(checks, g.FailOn)
	if len(g.Rules) > 0 {
		ids, err := p.selectRules(g.Rules, checks)
		if err != nil {
			return nil, err
		}
		keepRules(r, ids, g.Rules)
		wasChecked := run.Checked
		run.Checked = func(rule, subject, file string) bool {
			return slices.Contains(ids, rule) && wasChecked(rule, subject, file)
		}
	}
	baseline.Apply(r, run)
	if base != "" && len(r.Findings()) > 0 {
		if earlier, err := p.judgeRevision(base, check, baseline); err == nil {
			gate.Since(r, earlier, g.Since, run)
		} else {
			r.Remarks = append(r.Remarks, fmt.Sprintf("All findings count as new, since the merge base with %s cannot be checked: %v", g.Since, err))
		}
	}
	for i, shown := range countUnresolved(r.Checks) {
		r.Checks[i].Unchecked = unresolved[i] - shown
	}
	return r, nil
}

func countUnresolved(checks []checkrun.Check) []int {
	counts := make([]int, len(checks))
	for i, check := range checks {
		others := func(finding rules.Finding) bool { return !gate.IsUnresolved(finding) }
		counts[i] = len(checkrun.Distinct(slices.DeleteFunc(slices.Clone(check.Findings), others)))
	}
	return counts
}

// judgeRevision checks an earlier commit by today's config, or by its own where today's names files that it lacks.
func (p *Project) judgeRevision(commit string, check Checker, baseline *gate.Baseline) (*checkrun.Report, error) {
	tree, err := git.Revision(p.Root, commit)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	earlier := New(p.Location, p.Config, tree)
	checks, err := check(earlier)
	if err != nil {
		var ownErr error
		if earlier, ownErr = Load(p.Location, earlier.Files); ownErr != nil || earlier.Config.Path == "" {
			return nil, err
		}
		if checks, ownErr = check(earlier); ownErr != nil {
			return nil, err
		}
	}
	run := earlier.baselineRun(checks)
	r := earlier.Report(slices.DeleteFunc(checks, func(c checkrun.Check) bool { return c.FromRuns }), rules.Error)
	// Otherwise one old finding would hide two: one as accepted, and one as not new.
	baseline.Apply(r, run)
	return r, nil
}
