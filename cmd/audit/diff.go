package main

import (
	"github.com/spf13/cobra"

	"audit/cmd/internal/project"
	"audit/internal/checkrun"
)

func newDiffCommand(g *globals) *cobra.Command {
	var options project.DiffOptions
	cmd := &cobra.Command{
		Use:   "diff [SURFACE | PATH]",
		Short: "Tell what changed for callers since a revision or a snapshot",
		Long: `Compare the tools as they are now with an earlier state. What can break a caller
is an error, what cannot is a note, and what audit cannot judge is a warning.
A revision is read straight from git, with no checkout.`,
		Example: `  audit diff --against origin/main
  audit diff server --against v1.2.0 --format markdown
  audit diff --against tools.json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: g.completeSurfaces,
		PreRun:            g.followPath,
	}
	g.toolFlag(cmd, &options.Tools)
	cmd.Flags().StringVar(&options.Against, "against", "", "the earlier `state`: a git revision, a JSON file or a surface")
	return g.checkingWorkTree(cmd, func(_ *cobra.Command, p *project.Project, args []string) ([]checkrun.Check, error) {
		p, names, err := g.openFor(p, args)
		if err != nil {
			return nil, err
		}
		if len(args) > 0 {
			options.Surfaces = names
		}
		return only(p.Diff(options))
	})
}
