package mcpserver

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/tools/txtar"

	"audit/cmd/internal/live"
	"audit/cmd/internal/live/echo"
	"audit/internal/config"
	"audit/internal/jsontree"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"echo-server": echo.Main}) }

const mixer = `
-- .auditrc.yaml --
surfaces:
  server: {language: typescript, files: [src/tools.ts], export: tools}
  pinned: {language: json, files: [tools.json]}
  running: {command: [echo-server, -list-all, -pids, pids, -log, calls]}
parity: [{reference: server, against: pinned}]
params: {surface: server, suites: ["tests/**/*.yaml"]}
run: {teardown: {toolName: echo, arguments: {close: all}}}
-- src/tools.ts --
export const tools = [
  {name: 'echo', description: 'Mixes.', inputSchema: {type: 'object', required: ['action'], properties: {
    action: {type: 'string', enum: ['mute', 'solo']},
    fade: {type: 'number'},
  }}},
  {name: 'status', description: 'Describes.', inputSchema: {type: 'object', properties: {}}},
];
-- tools.json --
[{"name": "echo", "description": "Mixes.", "inputSchema": {"type": "object", "required": ["action"], "properties": {
   "action": {"type": "string", "enum": ["mute"]}, "fade": {"type": "number"}}}},
 {"name": "status", "description": "Describes.", "inputSchema": {"type": "object", "properties": {}}}]
-- tests/unit/echo.yaml --
name: echo
cases:
  - {scenario: mute, toolName: echo, arguments: {action: mute}, expected: success}
-- slow/hang.yaml --
name: hang
cases:
  - {scenario: stuck, toolName: hang, arguments: {}, expected: success}
-- README.md --
A mixer.
`

// An agent is a real client of a server, with a project on disk.
type agent struct {
	*testing.T
	session *mcp.ClientSession
	root    string
	schemas map[string]*jsonschema.Resolved
}

func newAgent(t *testing.T, options Options) *agent {
	t.Helper()
	a := &agent{T: t, root: filepath.Join(t.TempDir(), "mixer"), schemas: map[string]*jsonschema.Resolved{}}
	for _, file := range txtar.Parse([]byte(mixer)).Files {
		a.write(file.Name, string(file.Data))
	}
	if options.Preferences == nil {
		options.Preferences = &config.Preferences{}
	}
	ours, theirs := mcp.NewInMemoryTransports()
	served := make(chan error)
	go func() { served <- Serve(t.Context(), theirs, options) }()
	var err error
	a.session, err = mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(t.Context(), ours, nil)
	a.check(err)
	t.Cleanup(func() {
		a.session.Close()
		a.check(<-served)
	})
	for tool, err := range a.session.Tools(t.Context(), nil) {
		a.check(err)
		var schema jsonschema.Schema
		a.check(json.Unmarshal(encode(tool.OutputSchema), &schema))
		a.schemas[tool.Name], err = schema.Resolve(nil)
		a.check(err)
	}
	return a
}

func (a *agent) check(err error) {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
}

func (a *agent) write(name, content string) {
	path := filepath.Join(a.root, name)
	a.check(os.MkdirAll(filepath.Dir(path), 0o777))
	a.check(os.WriteFile(path, []byte(content), 0o666))
}

func (a *agent) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(a.root, name))
	return string(data)
}

func (a *agent) edit(name, before, after string) {
	a.write(name, strings.Replace(a.read(name), before, after, 1))
}

func (a *agent) enter(root string, wants ...string) {
	a.Helper()
	a.call("set_project_root", string(encode(rootInput{root})), wants...)
}

// call calls a tool, and validates the answer. Each want is "path=value", or "path~part" for a part of the value.
func (a *agent) call(tool, arguments string, wants ...string) *jsontree.Node {
	a.Helper()
	result, err := a.session.CallTool(a.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	a.check(err)
	a.check(a.schemas[tool].Validate(result.StructuredContent))
	answer, err := jsontree.ParseBytes("", []byte(result.Content[0].(*mcp.TextContent).Text))
	a.check(err)
	wantsError := len(wants) > 0 && strings.HasPrefix(wants[0], "error.")
	if result.IsError != wantsError || wantsError && answer.Get("error", "next").Str() == "" {
		a.Fatalf("%s %s: isError is %v: %s", tool, arguments, result.IsError, answer)
	}
	for _, want := range wants {
		i := strings.IndexAny(want, "=~")
		if got := live.Spell(live.Descend(answer, want[:i])); got != want[i+1:] && (want[i] == '=' || !strings.Contains(got, want[i+1:])) {
			a.Errorf("%s %s: want %s in %s", tool, arguments, want, answer)
		}
	}
	return answer
}
