package main

import (
	"slices"

	"github.com/spf13/cobra"

	"audit/cmd/internal/project"
	"audit/internal/checkrun"
)

func newParamsCommand(g *globals) *cobra.Command {
	var tools []string
	var static, live, strict, optionalStrict, deep bool
	cmd := &cobra.Command{
		Use:   "params [SURFACE | PATH]",
		Short: "Check that the tests cover every action and optional parameter",
		Long: `Read the tests without running them, and compare what they send with what
the tools declare. Without ` + "`params`" + ` in the config, it finds the tests itself.
Untested and undeclared actions always fail. With --live the
evidence is the newest run report of each suite instead.`,
		Example: `  audit params
  audit params --strict --optional-strict
  audit params --tool mixer
  audit params --live`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: g.completeSurfaces,
		PreRun:            g.followPath,
	}
	g.toolFlag(cmd, &tools)
	flags := cmd.Flags()
	flags.BoolVar(&static, "static", false, "take the suites as evidence (the default)")
	flags.BoolVar(&live, "live", false, "take the newest run report of each suite as evidence")
	flags.BoolVar(&strict, "strict", false, "fail on a parameter that the schema does not declare")
	flags.BoolVar(&optionalStrict, "optional-strict", false, "fail on an optional parameter that no case sends")
	flags.BoolVar(&optionalStrict, "coverage-strict", false, "the same as --optional-strict")
	flags.BoolVar(&deep, "deep", false, "also report nested properties and enum values that no case uses")
	cmd.MarkFlagsMutuallyExclusive("static", "live")
	// A flag that was not given leaves the choice to the config.
	given := func(value *bool, names ...string) *bool {
		if slices.ContainsFunc(names, flags.Changed) {
			return value
		}
		return nil
	}
	return g.checking(cmd, func(_ *cobra.Command, p *project.Project, args []string) ([]checkrun.Check, error) {
		options := project.ParamsOptions{
			Tools:          tools,
			Strict:         given(&strict, "strict"),
			OptionalStrict: given(&optionalStrict, "optional-strict", "coverage-strict"),
			Deep:           given(&deep, "deep"),
		}
		if strict {
			p.Config.Enforce("params/parameter-undeclared")
		}
		if optionalStrict {
			p.Config.Enforce("params/optional-untested")
		}
		if live {
			options.Mode = "live"
		} else if static || flags.Changed("live") {
			options.Mode = "static"
		}
		if p.Config.Params == nil || len(args) > 0 && args[0] != p.Config.Params.Surface {
			found, names, err := g.openFor(p, args)
			if err == nil && (p.Config.Params == nil || !slices.Equal(names, []string{p.Config.Params.Surface})) {
				p, err = found.WithFoundTests(names)
			}
			if err != nil {
				return nil, err
			}
		}
		return only(p.Params(options))
	})
}
