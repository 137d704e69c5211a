package python

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"audit/extract"
	"audit/internal/jsontree"
)

// TestModelsAgreeWithRecordedAnswers holds each tool to what a real release sent. None may be unknown or conditional.
func TestModelsAgreeWithRecordedAnswers(t *testing.T) {
	sections := sectionsOf(t, "servers.txtar")
	names, _ := filepath.Glob("testdata/answers/*mcp-*.json")
	if len(names) == 0 {
		t.Fatal("there are no recorded answers")
	}
	for _, name := range names {
		var recording struct {
			Versions map[string]string
			Answers  map[string]json.RawMessage
		}
		if err := json.Unmarshal([]byte(readFile(t, name)), &recording); err != nil {
			t.Fatal(err)
		}
		release := strings.TrimSuffix(filepath.Base(name), ".json")
		library, _, _ := strings.Cut(release, "-")
		var requirements strings.Builder
		for name, version := range recording.Versions {
			fmt.Fprintf(&requirements, "%s==%s\n", name, version)
		}
		for probe, answer := range recording.Answers {
			t.Run(release+"/"+probe, func(t *testing.T) {
				program := sections[library+"/header"] + sections["both/header"] + sections[probe]
				if strings.Contains(probe, "deferred") {
					program = "from __future__ import annotations\n" + program
				}
				files := fstest.MapFS{"probe.py": {Data: []byte(program)}, "requirements.txt": {Data: []byte(requirements.String())}}
				surface, err := extract.Read(files, extract.Spec{Name: "probe", Language: "python", Files: []string{"probe.py"}})
				if err != nil {
					t.Fatal(err)
				}
				want, _ := jsontree.ParseBytes("want", answer)
				compareTools(t, surface, want)
			})
		}
	}
}

func compareTools(t *testing.T, surface *extract.Surface, want *jsontree.Node) {
	if want.Is(jsontree.Null) {
		if !surface.Partial {
			t.Error("the library refuses this program, and nothing says so")
		}
		return
	}
	if surface.Partial || len(surface.Tools) != len(want.Items) {
		t.Fatalf("got %v, want %d tools; %v", surface.Names(), len(want.Items), surface.Findings)
	}
	for _, sent := range want.Items {
		tool := surface.Tool(sent.Get("name").Text)
		if tool == nil || tool.Conditional {
			t.Fatalf("%s is missing or conditional among %v", sent.Get("name"), surface.Names())
		}
		if got := strings.TrimSpace(tool.Definition.Get("description").Str()); got != strings.TrimSpace(sent.Get("description").Str()) {
			t.Errorf("%s has the description %q, want %s", tool.Name, got, sent.Get("description"))
		}
		for _, key := range []string{"inputSchema", "outputSchema"} {
			got, want := tool.Definition.Get(key), sent.Get(key)
			compareSchemas(t, tool.Name+" "+key, normal(got, got, nil), normal(want, want, nil))
		}
	}
}

func compareSchemas(t *testing.T, path string, got, want *jsontree.Node) {
	switch {
	case path[strings.LastIndexByte(path, ' '):] == " default" && got.FirstUnknown() != nil: // an unknown default is left out
	case got == nil && strings.HasSuffix(path, "$ref description") && (strings.HasPrefix(path, "texts ") || strings.Contains(path, " ctx ")):
		// The texts of a library are not copied.
	case got.Is(jsontree.Object) && want.Is(jsontree.Object) && got.Unknown == nil:
		for _, member := range slices.Concat(got.Members, want.Members) {
			if _, inGot := got.Member(member.Key); !inGot || got.Get(member.Key) == member.Value {
				compareSchemas(t, path+" "+member.Key, got.Get(member.Key), want.Get(member.Key))
			}
		}
	case got.Is(jsontree.Array) && want.Is(jsontree.Array) && got.Unknown == nil && len(got.Items) == len(want.Items):
		for i, item := range got.Items {
			compareSchemas(t, fmt.Sprint(path, " ", i), item, want.Items[i])
		}
	case (got == nil) != (want == nil) || got != nil && !jsontree.Equal(got, want):
		t.Errorf("%s: got %s, want %s %v", path, got, want, got.FirstUnknown())
	}
}

// normal leaves out titles, and puts each definition in the place of its references, marked as such.
func normal(schema, root *jsontree.Node, open []string) *jsontree.Node {
	if schema == nil {
		return nil
	}
	result := *schema
	result.Items, result.Members = nil, nil
	for _, item := range schema.Items {
		result.Items = append(result.Items, normal(item, root, open))
	}
	for _, member := range schema.Members {
		name, isRef := strings.CutPrefix(member.Value.Str(), "#/$defs/")
		switch {
		case member.Key == "$defs", member.Key == "title" && member.Value.Is(jsontree.String):
		case member.Key == "$ref" && isRef && !slices.Contains(open, name):
			result.Set("$ref", normal(root.Get("$defs", name), root, append(open, name)))
		default:
			result.Set(member.Key, normal(member.Value, root, open))
		}
	}
	return &result
}
