package extract_test

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"audit/extract"
	"audit/internal/jsontree"
	"audit/internal/source"
)

func testsArchive(tb testing.TB) (*txtar.Archive, fstest.MapFS) {
	tb.Helper()
	archive, err := txtar.ParseFile("testdata/tests.txtar")
	if err != nil {
		tb.Fatal(err)
	}
	fsys := fstest.MapFS{}
	for _, file := range archive.Files {
		fsys[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return archive, fsys
}

// Each file under tests/ in the archive ends with comments that list its cases: "want: TOOL KEY...", with ? for an unknown.
func TestCallsInOrdinaryTests(t *testing.T) {
	archive, fsys := testsArchive(t)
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

// readTests returns the cases of the test files that match a glob, for the archive's server in the same language.
func readTests(tb testing.TB, fsys fstest.MapFS, glob string) (*extract.Suites, error) {
	tb.Helper()
	language := map[string]string{".ts": "typescript", ".py": "python"}[path.Ext(glob)]
	files := source.Wrap(fsys)
	surface, err := extract.Read(files, extract.Spec{Name: "server", Language: language, Files: []string{"src/*" + path.Ext(glob)}})
	if err != nil {
		tb.Fatal(err)
	}
	return extract.ReadSuites(files, extract.SuiteSpec{Tests: []string{glob}, Surface: surface})
}

// Any test file gives an error or cases that have a place, and never a panic.
func FuzzOrdinaryTests(f *testing.F) {
	archive, fsys := testsArchive(f)
	for _, file := range archive.Files {
		// An endless loop spends the whole budget, and so would starve the fuzzer.
		if path.Dir(file.Name) == "tests" && !strings.Contains(string(file.Data), "for (;;)") {
			f.Add(file.Data, path.Ext(file.Name) == ".py")
		}
	}
	f.Fuzz(func(t *testing.T, code []byte, isPython bool) {
		name := map[bool]string{false: "tests/fuzzed.test.ts", true: "tests/test_fuzzed.py"}[isPython]
		files := maps.Clone(fsys)
		files[name] = &fstest.MapFile{Data: code}
		suites, err := readTests(t, files, name)
		if err != nil {
			return
		}
		for _, c := range suites.List[0].Cases {
			if c.Node.At.File == nil {
				t.Errorf("the case %s has no place", c.Node)
			}
		}
	})
}

func BenchmarkOrdinaryTests(b *testing.B) {
	archive, fsys := testsArchive(b)
	for _, name := range []string{"tests/client.test.ts", "tests/test_client.py"} {
		for _, count := range []int{50, 500} {
			files, ext := maps.Clone(fsys), path.Ext(name)
			code := archive.Files[slices.IndexFunc(archive.Files, func(file txtar.File) bool { return file.Name == name })].Data
			for i := range count {
				files[fmt.Sprintf("tests/test_copy%d%s", i, ext)] = &fstest.MapFile{Data: code}
			}
			b.Run(fmt.Sprintf("%s/%d files", ext[1:], count), func(b *testing.B) {
				for b.Loop() {
					if suites, err := readTests(b, files, "tests/test_copy*"+ext); err != nil || len(suites.List) != count {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
