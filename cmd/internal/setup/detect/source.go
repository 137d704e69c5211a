package detect

import (
	"maps"
	"path"
	"slices"
	"strings"

	"audit/internal/lang"
	"audit/internal/source"
)

// OwnSource returns globs of a tree's own code with some extensions, one per
// top folder, and the folders within them that hold the code of others.
func OwnSource(files *source.Set, extensions []string) (globs, exclude []string) {
	all, _ := files.Paths()
	byTop := map[string][]string{}
	var loose []string
	for _, name := range WithExtension(all, extensions...) {
		top, _, nested := strings.Cut(name, "/")
		switch {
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
