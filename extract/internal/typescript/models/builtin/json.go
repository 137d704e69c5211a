package builtin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/jsontree"
	"audit/internal/source"
)

func (l *Library) stringify(c *call) value.Value {
	if !interp.IsNullish(c.Arg(1)) {
		return c.Unknownf("JSON.stringify with a replacer is not modelled")
	}
	return c.M.Each(c.Arg(0), func(v value.Value) value.Value {
		plain := c.M.Plain(v)
		text := spell(c, c.M.Export(plain))
		if _, undefined := text.(value.Undefined); !undefined {
			l.serialized[text] = plain
		}
		return text
	})
}

func spell(c *call, node *jsontree.Node) value.Value {
	if node == nil {
		return c.Undefined()
	}
	size := 0
	if unknown := measure(node, &size); unknown != nil {
		return unknown
	}
	indent := c.Text(2)
	if width, ok := c.Arg(2).(value.Number); ok && width.Float >= 1 {
		indent = strings.Repeat(" ", int(min(width.Float, 10)))
	}
	if unknown := value.UnknownOf(c.Arg(2)); unknown != nil {
		return unknown
	}
	c.M.Heap.Budget.Work(size / 16)
	return build(c, 4*size, func() string {
		var indented bytes.Buffer
		text, _ := node.MarshalJSON() // it never fails
		if indent == "" || json.Indent(&indented, text, "", indent[:min(len(indent), 10)]) != nil {
			return string(text)
		}
		return indented.String()
	})
}

// measure adds up the size of a tree, and returns a new unknown if any part of it is not known.
func measure(node *jsontree.Node, size *int) *value.Unknown {
	*size += len(node.Text) + 8
	switch {
	case node.Unknown != nil:
		return value.Import(node.Unknown).MovedTo(node.Unknown.At)
	case node.Conditional:
		return value.Unknownf(node.At, "this part is there only on some paths")
	case node.Is(jsontree.Number):
		number, _ := node.Float()
		node.Text = interp.FormatNumber(number)
	}
	var unknown *value.Unknown
	for _, item := range node.Items {
		unknown = cmp.Or(unknown, measure(item, size))
	}
	for _, member := range node.Members {
		*size += len(member.Key)
		unknown = cmp.Or(unknown, measure(member.Value, size))
	}
	return unknown
}

func (l *Library) parse(c *call) value.Value {
	if c.Has(1) {
		return c.Unknownf("JSON.parse with a reviver is not modelled")
	}
	return c.M.Each(c.Arg(0), func(v value.Value) value.Value {
		if plain, ok := l.serialized[v]; ok {
			return c.M.Copy(plain)
		}
		v = c.M.ToString(v, c.At)
		text, known := v.(value.String)
		if !known {
			c.M.MayThrow(value.UnknownOf(v))
			return value.UnknownOf(v)
		}
		if c.M.Heap.Budget.Work(len(text.Text) / 16); !c.M.Heap.Budget.Allocate(8 * len(text.Text)) {
			return c.M.Heap.Budget.Step(c.At)
		}
		if !json.Valid([]byte(text.Text)) {
			return c.M.Throw(c.At, c.M.NewError(c.At, "SyntaxError", c.String("the text is not valid JSON")))
		}
		file := text.At.File
		isFile := file != nil && file.Text == text.Text
		if !isFile {
			file = &source.File{Text: text.Text}
		}
		node, err := jsontree.Parse(file)
		if err != nil {
			return c.Unknownf("this JSON cannot be read: %v", err)
		}
		if !isFile {
			place(node, text.At.Or(c.At))
		}
		return c.M.FromJSON(node)
	})
}

// place puts a whole tree at the string that it was parsed from.
func place(node *jsontree.Node, at source.Span) {
	node.At = at
	for _, item := range node.Items {
		place(item, at)
	}
	for i, member := range node.Members {
		node.Members[i].At = at
		place(member.Value, at)
	}
	for i := range node.Replaced {
		node.Replaced[i].At = at
	}
}
