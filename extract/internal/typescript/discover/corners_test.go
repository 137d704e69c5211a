package discover

import (
	"fmt"
	"strings"
	"testing"

	"audit/extract/internal/listing"
	"audit/extract/internal/typescript/models"
	"audit/extract/internal/typescript/models/node"
)

func TestChangesThatAreRefused(t *testing.T) {
	const attempt = "export const result = ['a']; const attempt = run => { try { run() } catch { result.push('threw') } };\n"
	const fixed = "const o = {}; Object.defineProperty(o, 'k', {value: 'old', enumerable: true});\n"
	checkResults(t, [][2]string{
		{attempt + "const c = 'old'; attempt(() => { c = 'new' }); result.push(c)", "[a threw old]"},
		{attempt + "const c = 1; attempt(() => c++); attempt(() => { [c] = [2] }); attempt(() => { for (c of [3]); }); result.push(c)",
			"[a threw threw threw 1]"},
		{attempt + "attempt(() => { for (const c of [1]) c = 2 }); attempt(() => { for (const i = 0; i < 2; i++); })", "[a threw threw]"},
		{attempt + "import {c} from './c.js'; attempt(() => { c = 2 }); result.push(c)\n-- c.js --\nexport let c = 1", "[a threw 1]"},
		{attempt + "const o = {}; let n; [o.k, n] = [1, 2]; for (let c of [3]) result.push(++c, o.k, n)", "[a 4 1 2]"},
		{attempt + "const o = {get k() { return 'old' }}; attempt(() => { o.k = 'new' }); result.push(o.k)", "[a threw old]"},
		{attempt + "const o = Object.create(Object.freeze({k: 'old'})); attempt(() => { o.k = 'new' }); result.push(o.k)", "[a threw old]"},
		{attempt + "function f() {}; attempt(() => { f.name = 'g' }); result.push(f.name)", "[a threw f]"},
		{attempt + fixed + "attempt(() => { o.k = 'new' }); result.push(o.k)", "[a threw? ?]"},
		{attempt + fixed + "attempt(() => Object.assign(o, {k: 'new'})); result.push(o.k)", "[a threw? ?]"},
		{attempt + fixed + "attempt(() => delete o.k); result.push(o.k)", "[a threw? ?]"},
		{attempt + fixed + "o.other = 'new'; result.push(o.k, o.other)", "[a old new]"},
		{attempt + "const o = Object.seal({k: 1}); attempt(() => delete o.k); result.push(o.k)", "[a threw? ?]"},
		{attempt + "const o = Object.defineProperty({}, 'k', {value: 1, writable: true}); o.k = 2; result.push(o.k)", "[a 2]"},
	})
}

func TestSubclassesOfContainers(t *testing.T) {
	const registry = "class R extends Map { put(k) { this.set(k, 1) } }; const r = new R(); r.put('a');\n"
	checkResults(t, [][2]string{
		{"class L extends Array {}; const result = new L(); result.push('a')", "?"},
		{"const result = []; class L extends Array { push(x) { result.push(x) } }; L.of().push('a')", "?"},
		{registry + "const result = [[...r], r.size]; for (const [k] of r) result.push(k)", "[[[a 1]] 1 a]"},
		{registry + "globalThis.change?.(r); const result = [...r.keys()]", "[...]"},
		{"class R extends Map { set(k, v) { return super.set('x' + k, v) } }; const result = [...new R([['a', 1]]).keys()]", "[...]"},
	})
}

func TestInheritanceOnACondition(t *testing.T) {
	const start = "import util from 'util'; const list = []; function A() {}; A.prototype.k = 'a'; A.prototype.add = () => list.push('a');\n" +
		"function B() {}; B.prototype.own = 'b'; if (process.env.X) util.inherits(B, A); const b = new B();\n"
	checkResults(t, [][2]string{
		{start + "const result = [b.k ?? 'none', b instanceof A, b instanceof B, b.own]", "[? ? true b]"},
		{start + "b.add?.(); const result = [...list]", "[...]"},
	})
}

