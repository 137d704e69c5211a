package main

import (
	"github.com/spf13/cobra"

	"audit/cmd/internal/mcpserver"
)

func newMCPCommand(g *globals) *cobra.Command {
	var options mcpserver.Options
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the audits to a coding agent, over MCP on stdio",
		Long: `Serve the static checks as MCP tools, so that an agent can audit the project
that it is editing. Without --allow-run no tool starts or contacts a server.`,
		Example: `  audit mcp --allow ~/src
  audit mcp --root . --allow . --allow-run`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options.Version, options.Root, options.ConfigFile, options.Preferences = buildVersion(), g.root, g.config, g.preferences
			signals := catchInterrupts(cmd.Context())
			defer signals.stop()
			return mcpserver.Serve(signals.first, mcpserver.NewTransport(cmd.InOrStdin(), cmd.OutOrStdout()), options)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&options.Allow, "allow", nil, "a `folder` that projects may lie in; may be repeated (default: your preferences, else any)")
	flags.BoolVar(&options.AllowRun, "allow-run", false, "offer run_tests, which starts the project's server and runs suites against it")
	flags.Var((*positiveDuration)(&options.Flags.RunTimeout), "run-timeout", "how long run_tests may take (default: from the config, else 10m)")
	timeoutFlag(cmd, &options.Flags.Timeout, "how long any other call may take (default: from the config, else 1m)")
	// This hides the global --format: stdout carries the protocol, so only the answers have a format.
	choiceFlag(cmd, &options.Flags.Format, "format", "how much an answer says (default: from the config, else auto)", "auto", "summary", "detailed")
	_ = cmd.MarkFlagDirname("allow")
	return cmd
}
