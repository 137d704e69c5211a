package imitate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"audit/cmd/internal/fix/snippet"
	"audit/internal/jsontree"
	"audit/internal/lang"
)

// What each departure from a plain copy costs. The cheapest draft is tried first.
const (
	costOtherFile       = 1
	costChange          = 2
	costRestructure     = 6
	costGuess           = 12
	costLostDetail      = 40
	costLostDescription = 100
)

// A Property is one to be declared.
type Property struct {
	Name string
	// Schema is known in full, and holds no reference.
	Schema   *jsontree.Node
	Required bool
}

// A draft is a copy of a declaration, on its way to declaring another property.
type draft struct {
	side     *Index
	template *declaration
	edits    []snippet.Edit
	cost     int
}

// A written property is a finished draft.
type written struct {
	text string
	cost int
	// needsListing is set when the property must be named in a `required` list as well.
	needsListing bool
}

// write returns the ways of declaring a property beside another, best first. Listing says
// whether it can be made required through a list.
func (s *Index) write(p Property, beside *declaration, indent string, canList bool) (all []written) {
	nearCopies := 0
	for _, i := range s.stylesLike(p.Schema) {
		if nearCopies == maxDrafts { // the styles that are left are rarer, and cannot be much closer
			break
		}
		template := cmp.Or(s.inFile[styleInFile{i, beside.At.File}], s.styles[i][0])
		if template.core.Kind != beside.core.Kind || template.core.IsArgument() != beside.core.IsArgument() ||
			lang.Of(template.At.File.Path) != lang.Of(beside.At.File.Path) {
			continue
		}
		d := &draft{side: s, template: template}
		if template.At.File != beside.At.File {
			d.cost += costOtherFile
		}
		needsListing := p.Required && !template.saysRequired() && !d.dropOptionalLink()
		if needsListing && !canList || !p.Required && template.saysRequired() && !d.addOptionalLink() {
			continue
		}
		if d.rewriteTo(template.Value, p.Schema) && d.rename(p.Name, beside) {
			all = append(all, written{snippet.Copy(template.core.Span(), d.edits, indent), d.cost, needsListing})
			if d.cost < costChange {
				nearCopies++
			}
		}
	}
	slices.SortStableFunc(all, func(a, b written) int { return cmp.Compare(a.cost, b.cost) })
	return all
}

func (d *draft) change(cost int, edits ...snippet.Edit) bool {
	d.cost, d.edits = d.cost+cost, append(d.edits, edits...)
	return true
}

func (d *draft) dropOptionalLink() bool {
	links := d.template.bareLinks()
	i := slices.IndexFunc(links, func(link snippet.Unit) bool { return link.Span().Text() == d.side.optionalLink })
	return i >= 0 && d.change(costRestructure, links[i].Removal())
}

func (d *draft) addOptionalLink() bool {
	last := d.lastLink()
	return d.side.optionalLink != "" && last.Kind == snippet.Link && d.change(costRestructure, last.After(d.side.optionalLink))
}

// lastLink returns the link that the template ends with, or else another unit.
func (d *draft) lastLink() snippet.Unit {
	tokens := d.template.core.Tokens()
	return snippet.Enclosing(tokens[len(tokens)-1].At)[0]
}

// rename gives the draft its name, and its own variables. It fails if the template has a
// text that its schema does not explain, which would be wrong in a copy.
func (d *draft) rename(name string, beside *declaration) bool {
	explained := map[string]bool{"": true, "properties": true, "required": true}
	collectTexts(d.template.Value, explained)
	variables := d.renameVariables(name, beside)
	isNamed := false
	for _, t := range snippet.TokensIn(d.template.core.Span()) {
		isKey := t.Kind != snippet.Group && d.template.At.Contains(t.At) && t.Content() == d.template.Key
		switch {
		case slices.ContainsFunc(d.edits, func(edit snippet.Edit) bool { return edit.At.Contains(t.At) }):
		case isKey || t.Kind == snippet.String && t.Content() == d.template.Key && !explained[t.Content()]:
			edit, ok := snippet.Rename(t, name)
			if !ok || t.Kind == snippet.Word && d.template.core.IsLiteral() && lang.IsScript(t.At.File.Path) { // a shorthand names a variable
				return false
			}
			isNamed = d.change(0, edit)
		case t.Kind == snippet.String && !explained[t.Content()]:
			return false
		case t.Kind == snippet.Word && variables[t.Text()] != "":
			d.change(0, snippet.Edit{At: t.At, Text: variables[t.Text()]})
		}
	}
	return isNamed
}

