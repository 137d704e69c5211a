package python

import (
	"encoding/json"
	"os"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/python/interp"
	"audit/extract/internal/python/models"
	"audit/extract/internal/python/models/builtin"
	"audit/internal/jsontree"
	"audit/internal/lang/pysource"
	"audit/internal/source"
)

func readFile(t testing.TB, name string) string {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func sectionsOf(t testing.TB, name string) map[string]string {
	archive := txtar.Parse([]byte(readFile(t, "testdata/"+name)))
	sections := map[string]string{}
	for _, file := range archive.Files {
		sections[file.Name] = string(file.Data)
	}
	return sections
}

// output runs a program, and returns what it passes to out, and last what it raises.
func output(program string) (values []*jsontree.Node) {
	files := source.Wrap(fstest.MapFS{"probe.py": {Data: []byte(program)}})
	m, _ := models.NewMachine(interp.Options{Resolver: &pysource.Resolver{Files: files}, Project: pysource.ProjectOf(files, "probe.py")}, builtin.Host{})
	m.Put(m.Builtins, "out", interp.Func(func(c *interp.Call) value.Value {
		node := value.Export(c.Arg(0))
		node.Conditional = m.Forked()
		values = append(values, node)
		return m.None()
	}))
	if thrown, _ := m.Run(source.Span{}, func() { m.RunFile("probe", "probe.py") }); thrown != nil && thrown.Certain {
		values = append(values, jsontree.NewString("raises "+interp.ClassOfThrown(thrown), thrown.At))
	}
	return values
}

func TestTheInterpreterAgreesWithCPython(t *testing.T) {
	var rows []struct {
		Name, Program string
		Want          []json.RawMessage
	}
	if err := json.Unmarshal([]byte(readFile(t, "testdata/answers/language.json")), &rows); err != nil {
		t.Fatal(err)
	}
	sections, exact := sectionsOf(t, "language.txtar"), 0
	for _, row := range rows {
		got := output(sections["header"] + sections[row.Name] + row.Program)
		isExact := true
		for i := 0; isExact && i < max(len(got), len(row.Want)); i++ {
			if i >= len(got) || i >= len(row.Want) {
				t.Errorf("%s: got %d values, want %d; got %v\n%s", row.Name, len(got), len(row.Want), got, row.Program)
				break
			}
			want, _ := jsontree.ParseBytes("want", row.Want[i])
			if unknown := got[i].FirstUnknown(); unknown != nil || got[i].Conditional {
				// An unknown is no error in a generated program, but nothing after it can be compared.
				if isExact = false; row.Program == "" {
					t.Errorf("%s: value %d is not known: %+v", row.Name, i, unknown)
				}
			} else if !jsontree.Equal(got[i], want) {
				t.Errorf("%s: value %d\n got %s\nwant %s\n%s", row.Name, i, got[i], want, row.Program)
				break
			}
		}
		if isExact {
			exact++
		}
	}
	if exact*100 < len(rows)*95 {
		t.Errorf("only %d of %d programs were evaluated exactly", exact, len(rows))
	}
}
