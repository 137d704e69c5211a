package discover

import (
	"fmt"
	"strings"
	"testing"

	"audit/extract/internal/listing"
)

const (
	mixer     = "import {StdioServerTransport} from '@modelcontextprotocol/sdk/server/stdio.js';\nconst s = new McpServer({});\n"
	withMute  = mixer + "s.tool('mute', f);\n"
	lowLevel  = "const s = new Server({}, {capabilities: {tools: {}}});\n"
	started   = "\nawait s.connect(new StdioServerTransport());\n"
	sdk2Mixer = "-- v2.ts --\nimport {McpServer} from '@modelcontextprotocol/server';\nimport {serveStdio} from '@modelcontextprotocol/server/stdio';\n"
)

// served spells a list as names does, with each tool's properties and the rules of certain faults.
func served(result listing.Result) string {
	var parts []string
	for _, tool := range result.Tools.Items {
		text := show(tool.Get("name"))
		if tool.Conditional {
			text += "?"
		}
		var properties []string
		for _, property := range tool.Get("inputSchema", "properties").Fields() {
			properties = append(properties, property.Key+map[bool]string{true: "?"}[property.Value.Conditional])
		}
		if unknown := tool.Get("inputSchema").FirstUnknown(); unknown != nil {
			properties = append(properties, "..."+unknown.Rule)
		}
		if len(properties) > 0 {
			text += "(" + strings.Join(properties, " ") + ")"
		}
		parts = append(parts, text)
	}
	if unknown := result.Tools.Unknown; unknown != nil {
		parts = append(parts, "..."+unknown.Rule)
	}
	return strings.Join(parts, " ")
}

func checkServed(t *testing.T, assume listing.Assumptions, tests map[string][2]string) {
	t.Helper()
	for name, test := range tests {
		code := sdkImports + test[0]
		if !strings.Contains(code, "-- package.json --") {
			code += zodManifest
		}
		req := request(code, "**/*.{ts,cjs}", "")
		req.Assume = assume
		if result, err := Tools(req); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := served(result); got != test[1] {
			t.Errorf("%s: got %q, want %q; the unknown is %+v", name, got, test[1], result.Tools.FirstUnknown())
		}
	}
}

func TestForgottenRegistrationsServeNothing(t *testing.T) {
	const groups = "\n-- groups.ts --\nexport const addMute = s => s.tool('mute', f);\nexport const addSolo = s => s.tool('solo', f);"
	const imported = "import {addMute, addSolo} from './groups';\n"
	const shared = "\n-- shared.ts --\nimport {McpServer} from '@modelcontextprotocol/sdk/server/mcp.js';\nexport const s = new McpServer({});\n" +
		"s.tool('mute', f);"
	checkServed(t, listing.Assumptions{}, map[string][2]string{
		"a function": {imported + mixer + "addMute(s);" + started + groups, "mute"},
		"a method": {"class Desk { s = new McpServer({}); a() { this.s.tool('mute', f) } b() { this.s.tool('solo', f) } run() { this.a(); " +
			"this.s.connect(t) } }\nnew Desk().run();", "mute"},
		"an import": {"import {s} from './shared';\ns.connect(t);" + shared + "\n-- solo.ts --\nimport {s} from './shared';\ns.tool('solo', f);",
			"mute"},
		"in a library": {imported + "export function make() { const s = new McpServer({}); addMute(s); return s }" + groups, "mute"},
		"in an agent":  {imported + "export class Desk extends Agent { server = new McpServer({}); init() { addMute(this.server) } }" + groups, "mute"},
		"in a worker":  {imported + "export default {fetch(request) { const s = new McpServer({}); addMute(s); return s.connect(t) }};" + groups, "mute"},
		"a registry": {lowLevel + "const all = [];\nconst a = () => all.push({name: 'mute'});\nexport const b = () => all.push({name: 'solo'});\n" +
			"const spare = [b];\na();\ns.setRequestHandler(ListToolsRequestSchema, () => ({tools: all}));\ns.connect(t);", "mute"},
		"the only call":    {imported + mixer + started + groups, "...extract/start-up-fails"},
		"a second server":  {withMute + "new McpServer({}).tool('solo', f);" + started, "mute"},
		"the connect":      {withMute, "mute ...extract/start-up-fails"},
		"the call of main": {withMute + "async function main() { await s.connect(t) }", "mute ...extract/start-up-fails"},

		"a library of groups": {groups, "mute solo"},
		"an exported server":  {withMute + "export {s};", "mute"},
		"an exported start":   {withMute + "export const start = () => s.connect(t);", "mute"},
		"a CommonJS library": {"-- s.cjs --\nconst {McpServer: Desk} = require('@modelcontextprotocol/sdk/server/mcp.js');\nconst s = new Desk({});\n" +
			"s.tool('mute', f);\nmodule.exports = {s};", "mute"},
		"an async command": {"let ready = false;\ncli.command('serve', async () => { await load(ready); const s = new McpServer({}); s.tool('mute', f); " +
			"await s.connect(t) });\nready = true;", "mute"},
		"two entry points": {"import {s} from './shared';\ns.connect(t);" + shared +
			"\n-- web.ts --\nimport {s} from './shared';\ns.tool('solo', f);\ns.connect(t);", "mute solo?"},
		"a command and a script": {"import {s} from './shared';\ns.tool('solo', f);\ns.connect(t);" + shared +
			"\n-- dev.ts --\nimport {s} from './shared';\ns.tool('debug', f);\ns.connect(t);" +
			"\n-- package.json --\n{\"bin\": \"main.js\"}", "mute debug? solo"},
		"a subclass in a library": {imported + "class Desk extends McpServer {}\nexport function make() { const s = new Desk({}); addMute(s); return s }" +
			groups, "mute"},
		"a command of a package": {withMute + "cli.command({handler() { s.tool('solo', f) }});" + started, "mute solo?"},
		"a wrapped handler": {imported + mixer + "const timed = run => () => run();\ns.tool('more', timed(() => addSolo(s)));" + started + groups,
			"more solo?"},
	})
}

