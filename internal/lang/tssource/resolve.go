package tssource

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"audit/internal/jsontree"
	"audit/internal/lang"
	"audit/internal/source"
)

// A Resolver finds the files that imports name, as Node and tsc do. It is safe for concurrent use.
type Resolver struct {
	files *source.Set
	// packages maps the name of each package in the project to the folders that have it, the shallowest first.
	packages func() map[string][]string

	mu      sync.Mutex
	configs map[string]*tsconfig // by folder
	outputs map[string][]output  // by the folder of a package
	// packageFiles holds where packages lead, which takes a search of their source.
	packageFiles map[packageRequest]Resolution
}

// A packageRequest is all that the import of a package depends on.
type packageRequest struct {
	folder, extension, specifier string
	kind                         ImportKind
}

// NewResolver returns a resolver for a project.
func NewResolver(files *source.Set) *Resolver {
	r := &Resolver{files: files, configs: map[string]*tsconfig{}, outputs: map[string][]output{}, packageFiles: map[packageRequest]Resolution{}}
	r.packages = sync.OnceValue(r.findPackages)
	return r
}

// A Resolution is where an import leads.
type Resolution struct {
	// Path is a file of the project. It is empty for an installed package, and for a file that is not there.
	Path string
	// Ambiguity, if not empty, says why the import may lead elsewhere. Path is then only the likeliest file.
	Ambiguity string
	// IsPublished says that Path lies in the project's own copy of the published package that the import names.
	IsPublished bool
}

// either returns the first of two resolutions that found a file, and notes if the other found another.
func either(a, b Resolution, dependsOn string) Resolution {
	switch {
	case a.Path == "":
		return b
	case b.Path != "" && b.Path != a.Path:
		a.Ambiguity = fmt.Sprintf("it is %s or %s, depending on %s", a.Path, b.Path, dependsOn)
	}
	return a
}

// IsRelative reports whether a specifier names a path rather than a package.
func IsRelative(specifier string) bool {
	return specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")
}

// IsBuiltin reports whether a specifier names one of Node's own modules, with or without "node:".
func IsBuiltin(specifier string) bool {
	const builtins = " assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram" +
		" diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector inspector/promises" +
		" module net os path path/posix path/win32 perf_hooks process punycode querystring readline readline/promises repl" +
		" stream stream/consumers stream/promises stream/web string_decoder sys timers timers/promises tls trace_events" +
		" tty url util util/types v8 vm wasi worker_threads zlib "
	return strings.HasPrefix(specifier, "node:") || strings.Contains(builtins, " "+specifier+" ")
}

// A request is an import that is being resolved.
type request struct {
	from string
	kind ImportKind
}

// Resolve finds the file that a specifier names in the file from: by a relative path,
// a tsconfig alias, the "imports" of a package, or a package within the project.
func (r *Resolver) Resolve(from, specifier string, kind ImportKind) Resolution {
	q := request{from, kind}
	if IsRelative(specifier) {
		return r.relative(q, specifier)
	}
	alias, isExplicit := r.aliased(q, specifier)
	switch {
	case IsBuiltin(specifier) && isExplicit:
		return Resolution{Path: alias, Ambiguity: shadowing(alias, "Node's own module")}
	case IsBuiltin(specifier):
		return Resolution{}
	case strings.HasPrefix(specifier, "#"):
		return either(Resolution{Path: alias}, r.packageImport(q, specifier), "whether the `paths` of tsconfig.json apply at run time")
	}
	name, _ := splitSpecifier(specifier)
	if alias == "" {
		return r.packageFile(q, specifier)
	}
	// tsc takes the alias but leaves the specifier as it is, so Node takes a package of that name.
	linked := r.link(path.Dir(from), name)
	switch {
	case linked.dir != "" && isWithin(linked.dir, alias):
		return Resolution{Path: alias, IsPublished: r.isPublished(linked.dir, name)}
	case linked.isDeclared:
		return Resolution{Path: alias, Ambiguity: shadowing(alias, "the package that package.json depends on")}
	}
	return Resolution{Path: alias}
}

func shadowing(alias, other string) string {
	return fmt.Sprintf("tsconfig.json makes it %s, but Node loads %s; import the file by a relative path, or rename it", alias, other)
}

func isWithin(dir, name string) bool {
	return dir == "." || name == dir || strings.HasPrefix(name, dir+"/")
}

