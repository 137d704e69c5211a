package program

import (
	"strings"

	"audit/internal/lang/cppsource"
	"audit/internal/source"
)

// A token keeps the place where it was written, through any macro.
type token struct {
	kind   cppsource.Kind
	text   string
	at     source.Span
	branch *cppsource.Branch
	// hidden lists the macros that made the token, which it must not expand again.
	hidden *macroList
	// block is set on a token that stands for all between two braces, unread.
	block *cursor
}

type macroList struct {
	name   string
	next   *macroList
	length int
}

func (l *macroList) has(name string) bool {
	for ; l != nil; l = l.next {
		if l.name == name {
			return true
		}
	}
	return false
}

// spelled returns a made-up token at the place of t.
func (t token) spelled(text string) token {
	lexer := cppsource.Lexer{Text: text}
	return token{kind: lexer.Next().Kind, text: text, at: t.at, branch: t.branch}
}

func adjacent(a, b token) bool { return a.at.File == b.at.File && a.at.End == b.at.Start }

func textAt(tokens []token, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i].text
}

func isWordAt(tokens []token, i int) bool {
	return i >= 0 && i < len(tokens) && tokens[i].kind == cppsource.Word
}

// nesting returns how a token changes the depth of brackets.
func nesting(text string) int {
	switch text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// closer returns the index of the bracket that closes the one at open, or else the last index.
func closer(tokens []token, open int) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		if depth += nesting(tokens[i].text); depth <= 0 {
			return i
		}
	}
	return len(tokens) - 1
}

// angleCloser returns the index of the ">" that closes the "<" at open, or else the last index.
func angleCloser(tokens []token, open int) int {
	depth := 0
	for i := open; i < len(tokens); i++ {
		switch tokens[i].text {
		case "(", "[", "{":
			i = closer(tokens, i)
		case "<":
			depth++
		case ">":
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(tokens) - 1
}

// splitList cuts tokens at the commas that lie outside all brackets.
func splitList(tokens []token) [][]token {
	var parts [][]token
	start := 0
	for i := 0; i < len(tokens); i++ {
		switch tokens[i].text {
		case "(", "[", "{":
			i = closer(tokens, i)
		case "<":
			i = angleCloser(tokens, i)
		case ",":
			parts, start = append(parts, tokens[start:i]), i+1
		}
	}
	return append(parts, tokens[start:])
}

// hasWord reports whether text holds a word on its own.
func hasWord(text, word string) bool {
	for offset := 0; word != ""; {
		found := strings.Index(text[offset:], word)
		if found < 0 {
			break
		}
		start := offset + found
		offset = start + len(word)
		if (start == 0 || !cppsource.IsWordByte(text[start-1])) && (offset == len(text) || !cppsource.IsWordByte(text[offset])) {
			return true
		}
	}
	return false
}
