package main

import (
	"github.com/spf13/cobra"

	"audit/cmd/internal/project"
	"audit/internal/checkrun"
)

func newParityCommand(g *globals) *cobra.Command {
	var options project.ParityOptions
	cmd := &cobra.Command{
		Use:   "parity",
		Short: "Check that two implementations declare the same tools",
		Long: `Compare each pair of surfaces under ` + "`parity`" + ` in the config: their tools, actions
and schemas, down to the last nested property. "Missing" means that the
reference has it and the other side lacks it; "extra" is the reverse.`,
		Example: `  audit parity
  audit parity --tool mixer --verbose
  audit parity --level names
  audit parity --reference server --against pinned`,
		Args: cobra.NoArgs,
	}
	g.toolFlag(cmd, &options.Tools)
	choiceFlag(cmd, &options.Level, "level", "how deep to compare; names is tools and actions only", "schemas", "names")
	cmd.Flags().StringVar(&options.Reference, "reference", "", "the `surface` that is taken to be right, in place of the configured pairs")
	cmd.Flags().StringVar(&options.Against, "against", "", "the `surface` to compare with the reference")
	cmd.MarkFlagsRequiredTogether("reference", "against")
	_ = cmd.RegisterFlagCompletionFunc("reference", g.completeSurfaces)
	_ = cmd.RegisterFlagCompletionFunc("against", g.completeSurfaces)
	return g.checking(cmd, func(_ *cobra.Command, p *project.Project, _ []string) ([]checkrun.Check, error) {
		return only(p.Parity(options))
	})
}
