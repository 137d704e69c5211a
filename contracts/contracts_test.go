package contracts_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"audit/contracts"
	"audit/rules"
)

// An example is one contract, without its id, on a small project.
type example struct {
	name, contract string
	// files is an archive in which "-- path --" begins each file.
	files string
	// want has the start of each finding, as "file:line: message", or a part of the error after "error: ".
	want []string
}

func projectOf(archive string) fstest.MapFS {
	project := fstest.MapFS{}
	for _, file := range txtar.Parse([]byte(archive)).Files {
		project[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	return project
}

func check(config string, project fstest.MapFS, options contracts.Options) ([]rules.Finding, error) {
	settings, err := contracts.ParseConfig(".auditrc.yaml", []byte(config))
	if err != nil {
		return nil, err
	}
	result, err := contracts.Check(project, settings, options)
	if err != nil {
		return nil, err
	}
	return result.Findings, nil
}

func runExamples(t *testing.T, options contracts.Options, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			findings, err := check("contracts:\n- {id: c, "+e.contract+"}", projectOf(e.files), options)
			if len(e.want) == 1 && strings.HasPrefix(e.want[0], "error: ") {
				if err == nil || !strings.Contains(err.Error(), strings.TrimPrefix(e.want[0], "error: ")) {
					t.Errorf("got %d findings and the error %v\nwant %s", len(findings), err, e.want[0])
				}
				return
			} else if err != nil {
				t.Fatal(err)
			}
			var got []string
			same := len(findings) == len(e.want)
			for i, f := range findings {
				got = append(got, fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message))
				same = same && strings.HasPrefix(got[i], e.want[i])
			}
			if !same {
				t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(e.want, "\n"))
			}
		})
	}
}

func wants(lines ...string) []string { return lines }

func TestNothingCheckedIsNoPass(t *testing.T) {
	const one, image = "-- a.cpp --\nx\n", "-- logo.png --\n\x00x\n"
	runExamples(t, contracts.Options{}, []example{
		{"a glob", `files: [a.cpp, "*.h"], forbid: [x]`, one, wants(`error: .auditrc.yaml:2:26: "*.h" matches no file`)},
		{"allow-empty", `files: ["*.h"], allow-empty: true, require: [x]`, one, nil},
		{"min-files", `files: ["*"], min-files: 2, forbid: [x]`, one, wants("error: has 1 file, but `min-files` is 2")},
		{"when", `files: [a.cpp], when: y, require: [z]`, one, wants(`error: no file of contract "c" holds "y"`)},
		{"only", `files: [a.cpp], includes: {only: ["Mixer*"]}`, "-- a.cpp --\n#include \"Desk.h\"\n", wants("error: `only` matches no include")},
		{"no kind", `files: [a.cpp]`, one, wants("error: checks nothing")},
		{"no files", `forbid: [x]`, one, wants("error: needs `files`")},
		{"no patterns", `files: [a.cpp], forbid: []`, one, wants("error: lists no pattern")},
		{"an empty pattern", `files: [a.cpp], require: [""]`, one, wants("error: the pattern is empty")},
		{"a regex that always matches", `files: [a.cpp], require: [{regex: 'x*'}]`, one, wants("error: matches empty text")},
		{"a guard that always matches", `files: [a.cpp], forbid: [{regex: x, not-followed-by: '\s*'}]`, one, wants("error: matches empty text")},
		{"a string in the code view", `files: [a.cpp], view: code, forbid: ['#include "a.h"']`, one, wants("error: can never match")},
		{"a comment in the default view", `files: [a.cpp], forbid: ["// TODO"]`, one, wants("error: add `view: raw`")},
		{"a regex for a comment", `files: [a.cpp], forbid: [{regex: '^\s*/\*'}]`, one, wants("error: add `view: raw`")},
		{"too many matches", `files: [a.cpp], forbid: [x]`, one + strings.Repeat("x", 200_000), wants("error: has over 200000 matches in a.cpp")},
		{"too many findings", `files: ["*"], forbid: [x]`, one + "-- b.cpp --\n" + strings.Repeat("x\n", 200_000), wants("error: have over 200000 findings")},
		{"lookahead", `files: [a.cpp], forbid: [{regex: 'x(?!y)'}]`, one, wants("error: {regex: 'x', not-followed-by: {regex: 'y'}}")},
		{"one id twice", "files: [a.cpp], forbid: [x]}\n- {id: c, files: [a.cpp], forbid: [y]", one, wants("error: line 2 already has the id")},
		{"an image under a broad glob", `files: ["**"], forbid: [x]`, one + image, wants("a.cpp:1")},
		{"only images", `files: ["**"], forbid: [x]`, image, wants("error: has no text to check")},
		{"an image by its extension", `files: [a.cpp, "*.png"], forbid: [x]`, one + image, wants("error: logo.png: cannot read the file: it holds NUL bytes")},
		{"binary source", `files: ["**"], forbid: [x]`, one + "-- b.h --\n\x00\n", wants("error: b.h: cannot read the file")},
		{"names need no text", `files: ["*.png"], names: {case: PascalCase}`, image, wants("logo.png:1")},
		{"audit's own files", `files: ["**"], forbid: [x]`, one + "-- .auditrc.yaml --\nx\n-- .audit-baseline.json --\nx\n", wants("a.cpp:1")},
		{"windows globs", `files: ['.\src\*.cpp'], forbid: [x]`, "-- src/a.cpp --\nx\n", wants("src/a.cpp:1")},
	})
}

