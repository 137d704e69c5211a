package program

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"audit/internal/lang/cppsource"
	"audit/internal/source"
)

// A macro is a #define, or an #undef.
type macro struct {
	name   string
	at     source.Span
	unit   *unit
	branch *cppsource.Branch

	undefines, takesArguments, variadic bool
	params                              []string
	body                                []token
}

// libraryMacros are those of compilers and of Unreal that the evaluator must see through.
const libraryMacros = `
#define __cplusplus 202002L
#define __attribute__(...)
#define __declspec(...)
#define __pragma(...)
#define _Pragma(...)
#define alignas(...)
#define __forceinline
#define NULL nullptr
#define TEXT(text) text
#define TEXTVIEW(text) text
#define UTF8TEXT(text) text
#define _T(text) text
#define INVTEXT(text) FText(text)
#define LOCTEXT(key, text) FText(text)
#define NSLOCTEXT(space, key, text) FText(text)
#define TCHAR_TO_UTF8(text) (text)
#define UTF8_TO_TCHAR(text) (text)
#define TCHAR_TO_ANSI(text) (text)
#define ANSI_TO_TCHAR(text) (text)
#define UE_ARRAY_COUNT(array) std::size(array)
#define WIDETEXT(text) text
#define ANSITEXTVIEW(text) text
#define UTF8TEXTVIEW(text) text
#define LINE_TERMINATOR "\n"
#define INDEX_NONE (-1)
#define NAME_None FName()
#define LIKELY(truth) (truth)
#define UNLIKELY(truth) (truth)
#define ON_SCOPE_EXIT ` + ScopeExit + ` = [&]()
#define PURE_VIRTUAL(...) = 0;
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define Q_OBJECT
`

func givenMacros(defines map[string]string) map[string]*macro {
	var text strings.Builder
	text.WriteString(libraryMacros)
	for _, name := range slices.Sorted(maps.Keys(defines)) {
		if defines[name] == "false" {
			text.WriteString("#undef " + name + "\n")
		} else {
			text.WriteString("#define " + name + " " + strings.ReplaceAll(defines[name], "\n", " ") + "\n")
		}
	}
	given := map[string]*macro{}
	for _, d := range cppsource.Directives(&source.File{Text: text.String()}) {
		m := parseMacro(d)
		for i := range m.body {
			m.body[i].at = source.Span{} // it takes the place of its use
		}
		given[m.name] = m
	}
	return given
}

func tokensOf(d cppsource.Directive, in *cppsource.Branch) []token {
	var tokens []token
	for _, t := range d.Tokens() {
		tokens = append(tokens, token{kind: t.Kind, text: t.Text, at: d.At.File.Span(t.Start, t.End()), branch: in})
	}
	return tokens
}

func parseMacro(d cppsource.Directive) *macro {
	m := &macro{name: d.Subject(), at: d.At, undefines: d.Name == "undef"}
	tokens := tokensOf(d, nil)
	if len(tokens) < 2 {
		return m
	}
	m.body = tokens[1:]
	if m.takesArguments = tokens[1].text == "(" && adjacent(tokens[0], tokens[1]); !m.takesArguments {
		return m
	}
	end := closer(tokens, 1)
	for i, t := range tokens[:end] {
		switch {
		case t.text == "...":
			m.variadic = true
			if tokens[i-1].kind != cppsource.Word {
				m.params = append(m.params, "__VA_ARGS__")
			}
		case t.kind == cppsource.Word && i > 0:
			m.params = append(m.params, t.text)
		}
	}
	m.body = tokens[end+1:]
	return m
}

// substitute returns the body of a macro with its arguments filled in.
func (r *reader) substitute(m *macro, body []token, use token, args [][]token) []token {
	argument := func(t token) ([]token, bool) {
		i := slices.Index(m.params, t.text)
		if i < 0 || i >= len(args) {
			return nil, i >= 0
		}
		return args[i], true
	}
	out := make([]token, 0, len(body))
	pasting, leftEmpty := false, false
	for i := 0; i < len(body) && r.err == nil; i++ {
		t := body[i]
		t.at, t.branch = t.at.Or(use.at), use.branch
		piece, isParam := argument(t)
		switch {
		case t.text == "##":
			pasting = true
			continue
		case t.text == "#" && m.takesArguments && i+1 < len(body):
			i++
			piece, _ = argument(body[i])
			piece = []token{stringify(piece, t)}
			r.spend(len(piece[0].text)/16, use)
		case t.text == "__VA_OPT__" && i+1 < len(body):
			end := closer(body, i+1)
			if rest, _ := argument(token{text: "__VA_ARGS__"}); len(rest) > 0 && end > i+1 {
				piece = r.substitute(m, body[i+2:end], use, args)
			}
			i = end
		case !isParam:
			piece = []token{t}
		case !pasting && textAt(body, i+1) != "##":
			piece = r.expandAll(piece)
		}
		r.spend(len(piece), use)
		wasEmpty := leftEmpty
		leftEmpty = len(piece) == 0 && (wasEmpty || !pasting)
		if last := len(out) - 1; pasting && !wasEmpty && last >= 0 {
			switch {
			case out[last].text != "," && len(piece) > 0:
				out[last], piece = paste(out[last], piece[0], isParam), piece[1:]
				r.spend(len(out[last].text)/16, use)
			case out[last].text == "," && len(piece) == 0:
				out = out[:last]
			}
		}
		out, pasting = append(out, piece...), false
	}
	return out
}

func stringify(tokens []token, hash token) token {
	var text strings.Builder
	for i, t := range tokens {
		if i == 0 {
			hash.at = t.at
		} else if !adjacent(tokens[i-1], t) {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	hash.kind, hash.text = cppsource.String, strconv.Quote(text.String())
	return hash
}

// paste joins two tokens, at the place of the one that came from an argument.
func paste(left, right token, rightIsArgument bool) token {
	lexer := cppsource.Lexer{Text: left.text + right.text}
	left.kind, left.text, left.hidden = lexer.Next().Kind, lexer.Text, nil
	if rightIsArgument {
		left.at = right.at
	}
	return left
}

func (m *macro) names(word string) bool {
	return slices.ContainsFunc(m.body, func(t token) bool { return t.text == word })
}
