package mcpserver

import (
	"bufio"
	"io"
	"strings"
	"testing"
)

func TestOnlyMessagesReachTheSDK(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	var answers strings.Builder
	in := strings.NewReader("hello\n\n{\"a\": 1}\nnull\n[" + ping + "]\n{\"jsonrpc\":\n  " + ping + " \r\n" + ping)
	passed, err := io.ReadAll(&lineFilter{in: bufio.NewReader(in), out: &answers})
	if err != nil || string(passed) != ping+"\n"+ping+"\n" {
		t.Errorf("passed %q, %v", passed, err)
	}
	if got := answers.String(); strings.Count(got, "-32700") != 2 || strings.Count(got, "-32600") != 3 {
		t.Errorf("answered %s", got)
	}
}
