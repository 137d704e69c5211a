package main

import (
	"time"

	"github.com/spf13/cobra"

	"audit/cmd/internal/project"
	"audit/internal/checkrun"
)

func newDriftCommand(g *globals) *cobra.Command {
	var options project.DriftOptions
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:   "drift",
		Short: "Compare a running server with its source or a snapshot",
		Long: `Start or dial a server, compare its tools with a reference by the parity rules,
and check the answers of its configured probes. No other tool is called.
The exit code is 2 when the server cannot be reached, is not the expected one,
or does not speak the protocol.`,
		Example: `  audit drift
  audit drift --reference pinned --against running --ignore-extra
  audit drift --pin`,
		Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Reference, "reference", "", "the `surface` that is taken to be right (default: from the config)")
	flags.StringVar(&options.Against, "against", "", "the running `surface` to compare with it (default: from the config)")
	flags.BoolVar(&options.IgnoreExtra, "ignore-extra", false, "accept tools, actions, optional properties and keys of answers that the reference lacks")
	flags.BoolVar(&options.Pin, "pin", false, "write the probes' shape files from today's answers")
	timeoutFlag(cmd, &timeout, "how long to wait for each answer (default: the surface's, else 30s)")
	_ = cmd.RegisterFlagCompletionFunc("reference", g.completeSurfaces)
	_ = cmd.RegisterFlagCompletionFunc("against", g.completeSurfaces)
	return g.checkingWorkTree(cmd, func(cmd *cobra.Command, p *project.Project, _ []string) ([]checkrun.Check, error) {
		signals := catchInterrupts(cmd.Context())
		defer signals.stop()
		options.Timeouts = g.timeouts(timeout)
		return only(p.Drift(signals.first, options))
	})
}
