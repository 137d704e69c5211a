package tssource

import (
	"testing"
	"testing/fstest"

	"audit/internal/source"
)

func TestTypeScript(t *testing.T) {
	tree := fstest.MapFS{}
	for name, text := range map[string]string{
		"tsconfig.base.json": `{"extends": "./app/tsconfig.json", "compilerOptions": {"paths": {"@/*": ["gone/*", "app/src/*"]}}}`,
		"app/tsconfig.json":  `{"extends": "../tsconfig.base", /* a comment */}`,
		"app/package.json":   `{"imports": {"#tools/*": "./dist/tools/*.js"}}`,
		"app/src/main.ts":    "", "app/src/gain.ts": "", "app/src/gain.js": "", "app/src/pan.mts": "",
		"app/src/tools/index.ts": "", "app/src/tools/eq.v2.ts": "", "app/src/presets.json": "",
		"old/jsconfig.json": `{"compilerOptions": {"baseUrl": "lib"}}`, "old/lib/bus.js": "",
		"packages/dsp/package.json": `{"name": "@mixer/dsp", "exports": {
			".": {"types": "./dist/index.d.ts", "import": "./dist/esm/index.mjs"}, "./fx/*": "./dist/fx/*.js"}}`,
		"packages/dsp/src/index.ts": "", "packages/dsp/src/fx/echo.ts": "",
	} {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	resolver := NewResolver(source.Wrap(tree))
	const main = "app/src/main.ts"
	for _, test := range []struct{ from, specifier, want string }{
		{main, "./gain.js", "app/src/gain.ts"},
		{main, "./gain", "app/src/gain.ts"},
		{main, "./Gain", ""},
		{main, "./pan.mjs", "app/src/pan.mts"},
		{main, "./tools", "app/src/tools/index.ts"},
		{main, "./tools/eq.v2", "app/src/tools/eq.v2.ts"},
		{main, "./presets.json", "app/src/presets.json"},
		{main, "../../../app/src/gain", ""},
		{main, "@/tools/index.js", "app/src/tools/index.ts"},
		{main, "#tools/eq.v2", "app/src/tools/eq.v2.ts"},
		{main, "@mixer/dsp", "packages/dsp/src/index.ts"},
		{main, "@mixer/dsp/fx/echo", "packages/dsp/src/fx/echo.ts"},
		{main, "zod", ""},
		{"app/src/tools/eq.v2.ts", ".", "app/src/tools/index.ts"},
		{"old/lib/main.js", "bus", "old/lib/bus.js"},
	} {
		if got, ok := resolver.Resolve(test.from, test.specifier); got != test.want || ok != (got != "") {
			t.Errorf("%s in %s: got %q, want %q", test.specifier, test.from, got, test.want)
		}
	}
}
