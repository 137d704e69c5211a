package discover

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"audit/internal/source"
)

// usingR is a tool whose schema holds the variable r.
const usingR = "\nexport const tools = [{name: 'a', inputSchema: {enum: [r]}}];"

func TestLimits(t *testing.T) {
	for name, test := range map[string][2]string{
		"an endless loop":          {"const r = 1; while (true) {}", "steps"},
		"endless timers":           {"const r = 1; for (;;) setTimeout(() => r, 5000)", "MiB"},
		"endless recursion":        {"const f = n => f(n + 1), r = f(0)", "nested"},
		"a string that doubles":    {"let r = 'x'; for (let i = 0; i < 60; i++) r += r", "MiB"},
		"a huge array":             {"const r = Array(4e9).fill(0)", "MiB"},
		"a huge string":            {"const r = 'x'.repeat(2 ** 31)", "MiB"},
		"passes over a long text":  {"const r = 'x'.repeat(1e7); for (;;) r === r", "steps"},
		"deep brackets":            {"const r = " + strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000), "nest"},
		"a value inside itself":    {"const r = {}; r.r = r", "contains itself"},
		"text of an endless array": {"let r = []; r.push(r); r = r.join()", "nested"},
	} {
		result, err := Tools(request(test[0]+usingR, "main.ts", "tools"))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if unknown := result.Tools.FirstUnknown(); unknown == nil || !strings.Contains(unknown.Reason, test[1]) {
			t.Errorf("%s: got the unknown %v, want one about %q", name, unknown, test[1])
		}
	}
}

func TestLargeInputIsOrdinary(t *testing.T) {
	chain := "const b = {n: 0, add() { this.n++; return this }}, r = b" + strings.Repeat(".add()", 1000) + ".n"
	result, err := Tools(request(chain+usingR, "main.ts", "tools"))
	if err != nil || show(result.Tools) != "[{name:a inputSchema:{enum:[1000]}}]" {
		t.Errorf("a long chain gives %s and %v", show(result.Tools), err)
	}
	const count = 300
	literal := definitions(count)
	result, err = Tools(request(literal, "main.ts", "tools"))
	if err != nil || len(literal) < 2<<20 || len(result.Tools.Items) != count || result.Tools.FirstUnknown() != nil {
		t.Errorf("a literal of %d bytes gives %s and %v", len(literal), names(result.Tools), err)
	}
}

// definitions writes a list of tools, of about 7 KB each.
func definitions(count int) string {
	var text strings.Builder
	text.WriteString("const shared = {track: {type: 'string'}};\nexport const tools = [\n")
	for tool := range count {
		fmt.Fprintf(&text, "{name: 'tool%d', inputSchema: {type: 'object', required: ['track'], properties: {...shared,\n", tool)
		for property := range 80 {
			fmt.Fprintf(&text, "  gain%d: {type: 'number', description: 'The gain of this channel, in decibels.', maximum: 12},\n", property)
		}
		text.WriteString("}}},\n")
	}
	return text.String() + "];"
}

func FuzzTools(f *testing.F) {
	f.Add("export const tools = [{name: `a${1}`, ...(X && {inputSchema: {}})}].filter(t => t?.name)")
	f.Add("class A extends B { #a = 1; static b() { try { for (const [c, ...d] of e) yield c } finally {} } }; enum C {a}; new A")
	f.Add(sdkImports + "const s = new McpServer({}); s.tool('a', {b: z.string()}, f).update({name: 'b'}); s.connect(t)")
	f.Add(sdkImports + "new Server().setRequestHandler(ListToolsRequestSchema, async () => ({tools: [...new Map([[1, {name: 'a'}]]).values()]}))")
	f.Add("import {runToolTests} from 'r'; runToolTests('a,b'.split(/,/).sort().join().slice(-1).replace('a', '$&'), JSON.parse('[1]'))")
	f.Add(sdkImports + "const s = new McpServer({}), o = z.object({a: z.enum(['b']).default('b')}); s.registerTool('a', " +
		"{inputSchema: o.partial().extend({c: z.lazy(() => o)})}, f); s.connect(t)")
	f.Add("process.on('a', () => { Array.prototype.at = f }); setTimeout(() => process.emit('a')); await new Promise(r => g.once('b', r)); " +
		"export const tools = [].at(0)")
	f.Add((&generator{random: seeded(1), hasInputs: true}).program())
	f.Fuzz(func(t *testing.T, text string) {
		for _, export := range []string{"tools", ""} {
			req := request("//\n"+text, "main.ts", export)
			if result, err := Tools(req); err == nil && len(result.Tools.Items)+len(result.Guesses) == 0 && result.Tools.Unknown == nil {
				t.Error("no tools passed as a complete list")
			}
		}
		suites, _ := Suites(project("//\n"+text), "main.ts", SuiteOptions{Runner: "runToolTests"})
		for _, suite := range suites {
			if suite.Name == nil || suite.Cases == nil {
				t.Error("a suite lacks its name or cases")
			}
		}
	})
}

// FuzzProjectFiles checks that no manifest, compiler setting or lock file crashes the resolution of imports and releases.
func FuzzProjectFiles(f *testing.F) {
	names := []string{
		"package.json", "lib/package.json", "tsconfig.json", "pnpm-workspace.yaml", "lib/tsup.config.ts",
		"package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb",
	}
	for i, seed := range []string{
		`{"workspaces": ["*"], "imports": {"#a": {"node": "./lib/src/index.ts"}}, "dependencies": {"lib": "workspace:*", "zod": ">=3.23 <4 || ^4"}}`,
		`{"name": "lib", "exports": {".": [{"import": "./dist/index.js"}], "./*": null}}`,
		`{"extends": "./tsconfig.json", "compilerOptions": {"baseUrl": ".", "paths": {"*": ["lib/*"]}}}`,
		"packages: ['*', '!a']", "export default {entry: {index: 'src/index.ts'}}",
		`{"packages": {"node_modules/zod": {"version": "4.2.1"}}}`,
		"importers:\n  .:\n    dependencies:\n      zod:\n        version: 3.25.76\n",
		"zod@^3.0.0:\n  version \"3.25.76\"\n", `{"packages": {"zod": ["zod@4.1.13", ""]}}`, "/zod/-/zod-4.2.1.tgz",
	} {
		f.Add(uint8(i), seed)
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		files := fstest.MapFS{
			"main.ts":          {Data: []byte("import {z} from 'zod'; import 'lib'; import 'lib/a'; import '#a'; const result = z.string()")},
			"package.json":     {Data: []byte(`{"dependencies": {"zod": "^3.0.0", "lib": "workspace:*"}}`)},
			"lib/package.json": {Data: []byte(`{"name": "lib", "main": "dist/index.js"}`)},
			"lib/src/index.ts": {},
		}
		files[names[int(which)%len(names)]] = &fstest.MapFile{Data: []byte(text)}
		if evaluate(source.Wrap(files), "main.ts") == nil {
			t.Error("the module did not run to its end")
		}
	})
}
