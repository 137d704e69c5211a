package interp

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"audit/extract/internal/eval/value"
	"audit/internal/lang/cppsource"
)

func (f *Frame) evalLiteral(n *node) value.Value {
	switch n.Kind {
	case "true", "false":
		return value.Bool{True: n.Kind == "true", At: n.At}
	case "string_literal":
		return f.evalStrings([]*node{n}, n.At)
	case "concatenated_string":
		return f.evalStrings(n.Kids, n.At)
	case "char_literal":
		if text, _, ok := unquote(n.Text, '\''); ok && utf8.RuneCountInString(text) == 1 {
			return NewInteger(int64([]rune(text)[0]), CharType, n.At)
		}
	case "number_literal":
		if whole, ok := cppsource.Integer(n.Text); ok {
			return integerLiteral(whole, n.Text, n.At)
		}
		t, bits := DoubleType, 64
		if strings.HasSuffix(strings.ToLower(n.Text), "f") {
			t, bits = floatType, 32
		}
		if number, err := strconv.ParseFloat(strings.TrimRight(strings.ReplaceAll(n.Text, "'", ""), "fFlL"), bits); err == nil {
			return convertNumber(value.Number{Float: number, At: n.At}, t, n.At)
		}
	default:
		return value.Null{At: n.At}
	}
	return unsupported(n)
}

func (f *Frame) evalStrings(parts []*node, at span) value.Value {
	texts, suffix := make([]string, len(parts)), ""
	for i, part := range parts {
		var ok bool
		if branch := f.inactive(part); branch != nil {
			return Undecided(branch.Group)
		}
		if texts[i], suffix, ok = unquote(part.Text, '"'); !ok || part.Kind != "string_literal" {
			return value.Unknownf(part.At, "%s is not a string literal that can be read", part.Text[:min(len(part.Text), 40)])
		}
	}
	text := value.String{Text: strings.Join(texts, ""), At: at}
	f.Heap.Budget.Work(len(text.Text) / 64)
	if suffix == "" {
		text.Text, _, _ = strings.Cut(text.Text, "\x00")
		return text
	}
	if v := f.library.Literal(&Call{Frame: f, Name: suffix, At: at}, text); v != nil {
		return v
	}
	return value.Unknownf(at, "the suffix %s is not understood", suffix)
}

// unquote returns the content of a literal, and its suffix.
func unquote(literal string, quote byte) (text, suffix string, ok bool) {
	start, end := strings.IndexByte(literal, quote), strings.LastIndexByte(literal, quote)
	if start < 0 || end == start {
		return "", "", false
	}
	text, suffix = literal[start+1:end], literal[end+1:]
	if strings.HasSuffix(literal[:start], "R") {
		delimiter, rest, _ := strings.Cut(text, "(")
		text, ok = strings.CutSuffix(rest, ")"+delimiter)
		return text, suffix, ok
	}
	if !strings.Contains(text, `\`) {
		return text, suffix, true
	}
	var out strings.Builder
	for text != "" {
		plain, rest, escaped := strings.Cut(text, `\`)
		out.WriteString(plain)
		if text = rest; escaped {
			if text, ok = unescape(&out, rest); !ok {
				return "", "", false
			}
		}
	}
	return out.String(), suffix, true
}

// unescape writes the character after a backslash, and returns the text that follows it.
func unescape(out *strings.Builder, text string) (rest string, ok bool) {
	if text == "" {
		return "", false
	}
	if i := strings.IndexByte(`abfnrtve\'"?`, text[0]); i >= 0 {
		out.WriteByte("\a\b\f\n\r\t\v\x1b\\'\"?"[i])
		return text[1:], true
	}
	digits, base, most := "0123456789abcdefABCDEF", 16, 8
	switch text[0] {
	case '\n':
		return text[1:], true
	case 'u':
		most = 4
	case 'x', 'U':
	default:
		digits, base, most, text = "01234567", 8, 3, "o"+text
	}
	length := min(len(text)-1-len(strings.TrimLeft(text[1:], digits)), most)
	code, err := strconv.ParseUint(text[1:1+length], base, 31)
	if code < 256 && text[0]|0x20 != 'u' {
		out.WriteByte(byte(code))
	} else {
		out.WriteRune(rune(code))
	}
	return text[1+length:], err == nil
}
