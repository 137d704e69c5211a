package discover

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

func archive(t testing.TB, name string) []txtar.File {
	t.Helper()
	parsed, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	return parsed.Files
}

// Each snippet defines result(), and ends with the value that it must have.
func TestSnippets(t *testing.T) {
	for _, name := range []string{"language", "standard", "subtle", "unreal", "engine", "unknown"} {
		for _, snippet := range archive(t, name) {
			t.Run(name+"/"+snippet.Name, func(t *testing.T) {
				code, want, _ := strings.Cut(string(snippet.Data), "// want ")
				got, err := probe(code)
				if err != nil {
					t.Fatal(err)
				}
				if want = strings.TrimSpace(want); show(got) != want {
					t.Errorf("\n got %s\nwant %s", show(got), want)
					if unknown := got.FirstUnknown(); unknown != nil {
						t.Logf("%s: %s", unknown.At.Position(), unknown.Reason)
					}
				}
			})
		}
	}
}
