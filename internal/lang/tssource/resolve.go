package tssource

import (
	"path"
	"strings"
	"sync"

	"audit/internal/jsontree"
	"audit/internal/source"
)

// A Resolver resolves the imports of TypeScript and JavaScript files. It is safe for concurrent use.
type Resolver struct {
	files *source.Set
	// packages maps the name of each package in the project to its folder.
	packages func() map[string]string

	mu      sync.Mutex
	configs map[string]*tsconfig // by folder
}

// NewResolver returns a resolver for a project.
func NewResolver(files *source.Set) *Resolver {
	r := &Resolver{files: files, configs: map[string]*tsconfig{}}
	r.packages = sync.OnceValue(r.findPackages)
	return r
}

// IsRelative reports whether a specifier names a path rather than a package.
func IsRelative(specifier string) bool {
	return specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")
}

// Resolve returns the file that a specifier names in the file from: by a relative
// path, a tsconfig alias, a package's own "imports", or a workspace package.
// It reports false for an installed package and for a file that is not there.
func (r *Resolver) Resolve(from, specifier string) (string, bool) {
	dir := path.Dir(from)
	switch {
	case IsRelative(specifier):
		target := path.Join(dir, specifier)
		if base := path.Base(specifier); base == "." || base == ".." || strings.HasSuffix(specifier, "/") {
			return r.folder(target)
		}
		if file, ok := r.fileOrFolder(target); ok {
			return file, true
		}
		return r.sourceOf(target)
	case strings.HasPrefix(specifier, "node:"):
		return "", false
	}
	if file, ok := r.aliased(dir, specifier); ok {
		return file, true
	}
	if strings.HasPrefix(specifier, "#") {
		return r.packageImport(dir, specifier)
	}
	return r.workspace(specifier)
}

// sourceExtensions lists what an import's extension may stand for, the source before its build.
func sourceExtensions(extension string) []string {
	switch extension {
	case ".js":
		return []string{".ts", ".tsx", ".js", ".jsx"}
	case ".jsx":
		return []string{".tsx", ".jsx"}
	case ".mjs":
		return []string{".mts", ".mjs"}
	case ".cjs":
		return []string{".cts", ".cjs"}
	}
	return []string{extension}
}

func (r *Resolver) fileOrFolder(target string) (string, bool) {
	if file, ok := r.file(target); ok {
		return file, true
	}
	return r.folder(target)
}

func (r *Resolver) file(target string) (string, bool) {
	extension := path.Ext(target)
	if file, ok := r.firstOf(strings.TrimSuffix(target, extension), sourceExtensions(extension)); ok {
		return file, true
	}
	return r.firstOf(target, []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json"})
}

func (r *Resolver) folder(dir string) (string, bool) {
	if main := r.json(path.Join(dir, "package.json")).Get("main").Str(); main != "" {
		if file, ok := r.built(dir, main); ok {
			return file, true
		}
	}
	return r.file(path.Join(dir, "index"))
}

func (r *Resolver) firstOf(stem string, extensions []string) (string, bool) {
	for _, extension := range extensions {
		if r.files.Has(stem + extension) {
			return stem + extension, true
		}
	}
	return "", false
}

var parsedJSON = source.Derive(jsontree.Parse)

// json returns a settings file, or nil. Without it an import stays unresolved, which the caller reports.
func (r *Resolver) json(name string) *jsontree.Node {
	if !r.files.Has(name) {
		return nil
	}
	file, err := r.files.Read(name)
	if err != nil {
		return nil
	}
	node, _ := parsedJSON.Of(file)
	return node
}

// nearest returns the first file with one of the names in dir or above it.
func (r *Resolver) nearest(dir string, names ...string) (string, bool) {
	for {
		for _, name := range names {
			if file := path.Join(dir, name); r.files.Has(file) {
				return file, true
			}
		}
		if path.Dir(dir) == dir {
			return "", false
		}
		dir = path.Dir(dir)
	}
}

// bestPattern picks the key of a "paths", "exports" or "imports" table that fits
// name most closely, and returns its value and what its * stands for.
func bestPattern(table *jsontree.Node, name string) (targets *jsontree.Node, star string) {
	longest := -1
	for _, member := range table.Fields() {
		prefix, suffix, wild := strings.Cut(member.Key, "*")
		if member.Key == name {
			return member.Value, ""
		}
		if rest, ok := strings.CutPrefix(name, prefix); wild && ok && len(prefix) > longest && strings.HasSuffix(rest, suffix) {
			targets, star, longest = member.Value, strings.TrimSuffix(rest, suffix), len(prefix)
		}
	}
	return targets, star
}

// spellings lists the paths in a table's value, through any arrays and conditions.
func spellings(targets *jsontree.Node, star string) []string {
	if targets.Is(jsontree.String) {
		return []string{strings.ReplaceAll(targets.Text, "*", star)}
	}
	var paths []string
	for _, item := range targets.Elements() {
		paths = append(paths, spellings(item, star)...)
	}
	for _, member := range targets.Fields() {
		paths = append(paths, spellings(member.Value, star)...)
	}
	return paths
}
