package parity

import (
	"errors"
	"fmt"
	"slices"

	"audit/extract"
	"audit/internal/jsontree"
	"audit/internal/spell"
	"audit/parity/internal/lint"
	"audit/rules"
)

// validate refuses surfaces and options under which a check would pass without looking at anything.
func (o Options) validate(surfaces ...*extract.Surface) error {
	for _, client := range o.Clients {
		if known := lint.ClientIDs(); !slices.Contains(known, client) {
			return fmt.Errorf("no client is named %q; %s", client, spell.Hint(client, known))
		}
	}
	var names []string
	partial := false
	for _, surface := range surfaces {
		if surface == nil {
			return errors.New("there is no surface to check; get one from extract.Read or extract.Decode")
		}
		if slices.ContainsFunc(surface.Tools, func(t *extract.Tool) bool { return t == nil || !t.Definition.Get("name").Is(jsontree.String) }) {
			return fmt.Errorf("surface %q has a tool without a definition; get the surface from extract.Read or extract.Decode", surface.Name)
		}
		names, partial = append(names, surface.Names()...), partial || surface.Partial
	}
	if partial {
		// Any tool may be among those that could not be read, which is a finding already.
		return nil
	}
	if len(names) == 0 {
		return errors.New("there are no tools, so nothing was checked")
	}
	slices.Sort(names)
	for _, tool := range o.Tools {
		if !slices.Contains(names, tool) {
			return fmt.Errorf("no tool is named %q; %s", tool, spell.Hint(tool, slices.Compact(names)))
		}
	}
	return nil
}

// nothingChecked reports the error of validate from a function that returns only findings.
func nothingChecked(err error) []rules.Finding {
	return []rules.Finding{rules.New("config/nothing-checked", "tools", rules.Position{}, err.Error())}
}
