package contracts

import (
	"fmt"
	"slices"

	"audit/internal/config"
	"audit/internal/fault"
	"audit/internal/gate"
	"audit/rules"
)

// A side is the values of one place.
type side struct {
	*config.Place
	name    string
	number  int
	paths   []string
	entries []entry
	// gaps are what could not be read, which may hold further values.
	gaps []rules.Finding
}

type entry struct {
	text string
	at   rules.Position
}

func (c *contract) checkAgree() ([]rules.Finding, error) {
	if c.Agree == nil {
		return nil, nil
	}
	sides := make([]*side, len(c.Agree.Places))
	var findings []rules.Finding
	for i := range sides {
		sides[i] = &side{Place: &c.Agree.Places[i], number: i + 1}
		read := c.readFiles
		if sides[i].Surface != "" {
			read = c.readSurface
		}
		if err := read(sides[i]); err != nil {
			return nil, err
		}
		findings = append(findings, sides[i].gaps...)
	}
	// A change to any of the files can cause a finding in any other.
	if !slices.ContainsFunc(sides, c.run.reportsOnSide) {
		return nil, nil
	}
	if c.Agree.Relation == "equal" {
		return c.unequalValues(sides)
	}
	for i, from := range sides {
		for j, to := range sides {
			if i != j && (i == 0 || c.Agree.Relation == "same-set") && len(to.gaps) == 0 {
				findings = append(findings, c.missingValues(from, to)...)
			}
		}
	}
	return findings, nil
}

func (r *run) reportsOnSide(s *side) bool {
	return len(r.Paths) == 0 || slices.ContainsFunc(s.paths, r.reportsOn) ||
		slices.ContainsFunc(s.entries, func(e entry) bool { return r.reportsOn(e.at.File) })
}

func (c *contract) unequalValues(sides []*side) (findings []rules.Finding, err error) {
	var entries []entry
	for _, s := range sides {
		entries = append(entries, s.entries...)
	}
	if len(entries) < 2 && !c.AllowEmpty {
		return nil, fault.At(c.At("agree"), "there is only one value, which has nothing to agree with; add a place")
	}
	for _, e := range entries {
		if first := entries[0]; c.identity(e.text) != c.identity(first.text) {
			text, wanted := excerpt(e.text), excerpt(first.text)
			finding := c.finding(e.at, e.at.File, text+" != "+wanted, "%q differs from %q in %s; make them equal", text, wanted, first.at.File)
			finding.Related = related(first.at, "%q is here", wanted)
			findings = append(findings, finding)
		}
	}
	return findings, nil
}

// missingValues reports each value of one side that another lacks, where it first occurs.
func (c *contract) missingValues(from, to *side) (findings []rules.Finding) {
	done := map[string]bool{}
	for _, e := range to.entries {
		done[c.identity(e.text)] = true
	}
	belongs := to.At("")
	if len(to.entries) > 0 {
		belongs = to.entries[0].at
	}
	for _, e := range from.entries {
		if identity := c.identity(e.text); !done[identity] {
			done[identity] = true
			text := excerpt(e.text)
			finding := c.finding(e.at, text, to.name, "%q is missing from %s", text, to.name)
			// By number, since a place's globs change when its file is renamed.
			finding.Key, finding.LegacyKey = fmt.Sprintf("%splace %d", gate.KeyInAnyFile, to.number), to.name
			finding.Related = related(belongs, "the values there begin here")
			findings = append(findings, finding)
		}
	}
	return findings
}
