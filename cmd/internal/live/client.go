// Package live talks to a running server: MCP over stdio, HTTP or a socket, and
// ACP over a socket. Answers are kept as the server sent them, and every wait has a timeout.
package live

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"audit/internal/jsontree"
	"audit/internal/spell"
	"audit/rules"
)

// defaultTimeout is how long an answer may take when nothing else is set.
const defaultTimeout = 30 * time.Second

// ErrTimeout is the cause of the error for a request that got no answer in time.
// The connection can still be used.
var ErrTimeout = errors.New("timed out")

// ErrUnusable is the cause of the error for an answer that is not a tool result.
// The connection can still be used.
var ErrUnusable = errors.New("is not usable")

// A session is a connection after its handshake, in one protocol.
type session interface {
	// list and call return a reply only when the server sent one. The first page has no cursor.
	list(ctx context.Context, cursor *string) (reply, error)
	call(ctx context.Context, tool string, arguments json.RawMessage) (reply, error)
	// serverName is what the server calls itself, or "".
	serverName() string
	close()
}

// A Client is a connection to one server. It makes one request at a time.
type Client struct {
	target  *Target
	link    *link
	session session
}

// Connect starts or dials the server, shakes hands, and makes sure that it is
// the expected one. The caller must close the client.
func (t *Target) Connect(ctx context.Context) (*Client, error) {
	client, err := t.negotiate(ctx)
	if err != nil {
		return nil, err
	}
	if err := client.identify(ctx); err != nil {
		client.Close()
		return nil, err
	}
	return client, nil
}

// Close ends the connection. A server that the client started is gone when it returns.
func (c *Client) Close() {
	if c.session != nil {
		c.session.close()
	}
	c.link.close()
}

// StrayOutput returns a finding of a rule if a server on stdio has written anything but the protocol to its stdout.
func (c *Client) StrayOutput(rule string) (findings []rules.Finding) {
	d := c.link.diagnostics
	d.update(func() {
		if c.link.process != nil && d.strayCount > 0 {
			findings = append(findings, rules.New(rule, c.target.Name, c.target.Position(),
				fmt.Sprintf("%s wrote %q to stdout (%s in all), where only the protocol belongs; write logs to stderr",
					c.target.Name, c.target.Secrets.Excerpt(d.firstStray), spell.Count(d.strayCount, "stray line"))))
		}
	})
	return findings
}

// Call calls a tool, once. A timeout of 0 is the target's. An error means that no
// answer came: it is ErrTimeout, ErrUnusable, the context's error, or a *ServerError when the connection is lost.
func (c *Client) Call(ctx context.Context, tool string, arguments *jsontree.Node, timeout time.Duration) (*Response, error) {
	encoded := json.RawMessage("{}")
	if arguments.Is(jsontree.Object) {
		encoded, _ = arguments.MarshalJSON()
	}
	answer, err := c.ask(ctx, fmt.Sprintf("the call of %q", tool), timeout, func(ctx context.Context) (reply, error) {
		return c.session.call(ctx, tool, encoded)
	})
	if err != nil {
		return nil, err
	}
	response, err := newResponse(answer, c.target.settings.IsACP())
	if err != nil {
		return nil, fmt.Errorf("the answer to the call of %q %w: %w", tool, ErrUnusable, err)
	}
	return response, nil
}

// ask makes one request, and tells why it got no answer. What names the request in messages.
func (c *Client) ask(ctx context.Context, what string, timeout time.Duration, request func(context.Context) (reply, error)) (reply, error) {
	timeout = cmp.Or(timeout, c.target.timeout)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var status int
	c.link.diagnostics.update(func() { c.link.diagnostics.status = 0 })
	answer, err := request(limited)
	c.link.diagnostics.update(func() { status = c.link.diagnostics.status })
	switch broken := c.link.diagnostics.failure(); {
	case err == nil:
		return answer, nil
	case ctx.Err() != nil:
		return reply{}, context.Cause(ctx)
	case errors.Is(broken, errFraming):
		return reply{}, c.target.serverError(WrongProtocol, fmt.Sprintf("during %s, %v", what, broken), c.link)
	case limited.Err() != nil && broken == nil:
		return reply{}, fmt.Errorf("%s %w after %v", what, ErrTimeout, timeout)
	case isTransientStatus(status) && broken == nil:
		return reply{}, fmt.Errorf("the answer to %s %w: it is HTTP %d %s", what, ErrUnusable, status, http.StatusText(status))
	default:
		return reply{}, c.target.serverError(Unreachable, fmt.Sprintf("during %s, %s", what, c.link.whyLost(cmp.Or(broken, err))), c.link)
	}
}

// unanswered turns an error into a ServerError, for a request which must be answered.
func (c *Client) unanswered(err error) error {
	if errors.Is(err, ErrUnusable) {
		return c.target.serverError(WrongProtocol, err.Error(), c.link)
	}
	if errors.Is(err, ErrTimeout) {
		return c.target.serverError(Unreachable, err.Error(), c.link).advise("if it is only slow, raise `timeout`")
	}
	return err
}
