package main

import (
	"cmp"
	"time"

	"github.com/spf13/cobra"

	"audit/cmd/internal/project"
	"audit/cmd/internal/report"
	"audit/internal/config"
	"audit/internal/fault"
)

// applyPreferences lets the user's file stand in for the flags that were not given.
func (g *globals) applyPreferences(cmd *cobra.Command, _ []string) (err error) {
	if g.preferences, err = config.LoadPreferences(); err != nil {
		return err
	}
	if !cmd.Flags().Changed("color") {
		g.color = cmp.Or(g.preferences.Color, g.color)
	}
	format := g.preferences.Format
	if format == "" {
		return nil
	}
	if _, err := report.FormatNamed(format); err != nil {
		return fault.At(g.preferences.At("format"), "%w", err)
	}
	// Only commands with findings have every format.
	if hasFindings := cmd.Flags().Lookup("fail-on") != nil; hasFindings && !cmd.Flags().Changed("format") {
		g.format = format
	}
	return nil
}

// timeoutFlag adds --timeout to a command that reaches a server.
func timeoutFlag(cmd *cobra.Command, timeout *time.Duration, usage string) {
	cmd.Flags().Var((*positiveDuration)(timeout), "timeout", usage)
}

func (g *globals) timeouts(flag time.Duration) project.Timeouts {
	return project.Timeouts{Forced: flag, Preferred: g.preferences.Timeout}
}
