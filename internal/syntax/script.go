//go:build cgo

package syntax

import (
	"slices"
	"strings"

	"audit/internal/lang/mask"
	"audit/internal/source"
)

// ParseScript is Parse for JavaScript and TypeScript. It gives the same tree,
// and is several times faster on definitions and suites, which are mostly data.
//
// Each literal of plain data is scanned here, and stands before tree-sitter as
// one digit. So the grammar still decides what the literal's place means.
// If any of them turns out not to be an expression, the file is parsed as it is.
func (l *Language) ParseScript(file *source.File, text string) (*Tree, error) {
	literals := l.plainLiterals(file, text)
	covered := 0
	for _, nodes := range literals {
		covered += int(nodes[0].end - nodes[0].start)
	}
	// In ordinary code there is little to gain, and a second parse to lose.
	if covered == 0 || covered < len(text)/4 {
		return l.Parse(file, text)
	}
	return l.parseAround(file, text, literals)
}

func (l *Language) parseAround(file *source.File, text string, literals [][]flatNode) (*Tree, error) {
	var short strings.Builder
	// ends holds the offset after each literal's digit.
	ends, copied := make([]uint32, len(literals)), uint32(0)
	for i, nodes := range literals {
		short.WriteString(text[copied:nodes[0].start])
		short.WriteByte('1')
		ends[i], copied = uint32(short.Len()), nodes[0].end
	}
	short.WriteString(text[copied:])
	tree, err := l.Parse(&source.File{Path: file.Path, Text: short.String()}, short.String())
	if err != nil || tree.Root().HasError() {
		return l.Parse(file, text)
	}
	inFile := func(offset uint32) uint32 {
		if passed, _ := slices.BinarySearch(ends, offset+1); passed > 0 {
			return literals[passed-1][0].end + offset - ends[passed-1]
		}
		return offset
	}
	for i, node := range tree.nodes {
		tree.nodes[i].start, tree.nodes[i].end = inFile(node.start), inFile(node.end)
	}
	if tree.File, tree.text = file, text; !tree.graft(literals) {
		return l.Parse(file, text)
	}
	return tree, nil
}

// plainLiterals returns the nodes of each outermost literal of plain data, in order.
func (l *Language) plainLiterals(file *source.File, text string) (literals [][]flatNode) {
	s := &dataScanner{text: text, names: l.names(), typed: l != JavaScript}
	hidden := mask.Regions(file)
	for at, previous := 0, byte(0); at < len(text); at++ {
		if len(hidden) > 0 && at >= int(hidden[0].Start) {
			at, hidden = max(at, int(hidden[0].End))-1, hidden[1:]
			continue
		}
		c := text[at]
		if (c == '{' || c == '[') && strings.IndexByte(":,[(=", previous) >= 0 {
			if nodes := s.literal(at); nodes != nil {
				literals, at, c = append(literals, nodes), int(nodes[0].end)-1, '}'
			}
		}
		if c > ' ' {
			previous = c
		}
	}
	return literals
}

// graft puts each literal in the place of its number, and reports whether all had one.
func (t *Tree) graft(literals [][]flatNode) bool {
	count := len(t.nodes)
	for _, nodes := range literals {
		count += len(nodes) - 1
	}
	grafted, moved := make([]flatNode, 0, count), make([]uint32, len(t.nodes)+1)
	for i, node := range t.nodes {
		base := uint32(len(grafted))
		moved[i], grafted = base, append(grafted, node)
		if len(literals) == 0 || node.start != literals[0][0].start || node.end != literals[0][0].end || !isExpressionNumber(Node{t, uint32(i)}) {
			continue
		}
		grafted[base].symbol = literals[0][0].symbol
		for _, part := range literals[0][1:] {
			part.parent, part.after = part.parent+base, part.after+base
			grafted = append(grafted, part)
		}
		literals = literals[1:]
	}
	moved[len(t.nodes)] = uint32(len(grafted))
	for i, node := range t.nodes {
		grafted[moved[i]].parent, grafted[moved[i]].after = moved[node.parent], moved[node.after]
	}
	t.nodes = grafted
	return len(literals) == 0
}

// isExpressionNumber rules out the places where brackets would be a type, a block or a computed key.
func isExpressionNumber(n Node) bool {
	if n.Kind() != "number" {
		return false
	}
	for n.Parent().First() == n && isPostfix(n.Parent().Kind()) {
		n = n.Parent()
	}
	switch n.Parent().Kind() {
	case "array", "arguments", "parenthesized_expression":
		return true
	case "pair", "variable_declarator", "public_field_definition", "field_definition":
		return n.FieldName() == "value"
	case "assignment_expression", "assignment_pattern":
		return n.FieldName() == "right"
	case "ternary_expression":
		return n.FieldName() == "alternative"
	}
	return false
}

func isPostfix(kind string) bool {
	return kind == "as_expression" || kind == "satisfies_expression" || kind == "member_expression" || kind == "call_expression"
}
