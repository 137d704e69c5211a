//go:build cgo

package syntax

import (
	"iter"

	"audit/internal/source"
)

// flatNode mirrors FlatNode in flatten.h.
type flatNode struct {
	start, end    uint32
	parent, after uint32
	symbol        uint16
	field, flags  uint8
}

const (
	flagNamed = 1 << iota
	flagHasError
	flagMissing
)

// A Tree is the syntax of one file, without its comments. A script's plain strings have no children.
type Tree struct {
	File *source.File

	text  string
	nodes []flatNode
	names *names
}

// Root returns the node of the whole file.
func (t *Tree) Root() Node { return Node{tree: t} }

// A Node is a place in a tree; nodes are comparable. The zero Node stands for
// an absent one: it has no kind, text or children, so lookups can be chained.
type Node struct {
	tree  *Tree
	index uint32
}

var absent flatNode

func (n Node) flat() *flatNode {
	if n.tree == nil {
		return &absent
	}
	return &n.tree.nodes[n.index]
}

// Exists reports whether the node is present.
func (n Node) Exists() bool { return n.tree != nil }

// Kind returns the grammar's name for the node, such as "call_expression", "+" or "ERROR".
func (n Node) Kind() string {
	if n.tree == nil {
		return ""
	}
	if symbol := int(n.flat().symbol); symbol < len(n.tree.names.kinds) {
		return n.tree.names.kinds[symbol]
	}
	return "ERROR"
}

// IsNamed reports whether the node is more than punctuation or a keyword.
func (n Node) IsNamed() bool { return n.flat().flags&flagNamed != 0 }

// HasError reports whether a syntax error lies anywhere in the node.
func (n Node) HasError() bool { return n.flat().flags&flagHasError != 0 }

// IsMissing reports whether the parser made the node up to recover from an error.
func (n Node) IsMissing() bool { return n.flat().flags&flagMissing != 0 }

// Text returns the text that was parsed as the node.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.text[n.flat().start:n.flat().end]
}

// Span returns the node's place in its file.
func (n Node) Span() source.Span {
	if n.tree == nil {
		return source.Span{}
	}
	return n.tree.File.Span(int(n.flat().start), int(n.flat().end))
}

// FieldName returns the role that the node has in its parent, or "".
func (n Node) FieldName() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.names.fields[n.flat().field]
}

// Parent returns the node above.
func (n Node) Parent() Node {
	if n.index == 0 {
		return Node{}
	}
	return Node{n.tree, n.flat().parent}
}

// First returns the first child.
func (n Node) First() Node {
	if n.index+1 >= n.flat().after {
		return Node{}
	}
	return Node{n.tree, n.index + 1}
}

// Next returns the next sibling.
func (n Node) Next() Node {
	if next := n.flat().after; next < n.Parent().flat().after {
		return Node{n.tree, next}
	}
	return Node{}
}

// FirstNamed returns the first named child.
func (n Node) FirstNamed() Node { return n.First().orNextNamed() }

// NextNamed returns the next named sibling.
func (n Node) NextNamed() Node { return n.Next().orNextNamed() }

func (n Node) orNextNamed() Node {
	for n.Exists() && !n.IsNamed() {
		n = n.Next()
	}
	return n
}

// Field returns the first child that has a role.
func (n Node) Field(name string) Node {
	if n.tree == nil {
		return Node{}
	}
	nodes, fields := n.tree.nodes, n.tree.names.fields
	for index, end := n.index+1, nodes[n.index].after; index < end; index = nodes[index].after {
		if field := nodes[index].field; field != 0 && fields[field] == name {
			return Node{n.tree, index}
		}
	}
	return Node{}
}

// Child returns the first child of a kind.
func (n Node) Child(kind string) Node {
	for child := range n.Children() {
		if child.Kind() == kind {
			return child
		}
	}
	return Node{}
}

// Children yields the node's children.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for index, end := n.index+1, n.flat().after; index < end; index = n.tree.nodes[index].after {
			if !yield(Node{n.tree, index}) {
				return
			}
		}
	}
}

// Named yields the node's named children.
func (n Node) Named() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := range n.Children() {
			if child.IsNamed() && !yield(child) {
				return
			}
		}
	}
}

// NamedCount returns the number of the node's named children.
func (n Node) NamedCount() (count int) {
	for range n.Named() {
		count++
	}
	return count
}

// Walk visits the node and all below it in source order, without recursion.
// It passes over what lies below a node for which visit returns false.
func (n Node) Walk(visit func(Node) bool) {
	for index, end := n.index, n.flat().after; index < end; {
		if visit(Node{n.tree, index}) {
			index++
		} else {
			index = n.tree.nodes[index].after
		}
	}
}

// FirstError returns the first erroneous or missing node within n.
func (n Node) FirstError() Node {
	var found Node
	n.Walk(func(node Node) bool {
		if !found.Exists() && (node.IsMissing() || node.Kind() == "ERROR") {
			found = node
		}
		return !found.Exists() && node.HasError()
	})
	if !found.Exists() && n.HasError() {
		return n // the missing token is one that the grammar hides
	}
	return found
}