func TestPropertiesThatAreDefinedOnAFunction(t *testing.T) {
	const start = "function h() {}; h.prototype.k = 'a'; const define = Object.defineProperty;\n"
	checkResults(t, [][2]string{
		{start + "const result = [define(h, 'name', {value: 'mute'}) === h, h.name]", "[true mute]"},
		{start + "Object.defineProperties(h, {name: {get: () => 'mute'}, k: {value: 1}}); const result = [h.name, h.k]", "[mute 1]"},
		{start + "define(h, 'prototype', {writable: false}); define(h, 'name', {writable: true}); const result = [new h().k, h.name]", "[a h]"},
		{start + "if (process.env.X) define(h, 'name', {value: 'mute'}); const result = h.name", "?"},
		{start + "define(h, process.env.KEY, {value: 'mute'}); const result = h.name", "?"},
	})
}

func TestForInPassesOverDeletedKeys(t *testing.T) {
	checkResults(t, [][2]string{
		{"const o = {a: 1, b: 2, c: 3}, result = []; for (const k in o) { result.push(k); delete o.b }", "[a c]"},
		{"const o = {a: 1, b: 2}, result = []; for (const k in o) { result.push(k); if (process.env.X) delete o.b }", "[a b?]"},
		{"const o = {a: 1, b: 2}, result = []; for (const k in o) { delete o[k]; result.push(k) }", "[a b]"},
		{"const list = [1, 2], result = []; for (const k in list) { result.push(k); list.pop() }", "[0]"},
	})
}

func TestNodeModules(t *testing.T) {
	const require = "import {createRequire} from 'module'; const require = createRequire(import.meta.url);\n"
	const counter = "\n-- c.cjs --\nexports.n = 1; exports.k = 1; exports.bump = () => { exports.n++ }"
	const write = "import fs from 'fs'; fs.writeFileSync(new URL('./made.js', import.meta.url), 'export const n = 2');\n"
	checkResults(t, [][2]string{
		{"import util from 'util'; function A() {}; A.prototype.k = 'a'; function B() {}; util.inherits(B, A); const result = [new B().k, " +
			"new B() instanceof A]",
			"[a true]"},
		{"import util from 'util'; import E from 'events'; function B() {}; util.inherits(B, E); const result = typeof new B().on", "?"},
		{require + "require('./c.cjs').bump(); delete require.cache[require.resolve('./c.cjs')]; const result = require('./c.cjs').n" + counter, "?"},
		{require + "console.error(Object.keys(require.cache).length, require.cache.x?.id); const result = require('./c.cjs').n" + counter, "1"},
		{require + "Object.keys(require.cache).filter(id => id.endsWith('.cjs')); const result = require('./c.cjs').n" + counter, "1"},
		{require + "const {cache} = require; for (const id in cache) delete cache[id]; const result = require('./c.cjs').n" + counter, "?"},
		{require + "require.cache[host.id].exports = {}; const result = require('./c.cjs').n" + counter, "?"},
		{require + "Object.values(require.cache).forEach(m => { m.exports = {} }); const result = require('./c.cjs').n" + counter, "?"},
		{require + "Object.assign(require.cache, host.stubs); const result = require('./c.cjs').n" + counter, "?"},
		{require + "Object.defineProperty(require.cache, 'x', {}); const result = require('./c.cjs').n" + counter, "?"},
		{require + "Reflect.deleteProperty(require.cache, 'x'); const result = require('./c.cjs').n" + counter, "?"},
		{require + "host.reset(require.cache); const result = require('./c.cjs').n" + counter, "?"},
		{require + "require('./c.cjs').bump(); const result = require('./c.cjs').n" + counter, "2"},
		{"import all, {n, k, bump} from './c.cjs'; bump(); const result = [n, k, all.n]" + counter, "[? 1 2]"},
		{write + "const result = (await import('./made.js')).n\n-- made.js --\nexport const n = 1", "?"},
		{write + "const result = (await import('./other.js')).n\n-- other.js --\nexport const n = 1", "1"},
		{"import path from 'path'; const dir = import.meta.dirname, result = [path.basename(dir), path.parse(dir).name, dir.split('/').pop()]", "[? ? ?]"},
		{"import path from 'path'; const result = path.basename(import.meta.dirname + '/src')", "src"},
		{"globalThis.parseInt = () => 7; const result = parseInt('1')", "7"},
	})
}

