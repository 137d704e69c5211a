package decls

import (
	"slices"
	"strings"

	"audit/internal/lang/cppsource"
	"audit/internal/source"
	"audit/internal/syntax"
)

// A gapFinder decides which syntax errors matter to an Index. Most do not: an
// error inside a body changes nothing as long as the body's braces pair up.
type gapFinder struct {
	file     *source.File
	language *syntax.Language
	// closers gives the end of the brace that closes the one at an offset.
	closers map[int32]int32
}

func newGapFinder(tree *syntax.Tree, language *syntax.Language) gapFinder {
	d := gapFinder{tree.File, language, map[int32]int32{}}
	var open []int32
	tree.Root().Walk(func(node syntax.Node) bool {
		switch kind := node.Kind(); {
		case node.IsMissing():
		case kind == "{" || kind == "${":
			open = append(open, node.Span().Start)
		case kind == "}" && len(open) > 0:
			d.closers[open[len(open)-1]], open = node.Span().End, open[:len(open)-1]
		}
		return tree.Root().HasError()
	})
	return d
}

// aroundBody returns as a gap a declaration that has an error, unless it ends where its braces do.
func (d gapFinder) aroundBody(declaration syntax.Node) []Gap {
	if !declaration.HasError() {
		return nil
	}
	span, body := declaration.Span(), declaration.Field("body")
	if end, paired := d.closers[body.Span().Start]; paired && end == body.Span().End {
		return nil
	} else if paired {
		span.End = max(span.End, end)
	} else if body.First().Kind() == "{" {
		span.End = int32(len(d.file.Text))
	}
	return []Gap{{Error: declaration.FirstError().Span(), Span: span}}
}

// aroundError returns as a gap the lines of an error that may be the head of a declaration, and the block after them.
func (d gapFinder) aroundError(node syntax.Node, inFunction bool) []Gap {
	text, span := d.file.Text, node.Span()
	if inFunction && (d.language == syntax.CPP || !strings.Contains(span.Text(), "{")) {
		return nil
	}
	const maxHeadLength = 1000
	head := text[max(span.Start-maxHeadLength, 0):span.Start]
	if d.language == syntax.Python {
		// Only indentation ends a block, and the parser has lost track of it.
		span.Start -= int32(len(head) - strings.LastIndexByte(head, '\n') - 1)
		span.End += int32(unindented(text[span.End:]))
		return []Gap{{Error: node.Span(), Span: span}}
	}
	span.Start -= int32(len(head) - strings.LastIndexAny(head, ";{}") - 1)
	brace := strings.IndexByte(node.Text(), '{')
	if brace >= 0 {
		brace += int(node.Span().Start)
	} else if next := strings.IndexAny(text[span.End:], ";{}"); next >= 0 && text[int(span.End)+next] == '{' {
		brace = int(span.End) + next
	} else {
		return nil
	}
	span.End = max(span.End, d.closers[int32(brace)], int32(brace))
	return []Gap{{Error: node.Span(), Span: span}}
}

// unindented returns the offset of the next line that begins with a word, or the text's length.
func unindented(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i-1] == '\n' && text[i] > '#' {
			return i
		}
	}
	return len(text)
}

// AddOmitted marks as gaps the branches of an #if that the tree lacks, where they
// may declare something: outside a function, or as another head for one.
func (o *Index) AddOmitted(branches []source.Span) {
	for _, branch := range branches {
		holder := slices.IndexFunc(o.Declarations, func(d Declaration) bool {
			return d.Kind == Function && d.Span.Start <= branch.Start && branch.End <= d.Span.End
		})
		if holder < 0 || o.Declarations[holder].isHeadedBy(branch) {
			o.Gaps = append(o.Gaps, Gap{Error: branch, Span: branch, IsOmitted: true})
		}
	}
}

// isHeadedBy reports whether the declaration begins in the #if that a later branch belongs to.
func (d Declaration) isHeadedBy(branch source.Span) bool {
	depth := 0
	for _, directive := range cppsource.Directives(branch.File) {
		switch {
		case directive.At.Start < d.Span.Start || directive.At.Start >= branch.Start:
		case strings.HasPrefix(directive.Name, "if"):
			depth++
		case directive.Name == "endif":
			depth = max(depth-1, 0)
		}
	}
	return depth == 0
}

// withGaps adds those gaps that the last one does not already cover.
func withGaps(all, more []Gap) []Gap {
	for _, gap := range more {
		if last := len(all) - 1; last < 0 || gap.Span.End > all[last].Span.End {
			all = append(all, gap)
		}
	}
	return all
}

// Errors returns each syntax error of a tree, with the statement that it spoils.
func Errors(tree *syntax.Tree) []Gap {
	var gaps []Gap
	root := tree.Root()
	root.Walk(func(node syntax.Node) bool {
		if node.Kind() != "ERROR" && !node.IsMissing() {
			return node.HasError()
		}
		if last := len(gaps) - 1; last >= 0 && node.Span().End <= gaps[last].Span.End {
			return false
		}
		statement := node
		for statement != root && statement.Parent() != root && !isBlock(statement.Parent()) {
			statement = statement.Parent()
		}
		gaps = append(gaps, Gap{Error: node.Span(), Span: wholeLines(statement.Span())})
		return false
	})
	if len(gaps) == 0 && root.HasError() {
		return []Gap{{Error: root.FirstError().Span(), Span: root.Span()}}
	}
	return gaps
}

func isBlock(node syntax.Node) bool {
	switch node.Kind() {
	case "compound_statement", "statement_block", "block", "class_body", "declaration_list", "field_declaration_list":
		return true
	}
	return false
}

func wholeLines(span source.Span) source.Span {
	f := span.File
	return f.Span(f.Offset(f.Line(int(span.Start)), 1), max(f.Offset(f.Line(int(span.End)), len(f.Text)+1), int(span.End)))
}
