package live

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
)

// maxFrameSize is the size of the largest message, or line, that a server may send.
const maxFrameSize = 16 << 20

// maxHeaders is how many lines may follow Content-Length before the blank one.
const maxHeaders = 32

// errFraming is the cause of every error about a stream that cannot be split into messages.
var errFraming = errors.New("it sent a bad frame")

func frameTooLarge() error {
	return fmt.Errorf("%w: one is larger than the limit of %d MiB", errFraming, maxFrameSize>>20)
}

// A framing is a way to delimit messages. Those that the config can name have its spelling.
type framing string

const (
	framingAuto   framing = ""
	framingLines  framing = "lines"
	framingHeader framing = "content-length"
	framingACP    framing = "acp"
)

func (f framing) wrap(message []byte) []byte {
	switch f {
	case framingHeader:
		return fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(message), message)
	case framingACP:
		return fmt.Appendf(nil, "{\"content-length\": %d}\n%s", len(message), message)
	}
	return append(message, '\n')
}

// A frameReader splits a stream into frames: a line, or the bytes that a header announces.
type frameReader struct {
	in      *bufio.Reader
	framing framing
}

// next returns the next frame that is not blank, and how it was delimited. It may be a log line.
func (r *frameReader) next() ([]byte, framing, error) {
	for {
		line, err := r.line()
		if err != nil {
			return nil, "", err
		}
		if size, ok := r.announcedSize(line); ok {
			return r.announced(size)
		}
		if len(line) > 0 {
			return line, framingLines, nil
		}
	}
}

func (r *frameReader) line() ([]byte, error) {
	var line []byte
	for {
		part, err := r.in.ReadSlice('\n')
		line = append(line, part...)
		switch {
		case len(line) > maxFrameSize+len("\r\n"):
			return nil, frameTooLarge()
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil && len(line) == 0:
			return nil, err
		default:
			return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), nil
		}
	}
}

// announcedSize reads a line as the header of a frame.
func (r *frameReader) announcedSize(line []byte) (uint64, bool) {
	const maxHeaderLength = 256
	var digits []byte
	switch name, value, _ := bytes.Cut(line, []byte(":")); {
	case len(line) > maxHeaderLength || r.framing == framingLines:
	case r.framing == framingACP:
		var header struct {
			Size json.RawMessage `json:"content-length"`
		}
		if json.Unmarshal(line, &header) == nil {
			digits = header.Size
		}
	case bytes.EqualFold(name, []byte("content-length")):
		digits = bytes.TrimSpace(value)
	}
	size, err := strconv.ParseUint(string(digits), 10, 64)
	return size, err == nil || errors.Is(err, strconv.ErrRange)
}

// announced reads the rest of a frame whose first header gave its size.
func (r *frameReader) announced(size uint64) ([]byte, framing, error) {
	kind := framingACP
	if r.framing != framingACP {
		kind = framingHeader
		for count := 0; ; count++ {
			line, err := r.line()
			if err != nil {
				return nil, "", err
			}
			if len(line) == 0 {
				break
			}
			if line[0] == '{' || count == maxHeaders {
				// What looked like a header was a log line.
				return line, framingLines, nil
			}
		}
	}
	if size > maxFrameSize {
		return nil, "", frameTooLarge()
	}
	var body bytes.Buffer
	if _, err := io.CopyN(&body, r.in, int64(size)); err != nil {
		return nil, "", err
	}
	return body.Bytes(), kind, nil
}
