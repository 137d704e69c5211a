package imports

import (
	"path"
	"slices"
	"strings"
	"sync"

	"audit/internal/lang"
	"audit/internal/lang/cppsource"
	"audit/internal/lang/mask"
	"audit/internal/lang/tssource"
	"audit/internal/source"
	"audit/internal/spell"
)

// A Resolver finds imports in a project. It is safe for concurrent use.
type Resolver struct {
	files      *source.Set
	typescript *tssource.Resolver
	// byStem lists the files by their name up to its first dot, in lower case.
	byStem func() map[string][]string
	// modules gives the folder of each Go module.
	modules      func() map[string]string
	python       func() pythonTree
	java, csharp func() declarations
}

// NewResolver returns the resolver of a project.
func NewResolver(files *source.Set) *Resolver {
	r := &Resolver{files: files, typescript: tssource.NewResolver(files)}
	r.byStem, r.modules = sync.OnceValue(r.indexStems), sync.OnceValue(r.findModules)
	r.python = sync.OnceValue(r.indexPython)
	r.java = sync.OnceValue(func() declarations { return r.indexDeclarations(mask.Java) })
	r.csharp = sync.OnceValue(func() declarations { return r.indexDeclarations(mask.CSharp) })
	return r
}

func stemOf(name string) string {
	stem, _, _ := strings.Cut(path.Base(source.Clean(name)), ".")
	return strings.ToLower(stem)
}

func (r *Resolver) indexStems() map[string][]string {
	byStem := map[string][]string{}
	paths, _ := r.files.Paths()
	for _, name := range paths {
		byStem[stemOf(name)] = append(byStem[stemOf(name)], name)
	}
	return byStem
}

func (r *Resolver) findModules() map[string]string {
	modules := map[string]string{}
	for _, name := range r.byStem()["go"] {
		if path.Base(name) != "go.mod" {
			continue
		}
		if file, err := r.files.Read(name); err == nil {
			for line := range strings.Lines(file.Text) {
				if words := strings.Fields(line); len(words) > 1 && words[0] == "module" {
					modules[strings.Trim(words[1], `"`)] = path.Dir(name)
				}
			}
		}
	}
	return modules
}

// Resolve returns the file that an import names; for Go, the folder. Roots are the include folders of C.
func (r *Resolver) Resolve(i Import, roots []string) (string, bool) {
	from := i.At.File.Path
	switch mask.LanguageOf(from) {
	case mask.C:
		return cppsource.ResolveInclude(r.files, from, i.Path, roots)
	case mask.Go:
		for module := i.Path; module != "." && module != "/"; module = path.Dir(module) {
			if folder, ok := r.modules()[module]; ok {
				return path.Join(folder, i.Path[len(module):]), true
			}
		}
		return "", false
	}
	// A bundler takes options after a question mark, and types may be all there is of a module.
	specifier, _, _ := strings.Cut(i.Path, "?")
	stem := strings.TrimSuffix(specifier, ".js")
	for _, candidate := range []string{specifier, stem + ".d.ts", stem + "/index.d.ts"} {
		if found := r.typescript.Resolve(from, candidate, i.Module.Kind); found.Path != "" {
			return found.Path, true
		}
	}
	return "", false
}

// IsErased reports whether TypeScript's compiler leaves an import out, because it gives only types.
// It may parse the importing file, so ask only where the answer matters.
func (r *Resolver) IsErased(i Import) bool {
	return i.Module.At.File != nil && r.typescript.IsErased(i.Module)
}

// Candidates returns the files that an import may stand for. Include folders
// that the config does not name can lead to any file whose path ends alike.
func (r *Resolver) Candidates(i Import, roots []string) []string {
	from := i.At.File.Path
	switch mask.LanguageOf(from) {
	case mask.Python:
		return r.pythonModule(i, roots)
	case mask.Java:
		return r.java().of(i.Path)
	case mask.CSharp:
		return r.csharp().of(i.Path)
	}
	if file, ok := r.Resolve(i, roots); ok {
		return []string{file}
	}
	if mask.LanguageOf(from) != mask.C {
		if i.IsLocal {
			return []string{path.Join(path.Dir(from), i.Path)}
		}
		return nil
	}
	if file, ok := cppsource.IncludeSpelling(r.files, from, i.Path, roots); ok && i.IsLocal {
		return []string{file}
	}
	if !i.IsLocal && !strings.Contains(i.Path, "/") {
		return nil // a system header
	}
	return slices.DeleteFunc(slices.Clone(r.byStem()[stemOf(i.Path)]), func(file string) bool { return !EndsWith(file, i.Path) })
}

