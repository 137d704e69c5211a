package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"audit/cmd/internal/project"
	"audit/cmd/internal/report"
	"audit/extract"
	"audit/internal/checkrun"
	"audit/internal/spell"
	"audit/rules"
)

func newToolsCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "tools [SURFACE | PATH]",
		Short: "List a server's tools",
		Long: `List the tools of a surface, with their actions, parameters and positions.
As JSON this is a tools/list result, which can serve as a surface of its own.
A running server is started or dialled only when it is named.
The exit code is 1 when something could not be evaluated.`,
		Example: `  audit tools
  audit tools native
  audit tools server --format json --output tools.json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: g.completeSurfaces,
		PreRun:            g.followPath,
		RunE:              g.listTools,
	}
}

func (g *globals) listTools(cmd *cobra.Command, args []string) error {
	asJSON, err := g.wantsJSON(cmd)
	if err != nil {
		return err
	}
	p, surfaces, err := g.surfacesToList(cmd, args)
	if err != nil {
		return err
	}
	if asJSON && len(surfaces) > 1 {
		return fmt.Errorf("JSON holds one surface; name one of %s", spell.List(p.Config.StaticSurfaceNames(), 24))
	}
	checks := make([]checkrun.Check, len(surfaces))
	for i, surface := range surfaces {
		checks[i] = p.Listing(surface)
	}
	outcome := p.Report(checks, rules.Error)
	text, err := report.FormatNamed("text")
	if err != nil {
		return err
	}
	err = g.emit(cmd, func(w io.Writer) error {
		if asJSON {
			return report.WriteJSON(w, surfaces[0])
		}
		return text(w, outcome, report.Options{Color: report.WantsColor(g.color, w)})
	})
	if err != nil {
		return err
	}
	if asJSON && slices.ContainsFunc(outcome.Findings(), isAboutReading) {
		outcome.Checks[0].Tables = nil
		if err := text(cmd.ErrOrStderr(), outcome, report.Options{}); err != nil {
			return err
		}
	}
	if outcome.Failed() {
		return errFindings
	}
	return nil
}

// isAboutReading tells the findings that make a printed list less than the whole truth.
func isAboutReading(finding rules.Finding) bool {
	return finding.Severity == rules.Error || checkrun.IsIncomplete(finding)
}

func (g *globals) surfacesToList(cmd *cobra.Command, args []string) (*project.Project, []*extract.Surface, error) {
	defer showProgress(cmd)()
	p, err := g.open()
	if err != nil {
		return nil, nil, err
	}
	if len(args) == 1 && slices.Contains(p.Config.LiveSurfaceNames(), args[0]) {
		signals := catchInterrupts(cmd.Context())
		defer signals.stop()
		surface, err := p.LiveSurface(signals.first, args[0], g.timeouts(0))
		return p, []*extract.Surface{surface}, err
	}
	p, names, err := g.openFor(p, args)
	if err != nil {
		return nil, nil, err
	}
	surfaces, err := p.Surfaces(names...)
	return p, surfaces, err
}