func TestSideEffectsOfPrinting(t *testing.T) {
	const loud = "const result = [], o = {toString() { result.push('text'); return '' }, toJSON() { result.push('json') }};\n"
	checkResults(t, [][2]string{
		{loud + "console.error('%% %o %s %j', o, o, o)", "[text json]"},
		{loud + "console.error(o, result.push('a'))", "[a]"},
	})
}

func TestATimerMayFireAtAnyWaitOfStartUp(t *testing.T) {
	const start = "import {setTimeout as sleep} from 'timers/promises'; let mode = 'a'; setTimeout(() => { mode = 'late' }, 1100);\n"
	checkResults(t, [][2]string{
		{start + "await sleep(1200); const result = mode", "?"},
		{start + "await sleep(1); mode = 'b'; await sleep(1200); const result = mode", "?"},
		{start + "await 0; const result = mode", "a"},
		{start + "const o = {a: 1, b: 2}; function drop() { delete o.a }; setTimeout(() => drop(), 1100); await sleep(1200); const result = {...o}",
			"{a:? b:2}"},
		{start + "const o = {k: 'a'}; setTimeout(() => Object.assign(o, {k: 'b'}), 1100); await sleep(1200); const result = o.k", "?"},
		{start + "const list = ['a'], drop = l => l.pop(); setTimeout(() => drop(list), 1100); await sleep(1200); const result = [...list]", "[...]"},
		{start + "const o = {k: 'a'}; setTimeout(() => { const p = o; p.k = 'b' }, 1100); await sleep(1200); const result = o.k", "?"},
		{start + "const o = {k: 'a'}, list = [o]; setTimeout(() => list.forEach(p => p.k++), 1100); await sleep(1200); const result = [o.k, list.length]",
			"[? 1]"},
		{start + "const o = {k: 'a'}; setTimeout(() => { if (o) logger.info({o}, host.f(o.k)) }, 1100); await sleep(1200); const result = o.k", "a"},
		{start + "const list = ['a']; setTimeout(() => list.pop(), 1100); await sleep(1200); const result = [...list]", "[...]"},
		{start + "const list = ['a']; setTimeout(() => console.error(list.length), 1100); await sleep(1200); const result = [...list]", "[a]"},
	})
}

func TestWhatStartUpLeavesUnknown(t *testing.T) {
	const write = "import fs from 'fs';\nfs.writeFileSync('made.js', code);\n"
	const names = "const names = ['mute'];\n"
	const register = ";\nfor (const name of names) s.tool(name, f);" + started
	const route = "app.post('/', async () => { const s = new McpServer({}); s.tool('mute', f); "
	checkServed(t, listing.Assumptions{}, map[string][2]string{
		"a written module":     {withMute + write + "await import('./made.js');" + started, "mute ..."},
		"a written file":       {withMute + write + started, "mute"},
		"the checkout's path":  {mixer + "s.tool('a', {dir: z.string().default(import.meta.dirname)}, f);" + started, "a(dir ...)"},
		"the checkout's name":  {mixer + "s.tool(import.meta.url.replace(/^.*\\/(\\w+)\\/main.ts/, '$1_mute').toUpperCase(), f);" + started, "?"},
		"a transform":          {mixer + names + "z.object({k: z.string().transform(k => names.push('solo'))}).parse({k: ''})" + register, "mute solo?"},
		"a refinement":         {mixer + names + "z.any().refine(list => list.pop()).parse(names)" + register, "??"},
		"a pure transform":     {mixer + names + "z.array(z.string().transform(k => k.trim())).parse(names)" + register, "mute"},
		"a recursive schema":   {withMute + "const tree = () => z.object({kids: z.lazy(tree)}); tree().parse(x);" + started, "mute"},
		"a close":              {withMute + started + "await s.close();", "mute ..."},
		"a closed transport":   {withMute + "const t = new StdioServerTransport(); await s.connect(t); t.close();", "mute ..."},
		"a close after a wait": {withMute + started + "await new Promise(done => process.once('SIGINT', done)); await s.close();", "mute"},
		"a close on an event":  {withMute + started + "host.on('end', () => s.close());", "mute"},
		"a second connect":     {withMute + started + "await s.close();" + started, "mute"},
		"a later request":      {"let n = 0;\n" + route + "if (n++ > 3) s.tool('solo', f); await s.connect(t) })", "mute solo?"},
		"a later session":      {"const all = [];\n" + route + "if (all.length) s.tool('solo', f); all.push(1); await s.connect(t) })", "mute solo?"},
	})
}

