package project

import (
	"fmt"
	"strings"

	"audit/contracts"
	"audit/internal/checkrun"
	"audit/internal/spell"
)

func contractsCheck() staticCheck {
	return staticCheck{
		name:       "contracts",
		families:   []string{"contract/", "comment/", "extract/unresolved"},
		configured: func(p *Project) bool { return len(p.Config.Contracts) > 0 },
		run:        func(p *Project) (checkrun.Check, error) { return p.Contracts(contracts.Options{}) },
	}
}

// Contracts checks the config's contracts. The options' paths are relative to the root.
func (p *Project) Contracts(options contracts.Options) (checkrun.Check, error) {
	options.Surface = p.Surface
	result, err := contracts.Check(p.Files, p.Config, options)
	if err != nil {
		return checkrun.Check{}, err
	}
	check := checkrun.Check{
		Name:     "contracts",
		Checked:  spell.Count(len(result.Contracts), "contract"),
		Findings: result.Findings,
		Files:    result.Read,
		Narrowed: len(options.Only)+len(options.Paths) > 0 || options.PerFile,
	}
	switch {
	case options.PerFile:
	case len(result.Contracts) == 0 && len(options.Only) > 0:
		return check, fmt.Errorf("nothing was checked, as the config switches off %s", strings.Join(options.Only, ", "))
	case len(result.Files)+len(result.Findings) == 0 && len(options.Paths) > 0:
		return check, fmt.Errorf("no contract holds for %s, so nothing was checked; see each contract's `files`", spell.List(options.Paths, 3))
	}
	if len(result.Files) > 0 {
		check.Checked += " on " + spell.Count(len(result.Files), "file")
	}
	if len(result.Binary) > 0 {
		check.Checked += fmt.Sprintf(" (%d binary, not read)", len(result.Binary))
	}
	return check, nil
}