func TestAskingForAContractThatIsOff(t *testing.T) {
	runExamples(t, contracts.Options{Only: []string{"c"}}, []example{
		{"off", `files: [a.cpp], severity: "off", forbid: [x]`, "-- a.cpp --\nx\n", wants(`error: contract "c" is off`)},
	})
}

func TestPathsNarrowTheReport(t *testing.T) {
	const files = "-- a/one.cpp --\nint Mute();\n-- b/two.cpp --\nint Mute(), Solo;\n-- c/three.cpp --\nint Pan() {}\n"
	runExamples(t, contracts.Options{Paths: []string{"a"}}, []example{
		{"per file", `files: ["**"], forbid: [int]`, files, wants("a/one.cpp:1")},
		{"a twin elsewhere", `files: ["**"], unique: 'int (\w+)'`, files, wants("b/two.cpp:1")},
		{"a requirement met elsewhere", `files: ["**"], require: [{literal: Solo, in: any}]`, files, nil},
		{"a scope nowhere", `files: ["**"], within: {function: Gone}, forbid: [int]`, files, wants("error: is not in any file")},
		{"a disagreement that it causes", `agree: {relation: subset, places: [{files: c, regex: 'int (\w+)'}, {files: [a, b], regex: 'int (\w+)'}]}`, files, wants("c/three.cpp:1")},
		{"a disagreement of others", `agree: [{files: [b, c], regex: 'int (\w+)'}]`, files, nil},
		{"a scope elsewhere", `files: ["**"], within: {function: Pan}, forbid: [int]`, files, nil},
	})
}

func TestEncodingsGiveTheSameFindings(t *testing.T) {
	const text = "// café\nvoid Mute() {\n  Sleep\n    (1);\n}\n"
	utf16 := []byte{0xFF, 0xFE}
	for _, r := range text {
		utf16 = append(utf16, byte(r), 0)
	}
	const config = `contracts: [{id: c, files: [a.cpp], within: {function: Mute}, forbid: [{regex: 'Sleep\n *\('}], max-lines: 3}]`
	for _, data := range []string{text, "\uFEFF" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.Replace(text, "é", "\xE9", 1), string(utf16)} {
		findings, err := check(config, fstest.MapFS{"a.cpp": {Data: []byte(data)}}, contracts.Options{})
		got := ""
		for _, f := range findings {
			got += fmt.Sprintf("%s %s %q %d; ", f.Position, f.Subject, f.Key, f.Size)
		}
		if want := `a.cpp:2:6 Mute "" 4; a.cpp:3:3 Sleep\n *\( "Sleep (" 0; `; err != nil || got != want {
			t.Errorf("%q: got %s %v\nwant %s", data, got, err, want)
		}
	}
}
