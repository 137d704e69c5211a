package tssource

import (
	"strings"
	"testing"

	"audit/internal/source"
	"audit/internal/syntax"
)

func countUses(tree *syntax.Tree, name string) (count int) {
	tree.Root().Walk(func(n syntax.Node) bool {
		if strings.HasSuffix(n.Kind(), "identifier") && n.Text() == name {
			count++
		}
		return true
	})
	return count
}

// FuzzUses wants ParseUses to keep every use of a name in a file that parses.
func FuzzUses(f *testing.F) {
	f.Add("import {tools} from './a'; import {b} from './b'; class A { m() { if (b) { tools.push({a: 1}) } } n() { return '}' } }")
	f.Add("const a = `${b} ${{c: tools}.c} {`; /* { */ function d() { return /}/.test(a) }; tools.pop()")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := source.NewFile("a.ts", []byte(text))
		if err != nil {
			return
		}
		whole, err := Parse(file)
		part, partErr := ParseUses(file, []string{"tools"})
		if err != nil || partErr != nil || whole.Root().HasError() {
			return
		}
		if got, want := countUses(part, "tools"), countUses(whole, "tools"); got != want {
			t.Errorf("kept %d uses of %d, in %s", got, want, part.Root().Text())
		}
	})
}
