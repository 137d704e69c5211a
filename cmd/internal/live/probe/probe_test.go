package probe

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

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

func departures(s *shape, value *jsontree.Node) string {
	var all []string
	s.compare(value, "", func(d departure) { all = append(all, d.path+" "+d.want+"/"+d.got) })
	return strings.Join(all, ", ")
}

func TestShapes(t *testing.T) {
	for _, test := range []struct{ shape, value, want string }{
		{"{a: number, b: any, 'c?': string}", "{a: 1.5, b: []}", ""},
		{"{a: number}", "{b: 1}", ".b /number, .a number/"},
		{"{'*': {gain: number}}", "{drums: {gain: 1}, bass: {gain: x}}", ".*.gain number/string"},
		{"[string, null]", "[a, null, 1]", "[] string or null/number"},
		{"{$oneOf: [{id: number}, null]}", "{id: x}", ".id number/string"},
		{"{a: [], b: object}", "{a: [1], b: {c: 1}}", ""},
	} {
		s, err := readShape(parse(t, test.shape))
		if err != nil {
			t.Fatal(err)
		}
		if got := departures(s, parse(t, test.value)); got != test.want {
			t.Errorf("%s on %s: got %q, want %q", test.shape, test.value, got, test.want)
		}
	}
	if _, err := readShape(parse(t, "{a: strng}")); err == nil || !strings.Contains(err.Error(), `did you mean "string"`) {
		t.Errorf("got %v", err)
	}
}

func drawValue(t *rapid.T, depth int) *jsontree.Node {
	node := &jsontree.Node{Kind: jsontree.Kind(rapid.IntRange(int(jsontree.Null), int(jsontree.Object)).Draw(t, "kind"))}
	for range rapid.IntRange(0, depth).Draw(t, "size") {
		if node.Is(jsontree.Array) {
			node.Items = append(node.Items, drawValue(t, depth-1))
		} else if node.Is(jsontree.Object) {
			node.Set(rapid.SampledFrom([]string{"a", "a?", "a!", otherKeys, oneOf}).Draw(t, "key"), drawValue(t, depth-1))
		}
	}
	return node
}

func TestAValueFitsItsOwnPinnedShape(t *testing.T) {
	generator := rapid.Custom(func(t *rapid.T) *jsontree.Node { return drawValue(t, 5) })
	for seed := range 2000 {
		value := generator.Example(seed)
		written := shapeOf(value).written()
		s, err := readShape(written)
		if err != nil {
			t.Fatal(err)
		}
		if got := departures(s, value); got != "" {
			t.Fatalf("seed %d departs from %s: %s", seed, written, got)
		}
	}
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
		output, err := newOutputSchema(parse(t, test.schema), false)
		got := ""
		if err != nil {
			got = err.Error()
		} else {
			path, how := output.violation(parse(t, test.value))
			got = path + " " + how
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%s on %s: got %q, want %q", test.schema, test.value, got, test.want)
		}
	}
}
