package mask

import "strings"

func (s *scanner) javascript() {
	switch c := s.text[s.pos]; {
	case c == '`':
		s.long(quoting{closer: "`", escapes: true, hole: "${"})
	case c != '/':
		s.short()
	case s.slash():
	case s.pos >= s.noRegexBefore && s.expectsValue():
		s.regex()
	default:
		s.pos++
	}
}

// expectsValue reports whether a slash at the position begins a regex, rather than divides.
func (s *scanner) expectsValue() bool {
	before := strings.TrimRight(s.text[:s.pos], " \t\n")
	for i := len(s.regions) - 1; i >= 0 && s.regions[i].IsComment && int(s.regions[i].End) >= len(before); i-- {
		before = strings.TrimRight(s.text[:s.regions[i].Start], " \t\n")
	}
	switch last := s.byteAt(len(before) - 1); last {
	case ')':
		return s.closesCondition(before)
	case ']', '"', '\'', '`', '$', '<':
		return false
	case '!':
		// After a value, this is TypeScript's assertion that it is not null.
		earlier := s.byteAt(len(before) - 2)
		return earlier != ')' && earlier != ']' && (!IsWordByte(earlier) || precedesValue(s.wordBefore(len(before)-1)))
	case '+', '-':
		return s.byteAt(len(before)-2) != last
	}
	word := s.wordBefore(len(before))
	return word == "" || precedesValue(word) && s.byteAt(len(before)-len(word)-1) != '.'
}

// closesCondition reports whether text ends with the parentheses of an if, for or while.
func (s *scanner) closesCondition(text string) bool {
	const maxConditionLength = 200
	depth := 0
	for i := len(text) - 1; i >= max(len(text)-maxConditionLength, 0); i-- {
		switch text[i] {
		case ')':
			depth++
		case '(':
			if depth--; depth == 0 {
				word := s.wordBefore(len(strings.TrimRight(text[:i], " ")))
				return word == "if" || word == "for" || word == "while"
			}
		}
	}
	return false
}

func precedesValue(word string) bool {
	switch word {
	case "return", "typeof", "instanceof", "in", "of", "new", "delete", "void", "throw", "case", "do", "else",
		"yield", "await", "default", "from", "import":
		return true
	}
	return false
}

func (s *scanner) regex() {
	s.pos++
	end := s.pos
	for inClass := false; s.byteAt(end) != '\n'; end++ {
		switch c := s.text[end]; {
		case c == '\\':
			end++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			s.literal(s.pos, end)
			s.pos = end + 1
			return
		}
	}
	s.noRegexBefore = end
}
