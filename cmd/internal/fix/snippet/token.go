// Package snippet cuts source into the pieces that a programmer would copy, and writes new ones
// beside them. It knows only tokens and brackets, so it works alike in every language, and within macros.
package snippet

import (
	"sort"
	"strings"

	"audit/internal/lang"
	"audit/internal/lang/mask"
	"audit/internal/source"
)

// A TokenKind tells the tokens apart.
type TokenKind uint8

// The kinds of token. A Group is a pair of brackets with all that is between them.
const (
	Word TokenKind = iota
	String
	Punct
	Group
)

// A Token is a word, a string literal, a punctuation mark or a group.
type Token struct {
	Kind TokenKind
	At   source.Span

	children []*Token
	parent   *Token
	index    int
	// isBlock is set for a group that holds statements rather than a list.
	isBlock bool
	// endsStatement is set when one ends here, if the token stands in a block.
	endsStatement bool
}

// Text returns the token as it is written.
func (t *Token) Text() string {
	if t == nil {
		return ""
	}
	return t.At.Text()
}

// opens reports whether a token is a group with some opening bracket.
func (t *Token) opens(bracket byte) bool {
	return t != nil && t.Kind == Group && t.parent != nil && t.Text()[0] == bracket
}

func (t *Token) is(kind TokenKind) bool { return t != nil && t.Kind == kind }

// child returns a token of a group, or nil.
func (t *Token) child(i int) *Token {
	if i < 0 || i >= len(t.children) {
		return nil
	}
	return t.children[i]
}

var trees = source.Derive(func(file *source.File) (*Token, error) { return tokenize(file), nil })

// tokenAt returns the innermost token at the start of a span, or nil.
func tokenAt(at source.Span) *Token {
	if at.File == nil {
		return nil
	}
	t, _ := trees.Of(at.File)
	for t.Kind == Group && (t.parent == nil || t.At.Start != at.Start) {
		i := sort.Search(len(t.children), func(i int) bool { return t.children[i].At.End > at.Start })
		if i == len(t.children) {
			return nil
		}
		t = t.children[i]
	}
	return t
}

// TokensIn returns the tokens that lie within a span, with each group before its content.
func TokensIn(at source.Span) (all []*Token) {
	if at.File == nil {
		return nil
	}
	var visit func(group *Token)
	visit = func(group *Token) {
		first := sort.Search(len(group.children), func(i int) bool { return group.children[i].At.End > at.Start })
		for _, t := range group.children[first:] {
			if t.At.Start >= at.End {
				break
			}
			if at.Contains(t.At) || t.Kind == String {
				all = append(all, t)
			}
			visit(t)
		}
	}
	root, _ := trees.Of(at.File)
	visit(root)
	return all
}

func tokenize(file *source.File) *Token {
	const maxDepth = 1000
	code, language := mask.Code.Of(file), lang.Of(file.Path)
	root := &Token{Kind: Group, At: file.Span(0, len(code)), isBlock: true}
	group, depth := root, 0
	add := func(kind TokenKind, start, end int) *Token {
		// A prefix, or the quotes of a long string, belong to the literal.
		if last := group.child(len(group.children) - 1); kind == String && last != nil &&
			int(last.At.End) == start && (last.Kind == String || isStringPrefix(last.Text())) {
			last.Kind, last.At.End = String, int32(end)
			return last
		}
		group.children = append(group.children, &Token{Kind: kind, At: file.Span(start, end), parent: group, index: len(group.children)})
		return group.children[len(group.children)-1]
	}
	for i, end := 0, 0; i < len(code); i = end {
		end = i + 1
		switch c := code[i]; {
		case c <= ' ' || c == '\\':
		case c == '#' && language == lang.CPP && strings.TrimSpace(lineBefore(file, i)) == "" && !strings.HasPrefix(strings.TrimLeft(code[end:], " \t"), "define"):
			end = lineEnd(file, i)
		case c == '"' || c == '\'' || c == '`':
			end += strings.IndexByte(code[end:], c) + 1
			add(String, i, end)
		case mask.IsWordByte(c):
			for isNumber := c <= '9' && c >= '0'; end < len(code) && (mask.IsWordByte(code[end]) || isNumber && (code[end] == '.' || code[end] == '\'')); {
				end++
			}
			add(Word, i, end)
		case strings.IndexByte("([{", c) >= 0 && depth < maxDepth:
			group, depth = add(Group, i, len(code)), depth+1
		case strings.IndexByte(")]}", c) >= 0 && group != root:
			group.At.End = int32(end)
			group.isBlock = markStatements(group, language) && c == '}' && language != lang.Python
			group, depth = group.parent, depth-1
		case strings.HasPrefix(code[i:], "->"):
			end++
			fallthrough
		default:
			add(Punct, i, end)
		}
	}
	markStatements(root, language)
	return root
}

func isStringPrefix(word string) bool {
	return len(word) <= 3 && strings.Trim(word, "LuU8RrfFbB") == ""
}

// markStatements marks where statements would end if a group were a block, and reports whether any does.
func markStatements(group *Token, language *lang.Language) (found bool) {
	for i, t := range group.children {
		switch next := group.child(i + 1); {
		case t.Text() == ";":
			t.endsStatement = true
		case !next.is(Word) && !next.opens('{') && next.Text() != "@" || !strings.Contains(t.At.File.Text[t.At.End:next.At.Start], "\n"):
		case language == lang.CPP:
			t.endsStatement = t.opens('{')
		default:
			t.endsStatement = t.Kind != Punct || language == lang.Python && t.Text() == ":"
		}
		found = found || t.endsStatement
	}
	return found
}

// lineBefore returns the text of a line up to an offset.
func lineBefore(file *source.File, offset int) string {
	return file.Text[strings.LastIndexByte(file.Text[:offset], '\n')+1 : offset]
}

func lineEnd(file *source.File, offset int) int {
	line, _, _ := strings.Cut(file.Text[offset:], "\n")
	return offset + len(line)
}

func startsLine(at source.Span) bool {
	return strings.TrimSpace(lineBefore(at.File, int(at.Start))) == ""
}

// Indent returns the white space that begins the line on which a span starts.
func Indent(at source.Span) string {
	line := lineBefore(at.File, int(at.Start))
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
