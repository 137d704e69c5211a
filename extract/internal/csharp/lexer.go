package csharp

import (
	"strconv"
	"strings"

	"audit/extract/internal/walk"
	"audit/internal/lang/cppsource"
	"audit/internal/source"
)

// maxInterpolation bounds how deep strings nest in one another.
const maxInterpolation = 100

// A lexer turns a file into the walk's tokens. An interpolated string becomes a sum in parentheses.
type lexer struct {
	file    *source.File
	text    string
	pos     int
	tokens  []walk.Token
	nesting int
	conditions
}

func tokenize(file *source.File, defines map[string]string) []walk.Token {
	const bytesPerToken = 8
	l := &lexer{file: file, text: file.Text, tokens: make([]walk.Token, 0, len(file.Text)/bytesPerToken)}
	l.defines = defines
	for l.skipSpace() {
		switch {
		case l.text[l.pos] == '#':
			l.directive()
		case l.isSkipping():
			l.pos = l.lineEnd()
		default:
			l.token()
		}
	}
	return l.tokens
}

func (l *lexer) lineEnd() int { return l.indexFrom(l.pos, "\n") }

// indexFrom returns where some text is next found, or the end of the file.
func (l *lexer) indexFrom(pos int, text string) int {
	if length := strings.Index(l.text[min(pos, len(l.text)):], text); length >= 0 {
		return pos + length
	}
	return len(l.text)
}

func (l *lexer) has(prefix string) bool { return strings.HasPrefix(l.text[l.pos:], prefix) }

// skipSpace passes over space and comments, and reports whether any text is left.
func (l *lexer) skipSpace() bool {
	for l.pos < len(l.text) {
		switch {
		case l.text[l.pos] <= ' ':
			l.pos++
		case l.has("//"):
			l.pos = l.lineEnd()
		case l.has("/*") && !l.isSkipping():
			l.pos = min(l.indexFrom(l.pos+2, "*/")+2, len(l.text))
		default:
			return true
		}
	}
	return false
}

func (l *lexer) emit(kind cppsource.Kind, text string, start int) {
	l.tokens = append(l.tokens, walk.Token{Kind: kind, Text: text, At: l.file.Span(start, l.pos), Branch: l.branch})
	if kind == cppsource.Punct && len(text) == 1 {
		l.depth += strings.Count("([{", text) - strings.Count(")]}", text)
	}
}

func (l *lexer) token() {
	start, c := l.pos, l.text[l.pos]
	rest := strings.TrimLeft(l.text[start:min(start+8, len(l.text))], "$@")
	kind := cppsource.Punct
	switch {
	case strings.HasPrefix(rest, `"`):
		l.string()
		return
	case c == '\'':
		kind = cppsource.Char
		for l.pos++; l.pos < len(l.text) && l.text[l.pos] != '\'' && l.text[l.pos] != '\n'; l.pos++ {
			if l.text[l.pos] == '\\' {
				l.pos++
			}
		}
		l.pos = min(l.pos+1, len(l.text))
	case isDigit(l.text, start) || c == '.' && isDigit(l.text, start+1):
		kind = cppsource.Number
		for l.pos++; l.pos < len(l.text) && (cppsource.IsWordByte(l.text[l.pos]) || l.text[l.pos] == '.' && isDigit(l.text, l.pos+1)); {
			l.pos++
		}
	case cppsource.IsWordByte(c) || c == '@':
		kind = cppsource.Word
		for l.pos++; l.pos < len(l.text) && cppsource.IsWordByte(l.text[l.pos]); {
			l.pos++
		}
	default:
		switch l.pos++; l.text[start:min(start+2, len(l.text))] {
		case "::", "->", "==", "!=", "<=", ">=", "&&", "||", "<<", "??", "=>", "..":
			l.pos++
		case "?.":
			if !isDigit(l.text, start+2) {
				l.pos++
			}
		}
	}
	l.emit(kind, l.text[start:l.pos], start)
}

func isDigit(text string, i int) bool { return i < len(text) && text[i]-'0' < 10 }

// string reads a regular, verbatim or raw string, any of which may be interpolated.
func (l *lexer) string() {
	start := l.pos
	l.pos = l.indexFrom(start, `"`)
	prefix, closer := l.text[start:l.pos], `"`
	braces, isVerbatim := strings.Count(prefix, "$"), strings.Contains(prefix, "@")
	if !isVerbatim && l.has(`"""`) {
		closer = l.text[l.pos : len(l.text)-len(strings.TrimLeft(l.text[l.pos:], `"`))]
	}
	isRaw := len(closer) > 1
	if l.pos += len(closer); braces > 0 {
		l.emit(cppsource.Punct, "(", start)
	}
	var content strings.Builder
	for l.pos < len(l.text) && (isRaw || isVerbatim || l.text[l.pos] != '\n') {
		switch {
		case isVerbatim && l.has(`""`), braces > 0 && !isRaw && (l.has("{{") || l.has("}}")):
			content.WriteByte(l.text[l.pos])
			l.pos += 2
		case l.has(closer):
			l.pos += len(closer)
			l.endString(content.String(), start, braces > 0)
			return
		case braces > 0 && l.has(strings.Repeat("{", braces)) && l.nesting < maxInterpolation:
			l.emit(cppsource.String, strconv.Quote(content.String()), start)
			content.Reset()
			l.pos += braces
			l.hole(braces)
			start = l.pos
		case l.text[l.pos] == '\\' && !isRaw && !isVerbatim:
			r, _, tail, err := strconv.UnquoteChar(l.text[l.pos:], '"')
			if err != nil {
				tail = l.text[min(l.pos+2, len(l.text)):]
			}
			content.WriteRune(r)
			l.pos = len(l.text) - len(tail)
		default:
			content.WriteByte(l.text[l.pos])
			l.pos++
		}
	}
	l.endString(content.String(), start, braces > 0)
}

func (l *lexer) endString(content string, start int, isInterpolated bool) {
	if l.emit(cppsource.String, strconv.Quote(content), start); isInterpolated {
		l.emit(cppsource.Punct, ")", l.pos)
	}
}

// hole reads an expression within a string, and passes over its alignment and format.
func (l *lexer) hole(braces int) {
	l.nesting++
	l.emit(cppsource.Punct, "+", l.pos)
	l.emit(cppsource.Punct, "(", l.pos)
	for depth := l.depth; l.skipSpace() && (l.depth > depth || !l.has("}") && !l.has(":") && !l.has(",")); {
		l.token()
	}
	l.pos = min(l.indexFrom(l.pos, "}")+braces, len(l.text))
	l.emit(cppsource.Punct, ")", l.pos)
	l.emit(cppsource.Punct, "+", l.pos)
	l.nesting--
}
