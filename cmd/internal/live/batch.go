package live

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// unbatch returns the messages of a JSON-RPC batch. Anything else is one message.
func unbatch(data []byte) []json.RawMessage {
	var messages []json.RawMessage
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) || json.Unmarshal(data, &messages) != nil || len(messages) == 0 {
		return []json.RawMessage{data}
	}
	return messages
}

// unbatchBody turns each batch in an HTTP response into one event per message, since the SDK reads no batch there.
func unbatchBody(response *http.Response, isEvents bool) {
	body := &unbatchedBody{Closer: response.Body, in: bufio.NewReader(response.Body)}
	switch {
	case isEvents:
	case response.StatusCode == http.StatusOK && strings.HasPrefix(response.Header.Get("Content-Type"), "application/json"):
		data, err := io.ReadAll(body.in)
		if body.err = err; err == nil {
			body.err = io.EOF
		}
		if messages := unbatch(data); len(messages[0]) < len(data) {
			response.Header.Set("Content-Type", "text/event-stream")
			body.addEvents(messages)
		} else {
			body.out.Write(data)
		}
	default:
		return
	}
	response.Body = body
}

// An unbatchedBody passes events on, except that it splits one whose data is a batch.
type unbatchedBody struct {
	io.Closer
	in  *bufio.Reader
	out bytes.Buffer
	err error
}

func (b *unbatchedBody) Read(p []byte) (int, error) {
	for b.out.Len() == 0 {
		if b.err != nil {
			return 0, b.err
		}
		b.readEvent()
	}
	return b.out.Read(p)
}

func (b *unbatchedBody) readEvent() {
	var event, data []byte
	for b.err == nil && len(event) <= 2*maxFrameSize {
		var line []byte
		line, b.err = b.in.ReadBytes('\n')
		if event = append(event, line...); len(bytes.TrimSpace(line)) == 0 {
			break
		}
		if value, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			data = append(data, value...)
		}
	}
	if messages := unbatch(data); len(messages[0]) < len(data) {
		b.addEvents(messages)
	} else {
		b.out.Write(event)
	}
}

func (b *unbatchedBody) addEvents(messages []json.RawMessage) {
	for _, message := range messages {
		var line bytes.Buffer
		_ = json.Compact(&line, message) // It has just been parsed.
		fmt.Fprintf(&b.out, "event: message\ndata: %s\n\n", &line)
	}
}
