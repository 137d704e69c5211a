package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"audit/cmd/internal/atomicfile"
	"audit/cmd/internal/git"
	"audit/extract"
	"audit/internal/checkrun"
	"audit/internal/config"
	"audit/internal/gate"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/rules"
)

// baseline returns the project's baseline, which is empty if it has none.
func (p *Project) baseline() (*gate.Baseline, error) {
	if _, err := p.Files.Read(gate.BaselineFile); errors.Is(err, fs.ErrNotExist) && p.baselineOnDisk {
		return gate.ReadBaseline(source.Wrap(os.DirFS(p.Root)))
	}
	return gate.ReadBaseline(p.Files)
}

// UpdateBaseline runs every configured check and writes the baseline. Of the findings that are not in it yet, it adds those that accept allows.
func (p *Project) UpdateBaseline(accept func(rules.Finding) bool) (gate.Update, error) {
	baseline := gate.Accept(nil)
	file, err := p.Files.Read(gate.BaselineFile)
	if err == nil {
		baseline, err = gate.ResolveBaseline(file)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return gate.Update{}, err
	}
	checks, err := p.Check()
	if err != nil {
		return gate.Update{}, err
	}
	run := p.baselineRun(checks)
	update := baseline.Update(p.Report(checks, rules.Error).Findings(), run, accept)
	return update, atomicfile.Write(filepath.Join(p.Root, gate.BaselineFile), update.Encode(), 0o666)
}

// baselineRun takes the checks before the gate has, since an ignored unresolved part is still unchecked.
func (p *Project) baselineRun(checks []checkrun.Check) gate.Run {
	unresolved := map[string][]rules.Finding{}
	for _, check := range checks {
		for _, finding := range check.Findings {
			if gate.IsUnresolved(finding) {
				unresolved[check.Name] = append(unresolved[check.Name], finding)
			}
		}
	}
	settled, all := map[string]bool{}, staticChecks()
	return gate.Run{
		Files:    p.Files,
		LastText: func(path string) (string, bool) { return git.LastText(p.Root, path) },
		Checked: func(rule, subject, file string) bool {
			if _, known := settled[rule]; !known {
				settled[rule] = p.settledStatically(checks, rule)
			}
			return settled[rule] && !slices.ContainsFunc(all, func(check staticCheck) bool {
				return check.reports(rule) && slices.ContainsFunc(unresolved[check.name], func(part rules.Finding) bool {
					return p.mayHide(part, rule, subject, file)
				})
			})
		},
	}
}

// mayHide reports whether an unresolved part can keep its check from reporting a finding.
func (p *Project) mayHide(part rules.Finding, rule, subject, file string) bool {
	if id, ok := strings.CutPrefix(part.Subject, "contract/"); ok {
		spansFiles := slices.ContainsFunc(p.Config.Contracts, func(c *config.Contract) bool {
			return c.ID == id && (c.Agree != nil || c.Unique != nil || c.CleanStdout && part.Severity != rules.Note)
		})
		return (rule == part.Subject || subject == part.Subject) && (file == part.File || spansFiles)
	}
	if part.Tool != "" {
		return schema.IsAbout(subject, part.Tool)
	}
	if settings := p.Config.Surfaces[part.Subject]; settings != nil && !settings.IsLive() {
		// Some tools are missing from the list. Those that are in it were checked, unless they have such parts of their own.
		surface, err := p.Surface(part.Subject)
		return err != nil || strings.HasSuffix(rule, "/duplicate") || !hasToolOf(surface, subject)
	}
	return true
}

func hasToolOf(surface *extract.Surface, subject string) bool {
	return slices.ContainsFunc(surface.Tools, func(tool *extract.Tool) bool { return schema.IsAbout(subject, tool.Name) })
}
