package suite

import (
	"iter"
	"strings"

	"audit/internal/jsontree"
)

// PlaceholderStart opens a use of a captured value: ${captured:key}.
const PlaceholderStart = "${captured:"

// A Capture keeps a value of a response for the later cases of its suite.
type Capture struct {
	Node *jsontree.Node

	Key string
	// FromField is a dotted path from structuredContent.
	FromField string
	// Where, if set, picks the first matching element of an array: it has `path`, and `equals` or `includes`.
	Where *jsontree.Node
	// SelectField is a dotted path within that element.
	SelectField string
}

func newCapture(node *jsontree.Node) Capture {
	return Capture{
		Node:        node,
		Key:         node.Get("key").Str(),
		FromField:   node.Get("fromField").Str(),
		Where:       node.Get("where"),
		SelectField: node.Get("selectField").Str(),
	}
}

// A Placeholder is one use of a captured value in a string.
type Placeholder struct {
	Key string
	// Start and End are byte offsets in the string.
	Start, End int
}

// Placeholders yields the uses of captured values in text.
func Placeholders(text string) iter.Seq[Placeholder] {
	return func(yield func(Placeholder) bool) {
		for offset := 0; ; {
			before, rest, opened := strings.Cut(text[offset:], PlaceholderStart)
			key, after, closed := strings.Cut(rest, "}")
			if !opened || !closed || !yield(Placeholder{key, offset + len(before), len(text) - len(after)}) {
				return
			}
			offset = len(text) - len(after)
		}
	}
}
