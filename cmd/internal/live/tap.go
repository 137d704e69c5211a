package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"audit/internal/fault"
	"audit/internal/jsontree"
)

// A reply is a server's answer as it was sent: a result, or a JSON-RPC error.
type reply struct {
	result  json.RawMessage
	refusal *jsonrpc.Error
}

// replyOf reads a response. One that the SDK made up for a lost connection is no reply.
func replyOf(response *jsonrpc.Response) (reply, bool) {
	refusal, sent := errors.AsType[*jsonrpc.Error](response.Error)
	return reply{response.Result, refusal}, sent || response.Error == nil
}

func (r reply) parse() (*jsontree.Node, error) {
	if len(r.result) == 0 {
		return nil, errors.New("it has neither a result nor an error")
	}
	node, err := jsontree.ParseBytes("", r.result)
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		err = failure.Err
	}
	return node, err
}

// An exchange receives the reply to the request that is made with its context.
type exchange struct {
	answer atomic.Pointer[reply]
}

type exchangeKey struct{}

func (e *exchange) watch(ctx context.Context) context.Context {
	return context.WithValue(ctx, exchangeKey{}, e)
}

func (e *exchange) reply() (reply, bool) {
	if answer := e.answer.Load(); answer != nil {
		return *answer, true
	}
	return reply{}, false
}

// outcome prefers the server's reply to what the SDK made of it.
func (e *exchange) outcome(err error) (reply, error) {
	if answer, ok := e.reply(); ok {
		return answer, nil
	}
	return reply{}, cmp.Or(err, errors.New("no answer came"))
}

// tapped is a transport that copies replies to their exchanges. The SDK's types
// drop the keys and tools that they do not know, and those are what drift is about.
type tapped struct {
	mcp.Transport
	heard *heard
}

func (t tapped) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := t.Transport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &tap{Connection: connection, heard: t.heard, pending: map[jsonrpc.ID]*exchange{}}, nil
}

type tap struct {
	mcp.Connection
	heard *heard

	mu      sync.Mutex
	pending map[jsonrpc.ID]*exchange
}

func (t *tap) Write(ctx context.Context, message jsonrpc.Message) error {
	request, isRequest := message.(*jsonrpc.Request)
	e, watched := ctx.Value(exchangeKey{}).(*exchange)
	if !isRequest || !watched || !request.IsCall() {
		return t.Connection.Write(ctx, message)
	}
	t.mu.Lock()
	t.pending[request.ID] = e
	t.mu.Unlock()
	err := t.Connection.Write(ctx, message)
	// Newer servers give these errors an HTTP status too. Any other, such as a lost session, is not the tool's answer.
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		switch refusal.Code {
		case jsonrpc.CodeInvalidParams, jsonrpc.CodeMethodNotFound, mcp.CodeUnsupportedProtocolVersion:
			t.deliver(request.ID, reply{refusal: refusal})
		}
	}
	return err
}

func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := t.Connection.Read(ctx)
	if response, ok := message.(*jsonrpc.Response); ok {
		if answer, sent := replyOf(response); sent {
			t.deliver(response.ID, answer)
		}
	}
	return message, err
}

func (t *tap) deliver(id jsonrpc.ID, answer reply) {
	t.heard.update(func() { t.heard.spoke = true })
	t.mu.Lock()
	defer t.mu.Unlock()
	if e := t.pending[id]; e != nil {
		e.answer.Store(&answer)
		delete(t.pending, id)
	}
}
