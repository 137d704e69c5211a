package project

import (
	"fmt"
	"slices"
	"strings"

	"audit/cmd/internal/fix"
	"audit/contracts"
	"audit/extract"
	"audit/internal/checkrun"
	"audit/internal/config"
	"audit/internal/lang"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/parity"
	"audit/rules"
)

// FixOptions narrow the findings that are fixed.
type FixOptions struct {
	Tools, Rules []string
}

// Fix returns the patch that mends what it can, baselined or not, and the report of what is left with it. It writes nothing.
func (p *Project) Fix(options FixOptions) (*fix.Patch, *checkrun.Report, error) {
	check, gate := func(p *Project) ([]checkrun.Check, error) { return p.fixableChecks(options) }, Gate{FailOn: rules.Error, Rules: options.Rules}
	all := gate
	all.NoBaseline = true
	before, err := p.Judge(check, all)
	if err != nil {
		return nil, nil, err
	}
	wanted := slices.DeleteFunc(before.Findings(), func(finding rules.Finding) bool { return !finding.Fixable })
	patch := fix.NewPatch(p.Files)
	// Includes come first, since what they bring in may change the surfaces.
	if err := patch.Replace(slices.DeleteFunc(slices.Clone(wanted), func(f rules.Finding) bool { return f.Replacement == "" }), p.includeFindings); err != nil {
		return nil, nil, err
	}
	for _, pair := range p.staticPairs() {
		ofPair := slices.DeleteFunc(slices.Clone(wanted), func(f rules.Finding) bool {
			return !strings.HasPrefix(f.Key+" ", pair.Reference+" "+pair.Against+" ")
		})
		if len(ofPair) > 0 {
			if err := patch.AddMissing(p.fixPair(pair), ofPair); err != nil {
				return nil, nil, err
			}
		}
	}
	fixed := p.with(patch.Files)
	after, err := fixed.Judge(check, gate)
	if err != nil {
		return nil, nil, err
	}
	for _, check := range after.Checks {
		for i := range check.Findings {
			check.Findings[i].Fixable = false
		}
	}
	after.Remarks = slices.Concat(after.Remarks, leftRemarks(patch), fixed.unhandledRemarks(patch.Fixed))
	return patch, after, nil
}

// with returns the project with other files, and the same config.
func (p *Project) with(files *source.Set) *Project {
	if files == p.Files {
		return p
	}
	return New(p.Location, p.Config, files)
}

// fixableChecks runs the checks whose findings may be fixed.
func (p *Project) fixableChecks(options FixOptions) (checks []checkrun.Check, err error) {
	hasIncludes := len(p.includeContracts()) > 0 && len(options.Tools) == 0
	if len(p.staticPairs()) > 0 || !hasIncludes {
		check, err := p.Parity(ParityOptions{Tools: options.Tools})
		if err != nil {
			return nil, err
		}
		checks = append(checks, check)
	}
	if hasIncludes {
		check, err := p.Contracts(contracts.Options{Only: p.includeContracts()})
		return append(checks, check), err
	}
	return checks, nil
}

func (p *Project) includeContracts() (ids []string) {
	for _, contract := range p.Config.Contracts {
		if contract.Includes != nil && !p.Config.IsOff("contract/"+contract.ID) {
			ids = append(ids, contract.ID)
		}
	}
	return ids
}

func (p *Project) includeFindings(files *source.Set) ([]rules.Finding, error) {
	check, err := p.with(files).Contracts(contracts.Options{})
	return check.Findings, err
}

func (p *Project) fixPair(pair config.Pair) fix.Pair {
	comparison := p.Comparison(nil)
	// Only a surface in the same language can share source with the one that is edited.
	mayShare := func(name string) bool {
		return lang.FamilyOf(p.Config.Surfaces[pair.Against].Language) == lang.FamilyOf(p.Config.Surfaces[name].Language)
	}
	return fix.Pair{
		Reference: pair.Reference, Against: pair.Against,
		Others: slices.DeleteFunc(p.Config.StaticSurfaceNames(), func(name string) bool {
			return name == pair.Reference || name == pair.Against || !mayShare(name)
		}),
		Read: func(files *source.Set, name string) (*extract.Surface, error) {
			if !mayShare(name) {
				return p.Surface(name)
			}
			return p.with(files).Surface(name)
		},
		Compare: func(reference, against *extract.Surface) []rules.Finding {
			return parity.Compare(reference, against, comparison)
		},
	}
}

// leftRemarks lists the findings that were left alone, by their reason.
func leftRemarks(patch *fix.Patch) (remarks []string) {
	var reasons []string
	subjects := map[string][]string{}
	for _, left := range patch.Unfixed {
		if subjects[left.Reason] == nil {
			reasons = append(reasons, left.Reason)
		}
		subjects[left.Reason] = append(subjects[left.Reason], left.Subject)
	}
	for _, reason := range reasons {
		remarks = append(remarks, fmt.Sprintf("Left alone: %s: %s.", strings.Join(subjects[reason], ", "), reason))
	}
	return remarks
}

// unhandledRemarks names the new actions that nothing handles yet.
func (p *Project) unhandledRemarks(fixed []rules.Finding) (remarks []string) {
	added := map[string]bool{}
	for _, finding := range fixed {
		if finding.Rule == "parity/action-missing" {
			added[finding.Tool+"."+schema.MemberOf(finding.Subject)] = true
		}
	}
	if len(p.Config.Handlers) == 0 || len(added) == 0 {
		return nil
	}
	check, err := p.Handlers(nil, nil)
	if err != nil {
		return []string{fmt.Sprintf("Whether the new actions are handled could not be checked: %v.", err)}
	}
	var unhandled []string
	for _, finding := range check.Findings {
		for _, action := range finding.Actions {
			if name := finding.Tool + "." + action; finding.Rule == "handlers/unhandled" && added[name] {
				unhandled, added[name] = append(unhandled, name), false
			}
		}
	}
	if len(unhandled) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Nothing handles %s yet: %s.", spell.Count(len(unhandled), "new action"), strings.Join(unhandled, ", "))}
}

// DescribeFix says in a few words what a patch does.
func DescribeFix(patch *fix.Patch) string {
	return fmt.Sprintf("%s in %s", spell.Count(len(patch.Fixed), "finding"), spell.Count(len(patch.Paths()), "file"))
}
