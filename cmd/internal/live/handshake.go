package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastInitializeVersion is the newest revision of MCP that starts with
// `initialize`. Later ones start with `server/discover`.
const lastInitializeVersion = "2025-11-25"

// defaultDiscoverTimeout is how long a server has to answer server/discover before it is taken for an older one.
const defaultDiscoverTimeout = 3 * time.Second

// errDiscoverIgnored ends an attempt whose server/discover got no answer in time.
var errDiscoverIgnored = errors.New("it did not answer server/discover")

// A plan is one way to try the handshake.
type plan struct {
	// version is the revision to ask for; "" asks for the newest.
	version string
	// discoverTimeout, unless 0, limits the wait for server/discover.
	discoverTimeout time.Duration
	framing         framing
	sse             bool
}

// A failure is an attempt that did not get through the handshake.
type failure struct {
	err error
	// link is closed, or nil when there never was one.
	link *link
	// lost explains err, from before the link was closed.
	lost string

	sawMessage, sawHeader bool
	status                int
}

// negotiate tries plans, each on a fresh connection or process, until one works or none is left.
func (t *Target) negotiate(ctx context.Context) (*Client, error) {
	current := plan{version: t.settings.ProtocolVersion, framing: framing(strings.TrimPrefix(t.settings.Framing, "auto"))}
	switch {
	case t.settings.IsACP():
		current.framing = framingACP
	case current.version == "":
		current.discoverTimeout = min(cmp.Or(t.discoverTimeout, defaultDiscoverTimeout), t.timeout)
	}
	var first *failure
	for tried := map[plan]bool{}; ; {
		client, failed := t.attemptUntilListening(ctx, current)
		switch {
		case failed == nil:
			return client, nil
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		case current.sse && !failed.sawMessage:
			// It is not an SSE server either, and what it said to the first request tells more.
			return nil, t.explain(first)
		}
		first, tried[current] = cmp.Or(first, failed), true
		if current = t.fallback(current, failed, first); tried[current] {
			return nil, t.explain(failed)
		}
	}
}

// fallback returns the plan to try after a failure, or the same plan when there is no other.
func (t *Target) fallback(p plan, failed, first *failure) plan {
	switch {
	case failed.link == nil || isDialError(failed.err) || errors.Is(failed.err, errFraming) || p.sse || refusesAccess(failed.status):
	case failed.sawHeader && !failed.sawMessage && p.framing == framingAuto:
		// It complained of our line, in a frame with a header.
		p.framing = framingHeader
	case errors.Is(failed.err, ErrTimeout):
	case p.discoverTimeout > 0:
		p.version, p.discoverTimeout = lastInitializeVersion, 0
	case failed.sawMessage && errors.Is(first.err, errDiscoverIgnored):
		// It was only slow to start, and has no `initialize`.
		p.version = ""
	case failed.status >= http.StatusBadRequest && failed.status < http.StatusInternalServerError, failed.link.web != nil &&
		!failed.sawMessage && failed.status == http.StatusOK:
		p.sse, p.version = true, min(cmp.Or(p.version, lastInitializeVersion), lastInitializeVersion)
	}
	return p
}

func refusesAccess(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

func isTransientStatus(status int) bool {
	return status >= http.StatusInternalServerError || status == http.StatusTooManyRequests
}

func (t *Target) attempt(ctx context.Context, plan plan) (*Client, *failure) {
	l, err := t.open(ctx, plan)
	if err != nil {
		return nil, &failure{err: err}
	}
	// The margin lets a discoverTimeout as long as the timeout end first.
	limited, cancel := context.WithTimeoutCause(ctx, t.timeout+plan.discoverTimeout/10, ErrTimeout)
	defer cancel()
	client := &Client{target: t, link: l}
	if plan.framing == framingACP {
		client.session, err = handshakeACP(limited, l)
	} else {
		client.session, err = handshakeMCP(limited, l, plan)
	}
	if err == nil {
		return client, nil
	}
	failed := &failure{link: l, err: cmp.Or(context.Cause(limited), l.diagnostics.failure(), err)}
	l.diagnostics.update(func() {
		failed.sawMessage, failed.sawHeader, failed.status = l.diagnostics.sawMessage, l.diagnostics.sawHeader, l.diagnostics.status
	})
	if _, answered := errors.AsType[refusal](err); answered || errors.Is(err, errDiscoverIgnored) {
		failed.err = err
	} else if limited.Err() == nil && !errors.Is(failed.err, errFraming) {
		failed.lost = l.whyLost(failed.err)
	}
	l.close()
	return nil, failed
}

// A refusal is a server's answer to the handshake that rules out going on.
type refusal struct {
	reason  string
	version bool
}

func (r refusal) Error() string { return r.reason }

// explain says which kind of ServerError a failed handshake is.
func (t *Target) explain(f *failure) *ServerError {
	refused, answered := errors.AsType[refusal](f.err)
	status := fmt.Sprintf("it answers with HTTP %d %s", f.status, http.StatusText(f.status))
	switch {
	case f.link == nil || isDialError(f.err):
		return t.serverError(Unreachable, withoutAddress(f.err).Error(), nil)
	case refusesAccess(f.status):
		return t.serverError(Unreachable, status, f.link).advise("check the credentials in `headers`")
	case isTransientStatus(f.status):
		return t.serverError(Unreachable, status, f.link)
	case answered && refused.version:
		return t.serverError(WrongProtocol, refused.reason, f.link).
			advise("upgrade the server or audit, which speaks " + strings.Join(mcp.SupportedProtocolVersions(), ", "))
	case answered || errors.Is(f.err, errFraming):
		return t.serverError(WrongProtocol, f.err.Error(), f.link)
	case errors.Is(f.err, errOtherOrigin):
		return t.serverError(Unreachable, withoutAddress(f.err).Error(), nil).advise("if you trust that address, put it in `url`")
	case f.status != 0 && !f.sawMessage && f.lost != "" && f.link.diagnostics.failure() == nil:
		return t.serverError(WrongProtocol, status+", and no JSON-RPC", f.link).advise("check the path in `url`, which often ends in /mcp or /sse")
	}
	cause, kind := cmp.Or(f.lost, fmt.Sprintf("it timed out: no answer to the handshake within %v", t.timeout)), Unreachable
	crashed := f.lost != "" && f.link.process != nil && !f.link.process.succeeded()
	if !f.link.diagnostics.stray.isEmpty() && !f.sawMessage && !crashed {
		kind = WrongProtocol
	}
	serverErr := t.serverError(kind, cause, f.link)
	if f.lost == "" && f.link.web == nil && !t.settings.IsACP() {
		return serverErr.advise("check that it is an MCP server; raise `timeout` if it starts slowly, or set `framing: content-length` if it waits for that header")
	}
	if isSocket := f.link.web == nil && f.link.process == nil; isSocket && kind == Unreachable && !f.sawMessage {
		return serverErr.advise("something listens there, so check that it is the server, and its `protocol` and `framing`")
	}
	return serverErr
}
