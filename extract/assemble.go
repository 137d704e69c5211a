package extract

import (
	"cmp"
	"fmt"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/listing"
	"audit/internal/jsontree"
	"audit/rules"
)

// assemble turns a front end's list into a surface, and reports what is
// unknown or repeated in it. This is the same for every language.
func assemble(name string, result listing.Result) *Surface {
	list := result.Tools
	s := &Surface{Name: name, At: list.At.Position(), Findings: result.Findings}
	switch {
	case list.Gap != nil:
		s.missTool(list.Gap)
	case !list.Is(jsontree.Array):
		s.missTool(&jsontree.Gap{At: list.At, Reason: "this is no list"})
	}
	byName := map[string]*Tool{}
	for _, definition := range list.Items {
		if gap := nameGap(definition); gap != nil {
			s.missTool(gap)
			continue
		}
		toolName := definition.Get("name")
		tool := &Tool{Name: toolName.Text, At: toolName.At.Position(), Conditional: definition.Conditional, Definition: definition}
		if first := byName[tool.Name]; first != nil {
			s.addRepeat(first, tool)
			continue
		}
		byName[tool.Name] = tool
		s.Tools = append(s.Tools, tool)
	}
	for _, tool := range s.Tools {
		s.Findings = append(s.Findings, inspect(tool)...)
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

func (s *Surface) missTool(gap *jsontree.Gap) {
	s.Partial = true
	s.Findings = append(s.Findings, unresolved(s.Name, "all the tools of "+s.Name, gap, s.At))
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
