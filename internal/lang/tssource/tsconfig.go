package tssource

import (
	"cmp"
	"path"
	"strings"

	"audit/internal/jsontree"
)

// aliases is what a tsconfig.json says about imports. Its folders are relative to the root.
type aliases struct {
	paths             *jsontree.Node
	pathsDir, baseDir string
}

func (r *Resolver) aliased(dir, specifier string) (string, bool) {
	config := r.aliasesOf(dir)
	for _, target := range spellings(bestPattern(config.paths, specifier)) {
		if file, ok := r.fileOrFolder(path.Join(cmp.Or(config.baseDir, config.pathsDir), target)); ok {
			return file, true
		}
	}
	if config.baseDir == "" {
		return "", false
	}
	return r.fileOrFolder(path.Join(config.baseDir, specifier))
}

func (r *Resolver) aliasesOf(dir string) aliases {
	r.mu.Lock()
	defer r.mu.Unlock()
	config, known := r.aliases[dir]
	if !known {
		if name, ok := r.nearest(dir, "tsconfig.json", "jsconfig.json"); ok {
			r.readConfig(name, &config, map[string]bool{})
		}
		r.aliases[dir] = config
	}
	return config
}

// readConfig applies the files that a config extends, and then its own settings.
func (r *Resolver) readConfig(name string, into *aliases, seen map[string]bool) {
	if seen[name] {
		return
	}
	seen[name] = true
	config, dir := r.json(name), path.Dir(name)
	for _, parent := range spellings(config.Get("extends"), "") {
		target := path.Join(dir, parent)
		if folder, subpath, ok := r.packageOf(parent); ok {
			target = path.Join(folder, subpath)
		}
		if file, ok := r.firstOf(target, []string{"", ".json", "/tsconfig.json"}); ok {
			r.readConfig(file, into, seen)
		}
	}
	if base := config.Get("compilerOptions", "baseUrl"); base.Is(jsontree.String) {
		into.baseDir = path.Join(dir, base.Text)
	}
	if paths := config.Get("compilerOptions", "paths"); paths != nil {
		into.paths, into.pathsDir = paths, dir
	}
	// A config that only lists others leaves the settings to them.
	for _, reference := range config.Get("references").Elements() {
		file, ok := r.firstOf(path.Join(dir, reference.Get("path").Str()), []string{""})
		if ok && into.paths == nil && path.Dir(file) == dir {
			r.readConfig(file, into, seen)
		}
	}
}

// sourceOf returns the file that the compiler would build a missing one from.
func (r *Resolver) sourceOf(target string) (string, bool) {
	name, ok := r.nearest(path.Dir(target), "tsconfig.json")
	if !ok {
		return "", false
	}
	options, dir := r.json(name).Get("compilerOptions"), path.Dir(name)
	out := options.Get("outDir").Str()
	inside, isBuilt := strings.CutPrefix(target, path.Join(dir, out)+"/")
	if out == "" || !isBuilt {
		return "", false
	}
	return r.fileOrFolder(path.Join(dir, cmp.Or(options.Get("rootDir").Str(), "src"), inside))
}
