package schema

import (
	"fmt"
	"slices"
	"strings"

	"audit/internal/jsontree"
	"audit/internal/source"
)

// maxBranches bounds a union, which grows as a product when unions are combined.
const maxBranches = 4096

// A Schema is what a JSON Schema means: a union of branches, with references
// and combinators resolved, so that two spellings of one thing read alike.
type Schema struct {
	// At is where the schema was written.
	At source.Span
	// Unknown is true when nothing can be said of the schema. The surface has reported why.
	Unknown bool
	// TooLarge is true when the schema is Unknown because it passes a limit here.
	TooLarge bool

	root     *jsontree.Node
	branches []branch

	// A thousand cases ask for the same parts, so those are kept. A Schema is for one goroutine.
	properties                    *Properties
	enum                          *Enum
	types                         Types
	hasEnum, hasTypes, typesKnown bool
	split                         []*Schema
	required                      []*jsontree.Node
}

// A branch is a list of schema objects that must all hold.
type branch []*jsontree.Node

// Input returns the meaning of a tool's input schema. A tool without one takes any object.
func Input(definition *jsontree.Node) *Schema {
	node := definition.Get("inputSchema")
	if node == nil || node.Is(jsontree.Null) {
		return &Schema{root: &jsontree.Node{Kind: jsontree.Object, At: definition.At}, At: definition.At, Unknown: definition.Unknown != nil, branches: []branch{{}}}
	}
	return New(node)
}

// New returns the meaning of a whole schema.
func New(root *jsontree.Node) *Schema {
	return (&Schema{root: root, At: root.At}).child([]branch{{root}})
}

// Within returns the meaning of schemas that all hold, and are written inside the whole schema root.
func Within(root *jsontree.Node, nodes ...*jsontree.Node) *Schema {
	return (&Schema{root: root, At: root.At}).child([]branch{nodes})
}

// Root returns the whole schema that this one lies in.
func (s *Schema) Root() *jsontree.Node { return s.root }

// Nodes returns the schema objects that all hold in the first branch, with those that they refer to.
func (s *Schema) Nodes() []*jsontree.Node { return s.branches[0] }

// child returns the union of conjunctions of schemas that lie within s.
func (s *Schema) child(alternatives []branch) *Schema {
	child := &Schema{root: s.root}
	e := expansion{schema: child, budget: 16 * maxBranches}
	for i, nodes := range alternatives {
		if len(nodes) > 0 {
			child.At = child.At.Or(nodes[0].At)
		}
		if !slices.ContainsFunc(alternatives[:i], func(earlier branch) bool { return slices.Equal(earlier, nodes) }) {
			child.branches = append(child.branches, e.all(nodes)...)
		}
	}
	child.At = child.At.Or(s.At)
	return child
}

// An expansion flattens references and combinators.
type expansion struct {
	schema *Schema
	active []*jsontree.Node
	budget int
}

func (e *expansion) all(nodes []*jsontree.Node) []branch {
	result := []branch{{}}
	for _, node := range nodes {
		result = e.product(result, e.one(node))
	}
	return result
}

func (e *expansion) product(left, right []branch) []branch {
	if e.budget -= len(left) * len(right); e.budget < 0 || len(left)*len(right) > maxBranches {
		e.schema.Unknown, e.schema.TooLarge = true, true
		return nil
	}
	var result []branch
	for _, a := range left {
		for _, b := range right {
			result = append(result, slices.Concat(a, b))
		}
	}
	return result
}

