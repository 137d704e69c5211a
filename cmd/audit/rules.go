package main

import (
	"github.com/spf13/cobra"

	"audit/internal/report"
	"audit/rules"
)

func newRulesCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:     "rules",
		Short:   "List the rules, with their default severities",
		Example: "  audit rules\n  audit rules --format json",
		Args:    cobra.NoArgs,
		PreRunE: g.checkPlainFormat,
		RunE: func(cmd *cobra.Command, _ []string) error {
			table := report.Table{Header: []string{"rule", "default", "summary"}}
			for _, record := range rules.All() {
				table.Rows = append(table.Rows, []string{record.ID, string(record.Severity), record.Summary})
			}
			return answer(g, cmd, map[string][]rules.Record{"rules": rules.All()}, table.Write)
		},
	}
}
