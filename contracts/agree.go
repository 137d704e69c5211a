package contracts

import (
	"cmp"
	"fmt"
	"slices"

	"audit/internal/config"
	"audit/internal/fault"
	"audit/internal/gate"
	"audit/internal/spell"
	"audit/rules"
)

// A side is the values of one place.
type side struct {
	*config.Place
	// description says where the values come from, for a place with no name.
	description string
	number      int
	paths       []string
	entries     []entry
	// groups gives the place of each tool or action, by its folded name. Without `per` it is empty.
	groups map[string]rules.Position
	// gaps are what could not be read, which may hold further values of the groups in open. There "" stands for all.
	gaps []rules.Finding
	open []string
}

func (s *side) String() string { return cmp.Or(s.Name, s.description) }

func (s *side) addGroup(name string, at rules.Position) {
	if _, known := s.groups[spell.Fold(name)]; !known {
		s.groups[spell.Fold(name)] = at
	}
}

func (s *side) addGap(group string, findings ...rules.Finding) {
	if len(findings) > 0 {
		s.gaps, s.open = append(s.gaps, findings...), append(s.open, spell.Fold(group))
	}
}

type entry struct {
	text string
	at   rules.Position
	// group is the tool or action that it belongs to, under `per`.
	group string
}

func (c *contract) checkAgree() ([]rules.Finding, error) {
	if c.Agree == nil {
		return nil, nil
	}
	sides := make([]*side, len(c.Agree.Places))
	var findings []rules.Finding
	for i := range sides {
		sides[i] = &side{Place: &c.Agree.Places[i], number: i + 1, groups: map[string]rules.Position{}}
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
		unequal, compared := c.unequalValues(sides)
		if !compared && len(findings) == 0 && !c.AllowEmpty {
			return nil, fault.At(c.At("agree"), "there is only one value%s, which has nothing to agree with; add a place", c.ofGroup(""))
		}
		return append(findings, unequal...), nil
	}
	for i, from := range sides {
		for j, to := range sides {
			if i != j && (i == 0 || c.Agree.Relation == "same-set") {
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

// ofGroup names a value's group in a message.
func (c *contract) ofGroup(group string) string {
	switch {
	case c.Agree.Per == "":
		return ""
	case group == "":
		return " of each " + c.Agree.Per
	}
	return fmt.Sprintf(" of %s %q", c.Agree.Per, group)
}

// unequalValues compares each value with the first of its group, and reports whether there was any such pair.
func (c *contract) unequalValues(sides []*side) (findings []rules.Finding, compared bool) {
	type source struct {
		entry
		name string
	}
	firsts := map[string]source{}
	for _, s := range sides {
		for _, e := range s.entries {
			first, known := firsts[spell.Fold(e.group)]
			if compared = compared || known; !known {
				firsts[spell.Fold(e.group)] = source{e, cmp.Or(s.Name, e.at.File)}
			} else if c.identity(e.text) != c.identity(first.text) {
				text, wanted := excerpt(e.text), excerpt(first.text)
				finding := c.finding(e.at, cmp.Or(e.group, e.at.File), text+" != "+wanted,
					"%q%s differs from %q in %s; make them equal", text, c.ofGroup(e.group), wanted, first.name)
				finding.Related = related(first.at, "%q is here", wanted)
				findings = append(findings, finding)
			}
		}
	}
	return findings, compared
}

// missingValues reports each value of one side that another lacks, where it first occurs. A group that it lacks is one finding.
func (c *contract) missingValues(from, to *side) (findings []rules.Finding) {
	done := map[[2]string]bool{}
	starts, absent := map[string]rules.Position{}, map[string]bool{}
	for _, e := range to.entries {
		group := spell.Fold(e.group)
		done[[2]string{group, c.identity(e.text)}], starts[group] = true, cmp.Or(starts[group], e.at)
	}
	for _, e := range from.entries {
		group, text := spell.Fold(e.group), excerpt(e.text)
		heading, hasGroup := to.groups[group]
		identity := [2]string{group, c.identity(e.text)}
		if done[identity] || absent[group] || slices.Contains(to.open, "") || slices.Contains(to.open, group) {
			continue
		}
		done[identity] = true
		subject := text
		if e.group != "" {
			subject = e.group + "." + text
		}
		finding := c.finding(e.at, subject, "", "%q%s is missing from %s", text, c.ofGroup(e.group), to)
		finding.Related = related(cmp.Or(starts[group], heading, to.At("")), "the values there begin here")
		if c.Agree.Per != "" && !hasGroup {
			absent[group] = true
			finding = c.finding(from.groups[group], e.group, "", "%s %q is missing from %s", c.Agree.Per, e.group, to)
			// So that a baseline which accepts this does not hide the values that it gains.
			finding.Size = countIn(from.entries, group)
		}
		// By number, since a place's globs change when its file is renamed.
		finding.Key, finding.LegacyKey = fmt.Sprintf("%splace %d", gate.KeyInAnyFile, to.number), to.description
		findings = append(findings, finding)
	}
	return findings
}

func countIn(entries []entry, group string) int {
	return len(slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return spell.Fold(e.group) != group }))
}
