package mcpserver

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// firstWithoutBatches is the revision of MCP that dropped batches.
const firstWithoutBatches = "2025-06-18"

// NewTransport serves on a pair of streams. It answers a line that is not JSON-RPC with
// an error, where the SDK's own transport would end the session. Out must take concurrent writes.
func NewTransport(in io.Reader, out io.Writer) mcp.Transport {
	filter := &lineFilter{in: bufio.NewReader(in), out: out}
	return &mcp.IOTransport{Reader: io.NopCloser(filter), Writer: openWriter{out}}
}

type openWriter struct{ io.Writer }

func (openWriter) Close() error { return nil }

// A lineFilter passes on the lines that the SDK can read.
type lineFilter struct {
	in      *bufio.Reader
	out     io.Writer
	pending bytes.Buffer
	// version is the revision that the client asked for in `initialize`.
	version string
}

func (f *lineFilter) Read(p []byte) (int, error) {
	for f.pending.Len() == 0 {
		line, err := f.readLine()
		switch {
		case len(line) == 0 && err != nil:
			return 0, err
		case len(line) == 0:
		case len(line) >= mcp.DefaultMaxLineLength || !json.Valid(line):
			f.refuse(jsonrpc.CodeParseError, "not JSON, or too long")
		case !f.isReadable(line):
			f.refuse(jsonrpc.CodeInvalidRequest, "not a JSON-RPC message")
		default:
			f.pending.Write(append(line, '\n'))
		}
	}
	return f.pending.Read(p)
}

// readLine drops the end of a line that is too long.
func (f *lineFilter) readLine() (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		if part, err = f.in.ReadSlice('\n'); len(line) <= mcp.DefaultMaxLineLength {
			line = append(line, part...)
		}
	}
	return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), err
}

func (f *lineFilter) isReadable(line []byte) bool {
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) == nil {
		return f.version != "" && f.version < firstWithoutBatches && len(batch) > 0 && !slices.ContainsFunc(batch, func(item json.RawMessage) bool {
			_, err := jsonrpc.DecodeMessage(item)
			return err != nil
		})
	}
	message, err := jsonrpc.DecodeMessage(line)
	if request, ok := message.(*jsonrpc.Request); ok && request.Method == "initialize" && f.version == "" {
		var params mcp.InitializeParams
		if json.Unmarshal(request.Params, &params) == nil && slices.Contains(mcp.SupportedProtocolVersions(), params.ProtocolVersion) {
			f.version = params.ProtocolVersion
		}
	}
	return err == nil
}

func (f *lineFilter) refuse(code int, what string) {
	fmt.Fprintf(f.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":"this line is %s; write one JSON-RPC message a line"}}`+"\n", code, what)
}
