package lang_test

import (
	"testing"

	"audit/internal/lang"
	"audit/internal/lang/mask"
	"audit/internal/source"
	"audit/internal/syntax"
)

func TestEveryRowIsComplete(t *testing.T) {
	for _, language := range lang.All {
		for _, fileType := range language.FileTypes {
			for _, extension := range fileType.Extensions {
				name := "a/b" + extension
				if lang.Of(name) != language {
					t.Errorf("%s is listed for %s and for %s", extension, language.Name, lang.Of(name).Name)
				}
				if (syntax.LanguageOf(name) != nil) != (fileType.Grammar != "") {
					t.Errorf("%s: package syntax has no grammar %q", extension, fileType.Grammar)
				}
				if len(mask.Regions(&source.File{Path: name, Text: "a = 1 # b // c"})) != 1 {
					t.Errorf("%s: package mask has no lexer %q", extension, fileType.Lexer)
				}
			}
		}
	}
}

func TestRoleOf(t *testing.T) {
	for name, want := range map[string]lang.Role{
		"src/index.ts":                lang.Product,
		"src/tools/docs/search.ts":    lang.Product,
		"src/test_runner.ts":          lang.Product,
		"bin/server.js":               lang.Product,
		"Editor/Latest.cs":            lang.Product,
		"examples/echo/main.py":       lang.Accessory,
		"src/mixer.spec.mts":          lang.Test,
		"Plugin/Tests/Mixer.cpp":      lang.Test,
		"core/mixer_test.cc":          lang.Test,
		"pkg/test_mixer.py":           lang.Test,
		"Editor/MixerTests.cs":        lang.Test,
		"examples/unit-tests/":        lang.Test,
		"bin/Debug/Generated.cs":      lang.Foreign,
		"tests/node_modules/a/b.js":   lang.Foreign,
		".venv/lib/mcp/server.py":     lang.Foreign,
		"Plugin/Intermediate/A.gen.h": lang.Foreign,
	} {
		if got := lang.RoleOf(name); got != want {
			t.Errorf("RoleOf(%q) = %d, want %d", name, got, want)
		}
	}
}
