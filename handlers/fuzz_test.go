package handlers_test

import (
	"path"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"audit/internal/config"
)

func FuzzCPP(f *testing.F)        { fuzz(f, ".cpp", farEnds(f), farEndOf) }
func FuzzCSharp(f *testing.F)     { fuzz(f, ".cs", farEnds(f), farEndOf) }
func FuzzPython(f *testing.F)     { fuzz(f, ".py", scripts(f), scriptOf) }
func FuzzTypeScript(f *testing.F) { fuzz(f, ".ts", scripts(f), scriptOf) }

// fuzz changes the projects of the other tests, directives and all. Any finding or error will do, but something must come of each.
func fuzz(f *testing.F, extension string, seeds []txtar.File, projectOf func(txtar.File) (fstest.MapFS, []string)) {
	f.Helper()
	for _, seed := range seeds {
		if path.Ext(seed.Name) == extension {
			f.Add(seed.Data)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		files, _ := projectOf(txtar.File{Name: "fuzzed" + extension, Data: data})
		if result, err := check(files); err == nil && result.Followed+result.Open+result.Unresolved+len(result.Findings) == 0 {
			t.Errorf("no call is accounted for in %s", files[config.FileName].Data)
		}
	})
}