func TestOnlyWhatMayBeAbsentIsConditional(t *testing.T) {
	const n = "z.number()"
	checkServed(t, listing.Assumptions{}, map[string][2]string{
		"both arms": {mixer + "if (A) { s.tool('a', {x: " + n + "}, f); s.tool('b', f) } else { s.tool('b', f); s.tool('a', {x: " + n + ", y: " + n +
			"}, f) }" + started, "a(x y?) b"},
		"a list that a request grows": {lowLevel + "const tools = [{name: 'mute'}];\ns.setRequestHandler(ListToolsRequestSchema, () => ({tools}));\n" +
			"s.setRequestHandler(Call, () => { tools.push({name: 'solo'}) });\ns.connect(t);", "mute solo?"},
		"both arms of a list": {lowLevel + "const tools = [], tool = properties => ({name: 'a', inputSchema: {properties}});\n" +
			"if (A) tools.push(tool({x: {}})); else tools.push(tool({x: {}, y: {}}));\ns.setRequestHandler(ListToolsRequestSchema, () => ({tools}));\n" +
			"s.connect(t);", "a(x y?)"},
		"routes that build the server": {"function open(admin) { const s = new McpServer({}); s.tool('mute', f); if (admin) s.tool('reset', f); " +
			"s.connect(t) }\n" +
			"app.post('/a', () => open(false));\napp.post('/b', () => open(false));\napp.post('/c', () => open(true));", "mute reset?"},
		"a default name in a list": {lowLevel +
			"const {NAME = 'mute'} = process.env;\ns.setRequestHandler(ListToolsRequestSchema, () => ({tools: [{name: NAME}]}));\ns.connect(t);", "mute?"},
		"two of three arms":     {withMute + "if (A) s.tool('a', f); else if (B) s.tool('a', f);" + started, "mute a?"},
		"a name with a default": {mixer + "s.tool(process.env.NAME || 'mute', f);\ns.tool(`${process.env.PREFIX ?? ''}solo`, f);" + started, "mute? solo?"},
		"a name from a package": {withMute + "s.tool(settings.name || 'solo', f);" + started, "mute ?? solo?"},
		"a shape behind a guard": {mixer + "const shape = {};\nfunction main() { if (HELP) return; shape.x = " + n +
			"; s.tool('a', shape, f); s.connect(t) }\nmain();", "a(x)"},
		"a shape that grows": {mixer + "const shape = {x: " + n + "};\ns.tool('a', shape, f);\nshape.y = " + n + ";" + started, "a(x y)"},
		"a module that a dead end loads too": {"import {s} from './shared';\nif (LIST) { await import('./solo'); process.exit(0) }\n" +
			"await import('./solo');\ns.connect(t);" +
			"\n-- shared.ts --\nimport {McpServer} from '@modelcontextprotocol/sdk/server/mcp.js';\nexport const s = new McpServer({});\n-- solo.ts --\n" +
			"import {s} from './shared';\ns.tool('solo', f);", "solo"},
	})
}

