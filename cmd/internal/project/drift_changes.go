package project

import (
	"fmt"
	"slices"
	"strings"

	"audit/extract"
	"audit/internal/schema"
	"audit/internal/spell"
	"audit/rules"
)

// pointOutRenames adds the likely new name to the finding of each missing tool.
func pointOutRenames(findings []rules.Finding, reference, against *extract.Surface) {
	added := slices.DeleteFunc(slices.Clone(against.Tools), func(tool *extract.Tool) bool { return reference.Tool(tool.Name) != nil })
	for i, finding := range findings {
		if old := reference.Tool(finding.Subject); old != nil && finding.Rule == "parity/tool-missing" {
			if name, why := successor(old, added); name != "" {
				findings[i].Message += fmt.Sprintf("; it was likely renamed to %q, which has %s", name, why)
			}
		}
	}
}

// successor returns the one added tool that resembles an old one, and in what.
func successor(old *extract.Tool, added []*extract.Tool) (name, why string) {
	description := func(tool *extract.Tool) string { return tool.Definition.Get("description").Str() }
	parameters := func(tool *extract.Tool) string {
		if names := schema.Input(tool.Definition).Properties().Names(); len(names) > 0 {
			return fmt.Sprintf("%q", slices.Sorted(slices.Values(names)))
		}
		return ""
	}
	for _, trait := range []struct {
		why string
		of  func(*extract.Tool) string
	}{{"the same description", description}, {"the same parameters", parameters}} {
		want := trait.of(old)
		alike := slices.DeleteFunc(slices.Clone(added), func(tool *extract.Tool) bool { return want == "" || trait.of(tool) != want })
		if len(alike) == 1 {
			return alike[0].Name, trait.why
		}
	}
	name, _ = spell.Nearest(old.Name, (&extract.Surface{Tools: added}).Names())
	return name, "a similar name"
}

// isHarmlessAddition tells the findings that cannot hurt a client which was
// written against the reference. A new property that is required can.
func isHarmlessAddition(finding rules.Finding, reference, against *extract.Surface) bool {
	tool := against.Tool(finding.Tool)
	switch {
	case tool == nil:
		return false
	case reference.Tool(tool.Name) == nil, finding.Rule == "parity/action-extra":
		return true
	case finding.Rule != "parity/property-extra":
		return false
	}
	return !requires(schema.Input(tool.Definition), tool.Name, finding.Subject)
}

// requires reports whether the schema with a subject has, at some depth, a required property with the wanted subject.
func requires(s *schema.Schema, subject, wanted string) bool {
	leadsThere := func(prefix string) bool { return wanted != prefix && strings.HasPrefix(wanted, prefix) }
	if !leadsThere(subject) {
		return false
	}
	for _, property := range s.Properties().List {
		below := subject + "." + property.Name
		if below == wanted && property.Requirement != schema.Optional || leadsThere(below) && requires(property.Schema(), below, wanted) {
			return true
		}
	}
	return leadsThere(subject+"[]") && requires(s.Items(s.TupleLength()), subject+"[]", wanted)
}
