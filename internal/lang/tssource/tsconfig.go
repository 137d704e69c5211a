package tssource

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"audit/internal/jsontree"
)

// A tsconfig is a tsconfig.json together with the files that it extends.
type tsconfig struct {
	dir string
	// layers holds the files, each before those that it overrides.
	layers []*jsontree.Node
}

// setting returns the value at a key path in the first layer that has one.
func (c *tsconfig) setting(keys ...string) *jsontree.Node {
	for _, layer := range c.layers {
		if value := layer.Get(keys...); value != nil {
			return value
		}
	}
	return nil
}

func (c *tsconfig) option(name string) *jsontree.Node { return c.setting("compilerOptions", name) }

// pathOf returns a setting that is a path as one from the project's root, or "" if it is not set.
func (c *tsconfig) pathOf(setting *jsontree.Node) string {
	if !setting.Is(jsontree.String) {
		return ""
	}
	return c.join(path.Dir(setting.At.File.Path), setting.Text)
}

func (c *tsconfig) join(base, name string) string {
	if rest, ok := strings.CutPrefix(name, "${configDir}"); ok {
		return path.Join(c.dir, rest)
	}
	return path.Join(base, name)
}

// configOf returns the settings for the files in a folder. Without a tsconfig.json they are empty.
func (r *Resolver) configOf(dir string) *tsconfig {
	r.mu.Lock()
	defer r.mu.Unlock()
	config := r.configs[dir]
	if config == nil {
		config = &tsconfig{}
		if name, ok := r.nearest(dir, "tsconfig.json", "jsconfig.json"); ok {
			config = r.readConfig(name)
			// A config that only lists others beside it leaves the settings to them.
			for _, reference := range config.setting("references").Elements() {
				if other := config.pathOf(reference.Get("path")); path.Dir(other) == config.dir && r.files.Has(other) {
					r.addLayers(config, other)
				}
			}
		}
		r.configs[dir] = config
	}
	return config
}

func (r *Resolver) readConfig(name string) *tsconfig {
	config := &tsconfig{dir: path.Dir(name)}
	r.addLayers(config, name)
	return config
}

func (r *Resolver) addLayers(config *tsconfig, name string) {
	layer := r.json(name)
	if layer == nil || slices.Contains(config.layers, layer) {
		return
	}
	config.layers = append(config.layers, layer)
	for _, parent := range slices.Backward(spellings(layer.Get("extends"), "")) {
		target := path.Join(path.Dir(name), parent)
		if folder, subpath, ok := r.packageOf(parent); ok {
			target = path.Join(folder, subpath)
		}
		if file, ok := r.firstOf(target, []string{"", ".json", "/tsconfig.json"}); ok {
			r.addLayers(config, file)
		}
	}
}

func (r *Resolver) aliased(dir, specifier string) (string, bool) {
	config := r.configOf(dir)
	base, paths := config.pathOf(config.option("baseUrl")), config.option("paths")
	for _, target := range spellings(bestPattern(paths, specifier)) {
		if file, ok := r.fileOrFolder(config.join(cmp.Or(base, path.Dir(paths.At.File.Path)), target)); ok {
			return file, true
		}
	}
	if base == "" {
		return "", false
	}
	return r.fileOrFolder(path.Join(base, specifier))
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
