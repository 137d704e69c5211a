package program

import (
	"errors"
	"slices"
	"strings"

	"audit/internal/fault"
	"audit/internal/lang/cppsource"
	"audit/internal/source"
	"audit/internal/syntax"
)

// maxTreeDepth is far above a chain of a thousand calls, and keeps recursion over a tree safe.
const maxTreeDepth = 20_000

func (d *Decl) parse() {
	tokens, err := d.expanded()
	var node *Node
	if err == nil {
		d.code.size = len(tokens)
		node, err = d.parseLeniently(d.prepare(tokens))
	}
	if err != nil {
		if placed, ok := errors.AsType[*fault.Error](err); ok {
			err = placed.Err
		}
		node = &Node{Kind: "ERROR", At: d.At, Fault: &Fault{At: d.At, Reason: err.Error()}}
	}
	d.code.node = node
}

// parseLeniently tries again without a word that may be a macro from outside the
// project, as in `bool STDCALL run()` or `DLLEXPORT void run()`.
func (d *Decl) parseLeniently(tokens []token) (*Node, error) {
	node, err := d.parseTokens(tokens)
	if err != nil || node.Fault == nil || d.Kind != Function {
		return node, err
	}
	name := slices.IndexFunc(tokens, func(t token) bool { return t.at == d.At }) - 2*len(d.Qualifier)
	suspects := []int{name - 1}
	if cppsource.IsMacroName(tokens[0].text) {
		suspects = []int{0, name - 1}
	}
	for _, i := range suspects {
		if name >= 2 && isWordAt(tokens, i) {
			if other, err := d.parseTokens(slices.Delete(slices.Clone(tokens), i, i+1)); err == nil && other.Fault == nil {
				return other, nil
			}
		}
	}
	return node, nil
}

func (d *Decl) parseTokens(tokens []token) (*Node, error) {
	c := converter{tokens: tokens}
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
