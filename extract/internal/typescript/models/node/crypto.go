package node

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strings"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
)

func (h Host) random(c *call, text func() string) value.Value {
	if !h.Real {
		return c.Unknownf("it is random")
	}
	return c.String(text())
}

func randomBytes(count int) []byte {
	data := make([]byte, count)
	_, _ = rand.Read(data) // it never fails
	return data
}

func randomHex(bytes int) string { return hex.EncodeToString(randomBytes(bytes)) }

func randomUUID() string {
	b := randomBytes(16)
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func (h Host) crypto() *interp.Namespace {
	return interp.NewNamespace("crypto", members{
		"randomUUID": interp.Func(func(c *call) value.Value { return h.random(c, randomUUID) }),
		"randomBytes": interp.Pure(func(c *call) value.Value {
			const most = 1 << 16
			count, ok := c.Arg(0).(value.Number)
			if !h.Real || !ok || !(count.Float >= 0 && count.Float <= most) {
				return c.Unknownf("it is random")
			}
			return newBuffer(value.String{Text: string(randomBytes(int(count.Float))), At: c.At})
		}),
	})
}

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
		return newBuffer(value.String{Text: string(data), At: c.At})
	})})
}

func isUTF8(encoding string) bool {
	return encoding == "" || strings.EqualFold(strings.ReplaceAll(encoding, "-", ""), "utf8")
}

func newBuffer(data value.String) value.Value {
	return interp.NewNamespace("a Buffer", members{
		"length": value.Number{Float: float64(len(data.Text)), At: data.At},
		"toString": interp.Pure(func(c *call) value.Value {
			switch encoding := c.Text(0); {
			case isUTF8(encoding):
				return data
			case encoding == "hex":
				return c.String(hex.EncodeToString([]byte(data.Text)))
			case encoding == "base64":
				return c.String(base64.StdEncoding.EncodeToString([]byte(data.Text)))
			}
			return c.Unknownf("this encoding is not modelled")
		}),
	})
}