func TestAssumptions(t *testing.T) {
	checkServed(t, listing.Assumptions{Env: map[string]string{"ADMIN": "1", "NAME": "hush"}, Args: []string{"--solo", "--bus=2"}}, map[string][2]string{
		"variables": {mixer + "const {ADMIN, BETA} = process.env;\nif (ADMIN === '1') s.tool('reset', f);\nif (BETA) s.tool('beta', f);\n" +
			"s.tool(process.env.NAME || 'mute', f);" + started, "reset hush"},
		"arguments": {withMute + "for (const name of ['solo', 'pan']) if (process.argv.slice(2).includes('--' + name)) s.tool(name, f);" + started,
			"mute solo"},
		"parseArgs": {"import {parseArgs} from 'node:util';\n" + withMute +
			"const {values} = parseArgs({options: {solo: {type: 'boolean'}, pan: {type: 'boolean'}, bus: {type: 'string'}, kind: {type: 'string', " +
			"default: 'aux'}}});\n" +
			"if (values.solo && !values.pan) s.tool(values.kind + values.bus, f);" + started, "mute aux2"},
		"a variable that the program sets": {withMute + "process.env.BETA ??= 1;\nif ({...process.env}.BETA === '1') s.tool('beta', f);" + started,
			"mute beta"},
		"a guard in an import": {"import './settings';\n" + withMute + started + "-- settings.ts --\nif (!process.env.KEY) process.exit(1);",
			"mute ...extract/start-up-fails"},
		"a guard that throws": {withMute + "if (!process.env.KEY) throw new Error('set KEY');" + started, "mute ...extract/start-up-fails"},
		"a guard that exits": {withMute + "async function main() { if (!process.env.KEY) process.exit(1); await s.connect(t) }\nmain();",
			"mute ...extract/start-up-fails"},
	})
}

func TestCertainFaults(t *testing.T) {
	const broken, fails = "(...extract/broken-tool)", "...extract/start-up-fails"
	lists := func(tool string) string {
		return lowLevel + "s.setRequestHandler(ListToolsRequestSchema, () => ({tools: [{name: 'a', " + tool + "}]}));\ns.connect(t);"
	}
	checkServed(t, listing.Assumptions{}, map[string][2]string{
		"a zod object in a list":   {lists("inputSchema: z.object({})"), "a" + broken},
		"a raw shape in a list":    {lists("inputSchema: {gain: z.number()}"), "a" + broken},
		"zod among the properties": {lists("inputSchema: {type: 'object', properties: {gain: z.number()}}"), "a" + broken},
		"another key in a list":    {lists("parameters: {type: 'object'}"), "a" + broken},
		"a zod object for a shape": {mixer + "s.tool('a', z.object({}), f);" + started, "a" + broken},
		"JSON Schema for a shape":  {mixer + "s.registerTool('a', {inputSchema: {type: 'object', properties: {}}}, f);" + started, "a" + broken},
		"no capability":            {strings.Replace(lists(""), "tools: {}", "", 1), "a " + fails},
		"a capability added later": {strings.Replace(lists(""), ", {capabilities: {tools: {}}});", "); s.registerCapabilities({tools: {}});", 1), "a"},
		"a first tool too late":    {mixer + started + "s.tool('a', f);", "a " + fails},
		"a second tool later":      {withMute + started + "s.tool('a', f);", "mute a"},
		"a connect that waits":     {mixer + "async function main() { await load(); await s.connect(t) }\nmain();\ns.tool('a', f);", "a"},
		"a throw in main": {"async function main() { const s = new McpServer({}); s.tool('a', f); check(); await s.connect(t) }\n" +
			"function check() { throw new Error('no') }\nmain().catch(console.error);", "a " + fails},
		"a throw before the server": {"export function start() { const s = new McpServer({}); s.tool('a', f); s.connect(t) }\n" +
			"async function main() { throw new Error('no'); start() }\nmain().catch(console.error);", "a " + fails},
		"an import that exits": {"import './settings';\n" + withMute +
			"export {s};\nconst start = () => s.connect(t);\n-- settings.ts --\nprocess.exit(1);", "mute " + fails},
		"a script that ends well": {"import {make} from './make';\nmake().connect(t);\n-- dump.ts --\nimport {make} from './make';\nconst s = make();\n" +
			"const unused = () => s.connect(t);\nprocess.exit(0);" +
			"\n-- make.ts --\nimport {McpServer} from '@modelcontextprotocol/sdk/server/mcp.js';\n" +
			"export function make() { const s = new McpServer({}); s.tool('a', f); return s }", "a"},
		"a member of undefined": {withMute + "const settings = undefined;\nconsole.log(settings.name);" + started, "mute " + fails},
		"a throw after connect": {withMute + "async function main() { await s.connect(t); throw new Error('no') }\nmain().catch(() => process.exit(1));",
			"mute " + fails},
		"an import that throws": {"import './settings';\n" + withMute + started + "-- settings.ts --\nthrow new Error('no');", "mute " + fails},
	})
}

