package parity

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"audit/extract"
	"audit/internal/checkrun"
	"audit/internal/schema"
	"audit/parity/internal/coverage"
	"audit/rules"
)

// CoverOptions are the settings under `params` in .auditrc.yaml.
type CoverOptions struct {
	// Discriminator and Tools are as in Options.
	Discriminator string
	Tools         []string
	// Envelope is an argument whose keys count as top-level ones.
	Envelope string
	// Strict makes undeclared parameters errors, and OptionalStrict untested optional ones.
	Strict, OptionalStrict bool
	// Deep also reports nested properties and enum members that no case uses.
	Deep bool

	// Reports, if set, selects live mode: the evidence is then the newest run
	// reports in its folder ReportsFolder.
	Reports       fs.FS
	ReportsFolder string
	// FakeSuccess, if not nil, replaces the words that mark a success as fake.
	FakeSuccess []string
}

// Cover reports what of a surface the suites leave untested, and what they send
// that it does not declare. It also lints the cases. It returns an error for
// a run report that it cannot read, and when there is nothing to check.
func Cover(surface *extract.Surface, suites *extract.Suites, options CoverOptions) ([]rules.Finding, *Coverage, error) {
	scope := Options{Tools: options.Tools}
	if err := scope.validate(surface); err != nil {
		return nil, nil, err
	}
	if suites == nil || len(suites.List) == 0 {
		return nil, nil, errors.New("there are no suites, so nothing was checked; get some from extract.ReadSuites")
	}
	options.Discriminator = cmp.Or(options.Discriminator, schema.DefaultDiscriminator)
	result, err := coverage.Measure(surface, suites.List, coverage.Options(options))
	if err != nil {
		return nil, nil, err
	}
	own := checkrun.ForTools(slices.Concat(suites.Findings, result.Findings), scope.Tools)
	return sorted(checkrun.FromSurface(surface.Findings, scope.Tools), own), newCoverage(result), nil
}
