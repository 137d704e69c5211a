package sdk

import (
	"slices"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/node"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// The project's code may stand between a message and the client: a replaced JSON.stringify or
// process.stdout.write, a stream, or a whole transport. The list is sent through that code, to
// see whether it comes out as it went in.

// A wire watches what the code writes.
type wire struct {
	tools *jsontree.Node
	// isStdout is set if only stdout leads to the client.
	isStdout bool
	// isDelivered is set once the list was written as it is, and isChanged once something else was that may be the list.
	isDelivered, isChanged bool
}

// isSink reports whether a method of unknown code is taken to send its argument on. docs/typescript.md lists them.
func isSink(name string) bool {
	return slices.Contains([]string{"write", "writeSync", "send", "end", "json", "postMessage", "enqueue"}, name)
}

// NoteOutput is told of each write to stdout.
func (l *Library) NoteOutput(c *call) {
	if l.wire != nil {
		l.wire.note(c.M, c.Arg(0))
	}
}

// noteUnknownCall is told of each call of unknown code.
func (w *wire) noteUnknownCall(name string, c *call) {
	if w == nil || w.isStdout || !isSink(name) || !c.Has(0) {
		return
	}
	if _, isDescriptor := c.Arg(0).(value.Number); isDescriptor {
		w.note(c.M, c.Arg(1))
	} else {
		w.note(c.M, c.Arg(0))
	}
}

func (w *wire) note(m *interp.Machine, written value.Value) {
	for _, option := range value.Options(written) {
		var message *jsontree.Node
		if text, ok := node.Text(m, option).(value.String); ok {
			// Whatever frames the message does not matter.
			start, end := strings.Index(text.Text, "{"), strings.LastIndex(text.Text, "}")
			if start < 0 {
				continue
			}
			message, _ = jsontree.Parse(&source.File{Text: text.Text[start:max(start, end+1)]})
		} else {
			message = m.Export(m.Sent(option))
		}
		if tools := message.Get("result", "tools"); tools != nil && tools.FirstUnknown() == nil && !hasMarks(tools) &&
			jsontree.Equal(withoutMarks(tools), w.tools) {
			w.isDelivered = true
		} else if message.Get("method") == nil { // a notification, such as a log line, does no harm
			w.isChanged = true
		}
	}
}

// sendsUnchanged reports whether some code, given a message with a list, writes that list and no other.
func (l *Library) sendsUnchanged(c *call, list *jsontree.Node, isStdout bool, send func(message value.Value)) bool {
	w := &wire{tools: withoutMarks(list.Clone()), isStdout: isStdout}
	l.wire = w
	defer func() { l.wire = nil }()
	c.M.Peek(func() {
		c.M.Run(c.At, func() value.Value {
			result := c.Object()
			c.Put(result, "tools", c.M.FromJSON(w.tools))
			send(response(c, result))
			return result
		})
	})
	return w.isDelivered && !w.isChanged
}

// withoutMarks turns a tree into one that a server might send, so that it can be spelled out.
func withoutMarks(node *jsontree.Node) *jsontree.Node {
	if node.Conditional, node.Unknown = false, nil; node.Kind == jsontree.UnknownKind {
		node.Kind, node.Text = jsontree.String, ""
	} else if number, ok := node.Float(); ok {
		node.Text = interp.FormatNumber(number)
	}
	for _, item := range node.Items {
		withoutMarks(item)
	}
	for _, member := range node.Members {
		withoutMarks(member.Value)
	}
	return node
}

func response(c *call, result value.Value) *value.Object {
	message := c.Object()
	c.Put(message, "result", result)
	c.Put(message, "jsonrpc", c.String("2.0"))
	c.Put(message, "id", c.Number(1))
	return message
}

// outputChange returns the code that may change a list after one of the SDK's transports has got it, or nil.
// Without a transport, the library is taken to write to stdout.
func (l *Library) outputChange(c *call, t *transport, list *jsontree.Node) value.Value {
	m := c.M
	stringify, stdout := c.Get(m.Globals("JSON"), "stringify"), c.Get(m.Globals("process"), "stdout")
	output := stdout
	if t != nil && !interp.IsNullish(t.output) {
		output = t.output
	}
	write := l.nativeWrite
	if t == nil || t.isStdio {
		write = c.Get(output, "write")
	}
	change := write
	if write == l.nativeWrite {
		if change = stringify; stringify == l.nativeStringify {
			return nil
		}
	}
	if l.sendsUnchanged(c, list, output == stdout, func(message value.Value) {
		m.Call(c.At, write, output, m.Binary("+", m.Call(c.At, stringify, nil, message), c.String("\n"), c.At))
	}) {
		return nil
	}
	return change
}
