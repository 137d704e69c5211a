package project

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"audit/cmd/internal/fix"
	"audit/extract"
	"audit/internal/checkrun"
	"audit/internal/config"
	"audit/internal/spell"
	"audit/parity"
	"audit/rules"
)

// ParityOptions are the choices of one parity run. The zero value follows the config.
type ParityOptions struct {
	Tools []string
	// Level is "schemas" or "names", for every pair.
	Level string
	// Reference and Against name one pair in place of the configured ones.
	Reference, Against string
}

// staticPairs returns the configured pairs that need no running server.
func (p *Project) staticPairs() []config.Pair {
	return slices.DeleteFunc(slices.Clone(p.Config.Parity), func(pair config.Pair) bool {
		return p.Config.Surfaces[pair.Reference].IsLive() || p.Config.Surfaces[pair.Against].IsLive()
	})
}

// Parity compares each pair of surfaces.
func (p *Project) Parity(options ParityOptions) (checkrun.Check, error) {
	pairs := p.staticPairs()
	if options.Reference != "" {
		if options.Reference == options.Against {
			return checkrun.Check{}, fmt.Errorf("%q would be compared with itself, which checks nothing; name another surface", options.Against)
		}
		pairs = []config.Pair{{Reference: options.Reference, Against: options.Against}}
	}
	if len(pairs) == 0 {
		return checkrun.Check{}, p.Config.Lacks("parity", "`- {reference: server, against: native}` for two surfaces that are read from files")
	}
	var names []string
	for _, pair := range pairs {
		names = append(names, pair.Reference, pair.Against)
	}
	surfaces, err := p.Surfaces(names...)
	if err != nil {
		return checkrun.Check{}, err
	}
	if err := CheckToolNames(options.Tools, surfaces...); err != nil {
		return checkrun.Check{}, err
	}
	check := checkrun.Check{Name: "parity", Narrowed: len(options.Tools) > 0 || options.Level == "names" || options.Reference != ""}
	var checked []string
	for i, pair := range pairs {
		reference, against := surfaces[2*i], surfaces[2*i+1]
		tools, some := toolsAmong(options.Tools, reference, against)
		if !some {
			continue
		}
		comparison := p.Comparison(tools)
		comparison.NamesOnly = cmp.Or(options.Level, pair.Level) == "names"
		findings := parity.Compare(reference, against, comparison)
		if options.Reference == "" {
			fix.MarkFixable(findings, reference, against)
		}
		check.Findings = append(check.Findings, findings...)
		scope := fmt.Sprintf("%s of %s against %s", countTools(tools, reference), reference.Name, against.Name)
		if comparison.NamesOnly {
			scope += " (names only)"
		}
		checked = append(checked, scope)
	}
	check.Checked = strings.Join(checked, ", ")
	return check, nil
}

// Comparison returns the options that the config gives every comparison of surfaces.
func (p *Project) Comparison(tools []string) parity.Options {
	severity, set := p.Config.SeverityOf("parity/description-mismatch")
	return parity.Options{Discriminator: p.Config.Discriminator, Tools: tools, Descriptions: set && severity != rules.Off}
}

func countTools(only []string, surface *extract.Surface) string {
	if len(only) > 0 {
		return spell.List(only, 3)
	}
	return spell.Count(len(surface.Tools), "tool")
}

// toolsAmong narrows a choice of tools to those that some surfaces may have, and reports whether anything is left to check.
func toolsAmong(chosen []string, surfaces ...*extract.Surface) (tools []string, some bool) {
	tools = slices.DeleteFunc(slices.Clone(chosen), func(name string) bool {
		return !slices.ContainsFunc(surfaces, func(s *extract.Surface) bool { return s.Partial || s.Tool(name) != nil })
	})
	return tools, len(tools) > 0 || len(chosen) == 0
}

// CheckToolNames refuses a tool that none of the surfaces has: narrowed to it, a check would pass unchecked.
func CheckToolNames(tools []string, surfaces ...*extract.Surface) error {
	var known []string
	for _, surface := range surfaces {
		known = append(known, surface.Names()...)
	}
	slices.Sort(known)
	for _, tool := range tools {
		if !slices.Contains(known, tool) {
			return fmt.Errorf("no tool is named %q; %s", tool, spell.Hint(tool, slices.Compact(known)))
		}
	}
	return nil
}
