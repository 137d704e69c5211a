package probe

import (
	"maps"
	"slices"
	"strings"

	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/source"
	"audit/internal/spell"
)

// The keys that have a meaning of their own in a written shape.
const (
	otherKeys = "*"
	oneOf     = "$oneOf"
)

var typeNames = []string{"string", "number", "boolean", "null", "object", "array", "any"}

// A shape is the keys and types of a value. It is a union of its types.
type shape struct {
	at    source.Span
	types map[string]bool
	// fields is nil for an object that may have any keys, and items for an array of anything.
	fields map[string]*field
	others *shape
	items  *shape
}

type field struct {
	*shape
	optional bool
}

// shapeOf returns the narrowest shape of a value.
func shapeOf(value *jsontree.Node) *shape {
	s := &shape{types: map[string]bool{value.Kind.String(): true}}
	for _, item := range value.Items {
		s.items = merge(s.items, shapeOf(item))
	}
	if value.Is(jsontree.Object) {
		s.fields = map[string]*field{}
	}
	for _, member := range value.Members {
		s.fields[member.Key] = &field{shape: shapeOf(member.Value)}
	}
	return s
}

// merge widens a, which may be nil, by b. A key that only one of two objects has becomes optional.
func merge(a, b *shape) *shape {
	if a == nil {
		return b
	}
	if b == nil {
		return a
	}
	switch {
	case !a.types["object"]:
		a.fields = b.fields
	case b.types["object"] && (a.fields == nil || b.fields == nil):
		a.fields = nil
	case b.types["object"]:
		for key, f := range a.fields {
			f.optional = f.optional || b.fields[key] == nil || b.fields[key].optional
		}
		for key, f := range b.fields {
			if mine := a.fields[key]; mine != nil {
				mine.shape = merge(mine.shape, f.shape)
			} else {
				a.fields[key] = &field{f.shape, true}
			}
		}
	}
	maps.Copy(a.types, b.types)
	a.items, a.others = merge(a.items, b.items), merge(a.others, b.others)
	return a
}

// readShape reads a shape as it is written in the config or in a file.
func readShape(node *jsontree.Node) (*shape, error) {
	s := &shape{at: node.At, types: map[string]bool{}}
	switch {
	case node.Get(oneOf).Is(jsontree.Array) && len(node.Members) == 1:
		return readUnion(s, node.Get(oneOf).Items)
	case node.Is(jsontree.Object):
		s.types["object"], s.fields = true, map[string]*field{}
		return s, s.readFields(node.Members)
	case node.Is(jsontree.Array):
		items, err := readUnion(nil, node.Items)
		s.types["array"], s.items = true, items
		return s, err
	}
	for name := range strings.SplitSeq(node.Text, "|") {
		if name = strings.TrimSpace(name); node.Is(jsontree.Null) {
			name = "null"
		}
		if !slices.Contains(typeNames, name) {
			return nil, fault.At(node.At.Position(), "a shape holds types, not values, and %q is not a type; %s", name, spell.Hint(name, typeNames))
		}
		s.types[name] = true
	}
	return s, nil
}

func readUnion(union *shape, nodes []*jsontree.Node) (*shape, error) {
	for _, node := range nodes {
		branch, err := readShape(node)
		if err != nil {
			return nil, err
		}
		union = merge(union, branch)
	}
	return union, nil
}

func (s *shape) readFields(members []jsontree.Member) error {
	for _, member := range members {
		value, err := readShape(member.Value)
		if err != nil {
			return err
		}
		value.at = member.At
		key, optional := strings.CutSuffix(member.Key, "?")
		switch {
		case member.Key == otherKeys:
			s.others = value
		case optional:
			s.fields[key] = &field{value, true}
		default:
			s.fields[strings.TrimSuffix(key, "!")] = &field{shape: value}
		}
	}
	return nil
}

// written spells a shape that came from shapeOf, with sorted keys.
func (s *shape) written() *jsontree.Node {
	var branches []*jsontree.Node
	plain := maps.Clone(s.types)
	if s.fields != nil {
		delete(plain, "object")
		object := &jsontree.Node{Kind: jsontree.Object}
		for _, key := range slices.Sorted(maps.Keys(s.fields)) {
			f := s.fields[key]
			if f.optional {
				key += "?"
			} else if key == otherKeys || key == oneOf || strings.HasSuffix(key, "?") || strings.HasSuffix(key, "!") {
				key += "!"
			}
			object.Members = append(object.Members, jsontree.Member{Key: key, Value: f.written()})
		}
		branches = append(branches, object)
	}
	if s.items != nil {
		delete(plain, "array")
		branches = append(branches, &jsontree.Node{Kind: jsontree.Array, Items: []*jsontree.Node{s.items.written()}})
	}
	if len(plain) > 0 {
		branches = append(branches, jsontree.NewString(joinTypes(plain, "|"), source.Span{}))
	}
	if len(branches) == 1 {
		return branches[0]
	}
	return &jsontree.Node{Kind: jsontree.Object, Members: []jsontree.Member{{Key: oneOf, Value: &jsontree.Node{Kind: jsontree.Array, Items: branches}}}}
}

func joinTypes(types map[string]bool, separator string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(typeNames), func(name string) bool { return !types[name] }), separator)
}

// A mismatch is one way in which a value differs from a shape.
type mismatch struct {
	path string
	at   source.Span
	// want is "" for a key that the shape lacks, and got for one that the value lacks.
	want, got string
}

// compare reports each mismatch of a value, whose path is given.
func (s *shape) compare(value *jsontree.Node, path string, report func(mismatch)) {
	if s.types["any"] {
		return
	}
	if !s.types[value.Kind.String()] {
		report(mismatch{path, s.at, joinTypes(s.types, " or "), value.Kind.String()})
		return
	}
	if s.items != nil {
		for _, item := range value.Items {
			s.items.compare(item, path+"[]", report)
		}
	}
	if s.fields == nil || !value.Is(jsontree.Object) {
		return
	}
	for _, member := range value.Members {
		switch f := s.fields[member.Key]; {
		case f != nil:
			f.compare(member.Value, path+"."+member.Key, report)
		case s.others != nil:
			s.others.compare(member.Value, path+"."+otherKeys, report)
		default:
			report(mismatch{path: path + "." + member.Key, at: s.at, got: member.Value.Kind.String()})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.fields)) {
		if f := s.fields[key]; !f.optional && value.Get(key) == nil {
			report(mismatch{path: path + "." + key, at: f.at, want: joinTypes(f.types, " or ")})
		}
	}
}
