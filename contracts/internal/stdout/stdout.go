// Package stdout finds the code that writes to stdout while a program serves MCP there.
package stdout

import (
	"slices"
	"strings"
	"sync"

	"audit/contracts/internal/decls"
	"audit/internal/lang"
	"audit/internal/source"
	"audit/internal/syntax"
)

// A Write is a use of something that writes to stdout.
type Write struct {
	At           source.Span
	Name, Remedy string
	// AtImport says that it runs when its module is loaded.
	AtImport bool

	// export is the exported function that holds it, if the module does not use that itself.
	export string
}

// A redirect is an assignment that replaces a writer, such as console.log. The name "" stands for all of console's.
type redirect struct {
	Write
	// restores says that what it assigns may be the original again.
	restores bool
}

// A language knows the writers of one language.
type language struct {
	// words spare the parse of a file that has none of them.
	words []string
	parse func(*source.File) (*syntax.Tree, error)
	// inspect adds what one node does to a module.
	inspect func(*Module, syntax.Node)
}

func (l language) mayWrite(code string) bool {
	return slices.ContainsFunc(l.words, func(word string) bool { return strings.Contains(code, word) })
}

var languages = sync.OnceValue(func() map[*lang.Language]language {
	script := scriptLanguage()
	return map[*lang.Language]language{lang.TypeScript: script, lang.JavaScript: script, lang.Python: pythonLanguage()}
})

// CanRead reports whether the writers of a file's language are known.
func CanRead(name string) bool { return languages()[lang.Of(name)].parse != nil }

// A Module is what one file does with stdout.
type Module struct {
	// ComputedImports are those whose module cannot be told, and SyntaxErrors those that may hide a write.
	ComputedImports, SyntaxErrors []source.Span

	file    *source.File
	isEntry bool
	tree    func() (*syntax.Tree, error)
	// importedNames are those that the first importer takes, and offStdio remembers isCalledOnlyOffStdio.
	importedNames []string
	offStdio      map[string]bool
	writes        []Write
	redirects     []redirect
	// shadowed are the built-in names that the file defines for itself, and originals the variables that keep a writer.
	shadowed, originals []string
}

// A Program is the modules of one server.
type Program struct {
	modules []*Module
	// taken holds the names that are imported from each file, with "*" for all.
	taken map[string][]string
}

// Add reads a module. An entry is a file that is run; another is imported for some names.
func (p *Program) Add(file *source.File, isEntry bool, names []string) (*Module, error) {
	l := languages()[lang.Of(file.Path)]
	m := &Module{file: file, isEntry: isEntry, importedNames: names, offStdio: map[string]bool{},
		tree: sync.OnceValues(func() (*syntax.Tree, error) { return l.parse(file) })}
	p.modules = append(p.modules, m)
	if !l.mayWrite(file.Text) {
		return m, nil
	}
	tree, err := m.tree()
	if err != nil {
		return nil, err
	}
	tree.Root().Walk(func(node syntax.Node) bool {
		l.inspect(m, node)
		return true
	})
	for _, gap := range decls.Errors(tree) {
		if l.mayWrite(gap.Error.Text()) {
			m.SyntaxErrors = append(m.SyntaxErrors, gap.Error)
		}
	}
	return m, nil
}

// Writes returns a module's writes, without those that the program has sent elsewhere. All modules must have been added.
func (p *Program) Writes(m *Module) []Write {
	return slices.DeleteFunc(slices.Clone(m.writes), func(w Write) bool {
		base, _, _ := strings.Cut(w.Name, ".")
		return slices.Contains(m.shadowed, base) || p.isRedirected(m, w) || p.isNeverImported(m, w)
	})
}

func (p *Program) isRedirected(m *Module, w Write) (redirected bool) {
	for _, other := range p.modules {
		for _, r := range other.redirects {
			if r.Name != w.Name && (r.Name != "" || !strings.HasPrefix(w.Name, "console.")) {
				continue
			}
			if r.restores {
				return false
			}
			// An entry's imports run before its own first statement.
			isEarlier := other == m && r.At.Start < w.At.Start || other != m && !other.isEntry
			redirected = redirected || !w.AtImport || isEarlier && (r.AtImport || other == m)
		}
	}
	return redirected
}

func (m *Module) addWrite(node syntax.Node, name, remedy string) {
	if m.runsOnStdio(node) {
		m.writes = append(m.writes, Write{node.Span(), name, remedy, !functionAround(node).Exists(), m.unusedExportAround(node)})
	}
}

func (m *Module) addComputedImport(node syntax.Node) {
	if m.runsOnStdio(node) {
		m.ComputedImports = append(m.ComputedImports, node.Span())
	}
}

func functionAround(node syntax.Node) syntax.Node {
	for node.Exists() && !isFunction(node) {
		node = node.Parent()
	}
	return node
}

func isFunction(node syntax.Node) bool {
	return node.IsNamed() && (strings.Contains(node.Kind(), "function") || node.Kind() == "method_definition")
}
