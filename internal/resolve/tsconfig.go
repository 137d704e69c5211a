package resolve

import (
	"cmp"
	"path"

	"audit/internal/jsontree"
)

// aliases is what a tsconfig.json says about imports. Its folders are relative to the root.
type aliases struct {
	paths             *jsontree.Node
	pathsDir, baseDir string
}

func (r *TypeScript) aliased(dir, specifier string) (string, bool) {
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

func (r *TypeScript) aliasesOf(dir string) aliases {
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
func (r *TypeScript) readConfig(name string, into *aliases, seen map[string]bool) {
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
}
