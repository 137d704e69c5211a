// Package checkrun holds the outcome of a run of checks, which the gate filters and a format writes.
package checkrun

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"audit/internal/spell"
	"audit/rules"
)

// A Check is the outcome of one job, such as parity.
type Check struct {
	Name string
	// Checked says what was looked at, as in "22 tools of server and native".
	// Every verdict shows it, so that a pass says what passed.
	Checked  string
	Findings []rules.Finding
	// Narrowed is true when the check looked at only a part of what is configured.
	Narrowed bool
	// FromRuns is true when the evidence is run reports, which belong to no revision.
	FromRuns bool
	// Unchecked counts the parts that could not be evaluated, and whose findings the gate took out.
	Unchecked int
	// Files are those that the check read in full. An `audit-ignore` comment in them is judged even when they have no finding.
	Files []string
	// Tables come before the findings in text.
	Tables []Table
	// Coverage is the `coverage` block of the JSON report.
	Coverage json.Marshaler
	// Passed lists the test cases that ran and passed. Those that failed are findings.
	Passed []Passed
}

// A Table is rows of text under a header.
type Table struct {
	Title  string
	Header []string
	Rows   [][]string
}

// A Passed is a test case that passed.
type Passed struct {
	Name    string
	At      rules.Position
	Seconds float64
}

// A Report is the outcome of a run, after the gate.
type Report struct {
	Checks []Check
	// FailOn is the mildest severity that fails the run.
	FailOn rules.Severity
	// Ignored, Baselined and Preexisting count the findings that the gate took out.
	Ignored, Baselined, Preexisting int
	// Fixed lists the baseline's entries that no finding needs any more.
	Fixed []Fixed
	// Remarks are sentences about the run itself.
	Remarks []string
}

// A Fixed is a baseline entry whose findings are gone.
type Fixed struct {
	Rule    string `json:"rule"`
	Subject string `json:"subject"`
	File    string `json:"file"`
	Count   int    `json:"count"`
}

// Findings returns the findings of all checks, sorted. One that several checks share is there once.
func (r *Report) Findings() []rules.Finding {
	count := 0
	for _, check := range r.Checks {
		count += len(check.Findings)
	}
	findings := make([]rules.Finding, 0, count)
	for _, check := range r.Checks {
		findings = append(findings, check.Findings...)
	}
	return Distinct(findings)
}

// Distinct sorts findings and drops the repeated ones, in place.
func Distinct(findings []rules.Finding) []rules.Finding {
	rules.Sort(findings)
	return slices.CompactFunc(findings, func(a, b rules.Finding) bool {
		return a.Position == b.Position && a.Rule == b.Rule && a.Subject == b.Subject && a.Message == b.Message
	})
}

// Failed reports whether any check fails.
func (r *Report) Failed() bool { return slices.ContainsFunc(r.Checks, r.Fails) }

// Fails reports whether a check has a finding at or above FailOn.
func (r *Report) Fails(check Check) bool {
	return slices.ContainsFunc(check.Findings, func(f rules.Finding) bool { return f.Severity.AtLeast(r.FailOn) })
}

// A Summary counts findings.
type Summary struct {
	Errors    int `json:"errors"`
	Warnings  int `json:"warnings"`
	Notes     int `json:"notes"`
	Ignored   int `json:"ignored"`
	Baselined int `json:"baselined"`
	// Fixable counts the findings that `audit fix` may mend.
	Fixable int `json:"fixable,omitempty"`
	// Preexisting counts the findings that --since took out.
	Preexisting int `json:"preexisting,omitempty"`
}

// Summary counts the report's findings.
func (r *Report) Summary() Summary {
	summary := Count(r.Findings())
	summary.Ignored, summary.Baselined, summary.Preexisting = r.Ignored, r.Baselined, r.Preexisting
	return summary
}

// Count counts findings by severity.
func Count(findings []rules.Finding) Summary {
	var summary Summary
	for _, finding := range findings {
		if finding.Fixable {
			summary.Fixable++
		}
		switch finding.Severity {
		case rules.Error:
			summary.Errors++
		case rules.Warning:
			summary.Warnings++
		default:
			summary.Notes++
		}
	}
	return summary
}

// String lists the counts that are not zero.
func (s Summary) String() string {
	var parts []string
	for _, part := range []struct {
		n    int
		noun string
	}{{s.Errors, "error"}, {s.Warnings, "warning"}, {s.Notes, "note"}} {
		if part.n > 0 {
			parts = append(parts, spell.Count(part.n, part.noun))
		}
	}
	if s.Ignored > 0 {
		parts = append(parts, fmt.Sprintf("%d ignored", s.Ignored))
	}
	if s.Baselined > 0 {
		parts = append(parts, fmt.Sprintf("%d in the baseline", s.Baselined))
	}
	if s.Preexisting > 0 {
		parts = append(parts, fmt.Sprintf("%d that the merge base has too", s.Preexisting))
	}
	return strings.Join(parts, ", ")
}
