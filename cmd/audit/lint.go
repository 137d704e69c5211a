package main

import (
	"github.com/spf13/cobra"

	"audit/cmd/internal/project"
	"audit/internal/checkrun"
)

func newLintCommand(g *globals) *cobra.Command {
	var tools []string
	cmd := &cobra.Command{
		Use:   "lint [SURFACE | PATH]",
		Short: "Find schemas that break the protocol, or that clients refuse",
		Long: `Check each tool against the protocol's own rules, which are errors, and against
the shapes that well-known clients refuse, which are warnings or notes. The
config's "lint" section names the clients that matter, and sets a size budget.`,
		Example: `  audit lint
  audit lint server --fail-on warning`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: g.completeSurfaces,
		PreRun:            g.followPath,
	}
	g.toolFlag(cmd, &tools)
	return g.checking(cmd, func(_ *cobra.Command, p *project.Project, args []string) ([]checkrun.Check, error) {
		p, names, err := g.openFor(p, args)
		if err != nil {
			return nil, err
		}
		return only(p.Lint(names, tools))
	})
}
