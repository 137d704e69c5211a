package jsontree

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// MarshalJSON writes what is known of the node, with keys in their written
// order. Unknown items and members are left out.
func (n *Node) MarshalJSON() ([]byte, error) { return n.appendJSON(nil, false), nil }

// String returns compact JSON with sorted keys: equal values give equal text.
func (n *Node) String() string { return string(n.appendJSON(nil, true)) }

func (n *Node) appendJSON(out []byte, sorted bool) []byte {
	switch {
	case n == nil || n.Kind == UnknownKind || n.Kind == Null:
		return append(out, "null"...)
	case n.Kind == String:
		return appendString(out, n.Text)
	case n.Kind == Array:
		out = append(out, '[')
		for _, item := range n.Items {
			if item.Kind != UnknownKind {
				out = item.appendJSON(appendComma(out), sorted)
			}
		}
		return append(out, ']')
	case n.Kind == Object:
		members := n.Members
		if sorted {
			members = slices.SortedFunc(slices.Values(members), func(a, b Member) int { return strings.Compare(a.Key, b.Key) })
		}
		out = append(out, '{')
		for _, member := range members {
			if member.Value.Kind != UnknownKind {
				out = member.Value.appendJSON(append(appendString(appendComma(out), member.Key), ':'), sorted)
			}
		}
		return append(out, '}')
	}
	return append(out, n.Text...)
}

func appendComma(out []byte) []byte {
	if last := out[len(out)-1]; last == '[' || last == '{' {
		return out
	}
	return append(out, ',')
}

func appendString(out []byte, text string) []byte {
	out = append(out, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case unicode.IsControl(r):
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = append(out, string(r)...)
		}
	}
	return append(out, '"')
}
