package contracts

import (
	"cmp"
	"fmt"

	"audit/extract"
	"audit/internal/fault"
	"audit/internal/schema"
	"audit/internal/spell"
	"audit/rules"
)

func (c *contract) readSurface(s *side) error {
	if c.run.Surface == nil {
		return fault.At(s.At("surface"), "contract %q needs the surface %q; set Options.Surface", c.ID, s.Surface)
	}
	surface, err := c.run.Surface(s.Surface)
	if err != nil {
		return err
	}
	s.description = fmt.Sprintf("the %s of %s", s.Names, cmp.Or(s.Tool, s.Surface))
	gap := func(group string, at rules.Position, what string) {
		s.addGap(group, c.unresolved(cmp.Or(at, s.At("surface")), fmt.Sprintf("%s could not all be read; `audit tools %s` shows why", what, s.Surface)))
	}
	if surface.Partial && surface.Tool(s.Tool) == nil {
		gap("", surface.At, "the tools of "+s.Surface)
	} else if s.Tool != "" && surface.Tool(s.Tool) == nil {
		return fault.At(s.At("tool"), "surface %q has no tool %q; %s", s.Surface, s.Tool, spell.Hint(s.Tool, surface.Names()))
	}
	for _, tool := range surface.Tools {
		if s.Tool != "" && s.Tool != tool.Name {
			continue
		}
		group := ""
		if c.Agree.Per == "tool" {
			group = tool.Name
			s.addGroup(group, tool.At)
		}
		if !c.readTool(s, tool, group) {
			gap(group, tool.At, fmt.Sprintf("the %s of %q", s.Names, tool.Name))
		}
	}
	if len(s.entries)+len(s.gaps) == 0 && !c.AllowEmpty {
		return fault.At(s.At("surface"), "%s has no %s, so contract %q has nothing to compare; check `names` and `discriminator`",
			cmp.Or(s.Tool, s.Surface), s.Names, c.ID)
	}
	return nil
}

// readTool adds a tool's values to a side, and reports whether those are all.
func (c *contract) readTool(s *side, tool *extract.Tool, group string) (complete bool) {
	input, discriminator := schema.Input(tool.Definition), c.run.config.Discriminator
	switch {
	case s.Names == "tools":
		s.entries = append(s.entries, entry{tool.Name, tool.At, group})
		return true
	case s.Names == "actions":
		actions, complete := actionsOf(tool, input, discriminator, group)
		s.entries = append(s.entries, actions...)
		return complete
	case c.Agree.Per != "action":
		return s.addParameters(tool, input, discriminator, group)
	}
	// In a union, each branch has the parameters of its own actions. Otherwise each action takes them all.
	complete = !input.Unknown
	for _, branch := range input.Branches() {
		actions, known := actionsOf(tool, branch, discriminator, "")
		complete = complete && known
		for _, action := range actions {
			s.addGroup(action.text, action.at)
			complete = s.addParameters(tool, branch, discriminator, action.text) && complete
		}
	}
	return complete
}

func actionsOf(tool *extract.Tool, input *schema.Schema, discriminator, group string) (entries []entry, complete bool) {
	actions := input.Actions(discriminator)
	if actions == nil {
		return nil, !input.Unknown
	}
	for _, member := range actions.Members {
		entries = append(entries, entry{schema.Label(member), cmp.Or(member.At.Position(), tool.At), group})
	}
	return entries, !actions.Open
}

// addParameters leaves out the property that selects the action.
func (s *side) addParameters(tool *extract.Tool, input *schema.Schema, discriminator, group string) (complete bool) {
	properties := input.Properties()
	for _, property := range properties.List {
		if property.Name != discriminator || input.Actions(discriminator) == nil {
			s.entries = append(s.entries, entry{property.Name, cmp.Or(property.At.Position(), tool.At), group})
		}
	}
	return !properties.Open
}
