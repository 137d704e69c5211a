package contracts

import (
	"fmt"

	"audit/internal/config"
	"audit/internal/lang/mask"
	"audit/internal/spell"
	"audit/rules"
)

func holdsInAny(r config.Requirement) bool { return r.In == "any" }

func (v *visit) checkRequired(doc *document, scopes []scope) {
	for i := range v.Require {
		r := &v.Require[i]
		if holdsInAny(*r) {
			v.keep().required[r] = v.findIn(doc, &r.Pattern, scopes)
			continue
		}
		for _, s := range scopes {
			matches := doc.find(&r.Pattern, v.View, s.Range)
			if finding, broken := v.judgeCount(r, matches, s.String(), s.subject(), s.at.Position); broken {
				if len(matches) == 0 {
					finding.Related = v.hiddenMatch(doc, &r.Pattern, s)
				}
				v.report(finding)
			}
		}
	}
}

func (c *contract) checkRequiredAnywhere() ([]rules.Finding, error) {
	var findings []rules.Finding
	for i := range c.Require {
		r := &c.Require[i]
		var matches []match
		files := 0
		for _, v := range c.visits {
			if v.applies && holdsInAny(*r) {
				matches, files = append(matches, v.keep().required[r]...), files+1
			}
		}
		where := "the contract's " + spell.Count(files, "file")
		if finding, broken := c.judgeCount(r, matches, where, c.ID, func() rules.Position { return r.At("") }); broken && files > 0 {
			findings = append(findings, finding)
		}
	}
	return findings, nil
}

// judgeCount reports too few matches at the scope's own place, and too many at the first surplus one.
func (c *contract) judgeCount(r *config.Requirement, matches []match, where, subject string, at func() rules.Position) (finding rules.Finding, broken bool) {
	found := func() string {
		return fmt.Sprintf("%s occurs %s in %s", r.Compiled, spell.Count(len(matches), "time"), where)
	}
	switch {
	case len(matches) == 0 && r.Min > 0:
		finding = c.finding(at(), subject, r.Compiled.Text, "%s is missing from %s", r.Compiled, where)
		finding.Size = r.Min - 1
	case len(matches) < r.Min:
		finding = c.finding(at(), subject, r.Compiled.Text, "%s, but must occur at least %d", found(), r.Min)
		finding.Size = r.Min - 1 - len(matches)
	case r.Has("max") && len(matches) > r.Max:
		finding = c.finding(matches[r.Max].Position(), subject, "max "+r.Compiled.Text, "%s, over the limit of %d", found(), r.Max)
		finding.Size = len(matches)
		if r.Max > 0 {
			finding.Related = related(matches[0].Position(), "the first is here")
		}
	default:
		return finding, false
	}
	return finding, true
}

// hiddenMatch points to a match that the view hides, which would otherwise puzzle the reader.
func (v *visit) hiddenMatch(doc *document, p *config.Pattern, s scope) []rules.Related {
	matches := doc.find(p, mask.Raw, s.Range)
	if len(matches) == 0 {
		return nil
	}
	return related(matches[0].Position(), "it occurs here, but `view: %s` does not see that", v.View)
}
