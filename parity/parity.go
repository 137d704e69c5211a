// Package parity compares surfaces: with each other, with their own past, with
// the test cases that should cover them, and with what clients accept.
//
// Nothing here reports a part that is unknown as missing or different. The
// surface's own findings say that it could not be read.
//
// Nothing checked is never a pass. For a tool that the options name and no
// surface has, or for no tools at all, a function returns an error if it can,
// and otherwise the one finding config/nothing-checked.
package parity

import (
	"cmp"
	"slices"

	"audit/extract"
	"audit/internal/checkrun"
	"audit/internal/schema"
	"audit/parity/internal/compare"
	"audit/parity/internal/lint"
	"audit/rules"
)

// Options narrow a comparison. The zero Options compare everything but descriptions.
type Options struct {
	// Discriminator is the property whose enum lists a tool's actions. The default is "action".
	Discriminator string
	// Tools, if not empty, names the only tools to look at.
	Tools []string
	// NamesOnly compares tools and actions, and no more.
	NamesOnly bool
	// Descriptions also compares those.
	Descriptions bool

	// Clients, if not empty, makes what those refuse an error in Lint, and drops
	// what only others refuse. The names are those in the rules' records.
	Clients []string
	// MaxTools and MaxTokens limit a whole list in Lint, and MaxDescription the
	// characters of each description. At zero, the known limits of clients apply.
	MaxTools, MaxTokens, MaxDescription int
}

// Compare returns where against departs from reference, as parity/* findings,
// together with the findings of reading the two.
func Compare(reference, against *extract.Surface, options Options) []rules.Finding {
	if err := options.validate(reference, against); err != nil {
		return nothingChecked(err)
	}
	read := checkrun.FromSurface(slices.Concat(reference.Findings, against.Findings), options.Tools, checkrun.OfServing)
	return sorted(read, compare.Mismatches(reference, against, options.comparison()))
}

// Diff returns what changed for callers between two states of one surface, as
// diff/* findings, together with what could not be read of either. It always
// compares descriptions, unless the options ask for names only.
func Diff(old, current *extract.Surface, options Options) []rules.Finding {
	if err := options.validate(old, current); err != nil {
		return nothingChecked(err)
	}
	var unresolved []rules.Finding
	for _, finding := range checkrun.FromSurface(old.Findings, options.Tools) {
		if rules.IsUnchecked(finding.Rule) {
			// Its line may be that of a file as it once was.
			finding.Message = "in " + old.Name + ", " + finding.Message
			unresolved = append(unresolved, finding)
		}
	}
	return sorted(unresolved, checkrun.FromSurface(current.Findings, options.Tools), compare.Changes(old, current, options.comparison()))
}

// Lint returns what in a surface breaks the protocol, contradicts itself, or is
// refused by a known client, together with the findings of reading the surface.
// Of the options it heeds Tools, Clients and the limits.
func Lint(surface *extract.Surface, options Options) []rules.Finding {
	if err := options.validate(surface); err != nil {
		return nothingChecked(err)
	}
	return sorted(checkrun.FromSurface(surface.Findings, options.Tools, checkrun.OfSchemas), lint.Surface(surface, lint.Options{
		Tools: options.Tools, Clients: options.Clients,
		MaxTools: options.MaxTools, MaxTokens: options.MaxTokens, MaxDescription: options.MaxDescription,
	}))
}

func (o Options) comparison() compare.Options {
	return compare.Options{
		Discriminator: cmp.Or(o.Discriminator, schema.DefaultDiscriminator),
		Includes:      o.includes,
		NamesOnly:     o.NamesOnly,
		Descriptions:  o.Descriptions,
	}
}

func (o Options) includes(tool string) bool {
	return len(o.Tools) == 0 || slices.Contains(o.Tools, tool)
}

func sorted(lists ...[]rules.Finding) []rules.Finding {
	findings := slices.Concat(lists...)
	rules.Sort(findings)
	return findings
}
