package report

import (
	"io"

	"audit/internal/checkrun"
	"audit/internal/spell"
	"audit/rules"
)

// A gitLabIssue is an entry of a GitLab Code Quality report.
type gitLabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

func writeGitLab(w io.Writer, r *checkrun.Report, options Options) error {
	severities := map[rules.Severity]string{rules.Error: "major", rules.Warning: "minor", rules.Note: "info"}
	findings := r.Findings()
	issues := make([]gitLabIssue, len(findings))
	for i, id := range fingerprints(findings) {
		f, at := findings[i], options.placeOf(findings[i])
		issues[i] = gitLabIssue{Description: spell.Plain(f.Message), CheckName: f.Rule, Fingerprint: id, Severity: severities[f.Severity]}
		issues[i].Location.Path, issues[i].Location.Lines.Begin = at.File, at.Line
	}
	return WriteJSON(w, issues)
}
