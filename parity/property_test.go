package parity

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"audit/extract"
	"audit/rules"
)

func TestMain(m *testing.M) {
	// The same inputs on every run; -rapid.seed picks others.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// Few names, so that two drawn surfaces have much in common.
var someNames = rapid.SampledFrom([]string{"action", "gain", "track", "type"})

func drawSchema(t *rapid.T, depth int) map[string]any {
	kind := rapid.IntRange(0, 3+3*min(depth, 1)).Draw(t, "kind")
	switch kind {
	case 0:
		return map[string]any{}
	case 1:
		return map[string]any{"type": "string", "enum": rapid.SliceOfNDistinct(someNames, 1, 3, rapid.ID).Draw(t, "enum")}
	case 2:
		return map[string]any{"type": rapid.SampledFrom([]string{"number", "integer"}).Draw(t, "type"), "maximum": rapid.IntRange(1, 2).Draw(t, "maximum")}
	case 3:
		return map[string]any{"type": []string{"string", "null"}}
	case 4:
		return map[string]any{"type": "array", "items": drawSchema(t, depth-1)}
	case 5:
		return map[string]any{"anyOf": []any{map[string]any{"type": "boolean"}, drawObject(t, depth-1)}}
	}
	return drawObject(t, depth-1)
}

func drawObject(t *rapid.T, depth int) map[string]any {
	properties, required := map[string]any{}, []string{}
	for _, name := range rapid.SliceOfDistinct(someNames, rapid.ID).Draw(t, "properties") {
		properties[name] = drawSchema(t, depth)
		if rapid.Bool().Draw(t, "required") {
			required = append(required, name)
		}
	}
	return map[string]any{"type": "object", "properties": properties, "required": required}
}

func drawSurface(t *rapid.T, name string) *extract.Surface {
	tools := []any{}
	for _, tool := range rapid.SliceOfNDistinct(someNames, 1, 4, rapid.ID).Draw(t, "tools") {
		tools = append(tools, map[string]any{"name": tool, "inputSchema": drawObject(t, 2)})
	}
	return reread(t, name, tools)
}

func reread(t *rapid.T, name string, tools any) *extract.Surface {
	text, err := json.Marshal(tools)
	if err != nil {
		t.Fatal(err)
	}
	return surfaceOf(t, name, string(text))
}

func TestSurfaceAgreesWithItselfAndItsSnapshot(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		surface := drawSurface(t, "server")
		for _, other := range []*extract.Surface{surface, reread(t, "pinned", surface)} {
			if found := slices.Concat(Compare(surface, other, Options{Descriptions: true}), Diff(surface, other, Options{})); len(found) > 0 {
				t.Fatal(outline(found))
			}
		}
	})
}

func TestSwappingSidesSwapsMissingAndExtra(t *testing.T) {
	swap := strings.NewReplacer("-missing", "-extra", "-extra", "-missing")
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawSurface(t, "a"), drawSurface(t, "b")
		swapped := Compare(b, a, Options{})
		for i := range swapped {
			swapped[i].Rule = swap.Replace(swapped[i].Rule)
		}
		if got, want := outline(swapped), outline(Compare(a, b, Options{})); !slices.Equal(got, want) {
			t.Fatalf("got  %v\nwant %v", got, want)
		}
	})
}

func TestDiffMissesNothingThatParitySees(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := drawSurface(t, "a"), drawSurface(t, "b")
		changes := Diff(a, b, Options{})
		for _, mismatch := range Compare(a, b, Options{}) {
			if !slices.ContainsFunc(changes, func(change rules.Finding) bool { return change.Subject == mismatch.Subject }) {
				t.Fatalf("no change for %s %s", mismatch.Rule, mismatch.Subject)
			}
		}
	})
}
