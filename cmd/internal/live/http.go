package live

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// errOtherOrigin refuses a redirect, or an SSE endpoint, on another host: the headers are meant for this one.
var errOtherOrigin = errors.New("it sends its clients to another address")

// An httpClient is the HTTP client of one connection. It adds the configured headers, and limits what it reads.
type httpClient struct {
	target      *Target
	diagnostics *connDiagnostics
	base        *http.Transport
	// version is the revision that `initialize` agreed on. The SDK sends it only on a connection that is not tapped.
	version atomic.Pointer[string]

	// lifetime ends every request when the link is closed.
	lifetime context.Context
	end      context.CancelFunc
}

func newHTTPClient(t *Target, diagnostics *connDiagnostics) *httpClient {
	w := &httpClient{target: t, diagnostics: diagnostics, base: &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true}}
	// A call on a kept connection that the server has just dropped could be neither judged nor repeated.
	w.base.DisableKeepAlives = true
	w.lifetime, w.end = context.WithCancel(context.Background())
	return w
}

func (w *httpClient) close() { w.end() }

func (w *httpClient) transport(sse bool) mcp.Transport {
	client := &http.Client{Transport: w}
	if sse {
		return &legacySSE{w, mcp.SSEClientTransport{Endpoint: w.target.address, HTTPClient: client, MaxEventSize: 2 * maxFrameSize}}
	}
	// The retry resumes a broken stream of events; it does not send the call again.
	return &mcp.StreamableClientTransport{
		Endpoint: w.target.address, HTTPClient: client, MaxEventSize: 2 * maxFrameSize, MaxRetries: 1, DisableStandaloneSSE: true,
	}
}

// legacySSE keeps its stream of events open after the handshake's context has ended.
type legacySSE struct {
	web *httpClient
	sdk mcp.SSEClientTransport
}

func (t *legacySSE) Connect(ctx context.Context) (mcp.Connection, error) {
	defer context.AfterFunc(ctx, t.web.end)()
	return t.sdk.Connect(t.web.lifetime)
}

// RoundTrip implements http.RoundTripper.
func (w *httpClient) RoundTrip(request *http.Request) (*http.Response, error) {
	if origin, _ := url.Parse(w.target.address); request.URL.Scheme != origin.Scheme || hostAndPort(request.URL) != hostAndPort(origin) {
		err := fmt.Errorf("%w, %s://%s", errOtherOrigin, request.URL.Scheme, request.URL.Host)
		w.diagnostics.fail(err)
		return nil, err
	}
	ctx, cancel := context.WithCancel(request.Context())
	forget := context.AfterFunc(w.lifetime, cancel)
	release := func() { forget(); cancel() }
	request = request.Clone(ctx)
	w.addHeaders(request)
	response, err := w.base.RoundTrip(request)
	if err != nil {
		if ctx.Err() == nil {
			w.diagnostics.fail(err)
		}
		release()
		return nil, err
	}
	if request.Method != http.MethodDelete {
		w.diagnostics.update(func() { w.diagnostics.status = response.StatusCode })
	}
	isEvents := strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream")
	response.Body = &limitedBody{body: response.Body, diagnostics: w.diagnostics, perLine: isEvents, release: release}
	unbatchBody(response, isEvents)
	return response, nil
}

func (w *httpClient) addHeaders(request *http.Request) {
	const versionHeader = "Mcp-Protocol-Version"
	if version := w.version.Load(); version != nil && request.Header.Get(versionHeader) == "" {
		request.Header.Set(versionHeader, *version)
	}
	for name, value := range w.target.headers {
		if strings.EqualFold(name, "Host") {
			request.Host = value
		} else {
			request.Header.Set(name, value)
		}
	}
}

func hostAndPort(address *url.URL) string {
	usual := ":80"
	if address.Scheme == "https" {
		usual = ":443"
	}
	return strings.ToLower(strings.TrimSuffix(address.Host, usual))
}

// A limitedBody fails when a body, or one line of a stream of events, passes maxFrameSize.
type limitedBody struct {
	body        io.ReadCloser
	diagnostics *connDiagnostics
	perLine     bool
	size        int
	release     func()
}

func (b *limitedBody) Read(p []byte) (int, error) {
	n, err := b.body.Read(p)
	b.size += n
	if last := bytes.LastIndexByte(p[:n], '\n'); b.perLine && last >= 0 {
		b.size = n - last
	}
	if b.size > maxFrameSize {
		b.diagnostics.fail(frameTooLarge())
		return 0, frameTooLarge()
	}
	return n, err
}

func (b *limitedBody) Close() error {
	defer b.release()
	return b.body.Close()
}
