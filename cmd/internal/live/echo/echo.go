// Package echo holds real servers for tests: MCP over streams and HTTP, and ACP
// over sockets. They share no code with the client, and can misbehave on request.
package echo

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// A Server is the settings of an echo server. The zero Server is a well-behaved one of the older era.
type Server struct {
	// Name is what it calls itself. The default is "echo".
	Name string
	// Version is the revision that it answers `initialize` with. The default is 2025-06-18.
	Version string
	// Framing is lines (the default), content-length, acp, or reply-only: lines in and headers out.
	Framing string
	// Discover is what it does on server/discover: refuse (the default), ignore or exit.
	Discover string
	// Paging is "" for one page, "pages" for a tool a page, or "loop" to repeat a cursor.
	Paging string
	// Noisy prints log lines between its messages.
	Noisy bool
	// Tools is a JSON array that replaces its tool list.
	Tools string
	// ListAll also lists the calls that misbehave.
	ListAll bool
	// Batch sends each reply as a batch.
	Batch bool
	// Log names a file that gets a line for each call: the tool and its arguments.
	Log string
}

// tools is the default list. The calls that misbehave are answered though they are not listed.
const tools = `[
 {"name": "echo", "description": "Returns its arguments.", "x-vendor": 1,
  "inputSchema": {"type": "object", "properties": {"text": {"type": "string", "x-unit": "words"}}}},
 {"name": "reply", "description": "Its arguments are the whole result.", "inputSchema": {"type": "object"}},
 {"name": "status", "description": "Describes the mix.", "inputSchema": {"type": "object"},
  "outputSchema": {"type": "object", "required": ["project"],
   "properties": {"project": {"type": "string"}, "tracks": {"type": "array", "items": {"type": "object"}}}}}
]`

const status = `{"project": "Demo", "tracks": [{"name": "drums", "gain": -3}, {"name": "bass", "gain": 0, "solo": true}]}`

// answer returns the result of an MCP request, or its error. With neither there is not a reply.
func (s Server) answer(method string, params json.RawMessage) (json.RawMessage, *jsonrpc.Error) {
	var request struct {
		Name, Cursor string
		Arguments    json.RawMessage
	}
	_ = json.Unmarshal(params, &request)
	switch {
	case method == "initialize":
		return fmt.Appendf(nil, `{"protocolVersion": %q, "capabilities": {"tools": {}}, "serverInfo": {"name": %q, "version": "1"}}`,
			cmp.Or(s.Version, "2025-06-18"), cmp.Or(s.Name, "echo")), nil
	case method == "tools/list":
		return s.page(request.Cursor), nil
	case method == "tools/call":
		return s.call(request.Name, request.Arguments)
	case method == "server/discover" && s.Discover == "ignore":
		return nil, nil
	case method == "server/discover" && s.Discover == "exit":
		os.Exit(1)
	}
	return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "no method " + method}
}

func (s Server) page(cursor string) json.RawMessage {
	var all []json.RawMessage
	if err := json.Unmarshal([]byte(cmp.Or(s.Tools, tools)), &all); err != nil {
		panic(err)
	}
	for _, name := range []string{"env", "refuse", "hang", "crash"} {
		if s.ListAll {
			all = append(all, fmt.Appendf(nil, `{"name": %q, "inputSchema": {"type": "object"}}`, name))
		}
	}
	index, _ := strconv.Atoi(cursor)
	page := map[string]any{"tools": all}
	if s.Paging != "" {
		page["tools"] = all[index : index+1]
		if s.Paging == "loop" || index+1 < len(all) {
			page["nextCursor"] = strconv.Itoa((index + 1) % len(all))
		}
	}
	data, _ := json.Marshal(page)
	return data
}

func (s Server) call(tool string, arguments json.RawMessage) (json.RawMessage, *jsonrpc.Error) {
	if s.Log != "" {
		appendLine(s.Log, tool+" "+string(arguments))
	}
	var given struct{ Name, Message string }
	_ = json.Unmarshal(arguments, &given)
	switch tool {
	case "echo":
		return structured(string(arguments)), nil
	case "status":
		return structured(status), nil
	case "reply":
		return arguments, nil
	case "env":
		fmt.Fprintln(os.Stderr, given.Name, "is", os.Getenv(given.Name))
		return structured(fmt.Sprintf(`{"message": %q}`, os.Getenv(given.Name))), nil
	case "refuse":
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: given.Message}
	case "hang":
		return nil, nil
	case "huge":
		return fmt.Appendf(nil, `{"content": [{"type": "text", "text": "%s"}]}`, strings.Repeat("a", 17<<20)), nil
	case "flood":
		fmt.Fprint(os.Stderr, strings.Repeat("the meters are moving\n", 200_000))
		return structured("{}"), nil
	case "crash":
		fmt.Fprintln(os.Stderr, "fatal: the mixer caught fire")
		os.Exit(3)
	}
	return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "tool " + tool + " not found"}
}

func structured(data string) json.RawMessage {
	text, _ := json.Marshal(data)
	return fmt.Appendf(nil, `{"content": [{"type": "text", "text": %s}], "structuredContent": %s}`, text, data)
}

// answerACP answers `initialize`, `echo` and `<server>/<tool>`.
func (s Server) answerACP(method string, params json.RawMessage) (json.RawMessage, *jsonrpc.Error) {
	server, tool, qualified := strings.Cut(method, "/")
	switch {
	case method == "initialize":
		return fmt.Appendf(nil, `{"protocolVersion": "1.0", "serverInfo": {"name": %q}}`, cmp.Or(s.Name, "echo")), nil
	case method == "echo":
		return params, nil
	case method == "void":
		return json.RawMessage("null"), nil
	case method == "hang":
		return nil, nil
	case qualified:
		return fmt.Appendf(nil, `{"server": %q, "tool": %q, "arguments": %s}`, server, tool, params), nil
	}
	return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "method " + method + " not found"}
}

func appendLine(path, line string) {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		panic(err)
	}
	defer file.Close()
	fmt.Fprintln(file, line)
}
