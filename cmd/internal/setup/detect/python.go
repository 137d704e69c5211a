package detect

import (
	"maps"
	"path"
	"slices"

	"audit/internal/config"
	"audit/internal/lang"
	"audit/internal/lang/pysource"
)

// python returns a candidate for each project that imports a library for MCP.
func (s search) python(paths []string) []candidate {
	sources := WithExtension(paths, ".py")
	users := map[string][]string{}
	for _, name := range Holding(s.files, sources, "mcp") {
		folder := pysource.FolderOf(s.files, name)
		if file, err := s.files.Read(name); err == nil && pysource.LibraryOf(file, s.isOwnModule(name)) != "" {
			users[folder] = append(users[folder], name)
		}
	}
	var candidates []candidate
	for _, folder := range slices.Sorted(maps.Keys(users)) {
		first, _ := s.files.Read(users[folder][0])
		candidates = append(candidates, candidate{folder: folder, at: first.Span(0, 0).Position(), isProgram: true, try: func() (Server, error) {
			server, err := s.try("server", s.pythonSettings(folder, sources, users[folder]))
			if err != nil && len(Holding(s.files, users[folder], "FastMCP", "Server(", ".tool", "@tool")) == 0 {
				err = errNoServer
			}
			return server, err
		}})
	}
	return candidates
}

// isOwnModule returns a test for the top-level modules that a file would find in its own project.
func (s search) isOwnModule(file string) func(string) bool {
	return func(name string) bool {
		resolver, folder := &pysource.Resolver{Files: s.files}, pysource.FolderOf(s.files, file)
		_, found := resolver.Find([]string{folder, path.Join(folder, "src"), resolver.RootOf(file), path.Dir(resolver.RootOf(file)), path.Dir(file), "."}, name)
		return found
	}
}

// pythonSettings returns the settings that look through a project's own source.
func (s search) pythonSettings(folder string, sources, users []string) *config.Surface {
	settings := &config.Surface{Language: lang.Python.Name, Files: []string{Escape(s.scope)}}
	if s.files.Has(s.scope) {
		return settings
	}
	base := folder
	if len(within(s.scope, []string{folder + "/"})) == 0 {
		base = s.scope
	}
	if src := path.Join(base, "src"); len(within(src, users)) == len(users) {
		base = src
	}
	settings.Files = []string{tree(base, users)}
	matched, _ := s.files.Glob(settings.Files[0], nil)
	for _, name := range matched {
		// Leave out other projects, virtual environments, and the folders that the search passed over.
		for inner := range ancestors(base, name) {
			if !holdsAny(inner, sources) || pysource.FolderOf(s.files, inner+"/") != folder {
				settings.Exclude = append(settings.Exclude, Escape(inner))
				break
			}
		}
	}
	settings.Exclude = slices.Compact(settings.Exclude)
	return settings
}
