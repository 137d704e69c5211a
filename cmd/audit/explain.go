package main

import (
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/spf13/cobra"

	"audit/internal/spell"
	"audit/rules"
)

func newExplainCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:     "explain RULE",
		Short:   "Say what a rule means and what to do about it",
		Example: "  audit explain parity/action-missing",
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return ruleIDs(), cobra.ShellCompDirectiveNoFileComp
		},
		PreRunE: g.checkPlainFormat,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("name one rule, as in `%s`; `audit rules` lists them", strings.TrimSpace(cmd.Example))
			}
			// Findings show the id in brackets, which get copied with it.
			record, err := findRule(strings.Trim(args[0], "[]"))
			if err != nil {
				return err
			}
			return answer(g, cmd, record, func(w io.Writer) error {
				_, err := fmt.Fprintf(w, "%s (%s by default)\n\n%s\n\n%s\n\nExample:\n  %s\n%s", spell.Plain(record.ID), record.Severity,
					wrapped(record.Summary), wrapped(record.Help), strings.ReplaceAll(record.Example, "\n", "\n  "), attribution(record))
				return err
			})
		},
	}
}

// attribution names a rule's clients and sources, in text that is also Markdown.
func attribution(record rules.Record) (text string) {
	if len(record.Clients) > 0 {
		text = "\nClients: " + strings.Join(record.Clients, ", ") + "\n"
	}
	if len(record.Sources) > 0 {
		text += "\nSources:\n- " + strings.Join(record.Sources, "\n- ") + "\n"
	}
	return text
}

func ruleIDs() []string {
	var ids []string
	for _, record := range rules.All() {
		ids = append(ids, record.ID)
	}
	return ids
}

func findRule(id string) (rules.Record, error) {
	if record, ok := rules.Lookup(id); ok {
		return record, nil
	}
	near, ok := spell.Nearest(id, ruleIDs())
	for _, known := range ruleIDs() {
		if !ok && path.Base(known) == id {
			near, ok = known, true
		}
	}
	if ok {
		return rules.Record{}, fmt.Errorf("no rule is named %q; did you mean %q?", id, near)
	}
	return rules.Record{}, fmt.Errorf("no rule is named %q; `audit rules` lists them", id)
}

// wrapped breaks a paragraph into lines for a terminal.
func wrapped(paragraph string) string {
	const width = 80
	var lines []string
	for word := range strings.FieldsSeq(paragraph) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}
