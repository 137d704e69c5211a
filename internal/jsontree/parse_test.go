package jsontree

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"audit/internal/source"
)

func show(node *Node, err error) string {
	if err != nil {
		return err.Error()
	}
	return node.String()
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		`{"b": [1.0, -0, 1e2, "\u00e9\n"], "a": null}`: `{"a":null,"b":[1,0,100,"é\n"]}`,
		"// tools\n[true, /* off */ false,]":           `[true,false]`,
		`{"a": 1, "a": 2}`:                             `{"a":2}`,
		"{\n  'a': 1}":                                 `f:2:3: not valid JSON: expected a key in double quotes, found '\''`,
		`{"a": "C:\dir"}`:                              `f:1:7: not valid JSON: this string has a bad escape`,
		`[1, 2`:                                        `f:1:6: not valid JSON: expected ',' or ']', but the text ends`,
		`{} {}`:                                        `f:1:4: not valid JSON: expected the end of the file`,
		strings.Repeat("[", 200_000):                   `f:1:202: not valid JSON: it nests deeper than the limit`,
	} {
		if got := show(ParseBytes("f", []byte(text))); !strings.HasPrefix(got, want) {
			t.Errorf("%.40s: got %s, want %s", text, got, want)
		}
	}
}

func TestParseYAML(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	for text, want := range map[string]string{
		"": "null",
		"a: &base {x: 1, y: off}\nb: {<<: *base, x: 0x10}": `{"a":{"x":1,"y":"off"},"b":{"x":16,"y":"off"}}`,
		"a: 1\n---\nb: 2":     "a second YAML document starts here",
		"a:\n\tb: 1":          "f:2:1: not valid YAML",
		"a:\u00A01\nb: 2":     "f:1:3: not valid YAML: mapping values are not allowed in this context; this is a non-breaking space",
		"```yaml\na: 1\n```":  "remove the Markdown fence",
		"a: [**/*.ts]":        "put a value that starts with * in quotes",
		`a: "src\dir"`:        "put text with backslashes in single quotes",
		"a: &self [1, *self]": "an alias holds itself",
		bomb:                  "aliases expand to over",
	} {
		if got := show(ParseYAML(&source.File{Path: "f", Text: text})); !strings.Contains(got, want) {
			t.Errorf("%.40q: got %.200s, want %s", text, got, want)
		}
	}
}

// FuzzParse holds the parser to the standard library's reading of plain JSON.
func FuzzParse(f *testing.F) {
	f.Add(`{"a": [1, 2.5e-9, "\ud834\udd1e\t"], "b": {"c": null, "c": true}}`)
	f.Add(`"\`)
	f.Fuzz(func(t *testing.T, text string) {
		node, err := ParseBytes("f", []byte(text))
		var want, got any
		if json.Unmarshal([]byte(text), &want) != nil || !utf8.ValidString(text) || len(text) > MaxDepth {
			return
		}
		if err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal([]byte(node.String()), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %s, %v", node, err)
		}
	})
}
