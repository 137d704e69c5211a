package project

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"audit/internal/testutil/synth"
)

// thinned returns properties without some of them, at any depth. The first of each object stays, as a place for the others.
func thinned(random *rand.Rand, properties []synth.Property) (kept []synth.Property) {
	for i, property := range properties {
		if i > 0 && random.IntN(4) == 0 {
			continue
		}
		if len(property.Members) > 1 && random.IntN(2) == 0 {
			property.Members = property.Members[1:]
		}
		property.Children = thinned(random, property.Children)
		kept = append(kept, property)
	}
	return kept
}

// drifted returns a project whose `against` side lacks random parts. Its first tool is whole, so that there is code to imitate.
func drifted(random *rand.Rand, size synth.Size, editsScript bool) fstest.MapFS {
	whole := synth.Tools(random, size)
	lacking := synth.Clone(whole)
	for i := range lacking[1:] {
		tool := &lacking[i+1]
		tool.Properties = thinned(random, tool.Properties)
		tool.Actions = slices.DeleteFunc(tool.Actions, func(action string) bool { return action != whole[i+1].Actions[1] && random.IntN(3) == 0 })
	}
	if !editsScript {
		return synth.Declarations(whole, lacking, synth.Style{Random: random})
	}
	files := synth.Declarations(lacking, whole, synth.Style{Random: random})
	config := files[".auditrc.yaml"]
	config.Data = []byte(strings.Replace(string(config.Data), "reference: server, against: native", "reference: native, against: server", 1))
	return files
}

func TestFixBringsParityBack(t *testing.T) {
	t.Parallel()
	fixed := 0
	for seed := range uint64(60) {
		p := load(t, drifted(rand.New(rand.NewPCG(seed, 2)), synth.Size{Tools: 4, Actions: 5, Properties: 14}, seed%2 == 1))
		patch, left, err := p.Fix(FixOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if findings := parityOf(t, patch.Files); len(findings) > 0 {
			t.Fatalf("seed %d: %v are left: %s\n%s", seed, findings, left.Remarks, patch.Diff(patch.Paths()...))
		}
		if again, _, err := p.with(patch.Files).Fix(FixOptions{}); err != nil || len(again.Paths()) > 0 {
			t.Fatalf("seed %d: a second run changes %v (%v)", seed, again.Paths(), err)
		}
		fixed += len(patch.Fixed)
	}
	if fixed < 600 {
		t.Errorf("only %d findings were there to fix", fixed)
	}
}

func TestFixSwapsOneKeywordForAnother(t *testing.T) {
	const tool = `[{"name": "deck", "inputSchema": {"type": "object", "properties": {
		"speed": {"type": "string", "description": "x"}, "band": {"type": "object", "properties": {"cut": {"type": "string", "enum": ["low"]}}}%s}}}]`
	const mode = `, "mode": {"type": "string", "enum": ["a", "b"]}`
	files := fstest.MapFS{
		".auditrc.yaml": {Data: []byte("surfaces:\n  server: {language: json, files: [a.json]}\n  native: {language: cpp, files: [b.cpp], register: add}\n" +
			"parity: [{reference: server, against: native}]")},
		"a.json": {Data: fmt.Appendf(nil, tool, mode)},
		"b.cpp": {Data: []byte(`#include <nlohmann/json.hpp>
int main() {
  nlohmann::json schema = {{"type", "object"}};
  schema["properties"]["speed"] = {{"type", "string"}, {"description", "x"}};
  schema["properties"]["band"] = {{"type", "object"}, {"properties", {{"cut", {{"type", "string"}, {"enum", {"low"}}}}}}};
  add(nlohmann::json{{"name", "deck"}, {"inputSchema", schema}});
}`)},
	}
	patch, left, err := load(t, files).Fix(FixOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if diff := string(patch.Diff("b.cpp")); !strings.Contains(diff, `+  schema["properties"]["mode"] = {{"type", "string"}, {"enum", {"a", "b"}}};`) {
		t.Errorf("%s\n%s", left.Remarks, diff)
	}
}

func BenchmarkFix(b *testing.B) {
	for _, tools := range []int{20, 200} {
		files := drifted(rand.New(rand.NewPCG(1, 2)), synth.Size{Tools: tools, Actions: 50, Properties: 70}, false)
		b.Run(fmt.Sprint(tools, " tools"), func(b *testing.B) {
			for b.Loop() {
				if _, _, err := load(b, files).Fix(FixOptions{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
