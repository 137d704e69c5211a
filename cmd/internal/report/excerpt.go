package report

import (
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"audit/internal/spell"
	"audit/rules"
)

// A long line is cut to this many characters around the finding.
const (
	excerptWidth  = 110
	excerptBefore = 50
)

// Excerpt returns the part of a position's source line that a reader needs, as safe text.
func Excerpt(at rules.Position) string {
	line, _ := excerpt(at)
	return line
}

// excerpt also returns the marker that underlines the position.
func excerpt(at rules.Position) (line, marker string) {
	if strings.TrimSpace(at.SourceLine) == "" {
		return "", ""
	}
	start := max(at.Column-1, 0)
	first := 0
	if start+at.Width > excerptWidth {
		first = max(start-excerptBefore, 0)
	}
	var before, marked, after strings.Builder
	if first > 0 {
		before.WriteString("...")
	}
	column := 0
	for _, r := range at.SourceLine {
		if r == '\t' {
			r = ' '
		}
		if column >= first+excerptWidth {
			after.WriteString("...")
			break
		}
		switch {
		case column < first:
		case column < start:
			before.WriteRune(r)
		case column < start+at.Width:
			marked.WriteRune(r)
		default:
			after.WriteRune(r)
		}
		column++
	}
	indent := twwidth.Width(spell.Plain(before.String()))
	marker = strings.Repeat(" ", indent) + "^" + strings.Repeat("~", max(twwidth.Width(spell.Plain(marked.String()))-1, 0))
	return spell.Plain(before.String() + marked.String() + after.String()), marker
}
