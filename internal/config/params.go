package config

import (
	"strings"

	"audit/internal/fault"
	"audit/internal/spell"
)

// DefaultReports is the folder of the run reports when the config names none.
const DefaultReports = "tests/reports"

// Params says which tests must cover which surface.
type Params struct {
	Origin

	Surface        string   `key:"surface" doc:"The surface that is tested. It may be left out when there is only one."`
	Tests          []string `key:"tests" format:"glob" doc:"Globs of ordinary tests: vitest, jest, mocha, node:test or pytest."`
	Suites         []string `key:"suites" format:"glob" doc:"Globs of suite files, which audit can also run."`
	Exclude        []string `key:"exclude" format:"glob" doc:"Globs of files that are neither tests nor suites."`
	Runner         string   `key:"runner" doc:"The function that a suite calls with its name and cases. The default is runToolTests."`
	Reports        string   `key:"reports" format:"glob" doc:"The folder of the run reports. The default is tests/reports."`
	Envelope       string   `key:"envelope" doc:"An argument whose keys count as top-level ones. It is not counted itself."`
	Mode           string   `key:"mode" enum:"static,live" doc:"The evidence: static (the default) for the suites, live for their newest run reports."`
	Strict         bool     `key:"strict" doc:"Make a parameter that the schema does not declare an error."`
	OptionalStrict bool     `key:"optional-strict" doc:"Make an optional parameter that no case sends an error."`
	Deep           bool     `key:"deep" doc:"Also report nested properties and enum values that no case uses."`
	FakeSuccess    []string `key:"fake-success" doc:"Words that mark a successful response as fake, in place of the default list."`
}

func (p *Params) validate() error {
	if len(p.Tests)+len(p.Suites) == 0 {
		return fault.At(p.At(""), "`params` needs `tests` or `suites`, as in `tests: [\"src/**/*.test.ts\"]`")
	}
	if p.Reports == "" {
		p.Reports = DefaultReports
	}
	if strings.ContainsAny(p.Reports, "*?") {
		return fault.At(p.At("reports"), "`reports` is one folder, not a glob; write a path such as %q", DefaultReports)
	}
	return nil
}

func (c *Config) validateParams() error {
	if c.Params == nil {
		return nil
	}
	if static := c.StaticSurfaceNames(); c.Params.Surface == "" {
		if len(static) > 1 {
			return fault.At(c.At("params"), "`params` needs `surface`, to say which one the suites test: %s", spell.List(static, 24))
		}
		// With only live surfaces the suites still serve `audit run`.
		if len(static) == 1 {
			c.Params.Surface = static[0]
		}
		return nil
	}
	_, err := c.FindSurface(c.Params.Surface, c.Params.At("surface"))
	return err
}
