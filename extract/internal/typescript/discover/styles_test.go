package discover

import (
	"fmt"
	"strings"
	"testing"
)

// discovered returns the tools of a server, as names does.
func discovered(t *testing.T, code string) string {
	t.Helper()
	result, err := Tools(request(sdkImports+code+zodManifest, "**/*.ts", ""))
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range result.Tools.Items {
		if unknown := tool.Get("inputSchema").FirstUnknown(); unknown != nil {
			t.Errorf("the schema of %s is unknown: %s", tool.Get("name"), unknown.Reason)
		}
	}
	if len(result.Findings) > 0 {
		t.Errorf("unexpected findings: %v", result.Findings)
	}
	return names(result.Tools)
}

func TestStylesOfServers(t *testing.T) {
	const made, connect = "const s = new McpServer({});\ns.tool('a', f);\n", "\nawait s.connect(transport);\n"
	const loader = `import fs from 'node:fs';
const folder = import.meta.dirname + '/tools/';
` + made + `for (const file of fs.readdirSync(folder).filter(name => name.endsWith('%s'))) s.tool((await import(folder + file)).name, f);` +
		connect + "-- tools/mute.ts --\nexport const name = 'mute';"
	for name, test := range map[string][2]string{
		"a proxy around the server":    {made + "new Proxy(s, {get: (inner, key) => (...args) => inner[key](...args)}).tool('b', f);" + connect, "[a b]"},
		"a handler made of the server": {made + "export default {fetch: createMcpHandler(s)};", "[a]"},
		"a folder read with file types": {"import fs from 'fs';\n" + made + `for (const entry of fs.readdirSync(import.meta.dirname, {withFileTypes: true}))
  if (entry.isDirectory()) s.tool(entry.name, f);` + connect + "-- mute/help.md --\nMutes.", "[a mute]"},
		"definitions that enlist themselves": {"import {all} from './all.js';\nimport {Mute} from './mute.js';\nimport './index.js';\n" +
			"const later = () => Mute;\n" +
			made + "for (const id of all) s.tool(id, f);" + connect + `-- all.ts --
export const all = [];
export function enlist(id) { all.push(id); return made => made }
-- mute.ts --
import {enlist} from './all.js';
@enlist('mute')
export class Mute {}
-- index.ts --
export * from './solo.js';
-- solo.ts --
import {enlist} from './all.js';
export const solo = enlist('solo');`, "[a mute solo]"},
		"a traced handler, and tools with toJSON": {`import {AsyncLocalStorage} from 'node:async_hooks';
class Tool { id = 'a'; toJSON() { return {name: this.id, inputSchema: {toJSON: () => ({type: 'object'})}} } }
const s = new Server({}, offers), context = new AsyncLocalStorage();
s.setRequestHandler(ListToolsRequestSchema, () => tracer.startActiveSpan('list', () => context.run({}, () => ({tools: [new Tool()]}))));` + connect, "[a]"},
		"a module that changes what it imports": {"import {names} from './names.js';\nimport {version} from './more.js';\nconst later = () => version;\n" +
			made + "for (const name of names) s.tool(name, f);" + connect + `-- names.ts --
export const names = Array.of('b');
-- more.ts --
import {names} from './names.js';
names.push('c');
export const version = 1;`, "[a b c]"},
		"decorated fields":   {made + "const serve = (_, key) => s.tool(key, f);\nclass Desk { @serve mute = f; @serve solo() {} }" + connect, "[a mute solo]"},
		"names of functions": {made + "const mute = () => {};\ns.tool(mute.name, mute);" + connect, "[a mute]"},
		"an index that passes on a type": {"import * as all from './index.js';\n" + made + "for (const name of Object.values(all)) s.tool(name, f);" + connect +
			"-- index.ts --\nexport {mute, Bus} from './mute.js';\n-- mute.ts --\nexport const mute = 'mute';\nexport interface Bus {}", "[a mute]"},
		"an import of built code, and an alias in a referenced config": {"import {mute} from './out/mute.js';\n" + made +
			"s.tool(mute, f);" + connect + `-- tsconfig.json --
{"compilerOptions": {"outDir": "out", "rootDir": "code"}, "references": [{"path": "./tsconfig.app.json"}]}
-- tsconfig.app.json --
{"compilerOptions": {"paths": {"~/*": ["./code/*"]}}}
-- code/mute.ts --
export {mute} from '~/names.js';
-- code/names.ts --
export const mute = 'mute';`, "[a mute]"},
		"a server that the first request makes": {`let s, requests = 0;
app.post('/mcp', async () => { requests++; if (!s) { s = new McpServer({}); s.tool('a', f); await s.connect(transport) } });`, "[a]"},
		"a bound method that is not called":   {made + "const check = s.validateInput.bind(s);" + connect, "[a]"},
		"a bound function that is called":     {made + "const extend = plugin.bind(s);\nextend(s);" + connect, "[a ...]"},
		"Sentry's wrapper":                    {"const s = Sentry.wrapMcpServerWithSentry(new McpServer({}));\ns.tool('a', f);" + connect, "[a]"},
		"a tagged template as description":    {made + "s.tool('b', dedent`Mutes a bus`, f);" + connect, "[a b]"},
		"a folder of compiled tools":          {fmt.Sprintf(loader, ".js"), "[a mute]"},
		"a folder of tools that run as typed": {fmt.Sprintf(loader, ".ts"), "[a mute]"},
		"a table of registering functions": {made + `const groups = {eq: s => s.tool('b', f), gate: s => s.tool('c', f)};
for (const name of process.env.GROUPS.split(',')) groups[name](s);` + connect, "[a b? c?]"},
		"a table with a package's function": {made + `const groups = {eq: s => s.tool('b', f), gate: plugin};
groups[process.env.GROUP](s);` + connect, "[a b? ...]"},
		"handlers that call the command line back": {`export function addA(s) { s.tool('a', () => cli({})) }
export function addB(s) { s.tool('b', () => cli({})) }
export function serve(options) { const s = new McpServer({}); addA(s); if (options.b) addB(s); s.connect(transport) }
export function cli(options) { if (options.mcp) serve(options) }
export function start() { cli(parse()) }`, "[a b?]"},
		"the SDK's own converter": {`import {normalizeObjectSchema, toJsonSchemaCompat} from '@modelcontextprotocol/sdk/server/zod-compat.js';
const s = new Server({}, offers);
const inputSchema = toJsonSchemaCompat(normalizeObjectSchema({gain: z.number()}).refine(f));
s.setRequestHandler(ListToolsRequestSchema, () => ({tools: [{name: inputSchema.required[0], inputSchema}]}));` + connect, "[gain]"},
		"a property descriptor": {made + `const holder = {shape: {gain: z.number()}};
if (Object.getOwnPropertyDescriptor(holder, 'shape')) s.tool('b', holder.shape, f);` + connect, "[a b]"},
		"a handler for all requests": {`const s = new Server({}, offers);
s.fallbackRequestHandler = async ({method}) => {
	if (method === 'initialize') return {};
	if (method === 'tools/list') return {tools: [{name: 'a', inputSchema: {}}]};
	return {error: 1};
};` + connect, "[a]"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := discovered(t, test[0]); got != test[1] {
				t.Errorf("got %s, want %s", got, test[1])
			}
		})
	}
}