func (e *expansion) one(node *jsontree.Node) []branch {
	e.budget--
	switch {
	case e.budget < 0 || len(e.active) > jsontree.MaxDepth:
		e.schema.Unknown, e.schema.TooLarge = true, true
		return nil
	case node == nil || node.Unknown != nil || UnknownRef(e.schema.root, node) != nil:
		e.schema.Unknown = true
		return nil
	case node.Is(jsontree.Bool) && !node.IsTrue(), acceptsNothing(node), slices.Contains(e.active, node):
		// A union that names itself gains nothing by it.
		return nil
	}
	e.active = append(e.active, node)
	defer func() { e.active = e.active[:len(e.active)-1] }()

	result := []branch{{node}}
	for _, keyword := range node.Members {
		switch value := keyword.Value; keyword.Key {
		case "$ref":
			result = e.product(result, e.one(Resolve(e.schema.root, value.Str())))
		case "allOf":
			e.schema.Unknown = e.schema.Unknown || value.Unknown != nil
			result = e.product(result, e.all(value.Items))
		case "anyOf", "oneOf":
			e.schema.Unknown = e.schema.Unknown || value.Unknown != nil
			var options []branch
			for _, option := range value.Items {
				options = append(options, e.one(option)...)
			}
			result = e.product(result, options)
		}
	}
	if node.Get("nullable").IsTrue() {
		null := &jsontree.Node{Kind: jsontree.Object, At: node.At}
		null.Set("type", jsontree.NewString("null", node.At))
		result = append(result, branch{null})
	}
	return result
}

// acceptsNothing knows {"not": {}}, which is how zod spells undefined.
func acceptsNothing(node *jsontree.Node) bool {
	not := node.Get("not")
	return not.Is(jsontree.Object) && len(not.Members) == 0 && not.Unknown == nil
}

// Only returns the part of the schema that accepts one of some types.
func (s *Schema) Only(types Types) *Schema {
	branches := slices.DeleteFunc(slices.Clone(s.branches), func(b branch) bool { return b.types()&types == 0 })
	return &Schema{At: s.At, Unknown: s.Unknown, TooLarge: s.TooLarge, root: s.root, branches: branches}
}

// Branches returns each alternative of a union as a schema of its own.
func (s *Schema) Branches() []*Schema {
	if len(s.branches) == 1 {
		return []*Schema{s}
	}
	if s.split != nil {
		return s.split
	}
	schemas := make([]*Schema, len(s.branches))
	s.split = schemas
	for i, b := range s.branches {
		schemas[i] = &Schema{At: s.At, root: s.root, branches: []branch{b}}
		if len(b) > 0 {
			schemas[i].At = b[len(b)-1].At.Or(s.At)
		}
	}
	return schemas
}

// Identity is equal for schemas made of the same nodes. It ends the walk of a recursive schema.
func (s *Schema) Identity() string {
	var id strings.Builder
	for _, b := range s.branches {
		for _, node := range b {
			if len(node.Members) != 1 || node.Members[0].Key != "$ref" {
				fmt.Fprintf(&id, "%p", node)
			}
		}
		id.WriteByte('|')
	}
	return id.String()
}

// IsPlain reports whether the schema is one object as written, with no reference or combinator.
func (s *Schema) IsPlain() bool { return len(s.branches) == 1 && len(s.branches[0]) <= 1 }

// IsAny reports whether nothing at all was written for the schema, as for the items of a bare array.
func (s *Schema) IsAny() bool {
	return !s.Unknown && len(s.branches) > 0 && !slices.ContainsFunc(s.branches, func(b branch) bool { return len(b) > 0 })
}

// TakesAnyValue reports whether the schema has no keyword that limits it.
func (s *Schema) TakesAnyValue() bool {
	return slices.ContainsFunc(s.branches, func(b branch) bool {
		return !slices.ContainsFunc(b, func(node *jsontree.Node) bool {
			return slices.ContainsFunc(node.Members, func(keyword jsontree.Member) bool {
				return !IsAnnotation(keyword.Key) && !slices.Contains([]string{"default", "$ref", "allOf", "anyOf", "nullable"}, keyword.Key)
			})
		})
	})
}

// Find returns the first place that sets a keyword.
func (s *Schema) Find(keyword string) (jsontree.Member, bool) {
	for _, b := range s.branches {
		for _, node := range b {
			if member, ok := node.Member(keyword); ok {
				return member, true
			}
		}
	}
	return jsontree.Member{}, false
}
