package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"audit/cmd/internal/report"
	"audit/internal/checkrun"
	"audit/rules"
)

//go:generate go run . rules --format markdown --output ../../docs/rules.md

func newRulesCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:     "rules",
		Short:   "List the rules, with their default severities",
		Example: "  audit rules\n  audit rules --format json\n  audit rules --format markdown",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch g.format {
			case "markdown":
				return g.emit(cmd, writeRulesPage)
			case "text", "json":
				return answer(g, cmd, map[string][]rules.Record{"rules": rules.All()}, writeRulesTable)
			}
			return fmt.Errorf("`audit rules` has the formats text, json and markdown, not %q", g.format)
		},
	}
}

func writeRulesTable(w io.Writer) error {
	table := checkrun.Table{Header: []string{"rule", "default", "summary"}}
	for _, record := range rules.All() {
		table.Rows = append(table.Rows, []string{record.ID, string(record.Severity), record.Summary})
	}
	return report.WriteTable(w, table)
}

func writeRulesPage(w io.Writer) error {
	var table, sections strings.Builder
	anchor := strings.NewReplacer("/", "", "<", "", ">", "")
	for _, r := range rules.All() {
		fmt.Fprintf(&table, "| [`%s`](#%s) | %s | %s |\n", r.ID, anchor.Replace(r.ID), r.Severity, strings.ReplaceAll(r.Summary, "|", `\|`))
		fmt.Fprintf(&sections, "\n## `%s`\n\n%s Default: %s.\n\n%s\n\n```\n%s\n```\n%s", r.ID, r.Summary, r.Severity, r.Help, r.Example, attribution(r))
	}
	_, err := fmt.Fprint(w, "<!-- Generated from the rule records by `go generate ./...`. -->\n\n# Rules\n\n",
		"`audit explain RULE` prints the same text. The config's `severity` key changes a default.\n\n",
		"| Rule | Default | Summary |\n|---|---|---|\n", table.String(), sections.String())
	return err
}
