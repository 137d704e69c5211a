// Package analyzers offers a project's per-file contracts to go vet, gopls and
// the other drivers of go/analysis.
//
// An analyzer reads the nearest .auditrc.yaml above a package, and checks the
// package's Go files and its C and C++ files just as `audit contracts` does:
// with the config's severities and ignores, audit-ignore comments and the
// baseline. What spans files is left to `audit contracts`.
package analyzers

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"audit/contracts"
	"audit/internal/config"
	"audit/rules"
)

// Contracts checks all of the config's contracts.
var Contracts = New("contracts")

// New returns an analyzer for the contracts with these ids, or for all when there are none.
func New(name string, ids ...string) *analysis.Analyzer {
	s := &settings{}
	analyzer := &analysis.Analyzer{
		Name:             name,
		Doc:              "check the source contracts of " + config.FileName,
		RunDespiteErrors: true,
		Run:              func(pass *analysis.Pass) (any, error) { return nil, s.run(pass) },
	}
	analyzer.Flags.StringVar(&s.only, "only", strings.Join(ids, ","), "check only the contracts with these comma-separated `ids`")
	analyzer.Flags.BoolVar(&s.warnings, "warnings", false, "report warnings as well as errors")
	return analyzer
}

// settings are an analyzer's flags.
type settings struct {
	only     string
	warnings bool
}

func (s *settings) run(pass *analysis.Pass) error {
	names := fileNames(pass)
	// The main package of a test is generated, far from the project.
	if len(names) == 0 || pass.Pkg.Name() == "main" && strings.HasSuffix(pass.Pkg.Path(), ".test") {
		return nil
	}
	p, err := openProject(names)
	if err != nil {
		return err
	}
	defer p.tree.Close()
	places := newPlaces(pass, p, names)
	options := contracts.Options{PerFile: true, Paths: places.paths()}
	if len(options.Paths) == 0 {
		return nil // git ignores the package
	}
	if s.only != "" {
		options.Only = strings.Split(s.only, ",")
	}
	findings, err := p.check(options)
	if err != nil {
		return err
	}
	failOn := rules.Error
	if s.warnings {
		failOn = rules.Warning
	}
	for _, finding := range findings {
		if finding.Severity.AtLeast(failOn) {
			pass.Report(places.diagnostic(finding))
		}
	}
	return nil
}

// fileNames returns a package's files on disk. For cgo, a driver parses generated files that point back to them.
func fileNames(pass *analysis.Pass) []string {
	var names []string
	for _, file := range pass.Files {
		names = append(names, pass.Fset.Position(file.Package).Filename, pass.Fset.File(file.Package).Name())
	}
	return slices.Concat(names, pass.OtherFiles, pass.IgnoredFiles)
}
