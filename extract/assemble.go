package extract

import (
	"cmp"
	"fmt"
	"slices"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/internal/jsontree"
	"audit/internal/spell"
	"audit/rules"
)

// assemble turns a front end's list into a surface, and reports what is
// unknown or repeated in it. This is the same for every language.
func assemble(name string, result listing.Result) *Surface {
	list := result.Tools
	s := &Surface{Name: name, At: list.At.Position(), Findings: result.Findings}
	var gaps []*jsontree.Gap
	switch {
	case list.Gap != nil:
		gaps = append(gaps, list.Gap)
	case !list.Is(jsontree.Array):
		gaps = append(gaps, &jsontree.Gap{At: list.At, Reason: "this is no list"})
	}
	byName := map[string]*Tool{}
	for i, definition := range slices.Concat(list.Items, result.Guesses) {
		definition.MarkUndecoded()
		if gap := nameGap(definition); gap != nil {
			gaps = append(gaps, gap)
			continue
		}
		toolName := definition.Get("name")
		tool := &Tool{Name: toolName.Text, At: toolName.At.Position(), Conditional: definition.Conditional, Guessed: i >= len(list.Items), Definition: definition}
		if first := byName[tool.Name]; first != nil {
			s.addRepeat(first, tool)
			continue
		}
		byName[tool.Name] = tool
		s.Tools = append(s.Tools, tool)
	}
	s.reportGaps(gaps)
	for _, tool := range s.Tools {
		s.Findings = append(append(s.Findings, inspect(tool)...), listing.Dropped(tool.Definition)...)
	}
	if result.SharesCauses {
		s.Findings = foldCauses(s.Findings)
	}
	return s
}

func nameGap(definition *jsontree.Node) *jsontree.Gap {
	switch name := definition.Get("name"); {
	case name.Is(jsontree.String):
		return nil
	case name != nil:
		return cmp.Or(name.Gap, &jsontree.Gap{At: name.At, Reason: "this tool's name is not a string"})
	}
	return cmp.Or(definition.Gap, &jsontree.Gap{At: definition.At, Reason: "this entry of the list has no `name`"})
}

// reportGaps says why there may be other tools, once per cause. A guess stands for the doubts that led to it.
func (s *Surface) reportGaps(gaps []*jsontree.Gap) {
	guessed := slices.DeleteFunc(slices.Clone(s.Tools), func(tool *Tool) bool { return !tool.Guessed })
	s.Partial = len(gaps)+len(guessed) > 0
	var causes []rules.Related
	reported := map[jsontree.Gap]bool{}
	for _, gap := range gaps {
		switch finding := unresolved(s.Name, "all the tools of "+s.Name, gap, s.At); {
		case reported[*gap]:
		case len(guessed) > 0 && gap.Rule == "":
			causes = append(causes, rules.Related{Position: finding.Position, Message: "the list is lost here: " + gap.Reason})
		default:
			s.Findings = append(s.Findings, finding)
		}
		reported[*gap] = true
	}
	if len(guessed) > 0 {
		finding := rules.New("extract/guessed", s.Name, guessed[0].At, fmt.Sprintf(
			"guessed %s of %s from objects that have a name and a schema, since the served list could not be traced; "+
				"name the value that holds the tools with `export`, or pin the list", spell.Count(len(guessed), "tool"), s.Name))
		finding.Related = causes
		s.Findings = append(s.Findings, finding)
	}
}

// addRepeat handles a second definition with a known name.
func (s *Surface) addRepeat(first, second *Tool) {
	if !first.Conditional && !second.Conditional {
		finding := rules.New("extract/duplicate", second.Name, second.At,
			fmt.Sprintf("%s declares tool %q twice; remove or rename one", s.Name, second.Name))
		finding.Tool, finding.Key = second.Name, s.Name
		finding.Related = []rules.Related{{Position: first.At, Message: "the first is here"}}
		s.Findings = append(s.Findings, finding)
		return
	}
	// These may be alternatives, of which the server offers one.
	first.Conditional = first.Conditional && second.Conditional
	first.Definition = value.Merge(first.Definition.Clone(), second.Definition.Clone(), &value.Unknown{
		At:     second.Definition.Get("name").At,
		Reason: "the tool is declared in two ways",
	})
}

// unresolved reports a gap. What names the thing that is therefore not known.
func unresolved(subject, what string, gap *jsontree.Gap, fallback rules.Position) rules.Finding {
	at := fallback
	if gap.At.File != nil {
		at = gap.At.Position()
	}
	if gap.Rule != "" {
		return rules.New(gap.Rule, subject, at, gap.Reason)
	}
	return rules.New("extract/unresolved", subject, at, fmt.Sprintf("cannot tell %s: %s", what, gap.Reason))
}
