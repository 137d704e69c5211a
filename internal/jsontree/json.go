package jsontree

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"audit/internal/fault"
	"audit/internal/source"
)

// Parse reads a JSON file. Like the editors that people write such files in,
// it allows comments and trailing commas.
func Parse(file *source.File) (*Node, error) {
	p := &parser{file: file, text: file.Text}
	node, err := p.value(0)
	if err != nil {
		return nil, err
	}
	if p.skipSpace(); p.offset < len(p.text) {
		return nil, p.expected("the end of the file")
	}
	return node, nil
}

// ParseBytes reads JSON that is no file of the project, such as a server's answer.
func ParseBytes(name string, data []byte) (*Node, error) {
	return Parse(&source.File{Path: name, Text: string(data)})
}

// encoding/json gives no positions, so this is a parser of our own.
type parser struct {
	file   *source.File
	text   string
	offset int
}

func (p *parser) fail(message string) error {
	return fault.At(p.file.Span(p.offset, min(p.offset+1, len(p.text))).Position(), "not valid JSON: %s", message)
}

func (p *parser) expected(what string) error {
	if p.offset >= len(p.text) {
		return p.fail("expected " + what + ", but the text ends; is it cut short?")
	}
	if strings.HasPrefix(p.text[p.offset:], "```") {
		return p.fail("remove the Markdown fence around it")
	}
	found, _ := utf8.DecodeRuneInString(p.text[p.offset:])
	return p.fail(fmt.Sprintf("expected %s, found %q", what, found))
}

func (p *parser) skipSpace() {
	for p.offset < len(p.text) {
		rest := p.text[p.offset:]
		switch {
		case rest[0] == ' ' || rest[0] == '\n' || rest[0] == '\t' || rest[0] == '\r':
			p.offset++
		case strings.HasPrefix(rest, "//"):
			line, _, _ := strings.Cut(rest, "\n")
			p.offset += len(line)
		case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			p.offset += strings.Index(rest[2:], "*/") + 4
		default:
			return
		}
	}
}

// take consumes the next token if it is this character.
func (p *parser) take(token byte) bool {
	if p.skipSpace(); p.offset < len(p.text) && p.text[p.offset] == token {
		p.offset++
		return true
	}
	return false
}

func (p *parser) value(depth int) (node *Node, err error) {
	if depth > MaxDepth {
		return nil, p.fail(fmt.Sprintf("it nests deeper than the limit of %d levels", MaxDepth))
	}
	p.skipSpace()
	start := p.offset
	switch {
	case p.take('{'):
		node, err = p.object(depth)
	case p.take('['):
		node, err = p.array(depth)
	case p.take('"'):
		node = &Node{Kind: String}
		node.Text, err = p.restOfString()
	default:
		node, err = p.word()
	}
	if err != nil {
		return nil, err
	}
	node.At = p.file.Span(start, p.offset)
	return node, nil
}

// sequence reads entries up to the closing bracket.
func (p *parser) sequence(closer byte, entry func() error) error {
	for !p.take(closer) {
		if err := entry(); err != nil {
			return err
		}
		if p.take(closer) {
			break
		}
		if !p.take(',') {
			return p.expected(fmt.Sprintf("',' or '%c'", closer))
		}
	}
	return nil
}

func (p *parser) array(depth int) (*Node, error) {
	node := &Node{Kind: Array}
	return node, p.sequence(']', func() error {
		item, err := p.value(depth + 1)
		node.Items = append(node.Items, item)
		return err
	})
}

func (p *parser) object(depth int) (*Node, error) {
	node := &Node{Kind: Object}
	err := p.sequence('}', func() error {
		if !p.take('"') {
			return p.expected("a key in double quotes")
		}
		start := p.offset - 1
		key, err := p.restOfString()
		if err != nil {
			return err
		}
		member := Member{Key: key, At: p.file.Span(start, p.offset)}
		if !p.take(':') {
			return p.expected("':'")
		}
		member.Value, err = p.value(depth + 1)
		node.Members = append(node.Members, member)
		return err
	})
	node.dropRepeatedKeys()
	return node, err
}

func (p *parser) restOfString() (string, error) {
	start, escaped := p.offset, false
	for ; p.offset < len(p.text) && p.text[p.offset] >= ' '; p.offset++ {
		switch p.text[p.offset] {
		case '\\':
			escaped = true
			p.offset++
		case '"':
			p.offset++
			text := p.text[start : p.offset-1]
			if escaped && json.Unmarshal([]byte(p.text[start-1:p.offset]), &text) != nil {
				p.offset = start - 1
				return "", p.fail(`this string has a bad escape; write a backslash as \\`)
			}
			return text, nil
		}
	}
	p.offset = min(p.offset, len(p.text))
	return "", p.expected("a closing quote")
}

// word reads a number, a boolean or null.
func (p *parser) word() (*Node, error) {
	end := p.offset
	for end < len(p.text) && !strings.ContainsRune(",:]}/ \n\t\r", rune(p.text[end])) {
		end++
	}
	node := &Node{Text: p.text[p.offset:end]}
	switch node.Text {
	case "true", "false":
		node.Kind = Bool
	case "null":
		node.Kind = Null
	default:
		number, err := strconv.ParseFloat(node.Text, 64)
		if err != nil || !json.Valid([]byte(node.Text)) {
			return nil, p.expected("a value")
		}
		node = NewNumber(number, source.Span{})
	}
	p.offset = end
	return node, nil
}
