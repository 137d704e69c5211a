package zod_test

import (
	"testing"
	"testing/fstest"

	"audit/extract/internal/typescript/models/zod"
	"audit/internal/source"
)

func TestReleaseComesFromTheNearestLockFile(t *testing.T) {
	for _, c := range []struct {
		wanted, file, text string
		want               zod.Release
	}{
		{"^3.22.4", "", "", 399},
		{"~4.1.5", "", "", 401},
		{"4.3.6", "", "", 403},
		{"^3.25.0 || ^4.0.0", "", "", 499},
		{">=3.23 <4", "", "", 399},
		{"catalog:", "", "", 0},
		{"^4.0.0", "package-lock.json", `{"packages": {"node_modules/x/node_modules/zod": {"version": "3.1.0"}, "node_modules/zod": {"version": "4.2.1"}}}`,
			402},
		{"^3.0.0", "package-lock.json", `{"packages": {"node_modules/zod": {"version": "4.2.1"}, "apps/mixer/node_modules/zod": {"version": "3.24.0"}}}`, 324},
		{"^4.0.0", "apps/mixer/package-lock.json", "{\r\n  \"dependencies\": {\r\n    \"zod\": {\r\n      \"version\": \"4.1.0\"", 401},
		{"^4.0.0", "package-lock.json", `{"packages": {"node_modules/zod-to-json-schema": {"version": "3.25.0"}}}`, 499},
		{"catalog:", "pnpm-lock.yaml", `
importers:
  apps/deck:
    dependencies:
      zod:
        specifier: ^3.0.0
        version: 3.25.76
  apps/mixer:
    dependencies:
      zod:
        specifier: 'catalog:'
        version: 4.3.6
`, 403},
		{"", "pnpm-lock.yaml", "\npackages:\n  zod-to-json-schema@3.25.0:\n  zod@4.1.11:\n", 401},
		{"^4.1.0", "yarn.lock", "zod@^3.0.0:\n  version \"3.25.76\"\n\n\"zod@^3 || ^4\", zod@^4.1.0:\n  version \"4.4.3\"\n", 404},
		{"^4.1.0", "yarn.lock", "\"zod@npm:^3.0.0\":\n  version: 3.25.76\n\n\"zod@npm:^4.1.0\":\n  version: 4.5.0\n", 405},
		{"^4.1.0", "bun.lock", `{"packages": {"x/zod": ["zod@3.25.76"], "zod": ["zod@4.1.13", ""]}}`, 401},
		{"^4.1.0", "bun.lockb", "\x00https://example.com/zod/-/zod-3.25.76.tgz\x00https://example.com/zod/-/zod-4.2.1.tgz12.0", 402},
	} {
		files := fstest.MapFS{"apps/mixer/package.json": {Data: []byte(`{"dependencies": {"zod": "` + c.wanted + `"}}`)}}
		if c.file != "" {
			files[c.file] = &fstest.MapFile{Data: []byte(c.text)}
		}
		var releases zod.Releases
		if got := releases.Of(source.Wrap(files), "apps/mixer/src/tools", "zod"); got != c.want {
			t.Errorf("%q with %s %s: got %d, want %d", c.wanted, c.file, c.text, got, c.want)
		}
	}
}
