package schema

import (
	"cmp"
	"unicode"

	"audit/internal/jsontree"
)

// A Size tells how large a tool's definition is, or several together.
type Size struct {
	// Bytes counts the definition as compact JSON.
	Bytes int
	// Tokens estimates what a model is sent of it: the name, the description and the input schema.
	Tokens int
	// Unknown is set when a part of what a model is sent is unknown, so that both are lower bounds.
	Unknown *jsontree.Unknown
}

// Add returns the size of two things together.
func (s Size) Add(other Size) Size {
	return Size{s.Bytes + other.Bytes, s.Tokens + other.Tokens, cmp.Or(s.Unknown, other.Unknown)}
}

// SizeOf measures a tool's definition.
func SizeOf(definition *jsontree.Node) Size {
	sent := &jsontree.Node{Kind: jsontree.Object}
	encode := func(keys ...string) []byte {
		for _, key := range keys {
			if value := definition.Get(key); value != nil {
				sent.Set(key, value)
			}
		}
		text, _ := sent.MarshalJSON() // it cannot fail
		return text
	}
	size := Size{Tokens: estimateTokens(string(encode("name", "description", "inputSchema"))), Unknown: sent.FirstUnknown()}
	size.Bytes = len(encode("title", "outputSchema", "annotations", "execution", "icons"))
	return size
}

// estimateTokens cuts a text into runs of letters, digits and signs, as
// tokenizers do before they merge, and counts a token for every few characters of each.
func estimateTokens(text string) (tokens int) {
	// Each kind of character is named by how many of them make a token.
	const letter, digit, sign, other, space = 10, 3, 4, 1, 0
	run, length, previous := space, 0, ' '
	for _, r := range text {
		kind := sign
		switch {
		case r == ' ':
			kind = space
		case r > unicode.MaxASCII:
			kind = other
		case unicode.IsLetter(r):
			kind = letter
		case unicode.IsDigit(r):
			kind = digit
		}
		if kind != run || unicode.IsUpper(r) && unicode.IsLower(previous) {
			run, length = kind, 0
		}
		if kind != space && length%kind == 0 {
			tokens++
		}
		length, previous = length+1, r
	}
	return tokens
}
