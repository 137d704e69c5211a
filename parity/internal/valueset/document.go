package valueset

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/schema"
)

// A document is one whole schema, against which its references are resolved.
type document struct {
	root *jsontree.Node
	// budget counts the steps that are left, for both documents of a comparison.
	budget *int
	// inexact is set when a search for examples has had to pass values over.
	inexact bool
	// indexes finds the members of long enums, and the properties of large objects.
	indexes map[*jsontree.Node]map[string]*jsontree.Node
}

func newDocument(root *jsontree.Node, budget *int) *document {
	return &document{root: root, budget: budget, indexes: map[*jsontree.Node]map[string]*jsontree.Node{}}
}

// spend takes one step, and reports whether there was one left.
func (d *document) spend() bool {
	*d.budget--
	return *d.budget >= 0
}

// target returns the schema that a node refers to, or nil.
func (d *document) target(node *jsontree.Node) *jsontree.Node {
	if ref := node.Get("$ref"); ref.Is(jsontree.String) {
		return schema.Resolve(d.root, ref.Text)
	}
	return nil
}

const indexFrom = 12

func (d *document) index(node *jsontree.Node) map[string]*jsontree.Node {
	index := d.indexes[node]
	if index == nil {
		index = make(map[string]*jsontree.Node, len(node.Items)+len(node.Members))
		for _, item := range node.Items {
			if item.Is(jsontree.String) {
				index[item.Text] = item
			}
		}
		for _, member := range node.Members {
			index[member.Key] = member.Value
		}
		d.indexes[node] = index
	}
	return index
}

func (d *document) member(object *jsontree.Node, name string) *jsontree.Node {
	if len(object.Fields()) < indexFrom {
		return object.Get(name)
	}
	return d.index(object)[name]
}

func (d *document) lists(list, value *jsontree.Node) bool {
	if len(list.Items) < indexFrom || !value.Is(jsontree.String) {
		return slices.ContainsFunc(list.Items, func(item *jsontree.Node) bool { return jsontree.Equal(item, value) })
	}
	return d.index(list)[value.Text] != nil
}

// inPlace returns some schemas, and all that they apply to the same value, under whatever condition.
func (d *document) inPlace(nodes ...*jsontree.Node) []*jsontree.Node {
	var all []*jsontree.Node
	for queue := slices.Clone(nodes); len(queue) > 0; queue = queue[1:] {
		node := queue[0]
		if node == nil || slices.Contains(all, node) {
			continue
		}
		all = append(all, node)
		d.spend()
		for _, keyword := range node.Members {
			switch keyword.Key {
			case "$ref":
				queue = append(queue, d.target(node))
			case "allOf", "anyOf", "oneOf":
				queue = append(queue, keyword.Value.Items...)
			case "not", "if", "then", "else":
				queue = append(queue, keyword.Value)
			case "dependentSchemas", "dependencies":
				for _, member := range keyword.Value.Members {
					queue = append(queue, member.Value)
				}
			}
		}
	}
	return all
}

// propertySchemas returns what a node surely applies to the property with a name.
func (d *document) propertySchemas(node *jsontree.Node, name string) (schemas []*jsontree.Node) {
	if own := d.member(node.Get("properties"), name); own != nil {
		schemas = append(schemas, own)
	}
	for _, pattern := range node.Get("patternProperties").Fields() {
		if matches(pattern.Key, name) == yes {
			schemas = append(schemas, pattern.Value)
		}
	}
	if rest := d.rest(node, "additionalProperties", "unevaluatedProperties"); rest != nil && d.names(node, name) == no {
		schemas = append(schemas, rest)
	}
	return schemas
}

// names reports whether a node has a schema for a property by its name or a pattern.
func (d *document) names(node *jsontree.Node, name string) verdict {
	declared, patterned := node.Get("properties"), node.Get("patternProperties")
	if d.member(declared, name) != nil {
		return yes
	}
	open := min(maybe, verdictOf(isOpen(declared) || isOpen(patterned)))
	return max(open, some(patterned.Fields(), func(pattern jsontree.Member) verdict { return matches(pattern.Key, name) }))
}

// rest returns the schema for the parts that a node does not name. An unevaluated
// keyword is that too, where no other schema can evaluate anything.
func (d *document) rest(node *jsontree.Node, keyword, unevaluated string) *jsontree.Node {
	rest := node.Get(keyword)
	if other := node.Get(unevaluated); rest == nil && other != nil && len(d.inPlace(node)) == 1 && node.Get("contains") == nil {
		return other
	}
	return rest
}

// itemSchema returns what a node applies to the element at an index, or nil.
func (d *document) itemSchema(node *jsontree.Node, index int) *jsontree.Node {
	switch tuple := schema.Tuple(node); {
	case isOpen(tuple):
		return tuple
	case index < len(tuple.Elements()):
		return tuple.Items[index]
	case node.Get("items").Is(jsontree.Array):
		return d.rest(node, "additionalItems", "unevaluatedItems")
	}
	return d.rest(node, "items", "unevaluatedItems")
}

