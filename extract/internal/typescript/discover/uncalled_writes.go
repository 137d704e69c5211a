package discover

import (
	"strings"
	"sync"

	"audit/extract/internal/typescript/interp"
	"audit/internal/jsontree"
	"audit/internal/lang/mask"
	"audit/internal/source"
)

// withUncalledWrites computes a tool list in a state that allows for the functions which have not run, but
// may: a registry that such code fills must not read as empty or complete.
func withUncalledWrites(m *interp.Machine, mayRun func(*interp.Function) bool, compute func() *jsontree.Node) (list *jsontree.Node) {
	var writes []func()
	for _, fn := range m.Functions() {
		if m.Heap.Budget.Renew(); !m.Entered(fn) && !fn.IsClass() {
			if own := m.Writes(fn); len(own) > 0 && mayRun(fn) {
				writes = append(writes, own...)
			}
		}
	}
	m.Peek(func() {
		for _, write := range writes {
			write()
		}
		list = compute()
	})
	return list
}

// namedInProject tells whether any of the project's code names a function. It reads that code only when it is asked.
func namedInProject(files *source.Set) func(*interp.Function) bool {
	read := sync.OnceValues(func() ([]string, error) { return scriptTexts(files) })
	return func(fn *interp.Function) bool {
		if !fn.NeedsNaming() {
			return true
		}
		texts, err := read()
		return err != nil || isNamed(fn, texts) // a file that cannot be read may name it
	}
}

func scriptTexts(files *source.Set) (texts []string, err error) {
	paths, err := files.Paths()
	for _, name := range paths {
		if !isProductCode(name) {
			continue
		}
		file, err := files.Read(name)
		if err != nil {
			return nil, err
		}
		texts = append(texts, file.Text)
	}
	return texts, err
}

// isNamed reports whether a function may be called, going by the names in some texts.
func isNamed(fn *interp.Function, texts []string) bool {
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
	isLetter := func(b byte) bool { return mask.IsWordByte(b) || b == '$' }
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
