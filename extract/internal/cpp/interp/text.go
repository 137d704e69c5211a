package interp

import (
	"strconv"
	"strings"
	"unicode"

	"audit/extract/internal/eval/value"
)

// Printed returns a string or an integer as text.
func (f *Frame) Printed(v value.Value, at span) value.Value {
	return f.MapOptions(f.Load(v), func(v value.Value) value.Value {
		if text, ok := PieceOf(v); ok {
			return text
		}
		// A stream takes a byte for a character.
		if n, ok := v.(value.Integer); ok && StaticType(v).bits > 8 && (n.Int >= 0 || !StaticType(v).unsigned) {
			return value.String{Text: strconv.FormatInt(n.Int, 10), At: n.At}
		}
		return UnknownOf(v, at)
	})
}

// Like returns text as the same kind of string as another.
func Like(model, text value.Value) value.Value {
	if s, ok := text.(value.String); ok && IsFString(model) {
		return FString{s}
	}
	return text
}

// PieceOf returns a string, or a character as one.
func PieceOf(v value.Value) (value.String, bool) {
	if c, ok := v.(value.Integer); ok && StaticType(v).Kind == KindChar {
		return value.String{Text: string(rune(c.Int)), At: c.At}, true
	}
	return TextOf(v)
}

func (f *Frame) concatenate(a, b value.Value, at span) value.Value {
	left, ok := PieceOf(a)
	right, alsoOK := PieceOf(b)
	if !ok || !alsoOK {
		return UnknownOf(b, at)
	}
	// In a helper that adds a prefix or a suffix, the longer piece is the more telling place.
	place := left.At
	if len(right.Text) > len(left.Text) {
		place = right.At
	}
	joined := f.NewText(len(left.Text)+len(right.Text), place.Or(at), func() string { return left.Text + right.Text })
	return Like(a, Like(b, joined))
}

// IsASCII reports whether text has one character for each byte.
func IsASCII(text string) bool {
	return !strings.ContainsFunc(text, func(letter rune) bool { return letter > unicode.MaxASCII })
}

// joinPath evaluates FString's operator/.
func (f *Frame) joinPath(a, b value.Value, at span) value.Value {
	left, _ := TextOf(a)
	right, _ := TextOf(b)
	if left.Text != "" && !strings.HasSuffix(left.Text, "/") && !strings.HasSuffix(left.Text, `\`) && !strings.HasPrefix(right.Text, "/") {
		a = f.concatenate(a, value.String{Text: "/", At: at}, at)
	}
	return f.Binary("+", a, b, at)
}

// countedText evaluates the constructors that take a count: with a character, or before or after a string.
func (f *Frame) countedText(a, b value.Value, at span) value.Value {
	if !IsInteger(a) {
		a, b = b, a
	}
	n, ok := IntegerOf(a)
	piece, isText := PieceOf(b)
	switch {
	case !ok || n < 0:
		return UnknownOf(a, at)
	case isText && IsInteger(b) && n <= value.MaxBytes:
		return f.NewText(int(n), piece.At, func() string { return strings.Repeat(piece.Text, int(n)) })
	case isText && n <= int64(len(piece.Text)) && IsASCII(piece.Text[:n]):
		return value.String{Text: piece.Text[:n], At: piece.At}
	}
	return UnknownOf(b, at)
}
