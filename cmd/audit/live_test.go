package main

import (
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"audit/cmd/internal/live/echo"
)

func init() {
	programs["echo-server"] = echo.Main
	commands["serve"] = serve
	commands["gone"] = func(ts *testscript.TestScript, _ bool, args []string) { ts.Check(echo.CheckGone(ts.MkAbs(args[0]))) }
	commands["await"] = await
	commands["show"] = show
}

// serve starts an echo server on loopback for the rest of a script, and sets $SERVER to its address: serve http|acp.
func serve(ts *testscript.TestScript, _ bool, args []string) {
	if args[0] == "http" {
		server := httptest.NewServer(echo.Server{}.Handler())
		ts.Defer(server.Close)
		ts.Setenv("SERVER", server.URL)
		return
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	ts.Defer(func() { listener.Close() })
	go echo.Server{Framing: "acp"}.Accept(listener)
	ts.Setenv("SERVER", "tcp://"+listener.Addr().String())
}

// await waits until a file holds some text: await FILE TEXT.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if data, _ := os.ReadFile(ts.MkAbs(args[0])); strings.Contains(string(data), args[1]) {
			return
		}
	}
	ts.Fatalf("%s never held %q", args[0], args[1])
}

// show prints the name and content of each file in a folder, since run reports are named by the time: show FOLDER.
func show(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	fmt.Fprintln(ts.Stdout(), len(entries), "files")
	for _, entry := range entries {
		fmt.Fprintln(ts.Stdout(), entry.Name(), ts.ReadFile(args[0]+"/"+entry.Name()))
	}
}
