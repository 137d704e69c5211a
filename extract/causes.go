package extract

import (
	"fmt"
	"slices"
	"strings"

	"audit/internal/spell"
	"audit/rules"
)

// foldCauses keeps the first of the findings in which one cause leaves several tools unknown.
// That one belongs to no single tool, so it shows whichever of them is asked for.
func foldCauses(findings []rules.Finding) (folded []rules.Finding) {
	type cause struct {
		at     rules.Position
		reason string
	}
	first, others := map[cause]int{}, map[int][]string{}
	for _, f := range findings {
		_, reason, _ := strings.Cut(f.Message, `": `)
		key := cause{f.Position, reason}
		i, isKnown := first[key]
		switch {
		case f.Rule != "extract/unresolved" || f.Tool == "":
		case !isKnown:
			first[key] = len(folded)
		case f.Tool != folded[i].Tool:
			others[i] = slices.Compact(append(others[i], f.Tool))
			continue
		}
		folded = append(folded, f)
	}
	for i, tools := range others {
		folded[i].Tool = ""
		folded[i].Message = strings.Replace(folded[i].Message, `": `, fmt.Sprintf(`" and %s: `, spell.Count(len(tools), "other tool")), 1)
	}
	return folded
}
