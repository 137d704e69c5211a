package detect

import (
	"maps"
	"path"
	"slices"
	"strings"

	"audit/internal/source"
)

// A role says what a file is to its project, from the nearest to the farthest.
type role int

const (
	own role = iota
	accessory
	test
	foreign
)

// roleOf judges a file by the names of the folders in its path.
func roleOf(file string) role {
	folders := strings.Split(strings.ToLower(file), "/")
	farthest, inSource := own, false
	for _, folder := range folders[:len(folders)-1] {
		isOneOf := func(names ...string) bool { return slices.Contains(names, folder) }
		switch {
		case strings.HasPrefix(folder, "."), isOneOf("node_modules", "vendor", "third_party", "thirdparty", "third-party"):
			return foreign
		case isOneOf("test", "tests", "__tests__", "__mocks__", "fixtures", "__fixtures__", "testdata", "e2e"),
			strings.HasSuffix(folder, "-tests"), strings.HasSuffix(folder, "_tests"):
			farthest = test
		case inSource:
			// Here a name such as "docs" or "coverage" is more likely the topic of some tools.
		case isOneOf("dist", "coverage", "intermediate", "binaries"):
			return foreign
		case isOneOf("example", "examples", "sample", "samples", "demo", "demos", "docs", "scripts", "benchmarks", "templates"):
			farthest = max(farthest, accessory)
		}
		inSource = inSource || isOneOf("src", "source", "lib", "tools")
	}
	return farthest
}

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
		case roleOf(top+"/") != own:
		case roleOf(name) == foreign:
			for folder := range ancestors(".", name) {
				if roleOf(folder+"/") == foreign {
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
