package main

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"audit/internal/gate"
	"audit/internal/spell"
	"audit/rules"
)

// A baselineResult is what `audit baseline` prints as JSON.
type baselineResult struct {
	File     string `json:"file"`
	Accepted int    `json:"accepted"`
	Added    int    `json:"added"`
	Dropped  int    `json:"dropped"`
	// Unchecked counts the findings that stay accepted because they could not be looked for.
	Unchecked int             `json:"unchecked,omitempty"`
	Refused   []rules.Finding `json:"refused"`
}

func newBaselineCommand(g *globals) *cobra.Command {
	var prune, acceptUnresolved bool
	cmd := &cobra.Command{
		Use:   "baseline",
		Short: "Accept today's findings, so that only new ones fail",
		Long: `Record the findings of every configured static check in ` + gate.BaselineFile + `.
Every check then hides those, and fails only on new ones. Commit the file.

A part that could not be evaluated is accepted only with --accept-unresolved,
because nothing is checked there. Entries that such a part hides are kept.
A merge conflict in the file is resolved by taking both sides.`,
		Example: `  audit baseline
  audit baseline --prune`,
		Args:    cobra.NoArgs,
		PreRunE: g.checkPlainFormat,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return g.updateBaseline(cmd, func(f rules.Finding) bool { return !prune && (acceptUnresolved || !gate.IsUnresolved(f)) })
		},
	}
	cmd.Flags().BoolVar(&prune, "prune", false, "drop what is fixed and lower the sizes that shrank, but accept nothing new")
	cmd.Flags().BoolVar(&acceptUnresolved, "accept-unresolved", false, "also accept the parts that could not be evaluated")
	cmd.MarkFlagsMutuallyExclusive("prune", "accept-unresolved")
	return cmd
}

func (g *globals) updateBaseline(cmd *cobra.Command, accept func(rules.Finding) bool) error {
	p, err := g.open()
	if err != nil {
		return err
	}
	stop := showProgress(cmd)
	defer stop()
	update, err := p.UpdateBaseline(accept)
	stop()
	if err != nil {
		return err
	}
	result := baselineResult{gate.BaselineFile, update.Len(), update.Added, update.Dropped, update.Unchecked, append([]rules.Finding{}, update.Refused...)}
	return answer(g, cmd, result, result.writeText)
}

func (b baselineResult) writeText(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s accepts %s: %d added, %d dropped.\n", b.File, spell.Count(b.Accepted, "finding"), b.Added, b.Dropped)
	if b.Unchecked > 0 {
		fmt.Fprintf(out, "Kept: %s that could not be checked in this run.\n", spell.Count(b.Unchecked, "finding"))
	}
	unresolved := slices.DeleteFunc(slices.Clone(b.Refused), func(f rules.Finding) bool { return !gate.IsUnresolved(f) })
	if others := len(b.Refused) - len(unresolved); others > 0 {
		fmt.Fprintf(out, "Not accepted: %s, which `audit check` shows.\n", spell.Count(others, "new finding"))
	}
	if len(unresolved) > 0 {
		fmt.Fprintf(out, "Not accepted: %s that could not be evaluated, which `audit check` still reports.\n", spell.Count(len(unresolved), "part"))
		for _, finding := range unresolved[:min(len(unresolved), 5)] {
			fmt.Fprintf(out, "  %s\n", spell.Plain(finding.Position.String()+": "+finding.Message))
		}
		fmt.Fprintln(out, "Rewrite such parts, or leave them unchecked with `audit baseline --accept-unresolved`.")
	}
	return out.Flush()
}
