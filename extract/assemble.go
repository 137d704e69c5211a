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
	var unknowns []*jsontree.Unknown
	switch {
	case list.Unknown != nil:
		unknowns = append(unknowns, list.Unknown)
	case !list.Is(jsontree.Array):
		unknowns = append(unknowns, &jsontree.Unknown{At: list.At, Reason: "this is not a list"})
	}
	byName := map[string]*Tool{}
	for i, definition := range slices.Concat(list.Items, result.Guesses) {
		definition.MarkUndecoded()
		if unknown := unknownName(definition); unknown != nil {
			unknowns = append(unknowns, unknown)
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
	s.reportUnknowns(unknowns)
	s.inspectTools(result.SharesCauses)
	return s
}

// inspectTools reports what is unknown or repeated in the schemas. With folds, an unknown is reported once for all tools.
func (s *Surface) inspectTools(folds bool) {
	var parts []unknownPart
	var others []rules.Finding
	for _, tool := range s.Tools {
		in := inspect(tool)
		parts, others = append(parts, in.parts...), append(append(others, in.findings...), listing.SchemasNotListed(tool.Definition)...)
	}
	if folds {
		parts = foldParts(parts)
	}
	for _, part := range parts {
		s.Findings = append(s.Findings, part.finding())
	}
	s.Findings = append(s.Findings, others...)
}

func unknownName(definition *jsontree.Node) *jsontree.Unknown {
	switch name := definition.Get("name"); {
	case name.Is(jsontree.String):
		return nil
	case name != nil:
		return cmp.Or(name.Unknown, &jsontree.Unknown{At: name.At, Reason: "this tool's name is not a string"})
	}
	return cmp.Or(definition.Unknown, &jsontree.Unknown{At: definition.At, Reason: "this entry of the list has no `name`"})
}

// reportUnknowns says why there may be other tools, once per cause. A guess stands for the unknowns that led to it.
func (s *Surface) reportUnknowns(unknowns []*jsontree.Unknown) {
	guessed := slices.DeleteFunc(slices.Clone(s.Tools), func(tool *Tool) bool { return !tool.Guessed })
	s.Partial = len(unknowns)+len(guessed) > 0
	var causes []rules.Related
	reported := map[jsontree.Unknown]bool{}
	for _, unknown := range unknowns {
		switch finding := unresolved(s.Name, "all the tools of "+s.Name, unknown, s.At); {
		case reported[*unknown]:
		case len(guessed) > 0 && unknown.Rule == "":
			causes = append(causes, rules.Related{Position: finding.Position, Message: "tracing stopped here: " + unknown.Reason})
		default:
			s.Findings = append(s.Findings, finding)
		}
		reported[*unknown] = true
	}
	if len(guessed) > 0 {
		finding := rules.New("extract/guessed", s.Name, guessed[0].At, fmt.Sprintf(
			"guessed %s of %s from objects that have a name and a schema, since the served list could not be traced; "+
				"name the value that holds the tools with `export`, or save its tools/list answer and use that as a `json` surface", spell.Count(len(guessed),
				"tool"), s.Name))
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
