package compare

import (
	"fmt"
	"math"
	"strings"

	"audit/extract"
	"audit/internal/schema"
	"audit/internal/spell"
	"audit/rules"
)

// The sides of a diff.
const (
	before = left
	now    = right
)

// Changes returns what changed for callers between two states of one surface, as diff/* findings.
func Changes(old, current *extract.Surface, options Options) []rules.Finding {
	options.Descriptions = true
	w := walk{Options: options, isDiff: true}
	sides := surfacePair{old, current}
	w.surfaces(sides)
	var findings []rules.Finding
	for _, d := range w.differences {
		if d.aspect == aspectUnresolved {
			findings = append(findings, sides.unresolved(d))
			continue
		}
		for _, c := range changes(d) {
			findings = append(findings, sides.change(d, c))
		}
	}
	return findings
}

// An effect is how a change moves the set of values that a schema describes.
type effect uint8

const (
	narrows effect = iota
	widens
	unclear
)

// A change is a difference as a caller meets it.
type change struct {
	rule, words, key string
}

// classify picks the rule for an effect. An input breaks callers when it narrows, an output when it widens.
func classify(d difference, e effect, narrowed, words string) change {
	rule := narrowed
	switch {
	case e == unclear:
		rule = "unclassified"
	case d.output && e == widens:
		rule = "output-weakened"
	case d.output:
		rule = "added"
	case e == widens:
		rule = "widened"
	}
	return change{rule: rule, words: words}
}

func changes(d difference) []change {
	old, current := d.sides[before], d.sides[now]
	switch d.aspect {
	case aspectTypes:
		e := widens
		if lost, gained := old.types&^current.types, current.types&^old.types; lost != 0 && (!d.output || gained == 0) {
			e = narrows
		}
		c := classify(d, e, "type-narrowed", fmt.Sprintf("was %s, and is now %s", old.types, current.types))
		c.key = old.types.String() + " / " + current.types.String()
		return []change{c}
	case aspectEnum:
		return enumChanges(d)
	case aspectRequired:
		if d.owner == now {
			return []change{classify(d, narrows, "required-added", "is now required")}
		}
		return []change{classify(d, widens, "", "is no longer required")}
	case aspectConstraint:
		c := classify(d, constraintEffect(d.name, old.constraint, current.constraint), "constraint-tightened",
			fmt.Sprintf("was %s, and is now %s", spell.Brief(old.constraint.String()), spell.Brief(current.constraint.String())))
		if d.output && d.name == "additionalProperties" && c.rule == "output-weakened" {
			// Further properties in an answer take no promise back.
			c.rule = "added"
		}
		c.key = old.constraint.String() + " / " + current.constraint.String()
		return []change{c}
	case aspectDescription:
		return []change{{rule: "description-changed", words: "has another description", key: digest(old.text, current.text)}}
	case aspectCondition:
		if d.owner == now {
			return []change{{rule: "unclassified", words: "is now there only on some condition"}}
		}
		return []change{{rule: "widened", words: "no longer depends on a condition"}}
	}
	return []change{presenceChange(d)}
}

func presenceChange(d difference) change {
	if d.owner == now {
		if d.sides[now].required && !d.output {
			return change{rule: "required-added", words: "is new, and required"}
		}
		if d.aspect == aspectOutput {
			return change{rule: "added", words: "now has a schema"}
		}
		return change{rule: "added", words: "is new"}
	}
	c := change{rule: "output-weakened", words: "was removed"}
	switch {
	case d.aspect == aspectOutput:
		c.words = "no longer has a schema"
	case d.aspect == aspectTool:
		c.rule = "tool-removed"
	case d.aspect == aspectAction:
		c.rule = "action-removed"
	case !d.output:
		c.rule = "property-removed"
	}
	if d.nearMiss != "" {
		c.words += fmt.Sprintf("; was it renamed to %q?", d.nearMiss)
	}
	return c
}

func enumChanges(d difference) []change {
	old, current := d.sides[before], d.sides[now]
	withKey := func(e effect, words string, members []string) change {
		c := classify(d, e, "enum-narrowed", words+spell.List(members, shownMembers))
		c.key = setKey(members)
		return c
	}
	switch {
	case !old.limited:
		return []change{withKey(narrows, "was free, and is now limited to ", current.only)}
	case !current.limited:
		return []change{withKey(widens, "is no longer limited to ", old.only)}
	}
	var all []change
	if len(old.only) > 0 {
		all = append(all, withKey(narrows, "no longer allows ", old.only))
	}
	if len(current.only) > 0 {
		all = append(all, withKey(widens, "now also allows ", current.only))
	}
	return all
}

func constraintEffect(keyword string, old, current schema.Constraint) effect {
	switch {
	case keyword == "default" || keyword == "anyOf" || len(old.Values) > 1 || len(current.Values) > 1:
		return unclear
	case len(old.Values) == 0:
		return narrows
	case len(current.Values) == 0:
		return widens
	}
	was, wasNumber := old.Values[0].Float()
	is, isNumber := current.Values[0].Float()
	name, tighter := strings.ToLower(keyword), false
	switch {
	case keyword == "additionalProperties":
		tighter = current.String() == "false"
	case !wasNumber || !isNumber:
		return unclear
	case strings.Contains(name, "min"):
		tighter = is > was
	case strings.Contains(name, "max"):
		tighter = is < was
	default:
		// Every multiple of the old factor is one of the new only if the new divides it.
		tighter = math.Abs(was/is-math.Round(was/is)) > 1e-9
	}
	if tighter {
		return narrows
	}
	return widens
}

// change places a finding in the current source, where it can be fixed, and
// relates it to the old. What was removed has no line left, so its list stands in.
func (p surfacePair) change(d difference, c change) rules.Finding {
	finding := p.finding(d, now, "diff/"+c.rule, d.description()+" "+c.words, "as it is in "+p[before].Name)
	finding.Key = c.key
	if d.owner == now && (d.aspect == aspectTool || d.aspect == aspectAction || d.aspect == aspectProperty || d.aspect == aspectOutput) {
		finding.Related = nil
	}
	// A snapshot shows what was served under one set of flags, so it may well lack what depends on them.
	if d.conditional && d.owner == before && finding.Severity == rules.Error && p[now].IsSnapshot {
		finding.Severity = rules.Note
		finding.Message += "; this depends on a condition"
	}
	return finding
}
