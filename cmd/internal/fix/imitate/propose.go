package imitate

import (
	"cmp"
	"errors"
	"slices"

	"audit/cmd/internal/fix/snippet"
	"audit/internal/jsontree"
	"audit/internal/lang"
)

// Why nothing can be proposed.
var (
	errShared     = errors.New("its place is shared with another tool or property, which would change too")
	errNoPlace    = errors.New("there is no literal entry to add it beside")
	errNoTemplate = errors.New("that side declares nothing of its kind to imitate")
)

// How many places, and how many ways of writing at each, are proposed.
const (
	maxPlaces = 3
	maxDrafts = 3
)

// A Proposal is the edits that may add one thing.
type Proposal []snippet.Edit

// places orders the parts of a list that a new one could follow: the one that it follows on the
// other side, and then the rest from the end. It leaves out those that are conditional or shared.
func places[Part any](s *Index, parts []Part, follows int, source func(Part) (place, bool)) (usable []Part, err error) {
	ordered := slices.Clone(parts)
	if slices.Reverse(ordered); follows >= 0 {
		ordered = slices.Insert(slices.Delete(ordered, len(parts)-1-follows, len(parts)-follows), 0, parts[follows])
	}
	err = errNoPlace
	for _, part := range ordered {
		if at, ok := source(part); ok && s.uses[at] > 1 {
			err = errShared
		} else if ok {
			usable = append(usable, part)
		}
	}
	return usable, err
}

// AddEntry proposes ways of adding a value to an enum or a `required` list, behind the entry with an index, or -1.
func (s *Index) AddEntry(list, value *jsontree.Node, follows int) (proposals []Proposal, err error) {
	if len(list.Items) == 0 {
		if edit, ok := s.fillList(list.At, []*jsontree.Node{value}); ok {
			return []Proposal{{edit}}, nil
		}
		return nil, errNoPlace
	}
	templates, err := places(s, list.Items, follows, func(entry *jsontree.Node) (place, bool) { return placeOf(entry.At), !entry.Conditional })
	var rows []place
	for _, template := range templates {
		unit, text, ok := copyEntry(template, list, value)
		if !ok && unit.Kind != snippet.None {
			err = errors.New("each entry there carries more than its name, which only you can write")
		}
		if ok && !slices.Contains(rows, placeOf(unit.Row())) {
			proposals, rows = append(proposals, Proposal{unit.After(text)}), append(rows, placeOf(unit.Row()))
		}
		// Mostly one row holds the whole list.
		if len(proposals) == maxPlaces || ok && !slices.ContainsFunc(list.Items, func(entry *jsontree.Node) bool { return !unit.Row().Contains(entry.At) }) {
			break
		}
	}
	if len(proposals) == 0 {
		return nil, err
	}
	return proposals, nil
}

// AddProperty proposes ways of adding a property to an object's schema, behind the one with an index, or -1.
func (s *Index) AddProperty(object *jsontree.Node, p Property, follows int) (proposals []Proposal, err error) {
	properties := object.Get("properties").Fields()
	if len(properties) == 0 {
		return s.addFirstProperty(object, p)
	}
	siblings, err := places(s, properties, follows, func(property jsontree.Member) (place, bool) {
		d := s.declarations[property.Value]
		return placeOf(property.At), d != nil && d.unit.Kind != snippet.None && !property.Value.Conditional
	})
	var rows []place
	for _, sibling := range siblings {
		beside := s.declarations[sibling.Value]
		if row := placeOf(beside.unit.Row()); !slices.Contains(rows, row) && len(rows) < maxPlaces {
			rows, err = append(rows, row), errNoTemplate
			proposals = append(proposals, s.proposeBeside(object, p, beside, beside.unit.Indent(), func(text string) snippet.Edit {
				return insert(beside.unit, beside.wrap(text))
			})...)
		}
	}
	if len(proposals) == 0 {
		return nil, err
	}
	return proposals, nil
}