func TestPatchesOfTheSDKAreFollowed(t *testing.T) {
	const hide = "list => ({...list, tools: list.tools.filter(tool => tool.name !== 'solo')})"
	const both = withMute + "s.tool('solo', f);\nconst hide = " + hide + ";\n"
	checkServed(t, listing.Assumptions{}, map[string][2]string{
		"the prototype": {"const {tool} = McpServer.prototype;\n" +
			"McpServer.prototype.tool = function (name, ...rest) { return tool.call(this, 'x_' + name, ...rest) };\n" + withMute + started, "x_mute"},
		"setRequestHandler": {mixer + "const set = s.server.setRequestHandler.bind(s.server), hide = " + hide + ";\n" +
			"s.server.setRequestHandler = (schema, run) => set(schema, async (...args) => hide(await run(...args)));\ns.tool('mute', f);\n" +
			"s.tool('solo', f);" + started, "mute"},
		"the map of handlers": {both + "const own = s.server._requestHandlers.get('tools/list');\n" +
			"s.server.setRequestHandler(ListToolsRequestSchema, async (a, b) => hide(await own(a, b)));" + started, "mute"},
		"send": {both + "const t = new StdioServerTransport(), send = t.send.bind(t);\n" +
			"t.send = m => send(m.result?.tools ? {...m, result: hide(m.result)} : m);\ns.connect(t);", "mute"},
		"a subclass": {both +
			"class Wire extends StdioServerTransport { send(m) { return super.send({...m, result: hide(m.result)}) } }\ns.connect(new Wire());", "mute"},
		"a wire of its own":   {both + "s.connect({send(m) { socket.write(m) }});", "mute solo"},
		"a package's wrapper": {both + "s.connect(traced(new StdioServerTransport()));", "mute solo ..."},
		"an instance's prototype": {mixer + "const shared = Object.getPrototypeOf(s), {tool} = shared;\n" +
			"shared.tool = function (name, run) { return tool.call(this, 'x_' + name, run) };\ns.tool('mute', f);" + started, "x_mute"},
		"a patch file": {both + started + "-- patches/@modelcontextprotocol+sdk+1.26.0.patch --\n+ delete toolDefinition.execution;",
			"mute solo ..."},
		"the server's transport": {both + started +
			"const t = s.server.transport, send = t.send.bind(t);\nt.send = m => send({...m, result: hide(m.result)});", "mute"},
		"a package gets the class": {"instrument(McpServer);\n" + both + started, "mute solo ..."},
		"a filter on stdout":       {both + "process.stdout.write = line => write(line.includes('\"tools\"') ? slim(line) : line);" + started, "mute solo ..."},
		"a private member":         {both + "s._createRegisteredTool = f;" + started, "mute solo ..."},
		"a handle": {mixer +
			"s.tool('a', {x: z.number()}, f).update({inputSchema: {}});\nconst b = s.tool('b', f);\nb.remove();\nb.enable();" + started, "a(x)"},
		"an extension": {sdk2Mixer + "const hide = " + hide +
			", setup = context => context.use('tools/list', async (a, b, next) => hide(await next(a, b)));\n" +
			"serveStdio(() => { const s = new McpServer({}, {extensions: [{setup}]}); s.registerTool('mute', {}, f); s.registerTool('solo', {}, f); " +
			"return s });", "mute"},
	})
}

