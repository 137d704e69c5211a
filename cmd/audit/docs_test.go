package main

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"audit/internal/config"
	"audit/internal/source"
)

func manual(t *testing.T) map[string]string {
	t.Helper()
	t.Chdir("../..")
	paths, err := filepath.Glob("docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	pages := map[string]string{}
	for _, path := range append(paths, "README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

// A console block is one command, run at the top of the repository, and all that it prints.
// UPDATE_SCRIPTS=1 rewrites the blocks.
func TestConsoleBlocksInTheDocsAreTrue(t *testing.T) {
	block := regexp.MustCompile("(?s)```console\n\\$ (?:audit|go run \\./cmd/audit) ([^\n]*)\n(.*?)```")
	for path, text := range manual(t) {
		current := block.ReplaceAllStringFunc(text, func(shown string) string {
			parts := block.FindStringSubmatch(shown)
			var printed bytes.Buffer
			run(t.Context(), strings.Fields(parts[1]), &printed, &printed)
			return strings.TrimSuffix(shown, parts[2]+"```") + printed.String() + "```"
		})
		if current != text && (os.Getenv("UPDATE_SCRIPTS") == "" || os.WriteFile(path, []byte(current), 0o666) != nil) {
			t.Errorf("%s shows other output than audit prints; run the tests with UPDATE_SCRIPTS=1", path)
		}
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([\w./-]+)(#[\w-]*)?\)`)
	for path, text := range manual(t) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), match[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestConfigReferenceIsValid(t *testing.T) {
	_, rest, _ := strings.Cut(manual(t)[filepath.Join("docs", "config.md")], "```yaml\n")
	example, _, _ := strings.Cut(rest, "```")
	if c, err := config.Parse(&source.File{Path: "docs/config.md", Text: example}); err != nil || len(c.Surfaces) == 0 {
		t.Errorf("the example has no surfaces, or is invalid: %v", err)
	}
}
