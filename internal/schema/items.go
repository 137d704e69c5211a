package schema

import "audit/internal/jsontree"

// Items returns the schema of an array's element at an index. An index past
// TupleLength gives that of all further elements.
func (s *Schema) Items(index int) *Schema {
	var alternatives []branch
	for _, b := range s.Only(Array).branches {
		var nodes branch
		for _, node := range b {
			tuple, rest := itemsOf(node)
			switch {
			case tuple != nil && tuple.Unknown != nil:
				nodes = append(nodes, tuple)
			case index < len(tuple.Elements()):
				nodes = append(nodes, tuple.Items[index])
			case rest != nil:
				nodes = append(nodes, rest)
			}
		}
		alternatives = append(alternatives, nodes)
	}
	return s.child(alternatives)
}

// TupleLength returns how many leading elements have schemas of their own.
func (s *Schema) TupleLength() int {
	length := 0
	for _, b := range s.branches {
		for _, node := range b {
			tuple, _ := itemsOf(node)
			length = max(length, len(tuple.Elements()))
		}
	}
	return length
}

// Tuple returns the list of schemas that one schema object has for leading elements, or nil.
func Tuple(node *jsontree.Node) *jsontree.Node {
	tuple, _ := itemsOf(node)
	return tuple
}

// itemsOf reads a tuple in the spelling of draft 7 or of 2020-12.
func itemsOf(node *jsontree.Node) (tuple, rest *jsontree.Node) {
	if items := node.Get("items"); items.Is(jsontree.Array) {
		return items, node.Get("additionalItems")
	}
	return node.Get("prefixItems"), node.Get("items")
}
