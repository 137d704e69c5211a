package imitate

import (
	"strings"

	"audit/cmd/internal/fix/snippet"
	"audit/internal/jsontree"
)

// A nestedKey names a property that is written inside a template. The same few, such as x and y, are asked for again and again.
type nestedKey struct {
	beside       *declaration
	name, schema string
	required     bool
}

// replaceProperties declares the properties of one object in place of those of another.
func (d *draft) replaceProperties(have, want *jsontree.Node) bool {
	olds, news := have.Get("properties").Fields(), want.Get("properties").Fields()
	if len(olds) == 0 || len(news) == 0 {
		return len(olds) == len(news)
	}
	if jsontree.Equal(have.Get("properties"), want.Get("properties")) && have.Get("required").String() == want.Get("required").String() {
		return true
	}
	first := d.side.declarations[olds[0].Value]
	if first == nil {
		return false
	}
	row := first.unit
	for _, old := range olds {
		child, ok := d.side.declarations[old.Value], false
		if child == nil || child.unit.Kind == snippet.None || !d.template.core.Contains(child.At) {
			return false
		}
		if row, ok = row.Through(child.unit); !ok {
			return false
		}
	}
	var texts []string
	var listed []*jsontree.Node
	cost := 0
	for _, property := range news {
		requirement := requirementOf(want, property.Key)
		key := nestedKey{first, property.Key, property.Value.String(), requirement != nil}
		all, known := d.side.nested[key]
		if !known {
			all = d.side.write(Property{property.Key, property.Value, key.required}, first, first.unit.Indent(), !first.saysRequired())
			d.side.nested[key] = all
		}
		if len(all) == 0 {
			return false
		}
		if texts, cost = append(texts, first.wrap(all[0].text)), max(cost, all[0].cost); all[0].needsListing {
			listed = append(listed, requirement)
		}
	}
	d.change(costChange+cost, snippet.Edit{At: row.Span(), Text: strings.Join(texts, first.unit.Separator())})
	return d.replaceRequired(have, listed, row)
}

// replaceRequired makes an object's `required` list name some properties, which are declared in a row.
func (d *draft) replaceRequired(object *jsontree.Node, names []*jsontree.Node, row snippet.Unit) bool {
	olds := object.Get("required").Elements()
	hasList := len(olds) > 0 && !d.side.declarations[object.Get("properties", olds[0].Text)].saysRequired()
	switch {
	case hasList && len(names) > 0:
		edit, ok := replaceList(object.Get("required"), names, d.template.core)
		return ok && d.change(0, edit)
	case hasList:
		part, ok := d.template.partOf(object, "required")
		return ok && d.change(costRestructure, part.Removal())
	case len(names) > 0:
		edit, ok := d.side.newRequiredList(object, names, row)
		return ok && d.change(costRestructure, edit)
	}
	return true
}
