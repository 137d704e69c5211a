package contracts

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"audit/extract"
	"audit/internal/config"
	"audit/internal/fault"
	"audit/internal/parallel"
	"audit/internal/pattern"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/rules"
)

func (c *contract) readFiles(s *side) (err error) {
	globs, paths := c.Files, c.applicable()
	if len(s.Files) > 0 {
		globs = s.Files
		if paths, err = c.glob(globs, s.ItemsAt("files")); err != nil {
			return err
		}
	}
	s.name, s.paths = strings.Join(globs, ", "), paths
	var set *pattern.Set
	if s.JSON == "" {
		set = pattern.NewSet([]*pattern.Pattern{s.Compiled})
	}
	values, err := parallel.Map(paths, func(path string) ([]value, error) {
		file, err := c.run.files.Read(path)
		if c.run.isExempt(path) && !slices.Contains(globs, path) || errors.Is(err, source.ErrBinary) && !expectsText(globs, path) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		values, err := c.capture(file, s.Place, set)
		// A file that is named outright must take part, or it could drift unseen.
		if err == nil && len(values) == 0 && !c.AllowEmpty && c.Agree.Relation == "equal" && slices.Contains(globs, path) {
			err = c.capturesNothing(s.Place, path)
		}
		return values, err
	})
	for _, v := range slices.Concat(values...) {
		s.entries = append(s.entries, entry{v.text, v.at.Position()})
	}
	if err == nil && len(s.entries) == 0 && !c.AllowEmpty {
		return c.capturesNothing(s.Place, s.name)
	}
	return err
}

func (c *contract) capturesNothing(place *config.Place, where string) error {
	return fault.At(place.At(""), "%s captures nothing in %s, so contract %q has nothing to compare; correct it", describe(&place.Capture), where, c.ID)
}

func (c *contract) capture(file *source.File, place *config.Place, set *pattern.Set) ([]value, error) {
	if place.JSON != "" {
		return jsonValues(file, &place.Capture)
	}
	hits := set.Scan(file.Text)
	if !hits.MayHold(place.Compiled) {
		return nil, nil
	}
	view := cmp.Or(place.View, c.View).Of(file)
	matches, err := search(hits, &place.Pattern, file, view, pattern.Range{End: len(view)})
	return valuesOf(matches), err
}

func (c *contract) readSurface(s *side) error {
	if c.run.Surface == nil {
		return fault.At(s.At("surface"), "contract %q needs the surface %q; set Options.Surface", c.ID, s.Surface)
	}
	surface, err := c.run.Surface(s.Surface)
	if err != nil {
		return err
	}
	ofActions := s.Names == "actions" || s.Tool != ""
	s.name = fmt.Sprintf("the %s of %s", map[bool]string{true: "actions", false: "tools"}[ofActions], cmp.Or(s.Tool, s.Surface))
	gap := func(at rules.Position, what string) {
		s.gaps = append(s.gaps, c.unresolved(cmp.Or(at, s.At("surface")), fmt.Sprintf("%s could not all be read; `audit tools %s` shows why", what, s.Surface)))
	}
	if surface.Partial && surface.Tool(s.Tool) == nil {
		gap(surface.At, "the tools of "+s.Surface)
	} else if s.Tool != "" && surface.Tool(s.Tool) == nil {
		return fault.At(s.At("tool"), "surface %q has no tool %q; %s", s.Surface, s.Tool, spell.Hint(s.Tool, surface.Names()))
	}
	for _, tool := range surface.Tools {
		if !ofActions {
			s.entries = append(s.entries, entry{tool.Name, tool.At})
		} else if s.Tool == "" || s.Tool == tool.Name {
			actions, complete := actionsOf(tool, c.run.config.Discriminator)
			if s.entries = append(s.entries, actions...); !complete {
				gap(tool.At, fmt.Sprintf("the actions of %q", tool.Name))
			}
		}
	}
	if len(s.entries)+len(s.gaps) == 0 && !c.AllowEmpty {
		return fault.At(s.At("surface"), "%s are none, so contract %q has nothing to compare; check `discriminator`", s.name, c.ID)
	}
	return nil
}

func actionsOf(tool *extract.Tool, discriminator string) (entries []entry, complete bool) {
	input := schema.Input(tool.Definition)
	actions := input.Actions(discriminator)
	if actions == nil {
		properties := input.Properties()
		if property := properties.Get(discriminator); property != nil {
			return nil, !property.Schema().Unknown
		}
		return nil, !input.Unknown && !properties.Open
	}
	for _, member := range actions.Members {
		entries = append(entries, entry{schema.Label(member), cmp.Or(member.At.Position(), tool.At)})
	}
	return entries, !actions.Open
}
