package mask

import "strings"

func (s *scanner) python() {
	if s.text[s.pos] == '#' {
		if s.nesting > 0 {
			s.pos++ // a format, as in f"{n:#x}"
		} else {
			s.comment(s.find(s.pos, "\n"))
		}
		return
	}
	q := quoting{closer: s.text[s.pos : s.pos+1], escapes: true, oneLine: true}
	if s.at(`"""`) || s.at("'''") {
		q = quoting{closer: s.text[s.pos : s.pos+3], escapes: true}
	}
	switch strings.ToLower(s.wordBefore(s.pos)) {
	case "f", "fr", "rf", "t", "tr", "rt":
		q.hole = "{"
	}
	s.long(q)
}

func (s *scanner) shell() {
	switch c := s.text[s.pos]; {
	case c == '#' && strings.IndexByte(" \t\n;&|(", s.byteAt(s.pos-1)) >= 0:
		s.comment(s.find(s.pos, "\n"))
	case c == '"':
		s.long(quoting{closer: `"`, escapes: true, hole: "$("})
	case c == '\'':
		s.long(quoting{closer: "'", escapes: s.byteAt(s.pos-1) == '$'})
	case c == '<':
		length := s.run()
		if s.pos += length; length == 2 {
			s.heredocWord()
		}
	case c == '\n':
		s.pos++
		for _, h := range s.heredocs {
			s.heredocBody(h)
		}
		s.heredocs = s.heredocs[:0]
	default:
		s.pos++
	}
}

type heredoc struct {
	word     string
	indented bool
}

func (s *scanner) heredocWord() {
	const lookBack = 80
	// In arithmetic, << shifts.
	if before := s.text[max(s.pos-lookBack, 0):s.pos]; strings.LastIndex(before, "((") > strings.LastIndexAny(before, ")\n") {
		return
	}
	rest, indented := strings.CutPrefix(s.text[s.pos:], "-")
	rest = strings.TrimLeft(rest, " \t")
	length := strings.IndexAny(rest, " \t\n;&|<>()")
	if length <= 0 {
		return
	}
	s.heredocs = append(s.heredocs, heredoc{strings.Trim(rest[:length], `'"\`), indented})
	s.pos = len(s.text) - len(rest) + length
}

func (s *scanner) heredocBody(h heredoc) {
	start := s.pos
	for s.pos < len(s.text) {
		lineStart, lineEnd := s.pos, s.find(s.pos, "\n")
		s.pos = lineEnd + 1
		if line := s.text[lineStart:lineEnd]; line == h.word || h.indented && strings.TrimLeft(line, "\t") == h.word {
			s.literal(start, lineStart)
			return
		}
	}
	s.literal(start, len(s.text))
}

func (s *scanner) yaml() {
	switch c := s.text[s.pos]; {
	case c == '#' && s.byteAt(s.pos-1) <= ' ':
		s.comment(s.find(s.pos, "\n"))
	case c == '#' || !s.startsScalar():
		s.pos++
	case c == '"' || c == '\'':
		q := quoting{closer: string(c), escapes: c == '"', doubles: c == '\''}
		// After a comma this may as well be prose, which must not hide later lines.
		q.oneLine = strings.HasSuffix(strings.TrimRight(s.text[:s.pos], " "), ",")
		s.long(q)
	default:
		s.blockScalar()
	}
}

// startsScalar reports whether a value may begin at the position.
func (s *scanner) startsScalar() bool {
	const maxAnchorLength = 80
	before := strings.TrimRight(s.text[:s.pos], " \t")
	spaced := len(before) < s.pos
	switch s.byteAt(len(before) - 1) {
	case '\n', '[', '{', ',':
		return true
	case ':':
		return spaced || s.byteAt(len(before)-2) == '"'
	case '-', '?':
		earlier := s.byteAt(len(strings.TrimRight(before[:len(before)-1], " ")) - 1)
		return spaced && (earlier == '\n' || earlier == '-')
	}
	word := before[max(len(before)-maxAnchorLength, 0):]
	word = word[strings.LastIndexAny(word, " \n")+1:]
	return spaced && len(word) > 1 && (word[0] == '&' || word[0] == '!')
}

func (s *scanner) blockScalar() {
	header := s.pos
	rest := strings.TrimLeft(strings.TrimLeft(s.text[s.pos+1:], "+-0123456789"), " \t")
	s.pos = len(s.text) - len(rest)
	if s.at("#") {
		s.comment(s.find(s.pos, "\n"))
	}
	if !s.at("\n") {
		return
	}
	line := s.text[strings.LastIndexByte(s.text[:header], '\n')+1 : header]
	// The body lies deeper than its key, or than its dash when it has no key.
	indent := len(line) - len(strings.TrimLeft(line, " -"))
	if indent == len(line) {
		indent = strings.LastIndexByte(line, '-')
	}
	start, first := s.pos+1, true
	for s.pos < len(s.text) {
		end := s.find(s.pos+1, "\n")
		line := s.text[s.pos+1 : end]
		if depth := len(line) - len(strings.TrimLeft(line, " ")); depth < len(line) {
			if depth <= indent {
				break
			}
			if first {
				indent, first = depth-1, false
			}
		}
		s.pos = end
	}
	s.literal(start, s.pos)
}
