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

const paramsExample = "`{surface: server, tests: [\"src/**/*.test.ts\"]}`"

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
	if len(spec.Files) == 0 && p.Config.Params != nil {
		return nil, fault.At(p.Config.At("params"), "this needs `suites` under `params`; ordinary tests are only read, and their own framework runs them")
	}
	if len(spec.Files) == 0 {
		return nil, p.Config.Lacks("params", paramsExample)
	}
	return extract.ReadSuites(p.Files, spec)
}

// Cases loads all that is configured to cover the surface: its suites and its ordinary tests.
func (p *Project) Cases() (*extract.Suites, error) {
	settings := p.Config.Params
	if settings == nil || len(settings.Tests) == 0 {
		return p.Suites(nil, false)
	}
	surface, err := p.Surface(settings.Surface)
	if err != nil {
		return nil, err
	}
	spec := extract.SuiteSpec{Tests: settings.Tests, Surface: surface, TestPlace: settings.ItemsAt("tests"),
		Exclude: slices.Concat(p.Config.Exclude, settings.Exclude)}
	if p.foundTests != nil {
		return p.foundCases(surface, spec.Exclude)
	}
	tests, err := extract.ReadSuites(p.Files, spec)
	if err != nil || len(settings.Suites) == 0 {
		return tests, err
	}
	all, err := p.Suites(nil, false)
	if err == nil {
		all.List, all.Findings = append(all.List, tests.List...), append(all.Findings, tests.Findings...)
	}
	return all, err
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
	live, load := cmp.Or(options.Mode, settings.Mode) == "live", p.Cases
	if live && len(settings.Suites) == 0 {
		return checkrun.Check{}, fault.At(p.Config.At("params"), "--live needs `suites` under `params`, since ordinary tests leave no run reports; leave out --live")
	} else if live {
		load = func() (*extract.Suites, error) { return p.Suites(nil, false) }
	}
	var surface *extract.Surface
	var suites *extract.Suites
	err := parallel.Do(
		func() (err error) { surface, err = p.Surface(settings.Surface); return err },
		func() (err error) { suites, err = load(); return err },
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
		Checked:  describeCoverage(coverage.Totals, live, len(settings.Suites) == 0),
		Findings: findings,
		FromRuns: live,
		// In another mode than the configured one, other rules apply.
		Narrowed: len(options.Tools) > 0 || live != (settings.Mode == "live") || settings.Deep && !cover.Deep,
		Tables:   coverageTables(coverage, len(options.Tools) > 0),
		Coverage: CoverageBlock{coverage},
	}, nil
}

func describeCoverage(totals parity.CoverageTotals, live, onlyTests bool) string {
	files := "suite"
	if onlyTests {
		files = "test file"
	}
	evidence := spell.Count(totals.StaticTestCases, "case") + " in "
	if live {
		evidence = "the newest runs of "
	}
	covered := fmt.Sprintf("%d of %s", totals.CoveredOptionalParameters, spell.Count(totals.OptionalParameters, "optional parameter"))
	if totals.DeclaredActions > 0 || !onlyTests {
		covered = fmt.Sprintf("%d of %s and %s", totals.TestedActions-totals.ExtraActions, spell.Count(totals.DeclaredActions, "action"), covered)
	}
	if n := totals.UnlintedTestCases; n > 0 {
		covered += fmt.Sprintf(" (%s not linted, as a failure is expected)", spell.Count(n, "case"))
	}
	return evidence + spell.Count(totals.TestSuites, files) + " cover " + covered
}
