package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"audit/cmd/internal/atomicfile"
	"audit/cmd/internal/report"
	"audit/internal/checkrun"
)

func (g *globals) addOutputFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&g.format, "format", "text", "the output's `format`: "+strings.Join(report.FormatNames(), ", "))
	flags.StringVar(&g.output, "output", "", "write the output to a `file` instead of stdout")
	g.color = "auto"
	colors := choice{&g.color, []string{"auto", "always", "never"}}
	flags.Var(colors, "color", "when to colour text; auto follows the terminal and NO_COLOR")
	_ = root.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(report.FormatNames(), cobra.ShellCompDirectiveNoFileComp))
	_ = root.RegisterFlagCompletionFunc("color", cobra.FixedCompletions(colors.valid, cobra.ShellCompDirectiveNoFileComp))
}

// emit sends a command's result to stdout, or to the file that --output names.
func (g *globals) emit(cmd *cobra.Command, write func(io.Writer) error) error {
	return g.emitTo(cmd, g.output, write)
}

func (g *globals) emitTo(cmd *cobra.Command, file string, write func(io.Writer) error) error {
	if file == "" || file == "-" {
		return write(cmd.OutOrStdout())
	}
	if runtime.GOOS == "windows" && strings.EqualFold(file, os.DevNull) {
		return write(io.Discard)
	}
	if err := g.checkNotInput(cmd, file); err != nil {
		return err
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	return atomicfile.Write(file, content.Bytes(), 0o666)
}

// wantsJSON reads --format for a command that has no findings, and so only two formats.
func (g *globals) wantsJSON(cmd *cobra.Command) (bool, error) {
	if g.format != "text" && g.format != "json" {
		return false, fmt.Errorf("`%s` has the formats text and json, not %q", cmd.CommandPath(), g.format)
	}
	return g.format == "json", nil
}

// answer emits the result of a command that has no findings: the value as JSON, or what text writes.
func answer[T any](g *globals, cmd *cobra.Command, value T, text func(io.Writer) error) error {
	return g.emit(cmd, func(w io.Writer) error {
		if g.format == "json" {
			return report.WriteJSON(w, value)
		}
		return text(w)
	})
}

// checkPlainFormat refuses a format of findings, or a bad --output, before a command that has no findings does its work.
func (g *globals) checkPlainFormat(cmd *cobra.Command, _ []string) error {
	if _, err := g.wantsJSON(cmd); err != nil {
		return err
	}
	return g.checkNotInput(cmd, g.output)
}

// A destination is one report of a run.
type destination struct {
	format report.Format
	file   string // "-" for stdout
}

// destinations reads --format and --output, and each --report.
func (g *globals) destinations(extra []string) ([]destination, error) {
	var all []destination
	for i, request := range append([]string{g.format + "=" + cmp.Or(g.output, "-")}, extra...) {
		name, file, _ := strings.Cut(request, "=")
		if i > 0 && file == "" {
			return nil, fmt.Errorf("--report takes a format and a file, as in sarif=audit.sarif, not %q", request)
		}
		format, err := report.FormatNamed(name)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(all, func(d destination) bool { return d.file == file || isSameFile(d.file, file) }) {
			return nil, fmt.Errorf("two reports would go to %q; give each a file of its own", file)
		}
		all = append(all, destination{format, file})
	}
	return all, nil
}

// publish writes every report, even when one of them cannot be written.
func (g *globals) publish(cmd *cobra.Command, outcome *checkrun.Report, options report.Options, destinations []destination) error {
	var errs []error
	for _, d := range destinations {
		errs = append(errs, g.emitTo(cmd, d.file, func(w io.Writer) error {
			options.Color = report.WantsColor(g.color, w)
			return d.format(w, outcome, options)
		}))
	}
	return errors.Join(errs...)
}

// showProgress puts a status line below what the command writes to stderr, until stop is called.
func showProgress(cmd *cobra.Command) (stop func()) {
	stderr := cmd.ErrOrStderr()
	progress := report.StartProgress(stderr, cmd.CommandPath())
	cmd.SetErr(progress)
	return func() {
		progress.Stop()
		cmd.SetErr(stderr)
	}
}
