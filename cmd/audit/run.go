package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"audit/cmd/internal/project"
	"audit/internal/checkrun"
)

func newRunCommand(g *globals) *cobra.Command {
	var options project.RunOptions
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:   "run [SUITE...]",
		Short: "Run test suites against a running server",
		Long: `Run suites one case at a time, and write the run reports that "audit params --live" reads.
A SUITE is a suite's name, its file, or a folder or glob of suites. Suites change
things, so they must be named, or --all must be given. No call is ever repeated.`,
		Example: `  audit run --against running mixer
  audit run tests/tools/transport.test.mjs
  audit run --all --report junit=results.xml`,
	}
	cmd.Flags().StringVar(&options.Against, "against", "", "the running `surface` to test (default: from the config)")
	cmd.Flags().BoolVar(&options.All, "all", false, "run every configured suite")
	timeoutFlag(cmd, &timeout, "how long a case without timeoutMs may take (default: from the config, else 30s)")
	_ = cmd.RegisterFlagCompletionFunc("against", g.completeSurfaces)

	interrupted := false
	g.checkingWorkTree(cmd, func(cmd *cobra.Command, p *project.Project, args []string) ([]checkrun.Check, error) {
		signals := catchInterrupts(cmd.Context())
		defer signals.stop()
		options.Suites, options.Timeouts = suitesFromRoot(p, expandWildcards(args)), g.timeouts(timeout)
		options.Progress, options.Abort = cmd.ErrOrStderr(), signals.second
		options.Warn = func(warning string) { fmt.Fprintln(cmd.ErrOrStderr(), "audit: warning:", warning) }
		checks, err := p.Run(signals.first, options)
		interrupted = signals.first.Err() != nil
		return checks, err
	})
	// After an interrupt the results so far are still printed, but they are no verdict.
	runAndReport := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := runAndReport(cmd, args)
		if interrupted && (err == nil || errors.Is(err, errFindings)) {
			return errInterrupted
		}
		return err
	}
	return cmd
}

// suitesFromRoot respells the arguments that are paths from the current folder.
func suitesFromRoot(p *project.Project, args []string) []string {
	for i, arg := range args {
		if _, err := os.Stat(arg); err == nil {
			if path, within := p.Relative(arg); within {
				args[i] = path
			}
		}
	}
	return args
}
