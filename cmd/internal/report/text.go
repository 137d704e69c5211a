package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"audit/internal/checkrun"
	"audit/internal/spell"
	"audit/rules"
)

// foldFrom is the number of findings from which a list is too long to read in full.
const foldFrom = 40

// Terminal styles.
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	cyan   = "1;36"
)

// A textWriter keeps the first write error until Flush.
type textWriter struct {
	*bufio.Writer
	Options
}

func writeText(w io.Writer, r *checkrun.Report, options Options) error {
	t := textWriter{bufio.NewWriter(w), options}
	for _, check := range r.Checks {
		tables := check.Tables
		// The table of a diff is about sizes, and tells nothing of its findings.
		if (len(tables) == 0 || check.Name == "diff") && len(check.Findings) >= foldFrom {
			tables = append(overview(check), tables...)
		}
		for _, table := range tables {
			if err := WriteTable(t, table); err != nil {
				return err
			}
			fmt.Fprintln(t)
		}
	}
	findings := r.Findings()
	folded := 0
	for _, group := range fold(findings, !options.Verbose) {
		t.finding(group[0])
		if len(group) > 1 {
			t.rest(group, len(findings))
			folded += len(group) - 1
		}
		fmt.Fprintln(t)
	}
	if folded > 0 {
		fmt.Fprintf(t, "%s folded; --verbose shows each in full.\n", foldedCount(folded))
	}
	t.verdicts(r)
	return t.Flush()
}

func (t textWriter) styled(style, text string) string {
	if !t.Color {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func severityStyle(severity rules.Severity) string {
	switch severity {
	case rules.Error:
		return red
	case rules.Warning:
		return yellow
	}
	return cyan
}

func (t textWriter) finding(f rules.Finding) {
	style := severityStyle(f.Severity)
	if f.File != "" {
		fmt.Fprint(t, t.styled(bold, spell.Plain(f.Position.String())+":"), " ")
	}
	fmt.Fprintln(t, t.styled(style, string(f.Severity)+":"), spell.Plain(f.Message), t.styled(faint, "["+spell.Plain(f.Rule)+"]"))
	if line, marker := excerpt(f.Position); line != "" {
		fmt.Fprintf(t, "%5d | %s\n", f.Line, line)
		fmt.Fprintf(t, "%*s | %s\n", max(5, len(fmt.Sprint(f.Line))), "", t.styled(style, marker))
	}
	for _, line := range details(f) {
		fmt.Fprintf(t, "  %s\n", line)
	}
}

func (t textWriter) verdicts(r *checkrun.Report) {
	const fewFixed = 5
	for i, fixed := range r.Fixed {
		if i == fewFixed && !t.Verbose {
			fmt.Fprintf(t, "and %d more\n", len(r.Fixed)-i)
			break
		}
		what := fixed.Subject
		if strings.HasPrefix(fixed.Rule, "contract/") && what != fixed.File {
			what += " in " + fixed.File
		}
		fmt.Fprintln(t, t.styled(green, "fixed:"), spell.Plain(what), t.styled(faint, "["+spell.Plain(fixed.Rule)+"]"))
	}
	for _, sentence := range footnotes(r) {
		fmt.Fprintln(t, spell.Plain(sentence))
	}
	width := 0
	for _, check := range r.Checks {
		width = max(width, len(check.Name))
	}
	for _, check := range r.Checks {
		word := t.styled(green, "ok  ")
		if r.Fails(check) {
			word = t.styled(red, "FAIL")
		}
		fmt.Fprintf(t, "%s %-*s %s\n", word, width+1, spell.Plain(check.Name)+":", spell.Plain(outcomeOf(check)))
	}
}

func foldedCount(n int) string {
	if n == 1 {
		return "1 finding is"
	}
	return fmt.Sprintf("%d findings are", n)
}
