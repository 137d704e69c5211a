package project

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"audit/extract"
	"audit/internal/checkrun"
	"audit/internal/fault"
	"audit/internal/parallel"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/internal/suite"
	"audit/parity"
)

// ParamsOptions are the choices of one coverage run. What is unset follows the config.
type ParamsOptions struct {
	Tools []string
	// Mode is "static" or "live".
	Mode                         string
	Strict, OptionalStrict, Deep *bool
}

const paramsExample = "`{surface: server, suites: [\"tests/**/*.test.mjs\"]}`"

func (p *Project) hasStaticParams() bool {
	settings := p.Config.Params
	return settings != nil && settings.Surface != "" && !p.Config.Surfaces[settings.Surface].IsLive()
}

// Suites loads the configured suites, or only those of some globs. For a run
// they get the real clock, UUIDs and environment.
func (p *Project) Suites(globs []string, forRun bool) (*extract.Suites, error) {
	spec := extract.SuiteSpec{Files: globs, Exclude: p.Config.Exclude, Real: forRun}
	if forRun {
		spec.Root = p.Root
	}
	if settings := p.Config.Params; settings != nil {
		spec.Runner, spec.Exclude = settings.Runner, slices.Concat(spec.Exclude, settings.Exclude, []string{suite.ReportsGlob(settings.Reports)})
		if len(globs) == 0 {
			spec.Files, spec.Place = settings.Suites, settings.ItemsAt("suites")
		}
	}
	if len(spec.Files) == 0 {
		return nil, p.Config.Lacks("params", paramsExample)
	}
	return extract.ReadSuites(p.Files, spec)
}

// A CoverageBlock is the Coverage of a params check.
type CoverageBlock struct{ *parity.Coverage }

// MarshalJSON implements json.Marshaler.
func (b CoverageBlock) MarshalJSON() ([]byte, error) { return json.Marshal(b.Coverage) }

// Params checks that the suites cover the surface.
func (p *Project) Params(options ParamsOptions) (checkrun.Check, error) {
	settings := p.Config.Params
	if settings == nil {
		return checkrun.Check{}, p.Config.Lacks("params", paramsExample)
	}
	if settings.Surface == "" {
		return checkrun.Check{}, fault.At(p.Config.At("params"), "`params` needs a `surface` that is read from files; add one under `surfaces`")
	}
	var surface *extract.Surface
	var suites *extract.Suites
	err := parallel.Do(
		func() (err error) { surface, err = p.Surface(settings.Surface); return err },
		func() (err error) { suites, err = p.Suites(nil, false); return err },
	)
	if err != nil {
		return checkrun.Check{}, err
	}
	if err := CheckToolNames(options.Tools, surface); err != nil {
		return checkrun.Check{}, err
	}
	cover := parity.CoverOptions{
		Discriminator:  p.Config.Discriminator,
		Tools:          options.Tools,
		Envelope:       settings.Envelope,
		Strict:         *cmp.Or(options.Strict, &settings.Strict),
		OptionalStrict: *cmp.Or(options.OptionalStrict, &settings.OptionalStrict),
		Deep:           *cmp.Or(options.Deep, &settings.Deep),
		ReportsFolder:  settings.Reports,
		FakeSuccess:    settings.FakeSuccess,
	}
	live := cmp.Or(options.Mode, settings.Mode) == "live"
	if live {
		// Run reports are seldom committed, so they come from the disk even when the index is checked.
		disk, err := source.OpenWorkTree(p.Root)
		if err != nil {
			return checkrun.Check{}, err
		}
		defer disk.Close()
		cover.Reports = disk
	}
	findings, coverage, err := parity.Cover(surface, suites, cover)
	if err != nil {
		return checkrun.Check{}, err
	}
	return checkrun.Check{
		Name:     "params",
		Checked:  describeCoverage(coverage.Totals, live),
		Findings: findings,
		FromRuns: live,
		// In another mode than the configured one, other rules apply.
		Narrowed: len(options.Tools) > 0 || live != (settings.Mode == "live") || settings.Deep && !cover.Deep,
		Tables:   coverageTables(coverage, len(options.Tools) > 0),
		Coverage: CoverageBlock{coverage},
	}, nil
}

func describeCoverage(totals parity.CoverageTotals, live bool) string {
	evidence := spell.Count(totals.StaticTestCases, "case") + " in "
	if live {
		evidence = "the newest runs of "
	}
	return fmt.Sprintf("%s%s cover %d of %s and %d of %s", evidence, spell.Count(totals.TestSuites, "suite"),
		totals.TestedActions-totals.ExtraActions, spell.Count(totals.DeclaredActions, "action"),
		totals.CoveredOptionalParameters, spell.Count(totals.OptionalParameters, "optional parameter"))
}
