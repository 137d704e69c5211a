package imitate

import (
	"slices"
	"strings"

	"audit/cmd/internal/fix/snippet"
	"audit/internal/jsontree"
	"audit/internal/lang"
	"audit/internal/source"
)

// entryOf returns the unit that gives one entry of a list, such as `"mute"`, `Mute = "mute"` or `.Add("mute")`.
func entryOf(entry, list *jsontree.Node) (snippet.Unit, bool) {
	hasOthers := func(contains func(other *jsontree.Node) bool) bool {
		return slices.ContainsFunc(list.Items, func(other *jsontree.Node) bool { return other.At != entry.At && contains(other) })
	}
	units := snippet.Enclosing(entry.At)
	for i, u := range units {
		if hasOthers(func(other *jsontree.Node) bool { return u.Contains(other.At) }) {
			break
		}
		isInRow := hasOthers(func(other *jsontree.Node) bool { return u.Row().Contains(other.At) })
		switch {
		case u.Kind == snippet.Link && isStatementOf(units[i+1], u):
			return units[i+1], true
		case u.IsArgument() && !isInRow && (len(list.Items) > 1 || isWrapped(units[i:])):
		default:
			return u, true
		}
	}
	return snippet.Unit{}, false
}

// isWrapped tells TEXT("mute") from actions("mute") for the only entry of a list, given the units around it.
func isWrapped(units []snippet.Unit) bool {
	if len(units) < 2 || !units[1].IsLiteral() {
		return false
	}
	name := units[1].Tokens()[0].Text()
	return name == strings.ToUpper(name)
}

// copyEntry writes another entry of a list as one is written. It fails where an entry carries more
// than its value, as a row in a table of handlers does: a copy would carry the wrong thing.
func copyEntry(template, list, value *jsontree.Node) (snippet.Unit, string, bool) {
	unit, ok := entryOf(template, list)
	if !ok {
		return unit, "", false
	}
	text, ok := respellEntry(unit, template, value)
	if !ok || unit.IsLiteral() || len(list.Items) == 1 && (unit.Kind != snippet.Element || unit.Assigned() != nil) {
		return unit, text, ok
	}
	return unit, text, slices.ContainsFunc(list.Items, func(other *jsontree.Node) bool {
		otherUnit, ok := entryOf(other, list)
		if other == template || !ok {
			return false
		}
		otherText, _ := respellEntry(otherUnit, other, value)
		return otherText == text
	})
}

func respellEntry(unit snippet.Unit, template, value *jsontree.Node) (string, bool) {
	edit, ok := snippet.Respell(template, value, unit)
	if tokens := snippet.TokensIn(template.At); !ok && len(tokens) == 1 && tokens[0].Text() == template.Text && value.Is(jsontree.String) {
		// A macro or an enum turns the name into text.
		edit, ok = snippet.Rename(tokens[0], value.Text)
	}
	if !ok {
		return "", false
	}
	edits := []snippet.Edit{edit}
	if constant := unit.Assigned(); constant != nil && constant.At != edit.At {
		name, isDerived := snippet.Derive(constant.Text(), template.Text, value.Text)
		if !isDerived || !snippet.IsIdentifier(name) {
			return "", false
		}
		edits = append(edits, snippet.Edit{At: constant.At, Text: name})
	}
	return snippet.Copy(unit.Span(), edits, unit.Indent()), true
}

// replaceList returns the edit that gives a list other entries, if it is written out within a unit.
func replaceList(list *jsontree.Node, values []*jsontree.Node, within snippet.Unit) (snippet.Edit, bool) {
	if len(list.Items) == 0 || len(values) == 0 {
		return snippet.Edit{}, false
	}
	first, ok := entryOf(list.Items[0], list)
	row := first
	for _, entry := range list.Items {
		unit, found := entryOf(entry, list)
		if ok = ok && found && within.Contains(entry.At); ok {
			row, ok = row.Through(unit)
		}
	}
	var texts []string
	for _, value := range values {
		if !ok {
			break
		}
		var text string
		_, text, ok = copyEntry(list.Items[0], list, value)
		texts = append(texts, text)
	}
	if !ok {
		return snippet.Edit{}, false
	}
	return snippet.Edit{At: row.Span(), Text: strings.Join(texts, first.Separator())}, true
}

// fillList returns the edit that writes values into the empty brackets within a span.
func (s *Index) fillList(within source.Span, values []*jsontree.Node) (snippet.Edit, bool) {
	at, isEmpty := snippet.EmptyRow(within)
	for _, other := range slices.Concat(s.enums, s.requiredLists) {
		var texts []string
		for _, value := range values {
			if unit, text, ok := copyEntry(other.Items[0], other, value); isEmpty && ok && unit.IsLiteral() {
				texts = append(texts, text)
			}
		}
		if len(texts) == len(values) {
			return snippet.Edit{At: at, Text: strings.Join(texts, ", ")}, true
		}
	}
	return snippet.Edit{}, false
}

// newRequiredList returns the edit that gives an object a `required` list, as another object has one.
// The row holds the object's last property.
func (s *Index) newRequiredList(object *jsontree.Node, names []*jsontree.Node, row snippet.Unit) (snippet.Edit, bool) {
	// A helper may take the list after the properties, and leave it out of the schema while it is empty.
	if row.Kind == snippet.Element {
		if next, ok := snippet.Enclosing(row.Row())[0].Neighbour(+1); ok && next.Span().Text() == "[]" {
			return s.fillList(next.Span(), names)
		}
	}
	properties, _ := object.Member("properties")
	for _, donor := range s.requiredLists {
		units := snippet.Enclosing(donor.Items[0].At)
		i := slices.IndexFunc(units, func(u snippet.Unit) bool {
			return !u.IsLiteral() && (u.Kind == snippet.Link || strings.Contains(u.Span().Text(), "required"))
		})
		if i < 0 || lang.Of(donor.Items[0].At.File.Path) != lang.Of(row.Span().File.Path) {
			continue
		}
		edit, ok := replaceList(donor, names, units[i])
		if !ok {
			continue
		}
		after, text := row, snippet.Copy(units[i].Span(), []snippet.Edit{edit}, row.Indent())
		switch siblings := snippet.Enclosing(properties.At); {
		case units[i].Kind == snippet.Link && row.Kind == snippet.Statement && row.Tokens()[0].Kind == snippet.Word:
			text = row.Tokens()[0].Text() + text + ";"
		case units[i].Kind == snippet.Element:
			j := slices.IndexFunc(siblings, func(u snippet.Unit) bool { return u.Contains(row.Span()) })
			if j < 0 || siblings[j].Kind != snippet.Element {
				continue
			}
			after = siblings[j]
		case units[i].Kind != row.Kind:
			continue
		}
		return after.After(text), true
	}
	return snippet.Edit{}, false
}
