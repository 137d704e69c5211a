package project

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"audit/cmd/internal/setup/detect"
	"audit/extract"
	"audit/internal/config"
	"audit/internal/lang"
	"audit/internal/source"
)

// RootOf returns the root of the project that holds a file or folder on disk.
func RootOf(target string) string {
	if root, found := markedRoot(target); found {
		return root
	}
	here, _ := filepath.Abs(".")
	_, inside := Location{Root: here}.Relative(target)
	for _, manifest := range lang.FixedManifests() {
		if _, err := os.Stat(manifest); err == nil && inside {
			return here
		}
		if root, found := source.FindUpward(target, manifest); found {
			return root
		}
	}
	if inside && !filepath.IsAbs(target) {
		return here
	}
	if info, err := os.Stat(target); err == nil && !info.IsDir() {
		return filepath.Dir(target)
	}
	return target
}

// Detect looks for servers within a folder or in a file, whatever the config's surfaces say.
func (p *Project) Detect(scope string, purpose detect.Purpose) (detect.Result, error) {
	return detect.Surfaces(p.Files, scope, p.Config.Exclude, purpose, func(name string, settings *config.Surface) (*extract.Surface, error) {
		settings.Exclude = append(settings.Exclude, p.Unlisted(settings.Files, slices.Concat(p.Config.Exclude, settings.Exclude))...)
		return extract.Read(p.Files, p.spec(name, settings))
	})
}

// Unlisted returns, as globs, the absent submodules and the symlinked folders that some globs reach.
func (p *Project) Unlisted(globs, exclude []string) (folders []string) {
	for _, glob := range globs {
		for _, hidden := range p.Files.Unlisted(glob, globs, slices.Concat(exclude, folders)) {
			folders = append(folders, detect.Escape(hidden.Path))
		}
	}
	return folders
}

// absentSubmodules names those of a tree outside git, such as a download. Within git, a glob that reaches one is an error.
func (p *Project) absentSubmodules() (remarks []string) {
	if _, inRepository := source.FindUpward(p.Root, ".git"); inRepository || !p.Files.Has(".gitmodules") {
		return nil
	}
	for _, folder := range detect.Submodules(p.Files) {
		if entries, _ := fs.ReadDir(p.Files, folder); len(entries) == 0 && !source.MatchAny(p.Config.Exclude, folder+"/*") {
			remarks = append(remarks, fmt.Sprintf("NOT checked: the submodule %s, which is absent; fetch it, or list it under `exclude`.", folder))
		}
	}
	return remarks
}

// Find returns the names of the surfaces within a folder or in a file: the configured ones,
// or else those that it detects. The project that it returns knows them.
func (p *Project) Find(scope string) (*Project, []string, error) {
	if names := p.configuredWithin(scope); len(names) > 0 {
		return p, names, nil
	}
	found, err := p.Detect(scope, detect.ToList)
	if err != nil {
		return nil, nil, err
	}
	if len(found.Servers) == 0 {
		place := path.Join(filepath.ToSlash(p.Root), scope)
		if len(found.Misses) > 0 {
			place += " whose tools can be read"
		}
		problem := "found no MCP server in " + place + "; pass the server's folder, or name its files under `surfaces` in " + config.FileName
		return nil, nil, found.Failure(problem)
	}
	settings := *p.Config
	settings.Surfaces = map[string]*config.Surface{}
	maps.Copy(settings.Surfaces, p.Config.Surfaces)
	extended := New(p.Location, &settings, p.Files)
	for _, hidden := range p.Files.Unlisted(scope, []string{scope}, p.Config.Exclude) {
		extended.remarks = append(extended.remarks, fmt.Sprintf("Not searched: %s.", hidden))
	}
	extended.search = &search{scope: scope, servers: map[string]detect.Server{}}
	var names []string
	for _, server := range found.Servers {
		name := server.Name
		for settings.Surfaces[name] != nil {
			name = path.Base(server.Folder) + "/" + name
		}
		settings.Surfaces[name], names = server.Settings, append(names, name)
		extended.search.servers[name] = server
		extended.surfaces[name] = sync.OnceValues(func() (surface *extract.Surface, err error) {
			if surface = new(*server.Surface); surface.Name != name {
				surface, err = extract.Read(p.Files, p.spec(name, server.Settings))
			}
			for _, miss := range found.Misses {
				if err == nil && name == names[0] {
					surface.Findings = append(slices.Clip(surface.Findings), miss.Finding())
				}
			}
			return surface, err
		})
	}
	return extended, names, nil
}

// configuredWithin returns the static surfaces that have all their files within a folder, or are one file.
func (p *Project) configuredWithin(scope string) []string {
	return slices.DeleteFunc(p.Config.StaticSurfaceNames(), func(name string) bool {
		return slices.ContainsFunc(p.Config.Surfaces[name].Files, func(glob string) bool {
			files, _ := p.Files.Glob(glob, nil)
			return slices.ContainsFunc(files, func(file string) bool { return !source.Match(detect.Escape(scope), file) }) ||
				len(files) == 0 && scope != "."
		})
	})
}

// FindHere is Find for the package that holds the current folder, or for the whole tree if that has no server.
func (p *Project) FindHere() (*Project, []string, error) {
	if here, inRoot := p.Relative("."); inRoot && len(p.Config.StaticSurfaceNames()) == 0 {
		for _, scope := range slices.Compact([]string{p.packageAround(here), here}) {
			if scope == "." {
				continue
			}
			if found, names, err := p.Find(scope); err == nil {
				return found, names, nil
			}
		}
	}
	return p.Find(".")
}

// IsInPackageHere reports whether a file lies in the package around the current folder, if that is not the root.
func (p *Project) IsInPackageHere(file string) bool {
	here, inRoot := p.Relative(".")
	if !inRoot {
		return false
	}
	folder := p.packageAround(here)
	return folder != "." && strings.HasPrefix(file, folder+"/")
}

// packageAround returns the nearest folder upward with the manifest of a script or Python package, or else the root.
func (p *Project) packageAround(folder string) string {
	return p.Files.NearestWith(folder, slices.Concat(lang.TypeScript.Manifests, lang.Python.Manifests)...)
}
