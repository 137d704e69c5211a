package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"audit/cmd/internal/project"
	"audit/cmd/internal/report"
	"audit/internal/spell"
)

func newFixCommand(g *globals) *cobra.Command {
	var options project.FixOptions
	var dryRun, allowDirty, verbose bool
	cmd := &cobra.Command{
		Use:   "fix",
		Short: "Add what one side of a pair lacks, in that side's own style",
		Long: `Add the missing actions, enum members and properties to the ` + "`against`" + ` side of each
parity pair, and correct the includes whose file is known. Each edit copies the
project's own code, and is kept only if evaluating the result proves it right.
Nothing is deleted or retyped. The report shows what is left afterwards.`,
		Example: `  audit fix
  audit fix --tool mixer --rule parity/action-missing
  audit fix --dry-run > fix.patch`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			destinations, err := g.destinations(nil)
			if err != nil {
				return err
			}
			p, err := g.open()
			if err != nil {
				return err
			}
			stop := showProgress(cmd)
			patch, outcome, err := p.Fix(options)
			if stop(); err != nil {
				return err
			}
			if err := g.checkNotInput(cmd, g.output); err != nil {
				return err
			}
			layout := report.Options{Verbose: verbose, Prefix: p.PathFromTop(), Version: buildVersion()}
			if dryRun {
				// The diff takes the report's place, so that it can be piped.
				outcome.Remarks = append(outcome.Remarks, fmt.Sprintf("The diff fixes %s; nothing was written.", project.DescribeFix(patch)))
				if err = g.emit(cmd, func(w io.Writer) error { return writeDiff(w, patch.Diff(patch.Paths()...)) }); err == nil {
					err = destinations[0].format(cmd.ErrOrStderr(), outcome, layout)
				}
			} else if err = patch.Write(p.Root, allowDirty); err == nil {
				outcome.Remarks = append(outcome.Remarks, fmt.Sprintf("Fixed %s.", project.DescribeFix(patch)))
				err = g.publish(cmd, outcome, layout, destinations)
			}
			if err == nil && outcome.Failed() {
				return errFindings
			}
			return err
		},
	}
	g.toolFlag(cmd, &options.Tools)
	ruleFlag(cmd, &options.Rules)
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print a unified diff, and write nothing; the report goes to stderr")
	cmd.Flags().BoolVar(&allowDirty, "allow-dirty", false, "also edit files that have unstaged changes")
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "show every finding in full, however many there are")
	return cmd
}

// writeDiff writes a diff as it is, except to a terminal, which the files' text must not control.
func writeDiff(w io.Writer, diff []byte) error {
	if !report.IsTerminal(w) {
		_, err := w.Write(diff)
		return err
	}
	for line := range strings.Lines(string(diff)) {
		if _, err := fmt.Fprintln(w, spell.Plain(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))); err != nil {
			return err
		}
	}
	return nil
}