// addFirstProperty writes into empty brackets, in the first style of element that gives the property.
func (s *Index) addFirstProperty(object *jsontree.Node, p Property) ([]Proposal, error) {
	properties := object.Get("properties")
	if properties == nil {
		return nil, errNoPlace
	}
	// The schema of a Python function is placed at its name.
	parameters, first := snippet.Parameters(properties.At)
	at, isEmpty := snippet.EmptyRow(cmp.Or(parameters, properties.At))
	indent, place := "", func(text string) snippet.Edit { return snippet.Edit{At: at, Text: text} }
	switch {
	case first.Kind != snippet.None && first.Tokens()[0].Kind == snippet.Word: // such as self, or a context
		indent, place = first.Indent(), func(text string) snippet.Edit { return insert(first, text) }
	case isEmpty && first.Kind == snippet.None:
		indent = snippet.Indent(at)
	default:
		return nil, errNoPlace
	}
	for _, style := range s.styles {
		if style[0].unit.Kind == snippet.Element {
			if proposals := s.proposeBeside(object, p, style[0], indent, place); proposals != nil {
				return proposals, nil
			}
		}
	}
	return nil, errNoPlace
}

func (s *Index) proposeBeside(object *jsontree.Node, p Property, beside *declaration,
	indent string, insert func(text string) snippet.Edit) (proposals []Proposal) {
	var listing Proposal
	if name := jsontree.NewString(p.Name, beside.At); p.Required && !beside.saysRequired() {
		if required := object.Get("required"); required != nil {
			if ways, err := s.AddEntry(required, name, -1); err == nil {
				listing = ways[0]
			}
		}
		if listing == nil && len(object.Get("required").Elements()) == 0 {
			if edit, ok := s.newRequiredList(object, []*jsontree.Node{name}, s.lastDeclared(object, beside)); ok {
				listing = Proposal{edit}
			}
		}
	}
	var texts []string
	for _, w := range s.write(p, beside, indent, listing != nil) {
		if slices.Contains(texts, w.text) || len(texts) == maxDrafts {
			continue
		}
		proposal := Proposal{insert(w.text)}
		if texts = append(texts, w.text); w.needsListing {
			proposal = append(proposal, listing...)
		}
		proposals = append(proposals, proposal)
	}
	return proposals
}

// lastDeclared returns the last unit that declares a property of an object in the row of one.
func (s *Index) lastDeclared(object *jsontree.Node, one *declaration) snippet.Unit {
	last := one.unit
	for _, property := range object.Get("properties").Fields() {
		if d := s.declarations[property.Value]; d != nil && d.unit.Kind == last.Kind && d.unit.Row() == last.Row() && d.At.Start > last.Span().Start {
			last = d.unit
		}
	}
	return last
}

// insert adds a declaration beside another. Python's parameters are also passed by position, so
// a new one goes as far back as it can: one without a default must precede those that have one.
func insert(unit snippet.Unit, text string) snippet.Edit {
	if lang.Of(unit.Span().File.Path) != lang.Python || unit.Tokens()[0].Kind != snippet.Word || unit.Kind == snippet.Element && !unit.IsArgument() {
		return unit.After(text)
	}
	hasDefault := snippet.HasDefault(text)
	for {
		next, ok := unit.Neighbour(-1)
		if hasDefault || !unit.HasDefault() {
			break
		}
		if !ok || !isField(next, unit) {
			return unit.Before(text)
		}
		unit = next
	}
	for {
		next, ok := unit.Neighbour(+1)
		if !ok || !isField(next, unit) || !hasDefault && next.HasDefault() {
			return unit.After(text)
		}
		unit = next
	}
}

// isField reports whether a unit is a named parameter, or an annotated field of the same class as another.
func isField(u, other snippet.Unit) bool {
	tokens := u.Tokens()
	return tokens[0].Kind == snippet.Word &&
		(u.IsArgument() || len(tokens) > 2 && tokens[1].Text() == ":" && snippet.Indent(u.Span()) == snippet.Indent(other.Span()))
}
