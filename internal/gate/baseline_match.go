package gate

import (
	"fmt"
	"slices"

	"audit/internal/checkrun"
	"audit/rules"
)

// A matching pairs findings with the entries that accept them.
type matching struct {
	Run
	findings []rules.Finding
	hidden   []bool
	// entries count what they can still accept.
	entries []entry
	// unspent holds, by rule, the entries that the findings in their own files left over.
	unspent map[string][]*entry

	minhashes, lastLines map[string]minhash
	// named holds the files that the baseline names.
	named map[string]bool
	// renames remembers the answers of isRenamed, and renamed gives the file to which a deleted one's findings went.
	renames map[[2]string]bool
	renamed map[string]string
}

func (b *Baseline) match(findings []rules.Finding, run Run) *matching {
	m := &matching{
		Run: run, findings: findings, hidden: make([]bool, len(findings)), entries: slices.Clone(b.entries), unspent: map[string][]*entry{},
		minhashes: b.minhashes, lastLines: map[string]minhash{}, named: map[string]bool{}, renames: map[[2]string]bool{}, renamed: map[string]string{},
	}
	byKind := map[kind][]*entry{}
	for i, e := range m.entries {
		byKind[e.kind], m.named[e.file] = append(byKind[e.kind], &m.entries[i]), true
	}
	// A finding that stayed in its file has the first claim on that file's entry.
	for i, f := range findings {
		legacy := kind{f.Rule, f.Subject, f.File, f.LegacyKey}
		m.hidden[i] = m.take(&findings[i], byKind[kindOf(f)]) || m.take(&findings[i], byKind[legacy])
	}
	for i, e := range m.entries {
		if e.count > 0 {
			m.unspent[e.rule] = append(m.unspent[e.rule], &m.entries[i])
		}
	}
	for i, finding := range findings {
		m.hidden[i] = m.hidden[i] || m.take(&findings[i], m.unspent[finding.Rule]) ||
			m.take(&findings[i], slices.DeleteFunc(slices.Clone(m.unspent[finding.LegacyRule]), func(e *entry) bool { return !e.legacy }))
	}
	return m
}

// take spends one of the candidate entries on a finding.
func (m *matching) take(finding *rules.Finding, candidates []*entry) bool {
	for _, e := range candidates {
		if e.count > 0 && m.fits(e, finding) && e.covers(*finding) {
			if e.count--; e.file != finding.File && !m.Files.Has(e.file) {
				m.renamed[e.file] = finding.File
			}
			return true
		}
	}
	return false
}

// near returns the unspent entries that were written for a finding.
func (m *matching) near(finding rules.Finding) (entries []*entry) {
	for _, e := range m.unspent[finding.Rule] {
		if e.count > 0 && m.fits(e, &finding) {
			entries = append(entries, e)
		}
	}
	return entries
}

// unused sorts the unspent entries into the fixed ones, those that a shown
// finding has outgrown, and those that the run could not look for.
func (m *matching) unused(shown []rules.Finding) (fixed, outgrown, unchecked []entry) {
	isOutgrown := map[*entry]bool{}
	for _, finding := range shown {
		for _, e := range m.near(finding) {
			isOutgrown[e] = true
		}
	}
	for i, e := range m.entries {
		switch {
		case e.count == 0:
		case isOutgrown[&m.entries[i]]:
			outgrown = append(outgrown, e)
		case m.Checked(e.rule, e.subject, e.file):
			fixed = append(fixed, e)
		default:
			unchecked = append(unchecked, e)
		}
	}
	return fixed, outgrown, unchecked
}

// hide takes the accepted findings out of a report and counts them. To those that
// it almost accepts it adds why they show; holder names the baseline there.
func (m *matching) hide(r *checkrun.Report, holder string) (count int) {
	type identity struct {
		kind
		line, column int
		message      string
	}
	identify := func(f rules.Finding) identity { return identity{kindOf(f), f.Line, f.Column, f.Message} }
	hidden, accepted := map[identity]bool{}, map[kind][]rules.Position{}
	for i, finding := range m.findings {
		if m.hidden[i] {
			hidden[identify(finding)] = true
			accepted[kindOf(finding)] = append(accepted[kindOf(finding)], finding.Position)
			count++
		}
	}
	for i, check := range r.Checks {
		shown := make([]rules.Finding, 0, len(check.Findings))
		for _, finding := range check.Findings {
			if !hidden[identify(finding)] {
				finding.Related = slices.Concat(finding.Related, m.explain(finding, accepted[kindOf(finding)], holder))
				shown = append(shown, finding)
			}
		}
		r.Checks[i].Findings = shown
	}
	return count
}

func (m *matching) explain(finding rules.Finding, accepted []rules.Position, holder string) []rules.Related {
	for _, e := range m.near(finding) {
		if finding.Size > e.size {
			return []rules.Related{{Position: finding.Position,
				Message: fmt.Sprintf("%s has %d here, which may shrink but not grow", holder, e.size)}}
		}
	}
	// Without line numbers there is no telling which of equal findings is the new one.
	const maxTwins = 5
	var related []rules.Related
	for _, at := range accepted[:min(len(accepted), maxTwins)] {
		related = append(related, rules.Related{Position: at,
			Message: fmt.Sprintf("the same again, which may be the new one; %s has only %d", holder, len(accepted))})
	}
	return related
}
