package scaffold

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"audit/cmd/internal/setup/detect"
	"audit/internal/lang"
	"audit/internal/lang/mask"
	"audit/internal/lang/tssource"
)

// A stdioSyntax recognises the entry points of a stdio server in one language.
type stdioSyntax struct {
	extensions []string
	// serves matches the code that starts to serve on stdio.
	serves string
	// launchers returns those of the files that run such code as a program.
	launchers func(d *drafter, files, serving []string) []string
}

func stdioSyntaxes() []stdioSyntax {
	return []stdioSyntax{
		{lang.Extensions(lang.TypeScript, lang.JavaScript),
			`\bnew\s+[\w.]*Stdio(Server)?Transport\(|\bserveStdio\(|transportType:\s*["']stdio`, (*drafter).scriptLaunchers},
		// A run of FastMCP is on stdio unless it names another transport.
		{lang.Extensions(lang.Python),
			`\bstdio_server\(|\.run_stdio_async\(|(?i:mcp|server|app)\w*(\(\))?` +
				`\.run(_async)?\(\s*(\)|\*\*|show_banner|(transport\s*=\s*)?(["']stdio|[\w.]+(\([^\n]*|\s*[,)])))`, (*drafter).pythonLaunchers},
	}
}

// stdioEntries returns the files that start a server on stdio. In a monorepo they may lie in another package than its tools.
func (d *drafter) stdioEntries() (entries []string) {
	paths, _ := d.project.Files.Paths()
	paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		return lang.RoleOf(name) != lang.Product && !slices.ContainsFunc(d.servers, func(server detect.Server) bool {
			inner, within := strings.CutPrefix(name, server.Folder+"/")
			return within && lang.RoleOf(inner) == lang.Product
		})
	})
	for _, syntax := range stdioSyntaxes() {
		own, serves := detect.WithExtension(paths, syntax.extensions...), regexp.MustCompile(syntax.serves)
		serving := slices.DeleteFunc(detect.Holding(d.project.Files, own, "mcp", "MCP", "Stdio"), func(name string) bool {
			file, err := d.project.Files.Read(name)
			return err != nil || !serves.MatchString(mask.NoComments.Of(file))
		})
		if len(serving) == 0 {
			continue
		}
		for _, name := range slices.Concat(serving, syntax.launchers(d, own, serving)) {
			entries = append(entries, detect.Escape(name))
		}
	}
	if len(entries) == 0 && slices.ContainsFunc(d.servers, func(server detect.Server) bool { return server.Settings.Language != "cpp" }) {
		d.missing("a place where a server starts on stdio; if there is one, add a contract with `clean-stdout` for its entry point")
	}
	slices.Sort(entries)
	return slices.Compact(entries)
}

// scriptLaunchers returns the programs that import a serving file, directly or not.
func (d *drafter) scriptLaunchers(files, serving []string) (launchers []string) {
	resolver, importers := tssource.NewResolver(d.project.Files), map[string][]string{}
	isProgram := map[string]bool{}
	for _, name := range files {
		file, err := d.project.Files.Read(name)
		if err != nil {
			continue
		}
		stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
		isProgram[name] = (strings.HasPrefix(file.Text, "#!") || slices.Contains([]string{"index", "main", "cli"}, stem)) && !namesOtherTransport(name)
		for _, i := range tssource.Imports(file) {
			if target := resolver.Resolve(name, i.Specifier, i.Kind).Path; !i.IsTypeOnly && !i.IsExport {
				importers[target] = append(importers[target], name)
			}
		}
	}
	reached := slices.Clone(serving)
	for next := 0; next < len(reached); next++ {
		for _, name := range importers[reached[next]] {
			if !slices.Contains(reached, name) {
				reached = append(reached, name)
			}
		}
	}
	return slices.DeleteFunc(reached, func(name string) bool { return !isProgram[name] })
}

func namesOtherTransport(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.Contains(words, "http") || slices.Contains(words, "sse")
}

// pythonLaunchers returns the files that Python runs first for the package of a serving file.
func (*drafter) pythonLaunchers(files, serving []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(name string) bool {
		return (path.Base(name) != "__main__.py" && path.Base(name) != "__init__.py") ||
			!slices.ContainsFunc(serving, func(server string) bool { return path.Dir(server) == path.Dir(name) })
	})
}
