package live

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"audit/cmd/internal/live/echo"
	"audit/internal/config"
	"audit/internal/jsontree"
	"audit/internal/source"
)

func TestMain(m *testing.M) {
	// Under the race detector a program sleeps for a second before it exits.
	os.Setenv("GORACE", "atexit_sleep_ms=0")
	// These tests mostly wait, so more can run at once than there are cores.
	_ = flag.Set("test.parallel", "16")
	testscript.Main(m, map[string]func(){"echo-server": echo.Main})
}

// target reads the keys of a surface. An echo server that it starts must be gone after the test.
func target(t *testing.T, keys string) *Target {
	t.Helper()
	root := t.TempDir()
	t.Cleanup(func() {
		if err := echo.CheckGone(filepath.Join(root, "PIDS")); err != nil {
			t.Error(err)
		}
	})
	keys = strings.Replace(keys, "[echo-server", "[echo-server, -pids, PIDS", 1)
	settings, err := config.Parse(&source.File{Path: ".auditrc.yaml", Text: "surfaces: {running: {" + keys + "}}"})
	if err != nil {
		t.Fatal(err)
	}
	surface := settings.Surfaces["running"]
	result, err := NewTarget("running", surface, root, surface.Timeout)
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(keys, "-delay") || strings.Contains(keys, "-discover, ignore") {
		result.discoverTimeout = 200 * time.Millisecond
	}
	return result
}

