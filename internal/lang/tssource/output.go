package tssource

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"audit/internal/lang"
)

// An output is where one tsconfig puts the files that it compiles.
type output struct {
	outDir string
	// rootDirs gives the folders that outDir may mirror, the likeliest first.
	rootDirs func() []string
}

// outputsOf returns the outputs of the configs in a folder, such as tsconfig.json and tsconfig.cjs.json.
func (r *Resolver) outputsOf(dir string) []output {
	r.mu.Lock()
	defer r.mu.Unlock()
	outputs, known := r.outputs[dir]
	if known {
		return outputs
	}
	for _, name := range r.filesIn(dir, "tsconfig*.json") {
		config := r.readConfig(name)
		if outDir := config.pathOf(config.option("outDir")); outDir != "" {
			outputs = append(outputs, output{outDir, sync.OnceValue(func() []string { return r.rootDirs(config) })})
		}
	}
	// The innermost folder goes first, for dist/cjs within dist.
	slices.SortStableFunc(outputs, func(a, b output) int { return len(b.outDir) - len(a.outDir) })
	r.outputs[dir] = outputs
	return outputs
}

// filesIn returns the files directly in a folder whose names match a pattern.
func (r *Resolver) filesIn(dir, pattern string) []string {
	paths, _ := r.files.Glob(path.Join(dir, pattern), nil)
	return paths
}

func (r *Resolver) rootDirs(config *tsconfig) []string {
	if root := config.pathOf(config.option("rootDir")); root != "" || config.option("composite").IsTrue() {
		return []string{cmp.Or(root, config.dir)}
	}
	include, exclude := slices.Concat(config.pathsOf("files"), config.pathsOf("include")), config.pathsOf("exclude")
	if len(include) == 0 {
		include = []string{config.dir}
	}
	// Before TypeScript 6 the default is the folder that all inputs share, and since then the config's.
	shared := ""
	for _, glob := range include {
		inputs, _ := r.files.Glob(glob, exclude)
		for _, name := range inputs {
			isInput := lang.Of(name) == lang.TypeScript || lang.IsScript(name) && config.option("allowJs").IsTrue()
			if !isInput || IsDeclarationFile(name) {
				continue
			}
			for shared = cmp.Or(shared, path.Dir(name)); !isWithin(shared, name); {
				shared = path.Dir(shared)
			}
		}
	}
	return []string{cmp.Or(shared, config.dir), config.dir}
}

// compiledFrom returns the file that tsc would build a missing one from, or "".
func (r *Resolver) compiledFrom(target string) string {
	for _, dir := range upward(path.Dir(target)) {
		for _, out := range r.outputsOf(dir) {
			if !isWithin(out.outDir, target) {
				continue
			}
			for _, root := range out.rootDirs() {
				if file := r.fileOrIndex(path.Join(root, strings.TrimPrefix(target, out.outDir))); file != "" {
					return file
				}
			}
		}
		if r.manifest(dir) != nil && len(r.outputsOf(dir)) > 0 {
			break
		}
	}
	return ""
}

func (r *Resolver) fileOrIndex(target string) string {
	if file := r.file(true, target); file != "" {
		return file
	}
	return r.file(true, path.Join(target, "index"))
}

// built finds the source of a package's entry point, which usually names a build that a checkout lacks.
func (r *Resolver) built(dir, target string) Resolution {
	if target == "" || IsDeclarationFile(target) {
		return Resolution{}
	}
	if file := r.fileOrIndex(path.Join(dir, target)); file != "" {
		return Resolution{Path: file}
	}
	_, inner, isNested := strings.Cut(path.Clean(target), "/")
	if !isNested {
		return Resolution{}
	}
	if file := cmp.Or(r.bundledFrom(dir, withoutExtension(inner)), r.compiledFrom(path.Join(dir, target))); file != "" {
		return Resolution{Path: file}
	}
	// Another tool builds it. Those mirror the source, perhaps in a folder for each format.
	for {
		stem := withoutExtension(inner)
		sourceDir := cmp.Or(r.configOf(dir).pathOf(r.configOf(dir).option("rootDir")), path.Join(dir, "src"))
		found := Resolution{Path: r.fileOrIndex(path.Join(sourceDir, stem))}
		if found = either(found, Resolution{Path: r.fileOrIndex(path.Join(dir, stem))}, "how "+path.Join(dir, target)+" is built"); found.Path != "" {
			return found
		}
		format, rest, _ := strings.Cut(inner, "/")
		if inner = rest; !slices.Contains([]string{"esm", "es", "mjs", "module", "cjs", "commonjs", "node", "lib", "src"}, format) {
			return Resolution{}
		}
	}
}

// withoutExtension gives "index" for index.js, index.mjs and index.esm.js.
func withoutExtension(name string) string {
	for _, extension := range []string{".js", ".mjs", ".cjs", ".esm", ".es", ".cjs"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}

// namedEntry matches an entry point in a bundler's config, as in `entry: {index: 'src/main.ts'}`.
var namedEntry = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`["']?([\w./-]+)["']?\s*:\s*["']([^"'\n]+\.[cm]?[jt]sx?)["']`)
})

// bundledFrom returns the file that a bundler's config builds under another name, or "".
func (r *Resolver) bundledFrom(dir, stem string) string {
	for _, name := range r.filesIn(dir, "{tsup,tsdown,vite,rollup,rolldown,esbuild,webpack}.config.*") {
		if config := r.read(name); config != nil {
			for _, entry := range namedEntry().FindAllStringSubmatch(config.Text, -1) {
				if entry[1] == stem {
					return r.firstOf(path.Join(dir, entry[2]), "")
				}
			}
		}
	}
	return ""
}
