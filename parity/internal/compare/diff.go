package compare

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"audit/extract"
	"audit/internal/jsontree"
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
	// legacyRule is the rule that the keywords alone give, which baselines of format 1 have.
	legacyRule string
	// example is a value that the change breaks.
	example *jsontree.Node
}

// ruleFor picks the rule for an effect. An input breaks callers when it narrows, an output when it widens.
func ruleFor(d difference, e effect, narrowed string) string {
	switch {
	case e == unclear:
		return "unclassified"
	case d.output && e == widens:
		return "output-weakened"
	case d.output:
		return "added"
	case e == widens:
		return "widened"
	}
	return narrowed
}

// directions returns the effect that breaks callers, the harmless one, and the side whose values must stay valid.
func (d *difference) directions() (breaking, harmless effect, promised *side) {
	if d.output {
		return widens, narrows, &d.sides[now]
	}
	return narrows, widens, &d.sides[before]
}

// classify settles a change by the sets of values. The apparent effect, that of the keywords alone, decides where they cannot.
func classify(d difference, apparent effect, narrowed, words string) change {
	breaking, harmless, promised := d.directions()
	e := apparent
	switch promised.loss {
	case lossNone:
		e = harmless
	case lossCertain:
		e = breaking
	case lossUnconfirmed:
		e = unclear
	case lossPossible:
		if apparent == harmless {
			e = unclear
		}
	}
	return change{rule: ruleFor(d, e, narrowed), legacyRule: ruleFor(d, apparent, narrowed), words: words, example: promised.example}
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
		return []change{constraintChange(d)}
	case aspectValues:
		return []change{valuesChange(d)}
	case aspectBehaviour:
		return []change{behaviourChange(d)}
	case aspectDescription:
		return []change{{rule: "description-changed", words: "has another " + cmp.Or(d.name, "description"), key: digest(old.text, current.text)}}
	case aspectCondition:
		if d.owner == now {
			return []change{{rule: "unclassified", words: "is now there only on some condition"}}
		}
		return []change{{rule: "widened", words: "no longer depends on a condition"}}
	}
	return []change{presenceChange(d)}
}

func constraintChange(d difference) change {
	old, current := d.sides[before].constraint, d.sides[now].constraint
	c := classify(d, constraintEffect(d.name, old, current), "constraint-tightened",
		fmt.Sprintf("was %s, and is now %s", spell.Brief(old.String()), spell.Brief(current.String())))
	switch {
	case d.output && d.name == "additionalProperties":
		// Further properties in an answer take no promise back.
		c.rule, c.example = "added", nil
	case d.isSpelling && c.rule == "constraint-tightened":
		// No caller has a reason to send such a tool anything.
		c.rule = "unclassified"
	case strings.HasPrefix(d.name, "content") && c.rule != "widened" && c.rule != "added":
		// It refuses nothing, but tells callers how to write the string.
		c.rule = "unclassified"
	}
	c.key = old.String() + " / " + current.String()
	return c
}

func valuesChange(d difference) change {
	_, harmless, promised := d.directions()
	c := change{rule: "unclassified", words: "has changed in a way that may refuse earlier calls", key: d.digest, example: promised.example}
	isHarmless := d.output == (d.owner == before)
	switch example := d.sides[d.owner].example; {
	case isHarmless && d.output:
		c.rule, c.words = ruleFor(d, harmless, ""), "may now have fewer values"
	case isHarmless && example != nil:
		c.rule, c.words = ruleFor(d, harmless, ""), "takes more values, as in "+formatExample(example)
	case isHarmless:
		c.rule, c.words = ruleFor(d, harmless, ""), "may now take more values"
	case d.output && example != nil:
		c.rule, c.words = "output-weakened", "has more values"
	case d.output:
		c.words = "has changed in a way that may allow new answers"
	case example != nil:
		c.rule, c.words = "values-narrowed", "takes fewer values"
	}
	return c
}

func presenceChange(d difference) change {
	_, _, promised := d.directions()
	if d.owner == now {
		switch {
		case d.aspect == aspectOutput:
			return change{rule: "added", words: "now has a schema"}
		case !d.output && d.sides[now].required:
			return classify(d, narrows, "required-added", "is new, and required")
		case !d.output && promised.example != nil:
			return change{rule: "values-narrowed", legacyRule: "added", words: "is now declared, and takes fewer values", example: promised.example}
		}
		return change{rule: "added", words: "is new"}
	}
	c := change{rule: "output-weakened", words: "was removed", example: promised.example}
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
	return c
}

func enumChanges(d difference) []change {
	old, current := d.sides[before], d.sides[now]
	withKey := func(e effect, words string, members []*jsontree.Node) change {
		c := change{rule: ruleFor(d, e, "enum-narrowed"), words: words + listMembers(members)}
		if breaking, _, _ := d.directions(); e == breaking {
			c = classify(d, e, "enum-narrowed", c.words)
		}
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
	if len(old.only) > 0 && old.loss != lossNone {
		all = append(all, withKey(narrows, "no longer allows ", old.only))
	}
	if len(current.only) > 0 && current.loss != lossNone {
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
	if d.nearMiss != "" && d.owner == before {
		c.words += fmt.Sprintf("; was it renamed to %q?", d.nearMiss)
	}
	switch {
	case strings.HasSuffix(c.words, "?"):
	case c.example != nil && d.output:
		c.words += "; the tool may now answer " + formatExample(c.example)
	case c.example != nil:
		c.words += "; the tool now refuses " + formatExample(c.example)
	}
	finding := p.finding(d, now, "diff/"+c.rule, d.description()+" "+c.words, "as it is in "+p[before].Name)
	if finding.Key = c.key; d.aspect == aspectConstraint && d.digest != "" {
		finding.Key, finding.LegacyKey = c.key+" "+d.digest, c.key
	}
	if c.legacyRule != "" && c.legacyRule != c.rule {
		finding.LegacyRule = "diff/" + c.legacyRule
	}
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
