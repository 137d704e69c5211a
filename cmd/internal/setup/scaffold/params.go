package scaffold

import (
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"

	"audit/cmd/internal/project"
	"audit/cmd/internal/setup/detect"
	"audit/extract"
	"audit/internal/lang"
	"audit/internal/parallel"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/internal/suite"
)

func (d *drafter) params() {
	if len(d.servers) == 0 {
		return
	}
	paths, cases := d.findSuites()
	var called []string
	for _, c := range cases {
		called = append(called, c.Tool)
	}
	// Of two sides the first wins, which is the script server.
	tested := slices.MaxFunc(d.servers, func(a, b detect.Server) int { return countKnown(a, called) - countKnown(b, called) })
	if countKnown(tested, called) == 0 {
		d.tests()
		return
	}
	d.line("\n# The test suites must cover every action and optional parameter.\nparams:")
	globs, helpers := d.globsOf(paths)
	d.line("  surface: %s\n  suites:%s", scalar(tested.Name), list("  ", globs))
	if len(helpers) > 0 {
		d.line("  exclude:%s", list("  ", helpers))
	}
	d.line("  reports: %s  # the run reports, for `audit params --live`", scalar(d.reportsFolder(paths)))
	if envelope := d.envelope(tested.Surface, cases); envelope != "" {
		d.line("  envelope: %s  # an argument whose keys count as top-level ones", envelope)
	}
	d.found("params: %s in %s", spell.Count(len(cases), "case"), spell.Count(len(paths), "suite"))
}

// tests sets up params with the ordinary tests of the server in the current folder, or else of the one that has the most.
func (d *drafter) tests() {
	var best project.FoundTests
	surface, most := "", 0
	var tested []string
	isHere := false
	for _, server := range d.servers {
		found, err := d.project.FindTests(server.Surface)
		if err != nil {
			d.skipped("the tests of %s: %v", server.Name, err)
		}
		cases := 0
		for _, s := range found.Suites {
			cases += len(s.Cases)
		}
		if cases == 0 || slices.Equal(found.Globs, best.Globs) && cases <= most {
			continue
		}
		tested = append(tested, server.Name)
		if here := d.project.IsInPackageHere(server.Surface.Tools[0].At.File); here && !isHere || here == isHere && cases > most {
			best, surface, most, isHere = found, server.Name, cases, here
		}
	}
	if others := slices.DeleteFunc(tested, func(name string) bool { return name == surface }); len(others) > 0 {
		d.skipped("the tests of %s, since `params` takes one surface; `audit params %s` checks them on request", spell.List(others, 5), others[0])
	}
	if most == 0 {
		d.missing("tests that call these tools, so `audit params` is not set up")
		return
	}
	d.line("\n# The tests must cover every action and optional parameter.\nparams:")
	d.line("  surface: %s\n  tests:%s", scalar(surface), list("  ", best.Globs))
	if len(best.Exclude) > 0 {
		d.line("  exclude:%s", list("  ", best.Exclude))
	}
	d.found("params: %s of %s in %s", spell.Count(most, "case"), surface, spell.Count(len(best.Suites), "test file"))
}

// findSuites loads each file that looks like a suite, and returns those that are, with their cases.
func (d *drafter) findSuites() (paths []string, cases []*suite.Case) {
	files := d.project.Files
	all, _ := files.Paths()
	all = detect.OwnFiles(files, ".", all)
	data := detect.Holding(files, detect.WithExtension(all, ".yaml", ".yml", ".json"), "toolName")
	candidates := slices.Concat(
		detect.Holding(files, detect.WithExtension(all, lang.Extensions(lang.TypeScript, lang.JavaScript)...), "runToolTests"),
		detect.Holding(files, data, "cases"))
	slices.Sort(candidates)
	loaded, _ := parallel.Map(candidates, func(name string) (own []*suite.Case, _ error) {
		if suites, err := extract.ReadSuites(files, extract.SuiteSpec{Files: []string{detect.Escape(name)}}); err == nil {
			for _, s := range suites.List {
				own = append(own, s.Cases...)
			}
		}
		return own, nil
	})
	for i, own := range loaded {
		if slices.ContainsFunc(own, func(c *suite.Case) bool { return c.Tool != "" }) {
			paths, cases = append(paths, candidates[i]), append(cases, own...)
		}
	}
	return paths, cases
}

