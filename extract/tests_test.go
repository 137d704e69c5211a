package extract_test

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"audit/extract"
	"audit/internal/jsontree"
)

// Each file under tests/ in the archive ends with comments that list its cases: "want: TOOL KEY...", with ? for an unknown.
func TestCallsInOrdinaryTests(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/tests.txtar")
	if err != nil {
		t.Fatal(err)
	}
	fsys := fstest.MapFS{}
	for _, file := range archive.Files {
		fsys[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	for language, ext := range map[string]string{"typescript": "ts", "python": "py"} {
		surface, err := extract.Read(fsys, extract.Spec{Name: "server", Language: language, Files: []string{"src/*." + ext}})
		if err != nil {
			t.Fatal(err)
		}
		suites, err := extract.ReadSuites(fsys, extract.SuiteSpec{Tests: []string{"tests/*test*." + ext}, Surface: surface})
		if err != nil {
			t.Fatal(err)
		}
		got := map[string][]string{}
		for _, s := range suites.List {
			for _, c := range s.Cases {
				got[s.Path] = append(got[s.Path], describeCall(c.Node))
			}
		}
		for _, file := range archive.Files {
			if path.Dir(file.Name) != "tests" || path.Ext(file.Name) != "."+ext {
				continue
			}
			var want []string
			for line := range strings.Lines(string(file.Data)) {
				if _, call, found := strings.Cut(line, " want: "); found {
					want = append(want, strings.TrimSpace(call))
				}
			}
			if !slices.Equal(got[file.Name], want) {
				t.Errorf("%s:\n got %q\nwant %q", file.Name, got[file.Name], want)
			}
		}
	}
}

func describeCall(call *jsontree.Node) string {
	words := []string{cmp.Or(call.Get("toolName").Str(), "?")}
	if arguments := call.Get("arguments"); arguments != nil {
		for _, member := range arguments.Fields() {
			words = append(words, member.Key)
		}
		if arguments.Unknown != nil {
			words = append(words, "?")
		}
	}
	return strings.Join(words, " ")
}
