// Package scaffold writes a first config for a repository. It tries each guess, so that the config works as it stands.
package scaffold

import (
	"fmt"

	"audit/cmd/internal/project"
	"audit/cmd/internal/setup/detect"
	"audit/internal/config"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/internal/spell"
)

// A Draft is a config, with what went into it.
type Draft struct {
	Text string
	// Found names for the user what went into it, Missing what was not found, and Skipped what was found but left out.
	Found, Missing, Skipped []string
}

// A drafter builds a Draft section by section.
type drafter struct {
	Draft
	project       *project.Project
	servers       []detect.Server
	discriminator string
	farEnds       []*detect.FarEnd
	// routes holds those that were found, by the name of their server.
	routes map[string]*route
}

// Propose looks at a project's files and returns a config for them.
func Propose(p *project.Project) (Draft, error) {
	detected, err := p.Detect(".", detect.ToGate)
	if err != nil {
		return Draft{}, err
	}
	d := &drafter{project: p, servers: detected.Servers, discriminator: p.Config.Discriminator}
	for _, miss := range detected.Misses {
		d.missing("%s", miss)
	}
	d.line("# The settings of audit. `audit check` runs all that is set up here.\nversion: 1")
	d.chooseDiscriminator()
	d.findRoutes()
	d.surfaces()
	d.parity()
	d.handlers()
	d.params()
	d.diff()
	if contracts := d.contracts(); contracts == 0 && len(d.servers) == 0 {
		return Draft{}, detected.Failure("found no MCP server and no source files in " + p.Root + "; pass the project's folder as --root")
	}
	if _, err := d.load(d.Text); err != nil {
		return Draft{}, fmt.Errorf("the drafted config does not load, which is a bug in audit: %w", err)
	}
	return d.Draft, nil
}

// load returns the project under a config's text.
func (d *drafter) load(text string) (*project.Project, error) {
	settings, err := config.Parse(&source.File{Path: config.FileName, Text: text})
	if err != nil {
		return nil, err
	}
	return project.New(d.project.Location, settings, d.project.Files), nil
}

func (d *drafter) line(format string, args ...any) { d.Text += fmt.Sprintf(format, args...) + "\n" }

func (d *drafter) found(format string, args ...any) {
	d.Found = append(d.Found, fmt.Sprintf(format, args...))
}

func (d *drafter) missing(format string, args ...any) {
	d.Missing = append(d.Missing, fmt.Sprintf(format, args...))
}

func (d *drafter) skipped(format string, args ...any) {
	d.Skipped = append(d.Skipped, fmt.Sprintf(format, args...))
}

// countTools says how many tools and actions a server has.
func (d *drafter) countTools(server detect.Server) string {
	total := 0
	for _, tool := range server.Surface.Tools {
		if actions := schema.Input(tool.Definition).Actions(d.discriminator); actions != nil {
			total += len(actions.Members)
		}
	}
	text := spell.Count(len(server.Surface.Tools), "tool")
	if total > 0 {
		text += " with " + spell.Count(total, "action")
	}
	return text
}
