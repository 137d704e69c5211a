package live

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/url"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// How long, and how often, an address is tried while nothing listens there.
const (
	defaultWait   = time.Second
	retryInterval = 100 * time.Millisecond
)

// A link is one attempt's way to the server: a process, a socket or an HTTP client.
type link struct {
	transport   mcp.Transport
	diagnostics *connDiagnostics
	process     *process    // nil unless we started the server
	web         *httpClient // nil unless it is HTTP
	close       func()
}

func (t *Target) open(ctx context.Context, plan plan) (*link, error) {
	l := &link{diagnostics: &connDiagnostics{}}
	switch t.network {
	case "":
		p, err := startProcess(t, &l.diagnostics.stderr)
		if err != nil {
			return nil, err
		}
		s := newStream(p.stdout, p.stdin, plan.framing, l.diagnostics)
		l.transport, l.process, l.close = s, p, func() { _ = s.Close(); p.stop() }
	case "http":
		l.web = newHTTPClient(t, l.diagnostics)
		l.transport, l.close = l.web.transport(plan.sse), l.web.close
	default:
		dialer := net.Dialer{Timeout: t.timeout}
		socket, err := dialer.DialContext(ctx, t.network, t.address)
		if err != nil {
			return nil, err
		}
		s := newStream(socket, socket, plan.framing, l.diagnostics)
		l.transport, l.close = s, func() { _ = s.Close() }
	}
	return l, nil
}

// whyLost explains the error that ended a connection.
func (l *link) whyLost(err error) string {
	if l.process != nil && l.process.endsWithin(exitGrace) {
		return "it exited (" + l.process.cmd.ProcessState.String() + ")"
	}
	if errors.Is(err, io.EOF) || errors.Is(err, mcp.ErrConnectionClosed) {
		return "it closed the connection"
	}
	return "the connection failed: " + withoutAddress(err).Error()
}

// withoutAddress drops the URL from an HTTP client's error: it may hold a secret, and the message has it already.
func withoutAddress(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

func isDialError(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op == "dial"
}

// attemptUntilListening repeats an attempt for as long as nothing listens at the address and the config allows.
func (t *Target) attemptUntilListening(ctx context.Context, plan plan) (*Client, *failure) {
	deadline := time.Now().Add(cmp.Or(t.settings.Wait, defaultWait))
	for {
		client, failed := t.attempt(ctx, plan)
		if failed == nil || !isDialError(failed.err) || time.Now().After(deadline) {
			return client, failed
		}
		select {
		case <-ctx.Done():
			return nil, failed
		case <-time.After(retryInterval):
		}
	}
}
