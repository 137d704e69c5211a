package snippet

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"audit/internal/jsontree"
	"audit/internal/lang"
	"audit/internal/source"
)

// Content returns what stands between a string token's quotes, or a word itself.
func (t *Token) Content() string {
	text := t.Text()
	if i := strings.IndexAny(text, "\"'`"); t.Kind == String {
		return strings.Trim(text[i:], text[i:i+1])
	}
	return text
}

// Quote spells text as a literal like a string token, with its quotes and its kind of character.
func Quote(text string, like *Token) string {
	language, written := lang.Of(like.At.File.Path), like.Text()
	i := strings.IndexAny(written, "\"'`")
	prefix, quote := "", '"'
	switch {
	case language == lang.CPP && i >= 0:
		prefix = strings.TrimSuffix(written[:i], "R")
	case i >= 0 && written[i] != '"' && (!strings.Contains(text, "'") || strings.Contains(text, `"`)):
		quote = '\''
	}
	literal := []rune(prefix + string(quote))
	for _, r := range text {
		switch short := strings.IndexRune("\n\r\t", r); {
		case r == quote || r == '\\', r == '?' && language == lang.CPP && literal[len(literal)-1] == '?': // a trigraph
			literal = append(literal, '\\', r)
		case short >= 0:
			literal = append(literal, '\\', rune("nrt"[short]))
		case !unicode.IsPrint(r):
			literal = append(literal, []rune(Escape(r, language))...)
		default:
			literal = append(literal, r)
		}
	}
	return string(append(literal, quote))
}

// Escape spells a character in ASCII, for a string literal.
func Escape(r rune, language *lang.Language) string {
	switch {
	case r < 0xA0 && language == lang.CPP: // a hexadecimal escape would swallow the digits after it
		return fmt.Sprintf(`\%03o`, r)
	case r <= 0xFFFF:
		return fmt.Sprintf(`\u%04X`, r)
	case language == lang.CPP || language == lang.Python:
		return fmt.Sprintf(`\U%08X`, r)
	}
	return fmt.Sprintf(`\u{%X}`, r)
}

// spelling returns how a scalar other than a string is written, or "".
func spelling(value *jsontree.Node, language *lang.Language) string {
	switch {
	case value.Kind > jsontree.Number:
		return ""
	case language == lang.Python && value.Kind != jsontree.Number:
		return map[string]string{"true": "True", "false": "False", "null": "None"}[value.Text]
	case language == lang.CPP && value.Kind == jsontree.Null:
		return "nullptr"
	}
	return value.Text
}

// SetDefault returns the edit that gives a Python parameter or field another default, if its own is one word, string, list or dict.
func SetDefault(parameter Unit, value *jsontree.Node) (Edit, bool) {
	tokens := parameter.Tokens()
	t := tokens[len(tokens)-1]
	if lang.Of(t.At.File.Path) != lang.Python || len(tokens) < 3 || tokens[len(tokens)-2].Text() != "=" {
		return Edit{}, false
	}
	var spell func(node *jsontree.Node) string
	spell = func(node *jsontree.Node) string {
		var parts []string
		for _, item := range node.Items {
			parts = append(parts, spell(item))
		}
		for _, member := range node.Members {
			parts = append(parts, Quote(member.Key, preferredQuote(t))+": "+spell(member.Value))
		}
		switch node.Kind {
		case jsontree.Array:
			return "[" + strings.Join(parts, ", ") + "]"
		case jsontree.Object:
			return "{" + strings.Join(parts, ", ") + "}"
		case jsontree.String:
			return Quote(node.Text, preferredQuote(t))
		}
		return spelling(node, lang.Python)
	}
	return Edit{At: t.At, Text: spell(value)}, true
}

// preferredQuote returns the first quote in a token's file. That is often an import's, and shows which kind it prefers.
func preferredQuote(t *Token) *Token {
	if i := strings.IndexAny(t.At.File.Text, `"'`); i >= 0 {
		return &Token{Kind: String, At: t.At.File.Span(i, i+1)}
	}
	return t
}

