package project

import (
	"fmt"
	"slices"

	"audit/internal/checkrun"
	"audit/internal/fault"
	"audit/internal/parallel"
	"audit/internal/spell"
)

// Check runs every configured static check, side by side over the same files and surfaces.
func (p *Project) Check() ([]checkrun.Check, error) { return p.CheckOnly(nil) }

// CheckOnly runs the static checks with some names, each of which must be configured. No names stand for all.
func (p *Project) CheckOnly(names []string) ([]checkrun.Check, error) {
	for _, name := range names {
		if have := p.ConfiguredChecks(); len(have) > 0 && !slices.Contains(have, name) {
			return nil, fault.At(p.Config.At(name), "the config does not set up the check %q; it has %s", name, spell.List(have, len(have)))
		}
	}
	configured := slices.DeleteFunc(staticChecks(), func(check staticCheck) bool {
		return !check.configured(p) || len(names) > 0 && !slices.Contains(names, check.name)
	})
	if len(configured) == 0 || p.Config.Path == "" {
		return nil, p.Config.Lacks("surfaces", "server: {language: typescript, files: [src]}")
	}
	// Lint has little to do but wait for every surface, so it starts last.
	if i := slices.IndexFunc(configured, func(check staticCheck) bool { return check.name == "lint" }); i >= 0 {
		configured = slices.Concat(configured[:i], configured[i+1:], configured[i:i+1])
	}
	outcomes, err := parallel.Map(configured, func(check staticCheck) (checkrun.Check, error) {
		outcome, err := check.run(p)
		// A check's own tables belong to its own command; here they would bury the verdicts.
		outcome.Tables = nil
		return outcome, err
	})
	order := CheckNames()
	slices.SortStableFunc(outcomes, func(a, b checkrun.Check) int { return slices.Index(order, a.Name) - slices.Index(order, b.Name) })
	return outcomes, err
}

// CheckWithoutConfig runs, on the surfaces that Find has detected, some of the checks that need no config. No names stand for lint.
func (p *Project) CheckWithoutConfig(names []string) ([]checkrun.Check, error) {
	if len(names) == 0 {
		names = []string{"lint"}
	}
	return parallel.Map(names, func(name string) (check checkrun.Check, err error) {
		switch name {
		case "lint":
			check, err = p.Lint(nil, nil)
		case "handlers":
			check, err = p.Handlers(p.Config.StaticSurfaceNames(), nil)
		case "params":
			var tested *Project
			if tested, err = p.WithFoundTests(p.Config.StaticSurfaceNames()); err == nil {
				check, err = tested.Params(ParamsOptions{})
			}
		default:
			err = fmt.Errorf("without a config only lint, handlers and params can run, not %q; `audit init` writes one", name)
		}
		check.Tables = nil
		return check, err
	})
}

// CheckNames returns the names of the static checks.
func CheckNames() []string { return checkNames(func(staticCheck) bool { return true }) }

// ConfiguredChecks returns the names of the static checks that the config sets up.
func (p *Project) ConfiguredChecks() []string {
	return checkNames(func(check staticCheck) bool { return check.configured(p) })
}

func checkNames(wanted func(staticCheck) bool) (names []string) {
	for _, check := range staticChecks() {
		if wanted(check) {
			names = append(names, check.name)
		}
	}
	return names
}