func TestFiltersBehindFlagsDoNotMultiply(t *testing.T) {
	code := "let tools = Array.from({length: 60}, (_, i) => ({name: 't' + i, inputSchema: {}}));\n"
	for i := range 12 {
		code += fmt.Sprintf("if (process.env.HIDE_%d) tools = tools.filter(tool => tool.name !== 't%d');\n", i, i)
	}
	got := discovered(t, code+"const s = new Server({}, offers);\ns.setRequestHandler(ListToolsRequestSchema, () => ({tools}));\ns.connect(transport);")
	if strings.Count(got, "t") != 60 || strings.Count(got, "?") != 12 || strings.Contains(got, "...") {
		t.Errorf("got %s, want 60 tools of which the first 12 are conditional", got)
	}
}

func TestReleasesOfFastMCP(t *testing.T) {
	const code = `import {FastMCP} from 'fastmcp';
import {z} from 'zod';
const s = new FastMCP({});
s.addTool({name: 'fade', parameters: z.object({replaced: z.string()})});
s.addTool({name: 'fade', parameters: z.object({bus: z.string(), seconds: z.number().default(1)})});
s.start();
-- package.json --
{"dependencies": {"fastmcp": %q, "zod": %q}}`
	for _, test := range [][3]string{{"4.0.0", "4.2.0", "[bus]"}, {"3.33.0", "4.2.0", "[bus seconds]"}, {"4.0.0", "4.1.0", "[bus seconds]"}} {
		result, err := Tools(request(fmt.Sprintf(code, test[0], test[1]), "*.ts", ""))
		if err != nil || len(result.Tools.Items) != 1 {
			t.Fatalf("got %s, %v; want one tool", show(result.Tools), err)
		}
		if got := show(result.Tools.Items[0].Get("inputSchema", "required")); got != test[2] {
			t.Errorf("fastmcp %s with zod %s requires %s, want %s", test[0], test[1], got, test[2])
		}
	}
}