func isOpen(node *jsontree.Node) bool { return node != nil && node.Unknown != nil }

func isNull(node *jsontree.Node) bool { return node.Is(jsontree.Null) }

func isFalse(node *jsontree.Node) bool { return node.Is(jsontree.Bool) && !node.IsTrue() }

// hasUnknown reports whether a keyword's value is partly unknown, the schemas in it aside.
func hasUnknown(keyword jsontree.Member) bool {
	if holdsSchemas(keyword.Key) {
		return keyword.Value.Unknown != nil
	}
	return keyword.Value.FirstUnknown() != nil
}

func holdsSchemas(keyword string) bool { return schema.HoldsSchemas(keyword) || namesSchemas(keyword) }

func namesSchemas(keyword string) bool {
	return schema.NamesSchemas(keyword) || keyword == "dependencies"
}

// asserts reports whether a keyword bears on what a schema accepts.
func asserts(keyword string) bool {
	switch keyword {
	case "description", "default", "$defs", "definitions":
		return false
	case "type", "enum", "const", "required", "nullable", "$ref", "$dynamicRef", "$recursiveRef", "dependentRequired",
		"multipleOf", "pattern", "format", "uniqueItems", "minContains", "maxContains":
		return true
	}
	return holdsSchemas(keyword) || boundedKind(keyword) != 0
}

// A bisimulation tests whether two schemas are written alike, references followed and annotations aside.
type bisimulation struct {
	a, b    *document
	visited map[[2]*jsontree.Node]bool
}

func (s *bisimulation) schemas(a, b *jsontree.Node) bool {
	if !a.Is(jsontree.Object) || !b.Is(jsontree.Object) || a.Unknown != nil || b.Unknown != nil {
		return jsontree.Equal(a, b)
	}
	unmatched := 0
	for _, keyword := range b.Members {
		if asserts(keyword.Key) {
			unmatched++
		}
	}
	for _, keyword := range a.Members {
		if asserts(keyword.Key) {
			if unmatched--; !s.keyword(a, b, keyword.Key) {
				return false
			}
		}
	}
	return unmatched == 0
}

func (s *bisimulation) keyword(nodeA, nodeB *jsontree.Node, keyword string) bool {
	a, b := nodeA.Get(keyword), nodeB.Get(keyword)
	switch {
	case a == nil || b == nil:
		return a == b
	case keyword == "$ref":
		pair := [2]*jsontree.Node{s.a.target(nodeA), s.b.target(nodeB)}
		if s.visited[pair] {
			return true
		}
		if s.visited == nil {
			s.visited = map[[2]*jsontree.Node]bool{}
		}
		s.visited[pair] = true
		return pair[0] != nil && s.schemas(pair[0], pair[1])
	case !holdsSchemas(keyword) || a.Kind != b.Kind || a.Unknown != nil || b.Unknown != nil:
		return jsontree.Equal(a, b)
	case namesSchemas(keyword):
		return len(a.Members) == len(b.Members) && every(a.Members, func(m jsontree.Member) bool { return s.schemas(m.Value, s.b.member(b, m.Key)) })
	case a.Is(jsontree.Array):
		return slices.EqualFunc(a.Items, b.Items, s.schemas)
	}
	return s.schemas(a, b)
}

func every[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// digest identifies a schema by its assertions, in any order, and those of all that it refers to.
func (d *document) digest(node *jsontree.Node, known map[*jsontree.Node]string) string {
	if digest, ok := known[node]; ok || node == nil {
		return cmp.Or(digest, "-")
	}
	known[node] = ""
	var parts []string
	for _, keyword := range node.Members {
		add := func(name, text string) { parts = append(parts, keyword.Key+" "+name+" "+text) }
		switch value := keyword.Value; {
		case !asserts(keyword.Key):
		case keyword.Key == "$ref":
			add("", d.digest(d.target(node), known))
		case namesSchemas(keyword.Key):
			for _, member := range value.Members {
				add(member.Key, d.digest(member.Value, known))
			}
		case value.Is(jsontree.Array):
			for i, item := range value.Items {
				switch {
				case value == schema.Tuple(node):
					add(fmt.Sprint(i), d.digest(item, known))
				case holdsSchemas(keyword.Key):
					add("", d.digest(item, known))
				default:
					add("", item.String())
				}
			}
		case holdsSchemas(keyword.Key):
			add("", d.digest(value, known))
		default:
			add("", value.String())
		}
	}
	if !node.Is(jsontree.Object) {
		parts = []string{node.String()}
	}
	known[node] = hash(slices.Sorted(slices.Values(parts))...)
	return known[node]
}

func hash(parts ...string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}
