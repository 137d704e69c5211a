package scaffold

import (
	"fmt"
	"slices"
	"strings"

	"audit/cmd/internal/setup/detect"
	"audit/internal/lang"
	"audit/internal/spell"
	"audit/rules"
)

// A starter is a contract that most projects want.
type starter struct {
	id             string
	files, exclude []string
	// rest is its further keys, a line each.
	rest []string
}

func (s starter) yaml() string {
	lines := []string{"  - id: " + s.id, "files:" + list("    ", s.files)}
	if len(s.exclude) > 0 {
		lines = append(lines, "exclude:"+list("    ", s.exclude))
	}
	return strings.Join(append(lines, s.rest...), "\n    ")
}

// contracts writes the starters, and returns how many are in force. One that does not hold yet is a comment:
// whether it should hold is the maintainer's choice.
func (d *drafter) contracts() int {
	var holding, sections []string
	for _, s := range d.starters() {
		switch broken, err := d.countViolations(s); {
		case err != nil:
		case broken == 0:
			holding, sections = append(holding, s.id), append(sections, s.yaml())
		default:
			sections = append(sections, fmt.Sprintf("  # This one has %s today. To stop more, uncomment it and run `audit baseline`.\n%s",
				spell.Count(broken, "finding"), commentedOut("  ", s.yaml())))
		}
	}
	if len(sections) > 0 {
		d.line("\n# Rules for the source itself.\ncontracts:\n%s", strings.Join(sections, "\n\n"))
	}
	if len(holding) > 0 {
		d.found("contracts that hold today: %s", strings.Join(holding, ", "))
	}
	return len(holding)
}

func (d *drafter) countViolations(s starter) (int, error) {
	p, err := d.load("contracts:\n" + s.yaml())
	if err != nil {
		return 0, err
	}
	checks, err := p.Check()
	if err != nil {
		return 0, err
	}
	return len(p.Report(checks, rules.Error).Findings()), nil
}

func (d *drafter) starters() []starter {
	files := d.project.Files
	scripts, otherScripts := detect.OwnSource(files, lang.Extensions(lang.TypeScript, lang.JavaScript))
	native, otherNative := detect.OwnSource(files, lang.Extensions(lang.CPP))
	code, others := slices.Concat(scripts, native), slices.Concat(otherScripts, otherNative)
	if len(code) == 0 {
		// No tools can be read from these languages, but contracts hold for them.
		code, others = detect.OwnSource(files, lang.Extensions(lang.CSharp, lang.Go, lang.Java, lang.Python, lang.Rust))
	}
	stdio := slices.DeleteFunc(scripts, func(glob string) bool {
		paths, _ := files.Glob(glob, otherScripts)
		return len(detect.Holding(files, paths, "StdioServerTransport")) == 0
	})
	return slices.DeleteFunc([]starter{
		{"no-conflict-markers", code, others, []string{
			"why: A merge was left half done.", "view: raw", `forbid: [{regex: '^(<<<<<<<|>>>>>>>) '}]`}},
		{"stdout-is-the-protocol", stdio, append(otherScripts, "**/*.{test,spec}.*"), []string{
			"why: Over stdio, a log line on stdout breaks the client. Use console.error.", "view: code", `forbid: ["console.log("]`}},
		{"small-files", code, others, []string{
			"why: Long files hide more than one job.", "max-lines: {limit: 500}"}},
	}, func(s starter) bool { return len(s.files) == 0 })
}
