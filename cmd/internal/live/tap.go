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
	result   json.RawMessage
	rpcError *jsonrpc.Error
}

// replyOf reads a response. One that the SDK made up for a lost connection is not a reply.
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
	// editParams, if set, changes the request's params on their way out.
	editParams func(*jsontree.Node)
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
	diagnostics *connDiagnostics
}

func (t tapped) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := t.Transport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &tap{Connection: connection, diagnostics: t.diagnostics, pending: map[jsonrpc.ID]*exchange{}, answering: make(chan struct{}, maxAnswering)}, nil
}

// maxAnswering bounds the server's requests that are held in memory while their answers wait to be read.
const maxAnswering = 2

type tap struct {
	mcp.Connection
	answering   chan struct{}
	diagnostics *connDiagnostics

	mu      sync.Mutex
	pending map[jsonrpc.ID]*exchange
}

func (t *tap) Write(ctx context.Context, message jsonrpc.Message) error {
	request, isRequest := message.(*jsonrpc.Request)
	e, watched := ctx.Value(exchangeKey{}).(*exchange)
	if !isRequest || !watched || !request.IsCall() {
		return t.Connection.Write(ctx, message)
	}
	if e.editParams != nil {
		params, err := jsontree.ParseBytes("", request.Params)
		if err != nil {
			return err
		}
		e.editParams(params)
		request.Params, _ = params.MarshalJSON()
	}
	t.mu.Lock()
	t.pending[request.ID] = e
	t.mu.Unlock()
	err := t.Connection.Write(ctx, message)
	// Newer servers give these errors an HTTP status too. Any other, such as a lost session, is not the tool's answer.
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		switch refusal.Code {
		case jsonrpc.CodeInvalidParams, jsonrpc.CodeMethodNotFound, mcp.CodeUnsupportedProtocolVersion:
			t.deliver(request.ID, reply{rpcError: refusal})
		}
	}
	return err
}

// Read gives the SDK only responses. It would queue requests and notifications without limit.
func (t *tap) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		message, err := t.Connection.Read(ctx)
		if request, ok := message.(*jsonrpc.Request); ok {
			t.serve(ctx, request)
			continue
		}
		if response, ok := message.(*jsonrpc.Response); ok {
			if answer, sent := replyOf(response); sent {
				t.deliver(response.ID, answer)
			}
		}
		return message, err
	}
}

// serve answers a request of the server. It waits while earlier answers are unread, which holds up a flood.
func (t *tap) serve(ctx context.Context, request *jsonrpc.Request) {
	response := &jsonrpc.Response{ID: request.ID}
	switch request.Method {
	case "notifications/tools/list_changed":
		t.diagnostics.update(func() { t.diagnostics.toolsChanged = true })
	case "ping":
		response.Result = json.RawMessage(`{}`)
	case "roots/list":
		response.Result = json.RawMessage(`{"roots":[]}`)
	}
	if !request.IsCall() {
		return
	}
	if response.Result == nil {
		response.Error = &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "audit does not offer this method"}
	}
	t.answering <- struct{}{}
	go func() {
		_ = t.Connection.Write(ctx, response) // A broken connection shows in the next read.
		<-t.answering
	}()
}

func (t *tap) deliver(id jsonrpc.ID, answer reply) {
	t.diagnostics.update(func() { t.diagnostics.sawMessage = true })
	t.mu.Lock()
	defer t.mu.Unlock()
	if e := t.pending[id]; e != nil {
		e.answer.Store(&answer)
		delete(t.pending, id)
	}
}
