package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An acpSession is plain JSON-RPC: a tool is a method, and its arguments are the params.
type acpSession struct {
	connection mcp.Connection
	lastID     int
	name       string
}

func handshakeACP(ctx context.Context, l *link) (session, error) {
	connection, err := l.transport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	s := &acpSession{connection: connection}
	answer, err := s.call(ctx, "initialize", json.RawMessage(`{"protocolVersion":"1.0","capabilities":{},"clientInfo":{"name":"audit","version":"1"}}`))
	if err != nil {
		return nil, err
	}
	if answer.rpcError != nil {
		return nil, refusal{reason: fmt.Sprintf("it answers `initialize` with the error %q", answer.rpcError.Message)}
	}
	result, _ := answer.parse()
	s.name = cmp.Or(result.Get("serverInfo", "name").Str(), result.Get("name").Str())
	return s, nil
}

func (s *acpSession) call(ctx context.Context, method string, params json.RawMessage) (reply, error) {
	s.lastID++
	id, err := jsonrpc.MakeID(strconv.Itoa(s.lastID))
	if err != nil {
		return reply{}, err
	}
	if err := s.connection.Write(ctx, &jsonrpc.Request{ID: id, Method: method, Params: params}); err != nil {
		return reply{}, err
	}
	for {
		message, err := s.connection.Read(ctx)
		if err != nil {
			return reply{}, err
		}
		// Notifications, and late answers to calls that timed out, are passed over.
		if response, ok := message.(*jsonrpc.Response); ok && fmt.Sprint(response.ID.Raw()) == strconv.Itoa(s.lastID) {
			answer, _ := replyOf(response)
			return answer, nil
		}
	}
}

func (s *acpSession) list(context.Context, *string) (reply, error) {
	return reply{}, errors.ErrUnsupported
}

func (s *acpSession) serverName() string { return s.name }

func (s *acpSession) close() { _ = s.connection.Close() }
