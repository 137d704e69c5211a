package discover

import (
	"strings"
	"testing"

	"audit/internal/jsontree"
)

const sdkImports = `import {McpServer} from '@modelcontextprotocol/sdk/server/mcp.js';
import {Server} from '@modelcontextprotocol/sdk/server/index.js';
import {ListToolsRequestSchema} from '@modelcontextprotocol/sdk/types.js';
import {z} from 'zod';
`

const zodManifest = "\n-- package.json --\n" + `{"dependencies": {"zod": "3.25.0"}}`

func TestDiscovery(t *testing.T) {
	const made, connect = "const s = new McpServer({});\n", "\nawait s.connect(transport);\n"
	const list = "const s = new Server({}, offers);\nconst tool = name => ({name, inputSchema: {}});\ns.setRequestHandler(ListToolsRequestSchema, "
	for name, test := range map[string][2]string{
		"a loop and a wrapper": {made + "const add = n => s.tool(n, () => {});\nfor (const n of ['a', 'b']) add(n);" + connect, "[a b]"},
		"a flag":               {made + "s.tool('a', f);\nif (process.env.B) s.tool('b', f);" + connect, "[a b?]"},
		"a name twice":         {made + "s.tool('a', f);\ns.tool('a', f);" + connect, "[a a]"},
		"guards": {made + `async function main() { if (process.argv.includes('-h')) return; if (!KEY) throw 1;
			try { await login(); s.tool('a', f); await s.connect(t); s.tool('b', f) } catch (e) { console.error(e) } }
main();`, "[a b]"},
		"one server per transport": {`function make() { const s = new McpServer({}); s.tool('a', f); return s }
if (HTTP) app.post('/mcp', async () => { await make().connect(t) }); else await make().connect(t);`, "[a]"},
		"other tools per mode": {made + "s.tool('a', f);\nif (SLIM) { s.tool('b', f); s.connect(t) } else { s.tool('c', f); s.connect(t) }", "[a b? c?]"},
		"a client's capability": {made + `s.tool('first', f);
			s.server.oninitialized = () => { s.tool('a', f); if (s.server.getClientCapabilities()?.roots) s.tool('b', f) };` + connect, "[first a b?]"},
		"handles":           {made + "s.tool('a', f).disable();\ns.tool('b', f).remove();\ns.tool('c', f).update({name: 'd'});" + connect, "[a? d]"},
		"a subclass":        {"class Mixer extends McpServer { constructor() { super({}); this.tool('a', f) } }\nnew Mixer().connect(t);", "[a]"},
		"a task tool":       {made + "s.experimental.tasks.registerToolTask('a', {}, {});" + connect, "[a]"},
		"an agent":          {"export class A extends Agent { server = new McpServer({}); async init() { this.server.tool('a', f) } }", "[a]"},
		"a host's callback": {"export default createHandler(server => { server.tool('a', f) });", "[a]"},
		"uncalled functions": {`const add = (s, n) => s.registerTool(n, {}, f);
export function all(s, options) { add(s, 'a'); if (options.b) more(s) }
function more(s) { add(s, 'b') }`, "[a b?]"},
		"dead helpers": {made + "s.tool('a', f);\nfunction old() { s.tool('b', f) }\nexport function spare(s) { s.tool('c', f) }\n" +
			"export function add(n) { s.tool(n, f) }" + connect, "[a]"},
		"a tool that adds tools":    {made + "s.tool('a', () => { s.tool('b', f) });" + connect, "[a b?]"},
		"a package gets the server": {made + "s.tool('a', f);\naddPluginTools(s);" + connect, "[a ...]"},
		"a name that is not known":  {made + "s.tool('a', f);\ns.tool(process.env.NAME, f);" + connect, "[a ?]"},
		"a syntax error":            {made + "s.tool('a', f);\ns.tool('b', 1 +* 2);" + connect, "[a ...]"},
		"a list handler": {list + "async () => { try { await load(); return {tools: [tool('a'), " +
			"tool('b')].filter(t => t.name != 'b' || B)} } catch { return {tools: []} } });" + connect, "[a b?]"},
		"a flag that a request sets": {"let on = false;\n" + list +
			"() => ({tools: [tool('a'), ...(on ? [tool('b')] : [])]}));\ns.setRequestHandler(Call, () => { on = true });" + connect, "[a b?]"},
		"a handler behind a guard": {strings.Replace(list, "s.set", "if (require.main === module) { s.set", 1) +
			"() => ({tools: [tool('a')]})); if (HTTP) s.connect(h); else s.connect(t) }", "[a]"},
		"main above its data": {"main();\nasync function main() { await load(); const s = new McpServer({}); s.tool(NAME, f); s.connect(t) }\n" +
			"const NAME = 'a';", "[a]"},
		"a loop that keeps it alive": {made + "s.tool('a', f);" + connect + "while (true) await sleep(5);", "[a]"},
		"a file that nothing imports": {"export " + made + "s.tool('a', f);" + connect + "-- old.ts --\nimport {s} from './main';\ns.tool('old', f);",
			"[a old ...]"},
		"a guard before a registry": {"const all = [];\n" + list +
			"() => ({tools: all}));\nfunction main() { if (HELP) return; all.push(tool('a')); s.connect(t) }\nmain();", "[a]"},
		"modules that register themselves": {`import {all} from './registry';
import {a} from './a';
import './b';
` + list + "() => ({tools: all}));\nconst later = () => a;" + connect + `
-- registry.ts --
export const all = [];
export const register = tool => all.push(tool);
-- a.ts --
import {register as define} from './registry';
export const a = define({name: 'a', inputSchema: {}});
-- b.ts --
import {register} from './registry';
register({name: 'b', inputSchema: {}});`, "[a b]"},
		"tests are left out": {made + "s.tool('a', f);" + connect + "-- a.test.ts --\nserver.tool('b', f);", "[a]"},
		"version 2": {"-- v2.ts --\nimport {Server} from '@modelcontextprotocol/server';\nexport const s = new Server({}, offers);\n" +
			"s.setRequestHandler('tools/list', () => ({tools: [{name: 'a'}]}));", "[a]"},
		"CommonJS": {"-- s.cjs --\nconst sdk = require('@modelcontextprotocol/sdk/server/mcp.js');\nconst s = new sdk.McpServer({});\n" +
			"require('./t.cjs')(s);\ns.connect(t);\n-- t.cjs --\nmodule.exports = s => s.tool('a', f);", "[a]"},
		"fastmcp": {"-- f.ts --\nimport {FastMCP} from 'fastmcp';\nconst s = new FastMCP({});\ns.addTool({name: 'a'});\n" +
			"s.addTools([{name: 'b', canAccess: f}, {name: 'c'}]);\ns.removeTool('c');\ns.start();", "[a b?]"},
	} {
		result, err := Tools(request(sdkImports+test[0], "**/*", ""))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := names(result.Tools); got != test[1] || len(result.Findings) > 0 {
			t.Errorf("%s: got %s and %v, want %s", name, got, result.Findings, test[1])
		}
	}
}

