package detect

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"audit/internal/config"
	"audit/internal/lang"
	"audit/internal/lang/tssource"
)

// typeScript returns a candidate for each package that has tools, leads to a server, or uses an MCP library.
func (s search) typeScript(paths []string) []candidate {
	w := s.workspace(slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		isGenerated := tssource.IsDeclarationFile(name) || strings.Contains(path.Base(name), ".min.")
		return !lang.IsScript(name) || isGenerated && name != s.scope
	}))
	var servers []string
	for _, p := range w.packages {
		if w.mayServe(p) {
			servers = append(servers, p.folder)
		}
	}
	var candidates []candidate
	for _, p := range w.packages {
		c := candidate{folder: p.folder, isProgram: true, partOf: w.users(p)}
		c.try = func() (Server, error) { return s.typeScriptServer(w, p, len(servers) == 0) }
		libraries := w.which(p.sources, usesLibrary)
		if len(libraries) > 0 {
			c.at = w.scripts[libraries[0]].library.At.Position()
		}
		switch command := w.commandLike(p); {
		case command != nil && len(c.partOf) == 0:
			c.partOf, c.ifSkipped = []string{command.folder}, fmt.Errorf("it imports the server that %s starts, and may set it up differently", command.folder)
		case w.mayServe(p):
			c.isProgram = len(c.partOf) == 0
		case len(w.which(p.sources, hasTools)) > 0 && len(c.partOf) > 0:
			c.isProgram = false
		case len(w.which(p.sources, hasTools)) > 0:
			c.partOf, c.isProgram = servers, false
			if len(libraries) > 0 {
				c.ifSkipped = errNoServer
			}
		case len(libraries) > 0:
			c.try = func() (Server, error) { return Server{}, errNoServer }
		case len(w.packages) > 1 || s.purpose == ToGate:
			continue
		}
		candidates = append(candidates, c)
	}
	return candidates
}

// typeScriptServer follows a package's start-up. A top-level list takes its place only if the search has no server that
// could change the list. For a gate, so does one that the server is seen to send unchanged but for leaving tools out:
// conditional tools would make their drift mere notes.
func (s search) typeScriptServer(w *workspace, p *npmPackage, hasNoServer bool) (Server, error) {
	// What lies beside src is mostly tooling, or built from it.
	base := path.Join(p.folder, "src")
	sources := within(base, p.sources)
	if reached := w.reach(sources...); len(w.which(sources, hasTools))+len(w.which(sources, usesLibrary))+len(w.serving(reached)) == 0 {
		base, sources = p.folder, p.sources
	}
	hasLibrary := len(w.which(p.sources, usesLibrary)) > 0
	if hasNoServer {
		if list, found := s.bestList(sources, func(Server) bool { return true }); found {
			list.Untraced = true
			return list, nil
		}
	}
	settings := s.discovery(base, sources, w.which(sources, hasTools))
	for _, command := range p.commands {
		if !slices.Contains(sources, command) && len(w.serving(w.reach(command))) > 0 {
			settings.Files = append(settings.Files, Escape(command))
		}
	}
	server, err := s.try("server", settings)
	switch {
	case err != nil && !hasLibrary && !w.mayServe(p) && len(w.which(sources, hasTools)) > 0:
		return server, errUnrelated
	case s.purpose == ToList || err != nil:
	case server.Unresolved() > 0 || server.IsGuessed():
		if list, found := s.bestList(sources, func(list Server) bool { return list.Unresolved() == 0 && standsFor(list, server) }); found {
			server.Alternative = &list
		}
	case !isMostlyUnconditional(server):
		if list, found := s.bestList(sources, func(list Server) bool { return isSentUnchanged(list, server) && isMostlyUnconditional(list) }); found {
			return list, nil
		}
	}
	return server, err
}

// standsFor reports whether a list has all of a server's tools. Of guessed ones most will do, since some may be no tools.
func standsFor(list, server Server) bool {
	lacking := slices.DeleteFunc(server.Surface.Names(), func(name string) bool { return list.Surface.Tool(name) != nil })
	return len(lacking) == 0 || server.IsGuessed() && 4*len(lacking) < len(server.Surface.Tools)
}

// discovery returns the settings that look through a package's own source.
func (s search) discovery(base string, sources, withTools []string) *config.Surface {
	if len(withTools) == 0 {
		withTools = sources
	}
	settings := &config.Surface{Language: lang.Of(withTools[0]).Name, Files: []string{Escape(s.scope)}}
	if s.files.Has(s.scope) {
		return settings
	}
	// JavaScript beside TypeScript is mostly its output.
	like := WithExtension(withTools, lang.Extensions(lang.TypeScript)...)
	if len(like) == 0 {
		like = withTools
	}
	settings.Language, settings.Files = lang.Of(like[0]).Name, []string{tree(base, like)}
	matched, _ := s.files.Glob(settings.Files[0], nil)
	others := Submodules(s.files)
	for _, name := range matched {
		// Leave out other packages, submodules, and the folders that the search passed over.
		for folder := range ancestors(base, name) {
			if !holdsAny(folder, sources) &&
				(lang.RoleOf(below(s.scope, folder)+"/") != lang.Product || s.files.Has(folder+"/package.json") || slices.Contains(others, folder)) {
				settings.Exclude = append(settings.Exclude, Escape(folder))
				break
			}
		}
	}
	settings.Exclude = slices.DeleteFunc(slices.Compact(settings.Exclude), func(folder string) bool { return path.Base(folder) == "__tests__" })
	return settings
}

// ancestors yields the folders between base and a file, from the top down.
func ancestors(base, file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := len(file) - len(below(base, file)); i < len(file); i++ {
			if file[i] == '/' && !yield(file[:i]) {
				return
			}
		}
	}
}

func holdsAny(folder string, sorted []string) bool {
	i, _ := slices.BinarySearch(sorted, folder+"/")
	return i < len(sorted) && strings.HasPrefix(sorted[i], folder+"/")
}
