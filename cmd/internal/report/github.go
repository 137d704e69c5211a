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

// shownPerLevel is how many annotations of one level GitHub shows for a step.
const shownPerLevel = 10

// writeGitHub prints workflow commands, which GitHub Actions turns into annotations.
func writeGitHub(w io.Writer, r *checkrun.Report, options Options) error {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	t := textWriter{bufio.NewWriter(w), Options{Verbose: options.Verbose}}
	for _, f := range bySeverity(r.Findings()) {
		level := string(f.Severity)
		if f.Severity == rules.Note {
			level = "notice"
		}
		at := options.placeOf(f)
		fmt.Fprintf(t, "::%s file=%s,line=%d,col=%d,endColumn=%d,title=%s::%s\n", level, property.Replace(spell.Plain(at.File)),
			at.Line, at.Column, at.Column+max(at.Width, 1)-1, property.Replace(spell.Plain(f.Rule)), message.Replace(fullMessage(f)))
	}
	if total := checkrun.Count(r.Findings()); total != (checkrun.Summary{}) {
		fmt.Fprintf(t, "Total: %s.\n", total)
		if max(total.Errors, total.Warnings, total.Notes) > shownPerLevel {
			fmt.Fprintf(t, "GitHub annotates only the first %d of each level; this log has them all.\n", shownPerLevel)
		}
	}
	t.verdicts(r)
	return t.Flush()
}
