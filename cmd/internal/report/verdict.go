package report

import (
	"fmt"
	"slices"

	"audit/internal/checkrun"
	"audit/internal/spell"
)

// A Verdict is the outcome of one check, without its findings.
type Verdict struct {
	Name    string `json:"name"`
	Passed  bool   `json:"passed"`
	Checked string `json:"checked"`
	// Unchecked counts the unresolved parts that were accepted.
	Unchecked int `json:"unchecked,omitempty"`
}

// Verdicts returns the verdict of each check.
func Verdicts(r *checkrun.Report) []Verdict {
	verdicts := make([]Verdict, len(r.Checks))
	for i, check := range r.Checks {
		verdicts[i] = Verdict{Name: check.Name, Passed: !r.Fails(check), Checked: check.Checked, Unchecked: check.Unchecked}
	}
	return verdicts
}

// outcome says what a check looked at, what it found, and where it is blind.
func outcomeOf(c checkrun.Check) string {
	text := c.Checked
	if counts := checkrun.Count(c.Findings).String(); counts != "" {
		text += "; " + counts
	}
	if c.Unchecked > 0 {
		text += "; " + spell.Count(c.Unchecked, "unresolved part") + " accepted and NOT checked"
	}
	return text
}

// footnotes returns what a reader needs to know beside the findings and the verdicts.
func footnotes(r *checkrun.Report) []string {
	sentences := slices.Clone(r.Remarks)
	fixed := 0
	for _, entry := range r.Fixed {
		fixed += entry.Count
	}
	if fixed > 0 {
		sentences = append(sentences, fmt.Sprintf("Fixed: %s of the baseline. Run `audit baseline --prune` to keep it so.", spell.Count(fixed, "finding")))
	}
	if fixable := r.Summary().Fixable; fixable > 0 {
		sentences = append(sentences, fmt.Sprintf("`audit fix` may mend %s.", spell.Count(fixable, "finding")))
	}
	if hidden := (checkrun.Summary{Ignored: r.Ignored, Baselined: r.Baselined, Preexisting: r.Preexisting}).String(); hidden != "" {
		sentences = append(sentences, "Not shown: "+hidden+".")
	}
	return sentences
}
