package contracts

import "audit/internal/config"

// checkOrder goes by first occurrences: a later call in the right place does
// not excuse an early one. A pattern that is listed again means its next match.
func (v *visit) checkOrder(doc *document, scopes []scope) {
	if len(v.Order) == 0 {
		return
	}
	for _, s := range scopes {
		var previous *config.Pattern
		var previousMatch match
		listed := map[string]int{}
		for i := range v.Order {
			p := &v.Order[i]
			shown := p.Compiled.String()
			matches, nth := doc.find(p, v.View, s.Range), listed[shown]
			listed[shown]++
			if nth >= len(matches) {
				finding := v.finding(s.at.Position(), s.subject(), p.Compiled.Text, "%s is missing from %s, where it is step %d of the order", shown, s, i+1)
				if nth == 0 {
					finding.Related = v.hiddenMatch(doc, p, s)
				}
				v.report(finding)
				continue
			}
			if m := matches[nth]; previous != nil && m.Start < previousMatch.Start {
				finding := v.finding(m.Position(), s.subject(), previous.Compiled.Text+" < "+p.Compiled.Text, "%s must come after %s in %s", shown, previous.Compiled, s)
				finding.Related = related(previousMatch.Position(), "%s is here", previous.Compiled)
				v.report(finding)
			}
			previous, previousMatch = p, matches[nth]
		}
	}
}
