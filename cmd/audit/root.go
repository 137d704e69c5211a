package main

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"audit/cmd/internal/project"
	"audit/internal/config"
)

// version is set by the release build.
var version = ""

// globals holds the flags that every command takes.
type globals struct {
	root, config          string
	format, output, color string
	preferences           *config.Preferences
	// project is the one that the command opened, whose files no output may replace.
	project *project.Project
}

func newRootCommand() *cobra.Command {
	g := &globals{}
	root := &cobra.Command{
		Use:   "audit",
		Short: "Check MCP servers by reading their source",
		Long: `audit reads TypeScript, Python and C++ MCP servers without building or running them.
What it cannot read it reports, so a pass means that it was checked.

Exit codes: 0 checked and clean, 1 checked with findings, 2 could not check.`,
		Example: `  audit init                 write a config for this repository
  audit parity               do the two sides declare the same tools?
  audit tools --format json  print the tool list as the server would send it`,
		Version:           buildVersion(),
		PersistentPreRunE: g.applyPreferences,
		SilenceErrors:     true,
		SilenceUsage:      true,
	}
	root.SetVersionTemplate("audit {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	flags := root.PersistentFlags()
	flags.StringVar(&g.root, "root", "", "the project's `folder` (default: the nearest with a .auditrc.yaml, else the git top level)")
	flags.StringVar(&g.config, "config", "", "the config `file` (default: .auditrc.yaml in the root)")
	g.addOutputFlags(root)
	_ = root.MarkPersistentFlagDirname("root")
	_ = root.MarkPersistentFlagFilename("config", "yaml", "yml")

	root.AddCommand(
		newInitCommand(g),
		newCheckCommand(g),
		newContractsCommand(g),
		newToolsCommand(g),
		newParityCommand(g),
		newHandlersCommand(g),
		newParamsCommand(g),
		newLintCommand(g),
		newDiffCommand(g),
		newDriftCommand(g),
		newRunCommand(g),
		newMCPCommand(g),
		newFixCommand(g),
		newBaselineCommand(g),
		newHookCommand(g),
		newRulesCommand(g),
		newExplainCommand(g),
		newConfigSchemaCommand(g),
	)
	return g.checking(root, checkAll)
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// open returns the project as it is in the work tree.
func (g *globals) open() (*project.Project, error) {
	location, err := project.Locate(g.root, g.config)
	if err != nil {
		return nil, err
	}
	g.project, err = project.Open(location)
	return g.project, err
}
