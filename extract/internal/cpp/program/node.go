package program

import (
	"audit/internal/lang/cppsource"
	"audit/internal/source"
)

// A Node is a named node of tree-sitter's tree, placed where its tokens were
// written. Its methods accept nil, which stands for an absent node.
type Node struct {
	Kind string
	// Role is the node's field in its parent.
	Role string
	// Text is the spelling of a name or literal, or the operator of an expression.
	Text   string
	At     source.Span
	Branch *cppsource.Branch
	Kids   []*Node
	// Fault says why the node cannot be trusted. It passes up to the nearest intact block.
	Fault *Fault
}

// A Fault is code that could not be read.
type Fault struct {
	At     source.Span
	Reason string
}

// Is reports whether the node is present and of a kind.
func (n *Node) Is(kind string) bool { return n != nil && n.Kind == kind }

// Children returns the node's children.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.Kids
}

// Field returns the first child that has a role.
func (n *Node) Field(role string) *Node {
	for _, kid := range n.Children() {
		if kid.Role == role {
			return kid
		}
	}
	return nil
}

// Child returns the first child of a kind.
func (n *Node) Child(kind string) *Node {
	for _, kid := range n.Children() {
		if kid.Kind == kind {
			return kid
		}
	}
	return nil
}

// Last returns the last child.
func (n *Node) Last() *Node {
	if kids := n.Children(); len(kids) > 0 {
		return kids[len(kids)-1]
	}
	return nil
}

// Any reports whether test holds for the node or one below it.
func (n *Node) Any(test func(*Node) bool) bool {
	if n == nil {
		return false
	}
	if test(n) {
		return true
	}
	for _, kid := range n.Kids {
		if kid.Any(test) {
			return true
		}
	}
	return false
}
