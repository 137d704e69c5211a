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

func mismatches(s *shape, value *jsontree.Node) string {
	var all []string
	s.compare(value, "", func(d mismatch) { all = append(all, d.path+" "+d.want+"/"+d.got) })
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
		if got := mismatches(s, parse(t, test.value)); got != test.want {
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
		if got := mismatches(s, value); got != "" {
			t.Fatalf("seed %d departs from %s: %s", seed, written, got)
		}
	}
}
