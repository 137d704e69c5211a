package compare

import (
	"fmt"
	"strings"

	"audit/extract"
	"audit/internal/spell"
	"audit/rules"
)

// Mismatches returns where against departs from reference, as parity/* findings.
func Mismatches(reference, against *extract.Surface, options Options) []rules.Finding {
	w := walk{Options: options}
	sides := surfacePair{reference, against}
	w.surfaces(sides)
	var findings []rules.Finding
	for _, d := range w.differences {
		if !d.isSpelling {
			findings = append(findings, sides.mismatch(d))
		}
	}
	return findings
}

type surfacePair [2]*extract.Surface

// finding places a difference on one side, and relates it to the other.
func (p surfacePair) finding(d difference, on int, rule, message, related string) rules.Finding {
	place := func(i int) rules.Position {
		if d.sides[i].at.File == nil {
			return p[i].At
		}
		return d.sides[i].at.Position()
	}
	finding := rules.New(rule, d.subject, place(on), message)
	finding.Tool = d.tool
	finding.Related = []rules.Related{{Position: place(1 - on), Message: related}}
	return finding
}

func (p surfacePair) mismatch(d difference) rules.Finding {
	here, there := p[d.owner].Name, p[d.other()].Name
	mine, theirs := d.sides[d.owner], d.sides[d.other()]
	var rule, message, related, values, detail string
	switch d.aspect {
	case aspectTool, aspectAction, aspectProperty:
		if rule, message, related = p.absence(d); mine.required {
			detail = "required"
		}
	case aspectValues:
		rule, values, related = "values-mismatch", d.digest, fmt.Sprintf("the schema in %s is here", there)
		message = fmt.Sprintf("%s takes other values in %s than in %s: only %s accepts %s", d.description(), here, there, here, formatExample(mine.example))
		if mine.example == nil {
			rule, message = "constraint-mismatch", fmt.Sprintf("%s may take values in %s that %s refuses; write the two alike", d.description(), here, there)
		}
	case aspectCondition:
		rule, values, related = "conditional-mismatch", here, fmt.Sprintf("%s always has it", there)
		message = fmt.Sprintf("%s is in %s only on some condition, but always in %s", d.description(), here, there)
	case aspectTypes:
		rule, values = "type-mismatch", mine.types.String()+" / "+theirs.types.String()
		message = fmt.Sprintf("%s takes %s in %s, but %s in %s", d.description(), mine.types, here, theirs.types, there)
		related = fmt.Sprintf("%s declares it here", there)
	case aspectEnum:
		rule, values = "enum-mismatch", setKey(d.sides[left].only)+" / "+setKey(d.sides[right].only)
		if message, related = enumMismatch(d, here, there); !theirs.limited {
			detail = "free"
		}
	case aspectRequired:
		rule, values = "required-mismatch", here
		message = fmt.Sprintf("%s is required in %s, but optional in %s", d.description(), here, there)
		related = fmt.Sprintf("%s declares it here", there)
	case aspectConstraint:
		detail = d.digest
		rule, values = "constraint-mismatch", d.sides[left].constraint.String()+" / "+d.sides[right].constraint.String()
		message = fmt.Sprintf("%s is %s in %s, but %s in %s", d.description(),
			spell.Brief(mine.constraint.String()), here, spell.Brief(theirs.constraint.String()), there)
		related = fmt.Sprintf("the schema in %s is here", there)
	case aspectDescription:
		rule, values = "description-mismatch", digest(d.sides[left].text, d.sides[right].text)
		message = fmt.Sprintf("%s is described as %q in %s", d.description(), spell.Brief(mine.text), here)
		related = fmt.Sprintf("%s says %q", there, spell.Brief(theirs.text))
	default:
		return p.unresolved(d)
	}
	finding := p.finding(d, d.owner, "parity/"+rule, message, related)
	finding.Key = strings.TrimSpace(p[left].Name + " " + p[right].Name + " " + values)
	if detail != "" {
		finding.Key, finding.LegacyKey = finding.Key+" "+detail, finding.Key
	}
	if d.aspect == aspectCondition && p[d.other()].IsSnapshot {
		// A snapshot shows what was served under one set of flags.
		finding.Severity = rules.Note
	}
	if d.conditional {
		finding.Severity = rules.Note
		finding.Message += "; this depends on a condition"
	}
	return finding
}

func (p surfacePair) absence(d difference) (rule, message, related string) {
	here, there := p[d.owner].Name, p[d.other()].Name
	noun, plural := "tool", "tools"
	switch d.aspect {
	case aspectAction:
		noun, plural = "action", "actions"
	case aspectProperty:
		noun, plural = "property", "properties"
	}
	what := d.description()
	if types := d.sides[d.owner].types; types != 0 {
		suffix := fmt.Sprintf(" of tool %q", d.tool)
		what = fmt.Sprintf("%s (%s)%s", strings.TrimSuffix(what, suffix), types, suffix)
	}
	rule, message = noun+"-missing", fmt.Sprintf("%s is missing from %s", what, there)
	if d.owner == right {
		rule, message = noun+"-extra", fmt.Sprintf("%s is in %s, but not in %s", what, here, there)
	}
	related = fmt.Sprintf("%s lists its %s here", there, plural)
	if d.nearMiss != "" {
		related += fmt.Sprintf("; it has %q", d.nearMiss)
	}
	return rule, message, related
}

func enumMismatch(d difference, here, there string) (message, related string) {
	mine, theirs := d.sides[d.owner], d.sides[d.other()]
	if !theirs.limited {
		return fmt.Sprintf("%s is limited to %s in %s, but free in %s", d.description(), listMembers(mine.only), here, there),
			fmt.Sprintf("%s declares it here, with no enum", there)
	}
	message = fmt.Sprintf("%s allows %s in %s, but not in %s", d.description(), listMembers(mine.only), here, there)
	related = fmt.Sprintf("%s lists its members here", there)
	if len(theirs.only) > 0 {
		related += "; only it has " + listMembers(theirs.only)
	}
	return message, related
}

// unresolved reports a part that the walk could not compare.
func (p surfacePair) unresolved(d difference) rules.Finding {
	d.sides[d.owner].at = d.unknown.At
	finding := p.finding(d, d.owner, "extract/unresolved", fmt.Sprintf("cannot compare %s: %s", d.description(), d.unknown.Reason),
		fmt.Sprintf("the schema in %s is here", p[d.other()].Name))
	if d.name != "" {
		// A default or an annotation is no graver than the change that it may hide.
		finding.Severity = rules.Warning
	}
	return finding
}
