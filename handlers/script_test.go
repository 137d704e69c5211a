package handlers_test

import (
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"audit/internal/config"
)

// The servers of the archives go between these lines.
const (
	typeScriptServer = `import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { work, link } from 'elsewhere';
const text = (text) => ({ content: [{ type: 'text', text }] });
function plain(tools, handler) {
  const server = new Server({ name: 's', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: Object.entries(tools).map(([name, properties]) => ({ name, inputSchema: { type: 'object', properties } })),
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => handler(params.name, params.arguments));
  return server;
}
BODY
await server.connect(new StdioServerTransport());
`
	pythonServer = `import functools, json, logging
from typing import Literal
from mcp.server import Server
from mcp.server.fastmcp import Context, FastMCP
from mcp.types import TextContent, Tool
from elsewhere import work, link
def plain(tools, handler):
    server = Server("s")
    @server.list_tools()
    async def list_tools():
        return [Tool(name=name, inputSchema={"type": "object", "properties": keys}) for name, keys in tools.items()]
    server.call_tool()(handler)
    return server
BODY
`
)

// scriptOf makes a project of one file of an archive. It is a server, then perhaps other files, each after
// a line "far: FILE" or "file: FILE". Comments hold the directives "route: KEYS" and "want: FINDING".
func scriptOf(file txtar.File) (files fstest.MapFS, want []string) {
	language, frame := "typescript", typeScriptServer
	if path.Ext(file.Name) == ".py" {
		language, frame = "python", pythonServer
	}
	server := "server" + path.Ext(file.Name)
	surface, route, texts, current := "", "", map[string]string{}, server
	var far []string
	for line := range strings.Lines(string(file.Data)) {
		directive, text, _ := strings.Cut(strings.TrimSpace(strings.TrimLeft(line, "/#")), ": ")
		switch directive {
		case "want":
			want = append(want, text)
		case "route":
			route += ", " + text
		case "export":
			surface, frame = ", export: "+text, "import { z } from 'zod';\nBODY"
		case "far":
			current, far = text, append(far, text)
		case "file":
			current = text
		default:
			texts[current] += line
		}
	}
	if len(far) > 0 {
		route += ", files: [" + strings.Join(far, ", ") + "]"
	}
	texts[server] = strings.Replace(frame, "BODY", texts[server], 1)
	texts[config.FileName] = "surfaces: {s: {language: " + language + ", files: [" + server + "]" + surface + "}}\nhandlers: [{surface: s" + route + "}]"
	files = fstest.MapFS{"package.json": {Data: []byte(`{"dependencies": {"@modelcontextprotocol/sdk": "1.29.0", "zod": "4.3.6"}}`)}}
	for name, text := range texts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	slices.Sort(want)
	return files, want
}

func scripts(tb testing.TB) []txtar.File { return archived(tb, "testdata/scripts/*.txtar") }

func TestScriptsAreFollowed(t *testing.T) {
	for _, file := range scripts(t) {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			files, want := scriptOf(file)
			result, err := check(files)
			if err != nil {
				if len(want) != 1 || !strings.HasPrefix(want[0], "error ") || !strings.Contains(err.Error(), want[0][len("error "):]) {
					t.Fatal(err)
				}
				return
			}
			if got := summarize(result); !slices.Equal(got, want) {
				t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
			if result.Followed+result.Open+result.Unresolved == 0 {
				t.Error("no call was followed")
			}
		})
	}
}
