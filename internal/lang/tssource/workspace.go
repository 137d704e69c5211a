package tssource

import (
	"cmp"
	"path"
	"strings"
)

func (r *Resolver) findPackages() map[string]string {
	folders := map[string]string{}
	paths, _ := r.files.Paths() // whoever listed the importing file has reported any error
	for _, file := range paths {
		if path.Base(file) != "package.json" {
			continue
		}
		// Of two packages with one name, the deeper is more likely a fixture or a copy.
		name, dir := r.json(file).Get("name").Str(), path.Dir(file)
		if old, taken := folders[name]; name != "" && (!taken || strings.Count(dir, "/") < strings.Count(old, "/")) {
			folders[name] = dir
		}
	}
	return folders
}

// packageOf splits a specifier into the folder of a workspace package and a subpath such as "./tools".
func (r *Resolver) packageOf(specifier string) (dir, subpath string, ok bool) {
	parts := strings.Split(specifier, "/")
	length := 1
	if strings.HasPrefix(specifier, "@") {
		length = min(2, len(parts))
	}
	name := strings.Join(parts[:length], "/")
	dir, ok = r.packages()[name]
	return dir, "." + specifier[len(name):], ok
}

func (r *Resolver) workspace(specifier string) (string, bool) {
	dir, subpath, ok := r.packageOf(specifier)
	if !ok {
		return "", false
	}
	manifest := r.json(path.Join(dir, "package.json"))
	targets := spellings(bestPattern(manifest.Get("exports"), subpath))
	if subpath == "." {
		if exports := manifest.Get("exports"); len(exports.Fields()) == 0 || !strings.HasPrefix(exports.Members[0].Key, ".") {
			targets = spellings(exports, "")
		}
		targets = append(targets, manifest.Get("module").Str(), manifest.Get("main").Str(), "index", "src/index")
	} else {
		targets = append(targets, subpath, path.Join("src", subpath))
	}
	return r.firstBuilt(dir, targets)
}

func (r *Resolver) packageImport(dir, specifier string) (string, bool) {
	manifest, ok := r.nearest(dir, "package.json")
	if !ok {
		return "", false
	}
	return r.firstBuilt(path.Dir(manifest), spellings(bestPattern(r.json(manifest).Get("imports"), specifier)))
}

func (r *Resolver) firstBuilt(dir string, targets []string) (string, bool) {
	for _, target := range targets {
		if file, ok := r.built(dir, target); ok {
			return file, true
		}
	}
	return "", false
}

// built finds the source of a package's entry point, which usually names a build that a checkout lacks.
func (r *Resolver) built(dir, target string) (string, bool) {
	if target == "" || strings.Contains(path.Base(target), ".d.") {
		return "", false
	}
	target = path.Clean(target)
	sourceDir := cmp.Or(r.json(path.Join(dir, "tsconfig.json")).Get("compilerOptions", "rootDir").Str(), "src")
	candidates := []string{target}
	for rest, more := target, true; more; {
		if _, rest, more = strings.Cut(rest, "/"); more {
			stem := strings.TrimSuffix(rest, path.Ext(rest))
			candidates = append(candidates, path.Join(sourceDir, rest), path.Join(sourceDir, stem), rest)
		}
	}
	for _, candidate := range candidates {
		for _, spelling := range []string{candidate, path.Join(candidate, "index")} {
			if file, ok := r.file(path.Join(dir, spelling)); ok {
				return file, true
			}
		}
	}
	return "", false
}