// renameVariables returns the new names of the variables that the template's statements use, and brings them into the statements that edits have written.
func (d *draft) renameVariables(name string, beside *declaration) map[string]string {
	if d.template.core.Kind != snippet.Statement {
		return nil
	}
	variables := map[string]string{d.template.receiver(): cmp.Or(beside.receiver(), d.template.receiver())}
	if first := d.template.core.Tokens()[0]; first.Kind == snippet.Word {
		for u, ok := snippet.Enclosing(first.At)[0], true; ok && d.template.core.Contains(u.Span()); u, ok = u.Neighbour(+1) {
			if variable := u.Declared(); variable != nil && u.Tokens()[0].At.Start != d.template.At.Start && variable.At.Start != d.template.At.Start {
				variables[variable.Text()] = freshName(variable.Text(), d.template.Key, name, beside.unit)
			}
		}
	}
	for i := range d.edits {
		for old, fresh := range variables {
			if old != "" && strings.HasPrefix(d.edits[i].Text, old) {
				d.edits[i].Text = regexp.MustCompile(`(?m)^(\s*)`+regexp.QuoteMeta(old)+`\b`).ReplaceAllString(d.edits[i].Text, "${1}"+fresh)
			}
		}
	}
	return variables
}

// freshName returns the name for a copy of a variable, which nothing in the block of a unit has yet.
func freshName(variable, old, name string, beside snippet.Unit) string {
	fresh, _ := snippet.Derive(variable, old, name)
	taken := snippet.TokensIn(beside.Row())
	for !snippet.IsIdentifier(fresh) || slices.ContainsFunc(taken, func(t *snippet.Token) bool { return t.Text() == fresh }) {
		fresh = "New" + fresh
	}
	return fresh
}

// collectTexts gathers the texts that a schema holds.
func collectTexts(node *jsontree.Node, texts map[string]bool) {
	texts[node.Text] = true
	for _, t := range snippet.TokensIn(node.At) {
		if node.Kind == jsontree.String && t.Kind == snippet.String {
			texts[t.Content()] = true
		}
	}
	for _, item := range node.Items {
		collectTexts(item, texts)
	}
	for _, member := range node.Members {
		texts[member.Key] = true
		collectTexts(member.Value, texts)
	}
}

// rewriteTo edits the source of a schema so that it gives another, and reports whether it could.
func (d *draft) rewriteTo(have, want *jsontree.Node) bool {
	if !have.Is(jsontree.Object) || !want.Is(jsontree.Object) {
		return jsontree.Equal(have, want)
	}
	// Most templates fail here, before any work is spent on them.
	for _, structure := range []string{"properties", "items"} {
		if (len(have.Get(structure).Fields()) == 0) != (len(want.Get(structure).Fields()) == 0) {
			return false
		}
	}
	for _, keyword := range have.Members {
		if keyword.Key == "properties" || keyword.Key == "required" {
			continue
		}
		if wanted := want.Get(keyword.Key); wanted == nil && !d.dropKeyword(have, keyword) || wanted != nil && !d.changeKeyword(keyword, wanted) {
			return false
		}
	}
	if !d.replaceProperties(have, want) {
		return false
	}
	for _, keyword := range want.Members {
		if have.Get(keyword.Key) == nil && keyword.Key != "properties" && keyword.Key != "required" && !d.addKeyword(have, keyword) {
			return false
		}
	}
	return true
}
