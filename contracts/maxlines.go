package contracts

import (
	"strings"

	"audit/contracts/internal/decls"
	"audit/internal/lang/mask"
	"audit/internal/pattern"
	"audit/internal/spell"
)

func (v *visit) checkLines(doc *document, scopes []scope) (err error) {
	// No count is higher than that of all lines, so most files need no closer look.
	if v.MaxLines == nil || len(scopes) == 0 || strings.Count(doc.Text, "\n") < v.MaxLines.Limit {
		return nil
	}
	if v.MaxLines.Per == "function" {
		if scopes, err = v.functionsIn(doc, areaOf(scopes)); err != nil {
			return err
		}
	}
	for _, s := range scopes {
		if lines := v.countLines(doc, s.Range); lines > v.MaxLines.Limit {
			finding := v.finding(s.at.Position(), s.subject(), "", "%s has %s, over the limit of %d; split it",
				s, describeLines(lines, v.MaxLines.Count), v.MaxLines.Limit)
			finding.Size = lines
			v.report(finding)
		}
	}
	return nil
}

func describeLines(lines int, count string) string {
	switch count {
	case "all":
		return spell.Count(lines, "line")
	case "pure":
		return spell.Count(lines, "pure line")
	}
	return spell.Count(lines, "line") + " of code"
}

func (v *visit) functionsIn(doc *document, within area) ([]scope, error) {
	o, err := v.declarationsOf(doc, v.MaxLines.At("per"))
	var functions []scope
	for _, d := range o.Declarations {
		if d.Kind == decls.Function && within.holds(d.Span) {
			functions = append(functions, declared(d))
		}
	}
	for _, gap := range o.Gaps {
		isLong := v.countLines(doc, pattern.Range{Start: int(gap.Span.Start), End: int(gap.Span.End)}) > v.MaxLines.Limit
		if isLong && within.overlaps(gap.Span) {
			v.reportGap(gap, "where a function begins or ends")
		}
	}
	return functions, err
}

func (v *visit) countLines(doc *document, part pattern.Range) (count int) {
	text, kind := doc.Text, v.MaxLines.Count
	if kind != "all" && kind != "pure" {
		text = doc.view(mask.NoComments)
	}
	for line := range strings.Lines(text[part.Start:part.End]) {
		line = strings.TrimSpace(line)
		if kind == "all" || line != "" && (kind != "pure" || line[0] != '#' && !strings.HasPrefix(line, "//")) {
			count++
		}
	}
	return count
}
