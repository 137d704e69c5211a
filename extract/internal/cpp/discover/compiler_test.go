package discover

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"audit/internal/jsontree"
	"audit/internal/source"
)

var record = flag.Bool("record", false, "ask g++ for the answers in testdata; see scripts/record-cpp-answers")

const answerMark = "// g++: "

// compile builds one program of some definitions and statements, and returns the lines that it prints.
func compile(t *testing.T, definitions, statements string) []string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "answers")
	compiler := exec.Command("g++", "-std=c++20", "-w", "-x", "c++", "-o", binary, "-")
	compiler.Stdin = strings.NewReader("#include <bits/stdc++.h>\n#include <nlohmann/json.hpp>\nusing nlohmann::json;\n" +
		definitions + "\nint main() {" + statements + "}")
	if out, err := compiler.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	out, err := exec.Command(binary).Output()
	if err != nil {
		t.Fatalf("%v after\n%s", err, out)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func parseAnswer(t *testing.T, text string) *jsontree.Node {
	t.Helper()
	answer, err := jsontree.Parse(&source.File{Text: text})
	if err != nil {
		t.Fatalf("%q is no recorded answer: %v", text, err)
	}
	return answer
}

func recordSnippets(t *testing.T, path string) {
	t.Helper()
	snippets, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var definitions, statements strings.Builder
	for i, snippet := range snippets.Files {
		code, _, _ := strings.Cut(string(snippet.Data), answerMark)
		snippets.Files[i].Data = []byte(code)
		fmt.Fprintf(&definitions, "namespace snippet%d {\n%s}\n", i, code)
		fmt.Fprintf(&statements, "std::cout << json(snippet%d::result()) << std::endl;\n", i)
	}
	for i, answer := range compile(t, definitions.String(), statements.String()) {
		snippets.Files[i].Data = append(snippets.Files[i].Data, answerMark+answer+"\n"...)
	}
	if err := os.WriteFile(path, txtar.Format(snippets), 0o644); err != nil {
		t.Fatal(err)
	}
}

// agrees reports whether each part that was found is the compiler's, or is marked unknown where that is allowed.
func agrees(found, answer *jsontree.Node, mayBeUnknown bool) bool {
	if found == nil || answer == nil || found.Conditional {
		return false
	}
	if found.Unknown != nil || slices.ContainsFunc(found.Items, func(item *jsontree.Node) bool { return item.Conditional && item.Unknown != nil }) {
		return mayBeUnknown
	}
	for i, item := range found.Items {
		if i >= len(answer.Items) || !agrees(item, answer.Items[i], mayBeUnknown) {
			return false
		}
	}
	for _, member := range found.Members {
		if !agrees(member.Value, answer.Get(member.Key), mayBeUnknown) {
			return false
		}
	}
	x, isNumber := found.Float()
	y, _ := answer.Float()
	return found.Kind == answer.Kind && len(found.Items) == len(answer.Items) && len(found.Members) == len(answer.Members) &&
		(found.Text == answer.Text || isNumber && x == y)
}

// A snippet must give what g++ gives. In one whose name ends in "?", parts may be unknown instead.
func TestAgainstTheCompiler(t *testing.T) {
	if *record {
		recordSnippets(t, filepath.Join("testdata", "compiled.txtar"))
	}
	for _, snippet := range archive(t, "compiled") {
		t.Run(snippet.Name, func(t *testing.T) {
			code, answer, _ := strings.Cut(string(snippet.Data), answerMark)
			got, err := probe(code)
			if err != nil {
				t.Fatal(err)
			}
			if want := parseAnswer(t, answer); !agrees(got, want, strings.HasSuffix(snippet.Name, "?")) {
				t.Errorf("\n got %s\nwant %s\n%v", show(got), show(want), got.FirstUnknown())
			}
		})
	}
}
