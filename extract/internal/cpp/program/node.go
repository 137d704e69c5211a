package program

import (
	"strings"

	"audit/internal/cppsource"
	"audit/internal/source"
	"audit/internal/syntax"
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

// maxTreeDepth is far above a chain of a thousand calls, and keeps recursion over a tree safe.
const maxTreeDepth = 20_000

func (d *Decl) parse() {
	node, err := d.parseTokens()
	if err != nil {
		message := err.Error()
		_, reason, _ := strings.Cut(message, ": ")
		node = &Node{Kind: "ERROR", At: d.At, Fault: &Fault{At: d.At, Reason: reason}}
	}
	d.code.node = node
}

func (d *Decl) parseTokens() (*Node, error) {
	tokens, err := d.expanded()
	if err != nil {
		return nil, err
	}
	d.code.size = len(tokens)
	c := converter{tokens: d.prepare(tokens)}
	if deep, ok := tooDeep(c.tokens); ok {
		return &Node{Kind: "ERROR", At: d.At, Fault: &Fault{At: deep.at, Reason: "brackets nest too deeply here"}}, nil
	}
	var text string
	text, c.owners = render(c.tokens)
	tree, err := syntax.CPP.Parse(&source.File{Path: d.unit.file.Path, Text: text}, text)
	if err != nil {
		return nil, err
	}
	root := c.convert(tree.Root(), 0)
	if len(root.Kids) > 0 && root.Fault == nil && (len(root.Kids) == 1 || d.Kind == Enum) {
		return root.Kids[0], nil
	}
	if root.Kind = "ERROR"; root.Fault == nil {
		root.Fault = &Fault{At: d.At, Reason: unreadable}
	}
	return root, nil
}

// tooDeep finds the token at which brackets, or what may be template arguments, pass the limit.
func tooDeep(tokens []token) (token, bool) {
	depth, angles := 0, 0
	for _, t := range tokens {
		switch depth += nesting(t.text); t.text {
		case "<":
			angles++
		case ">", ";", ")":
			angles = 0
		}
		if max(depth, angles) > maxNesting {
			return t, true
		}
	}
	return token{}, false
}

const unreadable = "this is not C++ that can be parsed; if it uses a macro from outside the repository, give that under `defines`"

type converter struct {
	tokens []token
	owners []int32
	slab   []Node
}

func (c *converter) convert(n syntax.Node, depth int) *Node {
	span := n.Span()
	firstIndex, lastIndex := int(c.owners[span.Start]), int(c.owners[max(span.End-1, span.Start)])
	first, last := &c.tokens[firstIndex], &c.tokens[lastIndex]
	if len(c.slab) == 0 {
		c.slab = make([]Node, min(len(c.tokens), 256))
	}
	node := &c.slab[0]
	c.slab = c.slab[1:]
	*node = Node{Kind: n.Kind(), Role: n.FieldName(), At: first.at, Branch: first.branch}
	if last.at.File == first.at.File && last.at.End > first.at.End {
		node.At.End = last.at.End
	}
	if depth > maxTreeDepth {
		node.Fault = &Fault{At: first.at, Reason: "the expression is too long"}
		return node
	}
	c.convertChildren(n, node, depth)
	switch {
	case node.Kind == "number_literal" && first.kind == cppsource.Char:
		node.Kind, node.Text = "char_literal", first.text
	case node.Kind == "update_expression" && first.kind == cppsource.Punct && first.text == node.Text[:1]:
		node.Text = "pre" + node.Text
	case node.Kind == "sized_type_specifier", node.Kind == "operator_name":
		node.Text = strings.ReplaceAll(n.Text(), " ", "")
	case firstIndex == lastIndex:
		node.Text = first.text
	case node.Kind == "compound_statement" && node.Fault != nil && first.text == "{" && closer(c.tokens, firstIndex) == lastIndex:
		c.containFaults(n, node)
	}
	return node
}

func (c *converter) convertChildren(n syntax.Node, node *Node, depth int) {
	for child := range n.Children() {
		switch {
		case child.IsMissing():
			node.Fault = &Fault{At: c.tokens[c.owners[max(child.Span().Start-1, 0)]].at, Reason: unreadable}
		case child.IsNamed():
			kid := c.convert(child, depth+1)
			if kid.Text != argumentMark {
				node.Kids = append(node.Kids, kid)
			}
			if node.Fault == nil {
				node.Fault = kid.Fault
			}
		case child.FieldName() == "operator":
			node.Text = child.Text()
		}
	}
	hidden := n.HasError() && node.Fault == nil && !hasErrorBelow(n)
	if node.Fault == nil && (node.Kind == "ERROR" || hidden) {
		node.Fault = &Fault{At: node.At, Reason: unreadable}
	}
}

func hasErrorBelow(n syntax.Node) bool {
	for child := range n.Children() {
		if child.HasError() {
			return true
		}
	}
	return false
}

// containFaults keeps a block's faults to its statements. One that the parser
// cut short takes the next with it, as that may be its body.
func (c *converter) containFaults(n syntax.Node, block *Node) {
	i := 0
	for child := range n.Named() {
		if child.IsMissing() || i+1 >= len(block.Kids) {
			continue
		}
		last := c.tokens[c.owners[max(child.Span().End-1, 0)]].text
		if fault := block.Kids[i].Fault; fault != nil && last != ";" && last != "}" {
			block.Kids[i+1].Fault = fault
		}
		i++
	}
	for _, kid := range block.Kids {
		if kid.Fault != nil {
			block.Fault = nil
		}
	}
}
