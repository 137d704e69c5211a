package report

import (
	"encoding/json"
	"io"

	"audit/internal/checkrun"
	"audit/rules"
)

// jsonVersion changes only when a reader of the older format would go wrong.
const jsonVersion = 1

type jsonReport struct {
	Version  int              `json:"version"`
	Findings []rules.Finding  `json:"findings"`
	Summary  checkrun.Summary `json:"summary"`
	Checks   []Verdict        `json:"checks"`
	Fixed    []checkrun.Fixed `json:"fixed,omitempty"`
	Remarks  []string         `json:"remarks,omitempty"`
	Coverage json.Marshaler   `json:"coverage,omitempty"`
}

func writeJSON(w io.Writer, r *checkrun.Report, _ Options) error {
	document := jsonReport{Version: jsonVersion, Findings: r.Findings(), Summary: r.Summary(), Checks: Verdicts(r), Fixed: r.Fixed, Remarks: r.Remarks}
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
