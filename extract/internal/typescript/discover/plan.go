package discover

import (
	"slices"

	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/sdk"
	"audit/internal/lang"
	"audit/internal/source"
)

// plan picks the files to run, without parsing any. Entries are those that lead
// to a seed and that nothing imports. Others are the rest of those on the way.
func (d *discovery) plan(files []*source.File) (entries, others []string) {
	importers, visited := map[string][]string{}, map[string]bool{}
	var queue []string
	for _, file := range files {
		queue, visited[file.Path] = append(queue, file.Path), true
	}
	for i := 0; i < len(queue); i++ {
		name := queue[i]
		if !d.m.IsReplaced(name) && isSeed(d.text(name)) {
			d.seeds = append(d.seeds, name)
		}
		for _, imported := range d.m.ImportsOf(name) {
			if importers[imported] = append(importers[imported], name); !visited[imported] && lang.IsScript(imported) {
				queue, visited[imported] = append(queue, imported), true
			}
		}
	}
	leading := ancestors(d.seeds, importers)
	for _, file := range files {
		if len(importers[file.Path]) > 0 && !d.m.IsReplaced(file.Path) && speaksOfTools(file.Text) {
			d.definers = append(d.definers, file.Path)
		}
		switch name := file.Path; {
		case !leading[name]:
		case len(files) > 1 && onlyRegisters(file.Text):
			others = append(others, name)
		case len(importers[name]) == 0 && !d.m.OnlyDeclares(name), len(files) == 1:
			entries = append(entries, name)
		case !d.m.OnlyDeclares(name) && d.isAtTop(name, importers):
			entries = append(entries, name)
		default:
			others = append(others, name)
		}
	}
	return entries, others
}

// onlyRegisters reports whether a file adds tools to a server that it neither makes nor starts.
func onlyRegisters(text string) bool {
	return sdk.Registers(text) && !sdk.MakesServer(text) && !interp.ContainsAny(text, "connect(", "start", "listen(", "main(", "run(")
}

// isAtTop reports whether a file makes a server and no entry point lies above it, as when its tools import it back.
func (d *discovery) isAtTop(name string, importers map[string][]string) bool {
	if !sdk.MakesServer(d.text(name)) {
		return false
	}
	for above := range ancestors([]string{name}, importers) {
		if len(importers[above]) == 0 && !d.m.OnlyDeclares(above) && !onlyRegisters(d.text(above)) {
			return false
		}
	}
	return true
}

func (d *discovery) text(name string) string {
	file, err := d.m.Files.Read(name)
	if err != nil {
		return ""
	}
	return file.Text
}

// ancestors returns some files and all that import them, at any remove.
func ancestors(names []string, importers map[string][]string) map[string]bool {
	found := map[string]bool{}
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		if !found[queue[0]] {
			found[queue[0]] = true
			queue = append(queue, importers[queue[0]]...)
		}
	}
	return found
}
