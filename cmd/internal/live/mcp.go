package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"audit/internal/jsontree"
	"audit/internal/source"
)

// closeGrace is how long the SDK may take to end a session.
const closeGrace = 2 * time.Second

// An mcpSession lets the SDK speak the protocol, and takes the answers from beneath it.
type mcpSession struct {
	sdk *mcp.ClientSession
	// mustList is true until the SDK has seen the tools, where they may ask for arguments in HTTP headers.
	mustList bool
	// pages counts the requests for tools.
	pages int
}

func handshakeMCP(ctx context.Context, l *link, plan plan) (session, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "audit", Version: "1"}, &mcp.ClientOptions{
		// We have no roots, model or user to offer, and never send a call a second time.
		Capabilities:   &mcp.ClientCapabilities{},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
	})
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	var discovered, initialized exchange
	client.AddSendingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			switch method {
			case "server/discover":
				if ctx = discovered.watch(ctx); plan.discoverTimeout > 0 {
					defer time.AfterFunc(plan.discoverTimeout, func() { abandon(errDiscoverIgnored) }).Stop()
				}
			case "initialize":
				ctx = initialized.watch(ctx)
			case "notifications/initialized":
				if answer, ok := initialized.reply(); ok && l.web != nil {
					result, _ := answer.parse()
					l.web.version.Store(new(result.Get("protocolVersion").Str()))
				}
			}
			return next(ctx, method, request)
		}
	})
	sdk, err := client.Connect(ctx, tapped{l.transport, l.diagnostics}, &mcp.ClientSessionOptions{ProtocolVersion: plan.version})
	if err == nil {
		return &mcpSession{sdk: sdk, mustList: l.web != nil && sdk.InitializeResult().ProtocolVersion > lastInitializeVersion}, nil
	}
	if cause := context.Cause(ctx); errors.Is(cause, errDiscoverIgnored) {
		return nil, cause
	}
	if answer, ok := initialized.reply(); ok {
		return nil, judgeInitialize(answer, err)
	}
	return nil, err
}

// judgeInitialize tells what is wrong with an answer to `initialize`, or else returns the SDK's error.
func judgeInitialize(answer reply, err error) error {
	if failure := answer.rpcError; failure != nil {
		if failure.Code == mcp.CodeUnsupportedProtocolVersion {
			return refusal{fmt.Sprintf("it wants an unsupported version: %q %s", failure.Message, failure.Data), true}
		}
		return refusal{reason: fmt.Sprintf("it answers `initialize` with the error %q", failure.Message)}
	}
	result, _ := answer.parse()
	switch version := result.Get("protocolVersion").Str(); {
	case version == "":
		return refusal{reason: "its answer to `initialize` has no `protocolVersion`"}
	case !slices.Contains(mcp.SupportedProtocolVersions(), version):
		return refusal{fmt.Sprintf("it speaks the unsupported version %q", version), true}
	}
	if unfit := json.Unmarshal(answer.result, new(mcp.InitializeResult)); unfit != nil {
		return refusal{reason: fmt.Sprintf("its answer to `initialize` is malformed: %v", unfit)}
	}
	return err
}

func (s *mcpSession) serverName() string {
	if info := s.sdk.InitializeResult().ServerInfo; info != nil {
		return info.Name
	}
	return ""
}

func (s *mcpSession) list(ctx context.Context, cursor *string) (reply, error) {
	s.mustList = false
	s.pages++
	// The SDK cannot send an empty cursor, and answers a repeated one from its cache. So it gets a new one each time, which the tap replaces.
	e := exchange{editParams: func(params *jsontree.Node) {
		params.Members = slices.DeleteFunc(params.Members, func(m jsontree.Member) bool { return m.Key == "cursor" })
		if cursor != nil {
			params.Set("cursor", jsontree.NewString(*cursor, source.Span{}))
		}
	}}
	_, err := s.sdk.ListTools(e.watch(ctx), &mcp.ListToolsParams{Cursor: strconv.Itoa(s.pages)})
	return e.outcome(err)
}

func (s *mcpSession) call(ctx context.Context, tool string, arguments json.RawMessage) (reply, error) {
	if s.mustList {
		s.mustList = false
		// A list that fails costs only the headers, and the server says so if it misses them.
		for _, err := range s.sdk.Tools(ctx, nil) {
			if err != nil || ctx.Err() != nil {
				break
			}
		}
	}
	var e exchange
	_, err := s.sdk.CallTool(e.watch(ctx), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	return e.outcome(err)
}

func (s *mcpSession) close() {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		_ = s.sdk.Close()
	}()
	select {
	case <-closed:
	case <-time.After(closeGrace):
	}
}
