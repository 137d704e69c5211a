// Package rules defines what every check reports: the Finding, and one record
// per rule id that feeds the help, the docs and the machine formats.
package rules

import (
	"cmp"
	"fmt"
	"slices"
)

// A Severity says how much a finding matters.
type Severity string

// The severities, from the gravest down. Findings that are Off are dropped.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
	Off     Severity = "off"
)

// AtLeast reports whether s is as grave as other, or graver.
func (s Severity) AtLeast(other Severity) bool {
	order := []Severity{Off, Note, Warning, Error}
	return slices.Index(order, s) >= slices.Index(order, other)
}

// A Position is a place in a file. Lines and columns start at 1, and columns
// count Unicode code points.
type Position struct {
	File   string `json:"file"` // slash-separated, relative to the root
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// EndLine and EndColumn are just past the last character, and zero where only the start is known.
	EndLine   int `json:"endLine,omitempty"`
	EndColumn int `json:"endColumn,omitempty"`

	// Width is the number of columns to underline; it never passes the line's end.
	Width int `json:"-"`
	// SourceLine is the text of the line. It travels with the position because
	// the file may come from the git index or an old revision.
	SourceLine string `json:"-"`
}

// String gives the position as editors read it: file:line:column.
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

func (p Position) prefix() string {
	if p.File == "" {
		return ""
	}
	return p.String() + ": "
}

// A Related is a second place that explains a finding.
type Related struct {
	Position
	Message string `json:"message"`
}

// String gives the place and what it explains.
func (r Related) String() string { return r.prefix() + r.Message }

// A Finding is one violation of one rule.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Subject names what the finding is about, such as "mixer.action=mute".
	Subject string `json:"subject"`
	Message string `json:"message"`
	Position
	Related []Related `json:"related,omitempty"`
	// Tool is the MCP tool concerned, if there is one.
	Tool string `json:"tool,omitempty"`
	// Actions, Command and Parameter say what a finding about handlers concerns. Command is a name on a bridge.
	Actions   []string `json:"actions,omitempty"`
	Command   string   `json:"command,omitempty"`
	Parameter string   `json:"parameter,omitempty"`
	// Why is the reason that the config gives for a contract.
	Why string `json:"why,omitempty"`
	// Fixable is true when `audit fix` may mend the finding. Replacement is the text that belongs at its position, if that is known.
	Fixable     bool   `json:"fixable,omitempty"`
	Replacement string `json:"replacement,omitempty"`

	// Key holds the values that differ, and no line number or prose, so that a
	// baseline entry for this finding cannot hide a later, different drift.
	Key string `json:"-"`
	// LegacyKey is the key that baselines of format 1 have for this finding, if it is not Key.
	LegacyKey string `json:"-"`
	// LegacyRule is the rule that they have it under, if it is not Rule.
	LegacyRule string `json:"-"`
	// Size is a measure over its limit, which a baseline lets shrink but not grow.
	Size int `json:"-"`
}

// String gives the finding on one line, as a report starts it: file:line:column: severity: message [rule].
func (f Finding) String() string {
	return fmt.Sprintf("%s%s: %s [%s]", f.prefix(), f.Severity, f.Message, f.Rule)
}

// New returns a finding of a built-in rule, with the rule's default severity.
func New(rule, subject string, at Position, message string) Finding {
	record, ok := Lookup(rule)
	if !ok {
		panic("rules: no record for " + rule)
	}
	return Finding{Rule: rule, Severity: record.Severity, Subject: subject, Message: message, Position: at}
}

// Sort puts findings in the order of every report: by place, then by rule.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		if order := cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Message, b.Message))
	})
}