// Literal returns where a value is written out within a unit, and its first token. That is nil if the value is computed.
func Literal(value *jsontree.Node, within Unit) (source.Span, *Token) {
	if !within.Contains(value.At) {
		return source.Span{}, nil
	}
	tokens := TokensIn(value.At)
	if value.Kind == jsontree.String {
		if i := slices.IndexFunc(tokens, func(t *Token) bool { return t.Kind == String && t.Content() == value.Text }); i >= 0 {
			return tokens[i].At, tokens[i]
		}
		// With escapes, or in several pieces.
		pieces := slices.DeleteFunc(slices.Clone(tokens), func(t *Token) bool { return t.Kind != String })
		if len(pieces) == 0 || len(pieces) == 1 && !strings.ContainsAny(pieces[0].Text(), "\\\n(") {
			return source.Span{}, nil
		}
		at := pieces[0].At
		at.End = pieces[len(pieces)-1].At.End
		return at, pieces[0]
	}
	text := spelling(value, lang.Of(value.At.File.Path))
	for _, t := range tokens {
		at := t.At
		if t.parent.child(t.index-1).Text() == "-" {
			at.Start--
		}
		if t.Kind == Word && strings.TrimSuffix(at.Text(), ".0") == text {
			return at, t
		}
	}
	return source.Span{}, nil
}

// Respell returns the edit that writes another scalar where one is written out within a unit.
func Respell(old, value *jsontree.Node, within Unit) (Edit, bool) {
	at, token := Literal(old, within)
	if token == nil {
		return Edit{}, false
	}
	if value.Kind == jsontree.String {
		return Edit{At: at, Text: Quote(value.Text, token)}, old.Kind == jsontree.String || lang.Of(at.File.Path) != lang.CPP
	}
	text := spelling(value, lang.Of(at.File.Path))
	return Edit{At: at, Text: text}, text != "" && (old.Kind != jsontree.String || lang.Of(at.File.Path) != lang.CPP)
}

const pythonKeywords = "False None True and as assert async await break class continue def del elif else except finally for from " +
	"global if import in is lambda nonlocal not or pass raise return try while with yield"

// Rename returns the edit that writes another name where a token names something.
func Rename(t *Token, name string) (Edit, bool) {
	language := lang.Of(t.At.File.Path)
	isScriptKey := lang.IsScript(t.At.File.Path) && t.parent.child(t.index+1).Text() == ":"
	switch {
	case isScriptKey && name == "__proto__":
		return Edit{At: t.At, Text: "[" + Quote(name, t) + "]"}, true
	case t.Kind == Word && IsIdentifier(name) && (language != lang.Python || !slices.Contains(strings.Fields(pythonKeywords), name)):
		return Edit{At: t.At, Text: name}, true
	case t.Kind == String:
		return Edit{At: t.At, Text: Quote(name, t)}, true
	}
	return Edit{At: t.At, Text: Quote(name, preferredQuote(t))}, isScriptKey
}

// IsIdentifier reports whether a name can stand without quotes in every language.
func IsIdentifier(name string) bool {
	return name != "" && !unicode.IsDigit(rune(name[0])) && !strings.ContainsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// cases returns a name as it is, and as Pascal, camel, screaming snake and snake case have it.
func cases(name string) []string {
	var words []string
	previous := '_'
	for _, r := range name {
		switch {
		case r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r):
			r = '_'
		case previous == '_' || unicode.IsUpper(r) && !unicode.IsUpper(previous):
			words = append(words, string(unicode.ToLower(r)))
		default:
			words[len(words)-1] += string(unicode.ToLower(r))
		}
		previous = r
	}
	if len(words) == 0 {
		words = []string{"x"}
	}
	pascal, snake := "", strings.Join(words, "_")
	for _, word := range words {
		pascal += strings.ToUpper(word[:1]) + word[1:]
	}
	return []string{pascal, words[0] + pascal[len(words[0]):], strings.ToUpper(snake), snake}
}

// Derive returns the identifier that is to a name what another is to an old name, as GainProp and PanProp.
// It reports false if the identifier does not hold the old name; the result then ends in the new one.
func Derive(identifier, old, name string) (string, bool) {
	olds, news := cases(old), cases(name)
	if strings.Contains(identifier, "_") || identifier == old && strings.Contains(name, "_") {
		slices.Reverse(olds)
		slices.Reverse(news)
	}
	for i := range olds {
		if strings.Contains(identifier, olds[i]) {
			return strings.Replace(identifier, olds[i], news[i], 1), true
		}
	}
	return identifier + cases(name)[0], false
}
