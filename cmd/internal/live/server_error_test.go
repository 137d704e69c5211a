package live

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"audit/cmd/internal/live/echo"
	"audit/internal/config"
	"audit/internal/source"
)

func wantServerError(t *testing.T, err error, kind Kind, words ...string) {
	t.Helper()
	if serverErr, ok := errors.AsType[*ServerError](err); !ok || serverErr.Kind != kind {
		t.Fatalf("got %v; want serverErr of the kind %s", err, kind)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("the message lacks %q:\n%v", word, err)
		}
	}
}

func answering(t *testing.T, status int, body string) string {
	return "url: " + serveHTTP(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
}

func TestTellsWhyAServerCannotBeUsed(t *testing.T) {
	t.Parallel()
	greeter, greeterKey := listen(t, "tcp")
	go func() {
		for {
			connection, err := greeter.Accept()
			if err != nil {
				return
			}
			fmt.Fprintln(connection, "220 mail is ready")
			go func() { _, _ = io.Copy(io.Discard, connection) }()
		}
	}()
	const remedies = ", remedies: {unreachable: Start it., wrong-server: Open Demo., protocol: Update it.}"
	for name, test := range map[string]struct {
		keys string
		kind Kind
		want []string
	}{
		"no program":     {"command: [no-such-mixer]", Unreachable, []string{"cannot start no-such-mixer", "build the server"}},
		"no folder":      {"command: [echo-server], cwd: gone", Unreachable, []string{"`cwd`, gone,"}},
		"dies":           {"command: [echo-server, -say, hello, -die, no licence]" + remedies, Unreachable, []string{"is not reachable", "exit status 1", "| no licence", "Start it."}},
		"hangs":          {"command: [echo-server, -delay, 1m], timeout: 200ms", Unreachable, []string{"within 200ms", "framing: content-length"}},
		"no socket":      {"url: unix://gone.sock, wait: 1ms", Unreachable, []string{"start the server"}},
		"unauthorised":   {answering(t, 401, ""), Unreachable, []string{"HTTP 401", "credentials"}},
		"gateway":        {answering(t, 502, ""), Unreachable, []string{"HTTP 502"}},
		"web page":       {answering(t, 200, "<html>"), WrongProtocol, []string{"HTTP 200", "no JSON-RPC"}},
		"wrong path":     {answering(t, 404, ""), WrongProtocol, []string{"HTTP 404", "/mcp"}},
		"other protocol": {greeterKey + ", timeout: 1s" + remedies, WrongProtocol, []string{"does not speak the protocol", "| 220 mail is ready", "Update it."}},
		"old version":    {"command: [echo-server, -version, 2019-01-01]", WrongProtocol, []string{`unsupported version "2019-01-01"`, "2025-11-25"}},
		"other name":     {"command: [echo-server], expect: {name: mixer}" + remedies, WrongServer, []string{"not the expected server", `the server "echo"`, `"status"`, "Open Demo."}},
		"other project": {
			"command: [echo-server], expect: {probe: {tool: status, path: structuredContent.project, equals: Live}}",
			WrongServer, []string{`is "Demo", not "Live"`},
		},
		"probe fails": {"command: [echo-server], expect: {probe: {tool: project, includes: not found}}", WrongServer, []string{`"project" failed`}},
		"cursor loop": {"command: [echo-server, -paging, loop]", WrongProtocol, []string{`repeats the cursor "1"`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client, err := target(t, test.keys).Connect(t.Context())
			if err == nil {
				defer client.Close()
				_, err = client.Tools(t.Context())
			}
			wantServerError(t, err, test.kind, test.want...)
		})
	}
}

func TestACrashIsNoAnswer(t *testing.T) {
	t.Parallel()
	// The child keeps stdout open, so the stream alone does not show the crash.
	for _, keys := range []string{"command: [echo-server]", "command: [echo-server, -child]"} {
		_, err := connect(t, keys).Call(t.Context(), "crash", nil, 0)
		wantServerError(t, err, Unreachable, `the call of "crash"`, "exit status 3", "caught fire")
	}
}

func TestABrokenHTTPCallIsNotRepeated(t *testing.T) {
	var calls atomic.Int32
	var broken atomic.Bool
	handler := echo.Server{}.Handler()
	client := connect(t, "url: "+serveHTTP(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if broken.Load() {
			calls.Add(1)
			panic(http.ErrAbortHandler)
		}
		handler.ServeHTTP(w, r)
	}))+"/plain")
	broken.Store(true)
	_, err := client.Call(t.Context(), "echo", nil, 0)
	wantServerError(t, err, Unreachable, "closed the connection")
	if calls.Load() != 1 {
		t.Errorf("the call was sent %d times", calls.Load())
	}
}

