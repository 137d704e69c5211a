package project

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"audit/cmd/internal/git"
	"audit/extract"
	"audit/internal/checkrun"
	"audit/internal/gate"
	"audit/rules"
)

// baseSurfaces returns each surface as it was where the work under way left the base branch, or nil.
// The branch's own state is not the author's doing, so what is wrong with it only gives the check a warning.
func (p *Project) baseSurfaces(check *checkrun.Check, current []*extract.Surface) []*extract.Surface {
	branch, earlier := p.Config.Diff.Base, make([]*extract.Surface, len(current))
	warn := func(what string, err error) {
		finding := rules.New("extract/unresolved", "diff", p.Config.Diff.At("base"), fmt.Sprintf("cannot compare %s with %s: %v", what, branch, err))
		finding.Severity = rules.Warning
		check.Findings = append(check.Findings, finding)
	}
	commit, err := git.BranchPoint(p.Root, branch)
	var tree *git.Tree
	if err == nil {
		tree, err = git.Revision(p.Root, commit)
	}
	if err != nil {
		if !errors.Is(err, git.ErrNoCommit) {
			warn("the tools", err)
		}
		return earlier
	}
	defer tree.Close()
	base := New(p.Location, p.Config, tree)
	for i, now := range current {
		if surface, err := base.movedSurface(now.Name); err == nil {
			earlier[i] = asBase(surface, now, branch)
		} else if base.hasFilesOf(now.Name) {
			warn(now.Name, err)
		}
	}
	return earlier
}

func (p *Project) hasFilesOf(surface string) bool {
	globs := p.Config.Surfaces[surface].Files
	return slices.ContainsFunc(globs, func(glob string) bool {
		files, _ := p.Files.Glob(glob, nil)
		return len(files) > 0 || p.Files.CheckListed(glob, globs, nil) != nil
	})
}

// asBase leaves a surface only the unresolved parts that it no longer has, as notes. The others are reported where they are today.
func asBase(surface, now *extract.Surface, branch string) *extract.Surface {
	base := *surface
	base.Name, base.Findings = branch, nil
	for _, old := range surface.Findings {
		if gate.IsUnresolved(old) && !slices.ContainsFunc(now.Findings, func(f rules.Finding) bool { return f.Rule == old.Rule && f.Subject == old.Subject }) {
			old.Severity = rules.Note
			base.Findings = append(base.Findings, old)
		}
	}
	return &base
}

// explainAccepting tells the breaks that the config's diff finds how to pass the gate.
func (p *Project) explainAccepting(findings []rules.Finding) {
	for i, finding := range findings {
		if strings.HasPrefix(finding.Rule, "diff/") && finding.Severity.AtLeast(rules.Warning) {
			findings[i].Related = append(findings[i].Related, rules.Related{Position: p.Config.At("diff"),
				Message: "if this change is deliberate, accept it with `audit baseline`, and commit the baseline with it"})
		}
	}
}
