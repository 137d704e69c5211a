package tssource

import (
	"cmp"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"audit/internal/source"
)

func answerOf(found Resolution) string {
	if found.Ambiguity != "" {
		return "ambiguous"
	}
	return cmp.Or(found.Path, "none")
}

func TestResolveAsNodeAndTscDo(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/resolution.txtar")
	if err != nil {
		t.Fatal(err)
	}
	tree, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	resolver := NewResolver(source.Wrap(tree))
	kinds := map[string]ImportKind{"import": Static, "require": Require, "dynamic": Dynamic}
	compared := 0
	for line := range strings.Lines(string(archive.Comment)) {
		words := strings.Fields(line)
		if len(words) < 5 || words[3] != "=>" {
			continue
		}
		if compared++; answerOf(resolver.Resolve(words[0], words[2], kinds[words[1]])) != words[4] {
			t.Errorf("%sgot %+v", line, resolver.Resolve(words[0], words[2], kinds[words[1]]))
		}
	}
	if compared < 80 {
		t.Errorf("only %d cases were compared", compared)
	}
}

// These depend on a bundler or a package manager, so Node and tsc cannot answer them.
func TestResolveAsOtherToolsDo(t *testing.T) {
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
		"packages/dsp/src/main.ts": "",
		"packages/eq/package.json": `{"name": "eq", "main": "out/index.cjs"}`, "packages/eq/src/index.ts": "", "packages/eq/src/main.ts": "",
		"packages/eq/tsup.config.ts": `export default {entry: {index: "src/main.ts"}}`,
		"packages/two/package.json":  `{"name": "two", "main": "dist/index.js"}`, "packages/two/src/index.ts": "", "packages/two/index.ts": "",
		"pnpm/pnpm-workspace.yaml": "packages: [libs/*]", "pnpm/libs/bus/package.json": `{"name": "bus", "version": "1.0.0"}`, "pnpm/libs/bus/index.js": "",
		"pnpm/range/package.json":   `{"dependencies": {"bus": "^1.0.0"}}`,
		"pnpm/linked/package.json":  `{"dependencies": {"bus": "workspace:*", "other": "workspace:bus@*"}}`,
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
		{main, "eq", "packages/eq/src/main.ts"},
		{main, "two", "ambiguous"},
		{"pnpm/range/a.js", "bus", "ambiguous"},
		{"pnpm/linked/a.js", "bus", "pnpm/libs/bus/index.js"},
		{"pnpm/linked/a.js", "other", "pnpm/libs/bus/index.js"},
		{"app/src/tools/eq.v2.ts", ".", "app/src/tools/index.ts"},
		{"old/lib/main.js", "bus", "old/lib/bus.js"},
	} {
		if got := answerOf(resolver.Resolve(test.from, test.specifier, Static)); got != cmp.Or(test.want, "none") {
			t.Errorf("%s in %s: got %q, want %q", test.specifier, test.from, got, test.want)
		}
	}
}
