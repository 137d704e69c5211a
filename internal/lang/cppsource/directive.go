package cppsource

import (
	"strings"

	"audit/internal/source"
)

// A Directive is a preprocessor line, with its continuation lines.
type Directive struct {
	// Name is "include", "define", "if" and so on.
	Name string
	// At covers the whole directive, and Args what follows its name.
	At, Args source.Span
	// Depth is the number of braces and parentheses that are open before it.
	Depth int
}

// Tokens returns what follows the directive's name.
func (d Directive) Tokens() []Token {
	return Tokens(d.Args.File.Text, int(d.Args.Start), int(d.Args.End))
}

// Subject returns the first token after the directive's name: the macro of a #define, say.
func (d Directive) Subject() string {
	lexer := Lexer{Text: d.Args.Text()}
	return lexer.Next().Text
}

// Include returns the file that an #include names, and whether it is in quotes rather than angle brackets.
func (d Directive) Include() (name string, quoted bool) {
	args := d.Args.Text()
	args = args[skipSpace(args, 0):]
	if d.Name != "include" || args == "" || args[0] != '"' && args[0] != '<' {
		return "", false
	}
	return args[1 : 1+max(strings.IndexAny(args[1:], `">`), 0)], args[0] == '"'
}

var directives = source.Derive(func(file *source.File) ([]Directive, error) {
	var found []Directive
	text, depth := file.Text, 0
	for pos := nextMark(text, 0); pos < len(text); pos = nextMark(text, pos) {
		switch text[pos] {
		case '{', '(':
			depth++
		case '}', ')':
			depth--
		default:
			if startsLine(text, pos) {
				end := directiveEnd(text, pos)
				name := skipSpace(text[:end], pos+1)
				args := skipWord(text[:end], name)
				found = append(found, Directive{Name: text[name:args], At: file.Span(pos, end), Args: file.Span(args, end), Depth: depth})
				pos = end
				continue
			}
		}
		pos++
	}
	return found, nil
})

// Directives returns a file's directives, in dead code too, but not those in comments and literals.
func Directives(file *source.File) []Directive {
	found, _ := directives.Of(file)
	return found
}

func startsLine(text string, pos int) bool {
	before := strings.TrimRight(text[:pos], " \t\f\v")
	return before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "*/")
}

func directiveEnd(text string, pos int) int {
	for pos < len(text) && text[pos] != '\n' {
		switch text[pos] {
		case '\\':
			pos += 2
		case '/':
			pos = max(skipComment(text, pos), pos+1)
		case '"', '\'':
			pos = skipQuote(text, pos)
		default:
			pos++
		}
	}
	return min(pos, len(text))
}
