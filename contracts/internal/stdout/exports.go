package stdout

import (
	"slices"
	"strings"

	"audit/internal/lang/tssource"
	"audit/internal/syntax"
)

// NoteImport records what an import of a script takes from some files. Anything but a list of names in braces takes all.
func (p *Program) NoteImport(files []string, i tssource.Import) {
	names := []string{"*"}
	if i.At.File != nil && i.Kind == tssource.Static && !i.IsBare {
		before := strings.TrimSuffix(strings.TrimSpace(i.At.File.Text[:i.At.Start-1]), "from")
		if open := strings.LastIndexByte(before, '{'); open >= 0 && strings.HasSuffix(strings.TrimSpace(before), "}") {
			names = strings.FieldsFunc(before[open:], func(r rune) bool { return strings.ContainsRune("{}, \t\r\n", r) })
		}
	}
	if p.taken == nil {
		p.taken = map[string][]string{}
	}
	for _, file := range files {
		p.taken[file] = append(p.taken[file], names...)
	}
}

func (p *Program) isNeverImported(m *Module, w Write) bool {
	taken := p.taken[m.file.Path]
	return w.export != "" && !slices.Contains(taken, "*") && !slices.Contains(taken, w.export)
}

// unusedExportAround returns the name of the exported function that a node lies in, if the module mentions it nowhere else.
func (m *Module) unusedExportAround(node syntax.Node) string {
	var outermost syntax.Node
	for function := functionAround(node); function.Exists(); function = functionAround(function.Parent()) {
		outermost = function
	}
	named, statement := outermost, outermost.Parent()
	if statement.Kind() == "variable_declarator" {
		named, statement = statement, statement.Parent().Parent()
	}
	if m.isEntry || statement.Kind() != "export_statement" || statement.Child("default").Exists() {
		return ""
	}
	name, mentions := named.Field("name").Text(), 0
	statement.Parent().Walk(func(n syntax.Node) bool {
		if strings.Contains(n.Kind(), "identifier") && n.Kind() != "property_identifier" && n.Text() == name {
			mentions++
		}
		return mentions < 2
	})
	if mentions > 1 {
		return ""
	}
	return name
}
