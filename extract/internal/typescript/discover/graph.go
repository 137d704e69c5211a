package discover

import (
	"slices"

	"audit/extract/internal/typescript/interp"
	"audit/extract/internal/typescript/models/sdk"
	"audit/internal/lang/mask"
	"audit/internal/lang/tssource"
	"audit/internal/parallel"
	"audit/internal/source"
)

// A graph holds the imports among the files of a surface and all that they lead to. It is made without parsing.
type graph struct {
	files              *source.Set
	imports, importers map[string][]string
	// serverFiles are the files that may make a server or register tools.
	serverFiles map[string]bool
	// leading holds the server files and all that import them, and starting those that may also connect a server.
	leading, starting map[string]bool
}

func newGraph(m *interp.Machine, paths []string) *graph {
	g := &graph{files: m.Files, imports: map[string][]string{}, importers: map[string][]string{}, serverFiles: map[string]bool{}}
	var serverFiles, connecting []string
	for _, name := range paths {
		g.imports[name] = nil
	}
	for wave := paths; len(wave) > 0; {
		// Reading and scanning is most of the work, and is remembered.
		_, _ = parallel.Map(wave, func(name string) (bool, error) { return g.traits(name).isServerFile, nil })
		var next []string
		for _, name := range wave {
			if traits := g.traits(name); !m.IsReplaced(name) {
				if g.serverFiles[name] = traits.isServerFile; traits.isServerFile {
					serverFiles = append(serverFiles, name)
				}
				if traits.connects {
					connecting = append(connecting, name)
				}
			}
			g.imports[name] = m.ImportsOf(name)
			for _, imported := range g.imports[name] {
				g.importers[imported] = append(g.importers[imported], name)
				if _, known := g.imports[imported]; !known {
					g.imports[imported], next = nil, append(next, imported)
				}
			}
		}
		wave = next
	}
	g.leading, g.starting = closure(g.importers, serverFiles...), closure(g.importers, connecting...)
	return g
}

// roots returns those of the paths that lead to a server file and that nothing imports. A cycle that nothing imports has one too.
func (g *graph) roots(paths []string) []string {
	roots := slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !g.leading[name] || len(g.importers[name]) > 0 })
	reached := closure(g.imports, roots...)
	for _, name := range g.startersFirst(paths) {
		if g.leading[name] && !reached[name] {
			// It may lie below a cycle, whose member then takes its place.
			below := closure(g.imports, name)
			roots = append(slices.DeleteFunc(roots, func(root string) bool { return below[root] }), name)
			reached = closure(g.imports, roots...)
		}
	}
	return roots
}

// startersFirst returns the paths with those in front that may connect a server themselves.
func (g *graph) startersFirst(paths []string) []string {
	connects := func(name string) bool { return g.traits(name).connects }
	others := func(name string) bool { return !connects(name) }
	return slices.Concat(slices.DeleteFunc(slices.Clone(paths), others), slices.DeleteFunc(slices.Clone(paths), connects))
}

// closure returns some files and all that the edges lead to from them.
func closure(edges map[string][]string, names ...string) map[string]bool {
	found := map[string]bool{}
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		if !found[queue[0]] {
			found[queue[0]] = true
			queue = append(queue, edges[queue[0]]...)
		}
	}
	return found
}

// traits are what the text of a file says about its part in a server.
type traits struct{ isServerFile, connects, definesTools bool }

var fileTraits = source.Derive(func(file *source.File) (traits, error) {
	imports := tssource.Imports(file)
	usesLibrary := slices.ContainsFunc(imports, func(i tssource.Import) bool { return !i.IsTypeOnly && sdk.IsModelled(interp.PackageName(i.Specifier)) })
	isServer := func(text string) bool {
		return sdk.Registers(text) || sdk.MakesServer(text) && (usesLibrary || source.ContainsAny(text, "McpServer", "createMcpHandler"))
	}
	return traits{
		isServerFile: isServer(file.Text) && isServer(mask.NoComments.Of(file)),
		connects:     sdk.Connects(file.Text),
		definesTools: definesTools(file.Text) && definesTools(mask.NoComments.Of(file)),
	}, nil
})

func traitsOf(file *source.File) traits {
	found, _ := fileTraits.Of(file)
	return found
}

func (g *graph) traits(name string) traits {
	file, err := g.files.Read(name)
	if err != nil {
		return traits{}
	}
	return traitsOf(file)
}
