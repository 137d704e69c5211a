package main

import (
	"github.com/spf13/cobra"

	"audit/cmd/internal/project"
	"audit/internal/checkrun"
)

func newHandlersCommand(g *globals) *cobra.Command {
	var tools []string
	cmd := &cobra.Command{
		Use:   "handlers [SURFACE | PATH]",
		Short: "Check that the handlers honour what the tools declare",
		Long: `Follow each tool and action into the code that serves it, and over a bridge where
the config has one under ` + "`handlers`" + `. It finds actions that nothing handles, parameters
that nothing reads, and keys that a handler needs and never gets.

With --tool it also prints each action's handler, and the keys that it reads and requires.`,
		Example: `  audit handlers
  audit handlers --tool mixer
  audit handlers packages/server --fail-on warning`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: g.completeSurfaces,
		PreRun:            g.followPath,
	}
	g.toolFlag(cmd, &tools)
	return g.checking(cmd, func(_ *cobra.Command, p *project.Project, args []string) ([]checkrun.Check, error) {
		go useLargeHeap()
		if len(args) == 0 && len(p.Config.Handlers) > 0 {
			return only(p.Handlers(nil, tools))
		}
		p, names, err := g.openFor(p, args)
		if err != nil {
			return nil, err
		}
		return only(p.Handlers(names, tools))
	})
}
