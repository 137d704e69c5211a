package discover

import (
	"path"
	"slices"
	"strings"

	"audit/extract/internal/typescript/interp"
	"audit/internal/jsontree"
	"audit/internal/lang"
	"audit/internal/source"
)

// settled computes a tool list in a state that allows for the code that has not
// run: a registry that such code fills must not read as empty or complete.
func settled(m *interp.Machine, compute func() *jsontree.Node) *jsontree.Node {
	given := func(writes []interp.Write) (list *jsontree.Node) {
		m.Heap.Budget.Renew()
		m.Peek(func() {
			for _, write := range writes {
				write.Doubt()
			}
			list = compute()
		})
		return list
	}
	plain := given(nil)
	writes := m.UnrunWrites()
	if len(writes) == 0 || identical(plain, given(writes)) {
		return plain
	}
	// Only now is it worth reading the whole project, to pass over helpers that nothing calls.
	texts, used := scriptTexts(m.Files), map[*interp.Function]bool{}
	return given(slices.DeleteFunc(writes, func(write interp.Write) bool {
		if _, known := used[write.By]; !known {
			used[write.By] = isUsed(write.By, texts)
		}
		return !used[write.By]
	}))
}

// identical reports whether two trees agree even in their doubts.
func identical(a, b *jsontree.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Kind == b.Kind && a.Text == b.Text && a.Conditional == b.Conditional && (a.Gap == nil) == (b.Gap == nil) &&
		slices.EqualFunc(a.Items, b.Items, identical) &&
		slices.EqualFunc(a.Members, b.Members, func(a, b jsontree.Member) bool { return a.Key == b.Key && identical(a.Value, b.Value) })
}

func scriptTexts(files *source.Set) (texts []string) {
	paths, _ := files.Paths()
	for _, name := range paths {
		if !isProductCode(name) {
			continue
		}
		if file, err := files.Read(name); err == nil {
			texts = append(texts, file.Text)
		}
	}
	return texts
}

// isUsed reports whether a function may be called, going by the names in some texts.
func isUsed(fn *interp.Function, texts []string) bool {
	name, needed := fn.Name(), 2
	if !fn.NeedsNaming() {
		return true
	}
	if fn.IsMethod() {
		name, needed = "."+name, 1
	}
	for _, text := range texts {
		if needed -= countWord(text, name); needed <= 0 {
			return true
		}
	}
	return false
}

func countWord(text, word string) (count int) {
	isLetter := func(b byte) bool { return b == '_' || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z' }
	for {
		before, after, found := strings.Cut(text, word)
		if !found {
			return count
		}
		if (before == "" || word[0] == '.' || !isLetter(before[len(before)-1])) && (after == "" || !isLetter(after[0])) {
			count++
		}
		text = after
	}
}

// isProductCode reports whether a file is a script, and neither a test nor a declaration file.
func isProductCode(name string) bool {
	return lang.IsScript(name) && !lang.IsTest(name) && !strings.Contains(path.Base(name), ".d.")
}
