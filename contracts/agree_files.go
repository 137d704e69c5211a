package contracts

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"sort"
	"strings"

	"audit/internal/config"
	"audit/internal/fault"
	"audit/internal/parallel"
	"audit/internal/source"
)

// A capturedFile is what one file gives a place.
type capturedFile struct {
	// visit is nil for a file that was not read.
	visit   *visit
	entries []entry
	// groups are the names that the place's `group` captures, in order.
	groups []entry
}

func (c *contract) readFiles(s *side) (err error) {
	globs, paths := c.Files, c.applicable()
	if len(s.Files) > 0 {
		globs = s.Files
		if paths, err = c.glob(globs, s.ItemsAt("files")); err != nil {
			return err
		}
	}
	s.description, s.paths = strings.Join(globs, ", "), paths
	// The place looks at its files as a contract of its own would.
	settings := *c.Contract
	settings.Within, settings.View = s.Within, cmp.Or(s.View, c.View)
	reader := &contract{Contract: &settings, run: c.run, paths: paths}
	files, err := parallel.Map(paths, func(name string) (capturedFile, error) {
		captured, err := reader.captureFile(s.Place, name, globs)
		// A file that is named outright must take part, or it could drift unseen.
		if err == nil && captured.visit != nil && len(captured.entries)+len(captured.visit.findings) == 0 &&
			!c.AllowEmpty && c.Agree.Relation == "equal" && slices.Contains(globs, name) {
			err = c.capturesNothing(s.Place, name)
		}
		return captured, err
	})
	if err != nil {
		return err
	}
	for _, file := range files {
		s.entries = append(s.entries, file.entries...)
		for _, group := range file.groups {
			s.addGroup(group.text, group.at)
		}
		if file.visit != nil {
			reader.visits = append(reader.visits, file.visit)
			s.addGap("", file.visit.findings...)
		}
	}
	switch {
	case c.AllowEmpty:
		return nil
	case s.Within != nil:
		err = reader.checkScopesFound(reader.visits)
	}
	if err == nil && s.Group != nil && len(s.groups)+len(s.gaps) == 0 {
		return fault.At(s.At("group"), "%s captures no name in %s; correct `group`", s.Group.Compiled, s.description)
	}
	if err == nil && len(s.entries)+len(s.gaps) == 0 {
		return c.capturesNothing(s.Place, s.description)
	}
	return err
}

func (c *contract) capturesNothing(place *config.Place, where string) error {
	return fault.At(place.At(""), "%s captures nothing in %s, so contract %q has nothing to compare; correct it", describe(&place.Capture), where, c.ID)
}

func (c *contract) captureFile(place *config.Place, name string, globs []string) (captured capturedFile, err error) {
	if c.run.isExempt(name) && !slices.Contains(globs, name) {
		return captured, nil
	}
	group := ""
	if place.Group != nil && place.Group.Of == "path" {
		if group = captureInPath(&place.Group.Pattern, name); group == "" {
			return captured, nil
		}
		captured.groups = []entry{{text: group, at: startOf(name)}}
	}
	if place.Names == "files" {
		text, _, _ := strings.Cut(strings.TrimLeft(path.Base(name), "."), ".")
		if place.Regex != "" {
			text = captureInPath(&place.Pattern, name)
		}
		if text != "" {
			captured.entries = []entry{{text, startOf(name), group}}
		}
		return captured, nil
	}
	file, err := c.run.files.Read(name)
	if errors.Is(err, source.ErrBinary) && !expectsText(globs, name) {
		return captured, nil
	} else if err != nil {
		return captured, err
	}
	captured.visit = &visit{contract: c, path: name, file: file}
	doc := c.run.open(file, nil)
	defer doc.close()
	scopes, err := captured.visit.scopes(doc)
	if err != nil {
		return captured, err
	}
	values, err := captured.visit.capture(doc, &place.Capture, scopes)
	var headings []match
	if place.Group != nil && place.Group.Of != "path" {
		headings = doc.find(&place.Group.Pattern, c.View, doc.whole())
	}
	for _, heading := range headings {
		captured.groups = append(captured.groups, entry{text: heading.value.text, at: heading.value.at.Position()})
	}
	for _, v := range values {
		if before := sort.Search(len(headings), func(i int) bool { return headings[i].Start > v.at.Start }); before > 0 {
			group = headings[before-1].value.text
		} else if place.Group != nil && place.Group.Of != "path" {
			continue
		}
		captured.entries = append(captured.entries, entry{v.text, v.at.Position(), group})
	}
	return captured, cmp.Or(err, doc.unsearched)
}

// captureInPath returns what a pattern captures at its last match in a path, or "".
func captureInPath(p *config.Pattern, name string) string {
	matches := p.Compiled.All(name)
	if len(matches) == 0 {
		return ""
	}
	last := matches[len(matches)-1].Value
	return name[last.Start:last.End]
}
