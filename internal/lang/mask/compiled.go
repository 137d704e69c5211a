package mask

import (
	"strings"
	"unicode/utf8"
)

// plain reads the comments and one-line literals that the languages after C share.
func (s *scanner) plain() {
	if s.text[s.pos] != '/' {
		s.short()
	} else if !s.slash() {
		s.pos++
	}
}

func (s *scanner) c() {
	const maxDelimiterLength = 16
	switch c := s.text[s.pos]; {
	case s.at("//"):
		end := s.find(s.pos, "\n")
		for end < len(s.text) && s.text[end-1] == '\\' {
			end = s.find(end+1, "\n")
		}
		s.comment(end)
	case c == '\'' && !isCPrefix(s.wordBefore(s.pos)):
		s.pos++ // a digit separator
	case c == '"' && s.byteAt(s.pos-1) == 'R' && isCPrefix(s.wordBefore(s.pos-1)):
		head := s.text[s.pos+1 : min(s.pos+maxDelimiterLength+2, len(s.text))]
		if delimiter, _, ok := strings.Cut(head, "("); ok {
			s.verbatim(len(delimiter)+2, ")"+delimiter+`"`)
		} else {
			s.short()
		}
	default:
		s.plain()
	}
}

// isCPrefix reports whether a literal may follow a word with no space between.
func isCPrefix(word string) bool {
	switch word {
	case "", "L", "u", "U", "u8", "case", "return":
		return true
	}
	return false
}

func (s *scanner) csharp() {
	if s.text[s.pos] != '"' {
		s.plain()
		return
	}
	before := s.text[max(s.pos-2, 0):s.pos]
	prefix := before[len(strings.TrimRight(before, "@$")):]
	verbatim := strings.Contains(prefix, "@")
	q := quoting{closer: `"`, escapes: !verbatim, doubles: verbatim, oneLine: !verbatim}
	if s.at(`"""`) && !verbatim {
		q = quoting{closer: s.text[s.pos : s.pos+s.run()]}
	}
	if strings.Count(prefix, "$") == 1 {
		q.hole = "{"
	}
	s.long(q)
}

func (s *scanner) java() {
	if s.at(`"""`) {
		s.long(quoting{closer: `"""`, escapes: true})
	} else {
		s.plain()
	}
}

func (s *scanner) golang() {
	if s.text[s.pos] == '`' {
		s.verbatim(1, "`")
	} else {
		s.plain()
	}
}

func (s *scanner) rust() {
	switch c := s.text[s.pos]; {
	case s.at("/*"):
		s.comment(s.nestedCommentEnd())
	case c == '"':
		before := strings.TrimRight(s.text[:s.pos], "#")
		if word := s.wordBefore(len(before)); word == "r" || word == "br" || word == "cr" {
			s.verbatim(1, `"`+s.text[len(before):s.pos])
		} else {
			s.long(quoting{closer: `"`, escapes: true})
		}
	case c == '\'' && !s.at(`'\`):
		if _, size := utf8.DecodeRuneInString(s.text[s.pos+1:]); s.byteAt(s.pos+1+size) == '\'' {
			s.short()
		} else {
			s.pos++ // a lifetime or a label
		}
	default:
		s.plain()
	}
}

func (s *scanner) nestedCommentEnd() int {
	end := s.pos + 2
	for depth := 1; depth > 0 && end < len(s.text); end++ {
		switch s.text[end:min(end+2, len(s.text))] {
		case "/*":
			depth, end = depth+1, end+1
		case "*/":
			depth, end = depth-1, end+1
		}
	}
	return end
}
