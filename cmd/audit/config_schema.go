package main

import (
	"io"

	"github.com/spf13/cobra"

	"audit/cmd/internal/report"
	"audit/internal/config"
)

//go:generate go run . config-schema --output ../../docs/auditrc.schema.json

func newConfigSchemaCommand(g *globals) *cobra.Command {
	return &cobra.Command{
		Use:   "config-schema",
		Short: "Print the config's JSON Schema, for editors",
		Long: `Print the JSON Schema of .auditrc.yaml. Save it beside the config, and start the
config with this line to have editors complete and check it:

  # yaml-language-server: $schema=.auditrc.schema.json`,
		Example: "  audit config-schema --output .auditrc.schema.json",
		Args:    cobra.NoArgs,
		PreRunE: g.checkPlainFormat,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return g.emit(cmd, func(w io.Writer) error { return report.WriteJSON(w, config.Schema()) })
		},
	}
}
