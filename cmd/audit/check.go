package main

import (
	"github.com/spf13/cobra"

	"audit/cmd/internal/project"
	"audit/internal/checkrun"
)

func newCheckCommand(g *globals) *cobra.Command {
	return g.checking(&cobra.Command{
		Use:   "check",
		Short: "Run every configured static check",
		Long: `Run every static check that the config sets up, and give a verdict on each.
A bare "audit" does the same. No server is started.`,
		Example: `  audit check
  audit check --staged
  audit check --since origin/main --format github --report sarif=audit.sarif`,
		Args: cobra.NoArgs,
	}, checkAll)
}

func checkAll(_ *cobra.Command, p *project.Project, _ []string) ([]checkrun.Check, error) {
	return p.Check()
}
