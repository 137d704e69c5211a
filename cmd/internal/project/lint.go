package project

import (
	"fmt"
	"slices"
	"strings"

	"audit/internal/checkrun"
	"audit/internal/config"
	"audit/parity"
)

// Lint checks the schemas of some static surfaces, or of all, optionally of some tools only.
func (p *Project) Lint(names, tools []string) (checkrun.Check, error) {
	all := p.Config.StaticSurfaceNames()
	if len(names) == 0 {
		names = all
	}
	check := checkrun.Check{Name: "lint", Narrowed: len(names) < len(all) || len(tools) > 0}
	surfaces, err := p.Surfaces(names...)
	if err != nil {
		return check, err
	}
	if err := CheckToolNames(tools, surfaces...); err != nil {
		return check, err
	}
	var checked []string
	for _, surface := range surfaces {
		tools, some := toolsAmong(tools, surface)
		if !some {
			continue
		}
		settings := p.Config.Lint
		check.Findings = append(check.Findings, parity.Lint(surface, parity.Options{
			Tools: tools, Clients: settings.Clients,
			MaxTools: settings.Budget.Tools, MaxTokens: settings.Budget.Tokens, MaxDescription: settings.Budget.Description,
		})...)
		checked = append(checked, fmt.Sprintf("%s of %s", countTools(tools, surface), surface.Name))
	}
	check.Checked = strings.Join(checked, ", ")
	return check, nil
}

// hasSurfaceOnlyLintReads reports whether some static surface is neither in a pair nor the one that the suites test.
func (p *Project) hasSurfaceOnlyLintReads() bool {
	return slices.ContainsFunc(p.Config.StaticSurfaceNames(), func(name string) bool {
		paired := slices.ContainsFunc(p.staticPairs(), func(pair config.Pair) bool { return pair.Reference == name || pair.Against == name })
		return !paired && (p.Config.Params == nil || p.Config.Params.Surface != name)
	})
}