func connect(t *testing.T, keys string) *Client {
	t.Helper()
	client, err := target(t, keys).Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

func parse(t *testing.T, text string) *jsontree.Node {
	t.Helper()
	node, err := jsontree.ParseBytes("", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func serveHTTP(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func listen(t *testing.T, network string) (net.Listener, string) {
	t.Helper()
	address := "127.0.0.1:0"
	if network == "unix" {
		// The path of t.TempDir can be too long for a socket.
		dir, err := os.MkdirTemp("", "echo")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { os.RemoveAll(dir) })
		address = filepath.Join(dir, "s")
	}
	listener, err := net.Listen(network, address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener, fmt.Sprintf("url: '%s://%s'", network, listener.Addr())
}

func serveSocket(t *testing.T, network string, server echo.Server) string {
	listener, key := listen(t, network)
	go server.Accept(listener)
	return key
}

func wantEcho(t *testing.T, client *Client) {
	t.Helper()
	// Longer than the 64 KiB at which line readers tend to stop.
	text := strings.Repeat("é", 70_000)
	response, err := client.Call(t.Context(), "echo", parse(t, `{"text": "`+text+`"}`), 0)
	if err != nil {
		t.Fatal(err)
	}
	if response.Failed() || response.At("structuredContent.text").Str() != text {
		t.Errorf("the echo is %.200s", response.Root)
	}
}

func TestListsAndCallsOverEveryTransport(t *testing.T) {
	t.Parallel()
	web := serveHTTP(t, echo.Server{}.Handler())
	for name, keys := range map[string]string{
		"stdio":                  "command: [echo-server]",
		"newer era":              "command: [echo-server, -newer]",
		"newer era, slow":        "command: [echo-server, -newer, -delay, 400ms]",
		"batches":                "command: [echo-server, -batch]",
		"batches over HTTP":      "url: " + serveHTTP(t, echo.Server{Batch: true}.Handler()) + "/plain",
		"log lines":              "command: [echo-server, -noisy]",
		"pages":                  "command: [echo-server, -paging, pages]",
		"content-length":         "command: [echo-server, -framing, content-length, -noisy], framing: content-length",
		"content-length replies": "command: [echo-server, -framing, reply-only]",
		"ignores discover":       "command: [echo-server, -discover, ignore]",
		"exits on discover":      "command: [echo-server, -discover, exit]",
		"pinned version":         "command: [echo-server, -discover, exit], protocol-version: 2025-06-18",
		"lingers":                "command: [echo-server, -linger]",
		"leaves a child":         "command: [echo-server, -child]",
		"http with JSON":         "url: " + web + "/plain",
		"http with sessions":     "url: " + web + "/mcp",
		"http, newer era":        "url: " + web + "/stateless",
		"legacy SSE":             "url: " + web + "/sse",
		"tcp":                    serveSocket(t, "tcp", echo.Server{}),
		"unix":                   serveSocket(t, "unix", echo.Server{Framing: "content-length"}) + ", framing: content-length",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client := connect(t, keys+", expect: echo")
			wantEcho(t, client)
			listing, err := client.Tools(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			tools := parse(t, string(listing))
			if len(tools.Items) != 3 || Descend(tools, "0.inputSchema.properties.text.x-unit").Str() != "words" {
				t.Errorf("the tools are %s", listing)
			}
		})
	}
}

func TestKeepsWhatTheSDKWouldDrop(t *testing.T) {
	client := connect(t, serveSocket(t, "tcp", echo.Server{Tools: `[{"name": "odd", "description": 7, "x-vendor": 1}, null]`}))
	listing, err := client.Tools(t.Context())
	if want := `[{"description":7,"name":"odd","x-vendor":1},null]`; err != nil || string(listing) != want {
		t.Errorf("got %s, %v; want %s", listing, err, want)
	}
	response, err := client.Call(t.Context(), "reply", parse(t, `{"content": [{"type": "hologram"}, null], "extra": 1}`), 0)
	if err != nil || response.At("content.0.type").Str() != "hologram" || response.At("extra") == nil {
		t.Errorf("got %v, %v", response, err)
	}
}

func TestACP(t *testing.T) {
	for _, network := range []string{"tcp", "unix"} {
		t.Run(network, func(t *testing.T) {
			client := connect(t, serveSocket(t, network, echo.Server{Framing: "acp", Noisy: true})+", protocol: acp, expect: echo")
			if _, err := client.Call(t.Context(), "hang", nil, 50*time.Millisecond); !errors.Is(err, ErrTimeout) {
				t.Errorf("a hang gives %v", err)
			}
			wantEcho(t, client)
			response, err := client.Call(t.Context(), "mixer/mute", parse(t, `{"track": 2}`), 0)
			if want := `{"arguments":{"track":2},"server":"mixer","tool":"mute"}`; err != nil || response.Body().String() != want {
				t.Errorf("got %v, %v; want %s", response, err, want)
			}
			if response, err = client.Call(t.Context(), "nothing", nil, 0); err != nil || !response.Failed() {
				t.Errorf("an unknown method gives %v, %v", response, err)
			}
			if response, err = client.Call(t.Context(), "void", nil, 0); err != nil || response.Failed() {
				t.Errorf("a null result gives %v, %v", response, err)
			}
			if _, err := client.Tools(t.Context()); err == nil || !strings.Contains(err.Error(), "no tool listing") {
				t.Errorf("listing gives %v", err)
			}
		})
	}
}

func TestAHangTimesOutAndTheConnectionLivesOn(t *testing.T) {
	for _, keys := range []string{"command: [echo-server]", "url: " + serveHTTP(t, echo.Server{}.Handler()) + "/plain"} {
		client := connect(t, keys)
		if _, err := client.Call(t.Context(), "hang", nil, 50*time.Millisecond); !errors.Is(err, ErrTimeout) {
			t.Errorf("%s: got %v", keys, err)
		}
		wantEcho(t, client)
	}
}

func TestAFloodOnStderrBlocksNothing(t *testing.T) {
	client := connect(t, "command: [echo-server]")
	if _, err := client.Call(t.Context(), "flood", nil, 0); err != nil {
		t.Fatal(err)
	}
	_, err := client.Call(t.Context(), "crash", nil, 0)
	wantServerError(t, err, Unreachable, "caught fire")
	if len(err.Error()) > 1000 {
		t.Errorf("the message has %d bytes", len(err.Error()))
	}
}

func TestCancellingStopsAServerThatIsStillStarting(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := target(t, "command: [echo-server, -delay, 1m]").Connect(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestWaitsForAServerThatIsNotListeningYet(t *testing.T) {
	listener, key := listen(t, "unix")
	path := listener.Addr().String()
	if err := os.Rename(path, path+".later"); err != nil {
		t.Fatal(err)
	}
	go echo.Server{}.Accept(listener)
	time.AfterFunc(150*time.Millisecond, func() { _ = os.Rename(path+".later", path) })
	wantEcho(t, connect(t, key+", wait: 30s"))
}

func TestASurfaceWithoutAServerConnectsToNothing(t *testing.T) {
	if _, err := NewTarget("pinned", &config.Surface{}, t.TempDir(), 0); err == nil || !strings.Contains(err.Error(), "not a running server") {
		t.Errorf("got %v", err)
	}
}
