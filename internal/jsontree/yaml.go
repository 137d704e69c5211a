package jsontree

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"audit/internal/fault"
	"audit/internal/source"
)

// maxAliasedNodes bounds what aliases may expand to, since each can double the size.
const maxAliasedNodes = 500_000

// ParseYAML reads a file with one YAML document. An empty file is null.
func ParseYAML(file *source.File) (*Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(file.Text))
	var document, second yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return &Node{Kind: Null, Text: "null", At: file.Span(0, 0)}, nil
	} else if err != nil {
		return nil, yamlError(file, err)
	}
	c := &converter{file: file, budget: maxAliasedNodes + len(file.Text)}
	if err := decoder.Decode(&second); err != nil && !errors.Is(err, io.EOF) {
		return nil, yamlError(file, err)
	} else if err == nil && second.Content[0].Tag != "!!null" {
		return nil, fault.At(c.span(&second).Position(), "a second YAML document starts here; remove the `---`")
	}
	return c.convert(document.Content[0], 0)
}

// yamlError moves the line number from the library's message into a position.
func yamlError(file *source.File, err error) error {
	line, message := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if head, rest, ok := strings.Cut(message, ": "); ok {
		if number, err := strconv.Atoi(strings.TrimPrefix(head, "line ")); err == nil {
			line, message = number, rest
		}
	}
	offset := file.Offset(line, 1)
	at := file.Span(offset, offset).Position()
	remedy := "check the indentation and quotes on and after this line"
	switch space := strings.Index(file.Text, ":\u00A0"); {
	case strings.HasPrefix(at.SourceLine, "```"):
		remedy = "remove the Markdown fence around it"
	case space >= 0:
		at, remedy = file.Span(space+1, space+3).Position(), "this is a non-breaking space; type a plain one"
	case strings.Contains(message, "tab") || strings.HasPrefix(strings.TrimLeft(at.SourceLine, " "), "\t"):
		remedy = "indent with spaces, not tabs"
	case strings.Contains(message, "escape") || strings.Contains(message, "hexdecimal"):
		remedy = "put text with backslashes in single quotes"
	case strings.Contains(message, "alphabetic or numeric") || strings.Contains(message, "anchor"):
		remedy = "put a value that starts with * in quotes"
	}
	return fault.At(at, "not valid YAML: %s; %s", message, remedy)
}

type converter struct {
	file   *source.File
	budget int
}

func (c *converter) span(node *yaml.Node) source.Span {
	start := c.file.Offset(node.Line, node.Column)
	length := len(node.Value)
	if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		length += 2
	}
	return c.file.Span(start, min(start+length, len(c.file.Text)))
}

func (c *converter) convert(node *yaml.Node, depth int) (*Node, error) {
	at := c.span(node)
	if c.budget--; c.budget < 0 {
		return nil, fault.At(at.Position(), "aliases expand to over %d values; use fewer levels of them", maxAliasedNodes)
	}
	if depth > MaxDepth {
		return nil, fault.At(at.Position(), "the YAML nests deeper than the limit of %d levels, or an alias holds itself", MaxDepth)
	}
	switch node.Kind {
	case yaml.AliasNode:
		return c.convert(node.Alias, depth+1)
	case yaml.MappingNode:
		return c.mapping(node, depth)
	case yaml.SequenceNode:
		array := &Node{Kind: Array, At: at}
		for _, child := range node.Content {
			item, err := c.convert(child, depth+1)
			if err != nil {
				return nil, err
			}
			array.Items = append(array.Items, item)
		}
		return array, nil
	}
	return scalar(node, at), nil
}

func scalar(node *yaml.Node, at source.Span) *Node {
	var number float64
	switch node.ShortTag() {
	case "!!null":
		return &Node{Kind: Null, Text: "null", At: at}
	case "!!bool":
		return NewBool(strings.EqualFold(node.Value, "true"), at)
	case "!!int", "!!float":
		if node.Decode(&number) == nil {
			return NewNumber(number, at)
		}
	}
	return NewString(node.Value, at)
}

func (c *converter) mapping(node *yaml.Node, depth int) (*Node, error) {
	object := &Node{Kind: Object, At: c.span(node)}
	var inherited []Member
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		if key.Kind != yaml.ScalarNode {
			return nil, fault.At(c.span(key).Position(), "a key must be plain text; put text with braces or brackets in quotes")
		}
		value, err := c.convert(pair[1], depth+1)
		if err != nil {
			return nil, err
		}
		if key.Tag != "!!merge" {
			object.Members = append(object.Members, Member{Key: key.Value, At: c.span(key), Value: value})
			continue
		}
		inherited = append(inherited, value.Members...)
		for _, item := range value.Items {
			inherited = append(inherited, item.Members...)
		}
	}
	object.dropRepeatedKeys()
	for _, member := range inherited {
		if object.Get(member.Key) == nil {
			object.Members = append(object.Members, member)
		}
	}
	return object, nil
}
