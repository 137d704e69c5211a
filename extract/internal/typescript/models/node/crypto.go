package node

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"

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
			const maxCount = 1 << 16
			count, ok := c.Arg(0).(value.Number)
			if !h.Real || !ok || !(count.Float >= 0 && count.Float <= maxCount) {
				return c.Unknownf("it is random")
			}
			return newBuffer(c, value.String{Text: string(randomBytes(int(count.Float))), At: c.At})
		}),
	})
}
