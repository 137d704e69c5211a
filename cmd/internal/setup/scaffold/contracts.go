package scaffold

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"audit/cmd/internal/setup/detect"
	"audit/contracts"
	"audit/extract"
	"audit/internal/lang"
	"audit/internal/lang/mask"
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
	lines := []string{"  - id: " + s.id}
	if len(s.files) > 0 {
		lines = append(lines, "files:"+list("    ", s.files))
	}
	if len(s.exclude) > 0 {
		lines = append(lines, "exclude:"+list("    ", s.exclude))
	}
	return strings.Join(append(lines, s.rest...), "\n    ")
}

// contracts writes the starters, and returns how many there are. One that fails today stays on: it may have found a bug.
func (d *drafter) contracts() int {
	var holding, sections []string
	for _, s := range slices.Concat(d.starters(), d.published()) {
		broken, err := d.violations(s)
		switch {
		case err != nil:
			d.skipped("the contract %s, which cannot be checked: %v", s.id, err)
			continue
		case len(broken) == 0:
			holding = append(holding, s.id)
		default:
			d.found("contract %s: %s today, to fix or to accept with `audit baseline`", s.id, spell.Count(len(broken), "error"))
		}
		sections = append(sections, s.yaml())
	}
	if len(sections) > 0 {
		d.line("\n# Rules for the source itself.\ncontracts:\n%s", strings.Join(sections, "\n\n"))
	}
	if len(holding) > 0 {
		d.found("contracts that hold today: %s", strings.Join(holding, ", "))
	}
	return len(sections)
}

// violations returns the errors of a contract. It uses the surfaces that have already been read.
func (d *drafter) violations(s starter) ([]rules.Finding, error) {
	text, surfaces := "surfaces:\n", map[string]*extract.Surface{}
	for _, server := range d.servers {
		text += fmt.Sprintf("  %s: {language: json, files: [unread]}\n", scalar(server.Name))
		surfaces[server.Name] = server.Surface
	}
	p, err := d.load(text + "contracts:\n" + s.yaml())
	if err != nil {
		return nil, err
	}
	result, err := contracts.Check(p.Files, p.Config, contracts.Options{Surface: func(name string) (*extract.Surface, error) { return surfaces[name], nil }})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(result.Findings, func(f rules.Finding) bool { return f.Severity != rules.Error }), nil
}

func (d *drafter) starters() []starter {
	extensions := lang.Extensions(lang.TypeScript, lang.JavaScript, lang.CPP)
	if slices.ContainsFunc(d.servers, func(server detect.Server) bool { return server.Settings.Language == "python" }) {
		extensions = append(extensions, lang.Extensions(lang.Python)...)
	}
	code, others := detect.OwnSource(d.project.Files, extensions)
	if len(code) == 0 {
		// Contracts hold for these languages too.
		code, others = detect.OwnSource(d.project.Files, lang.Extensions(lang.CSharp, lang.Go, lang.Java, lang.Python, lang.Rust))
	}
	for _, folder := range d.project.Unlisted(code, others) {
		others = append(others, folder)
		d.missing("the files of %s, a submodule that is not checked out or a symlink; it is excluded", folder)
	}
	modules := d.unrealModules()
	return slices.DeleteFunc([]starter{
		{"no-conflict-markers", code, others, []string{
			"why: A merge was left half done.", "view: raw", `forbid: [{regex: '^(<<<<<<<|>>>>>>>) '}]`}},
		{"stdout-is-the-protocol", d.stdioEntries(), nil, []string{
			"clean-stdout: true  # these entry points, and all that they import"}},
		{"unity-safe", modules, others, []string{
			"unity-safe: true  # no local names that collide when Unreal joins a module's files"}},
		{"small-files", code, others, []string{
			"why: Long files hide more than one job.", "max-lines: {limit: 500}"}},
	}, func(s starter) bool { return len(s.files) == 0 })
}

// unrealModules returns a glob of the .cpp files of each module that a unity build may join.
func (d *drafter) unrealModules() (globs []string) {
	optsOut := regexp.MustCompile(`\bbUseUnity\s*=\s*false\b`)
	paths, _ := d.project.Files.Paths()
	for _, name := range paths {
		if !strings.HasSuffix(strings.ToLower(name), ".build.cs") || lang.RoleOf(name) == lang.Foreign {
			continue
		}
		glob := path.Join(detect.Escape(path.Dir(name)), "**/*.cpp")
		sources, _ := d.project.Files.Glob(glob, nil)
		file, err := d.project.Files.Read(name)
		switch {
		case err != nil || len(sources) == 0:
		case optsOut.MatchString(mask.Code.Of(file)):
			d.skipped("the contract unity-safe for %s, which sets bUseUnity = false", name)
		default:
			globs = append(globs, glob)
		}
	}
	return slices.Compact(globs)
}
