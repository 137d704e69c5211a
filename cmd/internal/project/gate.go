package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"audit/cmd/internal/atomicfile"
	"audit/cmd/internal/git"
	"audit/internal/checkrun"
	"audit/internal/gate"
	"audit/internal/source"
	"audit/rules"
)

// A Gate says which findings count.
type Gate struct {
	// FailOn is the mildest severity that fails the run.
	FailOn rules.Severity
	// NoBaseline shows the findings that the baseline accepts.
	NoBaseline bool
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
	unresolved := countUnresolved(checks)
	r := p.Report(checks, g.FailOn)
	r.Remarks = append(r.Remarks, p.remarks...)
	baseline.Apply(r, p.run(r))
	if base != "" && len(r.Findings()) > 0 {
		if earlier, err := p.judgeRevision(base, check, baseline); err == nil {
			// Without the renames, more findings count as new, and none is lost.
			renames, _ := git.Renames(p.Root, base)
			gate.Since(r, earlier, g.Since, renames, p.run(r))
		} else {
			r.Remarks = append(r.Remarks, fmt.Sprintf("All findings count as new, since the merge base with %s cannot be checked: %v", g.Since, err))
		}
	}
	for i, shown := range countUnresolved(r.Checks) {
		r.Checks[i].Unchecked = unresolved[i] - shown
	}
	return r, nil
}

func (p *Project) run(r *checkrun.Report) gate.Run {
	settled := map[string]bool{}
	return gate.Run{Exists: p.Files.Has, Settled: func(rule string) bool {
		if _, known := settled[rule]; !known {
			settled[rule] = p.settledStatically(r.Checks, rule)
		}
		return settled[rule]
	}}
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
	r := earlier.Report(slices.DeleteFunc(checks, func(c checkrun.Check) bool { return c.FromRuns }), rules.Error)
	// Otherwise one old finding would hide two: one as accepted, and one as not new.
	baseline.Apply(r, earlier.run(r))
	return r, nil
}

// baseline returns the project's baseline, which is empty if it has none.
func (p *Project) baseline() (*gate.Baseline, error) {
	if _, err := p.Files.Read(gate.BaselineFile); errors.Is(err, fs.ErrNotExist) && p.baselineOnDisk {
		return gate.ReadBaseline(source.Wrap(os.DirFS(p.Root)))
	}
	return gate.ReadBaseline(p.Files)
}

// UpdateBaseline runs every configured check and writes the baseline. Of the findings that are not in it yet, it adds those that accept allows.
func (p *Project) UpdateBaseline(accept func(rules.Finding) bool) (gate.Update, error) {
	baseline, err := p.baseline()
	if err != nil {
		return gate.Update{}, err
	}
	checks, err := p.Check()
	if err != nil {
		return gate.Update{}, err
	}
	r := p.Report(checks, rules.Error)
	update := baseline.Update(r.Findings(), p.run(r), accept)
	content, err := update.Encode()
	if err != nil {
		return gate.Update{}, err
	}
	return update, atomicfile.Write(filepath.Join(p.Root, gate.BaselineFile), content, 0o666)
}
