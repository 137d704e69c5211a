package imports

import (
	"path"
	"slices"
	"strings"

	"audit/internal/lang/mask"
)

// declarations gives the files of Java or C# that declare each full name.
type declarations struct{ namespaces, types map[string][]string }

func (r *Resolver) indexDeclarations(language mask.Language) declarations {
	index := declarations{map[string][]string{}, map[string][]string{}}
	paths, _ := r.files.Paths()
	for _, name := range paths {
		if mask.LanguageOf(name) != language {
			continue
		}
		file, err := r.files.Read(name)
		if err != nil {
			continue
		}
		namespace := ""
		for _, match := range dottedSyntax().declaration.FindAllStringSubmatch(mask.Code.Of(file), -1) {
			if match[1] == "package" || match[1] == "namespace" {
				namespace = match[2]
				index.namespaces[namespace] = append(index.namespaces[namespace], name)
			} else {
				full := strings.TrimPrefix(namespace+"."+match[2], ".")
				index.types[full] = append(index.types[full], name)
			}
		}
	}
	return index
}

// of returns the files of a namespace, or of a type or one of its members.
func (d declarations) of(name string) []string {
	files := d.namespaces[name]
	for parts := strings.Split(name, "."); len(files) == 0 && len(parts) > 0; parts = parts[:len(parts)-1] {
		files = d.types[strings.Join(parts, ".")]
	}
	return files
}

// A pythonTree is where a project's Python modules are.
type pythonTree struct {
	// modules gives the file, or else the folder, of each module's path.
	modules map[string]string
	// tops are the folders that hold a top-level package.
	tops []string
}

func (r *Resolver) indexPython() pythonTree {
	tree := pythonTree{modules: map[string]string{}}
	paths, _ := r.files.Paths()
	for _, name := range paths {
		if mask.LanguageOf(name) != mask.Python {
			continue
		}
		for folder := path.Dir(name); folder != "." && tree.modules[folder] == ""; folder = path.Dir(folder) {
			tree.modules[folder] = folder
		}
		module, isPackage := strings.CutSuffix(strings.TrimSuffix(name, path.Ext(name)), "/__init__")
		tree.modules[module] = name
		if top := path.Dir(module); isPackage && !r.isPackage(top) && !slices.Contains(tree.tops, top) {
			tree.tops = append(tree.tops, top)
		}
	}
	return tree
}

func (r *Resolver) isPackage(folder string) bool {
	return r.files.Has(path.Join(folder, "__init__.py"))
}

// pythonModule returns the innermost module of the project that an import names.
func (r *Resolver) pythonModule(i Import, roots []string) []string {
	name := strings.TrimLeft(i.Path, ".")
	for _, base := range r.pythonBases(i, roots) {
		for module := path.Join(base, strings.ReplaceAll(name, ".", "/")); module != base; module = path.Dir(module) {
			if file, ok := r.python().modules[module]; ok {
				return []string{file}
			}
		}
		if i.IsLocal {
			return []string{path.Join(base, "__init__.py")}
		}
	}
	return nil
}

// pythonBases returns the folders that an import may start from, the likeliest first.
func (r *Resolver) pythonBases(i Import, roots []string) []string {
	folder := i.At.File.Path
	if i.IsLocal {
		for range len(i.Path) - len(strings.TrimLeft(i.Path, ".")) {
			folder = path.Dir(folder)
		}
		return []string{folder}
	}
	bases := slices.Clone(roots)
	for folder != "." {
		if folder = path.Dir(folder); !r.isPackage(folder) {
			bases = append(bases, folder)
		}
	}
	return append(bases, r.python().tops...)
}
