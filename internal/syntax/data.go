//go:build cgo

package syntax

import (
	"slices"
	"strings"
)

// maxDataDepth bounds the scanner's recursion, and how often a byte is scanned again after a failure.
const maxDataDepth = 24

// A dataScanner reads lists and objects of strings, numbers, names and simple
// templates into the very nodes that tree-sitter would give. At anything else it
// gives up. A fuzz test holds it to tree-sitter.
type dataScanner struct {
	text  string
	names *names
	typed bool

	at                  int
	nodes               []flatNode
	hasString, hasGrown bool
}

// literal returns the nodes of the list or object at an offset, or nil. One
// without a string is left alone, since it may as well be a pattern or a type.
func (s *dataScanner) literal(at int) []flatNode {
	s.at, s.nodes, s.hasString = at, s.nodes[:0], false
	if !s.collection(0, 0) || !s.hasString {
		return nil
	}
	// The next literal takes what is left of the block.
	nodes := slices.Clip(s.nodes)
	s.nodes = s.nodes[len(nodes):]
	return nodes
}

// peek passes over space and comments, and returns the next byte, or 0.
func (s *dataScanner) peek() byte {
	for s.at < len(s.text) {
		rest, length := s.text[s.at:], 1
		switch {
		case rest[0] == ' ' || rest[0] == '\n' || rest[0] == '\t':
		case strings.HasPrefix(rest, "//"):
			if length = strings.IndexByte(rest, '\n'); length < 0 || strings.ContainsAny(rest[:length], "\r\u2028\u2029") {
				return 0
			}
		default:
			return rest[0]
		}
		s.at += length
	}
	return 0
}

// open adds a node that starts here, and returns its index.
func (s *dataScanner) open(kind string, parent uint32, flags uint8) uint32 {
	if len(s.nodes) == cap(s.nodes) {
		s.grow()
	}
	s.nodes = append(s.nodes, flatNode{start: uint32(s.at), parent: parent, symbol: s.names.symbols[kind], flags: flags})
	return uint32(len(s.nodes) - 1)
}

// grow makes room for a small literal or, once there have been many nodes, for data up to the end of the text.
func (s *dataScanner) grow() {
	const few, bytesPerNode = 512, 5
	if s.hasGrown {
		s.nodes = slices.Grow(s.nodes, few+(len(s.text)-s.at)/bytesPerNode)
	} else {
		s.nodes, s.hasGrown = slices.Grow(s.nodes, few), true
	}
}

// close ends a node with the last one that was added.
func (s *dataScanner) close(node uint32) {
	s.nodes[node].end, s.nodes[node].after = s.nodes[len(s.nodes)-1].end, uint32(len(s.nodes))
}

// leaf adds a node of the next bytes.
func (s *dataScanner) leaf(kind string, length int, parent uint32, flags uint8) uint32 {
	node := s.open(kind, parent, flags)
	s.at += length
	s.nodes[node].end, s.nodes[node].after = uint32(s.at), node+1
	return node
}

// token adds a piece of punctuation if it comes next.
func (s *dataScanner) token(text string, parent uint32) bool {
	if s.peek() != text[0] || !strings.HasPrefix(s.text[s.at:], text) {
		return false
	}
	s.leaf(text, len(text), parent, 0)
	return true
}

func (s *dataScanner) label(node uint32, field string) {
	s.nodes[node].field = uint8(slices.Index(s.names.fields, field))
}

// wrap puts a new node above the last value, which begins at an index.
func (s *dataScanner) wrap(kind string, node uint32) {
	s.nodes = slices.Insert(s.nodes, int(node), s.nodes[node])
	for i := node + 1; i < uint32(len(s.nodes)); i++ {
		s.nodes[i].parent++
		s.nodes[i].after++
	}
	s.nodes[node].symbol, s.nodes[node+1].parent = s.names.symbols[kind], node
}

func (s *dataScanner) collection(parent uint32, depth int) bool {
	kind, opener, closer := "array", "[", "]"
	if s.peek() == '{' {
		kind, opener, closer = "object", "{", "}"
	}
	node := s.open(kind, parent, flagNamed)
	for more := s.token(opener, node); !s.token(closer, node); more = s.token(",", node) {
		if !more || depth > maxDataDepth || !s.entry(node, kind == "object", depth) {
			return false
		}
	}
	s.close(node)
	return true
}

func (s *dataScanner) entry(parent uint32, keyed bool, depth int) bool {
	switch next := s.peek(); {
	case next == '.':
		spread := s.open("spread_element", parent, flagNamed)
		defer s.close(spread)
		return s.token("...", spread) && s.value(spread, depth)
	case !keyed:
		return s.value(parent, depth)
	}
	pair := s.open("pair", parent, flagNamed)
	if word := s.word(); word != "" {
		s.leaf("property_identifier", len(word), pair, flagNamed)
		if next := s.peek(); (next == ',' || next == '}') && isPlainName(word) {
			s.nodes = s.nodes[:pair+1]
			s.nodes[pair] = flatNode{s.nodes[pair].start, s.nodes[pair].start + uint32(len(word)), parent,
				pair + 1, s.names.symbols["shorthand_property_identifier"], 0, flagNamed}
			return true
		}
	} else if !s.quoted(pair) {
		return false
	}
	if !s.token(":", pair) || !s.value(pair, depth) {
		return false
	}
	s.label(pair+1, "key")
	s.label(pair+3, "value")
	s.close(pair)
	return true
}

func (s *dataScanner) value(parent uint32, depth int) (ok bool) {
	node := uint32(len(s.nodes))
	switch s.peek() {
	case '{', '[':
		ok = s.collection(parent, depth+1)
	case '\'', '"':
		ok = s.quoted(parent)
		s.hasString = true
	case '`':
		ok = s.template(parent)
	case '-':
		s.open("unary_expression", parent, flagNamed)
		if ok = s.token("-", node) && s.number(node); ok {
			s.label(node+1, "operator")
			s.label(node+2, "argument")
			s.close(node)
		}
		return ok
	default:
		ok = s.number(parent) || s.name(parent)
	}
	if ok && s.typed && strings.HasPrefix(s.text[s.nodes[node].end:], " as const") {
		s.wrap("as_expression", node)
		ok = s.token("as", node) && s.token("const", node)
		s.close(node)
	}
	return ok
}
