package interp

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"audit/extract/internal/eval/value"
	"audit/internal/source"
	"audit/internal/syntax"
)

// A RegExp is a regular expression, as it was written.
type RegExp struct {
	At            source.Span
	Source, Flags string
}

// Span implements Value.
func (r *RegExp) Span() source.Span { return r.At }

func stringOf(n syntax.Node) value.String {
	text := n.Span().Text()
	if len(text) < 2 {
		return value.String{At: n.Span()}
	}
	return value.String{Text: unescape(text[1 : len(text)-1]), At: n.Span()}
}

func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out []byte
	for {
		before, after, found := strings.Cut(text, `\`)
		if out = append(out, before...); !found || after == "" {
			return string(out)
		}
		char, size := escaped(after)
		text = after[size:]
		if low, ok := strings.CutPrefix(text, `\`); ok && low != "" && utf16.IsSurrogate(char) {
			second, size := escaped(low)
			if pair := utf16.DecodeRune(char, second); pair != utf8.RuneError {
				char, text = pair, low[size:]
			}
		}
		if char >= 0 {
			out = utf8.AppendRune(out, char)
		}
	}
}

// escaped reads what follows a backslash. A line continuation gives -1.
func escaped(text string) (char rune, size int) {
	if i := strings.IndexByte("ntrbfv0", text[0]); i >= 0 {
		return rune("\n\t\r\b\f\v\x00"[i]), 1
	}
	var digits string
	switch {
	case text[0] == '\n':
		return -1, 1
	case strings.HasPrefix(text, "u{"):
		digits, _, _ = strings.Cut(text[2:min(len(text), 12)], "}")
		size = min(len(digits)+3, len(text))
	case text[0] == 'u' && len(text) >= 5:
		digits, size = text[1:5], 5
	case text[0] == 'x' && len(text) >= 3:
		digits, size = text[1:3], 3
	}
	if code, err := strconv.ParseUint(digits, 16, 31); err == nil {
		return rune(code), size
	}
	return utf8.DecodeRuneInString(text)
}

func numberOf(n syntax.Node) Value {
	text := strings.ReplaceAll(n.Text(), "_", "")
	if strings.HasSuffix(text, "n") {
		return value.Unknownf(n.Span(), "big integers are not evaluated")
	}
	return value.Number{Float: parseNumber(text), At: n.Span()}
}

// templateParts yields each raw text of a template, and the expression after it. The last has none.
func templateParts(n syntax.Node) iter.Seq2[string, syntax.Node] {
	return func(yield func(string, syntax.Node) bool) {
		span := n.Span()
		start := span.Start + 1
		for part := range n.Named() {
			if part.Kind() != "template_substitution" {
				continue
			}
			if !yield(span.File.Text[start:part.Span().Start], part.FirstNamed()) {
				return
			}
			start = part.Span().End
		}
		yield(span.File.Text[start:max(start, span.End-1)], syntax.Node{})
	}
}

func (m *Machine) evalTemplate(n syntax.Node, s *scope) (result Value) {
	at := n.Span()
	for text, hole := range templateParts(n) {
		if result == nil {
			result = value.Box(m.Heap, value.String{Text: unescape(text), At: at})
		} else if text != "" {
			result = m.Binary("+", result, value.String{Text: unescape(text)}, at)
		}
		if hole.Exists() {
			result = m.Binary("+", result, m.ToString(m.eval(hole, s), at), at)
		}
	}
	return result
}

// templateArguments returns what a tag function is called with.
func (m *Machine) templateArguments(n syntax.Node, s *scope) []Value {
	var cooked, raw []Value
	for text := range templateParts(n) {
		cooked, raw = append(cooked, value.String{Text: unescape(text), At: n.Span()}), append(raw, value.String{Text: text, At: n.Span()})
	}
	list := m.Heap.NewArray(n.Span(), cooked...)
	extras := m.Heap.NewObject(n.Span())
	extras.Set(m.Heap, value.String{Text: "raw"}, m.Heap.NewArray(n.Span(), raw...))
	list.Tag = extras
	args := []Value{list}
	for _, hole := range templateParts(n) {
		if hole.Exists() {
			args = append(args, m.eval(hole, s))
		}
	}
	return args
}

func (m *Machine) evalArray(n syntax.Node, s *scope) Value {
	if broken := syntaxError(n); broken != nil {
		return m.skip(n, s, broken)
	}
	items := make([]value.Item, 0, n.NamedCount())
	var rest *value.Unknown
	previous := ""
	for part := range n.Children() {
		switch kind := part.Kind(); {
		case kind == "spread_element":
			more, open := m.Items(m.eval(part.FirstNamed(), s), part.Span())
			if !m.Heap.Budget.Allocate(len(more) * 8) {
				return m.Heap.Budget.Step(part.Span())
			}
			if items = append(items, more...); rest == nil {
				rest = open
			}
		case part.IsNamed():
			items = append(items, value.Item{Value: m.eval(part, s)})
		case kind == "," && (previous == "," || previous == "["):
			items = append(items, value.Item{Value: value.Unknownf(part.Span(), "this comma leaves a hole in the list; remove it")})
		}
		previous = part.Kind()
	}
	return m.NewList(n.Span(), items, rest)
}

// NewList returns an array that takes over items, and may have more if rest is not nil.
func (m *Machine) NewList(at source.Span, items []value.Item, rest *value.Unknown) *value.Array {
	array := m.Heap.NewArray(at)
	if array.Replace(m.Heap, items); rest != nil {
		array.Open(m.Heap, rest)
	}
	return array
}
