package cpp

import (
	"cmp"
	"strings"
	"unicode"

	"audit/extract/internal/eval/value"
)

// like returns text as the same kind of string as another.
func like(model, text value.Value) value.Value {
	if s, ok := text.(value.String); ok && isFString(model) {
		return fstring{s}
	}
	return text
}

// pieceOf returns a string, or a character as one.
func pieceOf(v value.Value) (value.String, bool) {
	if c, ok := v.(integer); ok && c.isChar {
		return value.String{Text: string(rune(c.n)), At: c.at}, true
	}
	return textOf(v)
}

func (f *frame) concatenate(a, b value.Value, at span) value.Value {
	left, ok := pieceOf(a)
	right, alsoOK := pieceOf(b)
	if !ok || !alsoOK {
		return unknownOf(b, at)
	}
	// In a helper that adds a prefix or a suffix, the longer piece is the more telling place.
	place := left.At
	if len(right.Text) > len(left.Text) {
		place = right.At
	}
	joined := f.newText(len(left.Text)+len(right.Text), place.Or(at), func() string { return left.Text + right.Text })
	return like(a, like(b, joined))
}

// stringMethod models FString, FName, FText and std::string.
func (c *call) stringMethod(v value.Value) value.Value {
	self, _ := textOf(v)
	c.Heap.Budget.Work(len(self.Text) / 64)
	for i := range c.args {
		if arg := c.arg(i); isUnknown(arg) && onlyReads(c.name) {
			return arg
		} else if _, isChoice := arg.(*value.Choice); i > 0 && (isChoice || isUnknown(arg)) && c.name != "Appendf" {
			return nil // it may be a flag
		}
	}
	if changed := c.stringEdit(v, self); changed != nil {
		return like(v, changed)
	}
	if result := cmp.Or(c.stringQuery(v, self.Text), c.stringSearch(v, self.Text)); result != nil {
		return result
	}
	return c.stringUpdate(v, self)
}

func (c *call) stringQuery(v value.Value, text string) value.Value {
	switch c.name {
	case "IsEmpty", "empty":
		return c.bool(text == "")
	case "IsNone":
		return c.bool(text == "" || strings.EqualFold(text, "None"))
	case "Len", "size", "length":
		if isFString(v) {
			return c.int(len([]rune(text)))
		}
		return c.size(len(text))
	case "ToString", "ToView", "GetData", "c_str", "data", "str":
		if len(c.args) == 0 {
			return v
		}
	case "operator[]", "at":
		if i, ok := integerOf(c.arg(0)); ok && (c.self.readOnly || c.self.typ.name == "char*") && i >= 0 && i <= int64(len(text)) && isASCII(text) {
			return integer{n: int64((text + "\x00")[i]), isChar: true, at: c.at}
		}
	case "Reserve", "reserve":
		return void()
	}
	return nil
}

// flag reads an optional bool, or an ESearchCase, which is true if case is ignored.
func (c *call) flag(arg int, byDefault bool) bool {
	if flag, ok := c.arg(arg).(value.Bool); ok {
		return flag.True
	}
	return byDefault
}

func (c *call) stringSearch(v value.Value, text string) value.Value {
	other, ok := pieceOf(c.arg(0))
	if _, hasFlag := c.arg(1).(value.Bool); !ok || len(c.args) > 2 || len(c.args) == 2 && !hasFlag {
		return nil
	}
	part := other.Text
	if c.flag(1, isFString(v) && c.name != "Equals" && c.name != "Compare") {
		text, part = strings.ToLower(text), strings.ToLower(part)
	}
	switch c.name {
	case "Equals":
		return c.bool(text == part)
	case "LexicalLess":
		return c.bool(text < part)
	case "Compare", "compare":
		return c.int(strings.Compare(text, part))
	case "StartsWith", "starts_with":
		return c.bool(strings.HasPrefix(text, part))
	case "EndsWith", "ends_with":
		return c.bool(strings.HasSuffix(text, part))
	case "Contains", "contains":
		return c.bool(strings.Contains(text, part))
	case "Find", "find":
		return c.position(v, text, strings.Index(text, part))
	case "rfind":
		return c.position(v, text, strings.LastIndex(text, part))
	}
	return nil
}

// position returns an offset in bytes as the string's own type counts it.
func (c *call) position(v value.Value, text string, offset int) value.Value {
	if isFString(v) && offset > 0 {
		offset = len([]rune(text[:offset]))
	}
	return c.size(offset)
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(letter rune) bool { return letter > unicode.MaxASCII })
}

// joinPath evaluates FString's operator/.
func (f *frame) joinPath(a, b value.Value, at span) value.Value {
	left, _ := textOf(a)
	right, _ := textOf(b)
	if left.Text != "" && !strings.HasSuffix(left.Text, "/") && !strings.HasSuffix(left.Text, `\`) && !strings.HasPrefix(right.Text, "/") {
		a = f.concatenate(a, value.String{Text: "/", At: at}, at)
	}
	return f.binary("+", a, b, at)
}

// countedText evaluates the constructors that take a count: with a character, or before or after a string.
func (f *frame) countedText(a, b value.Value, at span) value.Value {
	if !isInteger(a) {
		a, b = b, a
	}
	n, ok := integerOf(a)
	piece, isText := pieceOf(b)
	switch {
	case !ok || n < 0:
		return unknownOf(a, at)
	case isText && isInteger(b) && n <= value.MaxBytes:
		return f.newText(int(n), piece.At, func() string { return strings.Repeat(piece.Text, int(n)) })
	case isText && n <= int64(len(piece.Text)) && isASCII(piece.Text[:n]):
		return value.String{Text: piece.Text[:n], At: piece.At}
	}
	return unknownOf(b, at)
}
