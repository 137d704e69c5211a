package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"audit/cmd/internal/project"
	"audit/contracts"
	"audit/internal/checkrun"
	"audit/internal/source"
)

func newContractsCommand(g *globals) *cobra.Command {
	var ids []string
	cmd := &cobra.Command{
		Use:   "contracts [PATH...]",
		Short: "Check the source against the config's contracts",
		Long: `Check line ceilings, required and forbidden patterns, includes, boundaries,
names, layout, and values that must agree.

With paths, only findings in those files and folders are reported. A contract
that spans files still sees them all.`,
		Example: `  audit contracts
  audit contracts plugin/Source/Mixer.cpp
  audit contracts --only small-files`,
	}
	cmd.Flags().StringSliceVar(&ids, "only", nil, "check only the contract with this `id`; may be repeated")
	_ = cmd.RegisterFlagCompletionFunc("only", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		p, err := g.open()
		if err != nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return p.Config.ContractIDs(), cobra.ShellCompDirectiveNoFileComp
	})
	return g.checking(cmd, func(_ *cobra.Command, p *project.Project, args []string) ([]checkrun.Check, error) {
		options := contracts.Options{Only: ids}
		for _, arg := range expandWildcards(args) {
			path, err := pathInProject(p, arg)
			if err != nil {
				return nil, err
			}
			options.Paths = append(options.Paths, path)
		}
		return only(p.Contracts(options))
	})
}

// pathInProject reads a path from the current folder, or else from the root.
func pathInProject(p *project.Project, arg string) (string, error) {
	arg = source.Clean(arg)
	for _, candidate := range []string{arg, filepath.Join(p.Root, arg)} {
		if path, inside := p.Relative(candidate); inside {
			// With --staged, a file may be in the index alone.
			if _, err := os.Lstat(candidate); err == nil || p.Files.Has(path) {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("%q is no file or folder below the root %s; correct the path, or pass --root", arg, p.Root)
}
