package node

import (
	"encoding/base64"
	"encoding/hex"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/internal/source"
)

func bufferClass() value.Value {
	return interp.NewNamespace("Buffer", members{"from": interp.Pure(func(c *call) value.Value {
		text, isText := c.Arg(0).(value.String)
		data, err := []byte(text.Text), error(nil)
		switch encoding := c.Text(1); {
		case encoding == "base64":
			data, err = base64.StdEncoding.DecodeString(text.Text)
		case encoding == "hex":
			data, err = hex.DecodeString(text.Text)
		case !isUTF8(encoding):
			isText = false
		}
		if !isText || err != nil || !c.M.Heap.Budget.Allocate(len(data)) {
			return c.Unknownf("this use of Buffer.from is not modelled")
		}
		return newBuffer(c, value.String{Text: string(data), At: c.At})
	})})
}

func isUTF8(encoding string) bool {
	return encoding == "" || strings.EqualFold(strings.ReplaceAll(encoding, "-", ""), "utf8")
}

// A buffer is a Buffer with known bytes. Changes to them are not followed: they make its state escape.
type buffer struct {
	data  value.String
	state *value.Object
}

func newBuffer(c *call, data value.String) value.Value { return &buffer{data, c.Object()} }

// Span implements value.Value.
func (b *buffer) Span() source.Span { return b.state.At }

// Held implements value.Holder.
func (b *buffer) Held() []value.Value { return []value.Value{b.state} }

// SetMember implements interp.Setter.
func (b *buffer) SetMember(m *interp.Machine, key value.String, _ value.Value) {
	m.Escape(b, value.Unknownf(key.At, "a Buffer is changed here, which is not followed"))
}

// Member implements interp.Getter.
func (b *buffer) Member(m *interp.Machine, key value.String) value.Value {
	switch key.Text {
	case "length":
		return value.Number{Float: float64(len(b.data.Text)), At: b.data.At}
	case "toString":
		return interp.Pure(b.toString)
	}
	return m.PartOf(b, value.Unknownf(key.At, "the member %s of a Buffer is not modelled", key.Text))
}

func (b *buffer) toString(c *call) value.Value {
	switch encoding := c.Text(0); {
	case b.state.Escaped() != nil:
		return b.state.Escaped()
	case isUTF8(encoding):
		return b.data
	case encoding == "hex":
		return c.String(hex.EncodeToString([]byte(b.data.Text)))
	case encoding == "base64":
		return c.String(base64.StdEncoding.EncodeToString([]byte(b.data.Text)))
	}
	return c.Unknownf("this encoding is not modelled")
}

// Text returns the text in a Buffer, which may be unknown, and any other value as it is.
func Text(m *interp.Machine, v value.Value) value.Value {
	if b, ok := v.(*buffer); ok {
		return m.ToString(b, b.Span())
	}
	return v
}