// globsOf returns few globs that name these files and will name their future neighbours, and the other files that they name today.
func (d *drafter) globsOf(suites []string) (globs, others []string) {
	for _, name := range suites {
		if source.MatchAny(globs, name) {
			continue
		}
		// A suite counts for more than a file that must be excluded, but a glob must not be mostly those.
		best, bestScore := "", math.MinInt
		for _, glob := range globsAround(name) {
			matches, _ := d.project.Files.Glob(glob, nil)
			strays := len(slices.DeleteFunc(slices.Clone(matches), func(match string) bool { return slices.Contains(suites, match) }))
			if score := 2*(len(matches)-strays) - strays; score > bestScore {
				best, bestScore = glob, score
			}
		}
		globs = append(slices.DeleteFunc(globs, func(glob string) bool { return source.Match(best, glob) }), best)
	}
	for _, glob := range globs {
		matches, _ := d.project.Files.Glob(glob, others)
		for _, match := range matches {
			if !slices.Contains(suites, match) {
				others = append(others, detect.Escape(match))
			}
		}
	}
	return globs, others
}

// globsAround returns the globs of the files that end as one does, in its folder and then in those above it.
func globsAround(name string) (globs []string) {
	endings := []string{path.Ext(name)}
	if inner := path.Ext(strings.TrimSuffix(name, endings[0])); inner != "" {
		endings = append(endings, inner+endings[0])
	}
	var prefixes []string
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		prefixes = append(prefixes, detect.Escape(folder)+"/**/")
	}
	for _, prefix := range append(prefixes, strings.TrimPrefix(detect.Escape(path.Dir(name))+"/", "./")) {
		for _, ending := range endings {
			globs = append(globs, prefix+"*"+detect.Escape(ending))
		}
	}
	return globs
}

// reportsFolder returns where run reports lie, or would. Git mostly ignores them, so they are looked for on disk.
func (d *drafter) reportsFolder(suites []string) string {
	top := path.Dir(suites[0])
	for top != "." && slices.ContainsFunc(suites, func(name string) bool { return !strings.HasPrefix(name, top+"/") }) {
		top = path.Dir(top)
	}
	for folder := top; ; folder = path.Dir(folder) {
		if found, _ := fs.Glob(d.project.Files, path.Join(detect.Escape(folder), "*", "*-test-results-*.json")); len(found) > 0 {
			return path.Dir(found[0])
		}
		if name := path.Base(folder); name == "tests" || name == "test" {
			return folder + "/reports"
		}
		if folder == "." {
			return "tests/reports"
		}
	}
}

// envelope returns the free-form object that every tool with actions takes, if the cases use it for declared parameters or not at all.
func (d *drafter) envelope(surface *extract.Surface, cases []*suite.Case) string {
	for _, name := range []string{"params", "parameters", "args", "arguments", "payload"} {
		offered, lacking := 0, 0
		for _, tool := range surface.Tools {
			input := schema.Input(tool.Definition)
			if property := input.Properties().Get(name); property != nil && isFreeForm(property.Schema()) {
				offered++
			} else if input.Actions(d.discriminator) != nil {
				lacking++
			}
		}
		declared, sent := 0, 0
		for _, c := range cases {
			for _, member := range c.Arguments.Get(name).Fields() {
				if sent++; surface.Tool(c.Tool) != nil && schema.Input(surface.Tool(c.Tool).Definition).Properties().Get(member.Key) != nil {
					declared++
				}
			}
		}
		if 2*declared > sent || sent == 0 && offered > 1 && lacking == 0 {
			return name
		}
	}
	return ""
}

func isFreeForm(s *schema.Schema) bool {
	types, _ := s.Types()
	return types == schema.TypeNamed("object") && len(s.Properties().List) == 0
}
