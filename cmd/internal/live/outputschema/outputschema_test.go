package outputschema

import (
	"strings"
	"testing"

	"audit/internal/jsontree"
	"audit/internal/source"
)

func parse(t *testing.T, text string) *jsontree.Node {
	t.Helper()
	node, err := jsontree.ParseYAML(&source.File{Path: "test.yaml", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func TestOutputSchemas(t *testing.T) {
	for _, test := range []struct{ schema, value, want string }{
		{"{properties: {a: {type: number}, b: {type: number}, c: {type: number}}}", "{c: x, b: x, a: 1}", ".b type"},
		{"{properties: {a: {type: number}, b: {$ref: '#/properties/a'}}}", "{a: 1, b: x}", ".b type"},
		{"{properties: {id: {type: number}, sub: {items: {$ref: '#'}}}}", "{sub: [{sub: [{id: x}]}]}", ".sub[].sub[].id type"},
		{"{$schema: 'http://json-schema.org/draft-07/schema#', items: [{type: string}]}", "[1]", "[] type"},
		{"{properties: {a: {}, b: {}}, additionalProperties: false}", "{a: 1, z: 1, y: 1}", `undeclared keys: "y" "z"`},
		{"{required: [a]}", "{}", "required"},
		{"{pattern: '^(?!a)', minLength: 2}", "a", "minLength"},
		{"{anyOf: [{$ref: '#'}]}", "1", "circle"},
		{"{$ref: 'other.json'}", "1", "only local references"},
	} {
		output, err := New(parse(t, test.schema), false)
		got := ""
		if err != nil {
			got = err.Error()
		} else {
			path, how := output.Violation(parse(t, test.value))
			got = path + " " + how
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%s on %s: got %q, want %q", test.schema, test.value, got, test.want)
		}
	}
}
