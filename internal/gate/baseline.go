package gate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"audit/internal/checkrun"
	"audit/rules"
)

// A kind is what equal findings share, whatever their lines.
type kind struct {
	rule, subject, file, key string
}

func kindOf(finding rules.Finding) kind {
	return kind{finding.Rule, finding.Subject, finding.File, finding.Key}
}

// anywhere is the kind without its file, which some subjects repeat.
func (k kind) anywhere() kind {
	if k.file != "" {
		k.subject = strings.Replace(k.subject, k.file, "", 1)
	}
	k.file = ""
	return k
}

// An entry accepts a number of findings of one kind.
type entry struct {
	kind
	allowance
	count int
}

// An allowance bounds how bad an accepted finding may get.
type allowance struct {
	size int
	// note is set for a mere note, such as a conditional tool, which must not hide the error that it may become.
	note bool
}

func allowanceOf(finding rules.Finding) allowance {
	return allowance{finding.Size, finding.Severity == rules.Note}
}

func (a allowance) covers(finding rules.Finding) bool {
	return finding.Size <= a.size && (!a.note || finding.Severity == rules.Note)
}

// A Baseline is a set of accepted findings.
type Baseline struct {
	entries []entry // sorted
}

// Accept returns the baseline that hides exactly these findings.
func Accept(findings []rules.Finding) *Baseline {
	return newBaseline(entriesOf(findings))
}

func entriesOf(findings []rules.Finding) []entry {
	entries := make([]entry, len(findings))
	for i, finding := range findings {
		entries[i] = entry{kindOf(finding), allowanceOf(finding), 1}
	}
	return entries
}

// newBaseline merges equal entries and sorts them, the tightest of a kind first.
func newBaseline(entries []entry) *Baseline {
	counts := map[entry]int{}
	for _, e := range entries {
		counts[entry{e.kind, e.allowance, 0}] += e.count
	}
	looseness := map[bool]int{true: 0, false: 1}
	merged := slices.SortedFunc(maps.Keys(counts), func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.rule, b.rule), cmp.Compare(a.subject, b.subject), cmp.Compare(a.file, b.file),
			cmp.Compare(a.key, b.key), a.size-b.size, looseness[a.note]-looseness[b.note])
	})
	for i, e := range merged {
		merged[i].count = counts[e]
	}
	return &Baseline{merged}
}

// Len returns the number of findings that the baseline accepts.
func (b *Baseline) Len() int {
	total := 0
	for _, e := range b.entries {
		total += e.count
	}
	return total
}

// A Run tells what a baseline needs to know beyond a report's findings.
type Run struct {
	// Settled tells whether every check that can report a rule has run in full.
	Settled func(rule string) bool
	// Exists tells whether the project has a file.
	Exists func(path string) bool
}

// Apply hides the accepted findings of a report, and lists the entries that are fixed.
func (b *Baseline) Apply(r *checkrun.Report, run Run) {
	m := b.match(r.Findings(), run.Exists)
	r.Baselined += m.hide(r, "the baseline")
	fixed, _ := m.unused(r.Findings(), run.Settled)
	for _, e := range fixed {
		r.Fixed = append(r.Fixed, checkrun.Fixed{Rule: e.rule, Subject: e.subject, File: e.file, Count: e.count})
	}
}

// An Update is a baseline's successor, with what changed.
type Update struct {
	*Baseline
	Added, Dropped int
	// Refused holds the findings that the new baseline does not accept.
	Refused []rules.Finding
}

// Update drops the fixed entries, tightens the others to today's files and
// sizes, and adds those of the remaining findings that accept allows.
func (b *Baseline) Update(findings []rules.Finding, run Run, accept func(rules.Finding) bool) Update {
	m := b.match(findings, run.Exists)
	var update Update
	var accepted []rules.Finding
	for i, finding := range findings {
		switch {
		case m.hidden[i]:
			accepted = append(accepted, finding)
		case accept(finding):
			accepted = append(accepted, finding)
			update.Added++
		default:
			update.Refused = append(update.Refused, finding)
		}
	}
	fixed, kept := m.unused(update.Refused, run.Settled)
	update.Baseline, update.Dropped = newBaseline(append(entriesOf(accepted), kept...)), newBaseline(fixed).Len()
	return update
}

// IsUnresolved reports whether a finding marks a part that was not checked, so that hiding it blinds a check.
func IsUnresolved(finding rules.Finding) bool { return rules.IsUnchecked(finding.Rule) }
