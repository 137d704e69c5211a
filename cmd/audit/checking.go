package main

import (
	"io"

	"github.com/spf13/cobra"

	"audit/internal/project"
	"audit/internal/report"
	"audit/rules"
)

// A checker runs a command's checks on a project.
type checker func(cmd *cobra.Command, p *project.Project, args []string) ([]report.Check, error)

// checking makes cmd a command that has findings: it gets their flags, the gate and the report.
func (g *globals) checking(cmd *cobra.Command, check checker) *cobra.Command {
	failOn := string(rules.Error)
	var options report.Options
	choiceFlag(cmd, &failOn, "fail-on", "the mildest severity that gives exit code 1", "error", "warning", "note")
	cmd.Flags().BoolVarP(&options.Verbose, "verbose", "v", false, "show every finding in full, however many there are")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		format, err := report.FormatNamed(g.format)
		if err != nil {
			return err
		}
		p, err := g.open()
		if err != nil {
			return err
		}
		checks, err := check(cmd, p, args)
		if err != nil {
			return err
		}
		outcome := p.Report(checks, rules.Severity(failOn))
		if err := g.emit(cmd, func(w io.Writer) error { return format(w, outcome, options) }); err != nil {
			return err
		}
		if outcome.Failed() {
			return errFindings
		}
		return nil
	}
	return cmd
}

// only returns one check as a checker's result.
func only(check report.Check, err error) ([]report.Check, error) {
	return []report.Check{check}, err
}