func TestOverloadsOfTool(t *testing.T) {
	const shape, gain = "{gain: z.number()}", "{gain:{type:number}}"
	for arguments, want := range map[string]string{
		"":                                "{}",
		"'text',":                         "{}",
		"{readOnlyHint: true},":           "{}",
		"'text', {title: 'A'},":           "{}",
		shape + ",":                       gain,
		shape + ", {title: 'A'},":         gain,
		"'text', " + shape + ", {},":      gain,
		"TEXT, " + shape + ",":            gain,
		"`on ${HOST}`,":                   "{}",
		"SHAPE_OR_TEXT,":                  "undefined",
		"'text', {gain: fromAPackage()},": "{gain:?}",
	} {
		result, err := Tools(request(sdkImports+"new McpServer({}).tool('a', "+arguments+" () => {});"+zodManifest, "*.ts", ""))
		if err != nil {
			t.Fatal(err)
		}
		if got := show(result.Tools.Items[0].Get("inputSchema", "properties")); got != want {
			t.Errorf("tool('a', %s f): got %s, want %s", arguments, got, want)
		}
	}
}

func TestGuessing(t *testing.T) {
	const tools = "\nexport const a = defineTool({name: 'a', inputSchema: {type: 'object'}});\n" +
		"export class B { name = 'b'; description = ''; schema = {gain: z.number()} }"
	for text, want := range map[string]string{
		"": "[]",
		"export const s = new Server({}, offers); s.setRequestHandler(ListToolsRequestSchema, () => ({tools: container.list()}));":                   "[...]",
		"export const s = new Server({}, offers); s.setRequestHandler(ListToolsRequestSchema, () => ({tools: [{name: 'c'}, ...container.list()]}));": "[c ...]",
	} {
		result, err := Tools(request(sdkImports+text+tools+zodManifest, "*.ts", ""))
		if err != nil {
			t.Fatal(err)
		}
		if got, guessed := names(result.Tools), names(&jsontree.Node{Items: result.Guesses}); got != want || guessed != "[a b]" {
			t.Errorf("%s\n got %s and the guesses %s\nwant %s and [a b]", text, got, guessed, want)
		}
	}
}

func TestNoTools(t *testing.T) {
	if _, err := Tools(request("export const gain = 1", "*.ts", "")); err == nil || !strings.HasPrefix(err.Error(), "files: found no tools in 1 script") {
		t.Errorf("got %v", err)
	}
}
