package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"audit/internal/checkrun"
	"audit/internal/spell"
	"audit/rules"
)

// markdownLimit keeps a page within the 65,536 characters of a GitHub comment.
const markdownLimit = 60000

// A page is Markdown that stops listing findings when it is full.
type page struct {
	bytes.Buffer
	Options
	leftOut int
}

// writeMarkdown writes a job summary or a pull request comment, or the release notes of `audit diff`.
func writeMarkdown(w io.Writer, r *checkrun.Report, options Options) error {
	p := &page{Options: options}
	if len(r.Checks) == 1 && r.Checks[0].Name == "diff" {
		p.releaseNotes(r)
	} else {
		p.summary(r)
	}
	if p.leftOut > 0 {
		fmt.Fprintf(p, "\n%d more findings are left out; `--verbose` lists them all.\n", p.leftOut)
	}
	for _, sentence := range footnotes(r) {
		fmt.Fprintf(p, "\n%s\n", markdownText(sentence))
	}
	_, err := p.WriteTo(w)
	return err
}

func (p *page) isFull() bool { return p.Len() > markdownLimit && !p.Verbose }

func (p *page) summary(r *checkrun.Report) {
	words := map[bool]string{false: "passed", true: "**failed**"}
	fmt.Fprintf(p, "## audit %s\n\n| Check | Result | Details |\n|---|---|---|\n", strings.Trim(words[r.Failed()], "*"))
	for _, check := range r.Checks {
		fmt.Fprintf(p, "| %s | %s | %s |\n", markdownText(check.Name), words[r.Fails(check)], markdownText(outcomeOf(check)))
	}
	findings := r.Findings()
	slices.SortStableFunc(findings, func(a, b rules.Finding) int { return strings.Compare(a.Rule, b.Rule) })
	for findings = bySeverity(findings); len(findings) > 0; {
		end := slices.IndexFunc(findings, func(f rules.Finding) bool {
			return f.Rule != findings[0].Rule || f.Severity != findings[0].Severity
		})
		if end < 0 {
			end = len(findings)
		}
		p.ruleSection(findings[:end])
		findings = findings[end:]
	}
}

// ruleSection lists the findings of one rule. Of a long list it shows the start, so that later rules get room too.
func (p *page) ruleSection(findings []rules.Finding) {
	const maxPerRule = 25
	if p.isFull() {
		p.leftOut += len(findings)
		return
	}
	fmt.Fprintf(p, "\n### %s: %s\n\n", markdownCode(findings[0].Rule), checkrun.Count(findings))
	if why := findings[0].Why; why != "" {
		fmt.Fprintf(p, "Why: %s\n\n", markdownText(strings.Join(strings.Fields(why), " ")))
	}
	for i, f := range findings {
		if p.isFull() || i >= maxPerRule && !p.Verbose {
			fmt.Fprintf(p, "- and %d more\n", len(findings)-i)
			p.leftOut += len(findings) - i
			return
		}
		fmt.Fprintf(p, "- %s%s\n", markdownPlace(f.Position), markdownText(f.Message))
		for _, related := range f.Related {
			fmt.Fprintf(p, "  - %s%s\n", markdownPlace(related.Position), markdownText(related.Message))
		}
	}
}

// releaseNotes lists changes by what they mean for callers, without places in the source.
func (p *page) releaseNotes(r *checkrun.Report) {
	fmt.Fprintf(p, "## Changes to the tools\n\nCompared: %s.\n", markdownText(outcomeOf(r.Checks[0])))
	titles := map[rules.Severity]string{rules.Error: "Breaking changes", rules.Warning: "Unclear changes", rules.Note: "Other changes"}
	findings := r.Findings()
	if len(findings) == 0 && r.Summary() == (checkrun.Summary{}) {
		fmt.Fprint(p, "\nNothing changed for callers.\n")
	}
	for i, f := range findings {
		// What could not be read fails the run, but is not known to break anything.
		if !strings.HasPrefix(f.Rule, "diff/") {
			findings[i].Severity = rules.Warning
		}
	}
	slices.SortStableFunc(findings, func(a, b rules.Finding) int { return strings.Compare(a.Tool, b.Tool) })
	title := ""
	for _, f := range bySeverity(findings) {
		if p.isFull() {
			p.leftOut++
			continue
		}
		if titles[f.Severity] != title {
			title = titles[f.Severity]
			fmt.Fprintf(p, "\n### %s\n\n", title)
		}
		fmt.Fprintf(p, "- %s: %s\n", markdownCode(f.Subject), markdownText(f.Message))
	}
}

func markdownPlace(at rules.Position) string {
	if at.File == "" {
		return ""
	}
	return markdownCode(at.String()) + " "
}

// markdownCode returns a code span, fenced by more backticks than the text has in a row.
func markdownCode(text string) string {
	text, fence := spell.Plain(text), "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// markdownText keeps text from becoming markup, HTML, a link or a mention.
func markdownText(text string) string {
	text = spell.Plain(strings.TrimSpace(text))
	var safe strings.Builder
	for i, r := range text {
		switch {
		case r == '@' || r == '#' || strings.HasPrefix(text[i:], "://") || r == '.' && strings.HasSuffix(text[:i], "www"):
			// Hosts find mentions and addresses after unescaping, so only an invisible character stops them.
			safe.WriteString(`\` + string(r) + "&#8288;")
			continue
		case strings.ContainsRune("\\`*_[]<>&|~$", r), i == 0 && strings.ContainsRune("-+=", r):
			safe.WriteByte('\\')
		}
		safe.WriteRune(r)
	}
	return safe.String()
}