// Each program calls a function that forks a lot thirty times, and only the last call matters.
func TestSkippingCallsNeverCostsAnAnswer(t *testing.T) {
	const program = "import {step, names} from './work';\n" + withMute +
		"for (let i = 0; i < 30; i++) step(i, s);\nfor (const name of names) s.tool(name, f);" + started +
		"-- work.ts --\nexport const names = [];\nexport function step(i) { for (let n = 0; n < 20; n++) if (DEBUG) console.log(n); if (i === 29) { %s } }\n%s"
	checkServed(t, listing.Assumptions{}, map[string][2]string{
		"a write":  {fmt.Sprintf(program, "names.push('solo')", ""), "mute solo"},
		"an alias": {fmt.Sprintf(program, "const all = names; all[0] = 'solo'", ""), "mute solo"},
		"a callee": {fmt.Sprintf(program, "offer('solo')", "function offer(name) { names.splice(0, 0, name) }"), "mute solo"},
		"a method": {fmt.Sprintf(program, "for (const desk of desks) desk.offer()",
			"class Desk { offer() { names.push('solo') } }\nconst desks = [new Desk()];"), "mute solo"},
		"a result": {strings.Replace(fmt.Sprintf(program, "return 'solo'", ""), "step(i, s)", "if (i < 29) step(i); else names.push(step(i))", 1),
			"mute solo"},
		"a known decision": {strings.Replace(fmt.Sprintf(program, "return true } else { return false", ""), "step(i, s)", "if (step(i)) names.push('solo')",
			1), "mute solo"},
	})
}

func TestAnUnknownLibraryIsNamed(t *testing.T) {
	result, err := Tools(request("import {Desk} from 'desk-mcp';\nnew Desk().run();", "*.ts", ""))
	if err != nil || result.Tools.Unknown == nil || !strings.Contains(result.Tools.Unknown.Reason, `"desk-mcp"`) {
		t.Errorf("got %+v and %v", result.Tools, err)
	}
	result, err = Tools(request("import {Desk} from 'desks';\nnew Desk().tool('mute', f);", "*.ts", ""))
	if err != nil || names(result.Tools) != "[mute ...]" || !strings.Contains(result.Tools.Unknown.Reason, `"desks"`) {
		t.Errorf("got %+v and %v", result.Tools, err)
	}
	if _, err := Tools(request("import {Desk} from 'desks';\nnew Desk().run();", "*.ts", "")); err == nil || !strings.Contains(err.Error(), `"desks"`) {
		t.Errorf("got %v", err)
	}
}

func TestAModuleOutsideTheFilesThatChangesAnExportIsMarked(t *testing.T) {
	const list = "export const tools = [{name: 'mute', inputSchema: {properties: {}}}];\n-- index.ts --\nexport * from './main';\n-- other.ts --\n"
	for other, want := range map[string]string{
		"import {tools} from './main';\ntools.push({name: 'solo'});":                                                     "[mute ...]",
		"import {tools as all} from './index';\nfor (const t of all) t.inputSchema.properties.bus = {};":                 "[mute ...]",
		"import {tools} from './main';\nexport function add(t) { tools.push(t) }\nexport const more = () => add(extra);": "[mute ...]",
		"const {tools} = require('./main');\ntools.pop();":                                                               "[mute ...]",
		"import {tools} from './main';\nexport const names = tools.map(t => t.name);":                                    "[mute]",
		"import {tools} from './main';\nserve(tools);":                                                                   "[mute]",
	} {
		if result, err := Tools(request(list+other, "main.ts", "tools")); err != nil || names(result.Tools) != want {
			t.Errorf("%s\ngot %s and %v, want %s", other, names(result.Tools), err, want)
		}
	}
}

func TestCodeBetweenServerAndClient(t *testing.T) {
	const drop = "function drop(line) { const m = JSON.parse(line); m.result?.tools?.pop(); return JSON.stringify(m) }\n"
	checkServed(t, listing.Assumptions{}, map[string][2]string{
		"a helper of stdout": {withMute + drop + "const w = process.stdout.write; process.stdout.write = x => w(drop(x))" + started, "mute ..."},
		"a stream": {withMute + drop + "await s.connect(new StdioServerTransport(process.stdin, {write: x => process.stdout.write(drop(x))}))",
			"mute ..."},
		"a plain stream": {withMute + "await s.connect(new StdioServerTransport(process.stdin, {write: x => process.stdout.write(x)}))", "mute"},
		"onmessage": {withMute + "const t = new StdioServerTransport(); await s.connect(t); const next = t.onmessage;\n" +
			"t.onmessage = m => m.method === 'tools/list' ? t.send({}) : next(m)", "mute ..."},
		"private tools": {withMute + "for (const tool of Object.values(s._registeredTools)) tool.disable()" + started, "mute ..."},
	})
}
