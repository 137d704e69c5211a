package gate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"audit/internal/checkrun"
	"audit/internal/source"
	"audit/rules"
)

// Prefixes of a finding's key, which tell the baseline what a rename does to the finding.
const (
	// KeyInAnyFile starts the key of a finding that stays the same in whichever file it is reported.
	KeyInAnyFile = "* "
	// KeyOfImport comes before the path of an imported file. That path identifies
	// the finding, and not the subject, which is the import as it is spelt.
	KeyOfImport = "-> "
)

// A kind is what equal findings share, whatever their lines.
type kind struct {
	rule, subject, file, key string
}

func kindOf(finding rules.Finding) kind {
	if target, ok := strings.CutPrefix(finding.Key, KeyOfImport); ok && finding.LegacyKey != "" {
		return kind{finding.Rule, target, finding.File, strings.TrimSpace(KeyOfImport)}
	}
	return kind{finding.Rule, finding.Subject, finding.File, finding.Key}
}

// An entry accepts a number of findings of one kind.
type entry struct {
	kind
	allowance
	// legacy marks an entry of format 1, whose keys tell less apart.
	legacy bool
	count  int
}

// expects returns the kind that the entry would have if it were written for a finding.
func (e *entry) expects(finding *rules.Finding) kind {
	if !e.legacy {
		return kindOf(*finding)
	}
	k := kind{finding.Rule, finding.Subject, finding.File, finding.Key}
	if e.key == "" || e.key == finding.LegacyKey {
		k.key = e.key
	}
	return k
}

// An allowance bounds how bad an accepted finding may get.
type allowance struct {
	size int
	// note is set for a mere note, such as a conditional tool, which must not hide the error that it may become.
	note bool
}

func (a allowance) covers(finding rules.Finding) bool {
	return finding.Size <= a.size && (!a.note || finding.Severity == rules.Note)
}

// A Baseline is a set of accepted findings.
type Baseline struct {
	entries []entry // sorted
	// order lists files as the baseline's own file does. A renamed one keeps its place, so that few lines change.
	order []string
	// minhashes recognise a file under another name.
	minhashes map[string]minhash
	// places tell where entries were read.
	places map[kind]source.Span
}

// Accept returns the baseline that hides exactly these findings.
func Accept(findings []rules.Finding) *Baseline {
	return &Baseline{entries: merged(entriesOf(findings))}
}

func entriesOf(findings []rules.Finding) []entry {
	entries := make([]entry, len(findings))
	for i, finding := range findings {
		entries[i] = entry{kind: kindOf(finding), allowance: allowance{finding.Size, finding.Severity == rules.Note}, count: 1}
	}
	return entries
}

// merged adds up equal entries and sorts them, the tightest of a kind first.
func merged(entries []entry) []entry {
	counts := map[entry]int{}
	for _, e := range entries {
		counts[e.uncounted()] += e.count
	}
	rank := map[bool]int{true: 1}
	sorted := slices.SortedFunc(maps.Keys(counts), func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.rule, b.rule), cmp.Compare(a.subject, b.subject), cmp.Compare(a.file, b.file),
			rank[a.legacy]-rank[b.legacy], cmp.Compare(a.key, b.key), a.size-b.size, rank[b.note]-rank[a.note])
	})
	for i, e := range sorted {
		sorted[i].count = counts[e]
	}
	return sorted
}

func (e *entry) uncounted() entry { return entry{e.kind, e.allowance, e.legacy, 0} }

// Len returns the number of findings that the baseline accepts.
func (b *Baseline) Len() int { return total(b.entries) }

func total(entries []entry) (sum int) {
	for _, e := range entries {
		sum += e.count
	}
	return sum
}

// A Run tells what a baseline needs to know beyond a report's findings.
type Run struct {
	Files *source.Set
	// Checked tells whether the run would have reported such a finding, had there been one.
	Checked func(rule, subject, file string) bool
	// LastText, if set, returns the text that a deleted file last had.
	LastText func(path string) (string, bool)
	// FailOnStale makes a finding of each entry that is fixed.
	FailOnStale bool
}

// Apply hides the accepted findings of a report, and lists the entries that are fixed.
func (b *Baseline) Apply(r *checkrun.Report, run Run) {
	m := b.match(r.Findings(), run)
	r.Baselined += m.hide(r, "the baseline")
	fixed, _, _ := m.unused(r.Findings())
	for _, e := range fixed {
		r.Fixed = append(r.Fixed, checkrun.Fixed{Rule: e.rule, Subject: e.subject, File: e.file, Count: e.count})
		// An accepted break is gone once it is merged, which must not fail the branch that it was merged into.
		if run.FailOnStale && !strings.HasPrefix(e.rule, "diff/") && len(r.Checks) > 0 {
			message := fmt.Sprintf("the finding %s of %q in %s is gone; run `audit baseline --prune`", e.rule, e.subject, e.file)
			r.Checks[0].Findings = append(r.Checks[0].Findings, rules.New("config/stale-baseline", e.subject, b.places[e.kind].Position(), message))
		}
	}
}

// An Update is a baseline's successor, with what changed.
type Update struct {
	*Baseline
	Added, Dropped int
	// Unchecked counts the findings that stay accepted because the run could not look for them.
	Unchecked int
	// Refused holds the findings that the new baseline does not accept.
	Refused []rules.Finding
}

// Update drops the fixed entries, tightens the others to today's files and
// sizes, and adds those of the remaining findings that accept allows.
func (b *Baseline) Update(findings []rules.Finding, run Run, accept func(rules.Finding) bool) Update {
	m := b.match(findings, run)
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
	fixed, outgrown, unchecked := m.unused(update.Refused)
	update.Dropped, update.Unchecked = total(fixed), total(unchecked)
	update.Baseline = &Baseline{entries: merged(slices.Concat(entriesOf(accepted), outgrown, unchecked)), minhashes: maps.Clone(b.minhashes)}
	for _, file := range b.order {
		update.order = append(update.order, cmp.Or(m.renamed[file], file), file)
	}
	update.refreshMinhashes(accepted, run.Files)
	return update
}

// IsUnresolved reports whether a finding marks a part that was not checked, so that hiding it blinds a check.
func IsUnresolved(finding rules.Finding) bool { return rules.IsUnchecked(finding.Rule) }
