package detect

import (
	"maps"
	"path"
	"slices"
	"strings"

	"audit/internal/lang"
	"audit/internal/source"
)

// Submodules returns the folders that .gitmodules names.
func Submodules(files *source.Set) []string {
	file, err := files.Read(".gitmodules")
	if err != nil {
		return nil
	}
	return source.SubmodulePaths(file.Text)
}

// OwnFiles returns the paths that are no dependency, build output or submodule, as seen from a folder that holds them.
func OwnFiles(files *source.Set, scope string, paths []string) []string {
	others := slices.DeleteFunc(Submodules(files), func(folder string) bool { return strings.HasPrefix(scope+"/", folder+"/") })
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		return lang.RoleOf(below(scope, name)) == lang.Foreign ||
			slices.ContainsFunc(others, func(folder string) bool { return strings.HasPrefix(name, folder+"/") })
	})
}

// OwnSource returns globs of a tree's own code with some extensions, one per
// top folder, and the folders within them that hold the code of others.
func OwnSource(files *source.Set, extensions []string) (globs, exclude []string) {
	all, _ := files.Paths()
	byTop := map[string][]string{}
	var loose []string
	others := Submodules(files)
	for _, name := range WithExtension(all, extensions...) {
		top, _, nested := strings.Cut(name, "/")
		switch i := slices.IndexFunc(others, func(folder string) bool { return strings.HasPrefix(name, folder+"/") }); {
		case i >= 0:
			exclude = append(exclude, Escape(others[i]))
		case !nested:
			loose = append(loose, name)
		case lang.Of(name).RoleOf(top+"/") != lang.Product:
		case lang.RoleOf(name) == lang.Foreign:
			for folder := range ancestors(".", name) {
				if lang.Of(name).RoleOf(folder+"/") == lang.Foreign {
					exclude = append(exclude, Escape(folder))
					break
				}
			}
		default:
			byTop[top] = append(byTop[top], name)
		}
	}
	for _, top := range slices.Sorted(maps.Keys(byTop)) {
		globs = append(globs, tree(top, byTop[top]))
	}
	// Beside folders of code, the files at the top are tooling.
	if len(globs) == 0 && len(loose) > 0 {
		globs = []string{path.Base(tree(".", loose))}
	}
	return globs, slices.Compact(exclude)
}

// SourceFiles returns the project's own files in some languages, without tests.
func SourceFiles(files *source.Set, languages ...*lang.Language) []string {
	all, _ := files.Paths()
	own := OwnFiles(files, ".", WithExtension(all, lang.Extensions(languages...)...))
	return slices.DeleteFunc(own, func(name string) bool { return lang.RoleOf(name) != lang.Product })
}

// Scripts is SourceFiles for the languages that may send commands.
func Scripts(files *source.Set) []string {
	return SourceFiles(files, lang.TypeScript, lang.JavaScript, lang.Python)
}
