package gate

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"audit/internal/checkrun"
	"audit/rules"
)

// A matching pairs findings with the entries that accept them.
type matching struct {
	findings []rules.Finding
	hidden   []bool
	// entries count what they can still accept.
	entries []entry
	// byKind holds the indexes of entries, and anywhere the same without regard to files.
	byKind, anywhere map[kind][]int
	exists           func(path string) bool
}

func (b *Baseline) match(findings []rules.Finding, exists func(string) bool) *matching {
	m := &matching{findings, make([]bool, len(findings)), slices.Clone(b.entries), map[kind][]int{}, map[kind][]int{}, exists}
	for i, e := range m.entries {
		m.byKind[e.kind] = append(m.byKind[e.kind], i)
		m.anywhere[e.anywhere()] = append(m.anywhere[e.anywhere()], i)
	}
	// A finding that stayed in its file has the first claim on that file's entry.
	for i, finding := range findings {
		m.hidden[i] = m.take(finding, m.byKind[kindOf(finding)])
	}
	for i, finding := range findings {
		m.hidden[i] = m.hidden[i] || m.take(finding, m.near(finding))
	}
	return m
}

// take spends one of the candidate entries on a finding.
func (m *matching) take(finding rules.Finding, candidates []int) bool {
	for _, i := range candidates {
		if e := &m.entries[i]; e.count > 0 && e.covers(finding) {
			e.count--
			return true
		}
	}
	return false
}

// near returns the unspent entries that were written for a finding, in its file or in one that it has moved from.
func (m *matching) near(finding rules.Finding) []int {
	var indexes []int
	for _, i := range m.anywhere[kindOf(finding).anywhere()] {
		if e := m.entries[i]; e.count > 0 && (e.kind == kindOf(finding) || hasMoved(finding, e.file, m.exists)) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// hasMoved reports whether a finding can be the one that was accepted in another file.
func hasMoved(finding rules.Finding, from string, exists func(string) bool) bool {
	if finding.Tool != "" && (strings.HasPrefix(finding.Rule, "parity/") || strings.HasPrefix(finding.Rule, "params/")) {
		// These name their surface and tool, which stay the same in whichever file.
		return true
	}
	return !exists(from) && (finding.Tool != "" || path.Base(from) == path.Base(finding.File))
}

// unused parts the unspent entries into the fixed ones and the others: those
// whose check did not run, and those that a shown finding has outgrown.
func (m *matching) unused(shown []rules.Finding, settled func(rule string) bool) (fixed, kept []entry) {
	outgrown := map[int]bool{}
	for _, finding := range shown {
		for _, i := range m.near(finding) {
			outgrown[i] = true
		}
	}
	for i, e := range m.entries {
		switch {
		case e.count == 0:
		case settled(e.rule) && !outgrown[i]:
			fixed = append(fixed, e)
		default:
			kept = append(kept, e)
		}
	}
	return fixed, kept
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
	for _, i := range m.near(finding) {
		if e := m.entries[i]; finding.Size > e.size {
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
