package zod_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"audit/extract/internal/eval/value"
	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/builtin"
	"audit/extract/internal/typescript/models/zod"
	"audit/internal/jsontree"
	"audit/internal/lang/tssource"
	"audit/internal/source"
)

// evaluate returns the export `result` of mixer.ts, in a project that depends on a version of zod.
// The code has input and output, which convert as the SDK does, and flag and remote, which are unknown.
func evaluate(t *testing.T, version, code string) *jsontree.Node {
	t.Helper()
	files := source.Wrap(fstest.MapFS{
		"package.json": {Data: fmt.Appendf(nil, `{"dependencies": {"zod": %q}}`, version)},
		"mixer.ts":     {Data: []byte("import { input, output } from 'sdk'; import { flag, remote } from 'elsewhere';\n" + code)},
	})
	listed := func(output bool) value.Value {
		return interp.Func(func(c *interp.Call) value.Value { return zod.ToolSchema(c.M, c.Arg(0), zod.SDK, output, c.At) })
	}
	packages := zod.Packages(0)
	packages["sdk"] = func(*interp.Machine, interp.Import) value.Value {
		return interp.NewNamespace("sdk", interp.Members{"input": listed(false), "output": listed(true)})
	}
	library := builtin.New(false)
	m := interp.New(interp.Options{
		Files: files, Resolver: tssource.NewResolver(files), Globals: library.Global, Methods: library.Method, Packages: packages,
	})
	module := m.Load("mixer.ts")
	return value.Export(m.Run(module.Span(), func() value.Value { return module.Find(m, value.String{Text: "result"}) }))
}

func parse(t *testing.T, json string) *jsontree.Node {
	t.Helper()
	node, err := jsontree.ParseBytes("want.json", []byte(json))
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func TestSnippetsGiveWhatTheRealPackagesAnswer(t *testing.T) {
	answers, err := os.ReadFile("testdata/answers.txt")
	if err != nil {
		t.Fatal(err)
	}
	var snippet string
	compared := 0
	for line := range strings.Lines(string(answers)) {
		answer, indented := strings.CutPrefix(line, "\t")
		if !indented {
			snippet = strings.TrimSpace(line)
			continue
		}
		releases, want, _ := strings.Cut(answer, "\t")
		var wrong []string
		var got *jsontree.Node
		for _, release := range releasesIn(releases) {
			compared++
			answer := answerOf(t, release, snippet)
			isMarked := strings.HasSuffix(snippet, "/* or marked */") && answer.FirstUnknown() != nil
			if !isMarked && !jsontree.Equal(answer, parse(t, want)) {
				wrong, got = append(wrong, release), answer
			}
		}
		if wrong != nil {
			t.Errorf("%s\nzod %s:\n got %s %v\nwant %s", snippet, wrong, got, got.FirstUnknown(), want)
		}
	}
	if compared < 1000 {
		t.Errorf("only %d answers were compared", compared)
	}
}

// releasesIn returns the ends of each run such as "4.0.0-4.1.12", and the first release of each minor within it.
func releasesIn(runs string) (releases []string) {
	for run := range strings.FieldsSeq(runs) {
		first, last, isRun := strings.Cut(run, "-")
		if releases = append(releases, first); !isRun {
			continue
		}
		for minor := '0'; minor <= rune(last[2]); minor++ {
			if release := fmt.Sprintf("4.%c.0", minor); release > first && release != last {
				releases = append(releases, release)
			}
		}
		releases = append(releases, last)
	}
	return releases
}

func answerOf(t *testing.T, release, snippet string) *jsontree.Node {
	t.Helper()
	kind, code, _ := strings.Cut(snippet, " ")
	entry := "zod"
	if release == "mini" {
		release, entry, kind = "4.4.3", "zod/mini", "input"
	}
	switch kind {
	case "tool":
		code = "input(" + code + ")"
	case "input", "output":
		code = "((s) => ({ required: s.required && true, v: s.properties.v, definitions: s.definitions }))(" + kind + "({ v: " + code + " }))"
	}
	return evaluate(t, release, "import * as z from '"+entry+"'; import { zodToJsonSchema } from 'zod-to-json-schema';\nexport const result = "+code)
}
