package interp

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

func number(text string, at source.Span) Value {
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return value.Integer{Int: n, At: at}
	}
	if f, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64); err == nil && strings.ContainsAny(text, ".eE") {
		return value.Number{Float: f, At: at}
	}
	return value.Unknownf(at, "complex numbers and integers of over 64 bits are not evaluated")
}

func (m *Machine) evalString(n syntax.Node, s *Scope) Value {
	at := m.span(n, s)
	var text Value = value.String{At: at}
	add := func(part Value) { m.At = at; text = m.Binary("+", text, part) }
	if n.Kind() == "concatenated_string" {
		for part := range n.Named() {
			add(m.evalString(part, s))
		}
		return text
	}
	opening := strings.ToLower(n.First().Span().Text())
	isRaw, isFormatted := strings.Contains(opening, "r"), strings.Contains(opening, "f")
	quotes := len(strings.TrimLeft(opening, "rfbut"))
	switch {
	case n.HasError() || len(n.Text()) < len(opening)+quotes:
		return syntaxErrorAt(n.FirstError())
	case strings.ContainsAny(opening, "bt"):
		return value.Unknownf(at, "bytes and template strings are not evaluated")
	case !isFormatted:
		return s.Module.decode(n.Text()[len(opening):len(n.Text())-quotes], isRaw, at)
	}
	for part := range n.Named() {
		switch part.Kind() {
		case "string_content":
			add(s.Module.decode(strings.ReplaceAll(strings.ReplaceAll(part.Text(), "{{", "{"), "}}", "}"), isRaw, at))
		case "interpolation":
			if equals := part.Child("="); equals.Exists() {
				add(m.Str(part.Text()[1 : equals.Next().Span().Start-part.Span().Start]))
			}
			add(m.evalInterpolation(part, s))
		}
	}
	return text
}

func (m *Machine) evalInterpolation(n syntax.Node, s *Scope) Value {
	v, specifier := m.eval(n.Field("expression"), s), n.Field("format_specifier")
	m.At = m.span(n, s)
	switch conversion := n.Field("type_conversion").Text(); {
	case conversion == "!s":
		v = m.ToStr(v)
	case conversion == "!r", n.Child("=").Exists() && !specifier.Exists():
		v = m.Repr(v)
	case conversion != "":
		return m.Unknownf("this conversion is not evaluated")
	}
	spec := strings.TrimPrefix(specifier.Text(), ":")
	for nested := range specifier.Named() {
		text, known := m.ToStr(m.eval(nested.Field("expression"), s)).(value.String)
		if !known {
			return m.Unknownf("this format is not known")
		}
		spec = strings.Replace(spec, nested.Text(), text.Text, 1)
	}
	return m.Format(v, spec)
}

var codingLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A(?:[ \t]*(?:#.*)?\n)?[ \t]*#.*coding[:=][ \t]*([-\w.]+)`)
})

// foreignCoding returns the encoding that a file declares, unless files in it are decoded rightly.
func foreignCoding(text string) string {
	match := codingLine().FindStringSubmatch(text[:min(len(text), 400)])
	if match == nil {
		return ""
	}
	switch strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(match[1])) {
	case "utf8", "utf8sig", "ascii", "usascii", "latin1", "iso88591", "cp1252", "windows1252":
		return ""
	}
	return match[1]
}

// decode gives the value of the text between a literal's quotes.
func (mod *Module) decode(text string, isRaw bool, at source.Span) Value {
	if mod.coding != "" && utf8.RuneCountInString(text) != len(text) {
		return value.Unknownf(at, "the encoding %s is not read; save the file as UTF-8", mod.coding)
	}
	if isRaw || !strings.Contains(text, `\`) {
		return value.String{Text: text, At: at}
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		if out.WriteString(before); !found || after == "" {
			return value.String{Text: out.String(), At: at}
		}
		text = after[1:]
		digits := len(after) - len(strings.TrimLeft(after, "01234567"))
		switch c := after[0]; {
		case c == '\n':
		case strings.IndexByte(`\'"abfnrtv`, c) >= 0:
			out.WriteByte("\\'\"\a\b\f\n\r\t\v"[strings.IndexByte(`\'"abfnrtv`, c)])
		case digits > 0:
			code, _ := strconv.ParseInt(after[:min(digits, 3)], 8, 32)
			out.WriteRune(rune(code))
			text = after[min(digits, 3):]
		case strings.IndexByte("xuUN", c) >= 0:
			r, _, tail, err := strconv.UnquoteChar(`\`+after[:min(len(after), 9)], 0)
			if err != nil {
				return value.Unknownf(at, "an escape in this string is not evaluated")
			}
			out.WriteRune(r)
			text = after[min(len(after), 9)-len(tail):]
		default:
			out.WriteByte('\\')
			text = after
		}
	}
}
