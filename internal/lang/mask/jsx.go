package mask

import "strings"

// jsx reads JavaScript that may hold elements. The text between their tags counts as a literal.
func (s *scanner) jsx() {
	if s.text[s.pos] != '<' {
		s.javascript()
		return
	}
	start, regions := s.pos, len(s.regions)
	if start >= s.noElementBefore && s.expectsValue() {
		if s.element() {
			return
		}
		// It opens type parameters. Not trying again on the same stretch keeps the scan linear.
		s.noElementBefore, s.regions = s.pos, s.regions[:regions]
	}
	s.pos = start + 1
}

// element reads from a "<" to the end of its element, and reports whether it is one.
func (s *scanner) element() bool {
	for depth := 0; s.nesting < maxNesting; {
		isClosing := s.at("</") && !s.at("</*")
		if isClosing && depth == 0 || !s.tag() {
			return false
		}
		if isClosing {
			depth--
		} else if s.text[s.pos-2] != '/' {
			depth++
		}
		if depth == 0 {
			return true
		}
		if !s.children() {
			return false
		}
	}
	return false
}

// tag reads from a "<" past its ">".
func (s *scanner) tag() bool {
	for s.pos++; s.pos < len(s.text); {
		switch c := s.text[s.pos]; {
		case c == '>':
			s.pos++
			return true
		case c == '"' || c == '\'':
			s.verbatim(1, s.text[s.pos:s.pos+1])
		case c == '{':
			s.pos++
			s.interpolation('{', '}')
		case c == '<': // type arguments
			s.pos = s.find(s.pos, ">") + 1
			for s.byteAt(s.pos) == '>' && s.byteAt(s.pos+1) == '>' {
				s.pos++
			}
		case c == '/' && s.slash():
		case IsWordByte(c) || strings.IndexByte(" \t\n/=.:-$", c) >= 0:
			s.pos++
		default:
			return false
		}
	}
	return false
}

// children reads text and expressions up to the next tag. Text cannot hold ">" or "}".
func (s *scanner) children() bool {
	for s.pos < len(s.text) {
		length := strings.IndexAny(s.text[s.pos:], "<>{}")
		if length < 0 {
			s.pos = len(s.text)
			return false
		}
		s.literal(s.pos, s.pos+length)
		if s.pos += length; s.text[s.pos] != '{' {
			return s.text[s.pos] == '<'
		}
		s.pos++
		s.interpolation('{', '}')
	}
	return false
}