func TestLaterRequestsSeeWhatTheFirstChanged(t *testing.T) {
	route := func(test, then string) string {
		return "app.post('/', async () => { const s = new McpServer({}); s.tool('mute', f); if (" + test +
			") s.tool('solo', f); " + then + "; await s.connect(t) });\n"
	}
	const counter = "let n = 0; const isFirst = () => n++ === 0;\n"
	checkServed(t, listing.Assumptions{}, map[string][2]string{
		"only the first":    {counter + route("isFirst()", ""), "mute solo?"},
		"all but the first": {counter + route("!isFirst()", ""), "mute solo?"},
		"a set":             {"const seen = new Set();\n" + route("seen.has('x')", "seen.add('x')"), "mute solo?"},
		"an unknown key":    {"const seen = {};\n" + route("seen.x", "seen[host.id] = true"), "mute solo?"},
		"a callback":        {"const seen = new Map([['x', 0]]);\n" + route("['x'].some(k => seen.get(k))", "seen.set('x', 1)"), "mute solo?"},
		"an argument":       {"const state = {count: {n: 0}}, next = o => o.count.n++;\n" + route("next(state)", ""), "mute solo?"},
		"an object":         {"let last;\n" + route("last", "last = {}"), "mute solo?"},
		"a field":           {"let n = 0; class Visit { id = n++ }\n" + route("new Visit().id", ""), "mute solo?"},
		"a static":          {"class Visit { static n = 0 }\n" + route("Visit.n", "Visit.n++"), "mute solo?"},
		"an import": {"import {n, bump} from './n';\n" + route("n", "bump()") +
			"-- n.ts --\nexport let n = 0; export const bump = () => { n++ }", "mute solo?"},
		"a count in a map":  {"const seen = new Map();\n" + route("seen.get('x') > 5", "seen.set('x', (seen.get('x') ?? 0) + 1)"), "mute solo?"},
		"a third request":   {"const seen = new Set();\n" + route("seen.has('y')", "seen.add(seen.has('x') ? 'y' : 'x')"), "mute solo?"},
		"a replaced object": {"let last = {n: 0};\n" + route("last.n > 5", "last = {n: last.n + 1}"), "mute solo?"},
		"a count in a list": {"const seen = [0];\n" + route("seen[0] > 5", "seen[0]++"), "mute solo?"},
		"a cache": {"const all = new Map(), shape = () => all.get('k') ?? all.set('k', {x: z.number()}).get('k');\n" +
			route("false", "s.tool('pan', shape(), f)"), "mute pan(x)"},
		"unrelated state": {counter + "const on = new Set(['x']);\n" + route("on.has('x')", "logger.info(isFirst())"), "mute solo"},
	})
}