// EndsWith reports whether a path ends with the whole names of another.
func EndsWith(file, tail string) bool {
	return strings.HasSuffix("/"+source.Clean(file), "/"+source.Clean(tail))
}

// Meant returns the file that an import which does not resolve was most likely meant to name.
func (r *Resolver) Meant(i Import, roots []string) (string, bool) {
	from := i.At.File.Path
	isC := mask.LanguageOf(from) == mask.C
	if file, ok := cppsource.IncludeSpelling(r.files, from, i.Path, roots); ok {
		return file, true
	}
	fits := func(file string) bool {
		return strings.EqualFold(path.Ext(file), path.Ext(i.Path)) || !isC && lang.IsScript(file)
	}
	best, bestScore := "", -1
	for _, file := range r.byStem()[stemOf(i.Path)] {
		score := sharedLength(path.Dir(file), path.Dir(from))
		if EndsWith(strings.ToLower(file), strings.ToLower(i.Path)) {
			score += len(from)
		}
		sameName := strings.Count(path.Base(file), ".") == max(strings.Count(path.Base(i.Path), "."), 1)
		if file != from && fits(file) && sameName && score > bestScore {
			best, bestScore = file, score
		}
	}
	if best != "" {
		return best, true
	}
	for _, root := range append([]string{path.Dir(from)}, roots...) {
		folder := path.Dir(path.Join(root, source.Clean(i.Path)))
		siblings, _ := r.files.Glob(path.Join(folder, "*"), nil)
		siblings = slices.DeleteFunc(siblings, func(file string) bool { return file == from || !fits(file) })
		stems := make([]string, len(siblings))
		for n, file := range siblings {
			stems[n] = stemOf(file)
		}
		if near, ok := spell.Nearest(stemOf(i.Path), stems); ok {
			return siblings[slices.Index(stems, near)], true
		}
	}
	return "", false
}

// IsOnlyMatch reports whether the file that an import seems to mean is the only one that it can mean:
// the path leads to it but for its case, or no other file has its name.
func (r *Resolver) IsOnlyMatch(i Import, meant string, roots []string) bool {
	twins := slices.DeleteFunc(slices.Clone(r.byStem()[stemOf(i.Path)]), func(file string) bool {
		return file == meant || !strings.EqualFold(path.Base(file), path.Base(meant))
	})
	beside := path.Join(path.Dir(i.At.File.Path), source.Clean(i.Path))
	if _, differsInCase := cppsource.IncludeSpelling(r.files, i.At.File.Path, i.Path, roots); differsInCase ||
		strings.EqualFold(path.Dir(meant), path.Dir(beside)) {
		twins = slices.DeleteFunc(twins, func(file string) bool { return !strings.EqualFold(file, meant) })
	}
	return stemOf(meant) == stemOf(i.Path) && len(twins) == 0
}

func sharedLength(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// Spelling returns how an import would be written to name a file.
func Spelling(i Import, file string, roots []string) string {
	folder := path.Dir(i.At.File.Path)
	if mask.LanguageOf(i.At.File.Path) == mask.C {
		for _, root := range append([]string{folder}, roots...) {
			if rest, ok := strings.CutPrefix("./"+file, strings.TrimSuffix("./"+root, "/.")+"/"); ok {
				return rest
			}
		}
		return relative(folder, file)
	}
	if path.Ext(i.Path) != path.Ext(file) {
		file = strings.TrimSuffix(file, path.Ext(file)) + path.Ext(i.Path)
	}
	if file = relative(folder, file); !strings.HasPrefix(file, "../") {
		return "./" + file
	}
	return file
}

func relative(folder, file string) (up string) {
	for ; folder != "."; folder = path.Dir(folder) {
		if rest, ok := strings.CutPrefix(file, folder+"/"); ok {
			return up + rest
		}
		up += "../"
	}
	return up + file
}
