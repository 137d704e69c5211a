package discover

import (
	"path"
	"slices"
	"strings"

	"audit/extract/internal/listing"
	"audit/internal/lang"
	"audit/internal/lang/pysource"
	"audit/internal/source"
)

// A project is the part of a surface's files that one manifest covers.
type project struct {
	*pysource.Project
	request    listing.Request
	files      []*source.File
	skipsCalls bool
	// resolver is for planning. Each program has its own, as it may add to the roots.
	resolver *pysource.Resolver
	imports  map[*source.File][]*source.File
}

func projectsOf(req listing.Request, files []*source.File) (projects []*project) {
	byFolder := map[string]*project{}
	for _, file := range files {
		folder := pysource.FolderOf(req.Files, file.Path)
		if byFolder[folder] == nil {
			byFolder[folder] = &project{Project: pysource.ProjectOf(req.Files, file.Path), request: req, imports: map[*source.File][]*source.File{}}
			projects = append(projects, byFolder[folder])
		}
		byFolder[folder].files = append(byFolder[folder].files, file)
	}
	return projects
}

// newResolver takes imports to start from the project's roots, from above each package among the files, and from the top.
func newResolver(set *source.Set, manifest *pysource.Project, files []*source.File) *pysource.Resolver {
	r := &pysource.Resolver{Files: set, Roots: slices.Clone(manifest.Roots)}
	for _, file := range files {
		if root := r.RootOf(file.Path); root != path.Dir(file.Path) {
			r.AddRoot(root)
		}
	}
	r.AddRoot(".")
	return r
}

// An entry is a way to start a program: a file, and for a console script the name of its module and function.
type entry struct {
	file             *source.File
	module, function string
}

// start runs the console scripts, or else the files that are scripts, or else whatever makes a server.
func (p *project) start() []*Program {
	p.resolver = newResolver(p.request.Files, p.Project, p.files)
	var failed []*Program
	for _, entries := range []func() []entry{p.consoleScripts, p.mainFiles} {
		var served []*Program
		for _, e := range entries() {
			if slices.ContainsFunc(served, func(other *Program) bool { return e.module == "" && other.hasLoaded(e.file) }) {
				continue
			}
			if program := p.run(e); program.Servers != nil {
				served = append(served, program)
			} else {
				failed = append(failed, program)
			}
		}
		if served != nil {
			return served
		}
	}
	program := p.runLibrary(!slices.ContainsFunc(failed, func(other *Program) bool { return other.endsWithoutServing }))
	for _, other := range failed {
		if other.failure != nil {
			program.Tools = withUnknown(program.Tools, other.failure.Export())
		}
	}
	if program.Tools == nil {
		return nil
	}
	return []*Program{program}
}

func (p *project) consoleScripts() (entries []entry) {
	for _, script := range p.Scripts {
		module, function, _ := strings.Cut(script, ":")
		if found, whole := p.resolver.Locate(p.resolver.Roots, strings.TrimSpace(module)); whole && len(found) > 0 {
			if file, err := p.request.Files.Read(found[len(found)-1]); err == nil && p.leadsToServer(file) {
				entries = append(entries, entry{file, strings.TrimSpace(module), strings.TrimSpace(function)})
			}
		}
	}
	return entries
}

// mainFiles returns the files that do something when they are run, with those that import others first.
func (p *project) mainFiles() (entries []entry) {
	for _, file := range p.files {
		if (path.Base(file.Path) == "__main__.py" || strings.Contains(file.Text, "__main__") || servesOnImport(file.Text)) && p.leadsToServer(file) {
			entries = append(entries, entry{file: file})
		}
	}
	if slices.ContainsFunc(p.files, func(file *source.File) bool { return lang.RoleOf(file.Path) == lang.Product && makesServer(file) }) {
		entries = slices.DeleteFunc(entries, func(e entry) bool { return lang.RoleOf(e.file.Path) != lang.Product })
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return len(p.reach(b.file)) - len(p.reach(a.file)) })
	return entries
}

func servesOnImport(text string) bool {
	for line := range strings.Lines(text) {
		if line[0] > ' ' && line[0] != '#' && !strings.HasPrefix(line, "def ") && !strings.HasPrefix(line, "async ") && source.ContainsAny(line, servingCalls()...) {
			return true
		}
	}
	return false
}

// leadsToServer reports whether a file imports, however indirectly, one that makes a server and one of the surface's own.
func (p *project) leadsToServer(file *source.File) bool {
	reach := p.reach(file)
	return slices.ContainsFunc(reach, makesServer) && slices.ContainsFunc(reach, func(reached *source.File) bool {
		return slices.Contains(p.files, reached) && (usesLibrary(reached) || source.ContainsAny(reached.Text, registeringCalls()...))
	}) || slices.ContainsFunc(reach, func(reached *source.File) bool {
		return source.ContainsAny(reached.Text, "import_module(", "uvicorn.run(")
	}) &&
		slices.Contains(p.files, file) && slices.ContainsFunc(p.files, makesServer)
}

// reach returns a file and all that it may import.
func (p *project) reach(file *source.File) []*source.File {
	resolver := *p.resolver
	resolver.Roots = append(slices.Clip(resolver.Roots), path.Dir(file.Path))
	found, seen := []*source.File{file}, map[*source.File]bool{file: true}
	for i := 0; i < len(found); i++ {
		imported, known := p.imports[found[i]]
		if !known {
			for _, name := range resolver.ImportsOf(found[i]) {
				if next, err := p.request.Files.Read(name); err == nil {
					imported = append(imported, next)
				}
			}
			p.imports[found[i]] = imported
		}
		for _, next := range imported {
			if !seen[next] {
				found, seen[next] = append(found, next), true
			}
		}
	}
	return found
}
