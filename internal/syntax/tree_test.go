package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	sitter "github.com/smacker/go-tree-sitter"

	"audit/internal/source"
)

func parse(t *testing.T, language *Language, text string) (*Tree, error) {
	t.Helper()
	file, err := source.NewFile("input", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return language.Parse(file, file.Text)
}

func describeFlat(node Node, depth int) []string {
	span := node.Span()
	lines := []string{fmt.Sprintln(depth, node.Kind(), node.FieldName(), span.Start, span.End, node.IsNamed(), node.IsMissing())}
	for child := node.First(); child.Exists(); child = child.Next() {
		if child.Parent() != node {
			lines = append(lines, "wrong parent")
		}
		lines = append(lines, describeFlat(child, depth+1)...)
	}
	return lines
}

func describeLive(cursor *sitter.TreeCursor, depth int, opaque uint16) []string {
	node := cursor.CurrentNode()
	if node.Type() == "comment" {
		return nil
	}
	lines := []string{fmt.Sprintln(depth, node.Type(), cursor.CurrentFieldName(), node.StartByte(), node.EndByte(), node.IsNamed(), node.IsMissing())}
	if uint16(node.Symbol()) != opaque && cursor.GoToFirstChild() {
		for more := true; more; more = cursor.GoToNextSibling() {
			lines = append(lines, describeLive(cursor, depth+1, opaque)...)
		}
		cursor.GoToParent()
	}
	return lines
}

func TestFlatTreeEqualsTreeSitters(t *testing.T) {
	for _, test := range []struct {
		language *Language
		text     string
	}{
		{TypeScript, "// é\nexport const a: T[] = [1, /* b */ `x${y}`, { ...z }, 's' as string];\nfunction f(x = 1) { return x?.y }"},
		{TypeScript, "const broken = { a: 1 b: ] ;\nlet x = (1"},
		{TSX, "const v = <A b={1}>text</A>;"},
		{JavaScript, ""},
		{JavaScript, "#!/usr/bin/env node\nfor (const k of /'/.exec(s)) k++"},
		{CPP, "#if A\nint f(int& x) { return R\"z(a)z\"[1'000]; }\n#endif\nclass B : public A { int m{1} };"},
		{CSharp, "class A { string M() => $\"{x} y\"; }"},
		{Go, "package p\nfunc f() { _ = 1 } // c\n"},
		{Python, "def f(x):\n    if x:\n        return f'{x}'  # c\n"},
	} {
		tree, err := parse(t, test.language, test.text)
		if err != nil {
			t.Fatal(err)
		}
		root, err := sitter.ParseCtx(t.Context(), []byte(test.text), test.language.grammar)
		if err != nil {
			t.Fatal(err)
		}
		got, want := describeFlat(tree.Root(), 0), describeLive(sitter.NewTreeCursor(root), 0, test.language.names().opaque)
		if !slices.Equal(got, want) {
			t.Errorf("%q:\ngot  %v\nwant %v", test.text, got, want)
		}
		if got := tree.Root().FirstError().Exists(); got != root.HasError() {
			t.Errorf("%q: found an error: %t, want %t", test.text, got, root.HasError())
		}
	}
}

func TestDeepTreeIsWalked(t *testing.T) {
	const depth = 50_000
	tree, err := parse(t, JavaScript, strings.Repeat("[", depth)+strings.Repeat("]", depth))
	if err != nil {
		t.Fatal(err)
	}
	arrays := 0
	tree.Root().Walk(func(node Node) bool {
		if node.Kind() == "array" {
			arrays++
		}
		return true
	})
	if arrays != depth {
		t.Errorf("found %d arrays, want %d", arrays, depth)
	}
}

func TestAmbiguousInputStopsAtALimit(t *testing.T) {
	_, err := parse(t, CPP, "int x = "+strings.Repeat("a<", 100_000))
	if err == nil || !strings.Contains(err.Error(), "input:1:1: parsing") {
		t.Errorf("got %v, want an error about a parse limit", err)
	}
}
