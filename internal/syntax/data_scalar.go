//go:build cgo

package syntax

import "strings"

// word returns the ASCII name that comes next, or "".
func (s *dataScanner) word() string {
	end := s.at
	for end < len(s.text) {
		if c := s.text[end]; c|0x20-'a' >= 26 && c != '_' && (c-'0' >= 10 || end == s.at) {
			break
		}
		end++
	}
	return s.text[s.at:end]
}

// isPlainName rules out the words that can begin another kind of expression or member.
func isPlainName(word string) bool {
	switch word {
	case "", "true", "false", "null", "undefined", "this", "super", "new", "import", "function", "class",
		"async", "await", "yield", "typeof", "void", "delete", "abstract", "using":
		return false
	}
	return true
}

// name reads a constant, or a name with its members.
func (s *dataScanner) name(parent uint32) bool {
	s.peek()
	word := s.word()
	if word == "true" || word == "false" || word == "null" {
		s.leaf(word, len(word), parent, flagNamed)
		return true
	}
	if !isPlainName(word) {
		return false
	}
	node := s.leaf("identifier", len(word), parent, flagNamed)
	for members := 0; strings.HasPrefix(s.text[s.at:], "."); members++ {
		s.wrap("member_expression", node)
		s.label(node+1, "object")
		s.token(".", node)
		if word = s.word(); word == "" || members > maxDataDepth {
			return false
		}
		s.label(s.leaf("property_identifier", len(word), node, flagNamed), "property")
		s.close(node)
	}
	return true
}

// number reads plain decimal digits, with a fraction or without.
func (s *dataScanner) number(parent uint32) bool {
	const digits = "0123456789"
	s.peek()
	text := s.text[s.at:]
	rest := strings.TrimLeft(text, digits)
	if whole := len(text) - len(rest); whole == 0 || whole > 1 && text[0] == '0' {
		return false
	}
	if fraction, ok := strings.CutPrefix(rest, "."); ok {
		rest = strings.TrimLeft(fraction, digits)
	}
	s.leaf("number", len(text)-len(rest), parent, flagNamed)
	return true
}

// quoted reads a string whose escapes, if any, are of one character.
func (s *dataScanner) quoted(parent uint32) bool {
	quote := s.peek()
	if quote != '\'' && quote != '"' {
		return false
	}
	for end := s.at + 1; end < len(s.text); end++ {
		switch c := s.text[end]; {
		case c == quote:
			s.leaf("string", end+1-s.at, parent, flagNamed)
			return true
		case c == '\\':
			if end++; end == len(s.text) || strings.IndexByte(`nrt"'\/`, s.text[end]) < 0 {
				return false
			}
		case c < ' ':
			return false
		}
	}
	return false
}

// template reads one without escapes, into which only names are put.
func (s *dataScanner) template(parent uint32) bool {
	node := s.open("template_string", parent, flagNamed)
	s.token("`", node)
	for {
		length := strings.IndexAny(s.text[s.at:], "`$\\")
		if length < 0 {
			return false
		}
		if length > 0 {
			s.leaf("string_fragment", length, node, flagNamed)
		}
		if s.token("`", node) {
			s.close(node)
			return true
		}
		hole := s.open("template_substitution", node, flagNamed)
		if !s.token("${", hole) || !s.name(hole) || !s.token("}", hole) {
			return false
		}
		s.close(hole)
	}
}
