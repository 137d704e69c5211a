package imitate

import (
	"slices"
	"strings"

	"audit/cmd/internal/fix/snippet"
	"audit/internal/jsontree"
	"audit/internal/lang"
	"audit/internal/schema"
)

// isCosmetic reports whether a keyword can be missing or left over, with no change for a caller or a reader.
func isCosmetic(keyword jsontree.Member) bool {
	return keyword.Key == "title" || keyword.Key == "$schema" || keyword.Key == "additionalProperties" && schema.AcceptsAll(keyword.Value)
}

func (d *draft) changeKeyword(have jsontree.Member, want *jsontree.Node) bool {
	switch {
	case jsontree.Equal(have.Value, want):
		return true
	case have.Key == "enum":
		edit, ok := replaceList(have.Value, want.Items, d.template.core)
		return ok && d.change(0, edit)
	case have.Value.Is(jsontree.Object) && schema.HoldsSchemas(have.Key):
		return d.rewriteTo(have.Value, want)
	case have.Value.Is(jsontree.Array) && schema.HoldsSchemas(have.Key):
		return slices.EqualFunc(have.Value.Items, want.Items, d.rewriteTo)
	}
	if edit, ok := snippet.Respell(have.Value, want, d.template.core); ok && have.Key == "description" {
		return d.change(0, edit)
	} else if ok {
		return d.change(costChange, edit)
	}
	if edit, ok := snippet.SetDefault(d.template.core, want); ok && have.Value == d.template.Value.Get("default") {
		return d.change(costRestructure, edit)
	}
	return isCosmetic(have) || have.Key == "type" && d.guessType(have.Value, want)
}

var pythonTypes = map[string]string{"string": "str", "integer": "int", "number": "float", "boolean": "bool"}

// guessType supposes that code which is named for one scalar type has kin that are named for the others.
func (d *draft) guessType(have, want *jsontree.Node) bool {
	old, name := have.Str(), want.Str()
	if pythonTypes[old] == "" || pythonTypes[name] == "" {
		return false
	}
	if lang.Of(d.template.At.File.Path) == lang.Python {
		old, name = pythonTypes[old], pythonTypes[name]
	}
	for _, t := range snippet.TokensIn(d.template.core.Span()) {
		if t.Kind != snippet.Word || t.At.Start == d.template.At.Start || !strings.Contains(strings.ToLower(t.Text()), old) {
			continue
		}
		if kin, ok := snippet.Derive(t.Text(), old, name); ok {
			return d.change(costGuess, snippet.Edit{At: t.At, Text: kin})
		}
	}
	return false
}

// partOf returns the unit within a declaration that gives one keyword and no other, such as `minimum: 0` or `.min(0)`.
func (d *declaration) partOf(node *jsontree.Node, keyword string) (snippet.Unit, bool) {
	value := node.Get(keyword)
	if value == nil {
		return snippet.Unit{}, false
	}
	at := value.At
	if len(value.Items) > 0 {
		at = value.Items[0].At
	}
	units := snippet.Enclosing(at)
	for i, u := range units {
		if u.Kind == snippet.Link && isStatementOf(units[i+1], u) {
			continue
		}
		if u.Contains(d.At) || !d.unit.Span().Contains(u.Span()) {
			break
		}
		if u.IsLiteral() || len(value.Items) > 0 && u.Kind == snippet.Element && !strings.Contains(u.Span().Text(), keyword) {
			continue
		}
		// The first link of a chain makes the schema.
		_, refines := u.Neighbour(-1)
		hasOthers := slices.ContainsFunc(node.Members, func(other jsontree.Member) bool {
			return other.Key != keyword && other.Value.At != node.At && u.Contains(other.Value.At)
		})
		hasAll := !slices.ContainsFunc(value.Items, func(item *jsontree.Node) bool { return !u.Contains(item.At) })
		return u, !hasOthers && hasAll && (refines || u.Kind != snippet.Link || keyword == "type")
	}
	return snippet.Unit{}, false
}

func (d *draft) dropKeyword(node *jsontree.Node, keyword jsontree.Member) bool {
	if part, ok := d.template.partOf(node, keyword.Key); ok && keyword.Key != "type" {
		return d.change(costRestructure, part.Removal())
	}
	if edit, ok := snippet.Respell(keyword.Value, jsontree.NewString("", keyword.At), d.template.core); ok && keyword.Key == "description" {
		return d.change(costRestructure, edit)
	}
	// A parameter in Python is optional only by having some default.
	null := &jsontree.Node{Kind: jsontree.Null, Text: "null"}
	if edit, ok := snippet.SetDefault(d.template.core, null); ok && keyword.Key == "default" && node == d.template.Value && !keyword.Value.Is(jsontree.Null) {
		return d.change(costLostDetail+costChange, edit)
	}
	// A library may close every object that it makes, or give every optional parameter a default of null.
	isImposed := keyword.Key == "additionalProperties" || keyword.Key == "default" && keyword.Value.Is(jsontree.Null)
	return isCosmetic(keyword) || keyword.Key == "description" && keyword.Value.Text == "" || isImposed && d.change(costLostDetail)
}

func (d *draft) addKeyword(node *jsontree.Node, keyword jsontree.Member) bool {
	if isCosmetic(keyword) {
		return true
	}
	if keyword.Key == "description" && node == d.template.Value {
		// A builder leaves out a description that is empty.
		tokens := snippet.TokensIn(d.template.core.Span())
		if i := slices.IndexFunc(tokens, func(t *snippet.Token) bool { return t.Kind == snippet.String && t.Content() == "" }); i >= 0 {
			return d.change(costChange, snippet.Edit{At: tokens[i].At, Text: snippet.Quote(keyword.Value.Text, tokens[i])})
		}
	}
	if after, ok := d.template.partOf(node, "type"); ok && !schema.HoldsSchemas(keyword.Key) {
		if last := d.lastLink(); keyword.Key == "description" && after.Kind == snippet.Link && node == d.template.Value {
			after = last
		}
		if text, ok := d.side.borrowPart(keyword, after); ok {
			// An insertion within a removal would be lost, so the new part takes the removed one's place.
			if i := slices.IndexFunc(d.edits, func(e snippet.Edit) bool { return e.At.Start == after.Span().End && e.At.End > e.At.Start }); i >= 0 {
				d.edits[i].Text += after.Separator() + text
				return d.change(costRestructure)
			}
			return d.change(costRestructure, after.After(text))
		}
	}
	switch keyword.Key {
	case "description":
		return d.change(costLostDescription)
	case "type", "enum", "const", "items", "anyOf", "oneOf", "allOf":
		return false
	}
	return d.change(costLostDetail)
}

// borrowPart writes a keyword as another declaration does, for a place beside a unit.
func (s *Index) borrowPart(keyword jsontree.Member, beside snippet.Unit) (string, bool) {
	for _, i := range s.byLikeness[keywordKey(keyword.Key)] {
		donor := &draft{side: s, template: s.styles[i][0]}
		part, ok := donor.template.partOf(donor.template.Value, keyword.Key)
		if !ok || part.Kind != beside.Kind || part.Kind == snippet.Statement || lang.Of(part.Span().File.Path) != lang.Of(beside.Span().File.Path) {
			continue
		}
		if have, _ := donor.template.Value.Member(keyword.Key); donor.changeKeyword(have, keyword.Value) {
			return snippet.Copy(part.Span(), donor.edits, beside.Indent()), true
		}
	}
	return "", false
}
