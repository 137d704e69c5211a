package extract

import (
	"fmt"
	"slices"

	"audit/internal/jsontree"
	"audit/internal/spell"
	"audit/rules"
)

// An unknownPart is a part of a tool's schema that is not known.
type unknownPart struct {
	tool    *Tool
	subject string
	unknown *jsontree.Unknown
	// others are the further tools that the same unknown leaves in the dark, if it stands for them too.
	others []*Tool
}

// foldParts keeps the first of the parts in which one unknown reaches several tools.
func foldParts(parts []unknownPart) (folded []unknownPart) {
	first := map[jsontree.Unknown]int{}
	for _, part := range parts {
		switch i, isKnown := first[*part.unknown]; {
		case part.unknown.Rule != "" || part.unknown.At.File == nil:
		case !isKnown:
			first[*part.unknown] = len(folded)
		default:
			folded[i].others = slices.Compact(append(folded[i].others, part.tool))
			continue
		}
		folded = append(folded, part)
	}
	return folded
}

// finding reports the part. One that stands for several tools belongs to none, so it shows whichever of them is asked for.
func (p unknownPart) finding() rules.Finding {
	what, tool := fmt.Sprintf("the schema of %q", p.subject), p.tool.Name
	if len(p.others) > 0 {
		what, tool = what+" and "+spell.Count(len(p.others), "other tool"), ""
	}
	finding := unresolved(p.subject, what, p.unknown, p.tool.At)
	finding.Tool = tool
	return finding
}

// unresolved reports an unknown. What names the thing that is therefore not known.
func unresolved(subject, what string, unknown *jsontree.Unknown, fallback rules.Position) rules.Finding {
	at := fallback
	if unknown.At.File != nil {
		at = unknown.At.Position()
	}
	if unknown.Rule != "" {
		return rules.New(unknown.Rule, subject, at, unknown.Reason)
	}
	return rules.New("extract/unresolved", subject, at, fmt.Sprintf("cannot tell %s: %s", what, unknown.Reason))
}
