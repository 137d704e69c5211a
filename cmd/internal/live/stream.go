package live

import (
	"bufio"
	"context"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A stream carries JSON-RPC over a pipe or socket. It stands in for the SDK's
// own, which gives up at a log line and knows only one framing.
type stream struct {
	out         io.WriteCloser
	framing     framing
	diagnostics *connDiagnostics

	incoming chan jsonrpc.Message // closed when the connection breaks
	writing  chan struct{}        // held during a write
	closed   chan struct{}
	once     sync.Once
}

func newStream(in io.Reader, out io.WriteCloser, framing framing, diagnostics *connDiagnostics) *stream {
	s := &stream{
		out: out, framing: framing, diagnostics: diagnostics,
		incoming: make(chan jsonrpc.Message), writing: make(chan struct{}, 1), closed: make(chan struct{}),
	}
	go s.receive(&frameReader{in: bufio.NewReaderSize(in, 64<<10), framing: framing})
	return s
}

// receive reads until the stream ends, also after Close: a server must not block on its last output.
func (s *stream) receive(frames *frameReader) {
	defer close(s.incoming)
	for {
		frame, kind, err := frames.next()
		if err != nil {
			s.diagnostics.fail(err)
			return
		}
		if kind == framingHeader && len(frame) > 0 && frame[0] == '{' {
			s.diagnostics.update(func() { s.diagnostics.sawHeader = true })
		}
		for _, part := range unbatch(frame) {
			message, err := jsonrpc.DecodeMessage(part)
			if err != nil {
				s.diagnostics.addStray(frame)
				break
			}
			if frames.framing == framingAuto && kind == framingLines {
				// From here on, a line that says Content-Length is a log line.
				frames.framing = framingLines
			}
			select {
			case s.incoming <- message:
			case <-s.closed:
			}
		}
	}
}

// Connect implements mcp.Transport.
func (s *stream) Connect(context.Context) (mcp.Connection, error) { return s, nil }

func (s *stream) SessionID() string { return "" }

func (s *stream) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-s.incoming:
		if !ok {
			return nil, s.diagnostics.failure()
		}
		s.diagnostics.update(func() { s.diagnostics.sawMessage = true })
		return message, nil
	case <-s.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Write returns when the context ends, even if the server has stopped reading.
func (s *stream) Write(ctx context.Context, message jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case s.writing <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	written := make(chan error, 1)
	go func() {
		_, err := s.out.Write(s.framing.wrap(data))
		<-s.writing
		written <- err
	}()
	select {
	case err := <-written:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *stream) Close() error {
	s.once.Do(func() {
		close(s.closed)
		// On Windows, closing a pipe waits for a write that is stuck in it.
		go s.out.Close()
	})
	return nil
}
