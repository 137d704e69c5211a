package source

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// ErrBinary is the cause of the error for a file that is not text.
var ErrBinary = errors.New("it holds NUL bytes, so it is not text; exclude it, or save it as UTF-8 or as UTF-16 with a BOM")

// decode gives UTF-8 with LF line ends, however the file was saved.
func decode(data []byte) ([]byte, error) {
	switch {
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		data = fromUTF16(data[2:], binary.LittleEndian)
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		data = fromUTF16(data[2:], binary.BigEndian)
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, ErrBinary
	}
	if utf8.Valid(data) {
		data = fromISO2022(data)
	} else {
		data = fromLegacy(data)
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		data = withLF(data)
	}
	return data, nil
}

func fromUTF16(data []byte, order binary.ByteOrder) []byte {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return []byte(string(utf16.Decode(units)))
}

func withLF(data []byte) []byte {
	// A lone CR ends a line only in a file that has no other kind of line end.
	if bytes.IndexByte(data, '\n') < 0 {
		return bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

// Clean gives a path or glob as the set spells it: with forward slashes, and no "./".
func Clean(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	for strings.HasPrefix(name, "./") {
		name = strings.TrimLeft(name[2:], "/")
	}
	return name
}
