// Package imitate writes declarations of schemas the way that a project already does. It
// finds the source that gave a similar part of a schema, and copies it with other literals.
// It only proposes: whether an edit does what it should is for evaluation to tell.
package imitate

import (
	"cmp"
	"slices"
	"strings"

	"audit/cmd/internal/fix/snippet"
	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
)

// Walk visits a schema and those of its properties and items, each with its subject.
// It follows references, and reports false if it had to stop early.
func Walk(root *jsontree.Node, subject string, visit func(node *jsontree.Node, subject string)) bool {
	const maxVisits = 100_000 // references can make a small schema a huge tree
	var above []*jsontree.Node
	var walk func(node *jsontree.Node, subject string)
	visits := 0
	walk = func(node *jsontree.Node, subject string) {
		if visits++; !node.Is(jsontree.Object) || slices.Contains(above, node) || visits > maxVisits {
			return
		}
		above = append(above, node)
		visit(node, subject)
		walk(schema.Resolve(root, node.Get("$ref").Str()), subject)
		for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
			for _, branch := range node.Get(keyword).Elements() {
				walk(branch, subject)
			}
		}
		walk(node.Get("items"), subject+"[]")
		for _, property := range node.Get("properties").Fields() {
			walk(property.Value, subject+"."+property.Key)
		}
		above = above[:len(above)-1]
	}
	walk(root, subject)
	return visits <= maxVisits
}

// A place is where a key or a literal starts.
type place struct {
	file   *source.File
	offset int32
}

func placeOf(at source.Span) place { return place{at.File, at.Start} }

// An Index is the source of one surface, as a stock of declarations to imitate.
type Index struct {
	// uses counts the parts of schemas that each key or member of an enum gives.
	uses map[place]int
	// keys holds the offsets of the keys of properties in each file, sorted.
	keys         map[*source.File][]int32
	declarations map[*jsontree.Node]*declaration
	// styles holds the declarations that can be copied, grouped by how they are written.
	styles [][]*declaration
	// byLikeness holds the indexes of the commonest styles with each of the keys that likenessKeys gives.
	byLikeness map[string][]int
	inFile     map[styleInFile]*declaration
	// enums and requiredLists hold the lists that have entries.
	enums, requiredLists []*jsontree.Node
	// optionalLink is a link such as ".optional()", if only optional properties have it.
	optionalLink string
	nested       map[nestedKey][]written
}

// NewIndex indexes the schemas of a surface.
func NewIndex(schemas []*jsontree.Node) *Index {
	s := &Index{uses: map[place]int{}, keys: map[*source.File][]int32{}, declarations: map[*jsontree.Node]*declaration{}, nested: map[nestedKey][]written{}}
	var all []*declaration
	for _, root := range schemas {
		Walk(root, "", func(node *jsontree.Node, _ string) {
			for _, member := range slices.Concat(node.Get("enum").Elements(), node.Get("required").Elements()) {
				s.uses[placeOf(member.At)]++
			}
			if enum := node.Get("enum"); len(enum.Elements()) > 0 {
				s.enums = append(s.enums, enum)
			}
			if required := node.Get("required"); len(required.Elements()) > 0 {
				s.requiredLists = append(s.requiredLists, required)
			}
			for _, property := range node.Get("properties").Fields() {
				d := &declaration{Member: property, requirement: requirementOf(node, property.Key)}
				if d.requirement == nil || placeOf(d.requirement.At) != placeOf(property.At) {
					s.uses[placeOf(property.At)]++
				}
				s.keys[property.At.File] = append(s.keys[property.At.File], property.At.Start)
				s.declarations[property.Value], all = d, append(all, d)
			}
		})
	}
	for _, offsets := range s.keys {
		slices.Sort(offsets)
	}
	styles := map[string]int{}
	for _, d := range all {
		if s.locate(d); d.unit.Kind == snippet.None || d.Value.Conditional || d.Value.FirstUnknown() != nil {
			continue
		}
		style := d.style()
		if _, known := styles[style]; !known {
			styles[style], s.styles = len(s.styles), append(s.styles, nil)
		}
		s.styles[styles[style]] = append(s.styles[styles[style]], d)
	}
	slices.SortStableFunc(s.styles, func(a, b []*declaration) int { return cmp.Compare(len(b), len(a)) })
	s.indexStyles()
	s.findOptionalLink()
	return s
}

// requirementOf returns the entry of an object's `required` list for a property, or nil.
func requirementOf(object *jsontree.Node, name string) *jsontree.Node {
	required := object.Get("required").Elements()
	if i := slices.IndexFunc(required, func(entry *jsontree.Node) bool { return entry.Text == name }); i >= 0 {
		return required[i]
	}
	return nil
}

func (s *Index) findOptionalLink() {
	var required []string
	for _, style := range s.styles {
		if style[0].saysRequired() {
			required = append(required, style[0].core.Span().Text())
		}
	}
	for _, style := range s.styles {
		if style[0].requirement != nil || len(required) == 0 {
			continue
		}
		for _, link := range style[0].bareLinks() {
			text := link.Span().Text()
			if !link.Contains(style[0].Value.At) && !slices.ContainsFunc(required, func(other string) bool { return strings.Contains(other, text) }) {
				s.optionalLink = text
				return
			}
		}
	}
}
