package parity_test

import (
	"encoding/json"
	"testing"

	"audit/extract"
	"audit/parity"
	"audit/rules"
)

// No schema makes a check panic, and none breaks callers against itself.
func FuzzSchemas(f *testing.F) {
	f.Add(`{"anyOf": [{"const": "a"}, {"type": "string", "pattern": "^[a-z]{2,}$"}]}`, `{"oneOf": [{"enum": ["a", 1]}, {"format": "date"}]}`)
	f.Add(`{"if": {"minimum": 1}, "then": {"$ref": "#/properties/p"}, "multipleOf": 0.5}`, `{"prefixItems": [true], "not": {"maxItems": 1}}`)
	f.Add(`{"properties": {"a": {"type": ["integer", "null"]}}, "required": ["a"]}`, `{"patternProperties": {"^a": false}, "default": []}`)
	f.Fuzz(func(t *testing.T, before, after string) {
		var sides []*extract.Surface
		for _, schema := range []string{before, after} {
			surface, err := extract.Decode("s", []byte(`[{"name": "t", "inputSchema": {"type": "object", "properties": {"p": `+schema+`}}}]`))
			if err != nil || !json.Valid([]byte(schema)) {
				return
			}
			sides = append(sides, surface)
		}
		parity.Lint(sides[0], parity.Options{})
		parity.Compare(sides[0], sides[1], parity.Options{})
		parity.Diff(sides[0], sides[1], parity.Options{})
		for _, finding := range parity.Diff(sides[0], sides[0], parity.Options{}) {
			if finding.Severity == rules.Error && finding.Rule[:5] == "diff/" {
				t.Errorf("against itself: %s", finding)
			}
		}
	})
}
