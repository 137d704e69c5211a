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

// pathsOf returns a list such as "include" as globs from the project's root.
func (c *tsconfig) pathsOf(key string) []string {
	var paths []string
	for _, item := range c.setting(key).Elements() {
		paths = append(paths, c.pathOf(item))
	}
	return paths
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
		if name := r.nearest(dir, "tsconfig.json", "jsconfig.json"); name != "" {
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
	for _, parent := range slices.Backward(texts(layer.Get("extends"))) {
		target := path.Join(path.Dir(name), parent)
		if !IsRelative(parent) {
			packageName, subpath := splitSpecifier(parent)
			dir := r.link(path.Dir(name), packageName).dir
			if dir == "" {
				continue
			}
			exported, star := bestPattern(r.manifest(dir).Get("exports"), subpath)
			target = path.Join(dir, cmp.Or(strings.ReplaceAll(exported.Str(), "*", star), subpath))
		}
		r.addLayers(config, r.firstOf(target, "", ".json", "/tsconfig.json"))
	}
}

// aliased returns the file that "paths" or "baseUrl" give a bare specifier, or "".
// An alias is explicit if it is no catch-all.
func (r *Resolver) aliased(q request, specifier string) (file string, isExplicit bool) {
	config := r.configOf(path.Dir(q.from))
	base, paths := config.pathOf(config.option("baseUrl")), config.option("paths")
	patterns, star := bestPattern(paths, specifier)
	var targets []string
	for _, pattern := range texts(patterns) {
		targets = append(targets, config.join(cmp.Or(base, path.Dir(paths.At.File.Path)), strings.Replace(pattern, "*", star, 1)))
	}
	if patterns == nil && base != "" {
		targets = []string{path.Join(base, specifier)}
	}
	for _, target := range targets {
		// A file that imports its own name wraps the package of that name.
		if file := cmp.Or(r.fileOrFolder(q, target).Path, r.compiledFrom(target)); file != "" && file != q.from {
			return file, patterns != nil && star != specifier
		}
	}
	return "", false
}
