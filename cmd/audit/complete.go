package main

import (
	"slices"

	"audit/internal/config"

	"github.com/spf13/cobra"
)

// completeSurfaces offers the config's surface names to the shell.
func (g *globals) completeSurfaces(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	p, err := g.open()
	if err != nil {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return p.Config.SurfaceNames(), cobra.ShellCompDirectiveNoFileComp
}

// toolFlag adds --tool, which the shell completes with the tools in the source.
func (g *globals) toolFlag(cmd *cobra.Command, tools *[]string) {
	cmd.Flags().StringArrayVar(tools, "tool", nil, "look only at the tool with this `name` (repeatable)")
	_ = cmd.RegisterFlagCompletionFunc("tool", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		var names []string
		if p, err := g.open(); err == nil {
			surfaces, _ := p.Surfaces(p.Config.StaticSurfaceNames()...)
			for _, surface := range surfaces {
				names = append(names, surface.Names()...)
			}
		}
		slices.Sort(names)
		return slices.Compact(names), cobra.ShellCompDirectiveNoFileComp
	})
}

// ruleFlag adds --rule, which the shell completes with the built-in rules.
func ruleFlag(cmd *cobra.Command, ids *[]string) {
	cmd.Flags().StringSliceVar(ids, "rule", nil, "look only at the findings of the rule with this `id`, which may hold * (repeatable)")
	_ = cmd.RegisterFlagCompletionFunc("rule", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return config.Default().RuleIDs(), cobra.ShellCompDirectiveNoFileComp
	})
}
