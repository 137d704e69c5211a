package main

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"audit/internal/atomicfile"
	"audit/internal/report"
)

func (g *globals) addOutputFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&g.format, "format", "text", "the output's `format`: "+strings.Join(report.FormatNames(), ", "))
	flags.StringVar(&g.output, "output", "", "write the output to a `file` instead of stdout")
	_ = root.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(report.FormatNames(), cobra.ShellCompDirectiveNoFileComp))
}

// emit sends a command's result to stdout, or to the file that --output names.
func (g *globals) emit(cmd *cobra.Command, write func(io.Writer) error) error {
	if g.output == "" || g.output == "-" {
		return write(cmd.OutOrStdout())
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return atomicfile.Write(g.output, content.Bytes(), 0o666)
}

// wantsJSON reads --format for a command that has no findings, and so only two formats.
func (g *globals) wantsJSON(cmd *cobra.Command) (bool, error) {
	if g.format != "text" && g.format != "json" {
		return false, fmt.Errorf("`%s` has the formats text and json, not %q", cmd.CommandPath(), g.format)
	}
	return g.format == "json", nil
}
