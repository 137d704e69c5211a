package pysource

import (
	"path"
	"slices"
	"strings"

	"audit/internal/source"
)

// A Resolver finds modules among a project's own files, with exact case.
type Resolver struct {
	Files *source.Set
	// Roots are the folders that absolute imports start from, in order.
	Roots []string
}

// A Location is where a module lies.
type Location struct {
	// File is empty for a namespace package.
	File string
	// Folders hold a package's modules. There are none for a plain module.
	Folders []string
}

// Find looks for a module in some folders, as one step of an import does.
func (r *Resolver) Find(folders []string, name string) (found Location, ok bool) {
	var portions []string
	for _, folder := range folders {
		base := path.Join(folder, name)
		switch {
		case r.Files.Has(base + "/__init__.py"):
			return Location{File: base + "/__init__.py", Folders: []string{base}}, true
		case r.Files.Has(base + ".py"):
			return Location{File: base + ".py"}, true
		case slices.ContainsFunc(r.Below(base), func(name string) bool { return path.Ext(name) == ".py" }):
			portions = append(portions, base)
		}
	}
	return Location{Folders: portions}, portions != nil
}

// Below returns the files in a folder and its subfolders, sorted.
func (r *Resolver) Below(folder string) []string {
	if !strings.ContainsAny(folder, "*?[{\\") && folder != "." {
		paths, _ := r.Files.Glob(folder+"/**", nil) // which spares a walk of the whole tree
		return slices.DeleteFunc(paths, func(name string) bool { return name == folder })
	}
	paths, _ := r.Files.Paths()
	if folder == "." {
		return paths
	}
	first, _ := slices.BinarySearch(paths, folder+"/")
	end, _ := slices.BinarySearch(paths, folder+"0") // the byte after the slash
	return paths[first:end]
}

// Locate returns the files that importing a dotted name from some folders runs, outermost first,
// and whether the whole name was found.
func (r *Resolver) Locate(folders []string, dotted string) (files []string, whole bool) {
	for name := range strings.SplitSeq(dotted, ".") {
		found, ok := r.Find(folders, name)
		if !ok {
			return files, false
		}
		if folders = found.Folders; found.File != "" {
			files = append(files, found.File)
		}
	}
	return files, true
}

// RootOf returns the folder above the outermost package that holds a file.
func (r *Resolver) RootOf(file string) string {
	folder := path.Dir(file)
	for folder != "." && r.Files.Has(folder+"/__init__.py") {
		folder = path.Dir(folder)
	}
	return folder
}

// AddRoot appends a folder to the roots, unless it is there.
func (r *Resolver) AddRoot(folder string) {
	if !slices.Contains(r.Roots, folder) {
		r.Roots = append(r.Roots, folder)
	}
}

// NameOf returns the dotted name that imports a file, or "" if none does.
func (r *Resolver) NameOf(file string) string {
	for _, root := range slices.Concat([]string{r.RootOf(file)}, r.Roots) {
		relative, below := strings.CutPrefix(file, root+"/")
		if !below && root != "." || !slices.Contains(r.Roots, root) {
			continue
		}
		name := strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(relative, ".py"), "/__init__"), "/", ".")
		if files, whole := r.Locate(r.Roots, name); whole && len(files) > 0 && files[len(files)-1] == file {
			return name
		}
	}
	return ""
}

// ImportsOf returns the project's files that a file may import, wherever in it the import stands.
func (r *Resolver) ImportsOf(file *source.File) (files []string) {
	for _, imported := range Imports(file) {
		folders := r.Roots
		name := strings.TrimLeft(imported, ".")
		if dots := len(imported) - len(name); dots > 0 {
			folders = []string{path.Join(path.Dir(file.Path), strings.Repeat("../", dots-1))}
		}
		found, _ := r.Locate(folders, name)
		files = append(files, found...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}
