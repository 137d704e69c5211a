package detect

import (
	"maps"
	"path"
	"slices"
	"strings"

	"audit/internal/lang"
	"audit/internal/lang/tssource"
	"audit/internal/parallel"
	"audit/internal/source"
)

// A script is what the text of a file tells about its part in a server.
type script struct {
	// serves is set when it may register or list tools, and defines when it may define one.
	serves, defines bool
	// library is an installed MCP library that it imports, if there is one.
	library *tssource.Import
	imports []string
}

func scanScript(file *source.File, resolver *tssource.Resolver) *script {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(file.Text, word) })
	}
	found := &script{defines: has("inputSchema")}
	for _, i := range tssource.Imports(file) {
		target := resolver.Resolve(file.Path, i.Specifier, i.Kind).Path
		switch name := strings.ToLower(i.Specifier); {
		case lang.IsScript(target) && !i.IsTypeOnly:
			found.imports = append(found.imports, target)
		case target != "" || tssource.IsRelative(name) || found.library != nil && isOfficial(name):
		case isOfficial(name) || strings.Contains(name, "mcp") && !i.IsTypeOnly:
			found.library = &i
		}
	}
	found.serves = has("registerTool", "addTool", ".tool(", "ListToolsRequestSchema") && (found.library != nil || has("erver")) ||
		has("tools/list") && has("inputSchema", "setRequestHandler", "tools:") || found.library != nil && has("new McpServer", "new FastMCP")
	return found
}

func isOfficial(specifier string) bool { return strings.Contains(specifier, "@modelcontextprotocol/") }

// A workspace holds the packages within a search, and the scripts that they lead to.
type workspace struct {
	files    *source.Set
	scripts  map[string]*script
	packages []*npmPackage
}

// An npmPackage is a folder with a package.json.
type npmPackage struct {
	folder  string
	sources []string
	// hasCommand is set when it installs a program, and commands holds those of its sources that are one.
	hasCommand bool
	commands   []string
	// reached holds its sources and all that they import, in any package.
	reached map[string]bool
}

func (s search) workspace(paths []string) *workspace {
	w, resolver := &workspace{files: s.files, scripts: map[string]*script{}}, tssource.NewResolver(s.files)
	byFolder := map[string][]string{}
	for _, name := range paths {
		folder := s.packageOf(name)
		byFolder[folder], w.scripts[name] = append(byFolder[folder], name), nil
	}
	for wave := paths; len(wave) > 0; {
		scanned, _ := parallel.Map(wave, func(name string) (*script, error) {
			if file, err := s.files.Read(name); err == nil {
				return scanScript(file, resolver), nil
			}
			return &script{}, nil
		})
		var next []string
		for i, found := range scanned {
			w.scripts[wave[i]] = found
			for _, name := range found.imports {
				if _, known := w.scripts[name]; !known {
					w.scripts[name], next = nil, append(next, name)
				}
			}
		}
		wave = next
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		p := &npmPackage{folder: folder, sources: byFolder[folder], reached: w.reach(byFolder[folder]...)}
		for _, command := range resolver.Commands(folder) {
			if p.hasCommand = true; slices.Contains(p.sources, command) {
				p.commands = append(p.commands, command)
			}
		}
		w.packages = append(w.packages, p)
	}
	return w
}

// packageOf returns the nearest folder above a file that has a package.json, but none above the scope.
func (s search) packageOf(file string) string {
	folder := path.Dir(file)
	for file != s.scope && folder != s.scope && !s.files.Has(path.Join(folder, "package.json")) {
		folder = path.Dir(folder)
	}
	return folder
}

// reach returns some scripts and all that they import.
func (w *workspace) reach(names ...string) map[string]bool {
	reached := map[string]bool{}
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !reached[name] {
			reached[name], queue = true, append(queue, w.scripts[name].imports...)
		}
	}
	return reached
}

// which returns those of some scripts that pass a test.
func (w *workspace) which(names []string, test func(*script) bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !test(w.scripts[name]) })
}

func serves(s *script) bool      { return s.serves }
func hasTools(s *script) bool    { return s.serves || s.defines }
func usesLibrary(s *script) bool { return s.library != nil }

// usesOtherLibrary reports whether a script imports an MCP library other than the official ones, which may serve in ways of its own.
func usesOtherLibrary(s *script) bool { return s.library != nil && !isOfficial(s.library.Specifier) }

// serving returns the scripts that may register or list tools, among those that some others reach.
func (w *workspace) serving(reached map[string]bool) []string {
	return w.which(slices.Sorted(maps.Keys(reached)), serves)
}

// mayServe reports whether a package leads to anything that could be a server.
func (w *workspace) mayServe(p *npmPackage) bool {
	return len(w.serving(p.reached))+len(w.which(p.sources, usesOtherLibrary)) > 0
}

// users returns the packages that import a package's tools, or any of it if it has none, if that leaves it no entry point of its own.
func (w *workspace) users(p *npmPackage) (folders []string) {
	own := w.which(p.sources, hasTools)
	if len(own) == 0 {
		own = p.sources
	}
	others := slices.DeleteFunc(slices.Clone(w.packages), func(other *npmPackage) bool {
		return other == p || !slices.ContainsFunc(own, func(name string) bool { return other.reached[name] })
	})
	unreached := slices.DeleteFunc(slices.Clone(p.sources), func(name string) bool {
		return slices.ContainsFunc(others, func(other *npmPackage) bool { return other.reached[name] })
	})
	if len(w.serving(w.reach(unreached...))) > 0 && (p.hasCommand || len(Holding(w.files, unreached, "connect(", "start", "export default")) > 0) {
		return nil
	}
	for _, other := range others {
		folders = append(folders, other.folder)
	}
	return folders
}

// commandLike returns a package that installs a program with all the server code that another one imports, or nil.
func (w *workspace) commandLike(p *npmPackage) *npmPackage {
	if p.hasCommand || len(w.which(p.sources, serves)) > 0 {
		return nil
	}
	needed := w.serving(p.reached)
	for _, other := range w.packages {
		if other.hasCommand && len(needed) > 0 && !slices.ContainsFunc(needed, func(name string) bool { return !other.reached[name] }) {
			return other
		}
	}
	return nil
}
