package cppsource

import "strings"

// A Kind is a class of token.
type Kind uint8

// The kinds of token. A literal includes its prefix and suffix.
const (
	End Kind = iota
	Word
	Number
	String
	Char
	Punct
)

// A Token is a piece of source text.
type Token struct {
	Kind  Kind
	Start int
	Text  string
}

// End returns the offset after the token.
func (t Token) End() int { return t.Start + len(t.Text) }

// A Lexer splits text into tokens, from Pos on. It joins only the punctuation
// that matters to an outline: ">>" and "+=" are two tokens each.
type Lexer struct {
	Text string
	Pos  int
}

// Tokens returns the tokens between two offsets.
func Tokens(text string, start, end int) []Token {
	var tokens []Token
	lexer := Lexer{Text: text[:end], Pos: start}
	for token := lexer.Next(); token.Kind != End; token = lexer.Next() {
		tokens = append(tokens, token)
	}
	return tokens
}

// Next returns the next token, passing over space and comments.
func (l *Lexer) Next() Token {
	text, start := l.Text, skipSpace(l.Text, l.Pos)
	if start >= len(text) {
		l.Pos = len(text)
		return Token{Start: len(text)}
	}
	kind, end := Punct, start+1
	switch c := text[start]; {
	case isDigit(c) || c == '.' && end < len(text) && isDigit(text[end]):
		kind, end = Number, skipNumber(text, start)
	case IsWordByte(c):
		kind, end = Word, skipWord(text, start)
		if end < len(text) && (text[end] == '"' || text[end] == '\'') && isLiteralPrefix(text[start:end]) {
			kind, end = quoted(text, end)
		}
	case c == '"' || c == '\'':
		kind, end = quoted(text, start)
	case strings.HasPrefix(text[start:], "..."):
		end += 2
	case end < len(text):
		switch text[start : end+1] {
		case "::", "->", "##", "==", "!=", "<=", ">=", "&&", "||", "<<":
			end++
		}
	}
	l.Pos = end
	return Token{Kind: kind, Start: start, Text: text[start:end]}
}

// SkipBraces passes over text until depth open braces are closed or the text
// ends. It returns how many are still open.
func (l *Lexer) SkipBraces(depth int) int {
	for depth > 0 {
		if l.Pos = nextMark(l.Text, l.Pos); l.Pos == len(l.Text) {
			break
		}
		switch l.Text[l.Pos] {
		case '{':
			depth++
		case '}':
			depth--
		}
		l.Pos++
	}
	return depth
}

var marks = [256]bool{'#': true, '{': true, '}': true, '(': true, ')': true, '"': true, '\'': true, '/': true}

// nextMark returns the offset of the next of "#{}()" outside comments and literals, or the text's length.
func nextMark(text string, pos int) int {
	for pos < len(text) {
		switch c := text[pos]; {
		case !marks[c]:
			pos++
		case c == '/':
			pos = max(skipComment(text, pos), pos+1)
		case c == '"' || c == '\'':
			pos = skipQuote(text, pos)
		default:
			return pos
		}
	}
	return len(text)
}

// IsWordByte reports whether c may be part of an identifier.
func IsWordByte(c byte) bool {
	return c|0x20-'a' < 26 || isDigit(c) || c == '_' || c == '$' || c >= 0x80
}

// IsMacroName reports whether a word is spelled as macros are: in capitals.
func IsMacroName(word string) bool {
	return len(word) > 2 && !strings.ContainsFunc(word, func(r rune) bool { return r >= 'a' })
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isLiteralPrefix(word string) bool {
	switch strings.TrimSuffix(word, "R") {
	case "", "L", "u", "U", "u8":
		return true
	}
	return false
}

func skipWord(text string, pos int) int {
	for pos < len(text) && IsWordByte(text[pos]) {
		pos++
	}
	return pos
}

func skipNumber(text string, pos int) int {
	for pos++; pos < len(text); pos++ {
		c, before := text[pos], text[pos-1]|0x20
		sign := (c == '+' || c == '-') && (before == 'e' || before == 'p')
		if !sign && !IsWordByte(c) && c != '.' && c != '\'' {
			break
		}
	}
	return pos
}

func skipSpace(text string, pos int) int {
	for pos < len(text) {
		switch c := text[pos]; {
		case c <= ' ', c == '\\' && strings.HasPrefix(text[pos+1:], "\n"):
			pos++
		case c == '/' && skipComment(text, pos) > pos:
			pos = skipComment(text, pos)
		default:
			return pos
		}
	}
	return pos
}

// skipComment returns the end of the comment at pos, or pos. A line comment ends before its newline.
func skipComment(text string, pos int) int {
	switch {
	case strings.HasPrefix(text[pos:], "/*"):
		return after(text, pos+2, "*/")
	case strings.HasPrefix(text[pos:], "//"):
		for {
			length := strings.IndexByte(text[pos:], '\n')
			if length < 0 {
				return len(text)
			}
			if pos += length; text[pos-1] != '\\' {
				return pos
			}
			pos++
		}
	}
	return pos
}

func after(text string, pos int, closer string) int {
	if length := strings.Index(text[pos:], closer); length >= 0 {
		return pos + length + len(closer)
	}
	return len(text)
}

func quoted(text string, quote int) (Kind, int) {
	end := skipQuote(text, quote)
	if text[quote] == '\'' {
		return Char, end
	}
	// Any other word after a string is a macro, as in "%"PRIu64.
	if suffix := text[end:skipWord(text, end)]; suffix == "s" || suffix == "sv" || strings.HasPrefix(suffix, "_") {
		end += len(suffix)
	}
	return String, end
}

// skipQuote returns the end of what a quote begins. An unclosed literal ends with its line.
func skipQuote(text string, quote int) int {
	const maxNumberLength, maxDelimiterLength = 40, 16
	start := quote
	for start > 0 && quote-start < maxNumberLength && IsWordByte(text[start-1]) {
		start--
	}
	prefix := text[start:quote]
	if text[quote] == '\'' && !isLiteralPrefix(prefix) && (isDigit(prefix[0]) || start > 0 && text[start-1] == '\'') {
		return quote + 1 // a digit separator
	}
	if text[quote] == '"' && strings.HasSuffix(prefix, "R") && isLiteralPrefix(prefix) {
		if length := strings.IndexByte(text[quote:min(quote+maxDelimiterLength+2, len(text))], '('); length > 0 {
			return after(text, quote+length, ")"+text[quote+1:quote+length]+`"`)
		}
	}
	for pos := quote + 1; pos < len(text); pos++ {
		switch text[pos] {
		case text[quote]:
			return pos + 1
		case '\n':
			return pos
		case '\\':
			pos++
		}
	}
	return len(text)
}