func (r *Resolver) relative(q request, specifier string) Resolution {
	target := path.Join(path.Dir(q.from), specifier)
	if base := path.Base(specifier); base == "." || base == ".." || strings.HasSuffix(specifier, "/") {
		return r.folder(q, target)
	}
	if found := r.fileOrFolder(q, target); found.Path != "" {
		return found
	}
	return Resolution{Path: r.compiledFrom(target)}
}

func (r *Resolver) fileOrFolder(q request, target string) Resolution {
	file := r.file(lang.Of(q.from) == lang.TypeScript, target)
	switch {
	case file == "":
		return r.folder(q, target)
	case file == target+".json" && lang.Of(q.from) == lang.TypeScript:
		// Only Node tries that extension.
		return either(r.folder(q, target), Resolution{Path: file}, "whether the build copies the JSON file")
	}
	return Resolution{Path: file}
}

// sourceExtensions lists the extensions of the files that are compiled to one with an extension.
func sourceExtensions(extension string) []string {
	switch extension {
	case ".js":
		return []string{".ts", ".tsx", ".jsx"}
	case ".jsx":
		return []string{".tsx", ".ts"}
	case ".mjs":
		return []string{".mts"}
	case ".cjs":
		return []string{".cts"}
	}
	return nil
}

// file returns the file that a path names, or "". Node takes JavaScript before the TypeScript beside it, and tsc after.
func (r *Resolver) file(prefersSource bool, target string) string {
	extension := path.Ext(target)
	written := []string{target}
	for _, other := range sourceExtensions(extension) {
		written = append(written, strings.TrimSuffix(target, extension)+other)
	}
	// The last four are for bundlers.
	added := []string{".js", ".json", ".ts", ".tsx", ".jsx", ".mjs", ".mts", ".cjs", ".cts"}
	if prefersSource {
		written = slices.Insert(written[1:], min(2, len(written)-1), target)
		added = []string{".ts", ".tsx", ".js", ".jsx", ".json", ".mts", ".mjs", ".cts", ".cjs"}
	}
	if file := r.firstOf("", written...); file != "" {
		return file
	}
	return r.firstOf(target, added...)
}

// folder finds the entry point of a folder, for which "exports" do not count.
func (r *Resolver) folder(q request, dir string) Resolution {
	if main := r.manifest(dir).Get("main").Str(); main != "" {
		if found := r.built(dir, main); found.Path != "" {
			return found
		}
	}
	return Resolution{Path: r.file(lang.Of(q.from) == lang.TypeScript, path.Join(dir, "index"))}
}

func (r *Resolver) firstOf(stem string, endings ...string) string {
	for _, ending := range endings {
		if r.files.Has(stem + ending) {
			return stem + ending
		}
	}
	return ""
}

var parsedJSON = source.Derive(jsontree.Parse)

// json returns a settings file, or nil. Without it an import stays unresolved, which the caller reports.
func (r *Resolver) json(name string) *jsontree.Node {
	file := r.read(name)
	if file == nil {
		return nil
	}
	node, _ := parsedJSON.Of(file)
	return node
}

func (r *Resolver) read(name string) *source.File {
	if !r.files.Has(name) {
		return nil
	}
	file, _ := r.files.Read(name)
	return file
}

func (r *Resolver) manifest(dir string) *jsontree.Node { return r.json(path.Join(dir, "package.json")) }

// upward lists a folder and those above it.
func upward(dir string) []string {
	dirs := []string{dir}
	for ; path.Dir(dir) != dir; dir = path.Dir(dir) {
		dirs = append(dirs, path.Dir(dir))
	}
	return dirs
}

// nearest returns the first file with one of the names in dir or above it, or "".
func (r *Resolver) nearest(dir string, names ...string) string {
	for _, above := range upward(dir) {
		for _, name := range names {
			if file := path.Join(above, name); r.files.Has(file) {
				return file
			}
		}
	}
	return ""
}

// texts returns a string, or the strings of an array.
func texts(node *jsontree.Node) []string {
	var all []string
	for _, item := range append([]*jsontree.Node{node}, node.Elements()...) {
		if item.Is(jsontree.String) {
			all = append(all, item.Text)
		}
	}
	return all
}

// packageFile is inPackage, asked once per folder.
func (r *Resolver) packageFile(q request, specifier string) Resolution {
	key := packageRequest{path.Dir(q.from), path.Ext(q.from), specifier, q.kind}
	r.mu.Lock()
	found, known := r.packageFiles[key]
	r.mu.Unlock()
	if !known {
		found = r.inPackage(q, specifier)
		r.mu.Lock()
		r.packageFiles[key] = found
		r.mu.Unlock()
	}
	return found
}
