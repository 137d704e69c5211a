package live

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// scripted connects to a server on a socket, whose answers after the handshake come from a function.
func scripted(t *testing.T, timeout string, answer func(out io.Writer, cursor *string) string) *Client {
	listener, key := listen(t, "tcp")
	go func() {
		connection, err := listener.Accept()
		if err != nil {
			return
		}
		defer connection.Close()
		_ = connection.(*net.TCPConn).SetReadBuffer(4096)
		for lines := bufio.NewScanner(connection); lines.Scan(); {
			var request struct {
				ID     json.RawMessage
				Method string
				Params struct{ Cursor *string }
			}
			if json.Unmarshal(lines.Bytes(), &request) != nil || request.ID == nil || request.Method == "" {
				continue
			}
			result := `{"protocolVersion": "2025-06-18", "capabilities": {}}`
			if request.Method != "initialize" {
				result = answer(connection, request.Params.Cursor)
			}
			fmt.Fprintf(connection, `{"jsonrpc": "2.0", "id": %s, "result": %s}`+"\n", request.ID, result)
		}
	}()
	return connect(t, key+", protocol-version: 2025-06-18, timeout: "+timeout)
}

func TestAnEmptyCursor(t *testing.T) {
	t.Parallel()
	const first = `{"tools": [{"name": "a"}], "nextCursor": ""}`
	for second, want := range map[string]int{`{"tools": [{"name": "b"}], "nextCursor": null}`: 2, first: 1, `{"tools": [], "nextCursor": ""}`: 1} {
		listing, err := scripted(t, "10s", func(_ io.Writer, cursor *string) string {
			if cursor == nil {
				return first
			}
			return second
		}).Tools(t.Context())
		if err != nil || strings.Count(string(listing), "name") != want {
			t.Errorf("then %s: got %s, %v", second, listing, err)
		}
	}
}

func TestAListHasADeadline(t *testing.T) {
	t.Parallel()
	// One page must never take this long, even on a busy machine.
	_, err := scripted(t, "2s", func(io.Writer, *string) string {
		time.Sleep(10 * time.Millisecond)
		return fmt.Sprintf(`{"tools": [], "nextCursor": "%d"}`, time.Now().UnixNano())
	}).Tools(t.Context())
	if err == nil || !strings.Contains(err.Error(), "did not end within 10s") {
		t.Errorf("got %v", err)
	}
}

func TestAFloodOfRequestsIsHeldUp(t *testing.T) {
	t.Parallel()
	const pings = 2000
	var sent atomic.Int64
	_, err := scripted(t, "10s", func(out io.Writer, _ *string) string {
		for ; sent.Load() < pings; sent.Add(1) {
			if _, err := fmt.Fprintf(out, `{"jsonrpc": "2.0", "id": "%065000d", "method": "ping"}`+"\n", sent.Load()); err != nil {
				break
			}
		}
		return `{"content": []}`
	}).Call(t.Context(), "any", nil, time.Second)
	if !errors.Is(err, ErrTimeout) || sent.Load() > pings/2 {
		t.Errorf("got %v after %d pings", err, sent.Load())
	}
}

func TestABatchInAnEvent(t *testing.T) {
	body := &unbatchedBody{in: bufio.NewReader(strings.NewReader(": hi\r\n\r\ndata: [{\"id\": 1},\r\ndata: {\"id\": 2}]\r\n\r\ndata: {}"))}
	got, err := io.ReadAll(body)
	if want := ": hi\r\n\r\nevent: message\ndata: {\"id\":1}\n\nevent: message\ndata: {\"id\":2}\n\ndata: {}"; string(got) != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