func TestAnHTTPErrorIsNoAnswerAndTheConnectionLivesOn(t *testing.T) {
	var overloaded atomic.Bool
	handler := echo.Server{}.Handler()
	client := connect(t, "url: "+serveHTTP(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if overloaded.Swap(false) {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		handler.ServeHTTP(w, r)
	}))+"/plain")
	overloaded.Store(true)
	if _, err := client.Call(t.Context(), "echo", nil, 0); !errors.Is(err, ErrUnusable) {
		t.Errorf("got %v", err)
	}
	wantEcho(t, client)
}

func TestAFrameOverTheLimit(t *testing.T) {
	t.Parallel()
	for name, keys := range map[string]string{
		"line":   "command: [echo-server]",
		"header": "command: [echo-server, -framing, reply-only]",
		"http":   "url: " + serveHTTP(t, echo.Server{}.Handler()) + "/plain",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, err := connect(t, keys).Call(t.Context(), "huge", nil, 0)
			wantServerError(t, err, WrongProtocol, "limit of 16 MiB")
		})
	}
}

func TestHeadersGoOnlyToTheConfiguredHost(t *testing.T) {
	t.Setenv("MIXER_LOGIN", "s3same-open")
	var seen atomic.Pointer[string]
	handler := echo.Server{}.Handler()
	server := serveHTTP(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen.Store(new(r.Header.Get("Authorization")))
		handler.ServeHTTP(w, r)
	}))
	const headers = ", headers: {Authorization: 'Bearer ${MIXER_LOGIN}'}"

	redirect := serveHTTP(t, http.RedirectHandler(server+"/plain", http.StatusTemporaryRedirect))
	_, err := target(t, "url: "+redirect+headers).Connect(t.Context())
	wantServerError(t, err, Unreachable, "another address")
	if seen.Load() != nil {
		t.Error("the redirect was followed")
	}
	connect(t, "url: "+server+"/plain"+headers)
	if got := *seen.Load(); got != "Bearer s3same-open" {
		t.Errorf("the header is %q", got)
	}
}

func TestSecretsStayOutOfMessages(t *testing.T) {
	t.Setenv("MIXER_LOGIN", "from-the-shell")
	t.Setenv("STUDIO_TOKEN", "inherited-one")
	_, err := target(t, `command: [echo-server, -die, "$A $API_KEY $STUDIO_TOKEN"], env: {A: "${MIXER_LOGIN}", API_KEY: written-out}`).Connect(t.Context())
	wantServerError(t, err, Unreachable, "| ${MIXER_LOGIN} [hidden] ${STUDIO_TOKEN}")

	address := strings.Replace(answering(t, 500, ""), "url: http://", "http://me:hunter22@", 1)
	_, err = target(t, "url: '"+address+"/?api_key=abc123'").Connect(t.Context())
	wantServerError(t, err, Unreachable, "me:[hidden]@", "api_key=[hidden]")
}

func TestTheServersEnvironment(t *testing.T) {
	t.Setenv("GIT_INDEX_FILE", "hook-index")
	t.Setenv("STUDIO", "two")
	client := connect(t, `command: [echo-server], env: {ROOM: "${STUDIO}-${DESK:-left}"}`)
	for name, want := range map[string]string{"GIT_INDEX_FILE": "", "STUDIO": "two", "ROOM": "two-left"} {
		response, err := client.Call(t.Context(), "env", parse(t, `{"name": "`+name+`"}`), 0)
		if err != nil || response.Note() != want {
			t.Errorf("%s: got %v, %v; want %q", name, response, err, want)
		}
	}

	settings, _ := config.Parse(&source.File{Path: "c.yaml", Text: "surfaces:\n  s:\n    command: [a]\n    env: {A: '${NOT_SET_ANYWHERE}'}"})
	if _, err := NewTarget("s", settings.Surfaces["s"], "", 0); err == nil || !strings.Contains(err.Error(), "c.yaml:4:5: `env` needs the environment variable NOT_SET_ANYWHERE") {
		t.Errorf("got %v", err)
	}
}
