package gate

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"audit/internal/report"
	"audit/rules"
)

// unresolved is the rule whose findings mark a part that was not checked.
const unresolved = "extract/unresolved"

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
func (b *Baseline) Apply(r *report.Report, run Run) {
	m := b.match(r.Findings(), run.Exists)
	r.Baselined += m.hide(r, "the baseline")
	for _, e := range m.unused() {
		if run.Settled(e.rule) && !m.outgrown[e.kind] {
			r.Fixed = append(r.Fixed, report.Fixed{Rule: e.rule, Subject: e.subject, File: e.file, Count: e.count})
		}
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
			delete(m.outgrown, kindOf(finding))
			update.Added++
		default:
			update.Refused = append(update.Refused, finding)
		}
	}
	entries := entriesOf(accepted)
	for _, e := range m.unused() {
		if run.Settled(e.rule) && !m.outgrown[e.kind] {
			update.Dropped += e.count
		} else {
			entries = append(entries, e)
		}
	}
	update.Baseline = newBaseline(entries)
	return update
}

// IsUnresolved reports whether a finding marks a part that was not checked, so that hiding it blinds a check.
func IsUnresolved(finding rules.Finding) bool { return finding.Rule == unresolved }

// A matching pairs findings with the entries that accept them.
type matching struct {
	findings []rules.Finding
	hidden   []bool
	// entries count what they can still accept.
	entries []entry
	byKind  map[kind][]int
	// outgrown holds the kinds with a finding that no entry accepts.
	outgrown map[kind]bool
}

func (b *Baseline) match(findings []rules.Finding, exists func(string) bool) *matching {
	m := &matching{findings, make([]bool, len(findings)), slices.Clone(b.entries), map[kind][]int{}, map[kind]bool{}}
	elsewhere := map[kind][]int{}
	for i, e := range m.entries {
		m.byKind[e.kind] = append(m.byKind[e.kind], i)
		elsewhere[e.anywhere()] = append(elsewhere[e.anywhere()], i)
	}
	for i, finding := range findings {
		m.hidden[i] = m.take(finding, m.byKind[kindOf(finding)], func(entry) bool { return true })
	}
	for i, finding := range findings {
		if !m.hidden[i] {
			m.hidden[i] = m.take(finding, elsewhere[kindOf(finding).anywhere()], func(e entry) bool { return hasMoved(finding, e.file, exists) })
		}
		if !m.hidden[i] {
			m.outgrown[kindOf(finding)] = true
		}
	}
	return m
}

// take spends one of the candidate entries on a finding.
func (m *matching) take(finding rules.Finding, candidates []int, fits func(entry) bool) bool {
	for _, i := range candidates {
		if e := &m.entries[i]; e.count > 0 && e.covers(finding) && fits(*e) {
			e.count--
			return true
		}
	}
	return false
}

// hasMoved reports whether a finding can be the one that was accepted in another file.
func hasMoved(finding rules.Finding, from string, exists func(string) bool) bool {
	if finding.Tool != "" && (strings.HasPrefix(finding.Rule, "parity/") || strings.HasPrefix(finding.Rule, "params/")) {
		// These name their surface and tool, which stay the same in whichever file.
		return true
	}
	return !exists(from) && (finding.Tool != "" || path.Base(from) == path.Base(finding.File))
}

func (m *matching) unused() []entry {
	return slices.DeleteFunc(slices.Clone(m.entries), func(e entry) bool { return e.count == 0 })
}

// hide takes the accepted findings out of a report and counts them. To those that
// it almost accepts it adds why they show; holder names the baseline there.
func (m *matching) hide(r *report.Report, holder string) (count int) {
	type identity struct {
		kind
		line, column int
		message      string
	}
	identify := func(f rules.Finding) identity { return identity{kindOf(f), f.Line, f.Column, f.Message} }
	hidden, twins := map[identity]bool{}, map[kind][]rules.Position{}
	for i, finding := range m.findings {
		if m.hidden[i] {
			hidden[identify(finding)] = true
			twins[kindOf(finding)] = append(twins[kindOf(finding)], finding.Position)
			count++
		}
	}
	for i, check := range r.Checks {
		var shown []rules.Finding
		for _, finding := range check.Findings {
			if !hidden[identify(finding)] {
				finding.Related = slices.Concat(finding.Related, m.explain(finding, twins[kindOf(finding)], holder))
				shown = append(shown, finding)
			}
		}
		r.Checks[i].Findings = shown
	}
	return count
}

func (m *matching) explain(finding rules.Finding, twins []rules.Position, holder string) []rules.Related {
	for _, i := range m.byKind[kindOf(finding)] {
		if e := m.entries[i]; e.count > 0 && finding.Size > e.size {
			return []rules.Related{{Position: finding.Position,
				Message: fmt.Sprintf("%s has %d here, which may shrink but not grow", holder, e.size)}}
		}
	}
	// Without line numbers there is no telling which of equal findings is the new one.
	const mostTwins = 5
	var related []rules.Related
	for _, at := range twins[:min(len(twins), mostTwins)] {
		related = append(related, rules.Related{Position: at,
			Message: fmt.Sprintf("the same again, which may be the new one; %s has only %d", holder, len(twins))})
	}
	return related
}
