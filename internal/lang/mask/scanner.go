package mask

import "strings"

// maxNesting bounds strings within interpolations. Deeper ones are read as text.
const maxNesting = 100

// A scanner passes over code, and stops at each byte that may begin a comment or literal.
type scanner struct {
	text    string
	pos     int
	regions []Region

	marks [256]bool
	// step reads what begins at a mark, and moves on by at least a byte.
	step    func(*scanner)
	nesting int

	// noRegexBefore is the end of a line on which a regex literal did not close.
	noRegexBefore int
	// noElementBefore is where what looked like a JSX element turned out to be none.
	noElementBefore int
	// heredocs are those whose bodies begin on the next line.
	heredocs []heredoc
}

func scan(language Language, text string) []Region {
	s := &scanner{text: text}
	var marks string
	switch language {
	case C:
		marks, s.step = `/"'`, (*scanner).c
	case CSharp:
		marks, s.step = `/"'`, (*scanner).csharp
	case Java:
		marks, s.step = `/"'`, (*scanner).java
	case Go:
		marks, s.step = "/\"'`", (*scanner).golang
	case Rust:
		marks, s.step = `/"'`, (*scanner).rust
	case JavaScript:
		marks, s.step = "/\"'`", (*scanner).javascript
	case JSX:
		marks, s.step = "/\"'`<", (*scanner).jsx
	case Python:
		marks, s.step = `#"'`, (*scanner).python
	case Shell:
		marks, s.step = "#\"'<\n", (*scanner).shell
	case YAML:
		marks, s.step = `#"'|>`, (*scanner).yaml
	default:
		return nil
	}
	for _, mark := range []byte(marks + `\`) {
		s.marks[mark] = true
	}
	s.regions = make([]Region, 0, len(text)/128)
	for s.pos = nextMark(&s.marks, text, 0); s.pos < len(text); s.pos = nextMark(&s.marks, text, s.pos) {
		s.mark()
	}
	return s.regions
}

func nextMark(marks *[256]bool, text string, pos int) int {
	for ; pos < len(text)-3; pos += 4 {
		if word := text[pos : pos+4]; marks[word[0]] || marks[word[1]] || marks[word[2]] || marks[word[3]] {
			break
		}
	}
	for pos < len(text) && !marks[text[pos]] {
		pos++
	}
	return pos
}

func (s *scanner) mark() {
	if s.text[s.pos] == '\\' {
		s.pos += 2
	} else {
		s.step(s)
	}
}

// interpolation reads code up to the bracket that closes it.
func (s *scanner) interpolation(opener, closer byte) {
	s.nesting++
	for depth := 1; depth > 0 && s.pos < len(s.text); {
		switch c := s.text[s.pos]; {
		case c == opener:
			depth++
		case c == closer:
			depth--
		case s.marks[c]:
			s.mark()
			continue
		}
		s.pos++
	}
	s.nesting--
}

func (s *scanner) at(prefix string) bool { return strings.HasPrefix(s.text[s.pos:], prefix) }

// byteAt returns the byte at an offset, and a newline beyond the text.
func (s *scanner) byteAt(offset int) byte {
	if offset < 0 || offset >= len(s.text) {
		return '\n'
	}
	return s.text[offset]
}

// find returns the offset of the next closer, or the text's length.
func (s *scanner) find(from int, closer string) int {
	from = min(from, len(s.text))
	if length := strings.Index(s.text[from:], closer); length >= 0 {
		return from + length
	}
	return len(s.text)
}

// wordBefore returns the identifier or number that ends at an offset.
func (s *scanner) wordBefore(offset int) string {
	start := offset
	for start > 0 && IsWordByte(s.text[start-1]) {
		start--
	}
	return s.text[start:offset]
}

// run counts the bytes at the position that equal the first.
func (s *scanner) run() int {
	return len(s.text) - s.pos - len(strings.TrimLeft(s.text[s.pos:], s.text[s.pos:s.pos+1]))
}

// IsWordByte reports whether c may be part of an identifier.
func IsWordByte(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '_' || c >= 0x80
}

func (s *scanner) comment(end int) {
	end = min(end, len(s.text))
	s.regions = append(s.regions, Region{int32(s.pos), int32(end), true})
	s.pos = end
}

func (s *scanner) literal(start, end int) {
	if end = min(end, len(s.text)); start < end {
		s.regions = append(s.regions, Region{Start: int32(start), End: int32(end)})
	}
}

// slash reads a comment in the style of C, and reports whether there is one.
func (s *scanner) slash() bool {
	switch {
	case s.at("//"):
		s.comment(s.find(s.pos, "\n"))
	case s.at("/*"):
		s.comment(s.find(s.pos+2, "*/") + 2)
	default:
		return false
	}
	return true
}

// short reads a literal that closes on its line. A quote that does not close is
// an apostrophe in prose, and hides nothing.
func (s *scanner) short() {
	text, quote := s.text, s.text[s.pos]
	s.pos++
	for end := s.pos; end < len(text) && text[end] != '\n'; end++ {
		switch text[end] {
		case quote:
			s.literal(s.pos, end)
			s.pos = end + 1
			return
		case '\\':
			end++
		}
	}
}

// verbatim reads a literal without escapes, whose opener has a length.
func (s *scanner) verbatim(opener int, closer string) {
	end := s.find(s.pos+opener, closer)
	s.literal(s.pos+opener, end)
	s.pos = end + len(closer)
}

// A quoting describes a literal that may span lines or hold code.
type quoting struct {
	closer string
	// escapes says that a backslash hides the next byte; doubles, that a doubled closer is text.
	escapes, doubles bool
	oneLine          bool
	// hole opens an interpolation. A "{" that is doubled is text.
	hole string
}

// long reads a literal whose opener is as long as its closer.
func (s *scanner) long(q quoting) {
	s.pos += len(q.closer)
	start := s.pos
	for s.pos < len(s.text) {
		switch c := s.text[s.pos]; {
		case c == '\\' && q.escapes, q.doubles && s.at(q.closer+q.closer), q.hole == "{" && s.at("{{"):
			s.pos += 2
		case c == '\n' && q.oneLine:
			s.literal(start, s.pos)
			return
		case c == q.closer[0] && s.at(q.closer):
			s.literal(start, s.pos)
			s.pos += len(q.closer)
			return
		case q.hole != "" && c == q.hole[0] && s.at(q.hole) && s.nesting < maxNesting:
			s.literal(start, s.pos)
			if s.pos += len(q.hole); q.hole == "$(" {
				s.interpolation('(', ')')
			} else {
				s.interpolation('{', '}')
			}
			start = s.pos
		default:
			s.pos++
		}
	}
	s.literal(start, len(s.text))
}
