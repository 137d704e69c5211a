package echo

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/textproto"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// Serve answers the requests of one stream until it ends.
func (s Server) Serve(in io.Reader, out io.Writer) {
	frames := bufio.NewReader(in)
	for {
		frame, err := s.read(frames)
		if err != nil {
			return
		}
		if s.Noisy {
			fmt.Fprint(out, "[info] mixing...\r\n\n{\"level\": \"debug\"}\n42\n")
		}
		if data := s.respond(frame); data != nil {
			s.write(out, data)
		}
	}
}

// Accept serves each connection of a listener, until that is closed.
func (s Server) Accept(listener net.Listener) {
	for {
		connection, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer connection.Close()
			s.Serve(connection, connection)
		}()
	}
}

// respond returns the reply to a message, if one is due.
func (s Server) respond(frame []byte) []byte {
	message, _ := jsonrpc.DecodeMessage(frame)
	request, ok := message.(*jsonrpc.Request)
	if !ok || !request.IsCall() {
		return nil
	}
	answer := s.answer
	if s.Framing == "acp" {
		answer = s.answerACP
	}
	result, refusal := answer(request.Method, request.Params)
	response := &jsonrpc.Response{ID: request.ID, Result: result}
	if refusal != nil {
		response.Error = refusal
	} else if result == nil {
		return nil
	}
	data, err := jsonrpc.EncodeMessage(response)
	if err != nil {
		panic(err)
	}
	if s.Batch {
		return fmt.Appendf(nil, `[{"jsonrpc": "2.0", "method": "notifications/message"}, %s]`, data)
	}
	return data
}

func (s Server) read(in *bufio.Reader) ([]byte, error) {
	var size int
	var err error
	switch s.Framing {
	case "content-length":
		headers, _ := textproto.NewReader(in).ReadMIMEHeader()
		size, err = strconv.Atoi(headers.Get("Content-Length"))
	case "acp":
		line, _ := in.ReadString('\n')
		_, err = fmt.Sscanf(line, `{"content-length": %d}`, &size)
	default:
		return in.ReadBytes('\n')
	}
	if err != nil {
		return nil, err
	}
	frame := make([]byte, size)
	_, err = io.ReadFull(in, frame)
	return frame, err
}

func (s Server) write(out io.Writer, data []byte) {
	switch s.Framing {
	case "content-length", "reply-only":
		fmt.Fprintf(out, "Content-Length: %d\r\nContent-Type: application/json\r\n\r\n%s", len(data), data)
	case "acp":
		fmt.Fprintf(out, "{\"content-length\":%d}\n%s", len(data), data)
	default:
		fmt.Fprintf(out, "%s\n", data)
	}
}
