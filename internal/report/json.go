package report

import (
	"encoding/json"
	"io"

	"audit/rules"
)

// jsonVersion changes only when a reader of the older format would go wrong.
const jsonVersion = 1

type jsonReport struct {
	Version  int             `json:"version"`
	Findings []rules.Finding `json:"findings"`
	Summary  Summary         `json:"summary"`
	Checks   []Verdict       `json:"checks"`
	Coverage json.Marshaler  `json:"coverage,omitempty"`
}

// A Verdict is the outcome of one check, without its findings.
type Verdict struct {
	Name    string `json:"name"`
	Passed  bool   `json:"passed"`
	Checked string `json:"checked"`
}

// Verdicts returns the verdict of each check.
func (r *Report) Verdicts() []Verdict {
	verdicts := make([]Verdict, len(r.Checks))
	for i, check := range r.Checks {
		verdicts[i] = Verdict{Name: check.Name, Passed: !r.Fails(check), Checked: check.Checked}
	}
	return verdicts
}

func writeJSON(w io.Writer, r *Report, _ Options) error {
	document := jsonReport{Version: jsonVersion, Findings: r.Findings(), Summary: r.Summary(), Checks: r.Verdicts()}
	for _, check := range r.Checks {
		if check.Coverage != nil {
			document.Coverage = check.Coverage
		}
	}
	return WriteJSON(w, document)
}

// WriteJSON writes any value as indented JSON, as every command prints it.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