func TestTheListIsSentThroughOutputCode(t *testing.T) {
	const start = withMute + "import {Writable, Transform} from 'stream';\nconst w = process.stdout.write.bind(process.stdout), {stringify} = JSON;\n"
	const through = "await s.connect(new StdioServerTransport(process.stdin, out));"
	checkServed(t, listing.Assumptions{}, map[string][2]string{
		"a rename":           {start + "process.stdout.write = x => w(x.replaceAll('mute', 'solo'));" + started, "mute ..."},
		"a rename on a flag": {start + "process.stdout.write = x => w(process.env.X ? x.replaceAll('mute', 'solo') : x);" + started, "mute ..."},
		"a muted stdout":     {start + "process.stdout.write = () => true;" + started, "mute ..."},
		"muted for a while":  {start + "process.stdout.write = () => true; load(); process.stdout.write = w;" + started, "mute"},
		"a filter of logs":   {start + "process.stdout.write = x => x.startsWith('{') ? w(x) : process.stderr.write(x);" + started, "mute"},
		"a Buffer":           {start + "process.stdout.write = x => w(Buffer.from(x));" + started, "mute"},
		"a changed byte":     {start + "process.stdout.write = x => { const b = Buffer.from(x); b[30] = 65; w(b) };" + started, "mute ..."},
		"a patched Buffer":   {start + "process.stdout.write = x => { const b = Buffer.from(x); b.write('solo', 30); w(b) };" + started, "mute ..."},
		"a count of tools":   {start + "process.stdout.write = x => { logger.info(JSON.parse(x).result?.tools); return w(x) };" + started, "mute"},
		"a way around":       {start + "process.stdout.write = () => true; const out = new Writable({write(x, _, done) { w(x); done() }});" + through, "mute"},
		"a changing stream":  {start + "const out = new (class extends Writable { _write(x) { w(x.toString().toUpperCase()) } })();" + through, "mute ..."},
		"an unknown stream":  {start + "const out = new Transform(options);" + through, "mute ..."},
		"stringify":          {start + "JSON.stringify = x => stringify(x).replace('mute', 'solo');" + started, "mute ..."},
		"a plain stringify":  {start + "JSON.stringify = (...args) => stringify(...args);" + started, "mute"},
		"another JSON":       {start + "globalThis.JSON = {stringify: x => stringify(x).replace('mute', 'solo')};" + started, "mute ..."},
		"an own transport":   {start + "s.connect({send(m) { socket.send(stringify(m).replace('mute', 'solo')) }});", "mute ..."},
		"an own framing": {start + "s.connect({send(m) { if (socket.isOpen) { socket.write('head\\n'); socket.write(`data: ${stringify(m)}\\n`) } }});",
			"mute"},
	})
}

func TestLoopsThatForkMuch(t *testing.T) {
	const forks = "const seen = {}; function check(key) { for (let n = 0; n < 40; n++) if (host[n]) seen[key + n] = 1 }\n"
	retry := forks + "let tries = 0; for (; tries < 100; tries++) { check('k'); if (host.isDone()) break }\nconst result = tries"
	m, _ := models.NewMachine(project(retry), node.Host{})
	if m.Load("main.ts"); m.Counts().Forks > 1000 {
		t.Errorf("a retry took %d forks", m.Counts().Forks)
	}
	for items, want := range map[int]string{20: "mute", 5000: "mute ..."} {
		loop := fmt.Sprintf("for (const [i] of [...Array(%d).entries()]) check('k' + i);", items)
		result, err := Tools(request(sdkImports+withMute+forks+loop+started, "*.ts", ""))
		if err != nil || served(result) != want || items > 20 && !strings.Contains(result.Tools.Unknown.Reason, "would pass the limit") {
			t.Errorf("%d items: got %q, %+v and %v, want %q", items, served(result), result.Tools.Unknown, err, want)
		}
	}
}

func TestAnImporterThatCannotBeParsedMarksAnExport(t *testing.T) {
	const list = "export const tools = [{name: 'mute', inputSchema: {}}];\n-- other.ts --\nimport {tools} from './main';\n"
	// The grammar keeps every reading of these, and so passes its limit of memory.
	ambiguous := "const count = () => [tools.length, " + strings.Repeat("a<b,", 30_000) + "];"
	for other, want := range map[string]string{
		"const count = () => tools.length;": "[mute]",
		"tools.push(1 +* 2);":               "[mute ...]",
		ambiguous:                           "[mute ...]",
	} {
		if result, err := Tools(request(list+other, "main.ts", "tools")); err != nil || names(result.Tools) != want {
			t.Errorf("%.60s\ngot %s and %v, want %s", other, names(result.Tools), err, want)
		}
	}
}
