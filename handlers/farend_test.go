package handlers_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"audit/extract"
	"audit/handlers"
	"audit/internal/config"
	"audit/internal/source"
)

func check(files fstest.MapFS) (*handlers.Result, error) {
	settings, err := config.Parse(&source.File{Path: config.FileName, Text: string(files[config.FileName].Data)})
	if err != nil {
		return nil, err
	}
	routes, err := handlers.ParseRoutes(config.FileName, files[config.FileName].Data)
	if err != nil {
		return nil, err
	}
	set := source.Wrap(files)
	return handlers.CheckRoute(set, routes[0], func(name string) (*extract.Surface, error) {
		declared := settings.Surfaces[name]
		return extract.Read(set, extract.Spec{Name: name, Language: declared.Language, Files: declared.Files, Export: declared.Export})
	}, handlers.Options{})
}

func mustCheck(tb testing.TB, files fstest.MapFS) *handlers.Result {
	tb.Helper()
	result, err := check(files)
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func summarize(result *handlers.Result) []string {
	var lines []string
	for _, f := range result.Findings {
		line := strings.TrimPrefix(f.Rule, "handlers/") + " " + f.Subject
		if len(f.Actions) > 0 {
			line += fmt.Sprint(" ", f.Actions)
		}
		if strings.HasPrefix(f.Message, "a branch") {
			line += " on a branch"
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

// farEndOf makes a project of one file of an archive, whose first lines are directives:
//
//	// tool NAME: PARAMETER ... [action=A|B]
//	// route: KEYS OF THE ROUTE
//	// want: FINDING, or `error` and a part of its text
func farEndOf(file txtar.File) (files fstest.MapFS, want []string) {
	var tools []string
	route := "entries: [{function: Dispatch}]"
	for line := range strings.Lines(string(file.Data)) {
		directive, text, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(line, "// ")), ":")
		text = strings.TrimSpace(text)
		switch name, isTool := strings.CutPrefix(directive, "tool "); {
		case directive == "want":
			want = append(want, text)
		case directive == "route":
			route = text
		case isTool:
			var properties []string
			for key := range strings.FieldsSeq(text) {
				if actions, ok := strings.CutPrefix(key, "action="); ok {
					properties = append(properties, `"action": {"enum": ["`+strings.ReplaceAll(actions, "|", `", "`)+`"]}`)
				} else {
					properties = append(properties, fmt.Sprintf("%q: {}", key))
				}
			}
			tools = append(tools, fmt.Sprintf(`{"name": %q, "inputSchema": {"type": "object", "properties": {%s}}}`, name, strings.Join(properties, ", ")))
		}
	}
	slices.Sort(want)
	return fstest.MapFS{
		config.FileName:       {Data: []byte("surfaces: {s: {language: json, files: [tools.json]}}\nhandlers: [{surface: s, files: [plugin], " + route + "}]")},
		"tools.json":          {Data: []byte(`{"tools": [` + strings.Join(tools, ", ") + "]}")},
		"plugin/" + file.Name: {Data: file.Data},
	}, want
}

func farEnds(tb testing.TB) []txtar.File { return archived(tb, "testdata/*.txtar") }

func archived(tb testing.TB, glob string) []txtar.File {
	tb.Helper()
	paths, _ := filepath.Glob(glob)
	var files []txtar.File
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		files = append(files, archive.Files...)
	}
	if len(files) == 0 {
		tb.Fatalf("there is nothing to test in %s", glob)
	}
	return files
}

func TestFarEnds(t *testing.T) {
	for _, file := range farEnds(t) {
		t.Run(file.Name, func(t *testing.T) {
			files, want := farEndOf(file)
			result, err := check(files)
			if err != nil {
				if text, ok := strings.CutPrefix(strings.Join(want, ""), "error "); !ok || !strings.Contains(err.Error(), text) {
					t.Fatal(err)
				}
			} else if got := summarize(result); !slices.Equal(got, want) {
				t.Errorf("\n got %q\nwant %q", got, want)
				for _, f := range result.Findings {
					t.Log(f.Position, f.Message)
				}
			}
		})
	}
}

// Broken code may give any finding or error, but something must come of it.
func TestTruncatedCodeIsSurvived(t *testing.T) {
	const stride = 97
	for _, file := range farEnds(t) {
		files, _ := farEndOf(file)
		for cut := 0; cut < len(file.Data)-stride; cut += stride {
			for _, data := range [][]byte{file.Data[:cut], slices.Concat(file.Data[:cut], file.Data[cut+3:])} {
				files["plugin/"+file.Name] = &fstest.MapFile{Data: data}
				if result, err := check(files); err == nil && result.Followed+result.Open+result.Unresolved == 0 {
					t.Fatalf("%s, cut at %d: no call is accounted for", file.Name, cut)
				}
			}
		}
	}
}

func TestTwoCopiesOfThePluginAreAnError(t *testing.T) {
	code := []byte("// tool a:\nbool Dispatch(const FString& Name, const TSharedPtr<FJsonObject>& P) { return Name == TEXT(\"a\"); }")
	files, _ := farEndOf(txtar.File{Name: "Router.cpp", Data: code})
	files["plugin/copy/Router.cpp"] = &fstest.MapFile{Data: code}
	if _, err := check(files); err == nil || !strings.Contains(err.Error(), "`exclude`") {
		t.Errorf("got %v", err)
	}
}
